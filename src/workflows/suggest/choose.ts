/** Calls that would all be saved by the same rules together. */
export interface PromptGroup<Rule> {
  readonly count: number;
  readonly needs: readonly Rule[];
}

function totalsBy<Rule>(
  groups: readonly PromptGroup<Rule>[],
  share: (group: PromptGroup<Rule>) => number,
): Map<Rule, number> {
  const totals = new Map<Rule, number>();
  for (const group of groups) for (const rule of group.needs) totals.set(rule, (totals.get(rule) ?? 0) + share(group));
  return totals;
}

/** Leaves out the calls that need a rule which too few calls could use. That can make another rule too rare in turn. */
function withoutRareRules<Rule>(groups: readonly PromptGroup<Rule>[], least: number): readonly PromptGroup<Rule>[] {
  const uses = totalsBy(groups, ({ count }) => count);
  const kept = groups.filter(({ needs }) => needs.every((rule) => (uses.get(rule) ?? 0) >= least));
  return kept.length === groups.length ? groups : withoutRareRules(kept, least);
}

/** Picks up to `most` rules greedily, and returns the calls that they save, in which each is used `least` times. */
export function chooseRules<Rule>(
  groups: readonly PromptGroup<Rule>[],
  most: number,
  least: number,
): readonly PromptGroup<Rule>[] {
  const chosen = new Set<Rule>();
  let open = withoutRareRules(groups, least);
  while (chosen.size < most && open.length > 0) {
    // A call's worth is shared among the rules that it still needs, so rules that finish calls come first.
    const worth = [...totalsBy(open, ({ count, needs }) => count / needs.length)];
    const [best] = worth.reduce((one, other) => (other[1] > one[1] ? other : one));
    chosen.add(best);
    open = open
      .map(({ count, needs }) => ({ count, needs: needs.filter((rule) => rule !== best) }))
      .filter(({ needs }) => needs.length > 0);
  }
  return withoutRareRules(
    groups.filter(({ needs }) => needs.every((rule) => chosen.has(rule))),
    least,
  );
}
