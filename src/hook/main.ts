import { hookHostOf, payloadObject, readRequest } from "../hosts/decode";
import type { HookHost } from "../hosts/host";
import { PdpError } from "../model/errors";
import { decodeText } from "../system/files";
import { thisProcess } from "../system/this-process";
import type { JsonObject } from "../util/json";
import { parseFlags } from "./flags";
import { type Answer, DEADLINE_MILLISECONDS, failure, guard } from "./guard";
import { readStdin, writeLine } from "./stdio";

/** With a message on stderr, the one signal that blocks the call on every host. */
const BLOCKED = 2;

function parsePayload(text: string): JsonObject {
  if (text.trim() === "") throw new PdpError("stdin is empty: pdp hook reads a host's payload, as JSON");
  try {
    return payloadObject(JSON.parse(text));
  } catch (error) {
    // V8 quotes the text around the fault, which may be part of a file and must not reach the log.
    const cause = error instanceof SyntaxError ? `: ${error.message.replace(/, (?:\.{3})?".*/s, "")}` : "";
    throw new PdpError(`the payload is not a JSON object${cause}`);
  }
}

function converse(args: string[]): { answer: Answer; reply?: JsonObject } {
  const deadline = Date.now() + DEADLINE_MILLISECONDS;
  const flags = parseFlags(args);
  const caller = thisProcess();
  let host: HookHost | undefined;
  let payload: JsonObject = {};
  const ask = () => {
    // Reading gives up first, so that its own message is the one shown.
    payload = parsePayload(decodeText(readStdin(deadline - 1000)));
    host = hookHostOf(payload, flags.host);
    return {
      host: host.name,
      request: readRequest(host, payload, { cwd: caller.cwd, process: caller, shells: flags.shell }),
    };
  };
  const answer = guard(ask, flags, caller, deadline);
  const { action, message, failed } = answer;
  if (!host || action === "pass" || (failed && !host.dropsStderr)) return { answer };
  return { answer, reply: host.encode(action, message, payload) };
}

/** `pdp hook`: reads a payload, writes the reply, and returns the exit code. */
export function main(args: string[]): number {
  const observe = args.includes("--observe");
  let answer: Answer;
  let reply: JsonObject | undefined;
  try {
    ({ answer, reply } = converse(args));
  } catch (error) {
    answer = failure(error, observe);
  }
  if (answer.failed) writeLine(2, answer.message);
  if (answer.warning) writeLine(2, answer.warning);
  if (answer.failed && answer.action !== "pass") {
    if (reply) writeLine(1, JSON.stringify(reply));
    return BLOCKED;
  }
  if (writeLine(1, JSON.stringify(reply ?? {})) || observe) return 0;
  writeLine(2, "pdp blocked this call: cannot write the reply to stdout");
  return BLOCKED;
}
