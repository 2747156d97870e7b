import type { Value } from "../model/value";
import type { Filter, NameTest } from "../model/walk";

export const MAYBE: Filter = { on: "maybe" };
export const ALWAYS: Filter = { on: "all", filters: [] };
export const NEVER: Filter = { on: "any", filters: [] };
export const IS_FOLDER: Filter = { on: "kind", kind: "folder" };

function combine(on: "all" | "any", parts: readonly Filter[]): Filter {
  const filters = parts.flatMap((part) => (part.on === on ? part.filters : [part]));
  return filters.length === 1 && filters[0] ? filters[0] : { on, filters };
}

export const allOf = (...filters: readonly Filter[]): Filter => combine("all", filters);
export const anyOf = (...filters: readonly Filter[]): Filter => combine("any", filters);
export const not = (filter: Filter): Filter => ({ on: "not", filter });

/** A pattern that is not fully known may match anything, or nothing. */
export const matching = (on: NameTest["on"], pattern: Value | undefined, ignoreCase = false): Filter =>
  pattern?.known ? { on, pattern: pattern.text, ...(ignoreCase && { ignoreCase }) } : MAYBE;

/** Any of `patterns`, or no filter at all when there are none. */
export const matchingAny = (on: NameTest["on"], patterns: readonly Value[]): Filter | undefined =>
  patterns.length > 0 ? anyOf(...patterns.map((pattern) => matching(on, pattern))) : undefined;

/** An archiver's exclusion, which matches a base name, the whole name, or a tail of it that starts at a `/`. */
export function excluding(patterns: readonly Value[]): Filter | undefined {
  if (patterns.length === 0) return undefined;
  const tests = patterns.flatMap((pattern) =>
    pattern.text.includes("/")
      ? [matching("path", pattern), matching("path", { ...pattern, text: `*/${pattern.text}` })]
      : [matching("name", pattern)],
  );
  return anyOf(...tests);
}
