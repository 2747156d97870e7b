import type { RunEffect } from "../model/effect";
import { isStricter, type Rule } from "../model/policy";
import { remember } from "../model/remember";
import { ANY, hasGap } from "../model/value";
import { LoosePattern, type Test } from "./loose-match";
import { hasWildcard, isCatchAll, Wildcard } from "./wildcard";

const HOME_WORD = /(?<=^|[ =])(?:~|\$HOME|\$\{HOME\})(?=[/ *]|$)/g;

function firstWord(text: string): string {
  const end = text.indexOf(" ");
  return end < 0 ? text : text.slice(0, end);
}

/** Spellings that only deny and ask rules match: as typed, and by base name with nothing left out or put before. */
const extraSpellings = ({ argv, program }: RunEffect): string[] => [
  argv.map((word) => word.written ?? word.text).join(" "),
  [program, ...argv.slice(1).map((word) => word.text)].join(" "),
];

class CommandRule {
  private expanded: string | undefined;
  private spellings: Wildcard[] | undefined;
  private loose: LoosePattern | undefined;

  constructor(
    readonly rule: Rule,
    readonly order: number,
    private readonly home: string,
  ) {}

  matchesPlain(run: RunEffect, test: Test): boolean {
    if (this.matchesText(run.plain, test)) return true;
    if (test === "mayMatch") return this.matchesText(run.plain.replaceAll(` ${ANY}`, ""), test);
    return run.written !== run.plain && this.matchesText(run.written, test);
  }

  matchesLoosely(run: RunEffect, extra: readonly string[], test: Test): boolean {
    if (this.rule.action === "allow") return false;
    this.loose ??= new LoosePattern(this.withHome());
    return extra.some((text) => this.matchesText(text, test)) || this.loose.test(run, test);
  }

  private matchesText(text: string, test: Test): boolean {
    this.spellings ??= [...new Set([this.rule.pattern, this.withHome()])].map((pattern) => new Wildcard(pattern));
    return this.spellings.some((spelling) => spelling[test](text));
  }

  private withHome(): string {
    this.expanded ??= this.rule.pattern.replace(HOME_WORD, () => this.home);
    return this.expanded;
  }
}

/** The `bash` rules, indexed by the program they name. */
export class CommandRules {
  /** The rules from the last catch-all on; earlier ones never win. */
  readonly live: readonly Rule[];
  readonly catchAll: Rule | undefined;
  private readonly all: readonly CommandRule[];
  private readonly specific: readonly CommandRule[];
  private readonly byProgram = new Map<string, CommandRule[]>();
  private readonly forAnyProgram: CommandRule[] = [];

  constructor(rules: readonly Rule[], home: string) {
    const last = rules.findLastIndex((rule) => isCatchAll(rule.pattern));
    this.live = rules.slice(Math.max(last, 0));
    this.catchAll = rules[last];
    this.all = rules.map((rule, order) => new CommandRule(rule, order, home));
    this.specific = this.all.slice(last + 1);
    for (const entry of this.specific) {
      const program = firstWord(entry.rule.pattern);
      if (hasWildcard(program) || program[0] === "~" || program[0] === "$") this.forAnyProgram.push(entry);
      else remember(this.byProgram, program, () => []).push(entry);
    }
  }

  namesProgram(program: string): boolean {
    return this.byProgram.has(program);
  }

  /**
   * `plain` is the last rule, other than the catch-all, that matches the plain spelling. `loose` is the last deny or
   * ask rule after it that matches another spelling. `possible` are the rules after those that unknown words may meet.
   */
  match(run: RunEffect): { plain?: Rule; loose?: Rule; possible: Rule[] } {
    const candidates = this.candidates(run);
    const place = candidates.findLastIndex((entry) => entry.matchesPlain(run, "matches"));
    const later = candidates.slice(place + 1).filter(({ rule }) => rule.action !== "allow");
    const plain = candidates[place]?.rule;
    if (later.length === 0) return { plain, possible: [] };

    const extra = extraSpellings(run).filter((text) => text !== run.plain);
    const loosePlace = later.findLastIndex((entry) => entry.matchesLoosely(run, extra, "matches"));
    const loose = later[loosePlace]?.rule;
    if (run.argv.every((word) => word.known)) return { plain, loose, possible: [] };
    const possible = later.filter(
      (entry) =>
        isStricter(entry.rule.action, loose?.action ?? "allow") &&
        (entry.matchesPlain(run, "mayMatch") || entry.matchesLoosely(run, [], "mayMatch")),
    );
    return { plain, loose, possible: possible.map(({ rule }) => rule) };
  }

  /** Every rule that matches, overridden ones too. */
  matching(run: RunEffect): Rule[] {
    const extra = extraSpellings(run);
    return this.all
      .filter((entry) => entry.matchesPlain(run, "matches") || entry.matchesLoosely(run, extra, "matches"))
      .map(({ rule }) => rule);
  }

  private candidates(run: RunEffect): readonly CommandRule[] {
    if (hasGap(run.program)) return this.specific;
    const typed = run.argv[0]?.written ?? run.program;
    const names = new Set([run.program, firstWord(run.plain), firstWord(run.written), firstWord(typed)]);
    if (names.size === 1 && this.forAnyProgram.length === 0) return this.byProgram.get(run.program) ?? [];
    const named = [...names].flatMap((name) => this.byProgram.get(name) ?? []);
    return named.concat(this.forAnyProgram).sort((a, b) => a.order - b.order);
  }
}
