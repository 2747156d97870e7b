import { ANY } from "../../model/value";
import type { FunctionNode } from "./tree";

/** A list or a dictionary. One stands for all that are made at one place in the code. */
export interface Container {
  readonly kind: "list" | "record";
  /** What it holds under each known index or key. */
  readonly slots: Map<string, Cell>;
  /** What it holds under unknown ones. A list with anything here has an unknown length and order. */
  readonly others: Cell;
}

/**
 * One thing that an expression may evaluate to. A function that has effects is never `data`: where one would be lost
 * from sight, the code counts as not understood.
 */
export type AbstractValue =
  | Container
  /** `text` may hold gaps. A `path` is an object with methods that reach the file, as in Python's pathlib. */
  | { readonly kind: "text" | "constant" | "path"; readonly text: string }
  /** The value of an environment variable. A name that is one gap stands for the whole environment. */
  | { readonly kind: "variable"; readonly name: string }
  /** A module or one of its members, by its dotted name. */
  | { readonly kind: "library"; readonly name: string }
  | { readonly kind: "function"; readonly node: FunctionNode }
  | { readonly kind: "data" };

export type Values = readonly AbstractValue[];

export const DATA: Values = [{ kind: "data" }];
export const UNKNOWN_TEXT: Values = [{ kind: "text", text: ANY }];

export const isContainer = (value: AbstractValue): value is Container => "slots" in value;

/** Beyond this many values, or this length, further texts are unknown. */
const MOST_TEXTS = 64;
const LONGEST_TEXT = 4096;

export const textValues = (texts: readonly string[], kind: "text" | "path" = "text"): Values =>
  texts.map((text) => ({ kind, text }));

/** Every way to take one text from each list, as `join` puts them together. */
export function combine(lists: readonly (readonly string[])[], join: (texts: string[]) => string): string[] {
  if (lists.reduce((count, list) => count * list.length, 1) > MOST_TEXTS) return [ANY];
  const rows = lists.reduce<string[][]>((all, list) => all.flatMap((row) => list.map((text) => [...row, text])), [[]]);
  return rows.map(join).map((text) => (text.length > LONGEST_TEXT ? ANY : text));
}

function keyOf(value: AbstractValue): unknown {
  if (isContainer(value)) return value;
  if (value.kind === "function") return value.node;
  return `${value.kind} ${"text" in value ? value.text : "name" in value ? value.name : ""}`;
}

/** The values that a variable or a slot may ever hold. It only grows. */
export class Cell {
  private readonly byKey = new Map<unknown, AbstractValue>();

  get values(): Values {
    return [...this.byKey.values()];
  }

  get isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  /** Returns whether it grew. With `widens`, a new text is stored as unknown, so that `s += "x"` comes to an end. */
  add(values: Values, widens: boolean): boolean {
    const { byKey } = this;
    const before = byKey.size;
    for (const value of values) {
      if (byKey.has(keyOf(value))) continue;
      const stored = "text" in value && (widens || byKey.size > MOST_TEXTS) ? { ...value, text: ANY } : value;
      byKey.set(keyOf(stored), stored);
    }
    return byKey.size > before;
  }
}
