import type { Evaluator } from "./evaluator";
import type { Invocation } from "./invocation";
import type { Node } from "./tree";
import { type AbstractValue, DATA, type Values } from "./values";

/**
 * What is known of one name in a language's library.
 * - `pure`: it has no effects, though it may keep, change or call its arguments.
 * - `renders`: it has no effects, and only turns its arguments into text or a number.
 * - `measures`: it tells the length or the truth of its argument, and nothing of its content.
 * - a function: what calling it does and returns.
 * - `{ value }`: it is no function, but has this value.
 */
export type LibraryEntry =
  | "pure"
  | "renders"
  | "measures"
  | ((call: Invocation) => Values)
  | { readonly value: (evaluator: Evaluator) => Values };

/** What the evaluator needs to know about Python or JavaScript. */
export interface Language {
  readonly name: string;
  /** Never throws: code that does not parse becomes an `unsupported` node. */
  translate(code: string): Node;
  /** By dotted name. Every leading part of a name is a module. */
  readonly library: ReadonlyMap<string, LibraryEntry>;
  /** What a missing argument, key or result is, as the language prints it. */
  readonly nothing: string;
  /** Whether a global exists before the code assigns it, and can do harm. */
  isPredefined(name: string): boolean;
  /** The values of a global that the code has not assigned. */
  global(name: string, evaluator: Evaluator): Values;
  import(module: string, evaluator: Evaluator): Values;
  /** `receiver.name`, for anything but a module. */
  property(receiver: AbstractValue, name: string, evaluator: Evaluator): Values;
  /** `receiver[key]`, for anything but a module. A key that is not known holds a gap. */
  index(receiver: AbstractValue, key: string, evaluator: Evaluator): Values;
  /** `receiver.name(…)`, for anything but a module. */
  method(receiver: AbstractValue, name: string, call: Invocation): Values;
  /** Checks that `values` may be stored under `key`, which is an attribute's name or an index. */
  checkStore(key: string, isAttribute: boolean, values: Values, evaluator: Evaluator): void;
  /** Whether a library function with an entry of its own may be printed, or with `isCalled`, be called unseen. */
  mayPassOn(name: string, isCalled: boolean): boolean;
  /** Checks what can be told only of the whole program. */
  finish(evaluator: Evaluator): void;
  /** Whether calling unknown data is harmless. It is not where data can lead to `eval`. */
  readonly mayCallData: boolean;
  /** Whether `+` joins lists. */
  readonly addsLists: boolean;
  /** `left / right`, when `left` or `right` is a path. */
  joinPaths?(parts: readonly string[]): string;
}

export const PLAIN_DATA: LibraryEntry = { value: () => DATA };

/** Entries that share a description. `names` are separated by white space. */
export const entries = (module: string, names: string, entry: LibraryEntry): [string, LibraryEntry][] =>
  wordsOf(names).map((name) => [module === "" ? name : `${module}.${name}`, entry]);

export const wordsOf = (text: string): string[] => text.trim().split(/\s+/);
