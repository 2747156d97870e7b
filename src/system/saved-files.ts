// Reading, replacing and removing the files that pdp edits: policies, hosts' settings and trust records.
import {
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { PdpError } from "../model/errors";
import { causeOf, readUtf8Bytes } from "./files";

/** A file that is to be edited, with its byte order mark; undefined when there is none. */
export function readSaved(file: string): string | undefined {
  try {
    if (!lstatSync(file, { throwIfNoEntry: false })) return undefined;
    if (!statSync(file).isFile()) throw new Error("it is not a regular file");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw new PdpError(`cannot read ${file}: ${causeOf(error)}`);
  }
  return readUtf8Bytes(file).toString();
}

/**
 * Replaces a file in one step, so that a crash or a power cut leaves either the old text or the new. A link stays a
 * link, and an existing file keeps its mode.
 *
 * The write-file-atomic package is no substitute: it ignores a short write, and so installs half a file on a full disk.
 */
export function writeAtomically(file: string, text: string, newFileMode = 0o666): void {
  const target = existsSync(file) ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}-${Date.now()}.tmp`;
  try {
    const existing = statSync(target, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw new Error("not a regular file");
    mkdirSync(dirname(target), { recursive: true });
    const descriptor = openSync(draft, "wx", newFileMode);
    try {
      if (existing) fchmodSync(descriptor, existing.mode);
      writeFileSync(descriptor, text);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, target);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new PdpError(`cannot write ${file}: ${causeOf(error)}`);
  }
}

export function removeFile(file: string): void {
  try {
    rmSync(file);
  } catch (error) {
    throw new PdpError(`cannot remove ${file}: ${causeOf(error)}`);
  }
}
