// How interpreters start a script file or a module.
import type { Use } from "../../model/use";
import { derived, type Value, value } from "../../model/value";
import { inside, join } from "../../paths/spelling";
import type { CommandLine } from "../command-line";
import type { Classes } from "../row";
import { isInToolFolder } from "../tool-folders";
import { runs } from "../uses";
import { classesOfTool, runsTool } from "./launchers";

/** Frameworks' own commands, which projects keep as scripts. */
const PROJECT_COMMAND =
  /(?:^|\/)(?:artisan|manage\.py|setup\.py|composer\.phar|bin\/(?:rails|rake|rspec|bundle|console))$/;

/** A package's own command, under the file names that packages usually give it. */
const PACKAGE_COMMAND =
  /^(.*\/)?node_modules\/(?:typescript\/bin\/(tsc)|([\w-]+)\/(?:bin\/|build\/|dist\/)?(?:\3|cli|index)(?:\.[cm]?js)?)$/;

/** The script and its arguments. A package's command is spelled as its link in `node_modules/.bin`. */
function scriptWords({ operands: [script, ...args] }: CommandLine): Value[] {
  if (!script) return [];
  const [, folder = "", tsc, name = tsc] = PACKAGE_COMMAND.exec(script.text) ?? [];
  return [name ? derived(script, `${folder}node_modules/.bin/${name}`) : script, ...args];
}

/** Whether the first operand is a tool of its own, as in `php artisan` and `node node_modules/.bin/jest`. */
function startsTool(line: CommandLine): boolean {
  const path = scriptWords(line)[0]?.text ?? "";
  const namesTool = PROJECT_COMMAND.test(path) || isInToolFolder(path);
  // Any other option may load code of its own, or make the operand something else than the script.
  return namesTool && line.hasOnly("-u -B -W -X --max-old-space-size --experimental-vm-modules --no-warnings");
}

export const toolScriptUses = (line: CommandLine): Use[] =>
  PROJECT_COMMAND.test(line.operands[0]?.text ?? "") || startsTool(line)
    ? runs(scriptWords(line), { covered: true })
    : [];

export const classOfScript = (line: CommandLine): Classes =>
  startsTool(line) ? [...line.read(scriptWords(line)).consequences, "build"] : "execute";

/**
 * The same script under the spelling that a rule would use: named from the working folder, with no version in the
 * interpreter's name, and with the script's options after its operands. `php8 ./artisan -n down` is `php artisan down -n`.
 */
export function scriptSpellings(line: CommandLine): Value[][] {
  const [script, ...args] = line.operands;
  const { cwd } = line.context;
  if (!script?.known) return [];
  const path = (cwd.known ? inside(cwd.text, join(cwd.text, script.text)) : undefined) ?? script.text;
  const options = args.filter(({ text }) => text[0] === "-");
  const words = [derived(script, path), ...args.filter((word) => !options.includes(word)), ...options];
  const name = line.program.replace(/-?[\d.]+$/, "");
  return (name === "python" ? [name, "python3"] : [name]).map((program) => [value(program), ...words]);
}

const moduleCommand = (line: CommandLine): Value[] => [...line.values("-m"), ...line.operands];

export const pythonModuleUses = (line: CommandLine): Use[] =>
  line.last("-m")?.text === "build" ? [] : runsTool(moduleCommand(line), "python -m");

/** A module of the working folder comes before an installed one. */
export function classOfPythonModule(line: CommandLine): Classes {
  const name = line.last("-m")?.text ?? "";
  if (line.context.exists(`${name}.py`) || line.context.exists(`${name}/__main__.py`)) return "execute";
  return name === "build" ? "build" : classesOfTool(line, moduleCommand(line));
}
