import type { RunEffect } from "../../model/effect";
import type { Taint } from "../../model/taint";
import type { CommandAnalysis, CommandContext, ScriptTexts } from "../../model/use";
import type { Span, Value } from "../../model/value";
import type { World } from "../../model/world";
import type { ScriptSource } from "../bash/run/script-file";
import type { Disk } from "../bash/runtime";
import type { State } from "../bash/state";

/** What a started program gets: a folder, an environment and an input. Every shell describes these as bash does. */
export type ProcessState = State;

/** The texts that a command could print. */
export interface Printed {
  readonly texts: readonly string[];
  readonly taint: Taint | undefined;
}

/** Where a piece of code stands: in the call itself, in a script file, or in neither. */
export interface CodePlace {
  readonly span: Span | undefined;
  readonly file: ScriptSource | undefined;
  readonly offset: number;
}

/** What PowerShell runs on: everything outside its own language. */
export interface PowerShellRuntime {
  readonly world: World;
  /** Counts work, and throws at the limit. */
  spend(steps: number): void;
  /** Does `work` one step further in, such as inside a loop or a function. */
  via<Result>(step: string, work: () => Result): Result;
  /** Does `work` for one part of the call. */
  at<Result>(place: CodePlace, work: () => Result): Result;
  unresolved(why: string, subject?: string): void;
  /** Runs a program by the table. */
  run(argv: readonly Value[], process: ProcessState): Printed;
  /** Runs a cmdlet or a script, which the table does not describe. */
  runDescribed(argv: readonly Value[], process: ProcessState, analysis: CommandAnalysis): Printed & { run: RunEffect };
  /** Writes the target of a redirection. */
  write(path: Value, process: ProcessState, content: Value): void;
  /** The inherited variables in `taint` would be shown, stored or sent. */
  show(taint: Taint | undefined): void;
  contextIn(process: ProcessState): CommandContext;
  /** The ways the disk could be. Asking notes that the answer depends on it. */
  disks(): readonly Disk[];
  /** Whether the path is surely a folder now. */
  isFolder(path: string, process: ProcessState): boolean;
  scriptTexts(path: Value, process: ProcessState): ScriptTexts;
  /** Does `work` inside the script file that `by` runs. Undefined when a limit cut it short. */
  inScript<Result>(
    path: Value,
    code: string,
    process: ProcessState,
    by: RunEffect,
    work: () => Result,
  ): Result | undefined;
  /** Every text that one with a gap for names stands for. */
  namesOf(text: string): readonly string[];
  /** A gap for the names of `gap`, each replaced by any number of others. Equal rewrites have an equal `key`. */
  rewriteNames(gap: string, key: string, rewrite: (name: string) => readonly string[]): string;
  gapForNames(names: readonly string[]): string;
}
