import type { Call } from "../../model/call";
import type { Path } from "../../model/path";
import type { Policy } from "../../model/policy";
import { firstGap, hasGap } from "../../model/value";
import type { Finding, Suggestion, Verdict } from "../../model/verdict";
import type { World } from "../../model/world";
import { absolute } from "../../paths/root";
import { child, withTilde } from "../../paths/spelling";
import { withRules } from "../load/compose";
import { isCatchAll } from "../match/wildcard";
import { findingsOn } from "./findings";

const MOST_RULES = 12;
const LONGEST_PATTERN = 120;

/** No pattern can spell a literal `*`, so the narrowest stand-in is `?`. */
const literally = (text: string): string => text.replaceAll("*", "?").replace(/[\ufdd0-\ufdef]+/g, "*");

function commandPattern(plain: string): string {
  const cut = Math.min(...[firstGap(plain), plain.indexOf("\n"), LONGEST_PATTERN].filter((index) => index >= 0));
  if (cut >= plain.length) return literally(plain);
  const wordsEnd = plain.lastIndexOf(" ", cut);
  return wordsEnd > 0 && !/^\w+=/.test(plain) ? `${literally(plain.slice(0, wordsEnd))} *` : literally(plain);
}

function pathPatterns(path: Path, walked: boolean, world: World): string[] {
  const home = absolute(world.home, world);
  return [path.lexicalRelative ?? path.lexical ?? path.literal, path.canonicalRelative ?? path.canonical].flatMap(
    (form) => {
      if (form === undefined || (hasGap(form) && path.lexical === undefined)) return [];
      const pattern = literally(withTilde(form, home));
      return [walked && path.kind === "folder" ? child(pattern, "*") : pattern];
    },
  );
}

/** Patterns that may lift the finding, the narrowest first. */
function patternsFor({ effect, path, subject, cause }: Finding, verdict: Verdict, world: World): string[] {
  if (cause === "protection" || cause === "limit" || effect.kind === "unresolved") return [];
  if (effect.kind === "run") return hasGap(effect.program) ? [] : [commandPattern(effect.plain)];
  if (!path) return [effect.kind === "tool" && subject === effect.surface ? "*" : literally(subject)];
  const walked = verdict.effects.some((other) => other.kind === "tree" && other.folder.canonical === path.canonical);
  return pathPatterns(path, walked, world).filter((pattern) => !isCatchAll(pattern));
}

/** The call did not name what is denied, so a rule that allowed it would lift a deny by the way. */
export const nearsDeny = ({ verdict, cause, rule }: Finding): boolean =>
  verdict !== "allow" && rule?.action === "deny" && cause !== "rule" && cause !== "fallback";

/** The narrowest allow rules that together turn the verdict into allow, or none if there are no such rules. */
export function suggestionsFor(verdict: Verdict, call: Call, policy: Policy, world: World): Suggestion[] {
  if (verdict.findings.some(nearsDeny)) return [];
  const setting = { world, root: verdict.root, agent: call.agent };
  const chosen: Suggestion[] = [];
  const isNew = ({ surface, pattern }: Suggestion): boolean =>
    !chosen.some((other) => other.surface === surface && other.pattern === pattern);
  let findings = verdict.findings;
  for (;;) {
    const stops = findings.filter((finding) => finding.verdict !== "allow");
    if (stops.length === 0) return chosen;
    const next = stops.map((stop) =>
      patternsFor(stop, verdict, world)
        .map((pattern) => ({ surface: stop.surface, pattern }))
        .find(isNew),
    );
    for (const suggestion of next) {
      if (!suggestion || chosen.length > MOST_RULES) return [];
      if (isNew(suggestion)) chosen.push(suggestion);
    }
    const stopped = [...new Set(stops.map(({ effect }) => effect))];
    findings = findingsOn(stopped, withRules(policy, chosen), setting);
  }
}

/** The narrowest pattern that, as a deny, would stop an allowed call. */
export function tighteningFor(verdict: Verdict, world: World): Suggestion | undefined {
  const { deciding } = verdict;
  const pattern = deciding && patternsFor(deciding, verdict, world)[0];
  return deciding && pattern !== undefined ? { surface: deciding.surface, pattern } : undefined;
}
