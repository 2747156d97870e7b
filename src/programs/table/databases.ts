import type { Use } from "../../model/use";
import { derived, UNKNOWN, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { blankSeparated } from "../grammars/xargs";
import { ALL_TEXT, type ProgramRow } from "../row";
import { after, edits, inlineCode, isOpen, reads, runsScript, unresolved, writes } from "../uses";

const linesOf = (code: Value): Value[] => code.text.split("\n").map((text) => derived(code, text.trim()));

/** What a client is given to run: by argument, or else what it is fed. */
const statementsOf = (line: CommandLine, given: readonly Value[]): readonly Value[] =>
  given.length > 0 || !line.context.piped ? given : [line.context.stdin];

/** A client's file argument, where a leading `|` makes it a command. */
const fileOrPipe = (target: Value | undefined, use: typeof reads): Use[] => {
  const command = target && after(target, "|");
  return command ? runsScript(command, { stdin: UNKNOWN }) : use(target);
};

function dotCommand(command: Value): Use[] {
  const [, name = "", rest = ""] = /^\.(\w+)\s*(.*)$/s.exec(command.text) ?? [];
  const abbreviates = (names: string): boolean =>
    name.length > 1 && names.split(" ").some((full) => full.startsWith(name));
  const words = blankSeparated(rest).filter((word) => word[0] !== "-");
  const target = derived(command, rest.startsWith("|") ? rest : (words[0] ?? ""));
  if (abbreviates("shell system")) return runsScript(derived(command, rest));
  if (abbreviates("read import restore")) return fileOrPipe(target, reads);
  if (abbreviates("output once save backup clone open log")) return fileOrPipe(target, writes);
  return abbreviates("load cd archive") ? unresolved(`runs .${name}`) : [];
}

function sqliteUses(line: CommandLine): Use[] {
  const [database, ...given] = line.operands;
  const path = database && (after(database, "file:") ?? database);
  const file = path?.text.startsWith(":memory:")
    ? undefined
    : path && (path === database ? path : derived(path, path.text.replace(/\?.*/s, "")));
  const statements = [...line.values("-cmd"), ...statementsOf(line, given)];
  const named = (code: Value): Use[] =>
    [
      ...code.text.matchAll(
        /\b(readfile|writefile|attach(?: database)?|vacuum into)\s*\(?\s*(?:'([^']*)'(?!\s*\|))?/gi,
      ),
    ].flatMap(([, verb = "", name = UNKNOWN.text]) =>
      (verb.toLowerCase() === "readfile" ? reads : edits)(derived(code, name)),
    );
  return [
    ...(line.has("-readonly") ? reads : edits)(file),
    ...statements.flatMap((code) => [
      ...linesOf(code).flatMap(dotCommand),
      ...named(code),
      ...(isOpen(code) && code.text[0] === UNKNOWN.text ? unresolved("runs computed commands") : []),
    ]),
  ];
}

/** The backslash commands of psql and mysql that reach this machine. */
function clientCommands(code: Value): Use[] {
  const commands = linesOf(code).flatMap((text) => [
    ...runsScript(after(text, /^(.*\\!|system\s)\s*/)),
    ...reads(after(text, /^(\\ir?|\\include|source|\\\.)\s+/)),
    ...fileOrPipe(after(text, /^(\\o|\\w|.*\\g|tee)\s+/), writes),
    ...[...text.text.matchAll(/^\\copy\b.*\b(from|to)\s+(program\s+)?'([^']*)'/gi)].flatMap(
      ([, way, program, name = ""]) =>
        program ? runsScript(derived(text, name)) : (way?.toLowerCase() === "to" ? writes : reads)(derived(text, name)),
    ),
  ]);
  return [...inlineCode(code), ...commands];
}

export const DATABASE_ROWS: readonly ProgramRow[] = [
  {
    names: ["sqlite3", "sqlite", "duckdb"],
    syntax: "words",
    options: {
      flag: "-readonly, -header, -json, -csv, -column, -line, -batch",
      text: "-cmd -c, -separator, -nullvalue",
      read: "-init",
    },
    ...ALL_TEXT,
    uses: sqliteUses,
    examples: {
      "sqlite3 -readonly db 'select 1'": ["read db"],
      "sqlite3 :memory: '.shell date' '.once b' \"select readfile('a')\"": ["shell date", "write b", "read a"],
    },
  },
  {
    names: ["psql"],
    options: {
      text: "-c --command, -d --dbname, -h --host, -p --port, -U --username, -v --set, -F, -P",
      read: "-f --file",
      write: "-o --output, -L --log-file",
    },
    ...ALL_TEXT,
    uses: (line) =>
      (line.has("-f") ? line.values("-c") : statementsOf(line, line.values("-c"))).flatMap(clientCommands),
    examples: { "psql -d app -f a": ["read a"], "psql -c '\\! date'": ["code \\! date", "shell date"] },
  },
  {
    names: ["mysql", "mariadb"],
    options: {
      text: "-e --execute, -h --host, -u --user, -P --port, -D",
      "text?": "-p --password",
      read: "--defaults-file, --defaults-extra-file",
      write: "--tee",
    },
    ...ALL_TEXT,
    uses: (line) => statementsOf(line, line.values("-e")).flatMap(clientCommands),
    examples: { "mysql -e 'source a'": ["code source a", "read a"] },
  },
  {
    names: ["pg_dump", "pg_dumpall", "mysqldump"],
    options: { write: "--file -f --result-file" },
    ...ALL_TEXT,
    examples: { "pg_dump -f b app": ["write b"] },
  },
  {
    names: ["redis-cli"],
    options: { read: "--eval", write: "--rdb" },
    ...ALL_TEXT,
    examples: { "redis-cli get /a": [] },
  },
  {
    names: ["mongosh", "mongo"],
    options: { code: "--eval", read: "-f --file" },
    examples: { "mongosh --eval 1+1": ["code 1+1"] },
  },
];
