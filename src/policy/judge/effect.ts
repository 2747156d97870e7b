import type { Effect } from "../../model/effect";
import type { Rule } from "../../model/policy";
import type { Finding } from "../../model/verdict";
import { matchesHost } from "../match/host-rules";
import { matchesToolCall } from "../match/name-rules";
import { judgeCommand } from "./commands";
import { judgeFile } from "./files";
import { judgeRequest } from "./network";
import type { LayerRules } from "./rules";
import { judgeTool } from "./tools";
import { judgeTree } from "./trees";
import { judgeLimit, judgeUnresolved } from "./unknowns";
import { judgeVariable, matchesVariable } from "./variables";

/** What one layer's rules say of one effect. */
export function judgeEffect(effect: Effect, rules: LayerRules): Finding[] {
  switch (effect.kind) {
    case "run":
      return judgeCommand(effect, rules);
    case "file":
      return judgeFile(effect, rules);
    case "tree":
      return judgeTree(effect, rules);
    case "tool":
      return judgeTool(effect, rules);
    case "network":
      return judgeRequest(effect, rules);
    case "variable":
      return judgeVariable(effect, rules);
    case "unresolved":
      return judgeUnresolved(effect, rules);
    case "limit":
      return judgeLimit(effect, rules);
  }
}

/** Every rule of one layer that matches what a finding is about, overridden ones too, in order. */
export function rulesMatching({ effect, surface, path, consequence }: Finding, rules: LayerRules): Rule[] {
  if (path) return rules.paths(surface).matching(path);
  if (effect.kind === "run") return rules.commands.matching(effect, consequence?.class);
  return rules.ruleset.rulesFor(surface).filter((rule) => {
    if (effect.kind === "network") return matchesHost(rule.pattern, effect, "matches");
    if (effect.kind === "variable") return matchesVariable(rule, effect.name, "matches");
    return effect.kind === "tool" && matchesToolCall(rule, effect, surface);
  });
}
