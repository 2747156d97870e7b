import type { ToolEffect } from "../../model/effect";
import type { Finding } from "../../model/verdict";
import { matchesToolCall } from "../match/name-rules";
import { rulingOnPath } from "./files";
import { byRule, isSpecific, type LayerRules, type Ruling, toFinding } from "./rules";

/** The ruling of the last rule under `key` that matches the call. */
export function toolRuling(effect: ToolEffect, key: string, rules: LayerRules): Ruling | undefined {
  if (effect.path) return rulingOnPath(key, effect.path, rules);
  const rule = rules.ruleset.rulesFor(key).findLast((each) => matchesToolCall(each, effect, key));
  return rule && byRule(rule, key);
}

/** A tool call is judged on its surface, and also by any rule under the host's own name for the tool. */
export function judgeTool(effect: ToolEffect, rules: LayerRules): Finding[] {
  const { surface, subjects, path, alias } = effect;
  const aliased = alias === undefined ? undefined : toolRuling(effect, alias, rules);
  const byAlias = aliased?.cause === "rule" ? [aliased] : [];
  // A shell tool's commands are effects of their own.
  if (surface === "bash") return byAlias.map((ruling) => toFinding(ruling, effect, effect.actor));
  const own = toolRuling(effect, surface, rules) ?? rules.fallback(surface);
  // Some hosts' MCP names look like any other tool's, so a rule for that very name comes before a catch-all.
  const aliasDecides = surface === "mcp" && byAlias.length > 0 && !isSpecific(own) && own.action !== "deny";
  const rulings = aliasDecides ? byAlias : [own, ...byAlias];
  return rulings.map((ruling) => toFinding(ruling, effect, path?.literal ?? subjects[0] ?? surface, path));
}
