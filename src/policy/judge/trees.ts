import type { TreeEffect } from "../../model/effect";
import { LimitExceeded } from "../../model/limits";
import type { Path } from "../../model/path";
import { type Action, isFrozen, isPreset, isStricter, type Rule } from "../../model/policy";
import type { Finding } from "../../model/verdict";
import { rulingOnPath, rulingsOn, surfacesOf } from "./files";
import { isSpecific, type LayerRules, type Ruling, strictest, toFinding } from "./rules";
import { judgeLimit } from "./unknowns";

/** A current preset's ask or deny for a kind of file, wherever it lies. It does not stop a walk that cleans up. */
export const isGeneralRule = (rule: Rule | null): boolean =>
  rule !== null &&
  rule.action !== "allow" &&
  isPreset(rule.source) &&
  !isFrozen(rule.source.file) &&
  isSpecific({ rule }) &&
  !/^[~/]/.test(rule.pattern);

/** A general rule for a kind of secret. It does not stop a walk at a fixture either. */
export const isGeneralSecretRule = (rule: Rule | null): boolean => rule?.set !== undefined && isGeneralRule(rule);

/**
 * Texts of which a file's path must hold one to be more restricted than `allowed`, so that the other files need not be
 * judged. Undefined when a file that no rule names could be.
 */
function textsOfRestrictions({ folder, access, purpose }: TreeEffect, allowed: Action, rules: LayerRules) {
  const texts: string[] = [];
  for (const surface of surfacesOf(folder, access, purpose)) {
    const ruling = rulingOnPath(surface, folder, rules);
    // A rule such as `src` allows the folder itself, and leaves its files to the catch-all.
    const coversFiles = !ruling || !isSpecific(ruling) || ruling.rule?.pattern.endsWith("/*");
    if (!coversFiles) return undefined;
    texts.push(...rules.paths(surface).requiredTexts(allowed));
  }
  return texts;
}

function restrictedFiles(effect: TreeEffect, rules: LayerRules): (Ruling & { readonly path: Path })[] {
  const rulingOn = (path: Path, by: LayerRules) =>
    strictest(rulingsOn(path, surfacesOf(path, effect.access, effect.purpose), by));
  const allowed = rulingOn(effect.folder, rules)?.action ?? "allow";
  if (allowed === "deny") return [];
  const restriction = (path: Path, by: LayerRules) => {
    const ruling = rulingOn(path, by);
    return ruling && isStricter(ruling.action, allowed) ? [{ ...ruling, path }] : [];
  };
  const found = effect.files(textsOfRestrictions(effect, allowed, rules)).flatMap((path) => restriction(path, rules));
  const forCleanUp = rules.without(isGeneralRule);
  const kept = found.flatMap((one) => (effect.cleansUp(one.path) ? restriction(one.path, forCleanUp) : one));
  const fixtures = effect.fixtures(kept.filter(({ rule }) => isGeneralSecretRule(rule)).map(({ path }) => path));
  const forFixtures = rules.without(isGeneralSecretRule);
  return kept.flatMap((one) => (fixtures.has(one.path) ? restriction(one.path, forFixtures) : one));
}

/** A walk gets the `recursive` setting if it reaches a file that is more restricted than its folder. */
export function judgeTree(effect: TreeEffect, rules: LayerRules): Finding[] {
  try {
    const restricted = restrictedFiles(effect, rules);
    const worst = strictest(restricted);
    if (!worst) return [];
    const reached = [...new Map(restricted.map(({ path }) => [path.lexical, path])).values()];
    const ruling: Ruling = { ...worst, action: rules.settings.recursive, cause: "recursive" };
    return [{ ...toFinding(ruling, effect, worst.path.literal, worst.path), reached }];
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    return judgeLimit({ kind: "limit", actor: effect.actor, via: effect.via, why: error.message }, rules);
  }
}
