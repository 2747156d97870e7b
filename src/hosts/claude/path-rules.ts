import type { Action } from "../../model/policy";
import { combinations, countOf, MOST_PATTERNS } from "../shared/rules/draft";

/** A gitignore-style path of Claude Code's, in pdp's patterns. */
export interface PathPatterns {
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
  const base = start === "//" ? "/" : start === "/" ? settingsBase : start.startsWith("~") ? "~/" : "";
  const names = rest.split("/").filter((name) => name !== "" && name !== ".");
  const isOneName = names.length === 1;
  const floats =
    action === "allow" ? isOneName && !start : !start && (isOneName || names.join("/") === `${names[0]}/**`);
  // It is not documented whether `./name` matches at any depth, so a deny does and an allow does not.
  const mayFloat = action !== "allow" && start === "./" && isOneName;
  const below = rest.endsWith("/") || names.length === 0 ? ["**"] : [];
  const segments = [...(floats || mayFloat ? ["**"] : []), ...names, ...below];
  return { base, segments: segments.filter((name, index) => name !== "**" || segments[index - 1] !== "**") };
}

/** `**` is no folder or any number of them. Before a segment that opens with `*`, that `*` does its work. */
function spell({ base, segments }: Anchored): string[] {
  const choices = segments.map((name, index) => {
    const next = segments[index + 1];
    if (name !== "**") return [next === undefined ? name : `${name}/`];
    return next === undefined ? ["*"] : next.startsWith("*") ? [""] : ["", "*/"];
  });
  const fewer = countOf(choices) > MOST_PATTERNS ? choices.map((texts) => (texts.length > 1 ? ["*"] : texts)) : choices;
  return combinations(fewer).map((parts) => (base + parts.join("")).replace(/\*+/g, "*"));
}

/** A name also covers what is below it. */
const withContents = (patterns: readonly string[]): string[] =>
  patterns.flatMap((pattern) => (pattern.endsWith("*") ? [pattern] : [pattern, `${pattern}/*`]));

const CROSSES = "in pdp * also matches /";

/** Whether some `*` must stay within its segment. One that opens a name at any depth need not. */
const hasSegmentStar = (segments: readonly string[]): boolean =>
  segments.some((name, index) => name !== "**" && name.includes("*", segments[index - 1] === "**" ? 1 : 0));

function restricting({ base, segments }: Anchored): PathPatterns {
  const plain = segments.map((name) => name.replace(/\[[^\]]+\]/g, "?").replace(/\\(.)/g, "$1"));
  const patterns = withContents(spell({ base, segments: plain }));
  const reasons = [
    base === "" && patterns.some((pattern) => pattern.startsWith("*")) && "it also holds outside the project",
    segments.some((name) => /\[|\\[*?]/.test(name)) && "any one character stands for a [class] or an escaped wildcard",
    hasSegmentStar(plain) && CROSSES,
  ].filter(Boolean);
  return { patterns, except: [], absolute: base !== "", inexact: reasons.join("; ") || undefined };
}

function allowing({ base, segments }: Anchored): PathPatterns {
  const none = (inexact: string): PathPatterns => ({ patterns: [], except: [], absolute: false, inexact });
  const absolute = base !== "";
  if (segments.some((name) => /[[\\?]/.test(name))) return none("pdp has no exact form of ?, [class] or \\ in a path");
  if (segments.includes("..")) return none("it names a parent folder, whose place is not known");
  if (!absolute && segments[0] === "**" && segments.length > 2) {
    const inexact = "it holds at the top of the project only, since a leading * would match the folders above it too";
    const atTop = allowing({ base, segments: segments.slice(1) });
    return { ...atTop, inexact: atTop.inexact ?? inexact };
  }
  if (segments.filter((name) => name === "**").length > 8) return none("it has too many **");
  const patterns = spell({ base, segments });
  if (!hasSegmentStar(segments)) {
    // After a leading `*`, the name could be that of a folder above the project.
    const all = patterns.flatMap((pattern) => (pattern.startsWith("*") ? [pattern] : withContents([pattern])));
    return { patterns: all, except: [], absolute };
  }
  if (segments.includes("**") || (!absolute && segments[0]?.startsWith("*"))) {
    return none(`${CROSSES}, so it would allow more`);
  }
  const [pattern = ""] = patterns;
  const except = [...pattern.matchAll(/\*/g)].map(({ index }) => {
    // A folder also has a form that ends in `/`, which is no deeper.
    const deeper = index === pattern.length - 1 ? "*/?" : "*/";
    return pattern.slice(0, index) + deeper + pattern.slice(index);
  });
  return { patterns, except, absolute };
}

export function pathPatterns(spec: string, action: Action, settingsBase: string): PathPatterns {
  const anchored = anchor(spec, action, settingsBase);
  return action === "allow" ? allowing(anchored) : restricting(anchored);
}
