// The file through which bin/pdp-client.sh and the server talk. Each field ends with a NUL byte.
//
//   The client writes:           call  NODE  SCRIPT  FOLDER  PAYLOAD  COUNT  ARGUMENT...  NAME=VALUE...  end
//   The server replaces it with: answer  STATUS  STDOUT  STDERR
import {
  closeSync,
  constants,
  ftruncateSync,
  openSync,
  readFileSync,
  realpathSync,
  unlinkSync,
  writeSync,
} from "node:fs";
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
  const [kind, node = "", script = "", folder = "", payload = "", count, ...rest] = text.split("\0");
  if (kind !== "call" || rest.splice(-2).join() !== "end,") return undefined;
  const [command, ...args] = rest.splice(0, Number(count));
  const env = Object.fromEntries(rest.map((variable) => variable.split(/=(.*)/s, 2)));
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
    // Emptied first, so that a write that is cut short cannot be completed by what is left of the call.
    ftruncateSync(descriptor);
    writeSync(descriptor, `answer\0${response.status}\0${response.stdout}\0${response.stderr}\0`, 0);
  } finally {
    closeSync(descriptor);
  }
}
