import type { Path, Root } from "../../model/path";
import { type Action, isStricter, type Rule } from "../../model/policy";
import type { World } from "../../model/world";
import { canonicalFolder } from "../../paths/canonical";
import { canonicalForms, matchSet } from "../../paths/forms";
import { absolute } from "../../paths/root";
import { child, expandHome, foldName, inside, isAbsolute, join, portable } from "../../paths/spelling";
import { covers, firstWildcard, isCatchAll, requiredText, wildcardFor } from "./wildcard";

/** One way to write a rule's pattern on this machine. */
export interface PathSpelling {
  readonly rule: Rule;
  readonly pattern: string;
  /** Text that every matching path holds. */
  readonly requiredText: string;
  /** macOS finds a file under any case and Unicode form of its name, so denies and asks ignore both there. */
  readonly foldsNames: boolean;
}

/** The pattern with its fixed leading folder resolved. A rule that restricts one file also follows that file's link. */
function resolvedSpelling(pattern: string, rule: Rule, world: World, root: Root): string | undefined {
  const wild = firstWildcard(pattern, 0);
  const end = wild === pattern.length && rule.action !== "allow" ? wild : pattern.lastIndexOf("/", wild);
  if (end <= 0) return undefined;
  const fixed = pattern.slice(0, end);
  const whole = isAbsolute(pattern, world.platform) ? fixed : child(root.canonical, fixed);
  const real = canonicalFolder(whole, world);
  if (real === whole) return undefined;
  return end === pattern.length ? real : child(real, pattern.slice(end + 1));
}

/** A `$TMPDIR` that holds the home folder is no temp folder, so it is left as text, which matches nothing. */
function expandTemp(pattern: string, world: World): string {
  if (!pattern.startsWith("$TMPDIR/") || !world.tmpdir || /[*?]/.test(world.tmpdir)) return pattern;
  const folder = portable(world.tmpdir, world.platform);
  if (!isAbsolute(folder, world.platform)) return pattern;
  const holdsHome = inside(canonicalFolder(folder, world), canonicalFolder(absolute(world.home, world), world));
  return holdsHome === undefined ? child(absolute(folder, world), pattern.slice("$TMPDIR/".length)) : pattern;
}

export function pathSpellingsOf(rules: readonly Rule[], world: World, root: Root): PathSpelling[] {
  const home = absolute(world.home, world);
  const spellings: PathSpelling[] = [];
  const add = (rule: Rule, text: string): void => {
    const foldsNames = world.platform === "darwin" && rule.action !== "allow";
    const pattern = foldsNames ? foldName(text) : text;
    spellings.push({ rule, pattern, requiredText: requiredText(pattern), foldsNames });
  };
  for (const rule of rules) {
    const pattern = portable(expandTemp(expandHome(rule.pattern, home), world), world.platform);
    add(rule, pattern);
    if (pattern[0] === "*") continue;
    if (pattern.startsWith("./")) add(rule, pattern.slice(2));
    if (pattern.startsWith("../")) add(rule, join(root.lexical, pattern));
    const resolved = resolvedSpelling(pattern, rule, world, root);
    if (resolved !== undefined) add(rule, resolved);
  }
  return spellings;
}

/** A pattern that ends in a named folder and `/*` covers that folder before it exists. */
const NAMES_FOLDER = /[^*?]\/\*+$/;

/** True only if `wider` matches every path that `narrower` does. */
export function spellingCovers(wider: PathSpelling, narrower: PathSpelling): boolean {
  if (narrower.foldsNames && !wider.foldsNames) return false;
  const pattern = wider.foldsNames ? foldName(narrower.pattern) : narrower.pattern;
  if (!pattern.includes(wider.requiredText) || !covers(wider.pattern, pattern)) return false;
  const needsFolder = NAMES_FOLDER.test(pattern) && !NAMES_FOLDER.test(wider.pattern);
  return !needsFolder || covers(wider.pattern, pattern.replace(/\/\*+$/, ""));
}

function matchesAny({ pattern, foldsNames }: PathSpelling, forms: readonly string[], mayBeFolder: boolean): boolean {
  const wildcard = wildcardFor(pattern);
  return forms.some((written) => {
    const form = foldsNames ? foldName(written) : written;
    return wildcard.matches(form) || (mayBeFolder && wildcard.matches(`${form}/`) && NAMES_FOLDER.test(pattern));
  });
}

/** One surface's rules, spelled for one machine and project. */
export class PathRules {
  private readonly catchAll: Rule | undefined;
  private readonly specific: readonly PathSpelling[];

  constructor(
    private readonly rules: readonly Rule[],
    private readonly world: World,
    private readonly root: Root,
  ) {
    const last = rules.findLastIndex((rule) => isCatchAll(rule.pattern));
    this.catchAll = rules[last];
    this.specific = pathSpellingsOf(rules.slice(last + 1), world, root);
  }

  /**
   * The deciding rule: the stricter of the last rule for any form of the path and the last rule for its canonical
   * forms. So an allowed name that leads elsewhere through a link or a `..` is not allowed. `otherwise` stands in where
   * no rule matches. `isWord` marks an argument that may not be a file at all.
   */
  winner<Default extends Pick<Rule, "action">>(path: Path, otherwise: Default, isWord = false): Rule | Default {
    const mayBeFolder = path.kind === "missing" && !isWord;
    const byAnyForm = this.last(matchSet(path), mayBeFolder);
    if (!byAnyForm) return this.catchAll ?? otherwise;
    if (path.canonical === undefined || byAnyForm.action === "deny") return byAnyForm;
    // A word counts only where a specific rule names it, so a catch-all must not take that rule's place.
    const byCanonical =
      this.last(canonicalForms(path), mayBeFolder) ?? (isWord ? byAnyForm : (this.catchAll ?? otherwise));
    return isStricter(byCanonical.action, byAnyForm.action) ? byCanonical : byAnyForm;
  }

  /** For each specific rule that is stricter than `action`, a text that every path which it matches holds. */
  requiredTexts(action: Action): string[] {
    return this.specific.filter(({ rule }) => isStricter(rule.action, action)).map((spelling) => spelling.requiredText);
  }

  /** The rules after `winner` that some value of the path's gaps would meet, and that no later rule overrides whole. */
  possibleAfter(winner: Rule | null | undefined, path: Path): Rule[] {
    const forms = matchSet(path);
    return this.specific
      .slice(this.specific.findLastIndex(({ rule }) => rule === winner) + 1)
      .filter(({ pattern }) => forms.some((form) => wildcardFor(pattern).mayMatch(form)))
      .filter((spelling) => !this.isOverridden(spelling))
      .map(({ rule }) => rule);
  }

  private isOverridden(spelling: PathSpelling): boolean {
    const later = this.specific.slice(this.specific.indexOf(spelling) + 1);
    return later.some((other) => other.rule !== spelling.rule && spellingCovers(other, spelling));
  }

  /** Every rule that matches, overridden ones too. */
  matching(path: Path): Rule[] {
    const forms = matchSet(path);
    const matched = pathSpellingsOf(this.rules, this.world, this.root).filter((spelling) =>
      matchesAny(spelling, forms, path.kind === "missing"),
    );
    return [...new Set(matched.map(({ rule }) => rule))];
  }

  private last(forms: readonly string[], mayBeFolder: boolean): Rule | undefined {
    // One search of all the forms together rules out nearly every pattern.
    const all = `${forms.join("/\n")}/`;
    const folded = this.world.platform === "darwin" ? foldName(all) : all;
    return this.specific.findLast(
      (spelling) =>
        (spelling.foldsNames ? folded : all).includes(spelling.requiredText) &&
        matchesAny(spelling, forms, mayBeFolder),
    )?.rule;
  }
}
