import { hasGap } from "../../model/value";
import { remember } from "../../util/remember";
import { Cell, type Container, textValues, UNKNOWN_TEXT, type Values } from "./values";

/** Holds the cells of variables, lists and dictionaries, and notes when any of them grows. */
export class Heap {
  hasGrown = false;
  /** See `Cell.add`. */
  widens = false;
  private readonly cells = new Map<object, Map<string, Cell>>();
  private readonly containers = new Map<object, Map<string, Container>>();

  /** `owner` is the scope that declares the name. */
  variable(owner: object, name: string): Cell {
    const byName = remember(this.cells, owner, () => new Map<string, Cell>());
    return remember(byName, name, () => new Cell());
  }

  add(cell: Cell, values: Values): void {
    if (cell.add(values, this.widens)) this.hasGrown = true;
  }

  /** The container that is made at `site`. `label` tells apart several from one site. */
  container(kind: Container["kind"], site: object, label = ""): Container {
    const byLabel = remember(this.containers, site, () => new Map<string, Container>());
    return remember(byLabel, kind + label, () => ({ kind, slots: new Map(), others: new Cell() }));
  }

  /** A list with exactly these items. */
  tuple(items: readonly Values[], site: object, label?: string): Container {
    const list = this.container("list", site, label);
    for (const [index, item] of items.entries()) this.store(list, String(index), item);
    return list;
  }

  /** A list with any number of these values. */
  listOf(values: Values, site: object, label?: string): Container {
    const list = this.container("list", site, label);
    this.add(list.others, values);
    return list;
  }

  store({ slots, others }: Container, key: string, values: Values): void {
    this.add(hasGap(key) ? others : remember(slots, key, () => new Cell()), values);
  }
}

export const contentsOf = ({ slots, others }: Container): Values =>
  [...slots.values(), others].flatMap((cell) => cell.values);

export const keysOf = ({ slots, others }: Container): Values => [
  ...textValues([...slots.keys()]),
  ...(others.isEmpty ? [] : UNKNOWN_TEXT),
];

/** What a container may hold under a key. Items move when a list changes, so such a list gives all of them. */
export function itemAt(container: Container, key: string): Values {
  const { kind, slots, others } = container;
  if (hasGap(key) || (kind === "list" && !(others.isEmpty && /^\d+$/.test(key)))) return contentsOf(container);
  return [...(slots.get(key)?.values ?? []), ...others.values];
}
