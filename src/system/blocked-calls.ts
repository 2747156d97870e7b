// Some hosts cannot ask the user, so the hook blocks a call that needs approval. It keeps a record of that call here,
// which `pdp review` shows and can turn into an approval for one retry.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, renameSync, rmSync, statSync, unlinkSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { embeddedObject } from "../hosts/fields";
import { isLogEntry, type LogEntry } from "../hosts/log-entry";
import type { Call } from "../model/call";
import { PdpError } from "../model/errors";
import type { Verdict } from "../model/verdict";
import type { Caller } from "./caller";
import { causeOf, readAppendedLines } from "./files";
import { joinNative, stateFolder } from "./locations";
import { makePrivateFolder } from "./private-folder";
import { writeAtomically } from "./saved-files";

/** How long a blocked call can be approved, and how long its approval then waits for the retry. */
const KEPT_MILLISECONDS = 60 * 60 * 1000;

export interface BlockedCall {
  readonly id: string;
  readonly entry: LogEntry;
}

const folderOf = (caller: Caller): string => joinNative(stateFolder(caller), "blocked");
const recordFile = (id: string, caller: Caller): string => joinNative(folderOf(caller), `${id}.json`);
const approvalFile = (id: string, caller: Caller): string => joinNative(folderOf(caller), `${id}.approved`);

const isRecent = (file: string): boolean =>
  Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < KEPT_MILLISECONDS;

/** A retry has the same id only if it is the same call, in the same session and folder, and asks for the same reasons. */
export function blockedCallId(call: Call, session: string | undefined, { findings }: Verdict): string {
  const asks = findings.filter(({ verdict }) => verdict === "ask");
  const reasons = asks.map(({ surface, cause, subject, consequence }) => [surface, cause, subject, consequence?.class]);
  const { tool, input, cwd, agent, leavesSandbox } = call;
  return createHash("sha256")
    .update(JSON.stringify([session, tool, input, cwd, agent, leavesSandbox, reasons]))
    .digest("hex");
}

export function recordBlockedCall({ id, entry }: BlockedCall, caller: Caller): void {
  const file = recordFile(id, caller);
  makePrivateFolder(dirname(file));
  const others = readdirSync(dirname(file)).filter((name) => !name.endsWith(".tmp"));
  for (const other of others.map((name) => joinNative(dirname(file), name)))
    if (!isRecent(other)) rmSync(other, { force: true });
  writeAtomically(file, JSON.stringify(entry), 0o600);
}

/** The calls that can still be approved, the latest first. */
export function readBlockedCalls(caller: Caller): BlockedCall[] {
  const names = existsSync(folderOf(caller)) ? readdirSync(folderOf(caller)) : [];
  return names
    .flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? [])
    .filter((id) => isRecent(recordFile(id, caller)))
    .flatMap((id) => {
      const entry: unknown = embeddedObject(readAppendedLines(recordFile(id, caller))[0]);
      return isLogEntry(entry) ? { id, entry } : [];
    })
    .sort((a, b) => b.entry.time.localeCompare(a.entry.time));
}

export function approveOnce(id: string, caller: Caller): void {
  try {
    utimesSync(recordFile(id, caller), new Date(), new Date());
    renameSync(recordFile(id, caller), approvalFile(id, caller));
  } catch (error) {
    throw new PdpError(`cannot approve the call: ${causeOf(error)}`);
  }
}

export const dismissBlockedCall = (id: string, caller: Caller): void => rmSync(recordFile(id, caller), { force: true });

/** Uses up the call's approval, if it has one. Of two hooks that try at once, only one can remove the file. */
export function takeApproval(id: string, caller: Caller): boolean {
  try {
    const isValid = isRecent(approvalFile(id, caller));
    unlinkSync(approvalFile(id, caller));
    return isValid;
  } catch {
    return false;
  }
}
