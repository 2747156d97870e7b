import { remember } from "../model/remember";

/** An immutable map that is cheap to change: recent changes sit in a small map in front of a shared one. */
export class Table<Item> {
  private constructor(
    private readonly settled: ReadonlyMap<string, Item>,
    private readonly recent: ReadonlyMap<string, Item | undefined>,
  ) {}

  static of<Item>(entries: Iterable<readonly [string, Item]> = []): Table<Item> {
    return new Table(new Map(entries), new Map());
  }

  /** At least the number of keys. */
  get size(): number {
    return this.settled.size + this.recent.size;
  }

  get(key: string): Item | undefined {
    return this.recent.has(key) ? this.recent.get(key) : this.settled.get(key);
  }

  /** Undefined removes the key. */
  with(key: string, item: Item | undefined): Table<Item> {
    if (this.get(key) === item) return this;
    // Copying by hand is quicker than the constructor's iteration.
    const recent = new Map<string, Item | undefined>();
    this.recent.forEach((each, name) => void recent.set(name, each));
    const changed = new Table(this.settled, recent.set(key, item));
    return changed.recent.size ** 2 > 64 + this.settled.size ? Table.of(changed.entries()) : changed;
  }

  entries(): [string, Item][] {
    return this.overlay([...this.settled], () => true);
  }

  /** The entries that pass `test`. What it said of the shared map is kept in `memo`. */
  select(test: (key: string, item: Item) => boolean, memo: WeakMap<object, [string, Item][]>): [string, Item][] {
    const passed = remember(memo, this.settled, () => [...this.settled].filter(([key, item]) => test(key, item)));
    return this.overlay(passed, test);
  }

  /** Whether `test` holds for each key whose item is not the very same in `other`. It may see a key twice. */
  everyDifference(
    other: Table<Item>,
    test: (mine: Item | undefined, theirs: Item | undefined, key: string) => boolean,
  ): boolean {
    if (this === other) return true;
    for (const map of this.settled === other.settled
      ? [this.recent, other.recent]
      : [this.recent, other.recent, this.settled, other.settled]) {
      for (const key of map.keys()) {
        const mine = this.get(key);
        const theirs = other.get(key);
        if (mine !== theirs && !test(mine, theirs, key)) return false;
      }
    }
    return true;
  }

  private overlay(settled: [string, Item][], test: (key: string, item: Item) => boolean): [string, Item][] {
    if (this.recent.size === 0) return settled;
    const entries = settled.filter(([key]) => !this.recent.has(key));
    for (const [key, item] of this.recent) if (item !== undefined && test(key, item)) entries.push([key, item]);
    return entries;
  }
}
