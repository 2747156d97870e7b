// The mysql client's own commands, which have a long and a short form: `system ls`, `\! ls`.
import { matchAt } from "../../../languages/sql/statements";
import type { Use } from "../../../model/use";
import { derived, UNKNOWN, type Value } from "../../../model/value";
import type { CommandLine } from "../../command-line";
import { addsClass, runsScript, writes } from "../../uses";
import { hostUses, serverUses } from "./connections";
import { orInput, type ScriptReader, scriptUses, sqlUses, withHome } from "./input";

const LONG_NAMES: Readonly<Record<string, string>> = {
  "!": "system",
  ".": "source",
  T: "tee",
  P: "pager",
  r: "connect",
  d: "delimiter",
  s: "status",
  q: "quit",
  u: "use",
};
const NAMED_COMMAND = /(?:system|source|tee|pager|connect|delimiter|edit|status|quit|exit|use|help)(?=[\s;]|$)/iy;
const REST_OF_LINE = /[^\n]*/y;
const UP_TO_SEMICOLON = /[^\n;\\]*/y;

function commandUses(line: CommandLine, name: string, argument: Value, include: (path: Value) => Use[]): Use[] {
  const path = withHome(line, derived(argument, argument.text.replace(/^(['"`])(.*)\1$/, "$2")));
  if (name === "system" || name === "pager") return runsScript(argument, { stdin: UNKNOWN });
  if (name === "source") return include(path);
  if (name === "tee") return writes(path);
  if (name === "connect") return hostUses(derived(argument, argument.text.split(/\s+/)[1] ?? ""));
  // With another delimiter, statements no longer end where pdp sees them end.
  if (name === "delimiter") return addsClass("change", "runs SQL that pdp cannot read");
  const isHarmless = /^(?:status|quit|exit|use|help|[gGc])$/.test(name) && !/['"`]/.test(path.text);
  return isHarmless ? [] : addsClass("execute", "runs a mysql command that pdp does not read");
}

const readMysql: ScriptReader = (line, code, include) => {
  // Keyed by position, since the text may be read more than once.
  const commands = new Map<number, { name: string; argument: Value }>();
  const uses = sqlUses(line, code, "mysql", (text, at, pending) => {
    const letter = text[at] === "\\" && text[at + 1] !== "N" ? text.charAt(at + 1) : undefined;
    const typed =
      letter === undefined ? (pending.length === 0 ? matchAt(NAMED_COMMAND, text, at) : undefined) : `\\${letter}`;
    if (typed === undefined) return undefined;
    const name = letter === undefined ? typed.toLowerCase() : (LONG_NAMES[letter] ?? letter);
    const start = at + typed.length;
    const takesNothing = /^(?:.|status|quit|exit)$/s.test(name);
    const argument = takesNothing ? "" : (matchAt(UP_TO_SEMICOLON, text, start) ?? "");
    // The shell is given the whole line, and the client may still go on after a semicolon in it.
    const whole = /^(?:system|pager)$/.test(name) ? (matchAt(REST_OF_LINE, text, start) ?? "") : argument;
    commands.set(at, { name, argument: derived(code, whole.trim()) });
    return { end: start + argument.length, endsStatement: /^[gGc]$/.test(name) };
  });
  return [
    ...[...commands.values()].flatMap(({ name, argument }) => commandUses(line, name, argument, include)),
    ...uses,
  ];
};

export const mysqlServerUses = (line: CommandLine): Use[] => [
  ...serverUses(line, "-h", "-P"),
  ...line.values("--init-command --init-command-add").flatMap((code) => sqlUses(line, code, "mysql")),
];

export function mysqlUses(line: CommandLine): Use[] {
  const given = line.values("-e");
  // Several `-e` are joined into one text.
  const texts = given.length > 1 ? [derived(given[0] ?? UNKNOWN, given.map(({ text }) => text).join(" "))] : given;
  // These change where its own commands start and where statements end.
  const unread = line.has("-G --delimiter") ? addsClass("execute") : [];
  return [...mysqlServerUses(line), ...unread, ...scriptUses(line, orInput(line, texts), readMysql)];
}
