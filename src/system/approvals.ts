import { appendFileSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { PdpError } from "../model/errors";
import type { Suggestion } from "../model/verdict";
import { asObject } from "../util/json";
import type { Caller } from "./caller";
import { causeOf, readAppendedLines } from "./files";
import { below, stateFolder } from "./locations";
import { makePrivateFolder } from "./private-folder";

const VERSION = 1;
const KEPT_MILLISECONDS = 30 * 24 * 60 * 60 * 1000;

/** Two ids may share a file, as each line names its own. */
const approvalsFile = (session: string, caller: Caller): string =>
  below(stateFolder(caller), `approvals/session-${session.slice(0, 100).replace(/[^\w-]/g, "_")}.jsonl`);

function approvalIn(line: string, session: string): Suggestion[] {
  try {
    const record = asObject(JSON.parse(line));
    const { surface, pattern } = record;
    if (record.version !== VERSION || record.session !== session) return [];
    return typeof surface === "string" && typeof pattern === "string" ? [{ surface, pattern }] : [];
  } catch {
    // A damaged line approves nothing.
    return [];
  }
}

export function readApprovals(session: string, caller: Caller): Suggestion[] {
  const file = approvalsFile(session, caller);
  if (!existsSync(file)) return [];
  return readAppendedLines(file).flatMap((line) => approvalIn(line, session));
}

function removeExpired(folder: string): void {
  for (const name of readdirSync(folder)) {
    const changed = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - changed > KEPT_MILLISECONDS) rmSync(join(folder, name), { force: true });
  }
}

export function recordApproval(session: string, { surface, pattern }: Suggestion, caller: Caller): void {
  const file = approvalsFile(session, caller);
  makePrivateFolder(dirname(file));
  try {
    // One appending write keeps the line whole beside other writers; the first newline ends any torn line.
    appendFileSync(file, `\n${JSON.stringify({ version: VERSION, session, surface, pattern })}\n`, { mode: 0o600 });
    removeExpired(dirname(file));
  } catch (error) {
    throw new PdpError(`cannot write ${file}: ${causeOf(error)}`);
  }
}
