import { LIMITS, LimitExceeded } from "../../model/limits";
import type { Use } from "../../model/use";
import { ANY, derived, UNKNOWN, UNKNOWN_WORDS, type Value, value } from "../../model/value";
import { singleQuoted } from "../../util/quote";
import type { CommandLine } from "../command-line";
import { quotesShellCode } from "../roles";
import { hasUnknownText, isStdin, runs, runsScript, unresolved } from "../uses";

const ESCAPES: Readonly<Record<string, string>> = { "\\n": "\n", "\\t": "\t", "\\0": "\0", "\\\\": "\\" };
const QUOTED = /"([^"\n]*)"|'([^'\n]*)'|\\(.)/gs;
const WORD = /("[^"\n]*"|'[^'\n]*'|\\.|[^ \t\n])+/gs;

/** Splits at blanks, honouring quotes and backslashes as xargs and `env -S` do. */
export const blankSeparated = (text: string): string[] => (text.match(WORD) ?? []).map(unquoted);

const unquoted = (text: string): string => text.replace(QUOTED, "$1$2$3");

/** The input as items, in the groups that `-L` counts. Undefined when it is not known. */
function linesOf(line: CommandLine, wholeLines: boolean): string[][] | undefined {
  const { stdin } = line.context;
  if (hasUnknownText(stdin) || line.has("-E -e") || !line.values("-a").every(isStdin)) return undefined;
  const given = line.given("-0 -d").at(-1);
  if (given) {
    const delimiter = given.value ? (ESCAPES[given.value.text] ?? given.value.text) : "\0";
    if (delimiter.length !== 1 || given.value?.known === false) return undefined;
    const items = stdin.text.split(delimiter);
    return (items.at(-1) === "" ? items.slice(0, -1) : items).map((item) => [item]);
  }
  const lines = stdin.text.split("\n").filter((text) => text.trim() !== "");
  const beforeNul = (text: string): string => text.split("\0", 1)[0] ?? "";
  return lines.map((text) => (wholeLines ? [unquoted(text.trimStart())] : blankSeparated(text)).map(beforeNul));
}

function groupsOf<Item>(items: readonly Item[], size = items.length): Item[][] {
  const step = Math.max(size, 1);
  return Array.from({ length: Math.ceil(items.length / step) }, (_, at) => items.slice(at * step, (at + 1) * step));
}

const replaced = (words: readonly Value[], marker: string | RegExp, item: string): Value[] =>
  words.map((word) => {
    const text = word.text.replaceAll(marker, () => item);
    return text === word.text ? word : derived(word, text);
  });

export function xargsUses(line: CommandLine): Use[] {
  const command = line.operands.length > 0 ? line.operands : [value("echo")];
  // xargs keeps its input to itself, unless the items come from a file.
  const how = line.has("-a") ? {} : { stdin: value("") };
  const replace = line.given("-I -i -J").at(-1);
  const lines = linesOf(line, replace !== undefined);
  if ((lines?.flat().length ?? 0) > LIMITS.words) throw new LimitExceeded("too many words for xargs");
  if (replace) {
    const marker = replace.value ?? value("{}");
    if (!marker.known) return [...runs(command, how), ...unresolved("fills in a computed placeholder")];
    const items = lines?.flat() ?? [ANY];
    const filled = (items.length > 0 ? items : [marker.text]).map((item) => replaced(command, marker.text, item));
    // A later -n or -L cancels the replacing, and the items are appended again.
    const cancelled = line.given("-I -i -J -n -L -l").at(-1) !== replace && line.count("-n") !== 1;
    return [...filled, ...(cancelled ? [[...command, UNKNOWN_WORDS]] : [])].flatMap((argv) => runs(argv, how));
  }
  if (!lines) return runs([...command, UNKNOWN_WORDS], how);
  const lineCount = line.has("-L -l") ? (line.count("-L -l") ?? 1) : undefined;
  const batches = lineCount
    ? groupsOf(lines, lineCount).map((group) => group.flat())
    : groupsOf(lines.flat(), line.count("-n"));
  const asWord = (item: string): Value => ({ ...value(item), splits: !value(item).known });
  return (batches.length > 0 ? batches : [[]]).flatMap((batch) => runs([...command, ...batch.map(asWord)], how));
}

const PLACEHOLDER = /\{\d*(\.|\/|\/\/|\/\.)?\}/g;

/** GNU parallel joins its command into shell code, and quotes each item into it. */
export const parallelUses = (line: CommandLine): Use[] => [
  ...jobsOf(line, line.has("-q")),
  ...(!line.has("-q") && quotesShellCode(line.operands) ? jobsOf(line, true) : []),
];

function jobsOf(line: CommandLine, keepsQuotes: boolean): Use[] {
  const { operands } = line;
  const separators = operands.filter((word) => /^::::?\+?$/.test(word.text));
  const end = separators[0] ? operands.indexOf(separators[0]) : operands.length;
  const words = operands.slice(0, end).map((word) => (keepsQuotes ? singleQuoted(word.text) : word.text));
  const marker = line.last("-I")?.text;
  const template = marker ? words.join(" ").replaceAll(marker, "{}") : words.join(" ");
  if (template.includes("{=")) return unresolved("runs Perl code on its items");

  const fromFiles = separators.some((word) => word.text.startsWith("::::"));
  const listed = operands.slice(end).filter((word) => !separators.includes(word));
  const known = separators.length > 0 ? listed.map((word) => word.text) : linesOf(line, true)?.flat();
  const items = fromFiles || !known ? [ANY] : known;
  const how = { stdin: UNKNOWN, remote: line.has("-S") };
  const files: Use[] = fromFiles ? listed.map((path) => ({ kind: "file", path, access: "read" })) : [];
  if (template === "") return [...files, ...items.flatMap((item) => runsScript(value(item), how))];

  // With several sources or several items a job, any of them may stand together.
  const together = separators.length > 1 || line.has("-X -m -n -N --xargs");
  const jobs = together ? [items.map(singleQuoted).join(" ")] : items.map(singleQuoted);
  const fill = (job: string): string =>
    template.search(PLACEHOLDER) < 0
      ? `${template} ${job}`
      : template.replace(PLACEHOLDER, (_, part) => (part ? singleQuoted(ANY) : job));
  return [...files, ...(jobs.length > 0 ? jobs : [""]).flatMap((job) => runsScript(value(fill(job)), how))];
}
