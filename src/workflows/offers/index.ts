import type { Call } from "../../model/call";
import type { Policy } from "../../model/policy";
import type { Finding, Suggestion, Verdict } from "../../model/verdict";
import type { World } from "../../model/world";
import { absolute } from "../../paths/root";
import { findingsOn } from "../../policy/judge/findings";
import { compose, withRules } from "../../policy/load/compose";
import { isCatchAll } from "../../policy/match/wildcard";
import { commandCandidates } from "./commands";
import { pathCandidates } from "./paths";
import { type Candidates, exactly, NO_CANDIDATES } from "./patterns";
import { mayLiftRestriction } from "./restrictions";
import { hostCandidates, toolCandidates } from "./tools";

const MOST_RULES = 12;

/** One call as it was decided. */
export interface DecidedCall {
  readonly call: Call;
  readonly policy: Policy;
  readonly world: World;
  readonly verdict: Verdict;
}

/**
 * The call may reach something denied without naming it, so a rule that allowed the call would lift that deny as well.
 */
export const mayReachDeny = ({ verdict, cause, rule }: Finding): boolean =>
  verdict !== "allow" && rule?.action === "deny" && cause !== "rule" && cause !== "fallback";

function limitsHosts({ policy, call }: DecidedCall): boolean {
  const rules = compose(policy.layers[0], call.agent).rulesFor("network_read");
  return (rules.findLast(({ pattern }) => isCatchAll(pattern))?.action ?? "allow") !== "allow";
}

function candidatesFor({ effect, path, surface, cause, consequence }: Finding, decided: DecidedCall): Candidates {
  const { verdict, world } = decided;
  if (cause === "protection" || cause === "limit") return NO_CANDIDATES;
  if (path) return pathCandidates(surface, path, verdict.root, world);
  switch (effect.kind) {
    case "run": {
      const launches = verdict.effects.some((other) => other.kind === "run" && other.outer?.plain === effect.plain);
      return commandCandidates(effect, consequence?.class, { launches, limitsHosts: limitsHosts(decided) });
    }
    case "network":
      return hostCandidates(effect);
    case "variable":
      return { lasting: [], session: exactly(effect.name) };
    case "tool":
      return toolCandidates(effect, surface);
    default:
      return NO_CANDIDATES;
  }
}

/**
 * The allow rules that together turn a call's verdict into allow, for good or for one session; none if there are no
 * such rules. Each is a rule that a person would write, and is checked with the real engine. The hook, `explain`,
 * `suggest`, `review` and the audit all offer these.
 */
export function offersFor(decided: DecidedCall, duration: keyof Candidates): Suggestion[] {
  const { call, policy, world, verdict } = decided;
  const context = { world, root: verdict.root, agent: call.agent };
  const base = { home: absolute(world.home, world), root: verdict.root.canonical };
  const restrictionsUnder = (rules: readonly Suggestion[], findings: readonly Finding[]): Finding[] => {
    const effects = [...new Set(findings.map(({ effect }) => effect))];
    return findingsOn(effects, withRules(policy, rules), context).filter((finding) => finding.verdict !== "allow");
  };

  const firstRestrictions = verdict.findings.filter((finding) => finding.verdict !== "allow");
  const chosen: Suggestion[] = [];
  const isNew = (rule: Suggestion): boolean =>
    !chosen.some(({ surface, pattern }) => surface === rule.surface && pattern === rule.pattern);
  for (let restrictions = firstRestrictions; restrictions[0]; restrictions = restrictionsUnder(chosen, restrictions)) {
    const [restriction] = restrictions;
    if (restrictions.some(mayReachDeny) || chosen.length === MOST_RULES) return [];
    const next = candidatesFor(restriction, decided)
      [duration].map((pattern) => ({ surface: restriction.surface, pattern }))
      .find((rule) => isNew(rule) && !mayLiftRestriction(rule, policy, base));
    if (!next) return [];
    chosen.push(next);
  }
  // A rule that was tried first may have had no effect, or a later one may have made it needless.
  return chosen.reduce((kept, rule) => {
    const others = kept.filter((other) => other !== rule);
    return others.length > 0 && restrictionsUnder(others, firstRestrictions).length === 0 ? others : kept;
  }, chosen);
}

/** The narrowest pattern that, as a deny, would stop an allowed call. */
export function tighteningFor(decided: DecidedCall): Suggestion | undefined {
  const { deciding } = decided.verdict;
  const pattern = deciding && candidatesFor(deciding, decided).session.at(-1);
  return deciding && pattern !== undefined ? { surface: deciding.surface, pattern } : undefined;
}
