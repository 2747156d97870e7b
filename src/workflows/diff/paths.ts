// Path rules. A path is matched in several forms at once (as typed, absolute, from the root, with links followed), so
// two rules can meet on one path although no text matches both: `secrets/../docs/a` is in `secrets/*` and in `docs/*`.

import { posix } from "node:path";
import type { Rule } from "../../model/policy";
import { absolute } from "../../paths/root";
import { child, inside, isAbsolute, isFolded, join, parentOf, withTilde } from "../../paths/spelling";
import { isGeneralRule, isGeneralSecretRule } from "../../policy/judge/trees";
import { intersection } from "../../policy/match/intersection";
import { type PathSpelling, pathSpellingsOf, spellingCovers } from "../../policy/match/path-rules";
import { fixedEnding, hasWildcard, matches } from "../../policy/match/wildcard";
import { surfaceNamed, surfacesUnder } from "../../policy/surfaces";
import { quoteWord } from "../../util/quote";
import { remember } from "../../util/remember";
import {
  atLeast,
  type Conflict,
  conflictsOf,
  insideTask,
  keeping,
  mapPair,
  type PatternLanguage,
  type Ranking,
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

/** What decides whether two rules can meet on a path without the help of a link. */
interface Shape {
  readonly pattern: string;
  /** The fixed end of the last name, unless that could be a `.` or a `..`. */
  readonly ending: string | undefined;
  /** For a pattern that is one absolute path: its forms. */
  readonly forms: readonly string[] | undefined;
}

function areApart(before: Shape, after: Shape): boolean {
  if (before.forms) return !before.forms.some((form) => matches(after.pattern, form));
  const [one, other] = [before.ending, after.ending];
  return one !== undefined && other !== undefined && !one.endsWith(other) && !other.endsWith(one);
}

export class PathPatterns implements PatternLanguage {
  /** For each new rule, an old one that it can meet only on a link, whose name matches one and its target the other. */
  readonly linkedOnly = new Map<Rule, Rule>();
  private readonly spelled = new Map<Rule, PathSpelling[]>();
  private readonly shaped = new Map<Rule, Shape[]>();
  private readonly home: string;

  constructor(private readonly place: Pick<Comparison, "world" | "root">) {
    this.home = absolute(place.world.home, place.world);
  }

  covers(wider: Rule, narrower: Rule): boolean {
    const spellings = this.spellings(wider);
    return this.spellings(narrower).every((one) => spellings.some((other) => spellingCovers(other, one)));
  }

  overlap(before: Rule, after: Rule): [] | undefined {
    const others = this.shapes(after);
    if (!this.shapes(before).every((one) => others.every((other) => areApart(one, other)))) return undefined;
    this.linkedOnly.set(after, before);
    return [];
  }

  private shapes(rule: Rule): Shape[] {
    const shapeOf = (pattern: string): Shape => {
      const isOnePath = this.isAbsolute(pattern) && !hasWildcard(pattern) && isFolded(pattern);
      const forms = [pattern, inside(this.place.root.canonical.toLowerCase(), pattern) ?? pattern];
      return {
        pattern,
        ending: /[^/]*[^/.]$/.exec(fixedEnding(pattern))?.[0],
        forms: isOnePath ? forms.flatMap((form) => [form, `${form}/`]) : undefined,
      };
    };
    return remember(this.shaped, rule, () => this.spellings(rule).map(({ pattern }) => shapeOf(pattern.toLowerCase())));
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
          ...[word, asWord(path)].flatMap((one) =>
            [`some-tool ${one}`, `cat --x=${one}`, `cd "$DIR" && cat ${one}`].map(shellCall),
          ),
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

  private spellings(rule: Rule): PathSpelling[] {
    return remember(this.spelled, rule, () => pathSpellingsOf([rule], this.place.world, this.place.root));
  }
}

/** `path` and `external_directory`, in each of their directions. */
export function fileSuspects(
  surface: string,
  comparison: Comparison,
  paths: PathPatterns,
  language: PatternLanguage,
): Suspect[] {
  const isSilent = surfaceNamed(surface)?.silentWithoutRule;
  const lists = mapPair(comparison, (rules) =>
    rankingOf(rules.ruleset.rulesFor(surface), isSilent ? undefined : fallbackOf(rules, comparison)),
  );
  const isAccess = /_(?:read|write)$/.test(surface);
  const without = (isLeftOut: (rule: Rule) => boolean) =>
    lists.after.rules.some(isLeftOut) && ((list: Ranking) => keeping(list, (rule) => !isLeftOut(rule)));
  const deniesUse = (rule?: Rule): boolean => rule?.surface === "path_use" && rule.action === "deny";
  const hasDefault = lists.after.rank() > 0;
  // Besides a plain access, the judge has these cases, in which only some rules count.
  const views: (false | ((list: Ranking) => Ranking))[] = [
    // A word that may be a file meets only specific `path` rules, and a string in inline code only specific denies.
    hasDefault && isAccess && ((list) => withoutDefault(isSilent ? list : atLeast(list, "deny"))),
    hasDefault && insideTask,
    // A walk passes over a fixture, or a file that it cleans up, which only a preset's general rule names.
    isAccess && without(isGeneralSecretRule),
    surface.endsWith("_write") && without(isGeneralRule),
    // A task may take a file as its settings, unless a deny was written for that.
    surface === "path_use" && ((list) => ({ ...list, rank: (rule) => Number(deniesUse(rule ?? list.catchAll)) })),
  ];
  const { settings, ruleset } = comparison.before;
  const doubtsDeny =
    settings.recursive === "deny" ||
    (settings.unresolved === "deny" && FILE_SURFACES.some((each) => ruleset.rulesFor(each).some(asks)));
  const conflicts = [
    ...conflictsOf(lists, language),
    ...views.flatMap((view) => (view ? conflictsOf(mapPair(lists, view), language) : [])),
    ...(doubtsDeny ? allowToAskConflicts(lists, language) : []),
  ];
  return suspectsFrom(surface, lists, conflicts, (conflict) => paths.callsFor(surface, conflict));
}
