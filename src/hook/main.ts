import { thisProcess } from "../system/this-process";
import { BLOCKED, respond } from "./respond";
import { readStdin, writeText } from "./stdio";

/** The resident hook's client adds this last word, with the pid of the server that failed it, or 0 for none. */
const REPLACE_SERVER = "--replace-server=";

/** `pdp hook`: reads a payload, writes the reply, and returns the exit code. */
export function main(words: string[]): number {
  const failedServer = words.at(-1)?.startsWith(REPLACE_SERVER)
    ? words.at(-1)?.slice(REPLACE_SERVER.length)
    : undefined;
  const args = failedServer === undefined ? words : words.slice(0, -1);
  const caller = thisProcess();
  const { status, stdout, stderr } = respond({ args, caller, readPayload: readStdin });
  if (failedServer !== undefined) {
    const { replaceServer }: typeof import("../system/resident/start") = require("../system/resident/start");
    replaceServer(Number(failedServer), caller.home);
  }
  writeText(2, stderr);
  if (writeText(1, stdout) || status === BLOCKED || args.includes("--observe")) return status;
  writeText(2, "pdp blocked this call: cannot write the reply to stdout\n");
  return BLOCKED;
}
