// How JavaScript's package managers choose between a script, an installed tool and one that they would fetch.
import type { Use } from "../../model/use";
import { derived, type Value, value } from "../../model/value";
import { child } from "../../paths/spelling";
import type { CommandLine } from "../command-line";
import type { Classes } from "../row";
import type { Manifest } from "../tasks/manifest";
import { nearestManifests, runsPackageScript, scriptsNamed } from "../tasks/package-scripts";
import { foldersUpFrom, task, workingFolder } from "../tasks/task";
import { addsClass, runs } from "../uses";
import { classesOfTool, FETCHES_TOOL, runsTool, toolCommand } from "./launchers";
import { type RowFields, withoutVersion } from "./packages";

/** Tools whose package has another name. */
const PACKAGE_OF_TOOL: ReadonlyMap<string, string> = new Map([["tsc", "typescript"]]);

const isInstalled = (line: CommandLine, tool: string): boolean =>
  foldersUpFrom(workingFolder(line)).some((folder) => line.context.exists(child(folder, `node_modules/.bin/${tool}`)));

/**
 * Whether the project has the tool that `npx` is asked for. Where no package.json lists any dependency, the disk
 * cannot tell, and a well-known build tool counts as the project's.
 */
function hasTool(line: CommandLine): boolean {
  const [given] = line.operands;
  const [tool] = toolCommand(line.operands);
  if (!given || !tool || withoutVersion(given) !== given) return false;
  const declared = (): string[] => nearestManifests(line).flatMap(({ dependencies }) => dependencies);
  if (line.has("-p")) return line.values("-p").every(({ text }) => declared().includes(text));
  if (line.has("--no --no-install") || /^\.{0,2}\//.test(given.text)) return true;
  if (!tool.text.includes("/") && isInstalled(line, tool.text)) return true;
  const packages = declared();
  if (packages.length === 0)
    return classesOfTool(line, line.operands).every((one) => one.class === "build") || isBuildTool(line, tool);
  const names = [given.text, PACKAGE_OF_TOOL.get(tool.text)];
  return packages.some((name) => names.includes(name) || toolCommand([value(name)])[0]?.text === tool.text);
}

const isBuildTool = (line: CommandLine, tool: Value): boolean =>
  classesOfTool(line, [tool]).every((one) => one.class === "build");

const launches = (mayBeInstalled: boolean): RowFields => ({
  class: (line): Classes => {
    const own = line.has("-c") ? ["inspect" as const] : classesOfTool(line, line.operands);
    const isLocal = mayBeInstalled && (line.has("-c") ? !line.has("-p") : hasTool(line));
    return isLocal ? own : [...own, FETCHES_TOOL];
  },
  options: {
    flag: "-y --yes, --no, -q --quiet, --bun, --no-install, -s --silent, --offline, --prefer-offline",
    text: "-p --package, -w --workspace",
    host: "--registry",
    script: "-c --call",
  },
  stopsAt: 1,
  operands: ["tool"],
  writesWorkingFolder: true,
  equivalents: ({ operands, scan, program }) => {
    const words = operands.map((word, index) => (index === 0 ? withoutVersion(word) : word));
    return [
      [value("npx"), ...words],
      [value(program), ...scan.subcommands, ...words],
    ];
  },
});

/** `npx` and its kin, which prefer the project's own copy. */
export const RUNS_PACKAGE = launches(true);
/** `dlx`, which always fetches. */
export const FETCHES_PACKAGE = launches(false);

/** Without `run`, these start the script of that name, except that `bun test` is Bun's own. */
const SCRIPT_COMMANDS = ["test", "start", "stop", "restart"];

/**
 * `pnpm run dev` as `pnpm dev`, and the reverse. `npm test` does not count as `npm run test`, since people who restrict
 * `npm run *` allow it apart.
 */
export function withOrWithoutRun({ program, operands, scan }: CommandLine): Value[][] {
  const [name] = operands;
  const [command] = scan.subcommands;
  if (!name) return [];
  if (!command) return program === "npm" ? [] : [[value("run"), ...operands]];
  if (command.text !== "run") return [];
  if (program === "npm" && !name.known) return SCRIPT_COMMANDS.map((script) => [value(script), ...operands]);
  if (SCRIPT_COMMANDS.includes(name.text) && program !== "bun") return [[...operands]];
  const isOwnCommand = scan.optionTable.rows.at(-1)?.commands?.some(({ names }) => names.includes(name.text));
  return program === "npm" || isOwnCommand ? [] : [[...operands]];
}

/** Where no package has a script of the name, pnpm, Yarn and Bun run a program, and Bun also a file. */
export function runsScriptOrTool(line: CommandLine, manifests: readonly Manifest[], words: readonly Value[]): Use[] {
  const [name] = words;
  if (!name) return [];
  if (!name.known || manifests.some((manifest) => scriptsNamed(manifest, name).length > 0))
    return runsPackageScript(
      line,
      manifests,
      words[1]?.text === "--" && line.program !== "pnpm" ? words.toSpliced(1, 1) : words,
    );
  if (line.program === "bun" && /^-$|\.[cm]?[jt]sx?$/.test(name.text))
    return [...addsClass("execute"), ...runs([derived(name, "node"), ...words], { covered: true })];
  const isSurelyTool =
    name.text.includes("/") || (manifests.length > 0 && manifests.every(({ isComplete }) => isComplete));
  if (isSurelyTool) return runsTool(words);
  // With no package.json to go by, it may as well be a script, whose name then decides.
  const isKnownTool = line.read(toolCommand(words)).role !== "unlisted";
  return isKnownTool ? [...runsTool(words), ...task(name, [], false)] : task(name, runsTool(words), false);
}
