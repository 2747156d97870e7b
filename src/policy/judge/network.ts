import type { NetworkEffect, RunEffect, ToolEffect } from "../../model/effect";
import type { Rule } from "../../model/policy";
import { isPreset } from "../../model/policy";
import { ANY } from "../../model/value";
import type { Finding } from "../../model/verdict";
import { matchesHost } from "../match/host-rules";
import { fromLastCatchAll, isCatchAll } from "../match/wildcard";
import { spelledOutAllow } from "./commands";
import { byRule, type LayerRules, toFinding } from "./rules";
import { toolRuling } from "./tools";

/** Whether a user's own file allows the command or tool call by its words, or allows all of its surface. */
function isAllowedByUser(by: RunEffect | ToolEffect, rules: LayerRules): boolean {
  const rule =
    by.kind === "run"
      ? (spelledOutAllow(by, rules) ?? rules.commands.catchAll)
      : toolRuling(by, by.surface, rules)?.rule;
  if (rule?.action === "allow" && !isPreset(rule.source)) return true;
  return by.kind === "run" && by.covered && by.outer !== undefined && isAllowedByUser(by.outer, rules);
}

/** Someone who wrote `"curl *": "allow"` has made that choice, and a preset's catch-all for hosts does not undo it. */
export const yieldsToUser = (rule: Rule, by: RunEffect | ToolEffect | undefined, rules: LayerRules): boolean =>
  rule.action !== "allow" &&
  isCatchAll(rule.pattern) &&
  isPreset(rule.source) &&
  by !== undefined &&
  isAllowedByUser(by, rules);

const hostAndPort = ({ host, port }: NetworkEffect): string => (port === undefined ? host : `${host}:${port}`);

export function judgeRequest(effect: NetworkEffect, rules: LayerRules): Finding[] {
  const surface = `network_${effect.access}`;
  const live = fromLastCatchAll(rules.ruleset.rulesFor(surface));
  const isVoidedByRedirect = (rule: Rule): boolean =>
    effect.redirected === true && rule.action === "allow" && !isCatchAll(rule.pattern);
  const position = live.findLastIndex(
    (rule) => !isVoidedByRedirect(rule) && matchesHost(rule.pattern, effect, "matches"),
  );
  const winner = live[position];
  const ruling = winner && !yieldsToUser(winner, effect.by, rules) ? byRule(winner, surface) : undefined;

  const reachable = effect.redirected ? { host: ANY } : effect;
  const possible = live.slice(position + 1).filter(({ pattern }) => matchesHost(pattern, reachable, "mayMatch"));
  const doubt = rules.doubt(
    possible.map((rule) => byRule(rule, surface)),
    ruling?.action ?? "allow",
  );
  return [ruling, doubt].flatMap((each) => (each ? toFinding(each, effect, hostAndPort(effect)) : []));
}
