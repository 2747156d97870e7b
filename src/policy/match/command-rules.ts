import type { RunEffect } from "../../model/effect";
import { isStricter, type Rule } from "../../model/policy";
import { ANY, hasGap } from "../../model/value";
import { remember } from "../../util/remember";
import type { Ruleset } from "../load/compose";
import { ANY_PROGRAM, firstWord, programIn } from "./command-index";
import { LoosePattern, type Test, tidy } from "./loose-match";
import { isCatchAll, Wildcard } from "./wildcard";

const MOST_SHELVES = 2000;
const HOME_WORD = /(?<=^|[ =])(?:~|\$HOME|\$\{HOME\})(?=[/ *]|$)/g;

const secondWord = (text: string): string => firstWord(text.slice(text.indexOf(" ") + 1));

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

class CommandRule {
  private spellings: Wildcard[] | undefined;
  private loose: LoosePattern | undefined;

  constructor(
    readonly rule: Rule,
    private readonly home: string,
  ) {}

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
    this.loose ??= new LoosePattern(this.pattern);
    return extra.some((text) => this.matchesText(text, test)) || this.loose.test(run, test);
  }

  mayMatch(run: RunEffect): boolean {
    return this.matchesPlain(run, "mayMatch") || this.matchesLoosely(run, [], "mayMatch");
  }

  private matchesText(text: string, test: Test): boolean {
    this.spellings ??= [...new Set([this.rule.pattern, this.pattern])].map((pattern) => new Wildcard(pattern));
    return this.spellings.some((spelling) => spelling[test](text));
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

const lastCatchAll = (rules: readonly Rule[]): number => rules.findLastIndex((rule) => isCatchAll(rule.pattern));

/** The `bash` rules. One call meets few of a preset's hundreds, so each is compiled on first use. */
export class CommandRules {
  readonly catchAll: Rule | undefined;
  /** The rules that may match, by the keys that commands had. */
  private readonly shelves = new Map<string, readonly CommandRule[]>();
  private readonly compiled = new Map<Rule, CommandRule>();

  constructor(
    private readonly ruleset: Ruleset,
    private readonly home: string,
  ) {
    this.catchAll = ruleset.commandRulesFor([]).findLast((rule) => isCatchAll(rule.pattern));
  }

  /** The rules from the last catch-all on; earlier ones never win. */
  get live(): readonly Rule[] {
    const rules = this.ruleset.rulesFor("bash");
    return rules.slice(Math.max(lastCatchAll(rules), 0));
  }

  match(run: RunEffect): CommandMatch {
    const found: CommandMatch = { plain: undefined, loose: undefined, possible: [] };
    const isKnown = run.argv.every(({ known }) => known);
    const candidates = this.candidates(run, isKnown);
    let extra: readonly string[] | undefined;
    for (let index = candidates.length - 1; index >= 0 && !found.plain; index--) {
      const entry = candidates[index] as CommandRule;
      const { rule } = entry;
      if (entry.matchesPlain(run, "matches")) found.plain = rule;
      else if (rule.action !== "allow") {
        extra ??= extraSpellings(run);
        if (!found.loose && entry.matchesLoosely(run, extra, "matches")) found.loose = rule;
        else if (!isKnown && isStricter(rule.action, found.loose?.action ?? "allow") && entry.mayMatch(run))
          found.possible.unshift(rule);
      }
    }
    return found;
  }

  /** Every rule that matches, overridden ones too. */
  matching(run: RunEffect): Rule[] {
    const extra = extraSpellings(run);
    return this.ruleset.rulesFor("bash").filter((rule) => {
      const entry = new CommandRule(rule, this.home);
      return (
        entry.matchesPlain(run, "matches") || (rule.action !== "allow" && entry.matchesLoosely(run, extra, "matches"))
      );
    });
  }

  private candidates(run: RunEffect, isKnown: boolean): readonly CommandRule[] {
    const { program, plain, written, argv } = run;
    const typed = argv[0]?.written ?? program;
    const { ruleset } = this;
    if (isKnown && typed === program && firstWord(plain) === program) {
      const keys = this.keysOf(run);
      return this.shelf(keys.join("\n"), () => ruleset.commandRulesFor(keys));
    }
    if (hasGap(program)) return this.shelf(ANY, () => ruleset.rulesFor("bash"));
    const spelled = new Set([program, firstWord(plain), firstWord(written), firstWord(typed)]);
    const programs = [ANY_PROGRAM, ...[...spelled].filter((name) => ruleset.hasCommandKey(name))];
    const isFor = ({ pattern }: Rule): boolean => programs.includes(programIn(pattern));
    return this.shelf(programs.join("\n"), () => ruleset.rulesFor("bash").filter(isFor));
  }

  /** For a command whose words are all known. A subcommand may go by another name than the one typed. */
  private keysOf({ program, plain, argv, arguments: { operands } }: RunEffect): string[] {
    const { ruleset } = this;
    if (!ruleset.hasCommandKey(`${program} `)) return ruleset.hasCommandKey(program) ? [program] : [];
    const keys = [program];
    const note = (word: string): void => {
      const key = `${program} ${word}`;
      if (!keys.includes(key) && ruleset.hasCommandKey(key)) keys.push(key);
    };
    note(secondWord(plain));
    note(firstWord(argv[1]?.text ?? ""));
    operands.forEach(({ text }) => void note(firstWord(tidy(text))));
    return keys;
  }

  private shelf(name: string, rulesOf: () => readonly Rule[]): readonly CommandRule[] {
    if (this.shelves.size > MOST_SHELVES) this.shelves.clear();
    return remember(this.shelves, name, () => {
      const rules = rulesOf();
      const compile = (rule: Rule): CommandRule =>
        remember(this.compiled, rule, () => new CommandRule(rule, this.home));
      return rules.slice(lastCatchAll(rules) + 1).map(compile);
    });
  }
}
