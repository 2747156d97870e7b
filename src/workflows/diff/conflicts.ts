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
  /** All the rules in play that cover this one. See `withCoverIndex`. */
  coverersOf?(narrower: Rule): readonly Rule[];
}

/** For a language in which many lists of the same rules are compared: each rule's coverers are found only once. */
export function withCoverIndex(
  language: PatternLanguage,
  candidatesFor: (narrower: Rule) => readonly Rule[],
): PatternLanguage {
  const found = new Map<Rule, Rule[]>();
  return {
    covers: (wider, narrower) => language.covers(wider, narrower),
    overlap: (before, after) => language.overlap(before, after),
    coverersOf: (narrower) =>
      remember(found, narrower, () => candidatesFor(narrower).filter((rule) => language.covers(rule, narrower))),
  };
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
  isLooser?(before: Rule | undefined, after: Rule | undefined): boolean;
  /**
   * The old rule need only possibly match, as it does a subject with unknown parts. A later rule then stands in for it
   * only if it is in the new list and as strict.
   */
  readonly isDoubt?: boolean;
  /** Pairs of two such rules are left out, because another comparison has dealt with them. */
  isSettled?(rule: Rule): boolean;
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

export const keeping = (list: Ranking, test: (rule: Rule) => boolean): Ranking => ({
  ...list,
  rules: list.rules.filter(test),
});

/** The same list inside a task that a rule allows, where of the defaults only a written catch-all deny counts. */
export function insideTask(list: Ranking): Ranking {
  const denies = list.catchAll?.action === "deny" && !isCatchAll(list.catchAll.surface);
  return denies ? list : withoutDefault(list);
}

/** The same list, telling only whether an outcome is at least as strict as `action`. */
export const atLeast = (ranking: Ranking, action: Rule["action"]): Ranking => ({
  ...ranking,
  rank: (rule) => Number(ranking.rank(rule) >= STRICTNESS[action]),
});

/** Finds, for any rule, the position of the last rule of a list that covers it; -1 if there is none. */
class Coverage {
  /** By pattern. An allow is matched more narrowly than a deny or an ask, so it is no copy of one. */
  private readonly allows = new Map<string, number>();
  private readonly others = new Map<string, number>();
  private readonly positions = new Map<Rule, number>();
  private readonly found = new Map<Rule, number>();

  constructor(
    rules: readonly Rule[],
    private readonly language: PatternLanguage,
    counts: (rule: Rule) => boolean = () => true,
  ) {
    rules.forEach((rule, position) => {
      if (!counts(rule)) return;
      this.copiesOf(rule).set(rule.pattern, position);
      this.positions.set(rule, position);
    });
  }

  /** A quick lower bound, which settles every pair of rules that the change leaves in their order. */
  lastCopy(rule: Rule): number {
    return this.copiesOf(rule).get(rule.pattern) ?? -1;
  }

  last(narrower: Rule): number {
    return this.found.get(narrower) ?? remember(this.found, narrower, () => this.search(narrower));
  }

  private search(narrower: Rule): number {
    const { language, positions } = this;
    const coverers =
      language.coverersOf?.(narrower) ?? [...positions.keys()].filter((rule) => language.covers(rule, narrower));
    return Math.max(this.lastCopy(narrower), ...coverers.map((rule) => positions.get(rule) ?? -1));
  }

  private copiesOf({ action }: Rule): Map<string, number> {
    return action === "allow" ? this.allows : this.others;
  }
}

/** One conflict already denies a proof. More are kept only as further places to look for an example. */
const MOST_CONFLICTS_FOR_A_RULE = 3;

/** A rule of a list, or at position -1 the list's default. */
interface Entry {
  readonly rule: Rule | undefined;
  readonly position: number;
  readonly rank: number;
  /** The position of its last copy in the other list. */
  readonly copy: number;
  readonly isSettled: boolean;
  conflicts: number;
}

/** Pairs of rules by which the new list may be looser than the old. None means that it is proven not to be. */
export function conflictsOf(
  lists: Pair<Ranking>,
  language: PatternLanguage,
  options: ConflictOptions = {},
): Conflict[] {
  const { isLooser, isDoubt, isSettled } = options;
  const inOld = new Coverage(lists.before.rules, language);
  const inNew = new Coverage(lists.after.rules, language);
  const standIns = isDoubt ? new Coverage(lists.after.rules, language, (rule) => lists.after.rank(rule) > 0) : inNew;
  const entriesOf = (list: Ranking, other: Coverage): Entry[] =>
    [undefined, ...list.rules].map((rule, index) => ({
      rule,
      position: index - 1,
      rank: list.rank(rule),
      copy: rule ? other.lastCopy(rule) : -1,
      isSettled: rule !== undefined && isSettled?.(rule) === true,
      conflicts: 0,
    }));

  function mayBothDecide(old: Entry, next: Entry): boolean {
    const isOverridden = (rule: Rule): boolean =>
      standIns.last(rule) > next.position || (!isDoubt && inOld.last(rule) > old.position);
    if (old.rule && isOverridden(old.rule)) return false;
    if (next.rule && (inOld.last(next.rule) > old.position || inNew.last(next.rule) > next.position)) return false;
    return !(old.rule && next.rule && language.overlap(old.rule, next.rule)?.every(isOverridden));
  }

  const all = entriesOf(lists.after, inOld);
  const unsettled = all.filter((entry) => !entry.isSettled);
  const conflicts: Conflict[] = [];
  for (const old of entriesOf(lists.before, standIns)) {
    if (old.rank === 0 && !isLooser) continue;
    for (const next of old.isSettled ? unsettled : all) {
      if (old.copy > next.position || next.copy > old.position) continue;
      if (Math.min(old.conflicts, next.conflicts) >= MOST_CONFLICTS_FOR_A_RULE) continue;
      if (!(isLooser ? isLooser(old.rule, next.rule) : next.rank < old.rank) || !mayBothDecide(old, next)) continue;
      conflicts.push({ before: old.rule, after: next.rule });
      old.conflicts++;
      next.conflicts++;
    }
  }
  return conflicts;
}
