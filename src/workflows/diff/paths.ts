// Path rules. A path is matched in several forms at once (as typed, absolute, from the root, with links followed), so
// two rules can meet on one path although no text matches both: `secrets/../docs/a` is in `secrets/*` and in `docs/*`.
import { posix } from "node:path";
import type { Rule } from "../../model/policy";
import { absolute } from "../../paths/root";
import { child, inside, isAbsolute, join, parentOf, withTilde } from "../../paths/spelling";
import { fixedEnding, intersection } from "../../policy/match/intersection";
import { type Spelling, spellingCovers, spellingsOf } from "../../policy/match/path-rules";
import { hasWildcard, matches } from "../../policy/match/wildcard";
import { surfaceNamed, surfacesUnder } from "../../policy/surfaces";
import { quoteWord } from "../../util/quote";
import { remember } from "../../util/remember";
import {
  atLeast,
  type Conflict,
  conflictsOf,
  mapPair,
  type PatternLanguage,
  rankingOf,
  withoutDefault,
} from "./conflicts";
import {
  allowToAskConflicts,
  asks,
  type CallMakers,
  type Comparison,
  fallbackOf,
  type SampleCall,
  type Suspect,
  samplesOf,
  shellCall,
  suspectsFrom,
} from "./suspect";

/** The surfaces on which every file that a call touches is judged. */
export const FILE_SURFACES: readonly string[] = ["path", "external_directory"].flatMap(surfacesUnder);

/** Commands that touch a path, by the direction of its surface. */
const COMMANDS: Readonly<Record<string, (path: string) => string[]>> = {
  read: (path) => [`cat ${path}`],
  write: (path) => [`touch ${path}`, `rm ${path}`],
  list: (path) => [`ls ${path}`],
  use: (path) => [`ssh -i ${path} localhost`, `node --env-file ${path} --test`],
  init: (path) => [`cp ${path}.example ${path}`],
};

const asWord = (path: string): string => (path.startsWith("~/") ? `~/${quoteWord(path.slice(2))}` : quoteWord(path));

export class PathPatterns implements PatternLanguage {
  private readonly spelled = new Map<Rule, Spelling[]>();
  private readonly home: string;

  constructor(private readonly place: Pick<Comparison, "world" | "root">) {
    this.home = absolute(place.world.home, place.world);
  }

  covers(wider: Rule, narrower: Rule): boolean {
    const spellings = this.spellings(wider);
    return this.spellings(narrower).every((one) => spellings.some((other) => spellingCovers(other, one)));
  }

  overlap(): undefined {
    return undefined;
  }

  /** Whether both rules can match one path only if it is a link, whose name meets one rule and its target the other. */
  private needLink(before: Rule, after: Rule): boolean {
    const patternsOf = (rule: Rule): string[] => this.spellings(rule).map(({ pattern }) => pattern.toLowerCase());
    const root = this.place.root.canonical.toLowerCase();
    const areApart = (one: string, other: string): boolean => {
      // Without links, an absolute path has no other forms than these.
      if (this.isAbsolute(one) && !hasWildcard(one) && join("/", one) === one)
        return [one, inside(root, one) ?? one].every((form) => !matches(other, form) && !matches(other, `${form}/`));
      // Without links, all forms of a path end in the same name.
      const [a = "", b = ""] = [one, other].map((pattern) => fixedEnding(pattern).replace(/^.*\//, ""));
      return /[^.]$/.test(a) && /[^.]$/.test(b) && !a.endsWith(b) && !b.endsWith(a);
    };
    return patternsOf(before).every((one) => patternsOf(after).every((other) => areApart(one, other)));
  }

  /** Calls in which a path that both rules of the conflict may decide is judged on `surface`. */
  callsFor(surface: string, conflict: Conflict): CallMakers {
    const { before, after } = conflict;
    const commands = COMMANDS[surface.replace(/^.*_/, "")] ?? (() => []);
    const isTool = !FILE_SURFACES.includes(surface);
    const tool = isTool ? surface : /_(read|write)$/.exec(surface)?.[1];
    const touching = (path: string, where: Partial<SampleCall> = {}): SampleCall[] =>
      [...(tool ? [{ tool, input: { path } }] : []), ...(isTool ? [] : commands(asWord(path)).map(shellCall))].map(
        (call) => ({ ...call, ...where }),
      );
    const paths = (): string[] => this.commonPaths(conflict, surface.startsWith("external"));
    const project = this.place.root.lexical;
    return {
      needsLink: before && after && this.needLink(before, after),
      plainCalls: () => paths().flatMap((path) => touching(path)),
      otherCalls: () => {
        const [path = "x"] = paths();
        const [typed = path] = before ? this.samples(before) : [];
        const targets = [...(after ? this.samples(after).slice(0, 1) : []), "x", "x/x"].map((one) =>
          join(project, one),
        );
        const folder = this.isAbsolute(typed) ? parentOf(typed) : posix.dirname(typed);
        const detour = (target: string): string => `${folder}/${posix.relative(join(project, folder), target)}`;
        const word = asWord(this.shown(typed));
        return [
          ...targets.flatMap((target) => touching(this.shown(typed), { cwd: parentOf(target), project })),
          ...targets.flatMap((target) => touching(this.shown(detour(target)))),
          ...[word, asWord(path)].flatMap((one) => [`some-tool ${one}`, `cd "$DIR" && cat ${one}`].map(shellCall)),
          shellCall(`ruby -e ${quoteWord(`puts ${JSON.stringify(this.shown(typed))}`)}`),
          ...[word, asWord(path)].flatMap((one) => commands(one.replace(/[1x]/, "$(date +%s)")).map(shellCall)),
          shellCall(`grep -r x ${asWord(posix.dirname(path))}`),
        ];
      },
    };
  }

  /** Paths that both rules match, or that the one rule does. */
  private commonPaths({ before, after }: Conflict, isOutside: boolean): string[] {
    const written = (rule: Rule | undefined): string[] =>
      rule ? this.spellings(rule).map((one) => one.pattern) : ["*"];
    const fromRoot = (pattern: string): string =>
      this.isAbsolute(pattern) || pattern[0] === "*" ? pattern : child(this.place.root.lexical, pattern);
    const common = (spell: (pattern: string) => string): string[] =>
      written(before).flatMap((one) => written(after).flatMap((other) => intersection(spell(one), spell(other)) ?? []));
    // Where the two patterns keep most of their wildcards, the sample is least likely to meet a third rule.
    const stars = (pattern: string): number => pattern.split("*").length;
    const patterns = [...common(String), ...common(fromRoot)].sort((a, b) => stars(b) - stars(a)).slice(0, 4);
    const paths = patterns.flatMap((pattern) => samplesOf(pattern)).map((path) => path.replace(/^\.\/(?=.)/, ""));
    const elsewhere = paths.filter((path) => !this.isAbsolute(path)).flatMap((path) => [`~/${path}`, `/tmp/${path}`]);
    return [...new Set(isOutside ? [...elsewhere, ...paths] : [...paths, ...elsewhere])].map((path) =>
      this.shown(path),
    );
  }

  private samples(rule: Rule): string[] {
    return this.spellings(rule).flatMap(({ pattern }) => samplesOf(pattern));
  }

  private shown(path: string): string {
    return inside(this.home, path) && !path.endsWith("/") ? withTilde(path, this.home) : path;
  }

  private isAbsolute(path: string): boolean {
    return isAbsolute(path, this.place.world.platform);
  }

  private spellings(rule: Rule): Spelling[] {
    return remember(this.spelled, rule, () => spellingsOf([rule], this.place.world, this.place.root));
  }
}

/** `path` and `external_directory`, in each of their directions. */
export function fileSuspects(surface: string, comparison: Comparison, language: PathPatterns): Suspect[] {
  const isSilent = surfaceNamed(surface)?.silentWithoutRule;
  const lists = mapPair(comparison, (rules) =>
    rankingOf(rules.ruleset.rulesFor(surface), isSilent ? undefined : fallbackOf(rules, comparison)),
  );
  // A word that may be a file meets only specific `path` rules, and a string in inline code only specific denies.
  const guessed = mapPair(lists, (list) => withoutDefault(isSilent ? list : atLeast(list, "deny")));
  const { settings, ruleset } = comparison.before;
  const doubtsDeny =
    settings.recursive === "deny" ||
    (settings.unresolved === "deny" && FILE_SURFACES.some((each) => ruleset.rulesFor(each).some(asks)));
  const conflicts = [
    ...conflictsOf(lists, language),
    ...(lists.after.rank() > 0 ? conflictsOf(guessed, language) : []),
    ...(doubtsDeny ? allowToAskConflicts(lists, language) : []),
  ];
  return suspectsFrom(surface, lists, conflicts, (conflict) => language.callsFor(surface, conflict));
}
