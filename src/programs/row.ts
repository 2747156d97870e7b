import type { CommandClass, Consequence } from "../model/classes";
import type { Option } from "../model/effect";
import type { Use } from "../model/use";
import type { Value } from "../model/value";
import type { Walk } from "../model/walk";
import type { CommandLine } from "./command-line";
import type { RestRole, Role } from "./roles";

/** No value, a value, a value only when attached (`-i.bak`), or two values (`--rawfile name file`). */
export type OptionKind = "flag" | Role | `${Role}?` | `text ${"text" | "read"}`;

/** Options by what their value is. Commas separate options. Spaces separate the aliases of one option: `-r -R, -f --force`. */
export type Options = Readonly<Partial<Record<OptionKind, string>>>;

/** One operand, any number of them, or all that remain as another command. */
export type Operand = Role | `${Role}...` | RestRole;

/** One class or several. A `Consequence` also says in its own words what happens. */
export type Classes = CommandClass | Consequence | readonly (CommandClass | Consequence)[];

/** What is known of one program or subcommand. It describes and never decides. */
export interface Row {
  /** For a subcommand, its main name and then its aliases. */
  readonly names: readonly string[];
  readonly options?: Options;
  /** Operands that this leaves over are guesses. */
  readonly operands?: readonly Operand[];
  /** Replaces `operands` when one of a key's options is given. The first such key wins. */
  readonly operandsWith?: Readonly<Record<string, readonly Operand[]>>;
  /** Given no file, it works on the working folder. */
  readonly defaultsToWorkingFolder?: boolean | ((line: CommandLine) => boolean);
  /** How it goes through operands that are folders. A string lists the options that make it reach everything. */
  readonly walk?: string | ((line: CommandLine) => Walk | undefined);
  readonly commands?: readonly Row[];

  /**
   * What the command does. Subcommands without a class inherit it, and so does a verb that the row does not list: in
   * a row with subcommands, give the worst ordinary use. A function may return undefined to inherit too.
   */
  readonly class?: Classes | ((line: CommandLine) => Classes | undefined);
  /** `class` in plain words, as the rest of a sentence that starts with the command: `deletes infrastructure`. */
  readonly says?: string;
  /** Replaces `class` when there is no operand, as `git remote` alone only lists. */
  readonly classAlone?: Classes;
  /** Replaces `class` when one of a key's options is given. The first such key wins. Subcommands inherit it. */
  readonly classWith?: Readonly<Record<string, Classes>>;
  /** Adds classes when one of a key's options is given. Subcommands inherit it. */
  readonly alsoWith?: Readonly<Record<string, Classes>>;
  /** The options that make it a dry run, which is `inspect`. Subcommands do not inherit it. */
  readonly dryRun?: string;
  /** The options that make it print help and stop, wherever they stand. Subcommands inherit it. */
  readonly help?: string;
  /** Projects keep their own copy, as with `./gradlew` or `bin/rails`, which counts as the program itself. */
  readonly shipsInProject?: boolean;

  /**
   * How options are written, when not as `getopt_long` reads them. Subcommands inherit it.
   * - `exact`: long options cannot be abbreviated.
   * - `words`: one dash or two, with no bundles: `go test -run x`.
   * - `keys`: the first word may be a bundle with no dash: `tar czf`.
   */
  readonly syntax?: "exact" | "words" | "keys";
  /** Its options end at this operand, counting from 1, and its subcommands do not share them. */
  readonly stopsAt?: number;
  /** Its options end at the first operand that is no subcommand. Unlike with `stopsAt`, subcommands share them. */
  readonly stopsAtOperand?: boolean;
  /** Options after which every word is an operand: `python -m`. */
  readonly lastOptions?: string;
  /** Global options that the plain spelling leaves out. */
  readonly harmless?: string;
  /** No option that the row omits names a file. Subcommands inherit it. */
  readonly otherOptionsAreText?: boolean;

  readonly role?: "wrapper" | "privileged";
  /** It may change its working folder in ways that its arguments do not show. Subcommands inherit it. */
  readonly writesWorkingFolder?: boolean;
  /** What roles cannot say. These come after the uses of options and operands. */
  readonly uses?: (line: CommandLine) => readonly Use[];
  /** What the code on the command line does, where pdp reads its language. That replaces the row's uses and class. */
  readonly inlineCode?: (line: CommandLine) => readonly Use[] | undefined;
  /** Options that its other words amount to, as `git push +main` does to `--force`. */
  readonly impliedOptions?: (line: CommandLine) => readonly Option[];
  /** Other commands that do the same, which deny and ask rules also match: `terraform apply -destroy` is a `destroy`. */
  readonly equivalents?: (line: CommandLine) => readonly (readonly Value[])[];
  /**
   * Like `equivalents`, for commands that differ only in their operands, subcommands included. For an unknown word it
   * must give whatever that word could lead to, because `pdp diff` proves from the answer.
   */
  readonly otherOperands?: (line: CommandLine) => readonly (readonly Value[])[];
  /** For a task runner, the tasks that it is given. A deny or an ask for one of them holds among others. */
  readonly goals?: (line: CommandLine) => readonly Value[];
  /** It runs its first operand as a script, unless one of these options is given. */
  readonly runsScriptUnless?: string;
  /** It may leave its standard input in the middle of a line. */
  readonly readsBytes?: (line: CommandLine) => boolean;
  readonly prints?: (line: CommandLine) => Value | undefined;
  readonly printsOnFailure?: string;
}

export interface ProgramRow extends Row {
  /** Command lines and their uses, which run as tests. `$X` is an unknown word. */
  readonly examples: Readonly<Record<string, readonly string[]>>;
  /** Command lines and their classes, the worst first, which run as tests: `"git push -f": "destroy change"`. */
  readonly classExamples?: Readonly<Record<string, string>>;
}

/** For a task runner that takes any number of tasks, and variables among them. */
export const OPERANDS_ARE_GOALS = {
  goals: ({ operands }: CommandLine): Value[] => operands.filter(({ text }) => !text.includes("=")),
} as const;

/** For a row none of whose arguments is a file. */
export const ALL_TEXT = { operands: ["text..."], otherOptionsAreText: true } as const;

/** Subcommands that share a description. Commas separate them, and spaces separate the aliases of one. */
export const each = (names: string, row: Omit<Row, "names"> = {}): Row[] =>
  names.split(", ").map((aliases) => ({ names: aliases.split(" "), ...row }));

/** Whether a row passes `test`, or a subcommand at any depth below it does. */
export const someRow = (row: Row, test: (row: Row) => boolean): boolean =>
  test(row) || (row.commands ?? []).some((command) => someRow(command, test));

/** What is known about programs. The engine chooses the table, and passes it to the code that reads commands. */
export interface ProgramTable {
  /** `name` is in lower case, without a folder or an extension such as `.exe`. */
  rowNamed(name: string): ProgramRow | undefined;
}
