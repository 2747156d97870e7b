// What can be proven about two `bash` patterns. Every rule matches a command's plain spelling. A deny or an ask also
// matches its other spellings, with options in any order, and the commands that amount to it.
import type { RunEffect } from "../../model/effect";
import type { Rule } from "../../model/policy";
import { nameOf } from "../../paths/spelling";
import { parseCommandPattern } from "../../policy/match/command-pattern";
import { CommandRule } from "../../policy/match/command-rule";
import { PLAIN_WORDS } from "../../policy/match/pattern-syntax";
import { covers, hasWildcard } from "../../policy/match/wildcard";
import { findRow } from "../../programs";
import { otherNamesOf } from "../../programs/respellings";
import { type Row, someRow } from "../../programs/row";
import { BUILT_IN_PROGRAMS } from "../../programs/table";
import { FAMILY_OF_PROGRAM } from "../../programs/table/names.data";
import { remember } from "../../util/remember";
import { sampleEffects } from "../probe";
import { type PatternLanguage, withCoverIndex } from "./conflicts";
import { meetsThroughFile } from "./script-rules";

/** The row of a program under any of its names, such as `python3.12`. */
const rowOf = (name: string): Row | undefined => findRow(name, BUILT_IN_PROGRAMS);

/** Which of the table's files describes the program, if any does. */
export const familyOf = (name: string): number | undefined => FAMILY_OF_PROGRAM[rowOf(name)?.names[0] ?? ""];

/** A rule taken apart once, since each is compared with many. */
export class ParsedRule {
  readonly matcher: CommandRule;
  /** The pattern without its class, which is replaced by `*`. */
  readonly words: string;
  readonly hasAssignments: boolean;
  /** The whole words before the first wildcard. */
  readonly fixedWords: readonly string[];
  /** The program's name as the table knows it, when the pattern names one. */
  readonly program: string | undefined;
  /** Every word of the pattern, and those that name a program such as `sudo`. */
  readonly mentions: readonly string[];
  readonly privileged: readonly string[];
  /** The table's rows for its program and subcommands. */
  readonly rows: readonly Row[];
  readonly family: number | undefined;
  /** Whether a command that it matches may amount to another, which is then of the same family of programs. */
  readonly mayAmountToAnother: boolean;
  private launches: boolean | undefined;
  private effects: ReturnType<typeof sampleEffects> | undefined;

  constructor(readonly rule: Rule) {
    const { words, assignments } = parseCommandPattern(rule.pattern);
    this.matcher = new CommandRule(rule, "/home/dev");
    this.words = words;
    this.hasAssignments = assignments.length > 0;
    this.mentions = rule.pattern.split(/[ '"*]+/).filter(Boolean);
    this.privileged = this.mentions.filter((word) => rowOf(nameOf(word))?.role === "privileged");
    const all = words.split(" ");
    const end = all.findIndex((word) => hasWildcard(word) || !PLAIN_WORDS.test(word));
    this.fixedWords = end < 0 ? all : all.slice(0, end);
    const named = this.fixedWords.length > 0 ? this.matcher.program : undefined;
    this.program =
      named &&
      nameOf(named)
        .toLowerCase()
        .replace(/\.(?:exe|cmd|bat)$/, "");
    this.family = familyOf(this.program ?? "");
    this.rows = rowsAlong(this.program ?? "", this.fixedWords);
    this.mayAmountToAnother =
      otherNamesOf(this.program ?? "").length > 0 ||
      this.rows.some((row) => (row === this.rows.at(-1) ? someRow(row, hasEquivalents) : hasEquivalents(row)));
  }

  /** The command of its fixed words, followed by unknown ones. */
  get generalRun(): RunEffect | undefined {
    return this.generalEffects.find((effect): effect is RunEffect => effect.kind === "run" && !effect.outer);
  }

  /** Whether a command that it matches may run another, which an allow for the outer one then takes in. */
  get mayLaunch(): boolean {
    this.launches ??= this.probeLaunch();
    return this.launches;
  }

  /** Whether it may match a command that has no class, as a wrapper has none. */
  get mayBeClassless(): boolean {
    const wraps = ({ role }: Row): boolean => role === "wrapper";
    const row = rowOf(this.program ?? "");
    return this.program === undefined || (row ? someRow(row, wraps) : this.generalRun?.role !== "unlisted");
  }

  private probeLaunch(): boolean {
    const run = this.program === undefined ? undefined : this.generalRun;
    if (run?.role !== "program" || run.consequences.some((one) => /^(?:build|execute|install)$/.test(one.class)))
      return true;
    return this.generalEffects.some(
      (one) => (one.kind === "run" && one !== run) || (one.kind === "unresolved" && !one.access),
    );
  }

  private get generalEffects(): ReturnType<typeof sampleEffects> {
    this.effects ??= sampleEffects(`${this.fixedWords.join(" ")} $UNKNOWN`);
    return this.effects;
  }
}

const parsedRules = new WeakMap<Rule, ParsedRule>();
export const parsed = (rule: Rule): ParsedRule => remember(parsedRules, rule, () => new ParsedRule(rule));

const isOption = (word: string): boolean => /^\**-/.test(word);
const isBareClass = ({ matcher, words, hasAssignments }: ParsedRule): boolean =>
  matcher.class !== undefined && words === "*" && !hasAssignments;

/** Whether `wider` is fixed words and a final `*`, and `narrower` starts with them: `git push *`, `npm run deploy*`. */
function isPrefixOf(wider: ParsedRule, narrower: ParsedRule): boolean {
  const prefix = wider.words.slice(0, -1);
  if (!wider.words.endsWith("*") || hasWildcard(prefix) || wider.program === undefined) return false;
  if (narrower.hasAssignments || !`${narrower.words} `.startsWith(prefix)) return false;
  const words = prefix.trimEnd().split(" ");
  const endsInsideWord = !prefix.endsWith(" ");
  if (endsInsideWord && (words.length === 1 || !/^\w[\w:.-]*$/.test(words.at(-1) ?? ""))) return false;
  // Which words of an unlisted program are the values of options is a guess, which each pattern makes for itself.
  const isListed = rowOf(wider.program) !== undefined;
  return words.length === 1 || isListed || !/ \**-\S+ [^*-]/.test(narrower.words);
}

function coversPlainly(wider: ParsedRule, narrower: ParsedRule): boolean {
  if (isBareClass(wider)) return true;
  if (wider.matcher.class) {
    // In a class rule, options may stand between the leading words.
    return isPrefixOf(wider, narrower) && (narrower.matcher.class !== undefined || !/["']/.test(wider.words));
  }
  if (narrower.matcher.class) return wider.words === `${narrower.matcher.program} *` && !wider.hasAssignments;
  const isNarrowed = wider.rule.action === "allow" && wider.words.includes("://");
  // `~` is filled in only where it starts a word, which a wildcard in its place would hide.
  const hidesHome = /[~$]/.test(narrower.words) && !isPrefixOf(wider, narrower);
  return !isNarrowed && !hidesHome && covers(wider.rule.pattern, narrower.rule.pattern);
}

function coversWidely(wider: ParsedRule, narrower: ParsedRule): boolean {
  if (isBareClass(wider)) return true;
  if (narrower.rule.action === "allow" && coversPlainly(wider, narrower)) return true;
  if (wider.rule.action === "allow" || !isPrefixOf(wider, narrower)) return false;
  // `bash a.sh *` also holds for `./a.sh`, which `bash *` does not.
  const namesOwnFile = narrower.matcher.fileWords !== undefined && wider.matcher.fileWords === undefined;
  if (namesOwnFile && narrower.rule.action !== "allow") return false;
  // Only a rule that spells out a command is also matched against the command as it was typed.
  return !wider.matcher.class || narrower.matcher.class !== undefined || narrower.rule.action === "allow";
}

const hasEquivalents = (row: Row): boolean => (row.equivalents ?? row.goals) !== undefined;

/** The subcommands' rows along these words, after the program's own. */
function rowsAlong(program: string, words: readonly string[]): Row[] {
  const rows: Row[] = [];
  let row: Row | undefined = rowOf(program);
  for (let index = 1; row; index++) {
    rows.push(row);
    row = row.commands?.find(({ names }) => names.includes(words[index] ?? ""));
  }
  return rows;
}

/** For an old rule with a wildcard in its program's name, such as `mkfs.* *`. */
function startsOtherwise({ words, matcher, hasAssignments }: ParsedRule, after: ParsedRule): boolean {
  const start = /^[\w.-]*/.exec(words)?.[0].toLowerCase() ?? "";
  if (start === "" || matcher.class || hasAssignments || after.words.toLowerCase().startsWith(start)) return false;
  const family = after.family;
  const relatives = after.mayAmountToAnother
    ? Object.keys(FAMILY_OF_PROGRAM).filter((name) => FAMILY_OF_PROGRAM[name] === family)
    : [];
  return ![after.program ?? "", ...relatives].some(
    (name) => name.startsWith(start) || (relatives.length > 0 && start.startsWith(name)),
  );
}

/** True only if no command is matched by both the old deny or ask, and the new rule. */
function areApart(before: ParsedRule, after: ParsedRule): boolean {
  if (after.program === undefined || meetsThroughFile(before, after) || meetsThroughFile(after, before)) return false;
  if (before.program === undefined) return startsOtherwise(before, after);
  const isAllow = after.rule.action === "allow";
  // An allow for a launcher overrides the class rules of what it runs.
  if (isAllow && before.matcher.class && !after.matcher.class && after.mayLaunch) return false;
  const areRelated = before.family !== undefined && before.family === after.family;
  if (before.program !== after.program && !areRelated) return true;
  if (meetsOtherOperands(before, after) || (!isAllow && meetsOtherOperands(after, before))) return false;
  if (after.mayAmountToAnother && (isAllow || before.mayAmountToAnother)) return false;
  if (before.program !== after.program) return isAllow || before.mayAmountToAnother === after.mayAmountToAnother;

  const [ones, others] = [before.rows, after.rows];
  const differInSubcommand = ones.some((row, index) => others[index] !== undefined && others[index] !== row);
  if (differInSubcommand) return isAllow || !(before.mayAmountToAnother || after.mayAmountToAnother);
  if (after.matcher.class || isOption(before.words.split(" ")[1] ?? "")) return false;
  return isAllow
    ? avoids(before, after)
    : [before, after].every(hasOrderedOperands) && avoids(before, after) && avoids(after, before);
}

const mayMatch = ({ matcher }: ParsedRule, run: RunEffect): boolean =>
  matcher.matchesPlainly(run, "mayMatch") || matcher.matchesLoosely(run, "mayMatch");

/** Whether the engine's own matcher rules out that `rule` matches a command which starts with the words of `other`. */
const avoids = (rule: ParsedRule, { generalRun: run }: ParsedRule): boolean =>
  run !== undefined && !mayMatch(rule, run);

/** Whether `rule` may match a command of `other` under its other operands, as `pnpm dev` does `pnpm run dev`. */
function meetsOtherOperands(rule: ParsedRule, other: ParsedRule): boolean {
  if (!other.rows.some((row) => row.otherOperands)) return false;
  return other.generalRun?.equivalents.some((run) => mayMatch(rule, run)) ?? true;
}

/** A deny or an ask matches each file among the operands alone, and guesses at the operands of an unlisted program. */
function hasOrderedOperands(rule: ParsedRule): boolean {
  const run = rule.generalRun;
  if (run?.role !== "program" || rule.fixedWords.some(isOption) || rule.mayAmountToAnother) return false;
  return run.equivalents.length === 0 && !run.files.some(({ path }) => run.arguments.operands.includes(path));
}

/** The ways in which the rules of one comparison can cover each other. */
export interface CommandLanguages {
  /** As they match a command's plain spelling. */
  readonly plain: PatternLanguage;
  /** As they match any spelling. */
  readonly any: PatternLanguage;
  /** For conclusions that must hold in both ways. */
  readonly both: PatternLanguage;
}

/** `described` names the programs that a policy describes itself, of which the table's word proves nothing. */
export function commandLanguages(rules: readonly Rule[], described: ReadonlySet<string | undefined>): CommandLanguages {
  const apart = new Map<Rule, Map<Rule, boolean>>();
  const overlap = (before: Rule, after: Rule): [] | undefined => {
    const [a, b] = [parsed(before), parsed(after)];
    if (described.has(a.program) || described.has(b.program)) return undefined;
    // Only two rules for one program take long to tell apart.
    const known = a.program === b.program ? remember(apart, before, () => new Map()) : undefined;
    return (known ? remember(known, after, () => areApart(a, b)) : areApart(a, b)) ? [] : undefined;
  };
  // A rule for one program covers no rule for another.
  const byProgram = new Map<string | undefined, Rule[]>();
  for (const rule of rules) remember(byProgram, parsed(rule).program, () => []).push(rule);
  const rivalsOf = ({ program }: ParsedRule): Rule[] =>
    [...new Set([undefined, program])].flatMap((name) => byProgram.get(name) ?? []);
  const languageOf = (test: (wider: ParsedRule, narrower: ParsedRule) => boolean): PatternLanguage =>
    withCoverIndex({ covers: (wider, narrower) => test(parsed(wider), parsed(narrower)), overlap }, (narrower) =>
      rivalsOf(parsed(narrower)),
    );
  return {
    plain: languageOf(coversPlainly),
    any: languageOf(coversWidely),
    both: languageOf((wider, narrower) => coversPlainly(wider, narrower) && coversWidely(wider, narrower)),
  };
}
