// The text that a database client is given, and the uses of the SQL in it.
import { analyseSql } from "../../../languages/sql";
import type { SqlDialect } from "../../../languages/sql/dialects";
import type { NamedResource } from "../../../languages/sql/files";
import type { ClientReader } from "../../../languages/sql/statements";
import type { Consequence } from "../../../model/classes";
import type { Use } from "../../../model/use";
import { derived, UNKNOWN, type Value } from "../../../model/value";
import type { CommandLine } from "../../command-line";
import { afterPrefix, contacts, edits, isStdin, isUrl, localUrl, reads, runsScript, writes } from "../../uses";

export const SESSION: Consequence = { class: "execute", says: "opens a session that takes any statement" };

export const asUses = (consequences: readonly Consequence[]): Use[] =>
  consequences.map((consequence) => ({ kind: "class", consequence }));

/** What the standard input may hold. There is nothing when it is the terminal. */
export function inputTexts({ context }: CommandLine): readonly Value[] {
  if (context.stdinFile) return context.possibleTexts(context.stdinFile);
  return context.piped ? [context.stdin] : [];
}

export const fileTexts = (line: CommandLine, path: Value): readonly Value[] =>
  isStdin(path) ? (line.context.piped ? inputTexts(line) : [UNKNOWN]) : line.context.possibleTexts(path);

/** A client's file argument, where a leading `|` makes it a command. */
export function fileOrPipe(line: CommandLine, target: Value, use: typeof reads): Use[] {
  const command = afterPrefix(target, "|");
  return command ? runsScript(command, { stdin: UNKNOWN }) : use(withHome(line, target));
}

/** Clients expand a leading `~` themselves. */
export const withHome = ({ context }: CommandLine, path: Value): Value =>
  derived(
    path,
    path.text.replace(/^~(?=\/|$)/, () => context.home),
  );

function resourceUses(line: CommandLine, code: Value, { text, use }: NamedResource): Use[] {
  const word = withHome(line, derived(code, text));
  if (use === "program") return runsScript(word, { stdin: UNKNOWN });
  const access = use === "read" ? use : "write";
  if (isUrl(word) && !/^file:/i.test(text)) return contacts(word, text.includes(UNKNOWN.text) ? "write" : access);
  if (/^file:\//i.test(text)) return localUrl(word, access);
  const wildcard = word.text.search(/[*?[]/);
  if (use !== "read" || wildcard < 0) return { read: reads, write: writes, both: edits }[use](word);
  // DuckDB expands patterns. Only the last part of one narrows the walk here.
  const folder = word.text.slice(0, word.text.lastIndexOf("/", wildcard) + 1) || ".";
  if (word.text.includes("..", wildcard)) return reads(UNKNOWN);
  return reads(derived(code, folder), {
    select: { on: "name", pattern: word.text.replace(/^.*\//s, "") },
    followsLinks: true,
  });
}

/** The classes, files and hosts of SQL text. `client` takes out the commands of the program that sends it. */
export function sqlUses(line: CommandLine, code: Value, dialect: SqlDialect, client?: ClientReader): Use[] {
  const { consequences, resources } = analyseSql(code.text, dialect, client);
  return [...resources.flatMap((resource) => resourceUses(line, code, resource)), ...asUses(consequences)];
}

/** The statements in the options that `text` lists, and in the files that those in `file` name. */
export const givenTexts = (line: CommandLine, text: string, file = ""): Value[] => [
  ...line.values(text),
  ...line.values(file).flatMap((path) => fileTexts(line, path)),
];

/** `texts`, or the standard input when there are none. */
export const orInput = (line: CommandLine, texts: readonly Value[]): readonly Value[] =>
  texts.length > 0 ? texts : inputTexts(line);

/** The classes of SQL that a cloud's tool passes on. With none given, it comes from a prompt. */
export function sqlClasses(texts: readonly Value[], dialect: SqlDialect): Consequence[] {
  const found = texts.flatMap(({ text }) => analyseSql(text, dialect).consequences);
  return texts.length === 0 ? [SESSION] : [...found, { class: "query" }];
}

/** Reads one text of a client. `include` gives the uses of running a file that the text names. */
export type ScriptReader = (line: CommandLine, code: Value, include: (path: Value) => Use[]) => Use[];

const MOST_INCLUDED_FILES = 32;

/** The uses of a client's texts and of the files that they include. With no text, the client waits for statements. */
export function scriptUses(line: CommandLine, texts: readonly Value[], read: ScriptReader): Use[] {
  let included = 0;
  const readAll = (codes: readonly Value[]): Use[] => codes.flatMap((code) => read(line, code, include));
  const include = (path: Value): Use[] => [
    ...reads(path),
    ...readAll(++included > MOST_INCLUDED_FILES ? [UNKNOWN] : fileTexts(line, path)),
  ];
  const uses = texts.length === 0 ? asUses([SESSION]) : readAll(texts);
  // An unknown word could be an option that gives more of them.
  return line.scan.openOptions && line.argv.some(mayBeOption) ? [...uses, ...readAll([UNKNOWN])] : uses;
}

/** A variable that is named for a connection holds one. */
const mayBeOption = ({ text, taint, splits }: Value): boolean =>
  (splits ? text.includes(UNKNOWN.text) : /^-*\ufdd0/.test(text)) &&
  !taint?.every((name) =>
    /(?:URL|URI|DSN|DB|DATABASE|NAME|HOST|PORT|USER|USERNAME|PASSWORD|PASS|CONN\w*)$/i.test(name),
  );
