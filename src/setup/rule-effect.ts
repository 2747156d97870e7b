import { decide } from "../engine";
import type { Call } from "../model/call";
import type { Policy, Rule } from "../model/policy";
import type { Finding, Suggestion, Verdict } from "../model/verdict";
import type { World } from "../model/world";
import { expandHome } from "../paths/spelling";
import { decidingFinding } from "../policy/judge/findings";
import { compose } from "../policy/load/compose";
import { mayOverlap } from "../policy/load/edit";
import { classIn } from "../policy/match/command-pattern";
import { sampleOf } from "../policy/match/pattern-syntax";
import { covers, hasWildcard } from "../policy/match/wildcard";
import { surfaceNamed, surfacesUnder, withoutDirection } from "../policy/surfaces";

/** The field of a call's input that a surface judges, where that is not `path`. */
const SUBJECT_FIELDS: ReadonlyMap<string, string> = new Map([
  ["bash", "command"],
  ["mcp", "tool"],
  ["webfetch", "url"],
  ["skill", "name"],
  ["task", "agent"],
]);

const FILE_TOOLS = ["read", "write"];

/** A surface that judges every file of a call, as opposed to the path that one tool is given. */
const judgesFiles = (surface: string): boolean =>
  surfaceNamed(surface)?.subject === "path" && withoutDirection(surface) !== surface;

/** A call that the pattern matches. There is none for a surface that only a command's effects reach, such as `env`. */
function sampleCall(surface: string, pattern: string, cwd: string): Call | undefined {
  const subject = surfaceNamed(surface)?.subject;
  if (subject === "host" || subject === "variable") return undefined;
  const tool = judgesFiles(surface) ? FILE_TOOLS.find((name) => surface.endsWith(`_${name}`)) : surface;
  if (tool === undefined) return undefined;
  return { tool, input: { [SUBJECT_FIELDS.get(tool) ?? "path"]: sampleOf(pattern) }, cwd, root: cwd };
}

/** What still stops a call that the new rule was meant to allow, as the engine judges one. */
export function obstacleTo(rule: Suggestion, policy: Policy, root: string, world: World): Verdict | undefined {
  // No one sample can stand for every surface, or for every command of a class.
  if (hasWildcard(rule.surface) || classIn(rule.pattern)) return undefined;
  for (const surface of surfacesUnder(rule.surface)) {
    const call = sampleCall(surface, rule.pattern, root);
    if (!call) continue;
    const verdict = decide(call, policy, world);
    // A made-up call may meet rules on other surfaces that the real one would not.
    const counts = (finding: Finding): boolean =>
      withoutDirection(finding.surface) === withoutDirection(surface) ||
      (!hasWildcard(rule.pattern) && (!judgesFiles(surface) || judgesFiles(finding.surface)));
    const deciding = decidingFinding(verdict.findings.filter(counts));
    if (deciding && deciding.verdict !== "allow") return { ...verdict, verdict: deciding.verdict, deciding };
  }
  return undefined;
}

/**
 * The restrictions that the new rule comes after, apart from those that another layer enforces or a later rule
 * overrides.
 */
function overridden({ surface: key, pattern }: Suggestion, policy: Policy): Rule[] {
  const [main, ...others] = policy.layers;
  const found = surfacesUnder(key).flatMap((surface) => {
    const rules = compose(main).rulesFor(surface);
    const held = new Set(
      others.flatMap((layer) =>
        compose(layer)
          .rulesFor(surface)
          .filter((rule) => layer.holds !== "denies" || rule.action === "deny"),
      ),
    );
    const place = rules.findLastIndex((rule) => rule.pattern === pattern && rule.action === "allow");
    const isLive = (rule: Rule, index: number): boolean =>
      !rules.some((later, at) => at > index && at !== place && covers(later.pattern, rule.pattern));
    return rules.filter((rule, at) => at < place && rule.action !== "allow" && !held.has(rule) && isLive(rule, at));
  });
  return [...new Set(found)];
}

/** The denies that the rule now overrides, in whole or in part. */
export const deniesLifted = (added: Suggestion, policy: Policy, home: string): Rule[] =>
  overridden(added, policy).filter(
    ({ action, pattern }) =>
      action === "deny" && mayOverlap(expandHome(added.pattern, home), expandHome(pattern, home)),
  );

/** The asks that were exceptions within the new rule's pattern. */
export const asksLifted = (added: Suggestion, policy: Policy, home: string): Rule[] =>
  overridden(added, policy).filter(
    ({ action, pattern }) =>
      action === "ask" &&
      pattern !== added.pattern &&
      covers(expandHome(added.pattern, home), expandHome(pattern, home)),
  );
