import type { ProgramDescription } from "./program-description";

export type Action = "allow" | "ask" | "deny";

export const STRICTNESS: Readonly<Record<Action, number>> = { allow: 0, ask: 1, deny: 2 };
export const isAction = (text: unknown): text is Action => text === "allow" || text === "ask" || text === "deny";
export const isStricter = (action: Action, than: Action): boolean => STRICTNESS[action] > STRICTNESS[than];
export const stricter = (a: Action, b: Action): Action => (isStricter(b, a) ? b : a);

/** A place in a file; lines and columns count from 1. A preset's `file` is `preset:NAME`. */
export interface Source {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** Whether a file, or the source of a rule, is one of the built-in presets. */
export const isPreset = ({ file }: Pick<Source, "file">): boolean => file.startsWith("preset:");

/** Whether a preset is one such as `balanced@1`, which must keep the meaning that it was released with. */
export const isFrozen = (presetName: string): boolean => presetName.includes("@");

export interface Rule {
  /** The surface key and the pattern, as written. */
  readonly surface: string;
  readonly pattern: string;
  readonly action: Action;
  readonly reason: string | null;
  /** The name of the set that the pattern was taken from, if any. */
  readonly set?: string;
  readonly source: Source;
}

/** One key of a `permission` object. */
export interface Block {
  readonly surface: string;
  readonly source: Source;
  readonly rules: readonly Rule[];
  /** Written as one action rather than a map, so it overrides inherited rules. */
  readonly plain: boolean;
}

export interface ShellTool {
  readonly commandArgument: string;
  readonly workdirArgument?: string;
}

export interface Settings {
  readonly unresolved: Action;
  readonly recursive: Action;
  readonly yoloMode: boolean;
  /** The hook keeps a decision log. */
  readonly log: boolean;
}

export interface Warning {
  readonly source: Source;
  readonly message: string;
}

/** A preset, a file or a package, as another file names it. */
export interface Reference {
  readonly reference: string;
  readonly source: Source;
}

/** One policy file as written, before anything is inherited. */
export interface PolicyFile {
  readonly file: string;
  readonly text: string;
  readonly extends: readonly Reference[];
  /** In a system policy: what users start from, and may loosen. */
  readonly defaults?: readonly Reference[];
  readonly permission: readonly Block[];
  readonly agents: ReadonlyMap<string, readonly Block[]>;
  readonly settings: Partial<Settings>;
  readonly shellTools: ReadonlyMap<string, ShellTool>;
  readonly programs?: readonly ProgramDescription[];
  readonly warnings: readonly Warning[];
}

/**
 * Files that combine into one set of rules, inherited ones first. `holds` says which of its findings count.
 * - `all`: every finding.
 * - `rules`: only asks and denies that come from a written rule.
 * - `denies`: only those that come from a deny rule.
 */
export interface Layer {
  readonly files: readonly PolicyFile[];
  readonly holds: "all" | "rules" | "denies";
}

/** Each layer judges a call by itself and the strictest finding wins, so no layer can loosen another. */
export interface Policy {
  /** The first is the main one: the rules that `lint` reads, `test` covers and `pdp allow` adds to. */
  readonly layers: readonly [Layer, ...Layer[]];
  /** Absolute files and folders that self-protection covers, besides the layers' own files. */
  readonly protectedPaths: readonly string[];
  /** Why the project's policy can only tighten, as the rest of a sentence about it: `is not trusted`. */
  readonly distrust?: string;
}

/** At the start of a protected path, it stands for every folder on the machine. */
export const ANY_FOLDER = "/**";
