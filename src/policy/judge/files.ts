import type { FileEffect } from "../../model/effect";
import type { Access, Path, Purpose } from "../../model/path";
import { ANY, DIGITS } from "../../model/value";
import type { Finding } from "../../model/verdict";
import { isDevice } from "../../paths/forms";
import { isCatchAll } from "../match/wildcard";
import { surfaceNamed } from "../surfaces";
import { byRule, isSpecific, type LayerRules, type Ruling, strictest, toFinding } from "./rules";

const NO_OPINION = { action: "allow" } as const;

/** The ruling on a path on one surface; undefined where that surface has no opinion. */
export function rulingOnPath(surface: string, path: Path, rules: LayerRules, isWord = false): Ruling | undefined {
  // A key that is no surface is a host's own name for a tool, which counts only where a rule names it.
  const known = surfaceNamed(surface);
  const isSilent = known === undefined || known.silentWithoutRule;
  const fallback = isSilent ? undefined : rules.fallback(surface);
  const winner = rules.paths(surface).winner(path, fallback ?? NO_OPINION, isWord);
  return "pattern" in winner ? byRule(winner, surface) : fallback;
}

/** In another worktree or workspace folder. It is inside the project, though not below the root. */
const isInOtherProjectFolder = ({ elsewhere, canonicalRelative }: Path): boolean =>
  elsewhere?.canonical !== undefined && canonicalRelative === undefined;

const isOnExternalDirectory = ({ surface }: Ruling): boolean => surface.startsWith("external_directory");

export function surfacesOf(path: Path, access: Access, purpose: Purpose | undefined): string[] {
  const surface = `path_${purpose ?? access}`;
  return path.outside || isInOtherProjectFolder(path) ? [surface, `external_directory_${access}`] : [surface];
}

export function rulingsOn(path: Path, surfaces: readonly string[], rules: LayerRules, isWord = false): Ruling[] {
  const rulings = surfaces
    .map((surface) => rulingOnPath(surface, path, rules, isWord))
    .filter((ruling) => ruling !== undefined);
  // A rule that names such a folder still restricts it.
  if (isInOtherProjectFolder(path))
    return rulings.filter((one) => !isOnExternalDirectory(one) || (isSpecific(one) && one.action !== "allow"));
  // A catch-all is not meant for /dev/null and its like.
  return isDevice(path.canonical) ? rulings.filter(({ rule }) => !rule || !isCatchAll(rule.pattern)) : rulings;
}

/** The rules that a name with unknown digits, such as a date, may meet. */
function doubtsOnDigits(
  path: Path,
  surfaces: readonly string[],
  rulings: readonly Ruling[],
  rules: LayerRules,
): Ruling[] {
  if (!path.literal.includes(DIGITS) || path.literal.includes(ANY)) return [];
  const certain = strictest(rulings)?.action ?? "allow";
  return surfaces.flatMap((surface) => {
    const winner = rulings.find((ruling) => ruling.surface === surface)?.rule;
    const possible = rules.paths(surface).possibleAfter(winner, path);
    return (
      rules.doubt(
        possible.map((rule) => byRule(rule, surface)),
        certain,
      ) ?? []
    );
  });
}

/** What the user wrote about other folders, and what a frozen preset says, holds for a new worktree too. */
const isPresetCatchAll = (ruling: Ruling): boolean =>
  !isSpecific(ruling) && ruling.rule?.source.file === "preset:workspace";

function fileRulings({ path, access, purpose, guess, isUsualWorktree }: FileEffect, rules: LayerRules): Ruling[] {
  const surfaces = surfacesOf(path, access, purpose);
  // A word that may not be a file at all counts only where a `path` rule names it.
  if (guess === "word") return rulingsOn(path, surfaces.slice(0, 1), rules, true).filter(isSpecific);
  const rulings = rulingsOn(path, surfaces, rules);
  if (isUsualWorktree) return rulings.filter((one) => !isOnExternalDirectory(one) || !isPresetCatchAll(one));
  if (guess !== "mention") return [...rulings, ...doubtsOnDigits(path, surfaces, rulings, rules)];
  return rulings
    .filter((ruling) => ruling.action === "deny" && isSpecific(ruling))
    .map((ruling) => ({ ...ruling, action: "ask", cause: "suspected" }));
}

export const judgeFile = (effect: FileEffect, rules: LayerRules): Finding[] =>
  fileRulings(effect, rules).map((ruling) => toFinding(ruling, effect, effect.path.literal, effect.path));
