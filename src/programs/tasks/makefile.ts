// Reads a makefile into its rules and variables, as GNU make does before it runs anything.
import type { CommandContext, Use } from "../../model/use";
import { hasGap } from "../../model/value";
import { child, join, nameOf, parentOf } from "../../paths/spelling";
import { remember } from "../../util/remember";
import {
  indexOutside,
  isCertain,
  type MakeVariable,
  MakeVariables,
  makeWords,
  stemOf,
  TooComplex,
  withStem,
} from "./make-variables";
import { fitsPattern, readTaskFile, step, type TaskFile } from "./task";

export interface SourceLine {
  readonly file: TaskFile;
  readonly number: number;
  readonly text: string;
}

export interface MakeRule {
  readonly prerequisites: readonly string[];
  readonly recipe: SourceLine[];
  /** What `%` stood for, in a static pattern rule. */
  readonly stem?: string;
}

export type MakeAssignment = readonly [name: string, operator: string, text: string];

/** One `if…endif` that is open. When its condition is not known, every branch is read. */
interface Conditional {
  isActive: boolean;
  /** An earlier branch was surely taken. */
  isSettled: boolean;
}

const DEEPEST_INCLUDE = 8;
const MODIFIERS = /^(?:(?:export|override|private)\s+)+(?![:?+!]*=)/;
const CONDITION = /^(ifn?(?:eq|def))(?![\w-])\s*(.*)$/s;

/** A line that ends in a backslash goes on in the next. */
function logicalLines(file: TaskFile, text: string): SourceLine[] {
  const lines: SourceLine[] = [];
  let start = 0;
  const physical = text.split("\n");
  physical.forEach((line, index) => {
    let backslashes = 0;
    while (line[line.length - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 1 && index < physical.length - 1) return;
    lines.push({ file, number: start + 1, text: physical.slice(start, index + 1).join("\n") });
    start = index + 1;
  });
  return lines;
}

function withoutComment(text: string): string {
  const hidden = text.replaceAll("\\#", "\0");
  const at = indexOutside(hidden, "#");
  return (at < 0 ? hidden : hidden.slice(0, at)).replaceAll("\0", "#");
}

export function assignmentIn(text: string): MakeAssignment | undefined {
  const at = indexOutside(text, ":=");
  const operator = at < 0 ? undefined : /^:{0,3}=/.exec(text.slice(at, at + 4))?.[0];
  if (operator === undefined) return undefined;
  const start = operator === "=" && /[?+!]/.test(text.charAt(at - 1)) ? at - 1 : at;
  const end = at + operator.length;
  return [text.slice(0, start).trim(), text.slice(start, end), text.slice(end).trimStart()];
}

export class Makefile {
  readonly variables: MakeVariables;
  readonly rules = new Map<string, MakeRule[]>();
  readonly patternRules: (readonly [pattern: string, rule: MakeRule])[] = [];
  readonly targetVariables = new Map<string, MakeAssignment[]>();
  readonly exported = new Set<string>();
  /** The `$(shell …)` commands met so far. */
  commands: Use[] = [];
  firstTarget: string | undefined;
  isComplete = true;
  /** The line that is being read or expanded. */
  current: SourceLine | undefined;

  /** The recipe that lines with a tab add to. */
  private recipe: SourceLine[] | undefined;
  private depth = 0;

  constructor(
    private readonly context: CommandContext,
    private readonly folder: string,
    overrides: ReadonlyMap<string, MakeVariable>,
    goals: readonly string[],
  ) {
    const programs = {
      MAKE: "make",
      RM: "rm -f",
      CC: "cc",
      CXX: "g++",
      AR: "ar",
      SHELL: "/bin/sh",
      ".RECIPEPREFIX": "",
    };
    const defaults = {
      ...programs,
      CURDIR: folder,
      HOME: context.home,
      MAKECMDGOALS: goals.join(" "),
      ".DEFAULT_GOAL": "",
    };
    this.variables = new MakeVariables(overrides, defaults, {
      folder,
      inherited: (name) => context.variable(name)?.text,
      runs: (code) => void (this.current && this.commands.push(step(this.current.file, this.current.number, code))),
      evaluates: (text) => void (this.current && this.readText(this.current.file, text, this.current.number)),
    });
  }

  /** Does `work`, and gives up on it if the makefile is too complex. */
  attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error;
      this.isComplete = false;
      return undefined;
    }
  }

  read(file: TaskFile): void {
    this.variables.assign("MAKEFILE_LIST", this.current ? "+=" : "=", child(file.folder, nameOf(file.label)));
    this.readText(file, file.text);
  }

  /** `atLine` is given for text that `$(eval …)` made, which has no lines of its own. */
  private readText(file: TaskFile, text: string, atLine?: number): void {
    if (this.depth > DEEPEST_INCLUDE) throw new TooComplex();
    this.depth++;
    const open: Conditional[] = [];
    const lines = logicalLines(file, text).values();
    for (const read of lines) {
      const line = { ...read, number: atLine ?? read.number };
      this.current = line;
      this.variables.spend(10 + open.length + line.text.length / 4);
      const isActive = open.every((each) => each.isActive);
      if (this.recipe && line.text[0] === (this.variables.find(".RECIPEPREFIX")?.text[0] ?? "\t")) {
        if (isActive) this.recipe.push({ ...line, text: line.text.slice(1) });
        continue;
      }
      const statement = withoutComment(
        line.text
          .split("\\\n")
          .map((part) => part.trim())
          .join(" "),
      ).trim();
      if (statement === "" || this.readConditional(statement, open)) continue;
      const definition = /^define\s+([^\s:?+!=]+)\s*(\S*)$/.exec(statement.replace(MODIFIERS, ""));
      const body = definition ? bodyOfDefinition(lines) : "";
      if (!isActive) continue;
      this.recipe = undefined;
      if (definition) this.variables.assign(definition[1] ?? "", definition[2] || "=", body);
      else this.readStatement(statement, line);
    }
    this.isComplete &&= open.length === 0;
    this.depth--;
  }

  private readConditional(statement: string, open: Conditional[]): boolean {
    const otherwise = /^else(?:\s+(if.*))?$/s.exec(statement);
    const test = otherwise ? otherwise[1] : statement;
    if (!otherwise && !CONDITION.test(statement)) return statement === "endif" && open.pop() !== undefined;
    const isSettled = otherwise ? (open.pop()?.isSettled ?? false) : false;
    const isReached = !isSettled && open.every(({ isActive }) => isActive);
    const holds = !isReached ? false : test === undefined || this.holds(test);
    open.push({ isActive: holds !== false, isSettled: isSettled || holds === true });
    return true;
  }

  /** Undefined when it depends on the environment or on a command. */
  private holds(condition: string): boolean | undefined {
    const [, keyword = "", rest = ""] = CONDITION.exec(condition) ?? [];
    const isNegated = keyword.startsWith("ifn");
    if (keyword.endsWith("def")) {
      const variable = this.variables.find(this.variables.expand(rest).trim());
      return variable && (variable.text !== "") !== isNegated;
    }
    const comma = rest[0] === "(" ? indexOutside(rest, ",", 1) : -1;
    if (comma < 0 || rest.includes("$(wildcard")) return undefined;
    const [left = "", right = ""] = [rest.slice(1, comma), rest.slice(comma + 1, -1)].map((side) =>
      this.variables.expand(side).trim(),
    );
    // A function of an inherited variable hides that the result depends on it.
    const isKnown = isCertain(left + right) && !/\$[({][a-z-]+\s/.test(rest);
    return isKnown ? (left === right) !== isNegated : undefined;
  }

  private readStatement(statement: string, line: SourceLine): void {
    const { variables } = this;
    const bare = statement.replace(MODIFIERS, "");
    const assignment = assignmentIn(bare);
    const included = /^(?:-|s)?include\s+(.*)$/s.exec(statement)?.[1];
    if (assignment) {
      const name = variables.expand(assignment[0]);
      variables.assign(name, assignment[1], assignment[2]);
      if (statement.startsWith("export")) this.exported.add(name);
    } else if (included !== undefined) for (const path of makeWords(variables.expand(included))) this.include(path);
    else if (/^export\b/.test(statement)) for (const name of makeWords(variables.expand(bare))) this.exported.add(name);
    else if (indexOutside(statement, ":") >= 0) this.readRule(statement, line);
    else if (!/^(?:unexport|undefine|vpath)\b/.test(statement) && variables.expand(statement).trim() !== "")
      this.isComplete = false;
  }

  private include(pattern: string): void {
    const path = join(this.folder, pattern);
    const names = path.includes("*")
      ? this.context.namesIn(parentOf(path), "file").filter((name) => fitsPattern(nameOf(path), name))
      : [nameOf(path)];
    this.isComplete &&= !hasGap(pattern) && !pattern.includes("${");
    for (const each of names.map((name) => child(parentOf(path), name))) {
      this.variables.spend(1000);
      if (hasGap(each) || !this.context.exists(each)) continue;
      const { versions, isComplete } = readTaskFile(this.context, each);
      this.isComplete &&= isComplete;
      for (const file of versions) this.read(file);
    }
  }

  private readRule(statement: string, line: SourceLine): void {
    const colon = indexOutside(statement, ":");
    const targets = makeWords(this.variables.expand(statement.slice(0, colon).replace(/&$/, "")));
    const after = statement.slice(colon).replace(/^::?/, "");
    const semicolon = indexOutside(after, ";");
    const head = semicolon < 0 ? after : after.slice(0, semicolon);
    const assignment = assignmentIn(head) && assignmentIn(after.trim().replace(MODIFIERS, ""));
    if (assignment) {
      for (const target of targets) remember(this.targetVariables, target, () => []).push(assignment);
      return;
    }
    const [first = "", staticPrerequisites] = this.variables.expand(head).split(":");
    const prerequisites = makeWords(staticPrerequisites ?? first).filter((word) => word !== "|");
    const recipe = semicolon < 0 ? [] : [{ ...line, text: after.slice(semicolon + 1) }];
    this.recipe = recipe;
    for (const target of targets) {
      this.variables.spend(10 + prerequisites.length);
      const stem = staticPrerequisites === undefined ? undefined : stemOf(first.trim(), target);
      const rule = {
        prerequisites: stem === undefined ? prerequisites : prerequisites.map((each) => withStem(each, stem)),
        recipe,
        stem,
      };
      if (target.includes("%")) this.patternRules.push([target, rule]);
      else remember(this.rules, target, () => []).push(rule);
      if (!/^\.[^/]*$|%/.test(target)) this.firstTarget ??= target;
    }
  }
}

/** Takes the lines up to the matching `endef`. */
function bodyOfDefinition(lines: Iterator<SourceLine>): string {
  const body: string[] = [];
  for (let depth = 1, next = lines.next(); !next.done; next = lines.next()) {
    if (/^ *define\s/.test(next.value.text)) depth++;
    if (/^\s*endef\b/.test(next.value.text) && --depth === 0) break;
    body.push(next.value.text);
  }
  return body.join("\n");
}
