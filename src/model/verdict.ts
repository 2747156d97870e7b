import type { Consequence } from "./classes";
import type { Effect } from "./effect";
import type { LastingShell } from "./lasting-shell";
import type { Path, Root } from "./path";
import type { Action, Rule } from "./policy";

/**
 * Why a finding has its verdict.
 * - `rule`: its rule matched. `fallback`: none did; `rule` is the policy's `"*"`, if it has one.
 * - `unresolved`, `recursive`: that setting applied, because `rule` may be met.
 * - `suspected`: a guess, such as a string in inline code, meets the deny in `rule`.
 * - `privilege`: `sudo` and the like. `protection`: self-protection. `limit`: the analysis stopped short.
 */
export type Cause =
  "rule" | "fallback" | "unresolved" | "recursive" | "suspected" | "privilege" | "protection" | "limit";

/** One effect, judged on one surface. */
export interface Finding {
  readonly verdict: Action;
  readonly cause: Cause;
  /** With its direction, where it has one: `path_read`, `bash`. */
  readonly surface: string;
  readonly rule: Rule | null;
  readonly effect: Effect;
  /** The command, name or path that was judged. */
  readonly subject: string;
  /** The path that was judged; for a walk, the file it reached. */
  readonly path?: Path;
  /** For a walk, every restricted file that it reaches. */
  readonly reached?: readonly Path[];
  /** The class that a command was judged for. */
  readonly consequence?: Consequence;
  /** It would have asked, but `yoloMode` is on. */
  readonly waived?: boolean;
}

export interface Verdict {
  readonly verdict: Action;
  /** The finding that decided; undefined when the call does nothing that rules speak of. */
  readonly deciding: Finding | undefined;
  readonly findings: readonly Finding[];
  readonly effects: readonly Effect[];
  readonly root: Root;
  /** The answer depends on a disk or a repository that the World lacks, so the real one may differ. */
  readonly needsDisk: boolean;
  /** For a call whose shell lasts, what it may leave there. */
  readonly lastingShell?: LastingShell;
}

/** A rule to add, as `pdp allow SURFACE PATTERN` takes it. */
export interface Suggestion {
  readonly surface: string;
  readonly pattern: string;
}
