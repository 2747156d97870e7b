import type { Action } from "../../model/policy";
import { combinationCount, combinations, MOST_PATTERNS } from "../shared/rules/draft";

/** A gitignore-style path of Claude Code's, in pdp's patterns. */
export interface TranslatedPath {
  readonly patterns: readonly string[];
  /** Deeper paths that `patterns` match only because pdp's `*` crosses `/`. */
  readonly except: readonly string[];
  readonly absolute: boolean;
  /** Why it is not exact. */
  readonly inexact?: string;
}

interface Anchored {
  /** Empty for the project root; otherwise it ends in `/`. */
  readonly base: string;
  readonly segments: readonly string[];
}

/** `settingsBase` is where a path with one leading `/` starts. */
function anchor(spec: string, action: Action, settingsBase: string): Anchored {
  const [, start = "", rest = ""] = /^(\/\/|~\/|~$|\.\/|\/)?(.*)$/s.exec(spec) ?? [];
  const base = { "//": "/", "/": settingsBase, "~": "~/", "~/": "~/" }[start] ?? "";
  const names = rest.split("/").filter((name) => name !== "" && name !== ".");
  const isOneName = names.length === 1;
  const matchesAtAnyDepth =
    action === "allow" ? isOneName && !start : !start && (isOneName || names.join("/") === `${names[0]}/**`);
  // It is not documented whether `./name` matches at any depth, so a deny does and an allow does not.
  const mayMatchAtAnyDepth = action !== "allow" && start === "./" && isOneName;
  const below = rest.endsWith("/") || names.length === 0 ? ["**"] : [];
  const segments = [...(matchesAtAnyDepth || mayMatchAtAnyDepth ? ["**"] : []), ...names, ...below];
  return { base, segments: segments.filter((name, index) => name !== "**" || segments[index - 1] !== "**") };
}

/**
 * `**` stands for no folder or any number of them, so it gives two patterns. Before a segment that starts with `*` it
 * gives none of its own, since that `*` crosses `/` already.
 */
function patternsOf({ base, segments }: Anchored): string[] {
  const choices = segments.map((name, index) => {
    const next = segments[index + 1];
    if (name !== "**") return [next === undefined ? name : `${name}/`];
    return next === undefined ? ["*"] : next.startsWith("*") ? [""] : ["", "*/"];
  });
  const fewer =
    combinationCount(choices) > MOST_PATTERNS ? choices.map((texts) => (texts.length > 1 ? ["*"] : texts)) : choices;
  return combinations(fewer).map((parts) => (base + parts.join("")).replace(/\*+/g, "*"));
}

/** A name also covers what is below it. */
const withContents = (patterns: readonly string[]): string[] =>
  patterns.flatMap((pattern) => (pattern.endsWith("*") ? [pattern] : [pattern, `${pattern}/*`]));

const STAR_CROSSES_SLASH = "in pdp * also matches /";

/** Whether some `*` must stay within its segment. One that opens a name at any depth need not. */
const hasSegmentStar = (segments: readonly string[]): boolean =>
  segments.some((name, index) => name !== "**" && name.includes("*", segments[index - 1] === "**" ? 1 : 0));

function restrictionPatterns({ base, segments }: Anchored): TranslatedPath {
  const plain = segments.map((name) => name.replace(/\[[^\]]+\]/g, "?").replace(/\\(.)/g, "$1"));
  const patterns = withContents(patternsOf({ base, segments: plain }));
  const reasons = [
    base === "" && patterns.some((pattern) => pattern.startsWith("*")) && "it also holds outside the project",
    segments.some((name) => /\[|\\[*?]/.test(name)) && "any one character stands for a [class] or an escaped wildcard",
    hasSegmentStar(plain) && STAR_CROSSES_SLASH,
  ].filter(Boolean);
  return { patterns, except: [], absolute: base !== "", inexact: reasons.join("; ") || undefined };
}

function allowPatterns({ base, segments }: Anchored): TranslatedPath {
  const none = (inexact: string): TranslatedPath => ({ patterns: [], except: [], absolute: false, inexact });
  const absolute = base !== "";
  if (segments.some((name) => /[[\\?]/.test(name))) return none("pdp has no exact form of ?, [class] or \\ in a path");
  if (segments.includes("..")) return none("it names a parent folder, whose place is not known");
  if (!absolute && segments[0] === "**" && segments.length > 2) {
    const inexact = "it holds at the top of the project only, since a leading * would match the folders above it too";
    const atTop = allowPatterns({ base, segments: segments.slice(1) });
    return { ...atTop, inexact: atTop.inexact ?? inexact };
  }
  if (segments.filter((name) => name === "**").length > 8) return none("it has too many **");
  const patterns = patternsOf({ base, segments });
  if (!hasSegmentStar(segments)) {
    // After a leading `*`, the name could be that of a folder above the project.
    const all = patterns.flatMap((pattern) => (pattern.startsWith("*") ? [pattern] : withContents([pattern])));
    return { patterns: all, except: [], absolute };
  }
  if (segments.includes("**") || (!absolute && segments[0]?.startsWith("*"))) {
    return none(`${STAR_CROSSES_SLASH}, so it would allow more`);
  }
  const [pattern = ""] = patterns;
  const except = [...pattern.matchAll(/\*/g)].map(({ index }) => {
    // A folder also has a form that ends in `/`, which is no deeper.
    const deeper = index === pattern.length - 1 ? "*/?" : "*/";
    return pattern.slice(0, index) + deeper + pattern.slice(index);
  });
  return { patterns, except, absolute };
}

export function pathPatterns(spec: string, action: Action, settingsBase: string): TranslatedPath {
  const anchored = anchor(spec, action, settingsBase);
  return action === "allow" ? allowPatterns(anchored) : restrictionPatterns(anchored);
}
