// The file through which bin/pdp-client.sh and the server talk. Each field ends with a NUL byte.
//
//   The client writes:   NAMES  VALUE...  NODE  SCRIPT  FOLDER  PAYLOAD  hook  ARGUMENT...  end
//   The server appends:  answer  STATUS  STDOUT  STDERR
//
// NAMES has a line for each of the client's environment variables, and each has a VALUE.
import { closeSync, constants, openSync, readFileSync, realpathSync, unlinkSync, writeSync } from "node:fs";
import { join } from "node:path";
import { callerOf } from "../../system/caller";
import type { HookRequest, HookResponse } from "../respond";

export interface ClientCall extends HookRequest {
  /** The Node and the script that the client would run as the one-shot hook. */
  readonly program: readonly [node: string, script: string];
}

export const isCallName = (name: string): boolean => /^call\.\d+\.\d+$/.test(name);

/** A shell's `$PWD` keeps the links that it was entered through, and `process.cwd()` does not. */
function physicalFolder(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return folder;
  }
}

function parseCall(text: string): ClientCall | undefined {
  const [lines = "", ...fields] = text.split("\0");
  if (fields.splice(-2).join() !== "end,") return undefined;
  const names = lines.trimEnd().split("\n");
  const env = Object.fromEntries(names.map((name, at) => [name, fields[at]]));
  const [node = "", script = "", folder = "", payload = "", command, ...args] = fields.slice(names.length);
  // The client found this server through HOME, so without it the list of variables is not whole.
  if (command !== "hook" || !env.HOME) return undefined;
  const caller = callerOf(physicalFolder(folder), env);
  return { program: [node, script], args, caller, readPayload: () => Buffer.from(payload) };
}

/**
 * Answers the call in a file, unless `answer` declines to. The file is removed at once, since it holds the client's
 * environment, and the client reads the answer through a descriptor that it still has open.
 */
export function answerCallFile(
  folder: string,
  name: string,
  answer: (call: ClientCall) => HookResponse | undefined,
): void {
  const file = join(folder, name);
  const descriptor = openSync(file, constants.O_RDWR | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    unlinkSync(file);
    const call = parseCall(readFileSync(descriptor, "utf8"));
    const response = call && answer(call);
    if (!response) return;
    writeSync(descriptor, `answer\0${response.status}\0${response.stdout}\0${response.stderr}\0`);
  } finally {
    closeSync(descriptor);
  }
}
