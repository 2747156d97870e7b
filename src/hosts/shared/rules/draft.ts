import type { Action } from "../../../model/policy";
import type { Tree } from "../../../policy/load/tree";

/** A rule of the file being imported. */
export interface NativeRule {
  readonly text: string;
  readonly line: number;
  /** Set when several files are imported together. */
  readonly file?: string;
}

export interface DraftRule {
  /** May hold wildcards, as a surface key may. */
  readonly surface: string;
  readonly pattern: string;
  readonly action: Action;
  readonly reason?: string;
  /** Absent for a rule that stands for the other tool's defaults. */
  readonly native?: NativeRule;
  /** Why a rule with no `native` is there. */
  readonly comment?: string;
  /** It matches more than its native rule did, so it must not lift an earlier deny. */
  readonly widened?: boolean;
  /** It is a `*` in a map, which unlike a plain action leaves inherited rules standing. */
  readonly inMap?: boolean;
}

/** Something that was not carried over exactly. */
export interface Note {
  readonly change: "narrowed" | "widened" | "dropped" | "note";
  readonly rule: string | null;
  readonly line: number | null;
  /** Set when several files are imported together. */
  readonly file?: string;
  readonly message: string;
}

/** An importer's result: flat lists of rules in which the last match wins, across surfaces too. */
export class Draft {
  readonly rules: DraftRule[] = [];
  readonly agents = new Map<string, DraftRule[]>();
  readonly notes: Note[] = [];

  /** `isNative` is for rules that already mean what pdp's do, in which `"*"` is a fallback wherever it stands. */
  constructor(readonly isNative = false) {}

  /** The shared rules and every agent's. */
  get allRules(): DraftRule[] {
    return [this.rules, ...this.agents.values()].flat();
  }

  report(change: Note["change"], native: NativeRule | undefined, message: string): void {
    this.notes.push({ change, rule: native?.text ?? null, line: native?.line ?? null, file: native?.file, message });
  }

  /** Names, in one note, the keys of a settings object that the importer has not read. */
  reportUnread(settings: Tree | undefined, read: RegExp): void {
    const unread = (settings?.children ?? []).filter(({ key }) => !read.test(key) && key !== "$schema");
    if (unread.length === 0) return;
    const keys = unread.map(({ key }) => JSON.stringify(key)).join(", ");
    const owner = settings?.key ? ` of "${settings.key}"` : "";
    this.report("note", undefined, `these settings${owner} are not permission rules, and are left out: ${keys}`);
  }

  /**
   * Reports a rule that has no exact form. To err on the strict side, an allow is dropped and any other rule is
   * widened, so it returns true if the caller should add a wider rule.
   */
  widenOrDrop(action: Action, native: NativeRule, why: string, instead: string): boolean {
    if (action === "allow") this.report("dropped", native, why);
    else this.report("widened", native, `${why}; ${instead}`);
    return action !== "allow";
  }
}

export const READING_TOOLS = ["read", "grep", "find", "ls"];
export const EDITING_TOOLS = ["edit", "write"];

export const catchAllRule = (surface: string, action: Action, comment?: string): DraftRule => ({
  surface,
  pattern: "*",
  action,
  comment,
});

/** Each pattern on each surface. */
export const rulesOn = (
  surfaces: readonly string[],
  patterns: readonly string[],
  rest: Omit<DraftRule, "surface" | "pattern">,
): DraftRule[] => surfaces.flatMap((surface) => patterns.map((pattern) => ({ ...rest, surface, pattern })));

/** Every way to take one text from each list. */
export const combinations = (choices: readonly (readonly string[])[]): string[][] =>
  choices.reduce<string[][]>((heads, texts) => heads.flatMap((head) => texts.map((text) => [...head, text])), [[]]);

/** The most patterns that one native rule may become. */
export const MOST_PATTERNS = 1000;
export const combinationCount = (choices: readonly (readonly string[])[]): number =>
  choices.reduce((count, texts) => count * texts.length, 1);
