import type { CommandClass } from "../../model/classes";
import type { RunEffect } from "../../model/effect";
import { isPreset, isStricter, type Rule } from "../../model/policy";
import { hasGap } from "../../model/value";
import { remember } from "../../util/remember";
import { classIn } from "./command-pattern";
import { CommandRule, firstWord } from "./command-rule";
import { inLowerCase } from "./rewritten-runs";
import { fromLastCatchAll, isCatchAll } from "./wildcard";

export interface CommandMatch {
  /** The last rule, other than the catch-all, that matches the plain spelling. */
  plain: Rule | undefined;
  /** The last deny or ask rule after it that matches another spelling. */
  loose: Rule | undefined;
  /** Stricter rules after it, which unknown words may meet. */
  readonly possible: Rule[];
}

/** Every name by which a rule could call the programs of these commands. */
function namesOf(runs: readonly RunEffect[]): string[] {
  const names: string[] = [];
  for (const { program, plain, written, argv } of runs)
    names.push(program, firstWord(plain), firstWord(written), firstWord(argv[0]?.written ?? program));
  return names;
}

const mayStartWith = (name: string, start: string): boolean => name.startsWith(start) || hasGap(name);

/** A user's ask for a class, such as `"@discard": "ask"`. It is meant to tighten, so it never lifts a hard deny. */
export const isOwnClassAsk = (rule: Rule | undefined): boolean =>
  rule?.action === "ask" && !isPreset(rule.source) && classIn(rule.pattern) !== undefined;

/** A preset's deny that spells out a command, such as `rm -r /`. */
export const isHardDeny = (rule: Rule | undefined): boolean =>
  rule?.action === "deny" && isPreset(rule.source) && classIn(rule.pattern) === undefined;

/** The `bash` rules of one layer. */
export class CommandRules {
  readonly catchAll: Rule | undefined;
  /** The rules from the last catch-all on; earlier ones never win. */
  readonly live: readonly Rule[];
  private readonly specific: readonly CommandRule[];
  private readonly programs: ReadonlySet<string | undefined>;
  /** `mkfs.` for a rule such as `mkfs.* *`. */
  private readonly wildcardStarts: readonly string[];
  private foldedRules: CommandRules | undefined;
  private readonly byPrograms = new Map<string, readonly CommandRule[]>();

  constructor(
    private readonly rules: readonly Rule[],
    private readonly home: string,
    /** These rules are compared in lower case. */
    private readonly foldsCase = false,
  ) {
    this.live = fromLastCatchAll(rules);
    this.catchAll = this.live.find(({ pattern }) => isCatchAll(pattern));
    this.specific = this.live
      .filter((rule) => rule !== this.catchAll)
      .map((rule) => new CommandRule(rule, home, foldsCase));
    this.programs = new Set(this.specific.map(({ program }) => program));
    this.wildcardStarts = this.specific
      .filter(({ program, programStart }) => program === undefined && programStart !== "")
      .map(({ programStart }) => programStart);
  }

  private get folded(): CommandRules {
    this.foldedRules ??= new CommandRules(this.rules, this.home.toLowerCase(), true);
    return this.foldedRules;
  }

  namesProgram(name: string): boolean {
    return this.programs.has(name);
  }

  /** Matches a command for one of its classes. Without a class, only rules that spell out a command can match. */
  match(run: RunEffect, commandClass?: CommandClass): CommandMatch {
    if (run.ignoresCase) return this.folded.match(inLowerCase(run), commandClass);
    const candidates = this.candidates(run);
    const found = this.lastMatches(candidates, run, commandClass);
    if (!isOwnClassAsk(found.plain) && !isOwnClassAsk(found.loose)) return found;
    const others = candidates.filter(({ rule }) => !isOwnClassAsk(rule));
    const without = this.lastMatches(others, run, commandClass);
    return isHardDeny(without.plain) || isHardDeny(without.loose) ? without : found;
  }

  /** The last rule that spells out a command and matches its plain spelling. */
  spelledOut(run: RunEffect): Rule | undefined {
    if (run.ignoresCase) return this.folded.spelledOut(inLowerCase(run));
    return this.candidates(run, []).find((each) => !each.class && each.matchesPlainly(run, "matches"))?.rule;
  }

  /** The rules for a class that may match the command, overridden ones too. */
  classRules(run: RunEffect, commandClass: CommandClass): Rule[] {
    if (run.ignoresCase) return this.folded.classRules(inLowerCase(run), commandClass);
    return this.candidates(run)
      .filter((each) => each.class === commandClass)
      .filter((each) => each.matchesPlainly(run, "mayMatch") || each.matchesLoosely(run, "mayMatch"))
      .map(({ rule }) => rule);
  }

  private lastMatches(candidates: readonly CommandRule[], run: RunEffect, commandClass?: CommandClass): CommandMatch {
    const found: CommandMatch = { plain: undefined, loose: undefined, possible: [] };
    const isKnown = run.argv.every(({ known }) => known) && !run.assignments.some(hasGap);
    for (const candidate of candidates) {
      const { rule } = candidate;
      if (candidate.class && candidate.class !== commandClass) continue;
      if (candidate.matchesPlainly(run, "matches"))
        return { plain: rule, loose: found.loose, possible: found.possible };
      if (rule.action === "allow") continue;
      if (!found.loose && candidate.matchesLoosely(run, "matches")) found.loose = rule;
      else if (
        !isKnown &&
        isStricter(rule.action, found.loose?.action ?? "allow") &&
        (candidate.matchesPlainly(run, "mayMatch") || candidate.matchesLoosely(run, "mayMatch"))
      )
        found.possible.unshift(rule);
    }
    return found;
  }

  /** Every rule that matches, overridden ones too. */
  matching(run: RunEffect, commandClass: CommandClass | undefined): Rule[] {
    if (run.ignoresCase) return this.folded.matching(inLowerCase(run), commandClass);
    return this.rules.filter((rule) => {
      const candidate = new CommandRule(rule, this.home, this.foldsCase);
      if (candidate.class && candidate.class !== commandClass) return false;
      return (
        candidate.matchesPlainly(run, "matches") ||
        (rule.action !== "allow" && candidate.matchesLoosely(run, "matches"))
      );
    });
  }

  /** The rules that are not for some other program, the last first. */
  private candidates(run: RunEffect, equivalents = run.equivalents): readonly CommandRule[] {
    if (hasGap(run.program)) return this.specific.toReversed();
    const names = namesOf([run, ...equivalents]).filter(
      (name) => this.programs.has(name) || this.mayMatchWildcardName(name),
    );
    const startsFile = run.asFile !== undefined;
    const mayMatch = ({ program, programStart, fileWords }: CommandRule): boolean => {
      if (fileWords !== undefined && startsFile) return true;
      if (program !== undefined) return names.includes(program);
      return programStart === "" || names.some((name) => mayStartWith(name, programStart));
    };
    return remember(this.byPrograms, `${startsFile} ${names.join("\n")}`, () =>
      this.specific.filter(mayMatch).reverse(),
    );
  }

  private mayMatchWildcardName(name: string): boolean {
    return this.wildcardStarts.some((start) => mayStartWith(name, start));
  }
}
