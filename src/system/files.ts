import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { messageOf, PdpError } from "../model/errors";

/** UTF-8, without its byte order mark. Each invalid byte becomes U+FFFD. */
export const decodeText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** Node's message without its code and system call: `no such file or directory`. */
export const causeOf = (error: unknown): string => messageOf(error).replace(/^E[A-Z]+: |, \w+(?: '.*')?$/g, "");

export function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new PdpError(`cannot read ${file}: ${causeOf(error)}`);
  }
}

/** A file in another encoding is refused: a rule with a misread letter would silently match nothing. */
export function readUtf8Bytes(file: string): Buffer {
  const bytes = readBytes(file);
  if (isUtf8(bytes)) return bytes;
  const lines = bytes.toString("latin1").split("\n");
  const line = lines.findIndex((text) => !isUtf8(Buffer.from(text, "latin1"))) + 1;
  throw new PdpError(`cannot read ${file}: line ${line} is not valid UTF-8; save the file as UTF-8`);
}

/** The text of a file that a person wrote, without its byte order mark. */
export const readText = (file: string): string => decodeText(readUtf8Bytes(file));

/** The lines of a file that pdp appends to. A write that was cut off may have damaged one, but spoils no other. */
export const readAppendedLines = (file: string): string[] => decodeText(readBytes(file)).split("\n");
