import type { LimitEffect, UnresolvedEffect } from "../../model/effect";
import { stricter } from "../../model/policy";
import type { Finding } from "../../model/verdict";
import { fromLastCatchAll, isCatchAll } from "../match/wildcard";
import { surfaceNamed, surfacesUnder } from "../surfaces";
import { byRule, type LayerRules, type Ruling, toFinding } from "./rules";

/** An unknown command could do anything that a command can. */
const COMMAND_SURFACES = ["bash", "path", "external_directory", "network", "env"].flatMap(surfacesUnder);

/** Every ruling that some subject could get on a surface. */
function possibleRulings(surface: string, rules: LayerRules): Ruling[] {
  const live = fromLastCatchAll(rules.ruleset.rulesFor(surface));
  const rulings = live.map((rule) => byRule(rule, surface));
  const usesFallback = !surfaceNamed(surface)?.silentWithoutRule && !live.some(({ pattern }) => isCatchAll(pattern));
  return usesFallback ? [...rulings, rules.fallback(surface)] : rulings;
}

/** What cannot be known gets the `unresolved` setting, but only if some value of it would meet a stricter rule. */
export function judgeUnresolved(effect: UnresolvedEffect, rules: LayerRules): Finding[] {
  const { access } = effect;
  const surfaces = access ? [`path_${access}`, `external_directory_${access}`] : COMMAND_SURFACES;
  const certain = access ? undefined : rules.anyCommand();
  const possible = surfaces.flatMap((surface) => possibleRulings(surface, rules));
  const doubt = rules.doubt(possible, certain?.action ?? "allow");
  return [doubt, certain].flatMap((ruling) => (ruling ? toFinding(ruling, effect, effect.subject) : []));
}

/** An analysis that stopped short is never allowed, whatever the settings say. */
export function judgeLimit(effect: LimitEffect, rules: LayerRules): Finding[] {
  const action = stricter(
    effect.denies ? "deny" : "ask",
    stricter(rules.settings.unresolved, rules.anyCommand().action),
  );
  return [toFinding({ action, cause: "limit", surface: "bash", rule: null }, effect, effect.why)];
}
