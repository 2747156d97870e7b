/** Calls that ask for the same reasons. Each of `asks` lists the rules that would lift it, the narrowest first. */
export interface Demand<Option> {
  readonly count: number;
  readonly asks: readonly (readonly Option[])[];
}

/** Each call's worth is shared among the asks that it has left, so that rules which finish calls come first. */
function best<Option>(
  demands: readonly Demand<Option>[],
  narrower: (a: Option, b: Option) => boolean,
): Option | undefined {
  const worth = new Map<Option, number>();
  for (const { count, asks } of demands) {
    for (const option of asks.flat()) worth.set(option, (worth.get(option) ?? 0) + count / asks.length);
  }
  let found: Option | undefined;
  let most = 0;
  for (const [option, score] of worth) {
    const isTie = found !== undefined && Math.abs(score - most) < 1e-9;
    if (isTie ? found !== undefined && narrower(option, found) : score > most) [found, most] = [option, score];
  }
  return found;
}

/** Leaves out the options that too few calls could use, and then the calls that nothing would save. */
function worthwhile<Option>(demands: readonly Demand<Option>[], least: number): readonly Demand<Option>[] {
  for (let left = demands; ; ) {
    const support = new Map<Option, number>();
    for (const { count, asks } of left) {
      for (const option of new Set(asks.flat())) support.set(option, (support.get(option) ?? 0) + count);
    }
    const next = left
      .map(({ count, asks }) => ({
        count,
        asks: asks.map((ask) => ask.filter((one) => (support.get(one) ?? 0) >= least)),
      }))
      .filter(({ asks }) => asks.every((ask) => ask.length > 0));
    if (next.length === left.length) return next;
    left = next;
  }
}

/** Picks up to `most` options, greedily, by the calls they would save. */
export function choose<Option>(
  demands: readonly Demand<Option>[],
  { most, least }: { most: number; least: number },
  narrower: (a: Option, b: Option) => boolean,
): Option[] {
  const chosen: Option[] = [];
  let open = worthwhile(demands, least);
  while (chosen.length < most) {
    const option = best(open, narrower);
    if (option === undefined) break;
    chosen.push(option);
    open = open
      .map(({ count, asks }) => ({ count, asks: asks.filter((ask) => !ask.includes(option)) }))
      .filter(({ asks }) => asks.length > 0);
  }
  return chosen;
}
