// A deny or ask rule must hold however a command is spelled. So its pattern is read as a program, a set of options and
// a list of operands, and compared with the same three parts of the command as the program table sorted them:
// `rm -rf ~` then also matches `rm -f -R ~/` and `rm --recursive --force build ~`.
import type { Option, RunEffect } from "../../model/effect";
import { ANY, type Value } from "../../model/value";
import { inside, join } from "../../paths/spelling";
import { type Certainty, hasWildcard, type Wildcard, wildcardFor } from "./wildcard";

/** An option that a pattern asks for. */
interface WantedOption {
  readonly name: string;
  readonly namePattern: Wildcard;
  /** The pattern for the part after `=`. */
  readonly valuePattern: Wildcard | undefined;
  /** The index of the operand that follows it in the pattern, which may be meant as its value: `-X POST`. */
  readonly followingOperand: number | undefined;
}

/** Stars before, the option's name, its attached value, and stars after: `*--force*`, `--context=prod*`. */
const OPTION_WORD = /^(\**)(--?[^-*=][^=]*?)(?:=(.*?))?(\**)$/s;
/** How many operands of an unlisted program are tried as options' values. */
const MOST_SKIPPED_VALUES = 4;

/** A path without a leading `./` or a trailing `/`. */
const trimPath = (path: string): string =>
  !path.includes("/") ? path : path.replace(/^(?:\.\/+)+(?=[^/])/, "").replace(/(?<=[^/])\/+\.?$/, "");

/** A command pattern read as a program, options in any order or spelling, and operands. */
export class LoosePattern {
  private readonly program: Wildcard;
  private readonly options: WantedOption[] = [];
  private readonly operands: string[] = [];
  /** `git stash` means just that, while `git reset --hard` or `git push origin main` also holds with `-q`. */
  private readonly admitsOtherOptions: boolean;

  constructor(pattern: string) {
    const [program = "", ...words] = pattern.trim().split(/ +/);
    this.program = wildcardFor(program);
    for (const [index, word] of words.entries()) this.addWord(word, words[index + 1]);
    this.admitsOtherOptions = this.options.length > 0 || words.length > 1 || pattern.endsWith("*");
  }

  private addWord(word: string, nextWord: string | undefined): void {
    const [, starsBefore, name, value, starsAfter = ""] = OPTION_WORD.exec(word) ?? [];
    if (name === undefined) {
      if (word !== "--") this.operands.push(word);
      return;
    }
    if (starsBefore) this.operands.push("*");
    const mayTakeNext = nextWord !== undefined && !starsAfter && !/^\*+$/.test(nextWord) && !OPTION_WORD.test(nextWord);
    this.options.push({
      name,
      namePattern: wildcardFor(value === undefined ? name + starsAfter : name),
      valuePattern: value === undefined ? undefined : wildcardFor(value + starsAfter),
      followingOperand: mayTakeNext ? this.operands.length : undefined,
    });
    if (starsAfter) this.operands.push("*");
  }

  test(run: RunEffect, certainty: Certainty): boolean {
    if (!this.program[certainty](run.program)) return false;
    if (!this.admitsOtherOptions && run.arguments.options.length > 0) return false;
    const mayHaveAnyOption = certainty === "mayMatch" && run.arguments.openOptions;
    const wantedOperands: (string | undefined)[] = [...this.operands];
    let { operands } = run.arguments;
    for (const wanted of this.options) {
      const given = findOptions(wanted, run.arguments.options, certainty);
      if (given.length === 0 && !mayHaveAnyOption) return false;
      if (wanted.followingOperand === undefined) continue;

      // If the word after the option in the pattern matches the option's value, it is no operand on either side.
      const expected = wildcardFor(this.operands[wanted.followingOperand] ?? "");
      const nextWord = run.role === "unlisted" ? wordAfter(wanted.name, run.argv) : undefined;
      const values = [...given.map((option) => option.value), nextWord];
      const matched = values.find((value) => value && expected[certainty](value.text));
      if (!matched && nextWord && operands.includes(nextWord)) return false;
      if (matched || given.length === 0) wantedOperands[wanted.followingOperand] = undefined;
      operands = operands.filter((operand) => operand !== matched);
    }
    const remaining = wantedOperands.filter((word) => word !== undefined);
    return matchesOperands(remaining, operands, run, certainty);
  }
}

/** The table does not know which options of an unlisted program take a value, so the next word may be one. */
function wordAfter(option: string, argv: readonly Value[]): Value | undefined {
  const index = argv.findIndex(({ text }) => text === option);
  return index < 0 ? undefined : argv[index + 1];
}

/** The command's options that satisfy one of the pattern's, under any of their aliases. */
function findOptions(wanted: WantedOption, options: readonly Option[], certainty: Certainty): Option[] {
  const named = options.filter(
    ({ spellings, value }) =>
      spellings.some((spelling) => wanted.namePattern.matches(spelling)) &&
      (wanted.valuePattern?.[certainty](value?.text ?? "") ?? true),
  );
  if (named.length > 0 || wanted.valuePattern || wanted.name.startsWith("--")) return named;
  // A bundle such as `-rf` needs each of its letters. The last may have its value attached, as in `-XPOST`.
  let last: Option[] = [];
  for (let index = 1; index < wanted.name.length; index++) {
    last = options.filter(({ spellings }) => spellings.includes(`-${wanted.name[index]}`));
    const rest = wanted.name.slice(index + 1);
    const restIsValue = last.some(({ value }) => value && rest && wildcardFor(rest)[certainty](value.text));
    if (last.length === 0 || restIsValue) break;
  }
  return last;
}

/** The operands as they are, and for an unlisted program also without those that may be the values of options. */
function operandReadings(operands: readonly Value[], run: RunEffect): (readonly Value[])[] {
  const readings = [operands];
  if (run.role !== "unlisted") return readings;
  let remaining = operands;
  for (let index = 2; index < run.argv.length && readings.length <= MOST_SKIPPED_VALUES; index++) {
    const word = run.argv[index];
    const followsOption = /^-[^=]*$/.test(run.argv[index - 1]?.text ?? "");
    if (!word || !followsOption || !remaining.includes(word)) continue;
    remaining = remaining.filter((operand) => operand !== word);
    readings.push(remaining);
  }
  return readings;
}

/** The words as one text, with a space before each. */
const afterSpaces = (values: readonly Value[]): string => values.map(({ text }) => ` ${text}`).join("");

/** A glob for all that a folder holds stands for that folder too: `rm -r ~/*` does what `rm -r ~` does. */
function namesOfFile({ text, glob }: Value): string[] {
  const folder = /^(|.*\/)\*+\/?$/s.exec(glob ?? "")?.[1]?.replace(/\\(.)/gs, "$1");
  return folder === undefined ? [text] : [text, folder || "."];
}

/** A file's whole path, and its path from the working folder. */
function otherPaths(name: string, cwd: string): string[] {
  const whole = join(cwd, name);
  return [whole, inside(cwd, whole) ?? whole];
}

/** Whether the pattern's operands match the command's: all together, or with any one of its files alone. */
function matchesOperands(
  wanted: readonly string[],
  operands: readonly Value[],
  run: RunEffect,
  certainty: Certainty,
): boolean {
  const pattern = ["", ...wanted.map(trimPath)].join(" ").replace(/(?: \*+)+$/, " *");
  const wildcard = wildcardFor(pattern);
  if (operandReadings(operands, run).some((values) => wildcard[certainty](afterSpaces(values)))) return true;
  // An unknown word may vanish, or be an option.
  if (certainty === "mayMatch" && wildcard.mayMatch(afterSpaces(operands.filter(({ text }) => text !== ANY))))
    return true;

  // Each file counts alone, so `rm -rf ~` holds for `rm -rf build ~/`, and for `rm -rf ..` in a folder below home.
  const files = new Set(run.files.map(({ path }) => path));
  const others = afterSpaces(operands.filter((operand) => !files.has(operand)));
  const namesOneFile = !hasWildcard(pattern.replace(/ \*$/, ""));
  const fits = (file: string): boolean => wildcard[certainty](`${others} ${file}`);
  return operands
    .filter((operand) => files.has(operand))
    .flatMap(namesOfFile)
    .some((name) => fits(trimPath(name)) || (namesOneFile && otherPaths(name, run.cwd ?? ANY).some(fits)));
}
