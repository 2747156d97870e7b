// What make would run for its goals. Every target counts as out of date.
import type { Use } from "../../model/use";
import { ANY, type Value, value } from "../../model/value";
import { join, nameOf, parentOf } from "../../paths/spelling";
import type { CommandLine } from "../command-line";
import { expandedVariable, type MakeScope, type MakeVariable, stemOf, withStem } from "./make-variables";
import { assignmentIn, Makefile, type MakeRule } from "./makefile";
import {
  findFile,
  isNamedLikeFile,
  readTaskFile,
  step,
  type TaskDefinition,
  type TaskFiles,
  task,
  taskWithNeeds,
  unreadTasks,
  workingFolder,
} from "./task";

/** A prefix such as `$(Q)` or `$(SUDO)` that nothing sets is empty. */
const LINE_PREFIX = /^(?:[\s@+-]|\$\{(?!PWD\})\w+\}(?!\/))+/;
const POSIX_SHELL = /(?:^|[\s/])(?:ba|da|k|z)?sh\b/;

class MakeRun {
  /** A target's own variables also hold for its prerequisites. */
  private readonly inheritedScopes = new Map<string, MakeScope>();

  constructor(
    private readonly makefile: Makefile,
    private readonly goals: readonly string[],
    private readonly isDryRun: boolean,
    private readonly passedOn: ReadonlyMap<string, Value>,
  ) {}

  /** The target's own rules, and if none has a recipe, the pattern rules that fit it. */
  private rulesFor(target: string): MakeRule[] {
    const { rules, patternRules, variables } = this.makefile;
    const own = rules.get(target) ?? rules.get(target.replace(/^\.\//, "")) ?? [];
    if (own.some(({ recipe }) => recipe.length > 0)) return own;
    variables.spend(patternRules.length * 10);
    const fitting = patternRules.flatMap(([pattern, rule]) => {
      const stem =
        pattern === "%" && (own.length > 0 || !this.goals.includes(target)) ? undefined : stemOf(pattern, target);
      return stem ? { ...rule, stem, prerequisites: rule.prerequisites.map((each) => withStem(each, stem)) } : [];
    });
    return own.length + fitting.length > 0 || !this.goals.includes(target)
      ? [...own, ...fitting]
      : (rules.get(".DEFAULT") ?? []);
  }

  private scopeOf(target: string): Map<string, MakeVariable> {
    const { targetVariables, variables } = this.makefile;
    const scope = new Map(this.inheritedScopes.get(target));
    for (const [name, operator, text] of targetVariables.get(target) ?? [])
      scope.set(name, variables.assigned(name, operator, text, scope));
    return scope;
  }

  private steps({ recipe }: MakeRule, scope: MakeScope): Use[] {
    const { makefile } = this;
    const { variables } = makefile;
    const exported = [...makefile.exported].map(
      (name) => [name, value(variables.expand(`$(${name})`, scope))] as const,
    );
    const environment = new Map([...exported.filter(([, { text }]) => !text.includes("${")), ...this.passedOn]);
    const shell = /\bzsh\b/.test(variables.expand("$(SHELL)", scope)) ? "zsh" : undefined;
    const lines = recipe.flatMap((line) => {
      makefile.current = line;
      const expanded = variables.expand(line.text, scope);
      // Even a dry run runs a line that starts with `+` or that calls make, which then inherits the `-n`.
      if (this.isDryRun && !/^[\s@-]*\+|\$[({]MAKE[)}]/.test(line.text)) return [];
      return expanded
        .split(/(?<!\\)\n/)
        .map((code) => ({ line, code: code.replace(LINE_PREFIX, "").replaceAll("\\\n\t", "\\\n") }));
    });
    const joined =
      makefile.rules.has(".ONESHELL") && lines[0]
        ? [{ line: lines[0].line, code: lines.map(({ code }) => code).join("\n") }]
        : lines;
    return joined.flatMap(({ line, code }) =>
      code.trim() ? step(line.file, line.number, code, { environment, shell }) : [],
    );
  }

  define(target: string): TaskDefinition | undefined {
    const { makefile } = this;
    const rules = this.rulesFor(target);
    // A prerequisite with no rule is a file that is simply there.
    if (rules.length === 0) return this.goals.includes(target) ? undefined : { uses: [], needs: [], isComplete: true };
    const scope = this.scopeOf(target);
    const all = [...new Set(rules.flatMap(({ prerequisites }) => prerequisites))];
    for (const name of all) if (!this.inheritedScopes.has(name)) this.inheritedScopes.set(name, scope);
    const isShell = POSIX_SHELL.test(makefile.variables.expand("$(SHELL)", scope).replace(ANY, "sh"));
    const steps = (isShell ? rules : []).flatMap((rule) => {
      const every = all.join(" ");
      const automatic = {
        "@": target,
        "<": rule.prerequisites[0] ?? all[0] ?? "",
        "^": every,
        "+": every,
        "?": every,
        "*": rule.stem ?? "",
        "@D": target.includes("/") ? parentOf(target) : ".",
        "@F": nameOf(target),
      };
      return rule.recipe.length === 0
        ? []
        : this.steps(
            rule,
            new Map([
              ...scope,
              ...Object.entries(automatic).map(([name, text]) => [name, expandedVariable(text)] as const),
            ]),
          );
    });
    return {
      uses: [...makefile.commands.splice(0), ...steps],
      needs: all.map((name) => ({ name, args: [] })),
      isComplete: isShell,
    };
  }
}

export function makeTasks(line: CommandLine): Use[] {
  const { context } = line;
  // `make -j 4` has a number where a goal could stand.
  const named = line.operands.filter(({ text }) => !assignmentIn(text) && !/^[\d\ufdd1]+$/.test(text));
  const folder = workingFolder(line);
  if (folder === undefined || named.some(({ known }) => !known)) return unreadTasks(named);

  const paths = line.has("-f")
    ? line.values("-f").map(({ text }) => join(folder, text))
    : [findFile(context, [folder], "GNUmakefile makefile Makefile")];
  const [main, ...others] = paths.map((path) => readTaskFile(context, path));
  const later = others.flatMap(({ versions }) => versions);
  const isComplete = [main, ...others].every((files) => files?.isComplete);
  const alternatives = main?.versions.length ? main.versions.map((file) => [file, ...later]) : [later];
  return alternatives.flatMap((files) => tasksOfMakefile(line, folder, named, { versions: files, isComplete }));
}

/** `files` are read one after the other, as one makefile. */
function tasksOfMakefile(line: CommandLine, folder: string, named: readonly Value[], files: TaskFiles): Use[] {
  const { context } = line;
  const assignments = line.operands.map(({ text }) => assignmentIn(text)).filter((each) => each !== undefined);
  const overrides = new Map(assignments.map(([name, , text]) => [name, { text, isExpanded: false }]));
  const makefile = new Makefile(
    context,
    folder,
    overrides,
    named.map(({ text }) => text),
  );
  for (const file of files.versions) makefile.attempt(() => makefile.read(file));

  const first = makefile.attempt(() => makefile.variables.expand("$(.DEFAULT_GOAL)").trim()) || makefile.firstTarget;
  const goals = named.length > 0 ? named.map(({ text }) => text) : first ? [first] : [];
  const whileReading = task(value(""), makefile.commands.splice(0));
  const isDryRun = (line.has("-n -q") && !line.scan.openOptions) || context.variable("MAKEFLAGS")?.text === "n";
  const passedOn = new Map(assignments.map(([name, , text]) => [name, value(text)]));
  if (isDryRun) passedOn.set("MAKEFLAGS", value("n"));
  const run = new MakeRun(makefile, goals, isDryRun, passedOn);
  const tasks = goals.flatMap((name) =>
    taskWithNeeds({ name, args: [] }, (call) => makefile.attempt(() => run.define(call.name))),
  );
  const isComplete = makefile.isComplete && files.isComplete;
  const all = [
    ...whileReading,
    ...tasks,
    ...(isComplete ? [] : unreadTasks(goals.filter((name) => !isNamedLikeFile(name)).map(value))),
  ];
  return isDryRun ? all.filter(({ kind }) => kind !== "class") : all;
}
