import {
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fstatSync,
  openSync,
  readSync,
  renameSync,
  statSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { embeddedObject } from "../hosts/fields";
import { isLogEntry, type LogEntry } from "../hosts/log-entry";
import { PdpError } from "../model/errors";
import type { Caller } from "./caller";
import { causeOf, readAppendedLines } from "./files";
import { stateFolder } from "./locations";
import { tryLock } from "./locks";
import { makePrivateFolder } from "./private-folder";

/** A log of this size replaces the one before it, and a new one starts. */
export const LOG_BYTES = 4 * 1024 * 1024;

const PRIVATE = 0o600;
const NEWLINE = 0x0a;
const APPENDING =
  constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export const logFile = (caller: Caller): string => join(stateFolder(caller), "decisions.jsonl");
const earlierLogFile = (caller: Caller): string => join(stateFolder(caller), "decisions.1.jsonl");

/** A full disk can leave half a line, which must not take the next one with it. */
function endsMidLine(descriptor: number, size: number): boolean {
  const last = new Uint8Array(1);
  return size > 0 && readSync(descriptor, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}

/** Under a lock, because a second hook that had also seen the full log would move the new one over it. */
function rotate(caller: Caller): void {
  const release = tryLock(logFile(caller));
  if (!release) return;
  try {
    const size = statSync(logFile(caller), { throwIfNoEntry: false })?.size ?? 0;
    if (size >= LOG_BYTES) renameSync(logFile(caller), earlierLogFile(caller));
  } finally {
    release();
  }
}

function append(descriptor: number, line: string, caller: Caller): void {
  const stats = fstatSync(descriptor);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  if ((stats.mode & 0o777) !== PRIVATE) fchmodSync(descriptor, PRIVATE);
  // One write to a file opened for appending never interleaves with another hook's.
  const written = writeSync(descriptor, line);
  if (written < Buffer.byteLength(line)) throw new Error("the disk is full");
  if (stats.size + written >= LOG_BYTES) rotate(caller);
}

export function appendToLog(entry: LogEntry, caller: Caller): void {
  makePrivateFolder(stateFolder(caller));
  try {
    const descriptor = openSync(logFile(caller), APPENDING, PRIVATE);
    try {
      const opening = endsMidLine(descriptor, fstatSync(descriptor).size) ? "\n" : "";
      append(descriptor, `${opening}${JSON.stringify(entry)}\n`, caller);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw new PdpError(`cannot write ${logFile(caller)}: ${causeOf(error)}`);
  }
}

/** The log's files that exist, the older first. */
export const storedLogFiles = (caller: Caller): string[] =>
  [earlierLogFile(caller), logFile(caller)].filter(existsSync);

/** Oldest first. `skipped` counts lines that are damaged or of another version. */
export function readLog(caller: Caller): { entries: LogEntry[]; skipped: number } {
  const lines = storedLogFiles(caller)
    .flatMap(readAppendedLines)
    .filter((line) => line.trim() !== "");
  const entries = lines.map((line): unknown => embeddedObject(line)).filter(isLogEntry);
  return { entries, skipped: lines.length - entries.length };
}
