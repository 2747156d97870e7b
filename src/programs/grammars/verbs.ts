import type { Consequence } from "../../model/classes";
import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import { remember } from "../../util/remember";
import type { CommandLine } from "../command-line";
import { type Classes, each, type Row } from "../row";
import { addsClass, guesses, hasUnknownText } from "../uses";

export const destroys = (says: string): Consequence => ({ class: "destroy", says });
export const reveals = (says: string): Consequence => ({ class: "reveal", says });
export const publishes = (says: string): Consequence => ({ class: "publish", says });
export const executes = (says: string): Consequence => ({ class: "execute", says });

/** What is fetched into local files may be run next, as a checked-out pull request is by its tests. */
export const DOWNLOADS: Consequence = { class: "install", says: "downloads files from a service" };

/** Unlike `alsoWith`, this does not suspect every unknown word of being one of the options. */
export const skipsTlsWith = (line: CommandLine, options: string): Use[] =>
  line.has(options) ? addsClass("bypass", "does not check the server's certificate") : [];

/** Subcommands of one class whose operands are names on a service rather than files. */
export const verbs = (names: string, classes: Row["class"], row: Omit<Row, "names"> = {}): Row[] =>
  each(names, { operands: ["text..."], class: classes, ...row });

/** Subcommands that hold further subcommands, as `pr` does in `gh pr view`. */
export const groups = (names: string, commands: readonly Row[], row: Omit<Row, "names"> = {}): Row[] =>
  each(names, { operands: ["text..."], commands, ...row });

/**
 * Classes by pattern. Commas separate the patterns of one key, `*` stands for any text, and `(a|b)` for either word.
 * The first key that matches wins. A function may return undefined to leave the command to the later keys.
 */
export type ClassesByPattern = Readonly<Record<string, NonNullable<Row["class"]>>>;

/** How a program with too many commands to list names them: some groups, and then a verb, as in `compute disks list`. */
export interface Conventions {
  /** Whether more words of the command's name follow this one. The first word that is no group is the verb. */
  readonly isGroup: (word: string, before: readonly Value[]) => boolean;
  /** The whole name is one word, with colons between its parts: `apps:destroy`. Patterns still use spaces. */
  readonly joinedByColons?: boolean;
  /** The name must be complete before the command's own options begin. */
  readonly endsAtOptions?: boolean;
  /** Patterns for the whole name of a command. They come before `verbs`. */
  readonly exceptions?: ClassesByPattern;
  /** Patterns for the verb alone. */
  readonly verbs: ClassesByPattern;
}

/** For `isGroup`, in a program whose groups can be listed. Spaces separate them. */
export const isOneOf =
  (names: string) =>
  (word: string): boolean =>
    names.split(/\s+/).includes(word);

/** The classes apply when one of the options is given, and are in doubt when an unknown word could be one of them. */
export const onlyWith =
  (options: string, consequence: Consequence, otherwise: Classes) =>
  (line: CommandLine): Classes => {
    if (line.has(options)) return consequence;
    return line.scan.openOptions ? [otherwise, { ...consequence, uncertain: true }].flat() : otherwise;
  };

const ANY_VERB: Classes = [
  "change",
  ...(["publish", "destroy", "reveal"] as const).map((name) => ({ class: name, uncertain: true })),
];

const LONGEST_NAME = 12;

const compiled = new Map<string, RegExp>();

export function matchesPattern(patterns: string, text: string): boolean {
  const compile = () => new RegExp(`^(?:${patterns.replaceAll("*", ".*").replace(/,\s+/g, "|")})$`);
  return remember(compiled, patterns, compile).test(text);
}

/** The words that name the command: its groups and its verb. */
function commandName(line: CommandLine, { isGroup, joinedByColons, endsAtOptions }: Conventions): Value[] {
  const { subcommands, options } = line.scan;
  const ownOption = endsAtOptions ? options.find(({ roles, position }) => !roles && position > 0) : undefined;
  const words = [...subcommands, ...line.operands.slice(0, ownOption?.position)].slice(0, LONGEST_NAME);
  if (joinedByColons) return words.slice(0, 1);
  const verbAt = words.findIndex((word, index) => hasUnknownText(word) || !isGroup(word.text, words.slice(0, index)));
  return verbAt < 0 ? words : words.slice(0, verbAt + 1);
}

export function firstMatch(table: ClassesByPattern, text: string, line: CommandLine): Classes | undefined {
  for (const [patterns, entry] of Object.entries(table)) {
    if (!matchesPattern(patterns, text)) continue;
    const classes = typeof entry === "function" ? entry(line) : entry;
    if (classes) return classes;
  }
  return undefined;
}

/** A word after an unknown option may be that option's value, and then the real verb is some later word. */
function mayBeValue({ argv, scan }: CommandLine, word: Value): boolean {
  const previous = argv[argv.indexOf(word) - 1]?.text ?? "";
  const isUnknownOption = scan.options.some(({ roles, spellings }) => !roles && spellings.includes(previous));
  return scan.possibleValues.includes(word) || (isUnknownOption && !previous.startsWith("--no-"));
}

function classOf(line: CommandLine, conventions: Conventions): Classes {
  const name = commandName(line, conventions);
  if (name.some((word) => hasUnknownText(word) || mayBeValue(line, word))) return ANY_VERB;
  const parts = name.flatMap(({ text }) => (conventions.joinedByColons ? text.split(":") : text));
  return (
    firstMatch(conventions.exceptions ?? {}, parts.join(" "), line) ??
    firstMatch(conventions.verbs, parts.at(-1) ?? "", line) ??
    "change"
  );
}

/**
 * The part of a row that follows from a program's conventions. A verb that fits none is a `change`. The operands after
 * the command's name may be files, and `uses` adds what else is known of a command, given its name.
 */
export function byConvention(
  conventions: Conventions,
  uses?: (line: CommandLine, name: string, operands: readonly Value[]) => readonly Use[],
): Required<Pick<Row, "operands" | "uses">> & { readonly class: (line: CommandLine) => Classes } {
  return {
    class: (line) => classOf(line, conventions),
    operands: ["text..."],
    uses: (line) => {
      // A subcommand with a row of its own describes its own operands.
      if (line.scan.subcommands.length > 0 && !line.scan.optionTable.hasSubcommands) return [];
      const name = commandName(line, conventions);
      const operands = line.operands.filter((word) => !name.includes(word));
      const known = uses?.(line, name.map(({ text }) => text).join(" "), operands) ?? [];
      const isKnown = (word: Value): boolean =>
        known.some((use) => ("path" in use && use.path === word) || ("argv" in use && use.argv.includes(word)));
      // The values of unknown options are guessed at for every program, so they are not repeated here.
      const others = operands.filter((word) => !isKnown(word) && !line.scan.possibleValues.includes(word));
      return [...known, ...others.flatMap(guesses)];
    },
  };
}

/** The value of each `key=value` with such a key in a list like `type=bind,src=./data`. */
export function listValues(list: Value, key: RegExp): Value[] {
  return list.text.split(",").flatMap((pair) => {
    const equals = pair.indexOf("=");
    return equals > 0 && key.test(pair.slice(0, equals)) ? derived(list, pair.slice(equals + 1)) : [];
  });
}
