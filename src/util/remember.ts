interface Store<Key, Item> {
  get(key: Key): Item | undefined;
  set(key: Key, item: Item): unknown;
}

/** The item stored under `key`, made on first use. */
export function remember<Key, Item>(store: Store<Key, Item>, key: Key, make: () => NoInfer<Item>): Item {
  let item = store.get(key);
  if (item === undefined) {
    item = make();
    store.set(key, item);
  }
  return item;
}
