import type { Option, RunEffect } from "../../model/effect";
import { ANY, type Value } from "../../model/value";
import { join } from "../../paths/spelling";
import { hasWildcard, type Wildcard, wildcardFor } from "./wildcard";

/** Whether a wildcard matches surely, or possibly. */
export type Test = "matches" | "mayMatch";

interface Flag {
  readonly name: string;
  readonly wildcard: Wildcard;
  /** The part after `=`. */
  readonly attached: Wildcard | undefined;
  /** The index of the operand that follows it in the pattern, which may be its value. */
  readonly next: number | undefined;
}

const FLAG = /^(\**)(--?[^-*=][^=]*?)(?:=(.*?))?(\**)$/s;
const MOST_SKIPPED_VALUES = 4;

export const tidy = (path: string): string =>
  !path.includes("/") ? path : path.replace(/^(?:\.\/+)+(?=[^/])/, "").replace(/(?<=[^/])\/+\.?$/, "");

/** A command pattern read as a program, options in any order or spelling, and operands. */
export class LoosePattern {
  private readonly program: Wildcard;
  private readonly flags: Flag[] = [];
  private readonly operands: string[] = [];
  /** `git stash` means just that, while `git reset --hard` or `git push origin main` also holds with `-q`. */
  private readonly admitsOptions: boolean;
  /** The pattern for the operands, unless one of them may be a flag's value. */
  private readonly fixedOperands: OperandsPattern | undefined;

  constructor(pattern: string) {
    const [program = "", ...words] = pattern.trim().split(/ +/);
    this.program = wildcardFor(program);
    words.forEach((word, index) => {
      const [, before, name, attached, after = ""] = FLAG.exec(word) ?? [];
      if (name === undefined) {
        if (word !== "--") this.operands.push(word);
        return;
      }
      if (before) this.operands.push("*");
      const follower = words[index + 1];
      this.flags.push({
        name,
        wildcard: wildcardFor(attached === undefined ? name + after : name),
        attached: attached === undefined ? undefined : wildcardFor(attached + after),
        next:
          follower === undefined || after || /^\*+$/.test(follower) || FLAG.test(follower)
            ? undefined
            : this.operands.length,
      });
      if (after) this.operands.push("*");
    });
    this.admitsOptions = this.flags.length > 0 || words.length > 1 || pattern.endsWith("*");
    this.fixedOperands = this.flags.some(({ next }) => next !== undefined) ? undefined : operandsPattern(this.operands);
  }

  test(run: RunEffect, test: Test): boolean {
    if (!this.program[test](run.program)) return false;
    if (!this.admitsOptions && run.arguments.options.length > 0) return false;
    const mayHaveAny = test === "mayMatch" && run.arguments.openOptions;
    if (!mayHaveAny && !this.flags.every((flag) => findOptions(flag, run.arguments.options, test).length > 0))
      return false;
    if (this.fixedOperands) return testOperands(this.fixedOperands, run.arguments.operands, run, test);
    const wanted: (string | undefined)[] = [...this.operands];
    let operands = run.arguments.operands;
    for (const flag of this.flags) {
      const options = findOptions(flag, run.arguments.options, test);
      if (flag.next === undefined) continue;
      const expected = wildcardFor(this.operands[flag.next] ?? "");
      const follower = run.argv[run.argv.findIndex((word) => word.text === flag.name) + 1 || -1];
      const values = [...options.map((option) => option.value), run.role === "unlisted" ? follower : undefined];
      const given = values.find((value) => value && expected[test](value.text));
      if (!given && run.role === "unlisted" && follower && operands.includes(follower)) return false;
      if (given || options.length === 0) wanted[flag.next] = undefined;
      operands = operands.filter((operand) => operand !== given);
    }
    return testOperands(operandsPattern(wanted.filter((word) => word !== undefined)), operands, run, test);
  }
}

function findOptions(flag: Flag, options: readonly Option[], test: Test): Option[] {
  if (options.length === 0) return [];
  const named = options.filter(
    ({ spellings, value }) =>
      spellings.some((spelling) => flag.wildcard.matches(spelling)) &&
      (flag.attached?.[test](value?.text ?? "") ?? true),
  );
  if (named.length > 0 || flag.attached || flag.name.startsWith("--")) return named;
  // A bundle such as `-rf`, whose last letter may have its value attached, as in `-XPOST`.
  let last: Option[] = [];
  for (let index = 1; index < flag.name.length; index++) {
    last = options.filter(({ spellings }) => spellings.includes(`-${flag.name[index]}`));
    const rest = flag.name.slice(index + 1);
    if (last.length === 0 || last.some(({ value }) => value && rest && wildcardFor(rest)[test](value.text))) break;
  }
  return last;
}

/** Where an unlisted program's operand follows an option, it may be that option's value. */
function withoutOptionValues(operands: readonly Value[], run: RunEffect): (readonly Value[])[] {
  const lists = [operands];
  if (run.role !== "unlisted") return lists;
  for (let index = 2; index < run.argv.length && lists.length <= MOST_SKIPPED_VALUES; index++) {
    if (!/^-[^=]*$/.test(run.argv[index - 1]?.text ?? "")) continue;
    const shorter = lists.at(-1)?.filter((operand) => operand !== run.argv[index]) ?? [];
    if (shorter.length < (lists.at(-1)?.length ?? 0)) lists.push(shorter);
  }
  return lists;
}

interface OperandsPattern {
  readonly wildcard: Wildcard;
  readonly namesOneFile: boolean;
}

function operandsPattern(wanted: readonly string[]): OperandsPattern {
  const pattern = ["", ...wanted.map(tidy)].join(" ").replace(/(?: \*+)+$/, " *");
  return { wildcard: wildcardFor(pattern), namesOneFile: !hasWildcard(pattern.replace(/ \*$/, "")) };
}

const spaced = (values: readonly Value[]): string => values.reduce((all, { text }) => `${all} ${text}`, "");

function testOperands(
  { wildcard, namesOneFile }: OperandsPattern,
  operands: readonly Value[],
  run: RunEffect,
  test: Test,
): boolean {
  if (withoutOptionValues(operands, run).some((values) => wildcard[test](spaced(values)))) return true;
  // An unknown word may vanish, or be an option.
  if (test === "mayMatch" && wildcard.mayMatch(spaced(operands.filter(({ text }) => text !== ANY)))) return true;
  if (run.files.length === 0) return false;

  // Each file counts alone, so `rm -rf ~` holds for `rm -rf build ~/`, and for `rm -rf ..` in a folder below home.
  const files = new Set(run.files.map(({ path }) => path));
  const others = spaced(operands.filter((operand) => !files.has(operand)));
  const fits = (file: string): boolean => wildcard[test](`${others} ${file}`);
  return operands.some(
    (operand) =>
      files.has(operand) && (fits(tidy(operand.text)) || (namesOneFile && fits(join(run.cwd ?? ANY, operand.text)))),
  );
}
