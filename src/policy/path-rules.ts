import type { Path, Root } from "../model/path";
import { isStricter, type Rule } from "../model/policy";
import type { World } from "../model/world";
import { canonicalFolder } from "../paths/canonical";
import { canonicalForms, matchSet } from "../paths/forms";
import { absolute } from "../paths/root";
import { child, expandHome, foldCase, isAbsolute, join, portable } from "../paths/spelling";
import { isCatchAll, type Wildcard, wildcardFor } from "./wildcard";

interface Spelled {
  readonly rule: Rule;
  readonly spellings: readonly Wildcard[];
  readonly foldsCase: boolean;
  /** It ends in a named folder and `/*`, so it covers that folder before it exists. */
  readonly namesFolder: boolean;
}

/** The pattern with its fixed leading folder resolved. A rule that restricts one file also follows that file's link. */
function resolvedSpelling(pattern: string, rule: Rule, world: World, root: Root): string | undefined {
  const wild = pattern.search(/[*?]/);
  const end =
    wild < 0 && rule.action !== "allow" ? pattern.length : pattern.lastIndexOf("/", wild < 0 ? undefined : wild);
  if (end <= 0) return undefined;
  const fixed = pattern.slice(0, end);
  const whole = isAbsolute(child(fixed, ""), world.platform) ? fixed : child(root.canonical, fixed);
  const real = canonicalFolder(whole, world);
  if (real === whole) return undefined;
  return end === pattern.length ? real : child(real, pattern.slice(end + 1));
}

function spell(rule: Rule, world: World, root: Root): Spelled {
  const pattern = portable(expandHome(rule.pattern, absolute(world.home, world)), world.platform);
  const spellings = [pattern];
  if (pattern.startsWith("./")) spellings.push(pattern.slice(2));
  if (pattern.startsWith("../")) spellings.push(join(root.lexical, pattern));
  const resolved = resolvedSpelling(pattern, rule, world, root);
  if (resolved !== undefined) spellings.push(resolved);
  const foldsCase = world.platform === "darwin" && rule.action !== "allow";
  return {
    rule,
    spellings: spellings.map((spelling) => wildcardFor(foldsCase ? foldCase(spelling) : spelling)),
    foldsCase,
    namesFolder: /[^*?]\/\*+$/.test(pattern),
  };
}

function matchesAny(spelled: Spelled, forms: readonly string[], mayBeFolder: boolean): boolean {
  for (const written of forms) {
    const form = spelled.foldsCase ? foldCase(written) : written;
    for (const spelling of spelled.spellings) {
      if (spelling.matches(form) || (mayBeFolder && spelled.namesFolder && spelling.matches(`${form}/`))) return true;
    }
  }
  return false;
}

/** One surface's rules, spelled for one machine and project. */
export class PathRules {
  /** The rules from the last catch-all on; earlier ones never win. */
  readonly live: readonly Rule[];
  readonly catchAll: Rule | undefined;
  private readonly specific: readonly Spelled[];
  private needles: RegExp | undefined;

  constructor(
    private readonly rules: readonly Rule[],
    private readonly world: World,
    private readonly root: Root,
  ) {
    const last = rules.findLastIndex((rule) => isCatchAll(rule.pattern));
    this.live = rules.slice(Math.max(last, 0));
    this.catchAll = rules[last];
    this.specific = rules.slice(last + 1).map((rule) => spell(rule, world, root));
  }

  /**
   * The stricter of the last rule for any form and the last rule for the canonical forms, so that neither a link nor
   * a `..` can borrow an allow. `otherwise` stands in where no rule matches.
   */
  winner<Default extends Pick<Rule, "action">>(path: Path, otherwise: Default, asWord = false): Rule | Default {
    const mayBeFolder = path.kind === "missing" && !asWord;
    const byAnyForm = this.last(matchSet(path), mayBeFolder);
    if (!byAnyForm) return this.catchAll ?? otherwise;
    if (path.canonical === undefined || byAnyForm.action === "deny") return byAnyForm;
    const byCanonical = this.last(canonicalForms(path), mayBeFolder) ?? this.catchAll ?? otherwise;
    return isStricter(byCanonical.action, byAnyForm.action) ? byCanonical : byAnyForm;
  }

  /** A quick test for the many files of a walk: false when only the catch-all can match. */
  mayName({ literal, lexical, canonical }: Path): boolean {
    this.needles ??= new RegExp(
      this.specific
        .flatMap(({ spellings }) => spellings.map(({ needle }) => needle.replace(/[^\w]/g, "\\$&")))
        .join("|") || "(?!)",
      this.world.platform === "darwin" ? "i" : "",
    );
    return this.needles.test(`${literal}/\n${lexical}/${canonical === lexical ? "" : `\n${canonical}/`}`);
  }

  /** The rules after `winner` that some value of the path's gaps would meet. */
  possibleAfter(winner: unknown, path: Path): Rule[] {
    const forms = matchSet(path);
    return this.specific
      .slice(this.specific.findIndex(({ rule }) => rule === winner) + 1)
      .filter(({ spellings }) => spellings.some((spelling) => forms.some((form) => spelling.mayMatch(form))))
      .map(({ rule }) => rule);
  }

  /** Every rule that matches, overridden ones too. */
  matching(path: Path): Rule[] {
    const forms = matchSet(path);
    return this.rules.filter((rule) => matchesAny(spell(rule, this.world, this.root), forms, path.kind === "missing"));
  }

  private last(forms: readonly string[], mayBeFolder: boolean): Rule | undefined {
    // One search of all the forms together rules out nearly every pattern.
    const all = `${forms.join("/\n")}/`;
    const folded = this.world.platform === "darwin" ? foldCase(all) : all;
    return this.specific.findLast(
      (spelled) =>
        spelled.spellings.some(({ needle }) => (spelled.foldsCase ? folded : all).includes(needle)) &&
        matchesAny(spelled, forms, mayBeFolder),
    )?.rule;
  }
}
