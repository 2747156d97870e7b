import { formatSource } from "../../model/errors";
import type { Block, Policy, PolicyFile, Rule } from "../../model/policy";
import { normalKey, surfaceNamed, withoutDirection } from "../../policy/surfaces";
import { blocksOf, ownFiles, rulesOf } from "../own-rules";
import { worseClass } from "./classes";
import * as commands from "./commands";
import { orderProblems } from "./order";
import { overruled } from "./overruled";
import { folderAlone, relativeOutside, unexpanded, urlFault } from "./paths";
import type { Fault, LintProblem } from "./problem";
import { surfaceProblem } from "./surfaces";
import { foreignSyntax, globstar, regexSyntax, straySpace } from "./syntax";

type Check = (rule: Rule, surface: string, siblings: readonly Rule[]) => Fault | undefined;

export interface LintReport {
  readonly files: readonly string[];
  readonly rules: number;
  readonly problems: readonly LintProblem[];
}

const SYNTAX: readonly Check[] = [foreignSyntax, regexSyntax, straySpace];
const PATHS: readonly Check[] = [...SYNTAX, unexpanded, relativeOutside, folderAlone, globstar];
const COMMANDS: readonly Check[] = [
  ...SYNTAX,
  commands.shellOperator,
  commands.prefixSyntax,
  commands.droppedWord,
  commands.bareProgram,
  commands.allowsAnyCode,
  commands.openCommand,
  commands.openArguments,
  worseClass,
  globstar,
];

/** In order: a rule gets its first fault only, since the others may follow from it. */
function checksFor(surface: string): readonly Check[] {
  if (surface === "bash") return COMMANDS;
  if (surface === "webfetch") return [...SYNTAX, urlFault, globstar];
  return surfaceNamed(surface)?.subject === "path" ? PATHS : SYNTAX;
}

function blockProblems(block: Block): LintProblem[] {
  const unknown = surfaceProblem(block);
  if (unknown) return [unknown];
  const surface = withoutDirection(normalKey(block.surface));
  const checks = checksFor(surface);
  const problems = block.rules.flatMap((rule): LintProblem[] => {
    for (const check of checks) {
      const fault = check(rule, surface, block.rules);
      if (fault) return [{ ...fault, source: rule.source, rule }];
    }
    return [];
  });
  return surface === "bash" ? [...problems, ...commands.repeatedSpellings(block.rules)] : problems;
}

const loaderProblems = ({ warnings }: PolicyFile): LintProblem[] =>
  warnings.map(({ source, message }) => ({
    code: "unknown-key",
    source,
    message,
    fix: "correct its name, or remove it",
  }));

const IGNORE = /(?:\/\/|\/\*)\s*pdp-ignore\s+([\w, -]+)/;

/** `// pdp-ignore CODE` after the rule, or alone on the line before it. */
function isIgnored({ code, source: { line } }: LintProblem, lines: readonly string[]): boolean {
  const before = lines[line - 2] ?? "";
  return [lines[line - 1] ?? "", /^\s*\/[/*]/.test(before) ? before : ""].some((text) =>
    IGNORE.exec(text)?.[1]?.split(/[, ]+/).includes(code),
  );
}

/** Finds the mistakes in each policy's own files. */
export function lint(policies: readonly Policy[]): LintReport {
  const files = [...new Map(policies.flatMap(ownFiles).map((file) => [file.file, file])).values()];
  const ordering = policies.flatMap((policy) => [...orderProblems(policy), ...overruled(policy)]);
  const problems = files.flatMap((file) => {
    const lines = file.text.split("\n");
    const found = [
      ...loaderProblems(file),
      ...blocksOf(file).flatMap(blockProblems),
      ...ordering.filter(({ source }) => source.file === file.file),
    ];
    return [...new Map(found.map((one) => [`${formatSource(one.source)} ${one.code}`, one])).values()]
      .filter((problem) => !isIgnored(problem, lines))
      .sort(({ source: a }, { source: b }) => a.line - b.line || a.column - b.column);
  });
  return { files: files.map(({ file }) => file), rules: files.flatMap(rulesOf).length, problems };
}
