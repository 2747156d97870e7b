import { closeSync, openSync, readSync } from "node:fs";

const CHUNK_BYTES = 256 * 1024;
const LONGEST_LINE = 256 * 1024 * 1024;
const NEWLINE = 0x0a;

/** A file's bytes, in pieces that are valid only until the next one is asked for. */
export function* chunksOf(file: string): Generator<Buffer> {
  const handle = openSync(file, "r");
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    for (let size = readSync(handle, buffer); size > 0; size = readSync(handle, buffer)) yield buffer.subarray(0, size);
  } finally {
    closeSync(handle);
  }
}

export interface LineHandler {
  push(line: string): void;
  skip(message: string): void;
}

/** Cuts chunks of UTF-8 into lines. Unlike `readline`, it takes only LF for an ending, and bounds a line's length. */
export class LineSplitter {
  private pieces: Buffer[] = [];
  private length = 0;

  constructor(private readonly handler: LineHandler) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (this.length === 0) this.handler.push(chunk.toString("utf8", start, end));
      else {
        this.keep(chunk.subarray(start, end));
        this.end();
      }
      start = end + 1;
    }
    if (start < chunk.length) this.keep(chunk.subarray(start));
  }

  end(): void {
    const { pieces, length } = this;
    this.pieces = [];
    this.length = 0;
    if (length > LONGEST_LINE) this.handler.skip("longer than 256 MiB");
    else if (length > 0) this.handler.push(Buffer.concat(pieces).toString());
  }

  private keep(piece: Buffer): void {
    this.length += piece.length;
    if (this.length > LONGEST_LINE) this.pieces = [];
    else this.pieces.push(Buffer.from(piece));
  }
}
