import type { Rule, Source } from "../model/policy";
import { counted } from "../util/counted";
import { printable, shorten } from "../util/printable";
import type { LintReport } from "../workflows/lint";
import type { LintProblem } from "../workflows/lint/problem";
import type { Colors } from "./terminal";

const MOST_RELATED = 5;

/** Shortens an absolute file name for people. */
export type FileNamer = (file: string) => string;

export const sourceText = ({ file, line, column }: Source, name: FileNamer): string =>
  `${name(file)}:${line}:${column}`;

export const ruleText = ({ surface, pattern, action }: Rule): string =>
  `${surface === "*" && pattern === "*" ? "fallback" : surface} "${shorten(pattern, 100)}": ${action}`;

export const ruleData = ({ surface, pattern, action, source }: Rule): object => ({
  surface,
  pattern,
  action,
  ...source,
});

const problemMessage = ({ rule, message }: LintProblem): string => (rule ? `${ruleText(rule)} ${message}` : message);

function problemLines(problem: LintProblem, name: FileNamer, colors: Colors): string[] {
  const { source, code, fix, related = [] } = problem;
  const more = related.length - MOST_RELATED;
  return [
    `${printable(sourceText(source, name))}: ${colors.yellow(code)}: ${printable(problemMessage(problem))}`,
    ...related
      .slice(0, MOST_RELATED)
      .map((rule) => colors.dim(printable(`  see ${sourceText(rule.source, name)}: ${ruleText(rule)}`))),
    ...(more > 0 ? [colors.dim(`  and ${more} more`)] : []),
    `  fix: ${printable(fix)}`,
  ];
}

export function lintText({ files, rules, problems }: LintReport, name: FileNamer, colors: Colors): string {
  const found = problems.length === 0 ? colors.green("No problems") : colors.bold(counted(problems.length, "problem"));
  const where = files.length === 1 ? printable(files.map(name).join()) : counted(files.length, "file");
  const lines = problems.flatMap((problem) => problemLines(problem, name, colors));
  return [...lines, `${found} in ${counted(rules, "rule")} (${where})`].join("\n");
}

export const lintData = ({ files, rules, problems }: LintReport): object => ({
  version: 1,
  files,
  rules,
  problems: problems.map((problem) => ({
    code: problem.code,
    ...problem.source,
    surface: problem.rule?.surface ?? null,
    pattern: problem.rule?.pattern ?? null,
    message: problemMessage(problem),
    fix: problem.fix,
    related: problem.related?.map(ruleData) ?? [],
  })),
});
