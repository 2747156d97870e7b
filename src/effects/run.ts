import type { Provenance } from "../languages/bash/runtime";
import { type Consequence, distinctConsequences } from "../model/classes";
import type { Arguments, RunEffect } from "../model/effect";
import type { CommandAnalysis, FileUse, Use } from "../model/use";
import { ANY, type Value } from "../model/value";
import type { Platform } from "../model/world";
import { foldCase, nameOf } from "../paths/spelling";

const isFileUse = (use: Use): use is FileUse => use.kind === "file";

const textOf = ({ text }: Value): string => text;
const isQuoted = ({ text, written }: Value): boolean => written !== undefined && written !== text;
const unquoted = (text: string): string => text.replace(/['"\\]/g, "");

/** The word with its quotes as typed. An expansion is never kept, since its source text could match an allow rule. */
const withQuotes = ({ text, written }: Value): string =>
  written !== undefined && written !== text && (written.slice(1, -1) === text || unquoted(written) === unquoted(text))
    ? written
    : text;

export function programOf({ text }: Value, platform: Platform): string {
  if (platform === "linux" && !text.includes("/")) return text;
  const name = nameOf(platform === "win32" ? text.replaceAll("\\", "/") : text);
  if (platform === "linux") return name;
  return platform === "win32" ? foldCase(name).replace(/\.(?:exe|cmd|bat)$/, "") : foldCase(name);
}

/** Builtins take their flags first, and have no long ones. */
export function builtinArguments(argv: readonly Value[]): Arguments {
  const options: Arguments["options"][number][] = [];
  let index = 1;
  for (let word = argv[1]; word?.text[0] === "-" && /^-\w+$/.test(word.text); word = argv[++index]) {
    options.push({ spellings: [word.text] });
    for (const letter of word.text.slice(1)) options.push({ spellings: [`-${letter}`] });
  }
  return { options, operands: argv.slice(index), subcommandCount: 0, openOptions: argv[index]?.text[0] === ANY };
}

export interface RunParts {
  readonly program: string;
  readonly argv: readonly Value[];
  readonly reading: Pick<CommandAnalysis, "plain" | "arguments" | "uses" | "role" | "consequences" | "ignoresCase">;
  /** `NAME=value ` for each variable that changes which code runs. */
  readonly settings: string;
  /** The classes that the line's variables add to the command's own. */
  readonly variableClasses: readonly Consequence[];
  readonly assignments: RunEffect["assignments"];
  readonly equivalents: RunEffect["equivalents"];
  readonly asFile: RunEffect["asFile"];
  readonly cwd: string | undefined;
  readonly tail: RunEffect["tail"];
  readonly walkedNames?: RunEffect["walkedNames"];
}

export function runEffect(parts: RunParts, provenance: Provenance): RunEffect {
  const { program, argv, reading, settings, variableClasses, assignments, equivalents, cwd, tail } = parts;
  const words = reading.plain;
  // A cmdlet's plain spelling has its full name, and its written one the alias that it was called by.
  const asWritten = (word: Value, index: number): string =>
    index === 0 && reading.ignoresCase ? (word.written ?? word.text) : withQuotes(word);
  const plain = settings + words.map(textOf).join(" ");
  return {
    kind: "run",
    actor: program,
    via: provenance.via,
    span: provenance.span,
    argv,
    program,
    plain,
    written: words.some(isQuoted) ? settings + words.map(asWritten).join(" ") : plain,
    ignoresCase: reading.ignoresCase,
    arguments: reading.arguments,
    consequences:
      variableClasses.length === 0
        ? reading.consequences
        : distinctConsequences([...reading.consequences, ...variableClasses]),
    equivalents,
    asFile: parts.asFile,
    assignments,
    files: reading.uses.filter(isFileUse),
    cwd,
    // A wrapper that a variable may have swapped for other code is a program like any other.
    role: reading.role === "wrapper" && settings !== "" ? "program" : reading.role,
    remote: provenance.remote,
    covered: provenance.covered,
    outer: provenance.outer,
    tail,
    walkedNames: parts.walkedNames,
  };
}

const sameWords = (a: Value, b: Value): boolean =>
  a.text === b.text && a.written === b.written && !a.splits === !b.splits;

const sameItems = <Item>(
  a: readonly Item[],
  b: readonly Item[],
  isSame: (one: Item, other: Item) => boolean,
): boolean => a === b || (a.length === b.length && a.every((item, index) => isSame(item, b[index] as Item)));

/** Whether two effects with one plain spelling would be judged alike. */
export const sameRuns = (a: RunEffect, b: RunEffect): boolean =>
  a.role === b.role &&
  a.remote === b.remote &&
  a.covered === b.covered &&
  a.outer?.plain === b.outer?.plain &&
  sameItems(a.argv, b.argv, sameWords) &&
  sameItems(
    a.consequences,
    b.consequences,
    (one, other) => one.class === other.class && !one.uncertain === !other.uncertain,
  ) &&
  sameItems(a.equivalents, b.equivalents, (one, other) => one.plain === other.plain) &&
  sameItems(a.assignments, b.assignments, Object.is) &&
  sameItems(
    a.files,
    b.files,
    ({ path }, other) => path.text === other.path.text && (a.cwd === b.cwd || path.text[0] === "/"),
  );
