// The streams `process.stdin` and `process.stdout` each cost more to load than a decision takes.
import { readSync, writeSync } from "node:fs";
import { PdpError } from "../model/errors";
import { LIMITS } from "../model/limits";
import { causeOf } from "../system/files";

const CHUNK_BYTES = 64 * 1024;

interface PipeBinding {
  readonly Pipe: new (type: number) => { open(descriptor: number): number };
  readonly constants: { readonly SOCKET: number };
}

/** Nothing can interrupt a blocking read, so a host that never closed stdin would outlast the deadline. */
function unblockStdin(): void {
  if (process.platform === "win32") return;
  try {
    const { Pipe, constants }: PipeBinding = Reflect.get(process, "binding")("pipe_wrap");
    new Pipe(constants.SOCKET).open(0);
  } catch {
    // The public way to the same call, for a Node that has dropped the binding.
    process.stdin.pause();
  }
}

/** A non-blocking pipe refuses with EAGAIN until its other end is ready. */
function whenReady(deadline: number, transfer: () => number): number {
  for (let pause = 0.1; ; pause = Math.min(pause * 2, 20)) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN" && code !== "EINTR") throw error;
    }
    if (Date.now() > deadline) throw new Error("the other end was not done by the deadline");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
  }
}

/** Everything up to the end of stdin. What is over the limit is read too, so that the host's write does not fail. */
export function readStdin(deadline: number): Uint8Array {
  const chunks: Uint8Array[] = [];
  const buffer = new Uint8Array(CHUNK_BYTES);
  let total = 0;
  try {
    unblockStdin();
    while (total <= 4 * LIMITS.inputBytes) {
      const count = whenReady(deadline, () => readSync(0, buffer, 0, CHUNK_BYTES, null));
      if (count === 0) break;
      total += count;
      if (total <= LIMITS.inputBytes) chunks.push(buffer.slice(0, count));
    }
  } catch (error) {
    throw new PdpError(`cannot read the payload from stdin: ${causeOf(error)}`);
  }
  if (total > LIMITS.inputBytes)
    throw new PdpError(`the payload is over the limit of ${LIMITS.inputBytes / 2 ** 20} MiB`);
  return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
}

/** Whether all of it was written. */
export function writeText(descriptor: 1 | 2, text: string): boolean {
  const bytes = Buffer.from(text);
  const deadline = Date.now() + 1000;
  try {
    for (let done = 0; done < bytes.length; ) done += whenReady(deadline, () => writeSync(descriptor, bytes, done));
    return true;
  } catch {
    return false;
  }
}
