import type { RunEffect } from "../model/effect";
import { isStricter, type Rule } from "../model/policy";
import { remember } from "../model/remember";
import { ANY, hasGap } from "../model/value";
import { LoosePattern, type Test, tidy } from "./loose-match";
import { firstWildcard, hasWildcard, isCatchAll, Wildcard } from "./wildcard";

const HOME_WORD = /(?<=^|[ =])(?:~|\$HOME|\$\{HOME\})(?=[/ *]|$)/g;

function firstWord(text: string): string {
  const end = text.indexOf(" ");
  return end < 0 ? text : text.slice(0, end);
}

/** The pattern's second word when it is plain, such as a subcommand: a command that lacks it cannot match. */
function keywordOf(pattern: string): string {
  const start = pattern.indexOf(" ") + 1;
  const word =
    start > 0 && firstWildcard(pattern, 0) > start && pattern[0] !== "~" && pattern[0] !== "$"
      ? firstWord(pattern.slice(start))
      : "";
  return word >= "a" && word < "{" && !hasWildcard(word) && !word.includes("/") && !word.includes("=") ? word : "";
}

/** Spellings that only deny and ask rules match: as typed, and by base name with nothing left out or put before. */
function extraSpellings({ argv, program, plain }: RunEffect): string[] {
  let typed = "";
  let bare = program;
  argv.forEach(({ text, written = text }, index) => {
    typed += index > 0 ? ` ${written}` : written;
    if (index > 0) bare += ` ${text}`;
  });
  return [typed, bare].filter((text) => text !== plain);
}

/** The command's words in every spelling. A subcommand may go by another name than the one typed. */
function wordsIn(run: RunEffect, extra: readonly string[]): Set<string> {
  const words = new Set<string>();
  // A keyword is a pattern's second word, so in a whole spelling only that place counts.
  for (const text of [run.plain, run.written, ...extra]) words.add(firstWord(text.slice(text.indexOf(" ") + 1)));
  for (const { text } of run.arguments.operands) words.add(firstWord(tidy(text)));
  return words;
}

class CommandRule {
  readonly keyword: string;
  private spellings: Wildcard[] | undefined;
  private loose: LoosePattern | undefined;

  constructor(
    readonly rule: Rule,
    private readonly home: string,
  ) {
    this.keyword = keywordOf(rule.pattern);
  }

  private get pattern(): string {
    const { pattern } = this.rule;
    return pattern.includes("~") || pattern.includes("$") ? pattern.replace(HOME_WORD, () => this.home) : pattern;
  }

  matchesPlain(run: RunEffect, test: Test): boolean {
    if (this.matchesText(run.plain, test)) return true;
    if (test === "mayMatch") return this.matchesText(run.plain.replaceAll(` ${ANY}`, ""), test);
    return run.written !== run.plain && this.matchesText(run.written, test);
  }

  matchesLoosely(run: RunEffect, extra: readonly string[], test: Test): boolean {
    if (this.rule.action === "allow") return false;
    this.loose ??= new LoosePattern(this.pattern);
    return extra.some((text) => this.matchesText(text, test)) || this.loose.test(run, test);
  }

  private matchesText(text: string, test: Test): boolean {
    this.spellings ??= [...new Set([this.rule.pattern, this.pattern])].map((pattern) => new Wildcard(pattern));
    for (const spelling of this.spellings)
      if (test === "matches" ? spelling.matches(text) : spelling.mayMatch(text)) return true;
    return false;
  }
}

export interface CommandMatch {
  /** The last rule, other than the catch-all, that matches the plain spelling. */
  plain: Rule | undefined;
  /** The last deny or ask rule after it that matches another spelling. */
  loose: Rule | undefined;
  /** Stricter rules after it, which unknown words may meet. */
  readonly possible: Rule[];
}

/** The `bash` rules, indexed by the program they name. */
export class CommandRules {
  /** The rules from the last catch-all on; earlier ones never win. */
  readonly live: readonly Rule[];
  readonly catchAll: Rule | undefined;
  private readonly specific: readonly Rule[];
  /** Places in `specific`. One call meets few of a preset's hundreds of rules, so they are compiled on first use. */
  private readonly byProgram = new Map<string, number[]>();
  private readonly forAnyProgram: number[] = [];
  private readonly compiled = new Map<string, readonly CommandRule[]>();

  constructor(
    private readonly rules: readonly Rule[],
    private readonly home: string,
  ) {
    const last = rules.findLastIndex((rule) => isCatchAll(rule.pattern));
    this.live = rules.slice(Math.max(last, 0));
    this.catchAll = rules[last];
    this.specific = rules.slice(last + 1);
    const { byProgram, forAnyProgram, specific } = this;
    let program = "";
    let places: number[] = [];
    for (let place = 0; place < specific.length; place++) {
      const { pattern } = specific[place] as Rule;
      // Rules for one program usually stand together.
      if (pattern[program.length] !== " " || !pattern.startsWith(program) || place === 0) {
        program = firstWord(pattern);
        const isOpen = hasWildcard(program) || program[0] === "~" || program[0] === "$";
        places = isOpen ? forAnyProgram : (byProgram.get(program) ?? []);
        if (!isOpen) byProgram.set(program, places);
      }
      places.push(place);
    }
  }

  namesProgram(program: string): boolean {
    return this.byProgram.has(program);
  }

  match(run: RunEffect): CommandMatch {
    const found: CommandMatch = { plain: undefined, loose: undefined, possible: [] };
    const candidates = this.candidates(run);
    if (candidates.length === 0) return found;
    const extra = extraSpellings(run);
    const isKnown = run.argv.every(({ known }) => known);
    // Looking for each rule's keyword pays off only where a program has many rules.
    const sieves = isKnown && candidates.length > 2;
    const words = sieves ? wordsIn(run, extra) : undefined;
    for (let index = candidates.length - 1; index >= 0 && !found.plain; index--) {
      const entry = candidates[index] as CommandRule;
      const { rule } = entry;
      if (words && entry.keyword && !words.has(entry.keyword)) continue;
      if (entry.matchesPlain(run, "matches")) found.plain = rule;
      else if (!found.loose && entry.matchesLoosely(run, extra, "matches")) found.loose = rule;
      else if (!isKnown && isStricter(rule.action, found.loose?.action ?? "allow")) {
        if (entry.matchesPlain(run, "mayMatch") || entry.matchesLoosely(run, [], "mayMatch"))
          found.possible.unshift(rule);
      }
    }
    return found;
  }

  /** Every rule that matches, overridden ones too. */
  matching(run: RunEffect): Rule[] {
    const extra = extraSpellings(run);
    return this.rules.filter((rule) => {
      const entry = new CommandRule(rule, this.home);
      return entry.matchesPlain(run, "matches") || entry.matchesLoosely(run, extra, "matches");
    });
  }

  private candidates({ program, plain, written, argv }: RunEffect): readonly CommandRule[] {
    const compile = (rule: Rule): CommandRule => new CommandRule(rule, this.home);
    if (hasGap(program)) return remember(this.compiled, ANY, () => this.specific.map(compile));
    const spelled = [program, firstWord(plain), firstWord(written), firstWord(argv[0]?.written ?? program)];
    const names = spelled.filter((name, index) => spelled.indexOf(name) === index && this.byProgram.has(name));
    return remember(this.compiled, names.join(" "), () => {
      const places = names.flatMap((name) => this.byProgram.get(name) ?? []).concat(this.forAnyProgram);
      return places.sort((a, b) => a - b).map((place) => compile(this.specific[place] as Rule));
    });
  }
}
