import type { Root } from "../../model/path";
import type { Layer, Rule } from "../../model/policy";
import type { World } from "../../model/world";
import type { LayerRules } from "../../policy/judge/rules";
import type { JsonObject } from "../../util/json";
import { remember } from "../../util/remember";
import {
  atLeast,
  type Conflict,
  conflictsOf,
  mapPair,
  type Pair,
  type PatternLanguage,
  type Ranking,
} from "./conflicts";

/** A call in the plain form that `pdp check` reads. */
export interface SampleCall {
  readonly tool: string;
  readonly input: JsonObject;
  readonly cwd?: string;
  readonly project?: string;
  readonly agent?: string;
}

export const shellCall = (command: string): SampleCall => ({ tool: "bash", input: { command } });

/** Something in the change that is not proven harmless, with calls that may show it to loosen. */
export interface Suspect {
  /** The surface or the setting. */
  readonly key: string;
  /** The rule that decided in the old policy, and the one that may now. */
  readonly rules?: Conflict;
  /** What could not be ruled out, when the rules do not say it. */
  readonly reason?: string;
  /** It can loosen only through a symbolic link that gives a file a name of another kind. */
  readonly needsLink?: boolean;
  /** Its calls show nothing unless they walk the real disk. */
  readonly needsWalk?: boolean;
  /** The calls that a person would think of. */
  plainCalls(): readonly SampleCall[];
  /** Roundabout calls, which are tried when no plain one shows anything. */
  otherCalls?(): readonly SampleCall[];
}

/** One layer of each policy, for one agent. */
export interface Comparison extends Pair<LayerRules> {
  readonly holds: Layer["holds"];
  readonly world: World;
  readonly root: Root;
  /** The programs that either policy describes itself. */
  readonly described: ReadonlySet<string>;
}

export type CallMakers = Pick<Suspect, "plainCalls" | "otherCalls">;

/** One suspect for each distinct conflict, with the catch-alls named in the place of the defaults. */
export function suspectsFrom(
  key: string,
  lists: Pair<Ranking>,
  conflicts: readonly Conflict[],
  callsFor: (conflict: Conflict) => CallMakers,
): Suspect[] {
  const partners = new Map<Rule | undefined, Set<Rule | undefined>>();
  const distinct = conflicts.filter(({ before, after }) => {
    const seen = remember(partners, before, () => new Set());
    return !seen.has(after) && seen.add(after);
  });
  return distinct.map((conflict) => ({
    key,
    rules: { before: conflict.before ?? lists.before.catchAll, after: conflict.after ?? lists.after.catchAll },
    ...callsFor(conflict),
  }));
}

/** A layer that holds only its written rules has no say where there is none. */
export function fallbackOf(rules: LayerRules, { holds }: Comparison): ReturnType<LayerRules["fallback"]> | undefined {
  const fallback = rules.fallback("*");
  return holds === "all" || fallback.rule ? fallback : undefined;
}

/** Conflicts for a subject with unknown parts, which gets the `unresolved` setting if it may meet a stricter rule. */
export function doubtConflicts(comparison: Comparison, lists: Pair<Ranking>, language: PatternLanguage): Conflict[] {
  const { unresolved } = comparison.before.settings;
  const thresholds = { allow: [], ask: ["ask"], deny: ["ask", "deny"] } as const;
  return thresholds[unresolved].flatMap((action) =>
    conflictsOf(
      mapPair(lists, (list) => atLeast(list, action)),
      language,
      { isDoubt: true },
    ).filter(({ before }) => before !== undefined),
  );
}

export const asks = (rule: Rule): boolean => rule.action === "ask";

/**
 * A doubt counts only while it is stricter than what is certain. So where doubts deny, turning an allow into an ask
 * can loosen: the call that was denied for perhaps meeting an ask now simply asks.
 */
export const allowToAskConflicts = (lists: Pair<Ranking>, language: PatternLanguage): Conflict[] =>
  conflictsOf(lists, language, {
    isLooser: (before, after) => lists.before.rank(before) === 0 && lists.after.rank(after) === 1,
  });

/** Texts that a pattern matches, the most natural first. */
export function samplesOf(pattern: string, filler = "x"): string[] {
  const filled = (star: string): string => pattern.replace(/\*+/g, star).replaceAll("?", filler.charAt(0));
  return [...new Set([filled(filler), filled(""), filled(`${filler}1`), filled("1")])].filter(Boolean);
}

export const patternsIn = ({ before, after }: Conflict): string[] =>
  [after, before].flatMap((rule) => rule?.pattern ?? []);
