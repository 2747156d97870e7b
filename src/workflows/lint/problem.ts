import type { Rule, Source } from "../../model/policy";

/** Codes are a promise: one may be added, but none is renamed or given another meaning. */
export const CODES = [
  "shadowed",
  "late-catch-all",
  "lifts-restriction",
  "overruled",
  "duplicate",
  "shell-operator",
  "foreign-syntax",
  "regex-syntax",
  "dropped-word",
  "stray-space",
  "unexpanded",
  "relative-outside",
  "missing-scheme",
  "missing-wildcard",
  "globstar",
  "runs-anything",
  "wrapper-allow",
  "open-arguments",
  "open-command",
  "open-host",
  "worse-class",
  "spellings",
  "unknown-surface",
  "unknown-key",
] as const;

export type LintCode = (typeof CODES)[number];

/** What is wrong with a rule. */
export interface Fault {
  readonly code: LintCode;
  readonly message: string;
  readonly fix: string;
}

export interface LintProblem extends Fault {
  readonly source: Source;
  readonly rule?: Rule;
  /** The other rules it is about. */
  readonly related?: readonly Rule[];
}
