import type { Reading, Surroundings, Use } from "../model/use";
import type { Value } from "../model/value";
import { CommandLine } from "./command-line";
import { usesOf } from "./reading";
import type { ProgramRow, Row } from "./row";
import { scan } from "./scanner";
import { rowNamed } from "./table";

export { ROWS } from "./table";

const UNLISTED: Row = { names: [], syntax: "exact", writesHere: true };

/** A bare name, or one in a folder that only an administrator writes to. */
const INSTALLED = /^((\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/)?[^/\\]+$/;

/** Also finds `python3.12`, `gcc-14`, `node.exe`, and GNU's tools under a `g`, as macOS installs them. */
function findRow(name: string): ProgramRow | undefined {
  return (
    rowNamed(name) ??
    rowNamed(name.replace(/(?<=^(?:python|pypy|pip|ruby|perl|php|lua|node|g?cc|g\+\+|clang\+*))-?[\d.]+$/, "")) ??
    (GNU_PREFIXED.test(name) ? rowNamed(name.slice(1)) : undefined)
  );
}

const GNU_PREFIXED =
  /^g(awk|base64|cat|chmod|chown|cp|cut|date|dd|diff|du|echo|env|find|grep|head|install|ln|ls|make|md5sum|mkdir|mktemp|mv|nice|nohup|od|patch|readlink|realpath|rm|sed|seq|sha\d+sum|shred|shuf|sort|split|stat|stdbuf|tac|tail|tar|tee|time|timeout|touch|tr|truncate|uniq|wc|xargs)$/;

/** Folds case, since macOS and Windows run `GIT` as `git`. */
const programName = (path: string): string =>
  path
    .slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1)
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, "");

/** What a command does with its arguments. It never looks at the disk. */
export function readCommand(argv: readonly Value[], surroundings: Surroundings): Reading {
  const path = argv[0]?.text ?? "";
  const program = programName(path);
  const listed = findRow(program);
  const scanned = scan(argv, listed ?? UNLISTED);
  const line = new CommandLine(program, argv, scanned, surroundings, readCommand);
  const { row, options, subcommands, operands, openOptions, plain } = scanned;
  const uses = usesOf(line);
  const isInstalled = INSTALLED.test(path);
  const role = listed ? roleOf(row, uses, isInstalled) : "unlisted";
  return {
    uses,
    plain,
    arguments: {
      options: row.impliedOptions ? [...options, ...row.impliedOptions(line)] : options,
      operands: subcommands.length > 0 ? [...subcommands, ...operands] : operands,
      openOptions,
    },
    role,
    leavesFolder: isInstalled && (role === "wrapper" || !line.inherited("writesHere")),
    prints: isInstalled && role !== "wrapper" ? row.prints?.(line) : undefined,
  };
}

/** A file such as `./env` only has a wrapper's name, so it needs a rule of its own. */
function roleOf(row: Row, uses: readonly Use[], isInstalled: boolean): Reading["role"] {
  if (row.role !== "wrapper") return row.role ?? "program";
  const wraps = uses.some((use) => use.kind === "command" || use.kind === "script");
  return wraps && isInstalled && !uses.some((use) => use.kind === "scriptFile") ? "wrapper" : "program";
}
