import { type CommandClass, type Consequence, distinctConsequences } from "../model/classes";
import type { CommandAnalysis, Use } from "../model/use";
import { ANY, knownPrefix, UNKNOWN, value } from "../model/value";
import type { CommandLine } from "./command-line";
import type { OptionClasses } from "./option-table";
import type { Classes } from "./row";
import type { ScannedOption } from "./scanner";
import { isBulkRemoval } from "./uses";

const INSPECT: readonly Consequence[] = [{ class: "inspect" }];
const UNKNOWN_PROGRAM: readonly Consequence[] = [{ class: "execute", says: "runs a program that pdp does not know" }];

function toConsequences(classes: Classes | undefined, says?: string): Consequence[] {
  const list = Array.isArray(classes) ? classes : classes ? [classes] : [];
  return list.map((one) => (typeof one === "string" ? { class: one, says } : one));
}

const inDoubt = (consequence: Consequence): Consequence => ({ ...consequence, uncertain: true });

/** Whether one of the options is surely in force: not switched off again, and not the value of an unknown option. */
function isSurelyOn(line: CommandLine, options: string): boolean {
  const all = line.scan.options;
  const given = line.given(options).at(-1);
  if (!given || line.scan.openOptions || !/^(?:true|1|client|server)$/.test(given.value?.text ?? "true")) return false;
  const negations = given.spellings.map((spelling) => spelling.replace(/^--/, "--no-"));
  const isNegation = ({ spellings }: ScannedOption): boolean =>
    spellings.some((spelling) => spelling.startsWith("--no-") && negations.some((name) => name.startsWith(spelling)));
  const previous = all[all.indexOf(given) - 1];
  const mayBeValue =
    previous !== undefined && !previous.roles && !previous.value && previous.position === given.position;
  return !mayBeValue && !all.some(isNegation);
}

/** After an operand, `--help` may be meant for a script or be a file's name, so there it counts only if the row says so. */
function onlyPrintsHelp(line: CommandLine): boolean {
  const { optionTable, options } = line.scan;
  if (optionTable.help !== undefined) {
    const runsOperand = line.operands.length > 0 && baseClasses(line).some((one) => one.class === "execute");
    return isSurelyOn(line, optionTable.help) && !(runsOperand && line.given(optionTable.help).at(-1)?.position);
  }
  return line.operands.length === 0 && options.length === 1 && isSurelyOn(line, "--help");
}

const onlyPrintsVersion = (line: CommandLine): boolean =>
  line.argv.length === 2 && line.scan.options.length === 1 && line.has("--version");

/** The innermost row that names a class for this command line. */
function baseClasses(line: CommandLine): Consequence[] {
  const { rows, row: innermost } = line.scan.optionTable;
  if (innermost.classAlone && line.operands.length === 0) return toConsequences(innermost.classAlone);
  for (const row of rows) {
    const classes = typeof row.class === "function" ? row.class(line) : row.class;
    if (classes) return toConsequences(classes, row.says);
  }
  return [{ class: "execute" }];
}

/** The classes of the subcommand `name`, with unknown arguments, if it stood at `position` in the argv. */
const classesOfVerb = (line: CommandLine, position: number, name: string): readonly Consequence[] =>
  line.read([...line.argv.slice(0, position), value(name), UNKNOWN]).consequences;

/** The classes of every subcommand that an unknown first operand could name, with unknown arguments. */
function classesOfUnknownVerb(line: CommandLine): Consequence[] {
  const verb = line.operands[0];
  const position = verb?.text.includes(ANY) ? line.argv.indexOf(verb) : -1;
  if (!verb || position < 0) return [];
  const names = (line.scan.optionTable.row.commands ?? []).flatMap(
    (row) => row.names.find((name) => name.startsWith(knownPrefix(verb.text))) ?? [],
  );
  return names.flatMap((name) => classesOfVerb(line, position, name));
}

/** What the command could also be, when an unknown word stands where a subcommand or an option could. */
function possibleClasses(line: CommandLine): Consequence[] {
  const { optionTable, openOptions, alternativeSubcommands } = line.scan;
  const byOptions = openOptions ? [...optionTable.classWith, ...optionTable.alsoWith] : [];
  const byOtherSubcommands = alternativeSubcommands.flatMap(({ position, name }) =>
    classesOfVerb(line, position, name),
  );
  return [
    ...classesOfUnknownVerb(line),
    ...byOtherSubcommands,
    ...byOptions.flatMap(({ classes }) => toConsequences(classes)),
  ].map(inDoubt);
}

const givenClasses = (line: CommandLine, byOptions: readonly OptionClasses[]): Classes[] =>
  byOptions.filter(({ options }) => line.has(options)).map(({ classes }) => classes);

function rowClasses(line: CommandLine, role: CommandAnalysis["role"]): Consequence[] {
  const { optionTable } = line.scan;
  const { dryRun } = optionTable.row;
  const added = givenClasses(line, optionTable.alsoWith).flatMap((classes) => toConsequences(classes));
  // A wrapper has no class of its own, since the command that it runs is judged by itself.
  if (role === "wrapper") return added;
  if (dryRun !== undefined && isSurelyOn(line, dryRun)) return [...INSPECT];
  const [replacement] = givenClasses(line, optionTable.classWith);
  return [...(replacement ? toConsequences(replacement) : baseClasses(line)), ...added, ...possibleClasses(line)];
}

export function possibleLosses(uses: readonly Use[]): Consequence[] {
  const losses = uses.filter((use) => use.kind === "loss" || (use.kind === "file" && isBulkRemoval(use, uses)));
  const uncertain = losses.every((use) => use.kind === "loss" && use.uncertain) || undefined;
  return losses.length > 0 ? [{ class: "discard", unlessSaved: true, uncertain }] : [];
}

const classesAmong = (uses: readonly Use[]): Consequence[] =>
  uses.filter((use) => use.kind === "class").map((use) => use.consequence);

/** The classes of a command whose row has no say, since its uses tell all that it does. */
export function consequencesOfUses(uses: readonly Use[], launch: CommandClass | undefined): readonly Consequence[] {
  const own = classesAmong(uses);
  return distinctConsequences([...(own.length > 0 ? own : INSPECT), ...toConsequences(launch)]);
}

/**
 * The classes of a command: those of its row, those that its uses add, and `launch`, which is the class of running
 * the very file that the command word names when that need not be the program which the row describes.
 */
export function consequencesOf(
  line: CommandLine,
  uses: readonly Use[],
  role: CommandAnalysis["role"],
  launch: CommandClass | undefined,
): readonly Consequence[] {
  if (role === "unlisted") return UNKNOWN_PROGRAM;
  const own =
    role !== "wrapper" && (onlyPrintsHelp(line) || onlyPrintsVersion(line))
      ? INSPECT
      : [...possibleLosses(uses), ...rowClasses(line, role), ...classesAmong(uses)];
  return distinctConsequences([...own, ...toConsequences(launch)]);
}
