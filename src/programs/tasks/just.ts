// What just would run for the recipes that a command line names.
import type { CommandContext, Use } from "../../model/use";
import { ANY, type Value, value } from "../../model/value";
import { join, parentOf } from "../../paths/spelling";
import { singleQuoted } from "../../util/quote";
import { remember } from "../../util/remember";
import type { CommandLine } from "../command-line";
import { isShellScript } from "../script-files";
import { Justfile, type Recipe, readTokens, termsOf } from "./justfile";
import {
  findFile,
  foldersUpFrom,
  movesTo,
  readTaskFile,
  step,
  type TaskCall,
  type TaskDefinition,
  type TaskFile,
  task,
  taskWithNeeds,
  unreadTasks,
  workingFolder,
} from "./task";

const LONGEST_VALUE = 16 * 1024;
const DEEPEST = 50;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", "\n": "" };

type Arguments = ReadonlyMap<string, string>;

/** Works out just's expressions, and collects the commands in their backticks. */
class Evaluator {
  readonly commands: string[] = [];
  private readonly values: Map<string, string>;
  private depth = 0;

  constructor(
    readonly justfile: Justfile,
    private readonly context: CommandContext,
    overrides: Arguments,
  ) {
    this.values = new Map(overrides);
  }

  variable(name: string): string {
    if (!this.values.has(name)) {
      // Set first, so that a variable which refers to itself ends.
      this.values.set(name, ANY);
      const tokens = this.justfile.variables.get(name)?.tokens;
      if (tokens) this.values.set(name, this.evaluate(tokens));
    }
    return this.values.get(name) ?? ANY;
  }

  evaluate(tokens: readonly string[], args?: Arguments): string {
    if (this.depth > DEEPEST || tokens.length > 1000) return ANY;
    this.depth++;
    const terms = termsOf(tokens);
    const texts = terms.map((term) => this.term(term, args));
    this.depth--;
    const result = tokens[0] === "if" ? chosenBranch(terms, texts) : texts.join("");
    return result.length > LONGEST_VALUE ? ANY : result;
  }

  private term(term: readonly string[], args: Arguments | undefined): string {
    const [first = "", second] = term;
    if (first === "(" || first === "{") return this.evaluate(term.slice(1, -1), args);
    if (second === "(")
      return this.call(
        first,
        termsOf(term.slice(2, -1))
          .filter(([token]) => token !== ",")
          .map((each) => this.term(each, args)),
      );
    const quotes = /^(?:'''|"""|```|['"`])/.exec(first)?.[0];
    if (!quotes) return first === "+" ? "" : first === "/" ? "/" : (args?.get(first) ?? this.variable(first));
    const text = first.slice(quotes.length, -quotes.length);
    if (quotes[0] === "`") return this.call("shell", [text]);
    return quotes[0] === '"'
      ? text.replace(/\\(.)/gs, (_, character: string) => ESCAPES[character] ?? character)
      : text;
  }

  private call(name: string, [first = "", second]: readonly string[]): string {
    if (name === "shell") this.commands.push(first);
    if (/^env(_var(_or_default)?)?$/.test(name))
      return first === "HOME" ? this.context.home : (this.context.variable(first)?.text ?? second ?? ANY);
    if (/^(justfile|source)_dir(ectory)?$/.test(name)) return parentOf(this.justfile.path ?? ANY);
    if (/^invocation_dir(ectory)?(_native)?$/.test(name)) return this.context.cwd.text;
    if (/^home_dir(ectory)?$/.test(name)) return this.context.home;
    if (name === "just_executable") return "just";
    return name === "quote" ? singleQuoted(first) : ANY;
  }
}

/** The value of `if a == b { x } else { y }`, when the condition is that simple and its sides are known. */
function chosenBranch(
  terms: readonly (readonly string[])[],
  [, left = ANY, , right = ANY, then, , otherwise]: readonly string[],
): string {
  const operator = terms[2]?.[0];
  if (terms.length !== 7 || (operator !== "==" && operator !== "!=") || (left + right).includes(ANY)) return ANY;
  return ((left === right) === (operator === "==") ? then : otherwise) ?? ANY;
}

class JustRun {
  private readonly evaluators = new Map<string | undefined, Evaluator>();

  constructor(
    private readonly line: CommandLine,
    private readonly path: string | undefined,
    private readonly overrides: Arguments,
    private readonly version: TaskFile | undefined,
  ) {}

  /** The justfile of a module such as `["db"]`, or with no name the main one. */
  module(names: readonly string[]): Evaluator {
    const { context } = this.line;
    const load = (path: string | undefined): Evaluator =>
      remember(
        this.evaluators,
        path,
        () =>
          new Evaluator(
            new Justfile(context, path, path === this.path ? this.version : undefined),
            context,
            this.overrides,
          ),
      );
    return names.reduce((outer, name) => load(outer.justfile.modules.get(name)), load(this.path));
  }

  private find(fullName: string): { evaluator: Evaluator; recipes: readonly Recipe[]; prefix: string } {
    const modules = fullName.split("::").slice(0, 20);
    const given = modules.pop() ?? "";
    const evaluator = this.module(modules);
    const { aliases, recipes, defaultRecipe } = evaluator.justfile;
    const name = given === "" ? (defaultRecipe ?? "") : (aliases.get(given) ?? given);
    return { evaluator, recipes: recipes.get(name) ?? [], prefix: modules.map((each) => `${each}::`).join("") };
  }

  /** Each recipe takes as many of the words after it as it has parameters. */
  callsIn(words: readonly Value[]): TaskCall[] {
    const calls: TaskCall[] = [];
    for (let at = 0; at < words.length; ) {
      let name = words[at++]?.text ?? "";
      while (this.isModule(name)) name += `::${words[at++]?.text ?? ""}`;
      const parameters = this.find(name).recipes[0]?.parameters ?? [];
      const count = parameters.at(-1)?.isVariadic ? words.length : parameters.length;
      calls.push({ name, args: words.slice(at, at + count) });
      at += count;
    }
    return calls.length > 0 ? calls : [{ name: this.module([]).justfile.defaultRecipe ?? "", args: [] }];
  }

  private isModule(fullName: string): boolean {
    const names = fullName.split("::");
    return names.length < 20 && this.module(names.slice(0, -1)).justfile.modules.has(names.at(-1) ?? "");
  }

  define({ name, args }: TaskCall): TaskDefinition | undefined {
    const { evaluator, recipes, prefix } = this.find(name);
    const parts = recipes.map((recipe) => this.defineRecipe(recipe, args, evaluator, prefix));
    if (parts.length === 0) return undefined;
    return {
      uses: parts.flatMap(({ uses }) => uses),
      needs: parts.flatMap(({ needs }) => needs),
      isComplete: evaluator.justfile.isComplete && parts.every(({ isComplete }) => isComplete),
    };
  }

  private folderOf({ attributes }: Recipe, { path, settings }: Justfile): string {
    const start = workingFolder(this.line) ?? ANY;
    if (attributes.includes("no-cd") || this.line.has("-d")) return start;
    const given = [
      settings.get("working-directory")?.[0]?.slice(1, -1),
      /working-directory[(:]['"]([^'"]*)/.exec(attributes)?.[1],
    ];
    return given.reduce<string>((folder, each) => join(folder, each ?? "."), parentOf(path ?? ANY));
  }

  private defineRecipe(recipe: Recipe, given: readonly Value[], evaluator: Evaluator, prefix: string): TaskDefinition {
    const { justfile } = evaluator;
    const args = new Map<string, string>();
    recipe.parameters.forEach(({ name, isVariadic, fallback }, index) => {
      const words = given.slice(index, isVariadic ? undefined : index + 1);
      args.set(name, words.length > 0 ? words.map(({ text }) => text).join(" ") : evaluator.evaluate(fallback, args));
    });
    const fill = (text: string): string =>
      text.replace(/\{\{\{\{|\{\{(.{0,1000}?)\}\}/g, (_, inner?: string) =>
        inner === undefined ? "{{" : evaluator.evaluate(readTokens(inner).tokens, args),
      );
    const exportsAll = justfile.settings.get("export")?.[0] === "true";
    const environment = new Map([
      ...[...justfile.variables].flatMap(([name, { isExported }]) =>
        isExported || exportsAll ? [[name, value(evaluator.variable(name))] as const] : [],
      ),
      ...recipe.parameters.flatMap(({ name, isExported }) =>
        isExported || exportsAll ? [[name, value(args.get(name) ?? "")] as const] : [],
      ),
    ]);
    const isPositional =
      justfile.settings.has("positional-arguments") || recipe.attributes.includes("positional-arguments");
    const how = { environment, args: [value(recipe.name), ...(isPositional ? given : [])] };

    const { pieces, isShell } = piecesOf(recipe, justfile);
    const steps = pieces.flatMap(({ number, text }) => {
      const code = fill(text);
      const codes = [...evaluator.commands.splice(0), ...(isShell ? [code] : [])];
      return codes.map((each) => step(recipe.file, number, each, how));
    });
    const needs = recipe.dependencies.map(([name = "", ...tokens]) => ({
      name: prefix + name,
      args: termsOf(tokens).map((term) => value(evaluator.evaluate(term, args))),
    }));
    const folder = movesTo(this.line.context, this.folderOf(recipe, justfile), workingFolder(this.line));
    return { uses: steps.length > 0 ? [...folder, ...steps] : [], needs, isComplete: isShell };
  }

  /** just works out every variable before it runs a recipe. */
  commandsOfVariables(): Use[] {
    const evaluator = this.module([]);
    const steps = [...evaluator.justfile.variables].flatMap(([name, { file, number }]) => {
      evaluator.variable(name);
      return evaluator.commands.splice(0).map((code) => step(file, number, code));
    });
    const folder = movesTo(this.line.context, parentOf(this.path ?? ANY), workingFolder(this.line));
    return steps.length > 0 ? task(value(""), [...folder, ...steps]) : [];
  }
}

/** Each line of a recipe gets a shell of its own, unless the recipe is one script. */
function piecesOf({ body, attributes }: Recipe, { settings }: Justfile): { pieces: Recipe["body"]; isShell: boolean } {
  const first = body.find(({ text }) => text !== "");
  if (!first) return { pieces: [], isShell: true };
  const indent = first.text.length - first.text.trimStart().length;
  const lines = body
    .filter(({ number }) => number >= first.number)
    .map(({ number, text }) => ({ number, text: text.slice(indent) }));
  const interpreter = /[[,]script(?:[(:]['"]([^'"]*)|[\],])/.exec(attributes);
  if (interpreter || lines[0]?.text.startsWith("#!")) {
    const text = lines.map((line) => line.text).join("\n");
    const isShell = interpreter
      ? /^(ba|z)?sh$/.test(interpreter[1] ?? settings.get("script-interpreter")?.[1]?.slice(1, -1) ?? "sh")
      : isShellScript(text);
    return { pieces: [{ number: first.number, text }], isShell };
  }
  const pieces: Recipe["body"] = [];
  for (const { number, text } of lines) {
    const last = pieces.at(-1);
    if (last?.text.endsWith("\\"))
      pieces[pieces.length - 1] = { number: last.number, text: last.text.slice(0, -1) + text.trimStart() };
    else if (text !== "") pieces.push({ number, text: text.replace(/^[@-]{1,2}/, "") });
  }
  return { pieces, isShell: /\b(ba|da|z)?sh\b/.test(settings.get("shell")?.[1] ?? "sh") };
}

export function justTasks(line: CommandLine): Use[] {
  const start = line.operands.findIndex(({ text }) => !/^[\w-]+=/.test(text));
  const words = start < 0 ? [] : line.operands.slice(start);
  const assigned = line.operands.slice(0, start < 0 ? undefined : start).map(({ text }) => text.split(/=(.*)/s));
  const set = line.given("--set").map(({ values }) => values.map(({ text }) => text));
  const overrides = new Map([...assigned, ...set].map(([name = "", text = ""]) => [name, text]));

  // `just api/test` looks for the justfile in `api`.
  const [, below = ".", name] = /^(.*)\/([^/]*)$/.exec(words[0]?.text ?? "") ?? [];
  const named = name === undefined ? words : [...(name ? [value(name)] : []), ...words.slice(1)];
  const { context } = line;
  const file = line.last("-f");
  if (!context.cwd.known) return unreadTasks(named);
  const path = file
    ? join(context.cwd.text, file.text)
    : findFile(context, foldersUpFrom(join(context.cwd.text, below)), "justfile Justfile .justfile JUSTFILE");
  const { versions, isComplete } = readTaskFile(context, path);
  const tasks = versions.flatMap((version) => {
    const run = new JustRun(line, path, overrides, version);
    return [
      ...run.commandsOfVariables(),
      ...run.callsIn(named).flatMap((goal) => taskWithNeeds(goal, (call) => run.define(call))),
    ];
  });
  return [...tasks, ...(isComplete ? [] : unreadTasks(named))];
}
