import type { CommandClass, Consequence } from "../model/classes";
import type { CommandAnalysis, CommandContext, Use } from "../model/use";
import type { Value } from "../model/value";
import { isSystemProgram } from "../paths/system-program";
import { remember } from "../util/remember";
import { consequencesOf, consequencesOfUses } from "./classify";
import { CommandLine } from "./command-line";
import { OptionTable } from "./option-table";
import { usesOf } from "./reading";
import { GNU_PREFIXED, otherNamesOf, otherOperandsOf } from "./respellings";
import { ALL_TEXT, type ProgramRow, type ProgramTable, type Row } from "./row";
import { scan } from "./scanner";
import { READ_SCRIPT, scriptStartedBy } from "./script-files";
import { isInToolFolder } from "./tool-folders";

const UNLISTED = new OptionTable({
  names: [],
  syntax: "exact",
  options: { use: "--env-file" },
  writesWorkingFolder: true,
});
/** A shell script that pdp reads. What it does with its arguments follows from its commands. */
const SCRIPT = new OptionTable({ names: [], syntax: "exact", ...ALL_TEXT, class: READ_SCRIPT });
const MOST_REMEMBERED = 1000;

/** Also finds `python3.12`, `gcc-14`, `node.exe`, and GNU's tools under a `g`, as macOS installs them. */
export function findRow(name: string, table: ProgramTable): ProgramRow | undefined {
  return (
    table.rowNamed(name) ??
    table.rowNamed(name.replace(/(?<=^(?:python|pypy|pip|ruby|perl|php|lua|node|g?cc|g\+\+|clang\+*))-?[\d.]+$/, "")) ??
    (GNU_PREFIXED.test(name) ? table.rowNamed(name.slice(1)) : undefined)
  );
}

/** Folds case, since macOS and Windows run `GIT` as `git`. */
const programName = (path: string): string =>
  path
    .slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, "");

/** What a command word says of its program. */
interface NamedProgram {
  readonly program: string;
  readonly otherNames: readonly string[];
  readonly optionTable: OptionTable;
  /** A bare name or a system's own program, rather than any file of that name. */
  readonly isInstalled: boolean;
  /** The class of running this very file, when it need not be the program that its name suggests. */
  readonly launch: CommandClass | undefined;
}

const classOfFile = (path: string, row: ProgramRow | undefined): CommandClass =>
  row?.shipsInProject || isInToolFolder(path) ? "build" : "execute";

const namedByTable = new WeakMap<ProgramTable, Map<string, NamedProgram>>();

function programAt(path: string, table: ProgramTable): NamedProgram {
  const named = remember(namedByTable, table, () => new Map<string, NamedProgram>());
  if (named.size > MOST_REMEMBERED) named.clear();
  return remember(named, path, () => {
    const program = programName(path);
    const row = findRow(program, table);
    const isBare = path !== "" && !path.includes("/") && !path.includes("\\");
    const isInstalled = isBare || isSystemProgram(path);
    const launch = isInstalled ? undefined : classOfFile(path, row);
    const optionTable = row ? new OptionTable(row) : UNLISTED;
    return { program, otherNames: otherNamesOf(program), optionTable, isInstalled, launch };
  });
}

/** What a command does with its arguments. It knows the disk only through `context`. */
export function readCommand(argv: readonly Value[], context: CommandContext, table: ProgramTable): CommandAnalysis {
  const named = programAt(argv[0]?.text ?? "", table);
  const script = named.launch === "execute" ? scriptStartedBy(argv, context) : undefined;
  const { program, optionTable, isInstalled, launch } = script?.isSure
    ? { ...named, optionTable: SCRIPT, launch: undefined }
    : named;
  const scanned = scan(argv, optionTable);
  const line = new CommandLine(program, argv, scanned, context, (words, inner) => readCommand(words, inner, table));
  const { options, subcommands, operands, openOptions, plain } = scanned;
  const { row, writesWorkingFolder } = scanned.optionTable;
  const inlineCode = row.inlineCode?.(line);
  const uses = [...(inlineCode ?? usesOf(line)), ...(script ? [script.use] : [])];
  const role = optionTable === UNLISTED ? "unlisted" : roleOf(row, uses, isInstalled);
  const consequences = inlineCode ? consequencesOfUses(uses, launch) : consequencesOf(line, uses, role, launch);
  const isFullyRead = consequences.includes(READ_SCRIPT) || inlineCode?.every(({ kind }) => kind !== "code") === true;
  return {
    uses: consequences.some(changesService) ? uses.map(asWrite) : uses,
    plain,
    arguments: {
      options: row.impliedOptions ? [...options, ...row.impliedOptions(line)] : options,
      operands: subcommands.length > 0 ? [...subcommands, ...operands] : operands,
      subcommandCount: subcommands.length,
      openOptions,
    },
    consequences,
    equivalents: scanned.optionTable.rows.flatMap(({ equivalents }) => equivalents?.(line) ?? []),
    otherNames: named.otherNames,
    otherOperands: otherOperandsOf(line, uses),
    script: row.runsScriptUnless === undefined || line.has(row.runsScriptUnless) ? undefined : operands,
    role,
    printsOnFailure: context.captured && isInstalled ? row.printsOnFailure : undefined,
    keepsFolderUnchanged: isFullyRead || (isInstalled && (role === "wrapper" || !writesWorkingFolder)),
    readsBytes: row.readsBytes?.(line) ?? false,
    prints: context.captured && isInstalled && role !== "wrapper" ? row.prints?.(line) : undefined,
  };
}

const CHANGES_SERVICE: ReadonlySet<CommandClass> = new Set(["change", "publish", "destroy"]);
const changesService = (consequence: Consequence): boolean => CHANGES_SERVICE.has(consequence.class);

/** A command that changes a service writes to the hosts that it names, as `kubectl delete --server URL` does. */
const asWrite = (use: Use): Use => (use.kind === "network" ? { ...use, access: "write" } : use);

/** A file such as `./env` only has a wrapper's name, so it needs a rule of its own. */
function roleOf(row: Row, uses: readonly Use[], isInstalled: boolean): CommandAnalysis["role"] {
  if (row.role !== "wrapper") return row.role ?? "program";
  const wraps = uses.some((use) => use.kind === "command" || use.kind === "script");
  return wraps && isInstalled && !uses.some((use) => use.kind === "scriptFile") ? "wrapper" : "program";
}
