import { joinTaints, taintOfAll } from "../../../model/taint";
import { DIGITS } from "../../../model/value";
import {
  ANY_DATA,
  ANY_NUMBER,
  ANY_TEXT,
  type Choices,
  type Data,
  dataOf,
  EITHER,
  FALSE,
  joinData,
  NULL,
  TRUE,
  text,
  UNSET,
} from "../data";
import type { Interpreter } from "../interpreter";
import { CURRENT_OBJECT, ENVIRONMENT_PREFIX, LOCATION, NOT_SET, typeKey, variableKey } from "../state";
import { convert } from "./dotnet";
import { environmentName, homeOf, ownEntry, readEnvironment, writeEnvironment } from "./environment";
import { textsOf } from "./text";

/** Assigning to one of these fails, and the script goes on: after `$home = "build"`, `$home` is still the home folder. */
const READ_ONLY: Readonly<Record<string, Choices>> = {
  true: [TRUE],
  false: [FALSE],
  null: [NULL],
  "?": EITHER,
  pid: [{ kind: "number", text: DIGITS }],
  iswindows: EITHER,
  islinux: EITHER,
  ismacos: EITHER,
  iscoreclr: EITHER,
  psversiontable: [ANY_DATA],
  ...Object.fromEntries(
    ["psedition", "pshome", "psculture", "psuiculture", "shellid"].map((name) => [name, [ANY_TEXT]]),
  ),
  ...Object.fromEntries(["host", "error", "executioncontext", "psstyle"].map((name) => [name, NOT_SET.items])),
};

/** PowerShell sets these as it goes, whatever the script has put there. */
const SET_BY_POWERSHELL: Readonly<Record<string, Choices>> = { matches: [ANY_DATA], lastexitcode: [ANY_NUMBER] };

/** These change how later commands get their arguments. */
const CHANGES_LANGUAGE = /^(?:psdefaultparametervalues|psnativecommandargumentpassing|ofs|pwd)$/i;

export const locationOf = (shell: Interpreter): Choices =>
  textsOf(shell.get(LOCATION)?.items ?? [ANY_TEXT]).map((folder) => ({ kind: "location", text: folder }));

/** A variable's name apart from its scope or drive, which is in lower case. */
function splitName(written: string): { qualifier: string; name: string } {
  const colon = written.indexOf(":");
  return { qualifier: written.slice(0, Math.max(colon, 0)).toLowerCase(), name: written.slice(colon + 1) };
}

const isOuterScope = (qualifier: string): boolean => qualifier === "script" || qualifier === "global";

export function readVariable(shell: Interpreter, written: string): Data {
  const { qualifier, name } = splitName(written);
  if (qualifier === "env") return readEnvironment(shell, name);
  // `${C:\notes.txt}` reads that file.
  if (!/^(?:|script|global|local|using|variable)$/.test(qualifier))
    shell.unresolved("reads a drive as a variable", written);
  const lower = name.toLowerCase();
  if (lower === "home") return dataOf(text(homeOf(shell)));
  if (lower === "pwd") return { items: locationOf(shell) };
  const fixed = ownEntry(READ_ONLY, lower);
  if (fixed) return { items: fixed };
  const own = shell.get(lower === "psitem" ? CURRENT_OBJECT : variableKey(name));
  const automatic = ownEntry(SET_BY_POWERSHELL, lower);
  if (automatic) return { items: automatic, taint: own?.taint };
  if (!own) return NOT_SET;
  const stored = taintOfAll(own.items.filter((item) => item.kind === "table"));
  const data = stored ? { items: own.items, taint: joinTaints(own.taint, stored) } : own;
  // A local variable may hide the one that is meant.
  return qualifier !== "" && shell.scopeDepth > 0 ? joinData(data, NOT_SET) : data;
}

/** With `mayFail`, an error may skip the assignment. */
export function writeVariable(shell: Interpreter, written: string, given: Data, mayFail = false): void {
  const { qualifier, name } = splitName(written);
  const lower = name.toLowerCase();
  const key = qualifier === "env" ? ENVIRONMENT_PREFIX + environmentName(shell, name) : variableKey(name);
  const type = shell.state.get(typeKey(written));
  const typed = type
    ? { ...given, items: textsOf(type.items).flatMap((each) => convert(shell, each, given.items)) }
    : given;
  const old = mayFail || type ? shell.state.get(key) : undefined;
  const data = old ? joinData({ ...old, items: old.items.filter((item) => item !== UNSET) }, typed) : typed;
  if (qualifier === "env") writeEnvironment(shell, name, data);
  else if (!/^(?:|script|global|local)$/.test(qualifier))
    shell.unresolved("assigns to a drive or a private variable", written);
  else if (CHANGES_LANGUAGE.test(name)) shell.unresolved("changes how commands run", `$${name}`);
  else if (isOuterScope(qualifier) && shell.scopeDepth > 0) {
    shell.outerAssignments.set(key, joinData(shell.outerAssignments.get(key) ?? data, data));
    shell.maySet(key, data);
  } else if (lower !== "null") shell.set(lower === "psitem" ? CURRENT_OBJECT : key, data);
}
