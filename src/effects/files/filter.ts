import { Pattern } from "../../languages/bash/syntax/pattern";
import { hasGap } from "../../model/value";
import type { Filter, NameTest } from "../../model/walk";
import type { EntryKind } from "../../model/world";
import { remember } from "../../util/remember";

export interface FilteredEntry {
  readonly name: string;
  /** As the program would print it. */
  readonly printed: string;
  readonly kind: EntryKind;
}

/** Globs become regular expressions that backtrack, so one with more wildcards is taken as unknown. */
const MOST_STARS = 6;

type Matcher = (candidate: FilteredEntry) => boolean | undefined;
const matchers = new WeakMap<NameTest, Matcher>();

function matcherFor({ on, pattern, ignoreCase }: NameTest): Matcher {
  if (hasGap(pattern) || pattern.length > 1024) return () => undefined;
  if (on !== "glob") {
    const compiled = new Pattern(pattern, { ignoreCase });
    return (candidate) => compiled.matches(on === "name" ? candidate.name : candidate.printed);
  }
  const glob = pattern.replace(/^\.?\/|\/$/g, "");
  if (
    glob.split(/[/,]/).some((part) => part.split(/\*+/).length > MOST_STARS) ||
    glob.split("{").length > MOST_STARS ||
    glob.includes("..")
  ) {
    return () => undefined;
  }
  const { Minimatch }: typeof import("minimatch") = require("minimatch");
  const compiled = new Minimatch(glob, {
    dot: true,
    nocase: ignoreCase,
    nonegate: true,
    nocomment: true,
    noext: true,
    platform: "linux",
  });
  const isAnchored = pattern.slice(0, -1).includes("/");
  return ({ name, printed, kind }) =>
    (kind === "folder" || !pattern.endsWith("/")) &&
    compiled.match(isAnchored ? printed.replace(/^(?:\.\/)+/, "") : name);
}

/** Whether the filter selects the entry, or undefined when pdp cannot tell. */
export function passesFilter(filter: Filter, candidate: FilteredEntry): boolean | undefined {
  switch (filter.on) {
    case "maybe":
      return undefined;
    case "kind":
      return filter.kind === candidate.kind;
    case "not": {
      const inner = passesFilter(filter.filter, candidate);
      return inner === undefined ? undefined : !inner;
    }
    case "all":
    case "any": {
      const decisive = filter.on === "any";
      let result: boolean | undefined = !decisive;
      for (const each of filter.filters) {
        const inner = passesFilter(each, candidate);
        if (inner === decisive) return decisive;
        if (inner === undefined) result = undefined;
      }
      return result;
    }
    default:
      return remember(matchers, filter, () => matcherFor(filter))(candidate);
  }
}
