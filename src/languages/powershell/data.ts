// What pdp knows of a PowerShell value: a list of the things it could be.
import { joinTaints, type Taint } from "../../model/taint";
import { ANY, DIGITS } from "../../model/value";
import { remember } from "../../util/remember";
import type { ScriptBlock } from "./syntax/tree";

/** A hashtable or a custom object. One stands for all that a place in the code makes, so its entries only grow. */
export interface TableItem {
  readonly kind: "table";
  /** By the key in lower case. */
  readonly entries: Map<string, Choices>;
  /** The keys as they were spelled. */
  readonly keys: Set<string>;
  /** What any key may hold besides. */
  others: Choices;
  /** Where the text that was stored in it came from. */
  taint: Taint | undefined;
  /** It was changed after it was made, so which keys it has is in doubt. */
  isChanged: boolean;
}

/** One thing that a value could be. Texts and paths may hold gaps. */
export type Item =
  | { readonly kind: "text" | "number" | "boolean"; readonly text: string }
  /** A `file` comes from `Get-Item` and the like, a `location` from `Get-Location` or `Resolve-Path`. */
  | { readonly kind: "file" | "location"; readonly text: string }
  /** An array of exactly these elements. `size` counts them at every depth. */
  | { readonly kind: "list"; readonly elements: readonly Choices[]; readonly size: number }
  /** Any number of such elements. One alone may come without an array around it. */
  | { readonly kind: "many"; readonly element: Choices }
  | { readonly kind: "block"; readonly node: ScriptBlock }
  | TableItem
  /** `data` is any value with no file, script block or live object in it, such as parsed JSON or a date. */
  | { readonly kind: "null" | "data" | "unknown" };

export type Choices = readonly Item[];

export interface Data {
  readonly items: Choices;
  readonly taint?: Taint;
}

const MOST_CHOICES = 256;
const LONGEST_LIST = 1024;
const LONGEST_KEY = 1024;

export const text = (content: string): Item => ({ kind: "text", text: content });
export const NULL: Item = { kind: "null" };
export const ANY_TEXT: Item = text(ANY);
export const ANY_NUMBER: Item = { kind: "number", text: DIGITS };
export const ANY_DATA: Item = { kind: "data" };
export const ANY_OBJECT: Item = { kind: "unknown" };
/** Whatever a name stood for before the script, which has not set it. */
export const UNSET: Item = { kind: "unknown" };
export const TRUE: Item = { kind: "boolean", text: "True" };
export const FALSE: Item = { kind: "boolean", text: "False" };
export const EITHER: Choices = [TRUE, FALSE];

export const dataOf = (...items: Choices): Data => ({ items });

const keys = new WeakMap<object, string>();
let identities = 0;
const identityOf = (object: object): string => remember(keys, object, () => `#${identities++}`);

/** Equal for items that mean the same. Tables, blocks and very large items are equal only to themselves. */
function keyOf(item: Item): string {
  if (item.kind === "table" || item === UNSET) return identityOf(item);
  if (item.kind === "block") return identityOf(item.node);
  if ("text" in item) return item.text.length > LONGEST_KEY ? identityOf(item) : `${item.kind} ${item.text}`;
  if (item.kind !== "list" && item.kind !== "many") return item.kind;
  return remember(keys, item, () => {
    const parts = item.kind === "list" ? item.elements : [item.element];
    const key = JSON.stringify([item.kind, parts.map((choices) => choices.map(keyOf))]);
    return key.length > 16 * LONGEST_KEY ? `#${identities++}` : key;
  });
}

export function union(all: Choices): Choices {
  if (all.length < 2) return all;
  const distinct = [...new Map(all.map((item) => [keyOf(item), item])).values()];
  if (distinct.length <= MOST_CHOICES) return distinct;
  return distinct.every(({ kind }) => kind === "text") ? [ANY_TEXT] : [ANY_OBJECT];
}

export const joinData = (a: Data, b: Data): Data =>
  a === b ? a : { items: union([...a.items, ...b.items]), taint: joinTaints(a.taint, b.taint) };

/** Whether `wide` could be everything that `narrow` could. */
export function covers(wide: Data, narrow: Data): boolean {
  if (wide === narrow) return true;
  const known = new Set(wide.items.map(keyOf));
  return joinTaints(wide.taint, narrow.taint) === wide.taint && narrow.items.every((item) => known.has(keyOf(item)));
}

function sizeOf(item: Item): number {
  if (item.kind === "list") return item.size;
  if (item.kind === "many") return item.element.reduce((sum, inner) => sum + sizeOf(inner), 1);
  return item.kind === "table" ? 1 + item.entries.size : "text" in item ? 1 + item.text.length / 256 : 1;
}

/** How much work it is to go through a value. */
export const weightOf = ({ items }: Data): number => items.reduce((sum, item) => sum + sizeOf(item), 0);

export function listOf(elements: readonly Choices[]): Item {
  const size = elements.reduce((sum, choices) => choices.reduce((more, item) => more + sizeOf(item), sum), 1);
  return size > LONGEST_LIST ? manyOf(elements.flat()) : { kind: "list", elements, size };
}

/** Arrays inside the elements are kept one level deep, so that no value grows without end. */
export function manyOf(element: Choices): Item {
  const shallow = element.map((item): Item => (isArray(item) ? { kind: "many", element: leavesOf([item]) } : item));
  return { kind: "many", element: union(shallow) };
}

export const isArray = (item: Item): item is Extract<Item, { kind: "list" | "many" }> =>
  item.kind === "list" || item.kind === "many";

/** What the elements of an array could be. Anything else is its own element. */
export const elementsOf = (item: Item): Choices =>
  item.kind === "list" ? union(item.elements.flat()) : item.kind === "many" ? item.element : [item];

/** Everything in a value that is no array. */
export const leavesOf = (choices: Choices): Choices =>
  choices.some(isArray)
    ? union(choices.flatMap((item) => (isArray(item) ? leavesOf(elementsOf(item)) : item)))
    : choices;

/** Every item that can be reached from a value, through arrays and tables. */
export function contentsOf(choices: Choices): Choices {
  const found = new Set(leavesOf(choices));
  for (const item of found) {
    if (item.kind !== "table") continue;
    for (const inner of leavesOf([...item.entries.values(), item.others].flat())) found.add(inner);
  }
  return [...found];
}

/** Whether no method of the value, or of anything in it, can reach a file or run code. */
export const isPlain = (choices: Choices): boolean =>
  contentsOf(choices).every(({ kind }) => kind !== "file" && kind !== "block" && kind !== "unknown");

/** The result of an operation that pdp does not work out. */
export const madeFrom = (choices: Choices): Item => (isPlain(choices) ? ANY_DATA : ANY_OBJECT);

/** Merges the arrays among the choices into one of unknown length. */
export function withoutLengths(choices: Choices): Choices {
  const arrays = choices.filter(isArray);
  return arrays.length === 0
    ? choices
    : [...choices.filter((item) => !isArray(item)), manyOf(arrays.flatMap(elementsOf))];
}

/** Forgets every text too, for a value that keeps changing in a loop. */
export const withoutTexts = (choices: Choices): Choices =>
  union(
    withoutLengths(choices).map((item): Item => {
      if (item.kind === "many") return { kind: "many", element: withoutTexts(item.element) };
      if (item.kind === "number") return ANY_NUMBER;
      return item.kind !== "boolean" && "text" in item ? { kind: item.kind, text: ANY } : item;
    }),
  );
