// psql's backslash commands and variables.
import { UNREADABLE_SQL } from "../../../languages/sql/classify";
import { type ClientText, matchAt, outline, type Statement } from "../../../languages/sql/statements";
import type { Use } from "../../../model/use";
import { ANY, derived, UNKNOWN, type Value } from "../../../model/value";
import type { CommandLine } from "../../command-line";
import { addsClass, reads, runsScript, showsVariable, writes } from "../../uses";
import { connectionUses, hostUses, serverUses } from "./connections";
import { asUses, fileOrPipe, givenTexts, orInput, type ScriptReader, scriptUses, sqlUses, withHome } from "./input";

const NAME = /\\[^\s\\]*/y;
const REST_OF_LINE = /[^\n]*/y;
/** Arguments end at the next backslash outside quotes, which starts another command. */
const ARGUMENTS = /(?:'(?:\\.|[^'\\\n])*'?|"[^"\n]*"?|`[^`\n]*`?|[^\\\n'"`])*/y;
const VARIABLE = /(?<!:):[A-Za-z_\u0080-\uffff{][\w\u0080-\uffff]*|(?<![:\d]):\d\w*(?![\w\]])/y;
const COPIED_DATA = /.*?(?:\n\\\.\r?(?:\n|$)|$)/sy;

const TAKES_WHOLE_LINE = /^(?:!|copy|[es][fv]\+?|h|help)$/;
const SENDS = /^(?:g|gx|gset|gdesc|gexec|watch|crosstabview|r|reset|;)$/;
const ONLY_SHOWS =
  /^(?:d[A-Za-z]*[+x]*|l(?:ist)?[+x]*|z|s[fv]\+?|conninfo|copyright|errverbose|echo|qecho|warn|timing|x|a|t|T|H|C|f|pset|h|help|\?|p|print|q|quit|set|unset|gset|gdesc|watch|crosstabview|r|reset|if|elif|else|endif|lo_list\+?|restrict|unrestrict|;|)$/;

interface Command {
  readonly name: string;
  readonly argument: string;
}

function commandAt(text: string, at: number): Command & ClientText {
  if (text[at + 1] === "\\" || text[at + 1] === ";")
    return { name: text[at + 1] === ";" ? ";" : "", argument: "", end: at + 2, endsStatement: text[at + 1] === ";" };
  const name = (matchAt(NAME, text, at) ?? "").slice(1);
  const start = at + 1 + name.length;
  const line = matchAt(REST_OF_LINE, text, start) ?? "";
  const argument = TAKES_WHOLE_LINE.test(name) || /^\s*\|/.test(line) ? line : (matchAt(ARGUMENTS, text, start) ?? "");
  return { name, argument: argument.trim(), end: start + argument.length, endsStatement: SENDS.test(name) };
}

/** An argument's text. A variable, a command's output or an escape in it is unknown. */
const unquoted = (argument: string): string =>
  /[:`\\]/.test(argument) ? ANY : argument.replace(/'([^']*)'/g, "$1").replace(/\s*;+$/, "");

/** `\copy` is SQL's `COPY` with files on this side, whose names need no quotes. */
function copyUses(line: CommandLine, argument: Value): Use[] {
  const [, source = "", way = "", program, quoted, plain] =
    /^(.*)\b(from|to)\s+(program\s*)?(?:'((?:''|[^'])*)'|([^\s;'()]+))[^()]*(?:\([^()]*\))?[\s;]*$/is.exec(
      argument.text,
    ) ?? [];
  if (way === "") return asUses(UNREADABLE_SQL);
  const target = derived(argument, quoted?.replaceAll("''", "'") ?? plain ?? "");
  const exports = way.toLowerCase() === "to";
  const isStream = quoted === undefined && /^p?std(?:in|out)$/i.test(target.text);
  const rest = argument.text.slice(source.length).replace(/^\w+\s+(?:program\s*)?(?:'(?:''|[^'])*'|[^\s;]+)/i, "");
  const local = program
    ? runsScript(target, { stdin: UNKNOWN })
    : isStream
      ? []
      : (exports ? writes : reads)(withHome(line, target));
  return [
    ...local,
    ...sqlUses(line, derived(argument, `copy ${source} ${exports ? "to stdout" : "from stdin"} ${rest}`), "postgres"),
  ];
}

function commandUses(
  line: CommandLine,
  code: Value,
  { name, argument }: Command,
  include: (path: Value) => Use[],
): Use[] {
  const word = (text: string): Value => derived(code, text);
  if (name === "!") return runsScript(argument === "" ? UNKNOWN : word(argument));
  if (name === "copy") return copyUses(line, word(argument));
  const substituted = [...argument.matchAll(/`([^`]*)`?/g)].flatMap(([, command = ""]) =>
    runsScript(word(command.replace(/:['"]?\w+['"]?/g, ANY))),
  );
  const target = argument.replace(/^\([^)]*\)\s*/, "");
  const path = withHome(line, word(unquoted(target)));
  const own = (): Use[] => {
    if (ONLY_SHOWS.test(name)) return [];
    if (/^(?:o|out|g|gx|w|write|s)$/.test(name))
      return fileOrPipe(line, target[0] === "|" ? word(target) : path, writes);
    if (/^(?:i|include)$/.test(name)) return include(path);
    // Its path starts at the including file's folder, which is not followed.
    if (/^(?:ir|include_relative)$/.test(name)) return [...reads(path), ...asUses(UNREADABLE_SQL)];
    if (name === "getenv") return showsVariable(word(argument.split(/\s+/)[1] ?? ANY));
    if (name === "gexec") return asUses(UNREADABLE_SQL);
    if (name === "lo_import") return [...reads(path), ...addsClass("change")];
    if (name === "lo_export") return writes(withHome(line, word(unquoted(argument.replace(/^\S+\s*/, "")))));
    if (name === "c" || name === "connect") {
      const [, , host, port] = argument.split(/\s+/).map((part) => (part === "-" ? undefined : word(unquoted(part))));
      return /[=:`]/.test(argument)
        ? connectionUses(
            word(
              /^['"]?postgres/.test(argument) || !/[:`]/.test(argument) ? argument.replace(/^['"]|['"]$/g, "") : ANY,
            ),
          )
        : hostUses(host, port);
    }
    return addsClass("execute", "runs a psql command that pdp does not read");
  };
  return [...substituted, ...own()];
}

const copiesFromInput = (statement: Statement): boolean =>
  statement[0]?.text === "copy" && /\bfrom stdin\b/.test(outline(statement));

export const readPsql: ScriptReader = (line, code, include) => {
  // Keyed by position, since the text may be read more than once.
  const commands = new Map<number, Command>();
  let copied: Statement | undefined;
  const uses = sqlUses(line, code, "postgres", (text, at, pending, previous) => {
    if (pending.length === 0 && previous !== copied && copiesFromInput(previous) && text[at - 1] === "\n") {
      copied = previous;
      const end = at - 1 + (matchAt(COPIED_DATA, text, at - 1) ?? "").length;
      // Without the line that ends the rows, what follows may be statements after all.
      if (/\\\.\s*$/.test(text.slice(at - 1, end))) return { end };
    }
    const variable = text[at] === ":" ? matchAt(VARIABLE, text, at) : undefined;
    if (variable) return { end: at + variable.length, isReplaced: true };
    if (text[at] !== "\\") return undefined;
    const command = commandAt(text, at);
    commands.set(at, command);
    return command;
  });
  return [...[...commands.values()].flatMap((command) => commandUses(line, code, command, include)), ...uses];
};

/** The options that all of PostgreSQL's programs take. `database` is the operand that names one, if there is such. */
export const postgresServerUses = (line: CommandLine, database?: Value): Use[] => [
  ...serverUses(line, "-h", "-p"),
  ...[...line.values("--dbname --maintenance-db"), database].flatMap(connectionUses),
];

export function psqlUses(line: CommandLine): Use[] {
  const texts = orInput(line, givenTexts(line, "-c", "-f"));
  return [
    ...postgresServerUses(line, line.operands[0]),
    // With `-S`, the end of a line also ends a statement.
    ...(line.has("-S") ? asUses(UNREADABLE_SQL) : []),
    ...line.values("-o").flatMap((target) => fileOrPipe(line, target, writes)),
    ...(line.has("-l") && texts.length === 0 ? [] : scriptUses(line, texts, readPsql)),
  ];
}
