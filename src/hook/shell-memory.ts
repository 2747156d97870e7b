// Remembers, for a host whose shell lasts, where the calls of a session may have left it and what they exported.
// The hook never learns whether a call ran, or ran to its end, so what was possible before it stays possible.
import type { HostRequest } from "../hosts/host";
import { type ExportedVariable, joinLastingShells, type LastingShell } from "../model/lasting-shell";
import { ANY } from "../model/value";
import type { Verdict } from "../model/verdict";
import type { Caller } from "../system/caller";
import { appendSessionRecord, readSessionRecords } from "../system/session-files";
import { asObject, asString, asStrings, type JsonObject } from "../util/json";

const CREDENTIAL_NAME = /TOKEN|SECRET|PASS|KEY|CREDENTIAL/i;

/** On its own, `cd /folder` cannot be cut short, and ends in the same place wherever it began. */
const ABSOLUTE_CD = /^\s*cd +["']?\/[^;&|<>$`(\n]*\s*$/;

const keyOf = ({ session, call }: HostRequest): string => session ?? call.project ?? call.cwd;

function variableIn(data: unknown): ExportedVariable {
  const { name, text, taint } = asObject(data);
  return { name: asString(name) ?? "", text: asString(text) ?? ANY, taint: taint ? asStrings(taint) : undefined };
}

/** The shell that a record describes. If the record is damaged, it may be in any folder. */
const shellIn = ({ folders, exports }: JsonObject): LastingShell => ({
  folders: Array.isArray(folders) ? folders.map((folder) => asString(folder) ?? null) : [null],
  exports: Array.isArray(exports) ? exports.map(variableIn) : [],
});

/** When the call's folders are certain, they replace the earlier ones. */
const afterCall = (before: LastingShell, left: LastingShell, isCertain: boolean): LastingShell =>
  joinLastingShells([isCertain ? { ...before, folders: [] } : before, left]);

/** What the session's earlier calls may have left in its shell, which began in the project. */
export function recallShell(request: HostRequest, caller: Caller): LastingShell {
  const { project, cwd } = request.call;
  return readSessionRecords("shells", keyOf(request), caller).reduce<LastingShell>(
    (shell, record) => afterCall(shell, shellIn(record), record.isCertain === true),
    { folders: [project ?? cwd], exports: [] },
  );
}

/** Notes what a call that was not blocked may leave behind. A credential's value is never stored. */
export function rememberShell(request: HostRequest, before: LastingShell, verdict: Verdict, caller: Caller): void {
  if (!verdict.lastingShell) return;
  const { folders } = verdict.lastingShell;
  const exports = verdict.lastingShell.exports.map((variable) =>
    CREDENTIAL_NAME.test(variable.name) ? { ...variable, text: ANY } : variable,
  );
  const isCertain = verdict.verdict === "allow" && ABSOLUTE_CD.test(asString(request.call.input.command) ?? "");
  const after = afterCall(before, { folders, exports }, isCertain);
  if (JSON.stringify(after) !== JSON.stringify(before))
    appendSessionRecord("shells", keyOf(request), { folders, exports, isCertain }, caller);
}
