// What Task would run for a task of a Taskfile.
import type { Use } from "../../model/use";
import { ANY, value } from "../../model/value";
import { join } from "../../paths/spelling";
import { asObject, asString, asStrings, isObject, type JsonObject } from "../../util/json";
import type { CommandLine } from "../command-line";
import {
  asShellWords,
  findFile,
  foldersUpFrom,
  lineAt,
  movesTo,
  readTaskFile,
  step,
  type TaskCall,
  type TaskDefinition,
  type TaskFile,
  taskWithNeeds,
  unreadTasks,
  workingFolder,
} from "./task";
import { parseYaml } from "./yaml";

const listOf = (given: unknown): unknown[] => [given ?? []].flat();

function define(
  line: CommandLine,
  file: TaskFile,
  document: JsonObject,
  { name }: TaskCall,
  given: JsonObject,
): TaskDefinition | undefined {
  const isNamed = ([key, each]: [string, unknown]): boolean =>
    key === name || asStrings(asObject(each).aliases).includes(name);
  const found = Object.entries(asObject(document.tasks)).find(isNamed)?.[1];
  if (found === undefined) return undefined;
  const task = isObject(found) ? found : { cmds: found };
  const variables: JsonObject = { ROOT_DIR: file.folder, ...asObject(document.vars), ...given, ...asObject(task.vars) };
  const fill = (text: string): string =>
    text.replace(/\{\{(.{0,500}?)\}\}/g, (_, inner: string) => {
      const known = asString(variables[inner.trim().slice(1)]);
      return known === undefined || known.includes("{{") ? ANY : known;
    });

  const entries = [...listOf(task.cmds), ...listOf(task.cmd)].map((each) => asObject(each).defer ?? each);
  const computed = Object.values(variables).flatMap((each) => asStrings(asObject(each).sh));
  const codes = [
    ...computed,
    ...asStrings(task.status),
    ...entries.flatMap((each) => asStrings(isObject(each) ? each.cmd : each)),
  ];
  const start = file.text.indexOf(`${name}:`);
  const steps = codes.map((code) =>
    step(file, lineAt(file.text, Math.max(start, file.text.indexOf(code.split("\n", 1)[0] ?? "", start))), fill(code)),
  );
  const needs = [...listOf(task.deps), ...entries.filter(isObject)].flatMap((each) =>
    asStrings(isObject(each) ? each.task : each),
  );
  const folder = movesTo(line.context, join(file.folder, fill(asString(task.dir) ?? ".")), workingFolder(line));
  return {
    uses: steps.length > 0 ? [...folder, ...steps] : [],
    needs: needs.map((each) => ({ name: fill(each), args: [] })),
    isComplete: true,
  };
}

export function taskfileTasks(line: CommandLine): Use[] {
  const { context, operands, scan } = line;
  const words = operands.slice(0, scan.dashesAt);
  const goals = words.filter(({ text }) => !text.includes("="));
  const assigned = words.filter((word) => !goals.includes(word)).map(({ text }) => text.split(/=(.*)/s));
  const given = { ...Object.fromEntries(assigned), CLI_ARGS: asShellWords(operands.slice(words.length)) };
  const folder = workingFolder(line);
  const named = line.last("-t");
  const path =
    named && folder
      ? join(folder, named.text)
      : findFile(
          context,
          foldersUpFrom(folder),
          "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml Taskfile.dist.yaml",
        );
  const { versions, isComplete } = readTaskFile(context, path);
  const tasks = versions.flatMap((file) => {
    const document = parseYaml(file.text) ?? {};
    return (goals.length > 0 ? goals : [value("default")]).flatMap(({ text }) =>
      taskWithNeeds({ name: text, args: [] }, (call) => define(line, file, document, call, given)),
    );
  });
  return [...tasks, ...(isComplete ? [] : unreadTasks(goals))];
}
