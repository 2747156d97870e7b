import { DIGITS, type Value, value } from "../model/value";
import type { FileSet } from "../model/walk";
import type { CommandLine } from "./command-line";
import { HERE } from "./uses";

export const printsDigits = (): Value => value(`${DIGITS}\n`);

export const printsNames = (line: CommandLine, files: FileSet, end = "\n"): Value =>
  value(line.context.nameFrom(files).text + end);

export const orHere = (folders: readonly Value[]): readonly Value[] => (folders.length > 0 ? folders : [HERE]);

const GAP_LINES = /^([\ufdd1-\ufdef]\n)+$/;

/**
 * The standard input, if each of its lines is the same single gap. That stands for any number of such lines, and so
 * still describes the output of a program that drops or reorders lines.
 */
export function someLines(line: CommandLine): Value | undefined {
  const { stdin } = line.context;
  const isOneKind = GAP_LINES.test(stdin.text) && new Set(stdin.text).size === 2;
  return isOneKind ? stdin : undefined;
}

/** For a program that picks whole lines of its input, when given no file and only these options. */
export const filtersLines =
  (options: string) =>
  (line: CommandLine): Value | undefined => {
    const lines = line.operands.length === 0 ? someLines(line) : undefined;
    if (!lines) return undefined;
    const counts = line.scan.options.flatMap(({ spellings }) => spellings.filter((name) => /^-\d+$/.test(name)));
    return line.hasOnly([options, ...counts].join(" ")) ? lines : undefined;
  };

/** One line for each operand, when all are known. */
export function printsEach(words: readonly Value[], rewrite: (text: string) => string): Value | undefined {
  if (words.length === 0 || !words.every((word) => word.known)) return undefined;
  return value(words.map((word) => `${rewrite(word.text)}\n`).join(""));
}
