// What the readers of task files have in common. They look tasks up on the disk, and never run the tool.
import type { CommandContext, ScriptUse, Use } from "../../model/use";
import { ANY, type Value, value } from "../../model/value";
import { child, inside, join, parentOf } from "../../paths/spelling";
import { quoteWord } from "../../util/quote";
import type { CommandLine } from "../command-line";
import { classOfTaskName } from "./names";

/** One text that a task file may hold. */
export interface TaskFile {
  readonly folder: string;
  /** Its path as people would write it in the working folder. */
  readonly label: string;
  readonly text: string;
}

export interface TaskFiles {
  /** More than one when the line has written the file. */
  readonly versions: readonly TaskFile[];
  /** False when the file is missing, or may hold something else. */
  readonly isComplete: boolean;
}

const NO_FILES: TaskFiles = { versions: [], isComplete: false };

/** The folder in which the program starts, after options such as `-C`. Undefined when that is not known. */
export function workingFolder({ context, scan }: CommandLine): string | undefined {
  const changes = scan.options.flatMap(({ roles, value: path }) => (roles?.[0] === "folder" && path ? path : []));
  const isKnown = context.cwd.known && changes.every(({ known }) => known);
  return isKnown ? changes.reduce((folder, { text }) => join(folder, text), context.cwd.text) : undefined;
}

/** `path` is absolute. */
export function readTaskFile(context: CommandContext, path: string | undefined): TaskFiles {
  if (path === undefined) return NO_FILES;
  const texts = context.possibleTexts(value(path)).map(({ text }) => text);
  const label = inside(context.cwd.text, path) ?? path;
  const versions = texts.flatMap((text) =>
    text === ANY ? [] : { folder: parentOf(path), label, text: text.replaceAll("\r\n", "\n") },
  );
  return { versions, isComplete: versions.length === texts.length };
}

/** The folder and those above it, the nearest first. */
export function foldersUpFrom(folder: string | undefined): string[] {
  if (folder === undefined) return [];
  return folder === parentOf(folder) ? [folder] : [folder, ...foldersUpFrom(parentOf(folder))];
}

/** The path of the first of the space-separated `names` that exists in one of the folders. */
export const findFile = (context: CommandContext, folders: readonly string[], names: string): string | undefined =>
  folders.flatMap((folder) => names.split(" ").map((name) => child(folder, name))).find((path) => context.exists(path));

export const lineAt = (text: string, offset: number): number => text.slice(0, Math.max(offset, 0)).split("\n").length;

/** Words as shell code that gives back the same words. */
export const asShellWords = (words: readonly Value[]): string => words.map(({ text }) => quoteWord(text)).join(" ");

/** Shell code at a line of a task file. */
export const step = (file: TaskFile, line: number, code: string, how?: Partial<ScriptUse>): Use => ({
  kind: "script",
  code: value(code),
  via: `${file.label}:${line}`,
  ...how,
});

/** The change to the folder in which a task's steps run. */
export const movesTo = ({ cwd }: CommandContext, folder: string, from = cwd.text): Use[] =>
  folder === from ? [] : [{ kind: "folder", path: value(folder) }];

/** A task that does `uses`. Unless that is surely all that it does, its name counts too. */
export function task(name: Value, uses: readonly Use[], isComplete = true): Use[] {
  const byName = classOfTaskName(name);
  return [
    ...(uses.length > 0 ? [{ kind: "task", name: name.text, byName, uses } as const] : []),
    ...(isComplete ? [] : [{ kind: "class", consequence: byName } as const]),
  ];
}

/** Tasks that cannot be read, which their names decide. */
export const unreadTasks = (names: readonly Value[]): Use[] => names.flatMap((name) => task(name, [], false));

/** Whether a name fits a pattern in which `*` is any text. */
export function fitsPattern(pattern: string, name: string): boolean {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return name === first;
  let at = name.startsWith(first) ? first.length : -1;
  for (const piece of pieces) {
    const found = at < 0 ? -1 : name.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && at <= name.length - last.length && name.endsWith(last);
}

export const isNamedLikeFile = (name: string): boolean => /\/|\.\w{1,4}$/.test(name);

/** More tasks than this in one run of a tool are left to their names. */
const MOST_TASKS = 1000;
const MANY_TASKS = 100;

/** What a reader knows of one task. */
export interface TaskDefinition {
  readonly uses: readonly Use[];
  /** The tasks that run with it. */
  readonly needs: readonly TaskCall[];
  readonly isComplete: boolean;
}

/** A task as it is asked for. */
export interface TaskCall {
  readonly name: string;
  readonly args: readonly Value[];
}

/**
 * A goal and every task that it needs, each once, so that a cycle ends. A prerequisite that is named like a file gets
 * no class from its name.
 */
export function taskWithNeeds(goal: TaskCall, lookUp: (call: TaskCall) => TaskDefinition | undefined): Use[] {
  const keyOf = ({ name, args }: TaskCall): string => `${name} ${asShellWords(args)}`;
  const calls = new Map([[keyOf(goal), goal]]);
  const tasks: Use[][] = [];
  let isComplete = true;
  for (const call of calls.values()) {
    const found = lookUp(call);
    isComplete &&= found?.isComplete ?? false;
    const name = value(found && isNamedLikeFile(call.name) ? "" : call.name);
    tasks.push(task(name, found?.uses ?? [], found?.isComplete ?? false));
    for (const need of found?.needs ?? []) {
      if (calls.size === MOST_TASKS) break;
      calls.set(keyOf(need), need);
    }
  }
  isComplete &&= calls.size < MOST_TASKS;
  // Prerequisites run first. Among very many, those nearest to the goal are judged first, before a limit is met.
  const all = (tasks.length > MANY_TASKS ? tasks : tasks.reverse()).flat();
  const classes = all.filter(({ kind }) => kind === "class");
  const steps = all.filter(({ kind }) => kind !== "class");
  const isFile = isNamedLikeFile(goal.name) && isComplete;
  return [...task(value(isFile ? "" : goal.name), steps, isComplete), ...classes];
}
