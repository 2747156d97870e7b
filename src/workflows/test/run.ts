import { decide } from "../../engine";
import { formatSource } from "../../model/errors";
import type { Policy, Rule } from "../../model/policy";
import type { Finding, Verdict } from "../../model/verdict";
import { keyNames, withoutDirection } from "../../policy/surfaces";
import { ownFiles, rulesOf } from "../own-rules";
import type { TestCase } from "./suite";

export interface Suite {
  readonly cases: readonly TestCase[];
  readonly policy: Policy;
}

export interface CaseResult {
  readonly testCase: TestCase;
  readonly policy: Policy;
  readonly verdict: Verdict;
  /** What was not as expected. */
  readonly wrong?: "verdict" | "rule";
}

export interface TestRun {
  readonly results: readonly CaseResult[];
  /** The rules in the user's own files, and those of them that decided no case. */
  readonly rules: readonly Rule[];
  readonly undecided: readonly Rule[];
}

/** Every finding as strict as the verdict would have given it alone. */
const decisive = ({ verdict, findings }: Verdict): Finding[] => findings.filter((one) => one.verdict === verdict);

function isExpected({ rule, surface }: Finding, expected: TestCase): boolean {
  const names = (key: string): boolean =>
    key === rule?.surface || [surface, withoutDirection(surface)].some((name) => keyNames(key, name.toLowerCase()));
  return (
    (expected.rule ?? rule?.pattern) === rule?.pattern && (expected.surface === undefined || names(expected.surface))
  );
}

function runCase(testCase: TestCase, policy: Policy): CaseResult {
  const verdict = decide(testCase.call, policy, testCase.world);
  const result = { testCase, policy, verdict };
  if (!testCase.expect.includes(verdict.verdict)) return { ...result, wrong: "verdict" };
  const namesRule = testCase.rule !== undefined || testCase.surface !== undefined;
  return namesRule && !decisive(verdict).some((finding) => isExpected(finding, testCase))
    ? { ...result, wrong: "rule" }
    : result;
}

export function runSuites(suites: readonly Suite[]): TestRun {
  const results = suites.flatMap(({ cases, policy }) => cases.map((testCase) => runCase(testCase, policy)));
  const placeOf = ({ source }: Rule): string => formatSource(source);
  const decided = new Set(
    results.flatMap(({ verdict }) => decisive(verdict).flatMap(({ rule }) => (rule ? placeOf(rule) : []))),
  );
  const written = suites.flatMap(({ policy }) => ownFiles(policy).flatMap(rulesOf));
  const rules = [...new Map(written.map((rule) => [placeOf(rule), rule])).values()];
  return { results, rules, undecided: rules.filter((rule) => !decided.has(placeOf(rule))) };
}
