import { isStricter, type Layer, type Policy, type Rule } from "../../model/policy";
import { compose } from "../../policy/load/compose";
import { mayOverlap } from "../../policy/load/edit";
import { hasWildcard, isCatchAll } from "../../policy/match/wildcard";
import { surfacesUnder } from "../../policy/surfaces";
import { remember } from "../../util/remember";
import { rulesOf } from "../own-rules";
import { CoveringRules, normalPattern } from "./covers";
import type { LintProblem } from "./problem";

/** The `path` surface that also judges what each of these does. */
const PATH_SURFACE_OF = new Map([
  ...["read", "grep", "find", "ls", "external_directory_read"].map((name) => [name, "path_read"] as const),
  ...["write", "edit", "external_directory_write"].map((name) => [name, "path_write"] as const),
]);

/** The rule of `index` that is stricter than `rule` for all that it matches, with no exception after it. */
function overruling(rule: Rule, index: CoveringRules, holds: Layer["holds"]): Rule | undefined {
  const place = index.last(rule);
  const held = index.rules[place];
  if (!held || !isStricter(held.action, rule.action) || (holds === "denies" && held.action !== "deny"))
    return undefined;
  const isException = (later: Rule): boolean =>
    isStricter(held.action, later.action) && mayOverlap(normalPattern(later), normalPattern(rule));
  return index.rules.slice(place + 1).some(isException) ? undefined : held;
}

/** Allows that can never take effect because another surface or scope, which also judges the call, is stricter. */
export function overruled({ layers }: Policy): LintProblem[] {
  const indexes = new Map<readonly Rule[], CoveringRules>();
  const [main] = layers;
  const byLayer = layers.map((layer) => ({
    layer,
    rules: new Set(layer.files.flatMap(rulesOf)),
  }));
  const candidates = main.files.flatMap((file) => file.permission.flatMap((block) => block.rules));
  return candidates.flatMap((rule): LintProblem[] => {
    if (rule.action === "deny" || isCatchAll(rule.pattern) || hasWildcard(rule.surface)) return [];
    const stricterOn = (surface: string): Rule | undefined =>
      byLayer
        .flatMap(({ layer, rules }) =>
          [rules.has(rule) ? undefined : surface, PATH_SURFACE_OF.get(surface)].flatMap((name) => {
            const judging = name === undefined ? [] : compose(layer).rulesFor(name);
            if (judging.length === 0) return [];
            const held = overruling(
              rule,
              remember(indexes, judging, () => new CoveringRules(judging)),
              layer.holds,
            );
            return held && (name === surface || held.action === "deny") ? held : [];
          }),
        )
        .at(0);
    const [held, ...others] = surfacesUnder(rule.surface).map(stricterOn);
    if (!held || others.includes(undefined)) return [];
    const message = `never decides: ${held.surface} "${held.pattern}" also judges the call, and the stricter wins`;
    const fix = "make the exception after that rule, or remove this one";
    return [{ code: "overruled", source: rule.source, rule, related: [held], message, fix }];
  });
}
