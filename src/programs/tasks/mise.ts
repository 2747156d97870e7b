// What mise would run for a task, from its TOML files and its folders of task scripts.
import { parse } from "smol-toml";
import type { CommandContext, Use } from "../../model/use";
import { ANY, type Value, value } from "../../model/value";
import { child, join } from "../../paths/spelling";
import { asObject, asString, asStrings, isObject, type JsonObject } from "../../util/json";
import { remember } from "../../util/remember";
import type { CommandLine } from "../command-line";
import {
  asShellWords,
  fitsPattern,
  foldersUpFrom,
  lineAt,
  movesTo,
  readTaskFile,
  step,
  type TaskCall,
  type TaskDefinition,
  type TaskFile,
  taskWithNeeds,
  workingFolder,
} from "./task";

/** In each folder, the first that defines a task wins. */
const SETTINGS_FILES =
  "mise.local.toml .mise.local.toml mise.toml .mise.toml mise/config.toml .mise/config.toml .config/mise.toml .config/mise/config.toml";
const SCRIPT_FOLDERS = "mise-tasks .mise-tasks mise/tasks .mise/tasks .config/mise/tasks";
const DEEPEST_SCRIPT = 4;

interface MiseTask {
  readonly name: string;
  /** The folder that the settings belong to, in which the task runs. */
  readonly root: string;
  readonly settings: JsonObject;
  /** Absent for a task that is a script. */
  readonly file?: TaskFile;
  /** The line may have put something else in that file. */
  readonly mayDiffer?: boolean;
}

function parseToml(text: string): JsonObject {
  try {
    return parse(text);
  } catch {
    // The tasks of a file that does not parse are left to their names.
    return {};
  }
}

function tasksInSettings(context: CommandContext, root: string, path: string): MiseTask[] {
  const { versions, isComplete } = readTaskFile(context, path);
  return versions.flatMap((file) =>
    Object.entries(asObject(parseToml(file.text).tasks)).map(([name, given]) => ({
      name,
      root,
      file,
      mayDiffer: !isComplete,
      settings: isObject(given) ? given : { run: given },
    })),
  );
}

/** The script `lint/go.sh` is the task `lint:go`, and `lint/_default` is `lint`. */
function tasksInScripts(
  context: CommandContext,
  root: string,
  folder: string,
  parents: readonly string[] = [],
): MiseTask[] {
  const scripts = context.namesIn(folder, "file").map((file) => {
    const names = file === "_default" ? parents : [...parents, file.replace(/\.\w+$/, "")];
    return { name: names.join(":"), root, settings: { file: child(folder, file) } };
  });
  const folders = parents.length < DEEPEST_SCRIPT ? context.namesIn(folder, "folder") : [];
  return [
    ...scripts,
    ...folders.flatMap((name) => tasksInScripts(context, root, child(folder, name), [...parents, name])),
  ];
}

function tasksAround(context: CommandContext, start: string | undefined): MiseTask[][] {
  return foldersUpFrom(start).map((root) => {
    const existing = (names: string): string[] =>
      names
        .split(" ")
        .map((name) => child(root, name))
        .filter((path) => context.exists(path));
    return [
      ...existing(SETTINGS_FILES).flatMap((path) => tasksInSettings(context, root, path)),
      ...existing(SCRIPT_FOLDERS).flatMap((folder) => tasksInScripts(context, root, folder)),
    ];
  });
}

/** A script gives its settings in comments: `#MISE depends=["build"]`. */
function settingsInScript(context: CommandContext, path: string): JsonObject {
  const lines = readTaskFile(context, path).versions.flatMap(({ text }) => [
    ...text.matchAll(/^(?:#|\/\/) ?\[?MISE\]? (.*)$/gm),
  ]);
  return Object.assign({}, ...lines.map(([, setting = ""]) => parseToml(setting)));
}

/** `"build --fast"`, or `{ task = "build", args = ["--fast"] }`. */
function callsIn(given: unknown): TaskCall[] {
  return [given].flat().flatMap((each) => {
    const { task, tasks, args } = isObject(each) ? each : { task: each, tasks: undefined, args: undefined };
    return [...asStrings(task), ...asStrings(tasks)].map((text) => {
      const [name = "", ...words] = text.trim().split(/\s+/);
      return { name, args: [...words, ...asStrings(args)].map(value) };
    });
  });
}

function define(
  line: CommandLine,
  { name, root, file, mayDiffer, settings: given }: MiseTask,
  args: readonly Value[],
): TaskDefinition {
  const { context } = line;
  const script = asString(given.file) && join(root, asString(given.file) ?? "");
  const settings = script ? { ...settingsInScript(context, script), ...given } : given;
  const fill = (text: string): string =>
    text.replace(
      /\{\{(.{0,500}?)\}\}/g,
      (_, inner: string) => ({ config_root: root, cwd: context.cwd.text })[inner.trim()] ?? ANY,
    );
  const environment = new Map(
    Object.entries(asObject(settings.env)).map(([key, text]) => [key, value(fill(String(text)))]),
  );
  environment.set("MISE_PROJECT_ROOT", value(root));

  const codes = [settings.run].flat().filter((each) => typeof each === "string");
  const isShell =
    /^(\S*\/)?(ba|z)?sh\b/.test(asString(settings.shell) ?? "sh") &&
    codes.every((code) => !/^\s*#!(?!.*sh\b)/.test(code));
  const steps: Use[] = (file && isShell ? codes : []).map((code, index) => {
    const source = file as TaskFile;
    const at = source.text.indexOf(code.trim().split("\n", 1)[0] ?? "", source.text.indexOf(name));
    const isScript = /^\s*#!/.test(code);
    const rest = index === codes.length - 1 && !isScript ? ` ${asShellWords(args)}` : "";
    return step(
      source,
      lineAt(source.text, at < 0 ? source.text.indexOf(name) : at),
      (fill(code).trim() + rest).trim(),
      { environment, args: isScript ? [value(name), ...args] : undefined },
    );
  });
  if (script) steps.push({ kind: "command", argv: [value(script), ...args], environment, via: name });
  const folder = movesTo(context, join(root, fill(asString(settings.dir) ?? ".")), workingFolder(line));
  return {
    uses: steps.length > 0 ? [...folder, ...steps] : [],
    needs: callsIn([settings.depends, settings.depends_post, [settings.run].flat().filter(isObject)].flat()),
    isComplete: isShell && !mayDiffer,
  };
}

function indexByName(tasks: readonly MiseTask[]): Map<string, MiseTask[]> {
  const index = new Map<string, MiseTask[]>();
  for (const task of tasks)
    for (const name of [task.name, ...asStrings(task.settings.alias)]) remember(index, name, () => []).push(task);
  return index;
}

/** `words` name tasks and their arguments, with `:::` between one task and the next. */
export function miseTasks(line: CommandLine, words: readonly Value[]): Use[] {
  const levels = tasksAround(line.context, workingFolder(line));
  const byName = levels.map(indexByName);
  const lookUp = ({ name, args }: TaskCall): TaskDefinition | undefined => {
    if (name.includes("*")) {
      const names = levels.flat().flatMap((each) => (fitsPattern(name, each.name) ? each.name : []));
      return {
        uses: [],
        needs: names.filter((each) => !each.includes("*")).map((each) => ({ name: each, args })),
        isComplete: true,
      };
    }
    const parts = byName
      .find((tasks) => tasks.has(name))
      ?.get(name)
      ?.map((each) => define(line, each, args));
    return (
      parts && {
        uses: parts.flatMap(({ uses }) => uses),
        needs: parts.flatMap(({ needs }) => needs),
        isComplete: parts.every(({ isComplete }) => isComplete),
      }
    );
  };
  const groups: Value[][] = [[]];
  for (const word of words) {
    if (word.text === ":::") groups.push([]);
    else if (word.text !== "--") groups.at(-1)?.push(word);
  }
  return groups.flatMap(([name, ...args]) => taskWithNeeds({ name: name?.text ?? "default", args }, lookUp));
}
