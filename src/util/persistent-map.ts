import { remember } from "./remember";

const NONE: readonly never[] = [];

/** An immutable map that is cheap to change: recent changes sit in two short lists in front of a shared map. */
export class PersistentMap<Item> {
  /** At least the number of keys. */
  readonly size: number;

  private constructor(
    private readonly settled: ReadonlyMap<string, Item>,
    private readonly recentKeys: readonly string[],
    private readonly recentItems: readonly (Item | undefined)[],
  ) {
    this.size = settled.size + recentKeys.length;
  }

  static of<Item>(entries: Iterable<readonly [string, Item]> = []): PersistentMap<Item> {
    return new PersistentMap(new Map(entries), NONE, NONE);
  }

  get(key: string): Item | undefined {
    if (this.size === 0) return undefined;
    const at = this.recentKeys.indexOf(key);
    return at < 0 ? this.settled.get(key) : this.recentItems[at];
  }

  /** Undefined removes the key. */
  with(key: string, item: Item | undefined): PersistentMap<Item> {
    const { settled, recentKeys, recentItems } = this;
    const at = recentKeys.indexOf(key);
    if ((at < 0 ? settled.get(key) : recentItems[at]) === item) return this;
    if (at >= 0) return new PersistentMap(settled, recentKeys, recentItems.with(at, item));
    const changed = new PersistentMap(settled, [...recentKeys, key], [...recentItems, item]);
    // Merging copies the whole map, so it waits until the lists are about the square root of its size.
    return changed.recentKeys.length ** 2 > 64 + settled.size ? PersistentMap.of(changed.entries()) : changed;
  }

  entries(): [string, Item][] {
    return this.overlay([...this.settled], () => true);
  }

  /**
   * The entries that pass `test`. Its results for the shared map are cached in `memo`, so each `test` needs its own.
   */
  select(test: (key: string, item: Item) => boolean, memo: WeakMap<object, [string, Item][]>): [string, Item][] {
    const passed = remember(memo, this.settled, () => [...this.settled].filter(([key, item]) => test(key, item)));
    return this.overlay(passed, test);
  }

  /** Whether `test` holds for each key whose item is not the very same in `other`. It may see a key twice. */
  everyDifference(
    other: PersistentMap<Item>,
    test: (mine: Item | undefined, theirs: Item | undefined, key: string) => boolean,
  ): boolean {
    if (this === other) return true;
    const passes = (key: string): boolean => {
      const mine = this.get(key);
      const theirs = other.get(key);
      return mine === theirs || test(mine, theirs, key);
    };
    const { settled, recentKeys, recentItems } = this;
    const recentPass =
      recentKeys === other.recentKeys
        ? recentKeys.every((key, at) => recentItems[at] === other.recentItems[at] || passes(key))
        : recentKeys.every(passes) && other.recentKeys.every(passes);
    if (!recentPass || settled === other.settled) return recentPass;
    for (const key of settled.keys()) if (settled.get(key) !== other.settled.get(key) && !passes(key)) return false;
    for (const key of other.settled.keys()) if (!settled.has(key) && !passes(key)) return false;
    return true;
  }

  private overlay(settled: [string, Item][], test: (key: string, item: Item) => boolean): [string, Item][] {
    const { recentKeys, recentItems } = this;
    if (recentKeys.length === 0) return settled;
    const entries = settled.filter(([key]) => !recentKeys.includes(key));
    recentKeys.forEach((key, at) => {
      const item = recentItems[at];
      if (item !== undefined && test(key, item)) entries.push([key, item]);
    });
    return entries;
  }
}
