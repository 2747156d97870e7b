import { counted } from "../util/counted";
import { printable, shorten } from "../util/printable";
import type { CaseResult, TestRun } from "../workflows/test/run";
import { answerOf } from "./answer";
import { explain } from "./explanation";
import { type FileNamer, ruleData, ruleText, sourceText } from "./lint";
import type { Colors } from "./terminal";

const MOST_UNDECIDED = 20;

function mismatch({ testCase: { expect, rule, surface }, verdict, wrong }: CaseResult): string {
  if (wrong === "verdict") return `expected ${expect.join(" or ")}, got ${verdict.verdict}`;
  const named = [surface, rule === undefined ? undefined : `"${rule}"`].filter(Boolean).join(" ");
  return `got ${verdict.verdict} as expected, but not from ${named}`;
}

function failure(result: CaseResult, name: FileNamer, colors: Colors): string {
  const { testCase, verdict, policy } = result;
  const explanation = explain(verdict, testCase.call, policy, testCase.world, colors);
  return [
    `${colors.bold(colors.red("FAIL"))} ${printable(`${sourceText(testCase.source, name)}: ${shorten(testCase.name, 100)}`)}`,
    `  ${printable(mismatch(result))}\n`,
    `${explanation.replace(/^(?=.)/gm, "  ")}\n`,
  ].join("\n");
}

function coverage({ rules, undecided }: TestRun, name: FileNamer): string[] {
  if (undecided.length === 0) return [];
  const more = undecided.length - MOST_UNDECIDED;
  return [
    `No case was decided by ${undecided.length} of ${counted(rules.length, "rule")}:`,
    ...undecided
      .slice(0, MOST_UNDECIDED)
      .map((rule) => printable(`  ${sourceText(rule.source, name)}: ${ruleText(rule)}`)),
    ...(more > 0 ? [`  and ${more} more, which --json lists`] : []),
  ];
}

export function testRunText(run: TestRun, name: FileNamer, colors: Colors): string {
  const { results, rules, undecided } = run;
  const failed = results.filter(({ wrong }) => wrong);
  const outcome = `${counted(results.length, "case")}: ${results.length - failed.length} passed, ${failed.length} failed`;
  const covered = rules.length > 0 && undecided.length === 0 ? "; every rule decided a case" : "";
  return [
    ...failed.map((result) => failure(result, name, colors)),
    ...coverage(run, name),
    (failed.length > 0 ? colors.red(outcome) : colors.green(outcome)) + covered,
  ].join("\n");
}

export function testRunData({ results, rules, undecided }: TestRun): object {
  const failed = results.filter(({ wrong }) => wrong).length;
  return {
    version: 1,
    summary: { cases: results.length, passed: results.length - failed, failed, rules: rules.length },
    cases: results.map((result) => {
      const { name, source, expect, world } = result.testCase;
      const problem = result.wrong ? mismatch(result) : null;
      return { name, ...source, expect, passed: !result.wrong, problem, answer: answerOf(result.verdict, world.home) };
    }),
    undecided: undecided.map(ruleData),
  };
}
