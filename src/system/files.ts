import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { messageOf, PdpError } from "../model/errors";

/** UTF-8, without its byte order mark. */
export const decodeText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** Node's message without its code and system call: `no such file or directory`. */
export const causeOf = (error: unknown): string => messageOf(error).replace(/^E[A-Z]+: |, \w+(?: '.*')?$/g, "");

export function readText(file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    throw new PdpError(`cannot read ${file}: ${causeOf(error)}`);
  }
}

/** Replaces a file in one step. A link stays a link, and an existing file keeps its mode. */
export function writeAtomically(file: string, text: string, newFileMode = 0o666): void {
  const target = existsSync(file) ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}.tmp`;
  try {
    if (existsSync(target) && !statSync(target).isFile()) throw new Error("not a regular file");
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft, text, { mode: newFileMode, flag: "wx" });
    if (existsSync(target)) chmodSync(draft, statSync(target).mode);
    renameSync(draft, target);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new PdpError(`cannot write ${file}: ${causeOf(error)}`);
  }
}
