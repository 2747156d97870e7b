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

export type Code = (typeof CODES)[number];

/** What is wrong with a rule. */
export interface Fault {
  readonly code: Code;
  readonly message: string;
  readonly fix: string;
}

export interface Problem extends Fault {
  readonly source: Source;
  readonly rule?: Rule;
  /** The other rules it is about. */
  readonly related?: readonly Rule[];
}
