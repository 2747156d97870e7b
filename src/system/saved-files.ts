import { lstatSync, mkdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { PdpError } from "../model/errors";
import { causeOf } from "./files";

/** A file that is to be edited, with its byte order mark; undefined when there is none. */
export function readSaved(file: string): string | undefined {
  try {
    if (!lstatSync(file, { throwIfNoEntry: false })) return undefined;
    if (!statSync(file).isFile()) throw new Error("it is not a regular file");
    // Bytes that are not UTF-8 would not survive being written back.
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return undefined;
    throw new PdpError(`cannot read ${file}: ${causeOf(error)}`);
  }
}

export function removeFile(file: string): void {
  try {
    rmSync(file);
  } catch (error) {
    throw new PdpError(`cannot remove ${file}: ${causeOf(error)}`);
  }
}

const LOCK_WAIT_MILLISECONDS = 10_000;

function acquire(lock: string): void {
  mkdirSync(dirname(lock), { recursive: true });
  for (const deadline = Date.now() + LOCK_WAIT_MILLISECONDS; ; ) {
    try {
      mkdirSync(lock);
      return;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      if (Date.now() > deadline) throw new Error(`another pdp is changing it; if none is, remove ${lock}`);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}

/** Runs `work` while no other pdp changes `file`, so that neither loses the other's edit. */
export function exclusively<Result>(file: string, work: () => Result): Result {
  const lock = `${file}.lock`;
  try {
    acquire(lock);
  } catch (error) {
    throw new PdpError(`cannot write ${file}: ${causeOf(error)}`);
  }
  try {
    return work();
  } finally {
    rmdirSync(lock);
  }
}
