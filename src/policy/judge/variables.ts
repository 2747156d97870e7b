import type { VariableEffect } from "../../model/effect";
import type { Rule } from "../../model/policy";
import { ANY } from "../../model/value";
import type { Finding } from "../../model/verdict";
import { type Certainty, fromLastCatchAll, wildcardFor } from "../match/wildcard";
import { yieldsToUser } from "./network";
import { byRule, type LayerRules, strictest, toFinding } from "./rules";

/** A deny or an ask ignores case, so that `*TOKEN*` also holds for `npm_token`. */
export const matchesVariable = ({ pattern, action }: Rule, name: string, certainty: Certainty): boolean =>
  action === "allow"
    ? wildcardFor(pattern)[certainty](name)
    : wildcardFor(pattern.toLowerCase())[certainty](name.toLowerCase());

export function judgeVariable(effect: VariableEffect, rules: LayerRules): Finding[] {
  const { name, by } = effect;
  const live = fromLastCatchAll(rules.ruleset.rulesFor("env")).filter((rule) => !yieldsToUser(rule, by, rules));
  const position = live.findLastIndex((rule) => matchesVariable(rule, name, "matches"));
  // A dump of the whole environment meets every rule.
  const winner = name === ANY ? strictest(live) : live[position];
  const possible = live.slice(position + 1).filter((rule) => matchesVariable(rule, name, "mayMatch"));
  const doubt = rules.doubt(
    possible.map((rule) => byRule(rule, "env")),
    winner?.action ?? "allow",
  );
  return [winner && byRule(winner, "env"), doubt].flatMap((each) => (each ? toFinding(each, effect, name) : []));
}
