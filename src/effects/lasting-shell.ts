// Some hosts run every call in one shell, so that what a line leaves behind changes the meaning of later lines. The
// folder and the exported variables are handed on to the next call. Anything else that would last is unresolved here,
// in the call that sets it up, as no later call shows it.
import { movedTo, type State, withVariable } from "../languages/bash/state";
import type { Shell } from "../model/call";
import type { ExportedVariable, LastingShell } from "../model/lasting-shell";
import { value } from "../model/value";
import { changesCode } from "../programs/environment";
import type { CommandRuntime } from "./commands";

/** These only make a line stop sooner, or are judged both ways in any case. */
const HARMLESS_OPTION = /^(?:errexit|pipefail|nounset|noclobber|extglob|(?:no)?(?:extendedglob|bareglobqual))$/;
const EARLIER_CD = "an earlier call's cd";

/** One way in which the shell could be when a call starts. */
export interface ShellStart {
  /** Null when it is not known. */
  readonly folder: string | null;
  readonly exports: readonly ExportedVariable[];
}

/** The call that exported a variable may not have run, so the line is read both with and without the variables. */
export function startsOf({ folders, exports }: LastingShell, cwd: string): ShellStart[] {
  const starts: ShellStart[] = [];
  for (const folder of folders.length > 0 ? folders : [cwd]) {
    starts.push({ folder, exports: [] });
    if (exports.length > 0) starts.push({ folder, exports });
  }
  return starts;
}

export function stateAt({ folder, exports }: ShellStart, first: State): State {
  const moved =
    folder === first.cwd ? first : withVariable(movedTo(first, folder ?? undefined, EARLIER_CD), "OLDPWD", undefined);
  return exports.reduce(
    (state, { name, text, taint }) => withVariable(state, name, { flags: "x", elements: [["0", text]], taint }),
    moved,
  );
}

/** What a line that began in `start` leaves to later calls when it ends in `end`. */
export function leftBehind(commands: CommandRuntime, shell: Shell, start: State, end: State): LastingShell {
  const exports = commands.environment.exportedSince(start, end);
  const choosesCode = ({ name, text }: ExportedVariable): boolean => changesCode(name, value(text));
  // A new state has bash's default options, of which zsh has none.
  const before = shell === "zsh" ? [] : start.options;
  const options = [...end.options, ...before].filter(
    (option) => before.includes(option) !== end.options.includes(option) && !HARMLESS_OPTION.test(option),
  );
  const unseen = {
    "a function": end.functions.entries().map(([name]) => name),
    "an alias": [...end.aliases.entries(), ...end.hashed.entries()].map(([name]) => name),
    "an option": options,
    "a variable that chooses code": exports.filter(choosesCode).map(({ name }) => name),
  };
  for (const [what, names] of Object.entries(unseen))
    for (const name of names) commands.unresolved("the shell", `keeps ${what} for later calls`, name);
  return { folders: [end.cwd ?? null], exports: exports.filter((variable) => !choosesCode(variable)) };
}
