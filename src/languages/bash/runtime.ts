import type { RunEffect } from "../../model/effect";
import type { Access } from "../../model/path";
import type { ScriptTexts } from "../../model/use";
import type { Span, Value } from "../../model/value";
import type { World } from "../../model/world";
import type { LinkResolver } from "../../paths/canonical";
import type { Outcome, State } from "./state";

/** Where in the call the interpreter is, and through which wrappers, functions and substitutions it got there. */
export interface Provenance {
  readonly via: readonly string[];
  /** The command being looked at. */
  readonly span: Span | undefined;
  /** Inside code that is not written in the call itself, as after `eval`, the part of the call that it came from. */
  readonly originSpan: Span | undefined;
  readonly remote: boolean;
  /** See `RunEffect.covered`. */
  readonly covered: boolean;
  /** The wrapper that is running. */
  readonly outer: RunEffect | undefined;
  readonly depth: number;
}

/**
 * A changed copy. Each field is written out, because an object spread is several times slower and this runs for every
 * command.
 */
export const provenanceWith = (
  provenance: Provenance,
  changes: Partial<Provenance>,
  depth = provenance.depth,
): Provenance => ({
  via: changes.via ?? provenance.via,
  span: changes.span ?? provenance.span,
  originSpan: "originSpan" in changes ? changes.originSpan : provenance.originSpan,
  remote: changes.remote ?? provenance.remote,
  covered: changes.covered ?? provenance.covered,
  outer: changes.outer ?? provenance.outer,
  depth,
});

/** The disk at one moment of the line. */
export type Disk = LinkResolver & {
  /** Counts against the call's limit of folder entries. */
  list(folder: string, purpose?: "walk"): ReturnType<World["list"]>;
};

/** Who reads or writes a file, for messages. */
export interface Touch {
  readonly actor: string;
}

/** The interpreter's view of everything outside the shell's language: programs, the disk and the record of effects. */
export interface Runtime {
  readonly world: World;
  provenance: Provenance;
  /** The ways the disk could be, given what the line did so far; none on another machine. */
  disks(): readonly Disk[];
  /** Notes that the answer depends on what is on the disk. */
  needDisk(): void;
  /** Counts work, and throws at the limit. */
  spend(steps: number): void;
  touch(path: Value, access: Access, state: State, how: Touch): void;
  /** Notes what was put into a file, in case the line goes on to run it. */
  wrote(path: string, text: string): void;
  /** The code that a script file may hold at this point of the line. */
  scriptTexts(path: Value, state: State): ScriptTexts;
  /** Follows one of those texts with `work`. Undefined when a limit cut that short. */
  inScript(
    path: Value,
    text: string,
    state: State,
    work: (code: string) => readonly Outcome[],
  ): readonly Outcome[] | undefined;
  unresolved(actor: string, why: string, subject?: string): void;
  builtin(argv: readonly Value[], state: State, role: "program" | "wrapper"): RunEffect;
  program(argv: readonly Value[], state: State): readonly Outcome[];
  /** A gap that stands for any one of these names. */
  gapForNames(names: readonly string[]): string;
  /** A gap for the names of `gap`, each rewritten. */
  renamed(gap: string, rewrite: (name: string) => string): string;
  /** A gap for the names of `gap`, and for the words that splitting them at blanks makes. */
  withSplitNames(gap: string): string;
}
