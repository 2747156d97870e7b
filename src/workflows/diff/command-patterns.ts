// What can be proven about two `bash` patterns. Every rule matches a command's plain spelling. A deny or an ask also
// matches its other spellings, with options in any order, and the commands that amount to it.
import type { RunEffect } from "../../model/effect";
import type { Rule } from "../../model/policy";
import { nameOf } from "../../paths/spelling";
import { parseCommandPattern } from "../../policy/match/command-pattern";
import { CommandRule } from "../../policy/match/command-rule";
import { PLAIN_WORDS } from "../../policy/match/pattern-syntax";
import { covers, hasWildcard } from "../../policy/match/wildcard";
import type { Row } from "../../programs/row";
import { BUILT_IN_PROGRAMS } from "../../programs/table";
import { FAMILY_OF_PROGRAM } from "../../programs/table/names.data";
import { remember } from "../../util/remember";
import { effectsOf } from "../probe";
import type { PatternLanguage } from "./conflicts";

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
  private effects: ReturnType<typeof effectsOf> | undefined;

  constructor(readonly rule: Rule) {
    const { words, assignments } = parseCommandPattern(rule.pattern);
    this.matcher = new CommandRule(rule, "/home/dev");
    this.words = words;
    this.hasAssignments = assignments.length > 0;
    const all = words.split(" ");
    const end = all.findIndex((word) => hasWildcard(word) || !PLAIN_WORDS.test(word));
    this.fixedWords = end < 0 ? all : all.slice(0, end);
    const named = this.fixedWords.length > 0 ? this.matcher.program : undefined;
    this.program =
      named &&
      nameOf(named)
        .toLowerCase()
        .replace(/\.(?:exe|cmd|bat)$/, "");
  }

  /** The command of its fixed words, followed by unknown ones. */
  get generalRun(): RunEffect | undefined {
    return this.generalEffects.find((effect): effect is RunEffect => effect.kind === "run" && !effect.outer);
  }

  /** Whether a command that it matches may run another, which an allow for the outer one then takes in. */
  get mayLaunch(): boolean {
    const run = this.program === undefined ? undefined : this.generalRun;
    if (run?.role !== "program" || run.consequences.some((one) => /^(?:build|execute|install)$/.test(one.class)))
      return true;
    return this.generalEffects.some(
      (one) => (one.kind === "run" && one !== run) || (one.kind === "unresolved" && !one.access),
    );
  }

  private get generalEffects(): ReturnType<typeof effectsOf> {
    this.effects ??= effectsOf(`${this.fixedWords.join(" ")} $UNKNOWN`);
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
  const isListed = BUILT_IN_PROGRAMS.rowNamed(wider.program) !== undefined;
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
  // Only a rule that spells out a command is also matched against the command as it was typed.
  return !wider.matcher.class || narrower.matcher.class !== undefined || narrower.rule.action === "allow";
}

const hasEquivalents = (row: Row): boolean =>
  row.equivalents !== undefined || (row.commands ?? []).some(hasEquivalents);

/** The subcommands' rows along these words, after the program's own. */
function rowsAlong(program: string, words: readonly string[]): Row[] {
  const rows: Row[] = [];
  let row: Row | undefined = BUILT_IN_PROGRAMS.rowNamed(program);
  for (let index = 1; row; index++) {
    rows.push(row);
    row = row.commands?.find(({ names }) => names.includes(words[index] ?? ""));
  }
  return rows;
}

/** Whether a command that the rule matches may amount to another. That one is of the same family of programs. */
function mayAmountToAnother({ program = "", fixedWords }: ParsedRule): boolean {
  const rows = rowsAlong(program, fixedWords);
  return rows.some((row, index) => (index === rows.length - 1 ? hasEquivalents(row) : row.equivalents !== undefined));
}

/** True only if no command is matched by both the old deny or ask, and the new rule. */
function areApart(before: ParsedRule, after: ParsedRule): boolean {
  if (before.program === undefined || after.program === undefined) return false;
  const isAllow = after.rule.action === "allow";
  // An allow for a launcher overrides the class rules of what it runs.
  if (isAllow && before.matcher.class && !after.matcher.class && after.mayLaunch) return false;
  const areRelated = FAMILY_OF_PROGRAM[before.program] === FAMILY_OF_PROGRAM[after.program];
  if (before.program !== after.program && !areRelated) return true;
  if (mayAmountToAnother(after) && (isAllow || mayAmountToAnother(before))) return false;
  if (before.program !== after.program) return isAllow || mayAmountToAnother(before) === mayAmountToAnother(after);

  const [ones, others] = [before, after].map(({ program = "", fixedWords }) => rowsAlong(program, fixedWords));
  const differInSubcommand =
    ones?.some((row, index) => others?.[index] !== undefined && others[index] !== row) ?? false;
  if (differInSubcommand) return isAllow || !(mayAmountToAnother(before) || mayAmountToAnother(after));
  const run =
    isAllow && !after.matcher.class && !isOption(before.words.split(" ")[1] ?? "") ? after.generalRun : undefined;
  return (
    run !== undefined &&
    !before.matcher.matchesPlainly(run, "mayMatch") &&
    !before.matcher.matchesLoosely(run, "mayMatch")
  );
}

const overlap: PatternLanguage["overlap"] = (before, after) =>
  areApart(parsed(before), parsed(after)) ? [] : undefined;

/** Most pairs of rules name different programs, and are told apart at once. */
const languageOf = (test: (wider: ParsedRule, narrower: ParsedRule) => boolean): PatternLanguage => ({
  covers(wider, narrower) {
    const [a, b] = [parsed(wider), parsed(narrower)];
    return (a.program === undefined || a.program === b.program) && test(a, b);
  },
  overlap,
});

/** Rules as they match a command's plain spelling. */
export const PLAIN_COMMANDS: PatternLanguage = languageOf(coversPlainly);
/** Rules as they match any spelling. */
export const ANY_COMMANDS: PatternLanguage = languageOf(coversWidely);
/** For conclusions that must hold in both ways. */
export const COMMANDS_BOTH_WAYS: PatternLanguage = languageOf((a, b) => coversPlainly(a, b) && coversWidely(a, b));
