// Records that belong to one of a host's sessions, kept as lines of JSON that are only ever appended.
import { appendFileSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { PdpError } from "../model/errors";
import { asObject, type JsonObject } from "../util/json";
import type { Caller } from "./caller";
import { causeOf, readAppendedLines } from "./files";
import { joinNative, stateFolder } from "./locations";
import { makePrivateFolder } from "./private-folder";

/** The subfolder of the state folder. */
type Kind = "approvals" | "shells";

const VERSION = 1;
const KEPT_MILLISECONDS = 30 * 24 * 60 * 60 * 1000;

/** Two ids may share a file, as each line names its own. */
const fileOf = (kind: Kind, session: string, caller: Caller): string =>
  joinNative(stateFolder(caller), `${kind}/session-${session.slice(0, 100).replace(/[^\w-]/g, "_")}.jsonl`);

/** The session's records, oldest first. A line that is damaged, or of another version, gives an empty one. */
export function readSessionRecords(kind: Kind, session: string, caller: Caller): JsonObject[] {
  const file = fileOf(kind, session, caller);
  return (existsSync(file) ? readAppendedLines(file) : []).flatMap<JsonObject>((line) => {
    if (line.trim() === "") return [];
    try {
      const record = asObject(JSON.parse(line));
      if (record.version !== VERSION) return {};
      return record.session === session ? record : [];
    } catch {
      return {};
    }
  });
}

function removeExpired(folder: string): void {
  for (const name of readdirSync(folder)) {
    const changed = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changed > KEPT_MILLISECONDS) rmSync(join(folder, name), { force: true });
  }
}

export function appendSessionRecord(kind: Kind, session: string, record: object, caller: Caller): void {
  const file = fileOf(kind, session, caller);
  makePrivateFolder(dirname(file));
  try {
    // One appending write keeps the line whole beside other writers; the first newline ends any torn line.
    appendFileSync(file, `\n${JSON.stringify({ version: VERSION, session, ...record })}\n`, { mode: 0o600 });
    removeExpired(dirname(file));
  } catch (error) {
    throw new PdpError(`cannot write ${file}: ${causeOf(error)}`);
  }
}
