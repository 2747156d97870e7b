// The dot commands of SQLite's shell, which DuckDB's is made from.
import type { SqlDialect } from "../../../languages/sql/dialects";
import { matchAt } from "../../../languages/sql/statements";
import type { Use } from "../../../model/use";
import { ANY, derived, UNKNOWN, type Value } from "../../../model/value";
import type { CommandLine } from "../../command-line";
import { addsClass, afterPrefix, edits, isUrl, reads, runsScript, unresolved, writes } from "../../uses";
import { fileOrPipe, givenTexts, orInput, type ScriptReader, scriptUses, sqlUses, withHome } from "./input";

const REST_OF_LINE = /[^\n]*/y;
/** A line of just `go` or `/` ends a statement. */
const TERMINATOR = /(?<=(?:^|\n)[ \t]*)(?:go|\/)[ \t\r]*(?:--[^\n]*|\/\*[^\n]*\*\/[ \t\r]*)?(?=\n|$)/iy;

const ONLY_SHOWS = `tables schema fullschema indexes indices databases dbinfo dump headers mode width separator nullvalue
  print show stats timer timeout echo eqp explain changes bail help quit exit version sha3sum lint maxrows maxwidth`;

function dotCommandUses(line: CommandLine, command: Value, include: (path: Value) => Use[]): Use[] {
  const [, name = "", rest = ""] = /^\.\s*(\S*)\s*(.*)$/s.exec(command.text.trim()) ?? [];
  // The shell takes any start of a name. Shorter ones than these may be meant for another command.
  const isOneOf = (names: string, shortest = 3): boolean =>
    names.split(/\s+/).some((full) => full === name || (name.length >= shortest && full.startsWith(name)));
  const words = (rest.match(/'[^']*'|"(?:\\.|[^"\\])*"|\S+/g) ?? []).map((word) =>
    word[0] !== "'" && word.includes("\\") ? ANY : word.replace(/^(['"])(.*)\1$/s, "$2"),
  );
  const operands = words.filter(
    (word, at) => word[0] !== "-" && !/^--(?:skip|schema|maxsize)$/.test(words[at - 1] ?? ""),
  );
  const [first, last] = [operands[0], operands.at(-1)].map((text) => derived(command, text ?? "")) as [Value, Value];
  const target = first.text[0] === "|" ? derived(command, operands.join(" ")) : first;
  const opensProgram = words.some((word) => /^--?[exw]$/.test(word));

  if (isOneOf("shell system", 2))
    return runsScript(derived(command, words.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ")));
  if (isOneOf(ONLY_SHOWS) || /^(?:q|ta|h|m)$/.test(name)) return [];
  if (isOneOf("read"))
    return target.text[0] === "|"
      ? [...fileOrPipe(line, target, reads), ...include(UNKNOWN).filter(isClass)]
      : include(withHome(line, first));
  if (isOneOf("output once log trace", 1) && !opensProgram && !isOneOf("open", 2))
    return /^(?:stdout|stderr|off|on)$/.test(target.text) ? [] : fileOrPipe(line, target, writes);
  if (isOneOf("backup save clone")) return writes(withHome(line, last));
  if (isOneOf("import")) return [...fileOrPipe(line, target, reads), ...addsClass("change", "changes a database")];
  if (isOneOf("restore"))
    return [...reads(withHome(line, last)), ...addsClass("destroy", "overwrites a database with a backup")];
  if (isOneOf("open", 2))
    return [
      ...edits(databaseFile(line, last)),
      ...(words.includes("--new") || words.includes("-new") ? addsClass("destroy", "empties a database") : []),
    ];
  return [...unresolved("runs a dot command that pdp does not read"), ...addsClass("execute")];
}

const isClass = (use: Use): boolean => use.kind === "class";

const readerOf =
  (dialect: SqlDialect): ScriptReader =>
  (line, code, include) => {
    const commands: Value[] = [];
    const uses = sqlUses(line, code, dialect, (text, at, pending) => {
      const terminator = /[gG/]/.test(text.charAt(at)) ? matchAt(TERMINATOR, text, at) : undefined;
      if (terminator) return { end: at + terminator.length, endsStatement: true };
      if (pending.length > 0 || (text[at] !== "." && text[at] !== "#")) return undefined;
      const command = matchAt(REST_OF_LINE, text, at) ?? "";
      if (text[at] === ".") commands.push(derived(code, command));
      // Anywhere but at the very start of a line, versions differ on whether it is SQL.
      return { end: at + command.length, isReplaced: at > 0 && text[at - 1] !== "\n" && /[;'"]/.test(command) };
    });
    return [...commands.flatMap((command) => dotCommandUses(line, command, include)), ...uses];
  };

function databaseFile(line: CommandLine, name: Value | undefined): Value | undefined {
  const uri = name && afterPrefix(name, /^file:(?:\/\/[^/]*)?/);
  const path = uri ? derived(uri, uri.text.replace(/[?#].*/s, "").replace(/%.*/s, ANY)) : name;
  return !path || path.text.startsWith(":memory:") || isUrl(path) ? undefined : withHome(line, path);
}

export const sqliteUses =
  (dialect: SqlDialect) =>
  (line: CommandLine): Use[] => {
    if (line.argv.length === 2 && line.has("-version -help")) return [];
    const [database, ...operands] = line.operands;
    const given = [...operands, ...givenTexts(line, "-c", "-f")];
    const first = givenTexts(line, "-cmd", "-init");
    const read = readerOf(dialect);
    const uses = [
      ...(first.length > 0 ? scriptUses(line, first, read) : []),
      ...scriptUses(line, orInput(line, given), read),
    ];
    const file = databaseFile(line, database);
    const onlyReads = uses.every((use) => use.kind !== "class" || use.consequence.class === "query");
    return [...(line.has("-readonly") || onlyReads ? reads : edits)(file), ...uses];
  };
