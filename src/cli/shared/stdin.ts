import { once } from "node:events";
import { PdpError } from "../../model/errors";
import { LIMITS } from "../../model/limits";
import { decodeText } from "../../system/files";

const NEWLINE = 0x0a;
const FULL_CHUNK = 32 * 1024;

export const tooLong = (): PdpError => new PdpError(`the input is longer than ${LIMITS.inputBytes / 2 ** 20} MiB`);

/** Whether anything is piped in. It waits for the first bytes, and leaves them to be read. */
export async function hasPipedInput(): Promise<boolean> {
  if (process.stdin.isTTY) return false;
  await once(process.stdin, "readable");
  return process.stdin.readableLength > 0;
}

export async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin) {
    length += chunk.length;
    if (length > LIMITS.inputBytes) throw tooLong();
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}

export interface LineBatch {
  /** A line that is too long to keep is undefined. */
  readonly lines: readonly (string | undefined)[];
  /** The next line was already on its way. */
  readonly hasMore: boolean;
}

/** The lines that have arrived, a few at a time. */
export async function* readLines(): AsyncGenerator<LineBatch> {
  let pending: Buffer[] = [];
  let length = 0;
  const keep = (bytes: Buffer): void => {
    length += bytes.length;
    if (length <= LIMITS.inputBytes) pending.push(bytes);
  };
  const take = (): string | undefined => {
    const line = length > LIMITS.inputBytes ? undefined : decodeText(Buffer.concat(pending));
    [pending, length] = [[], 0];
    return line;
  };
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    const [first, last] = [chunk.indexOf(NEWLINE), chunk.lastIndexOf(NEWLINE)];
    if (first >= 0) {
      keep(chunk.subarray(0, first));
      const whole = first < last ? decodeText(chunk.subarray(first + 1, last)).split("\n") : [];
      const lines = [take(), ...whole];
      yield { lines, hasMore: chunk.length >= FULL_CHUNK && last < chunk.length - 1 };
    }
    keep(chunk.subarray(last + 1));
  }
  yield { lines: [take()], hasMore: false };
}
