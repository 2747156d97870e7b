import { hookHostOf, payloadObject, readRequest } from "../hosts/decode";
import type { HookHost } from "../hosts/host";
import { PdpError } from "../model/errors";
import type { Caller } from "../system/caller";
import { decodeText } from "../system/files";
import type { JsonObject } from "../util/json";
import { parseFlags } from "./flags";
import { DEADLINE_MILLISECONDS, failure, guard, type HookAnswer } from "./guard";

/** One run of `pdp hook`, whether in a process of its own or in the resident server. */
export interface HookRequest {
  /** The words after `hook`. */
  readonly args: readonly string[];
  readonly caller: Caller;
  /** Throws if the payload has not all arrived by `deadline`. */
  readPayload(deadline: number): Uint8Array;
}

export interface HookResponse {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** With a message on stderr, the one signal that blocks the call on every host. */
export const BLOCKED = 2;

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

function answerRequest({ args, caller, readPayload }: HookRequest): { answer: HookAnswer; reply?: JsonObject } {
  const deadline = Date.now() + DEADLINE_MILLISECONDS;
  const flags = parseFlags(args);
  let host: HookHost | undefined;
  let payload: JsonObject = {};
  const read = () => {
    // Reading gives up first, so that its own message is the one shown.
    payload = parsePayload(decodeText(readPayload(deadline - 1000)));
    host = hookHostOf(payload, flags.host);
    return {
      host: host.name,
      request: readRequest(host, payload, { cwd: caller.cwd, process: caller, shells: flags.shell }),
    };
  };
  const answer = guard(read, flags, caller, deadline);
  const { action, message, failed } = answer;
  if (!host || action === "pass" || (failed && !host.dropsStderr)) return { answer };
  return { answer, reply: host.encode(action, message, payload) };
}

function responseOf({ failed, action, message, warning }: HookAnswer, reply?: JsonObject): HookResponse {
  const stderr = (failed ? `${message}\n` : "") + (warning ? `${warning}\n` : "");
  const isBlocked = failed && action !== "pass";
  const stdout = isBlocked && !reply ? "" : `${JSON.stringify(reply ?? {})}\n`;
  return { status: isBlocked ? BLOCKED : 0, stdout, stderr };
}

/** What the hook is to print, and its exit code. It never throws. */
export function respond(request: HookRequest): HookResponse {
  try {
    const { answer, reply } = answerRequest(request);
    return responseOf(answer, reply);
  } catch (error) {
    return responseOf(failure(error, request.args.includes("--observe")));
  }
}
