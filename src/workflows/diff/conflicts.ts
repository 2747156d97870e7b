// The proof behind `pdp diff`, for one pair of rule lists in which the last match wins.
//
// If some subject is judged more loosely, then one old rule (or the default) decided it, one new rule decides it now,
// and the new one is the looser. So it is enough to look at every such pair. A pair is ruled out when a rule that
// comes later, in either list, matches everything that one of the two does, or everything that they have in common:
// that later rule would have decided instead. A pair that cannot be ruled out is a conflict.
import { type Rule, STRICTNESS } from "../../model/policy";
import { fromLastCatchAll, isCatchAll } from "../../policy/match/wildcard";
import { remember } from "../../util/remember";

/** What the proof needs to know about one kind of pattern. Both answers must err on the side of a conflict. */
export interface PatternLanguage {
  /** True only if `wider` matches whatever `narrower` does. */
  covers(wider: Rule, narrower: Rule): boolean;
  /** Rules that between them match whatever both of these do. Undefined when that cannot be told. */
  overlap(before: Rule, after: Rule): readonly Rule[] | undefined;
}

/** A list of rules, and how strict each of its outcomes is. */
export interface Ranking {
  /** The rules after the last catch-all. */
  readonly rules: readonly Rule[];
  /** The rule that decides where none of those matches, if there is one. */
  readonly catchAll: Rule | undefined;
  /** Higher is stricter. Without a rule, it ranks the outcome where none matches. */
  rank(rule?: Rule): number;
}

export interface Pair<Item> {
  readonly before: Item;
  readonly after: Item;
}

export const mapPair = <From, To>({ before, after }: Pair<From>, map: (item: From) => To): Pair<To> => ({
  before: map(before),
  after: map(after),
});

/** An old rule and a looser new one that may decide the same subject. Undefined stands for the list's default. */
export type Conflict = Pair<Rule | undefined>;

export interface ConflictOptions {
  /** Replaces the comparison of ranks. */
  isLooser?(conflict: Conflict): boolean;
  /**
   * The old rule need only possibly match, as it does a subject with unknown parts. A later rule then stands in for it
   * only if it is in the new list and as strict.
   */
  readonly isDoubt?: boolean;
}

/** Ranks by action. `otherwise` is the surface's fallback, and nothing where the surface is silent. */
export function rankingOf(all: readonly Rule[], otherwise?: { action: Rule["action"]; rule: Rule | null }): Ranking {
  const live = fromLastCatchAll(all);
  const own = live.find(({ pattern }) => isCatchAll(pattern));
  const action = own?.action ?? otherwise?.action ?? "allow";
  return {
    rules: live.filter((rule) => rule !== own),
    catchAll: own ?? otherwise?.rule ?? undefined,
    rank: (rule) => STRICTNESS[rule?.action ?? action],
  };
}

/** The same list, where only its specific rules have a say. */
export const withoutDefault = (ranking: Ranking): Ranking => ({
  ...ranking,
  rank: (rule) => (rule ? ranking.rank(rule) : 0),
});

/** The same list, telling only whether an outcome is at least as strict as `action`. */
export const atLeast = (ranking: Ranking, action: Rule["action"]): Ranking => ({
  ...ranking,
  rank: (rule) => Number(ranking.rank(rule) >= STRICTNESS[action]),
});

/** Rules with one key match the same subjects. */
const matchKey = ({ pattern, action }: Rule): string => `${action === "allow" ? "+" : "-"}${pattern}`;

/** Finds, for any rule, the position of the last rule of a list that covers it; -1 if there is none. */
class Coverage {
  private readonly sameKey = new Map<string, number>();
  private readonly found = new Map<Rule, number>();

  constructor(
    private readonly rules: readonly Rule[],
    private readonly language: PatternLanguage,
    private readonly counts: (rule: Rule) => boolean = () => true,
  ) {
    for (const [position, rule] of rules.entries()) if (counts(rule)) this.sameKey.set(matchKey(rule), position);
  }

  /** A quick lower bound, which settles every pair of rules that the change leaves in their order. */
  lastCopy(rule: Rule): number {
    return this.sameKey.get(matchKey(rule)) ?? -1;
  }

  last(narrower: Rule): number {
    return remember(this.found, narrower, () => {
      const copy = this.lastCopy(narrower);
      return this.rules.findLastIndex(
        (rule, position) => position === copy || (this.counts(rule) && this.language.covers(rule, narrower)),
      );
    });
  }
}

/** Every pair of rules by which the new list may be looser than the old. None means that it is proven not to be. */
export function conflictsOf(
  lists: Pair<Ranking>,
  language: PatternLanguage,
  options: ConflictOptions = {},
): Conflict[] {
  const { before: old, after: next } = lists;
  const inOld = new Coverage(old.rules, language);
  const inNew = new Coverage(next.rules, language);
  const standIns = options.isDoubt ? new Coverage(next.rules, language, (rule) => next.rank(rule) > 0) : inNew;
  // The default is at position -1, before every rule.
  const afters = [undefined, ...next.rules].map((rule) => ({
    rule,
    rank: next.rank(rule),
    copyInOld: rule ? inOld.lastCopy(rule) : -1,
  }));

  const conflicts: Conflict[] = [];
  for (const [index, before] of [undefined, ...old.rules].entries()) {
    const oldPosition = index - 1;
    const rank = old.rank(before);
    const copyInNew = before ? standIns.lastCopy(before) : -1;
    for (let newPosition = copyInNew; newPosition < next.rules.length; newPosition++) {
      const { rule: after, rank: newRank = 0, copyInOld = -1 } = afters[newPosition + 1] ?? {};
      if (copyInOld > oldPosition || !(options.isLooser?.({ before, after }) ?? newRank < rank)) continue;
      const isOverridden = (rule: Rule): boolean =>
        standIns.last(rule) > newPosition || (!options.isDoubt && inOld.last(rule) > oldPosition);
      if (before && isOverridden(before)) continue;
      if (after && (inOld.last(after) > oldPosition || inNew.last(after) > newPosition)) continue;
      if (before && after && language.overlap(before, after)?.every(isOverridden)) continue;
      conflicts.push({ before, after });
    }
  }
  return conflicts;
}
