import type { Action } from "../../model/policy";
import { counted, number } from "../../util/counted";
import { printable, shorten } from "../../util/printable";
import { type AuditFinding, type Change, changedCalls, type Group } from "../../workflows/audit/result";
import { type Colors, paintAction } from "../terminal";
import { type AuditReport, type Coverage, caveats, groundLabel, headline, placeOf, safe } from "./report";

const SHOWN_PER_RULE: Readonly<Record<Action | "change", number>> = { deny: 25, change: 10, ask: 3, allow: 0 };
const SHOWN_PROBLEMS = 10;
const LONGEST_CALL = 160;

export interface TextOptions {
  readonly colors: Colors;
  /** Show every listed call and problem, not only the first few. */
  readonly all: boolean;
}

/** What could not be audited, a line each. */
export function problemLines(report: Coverage, all: boolean): string[] {
  return (["line", "gap", "file"] as const).flatMap((kind) => {
    const shown = report.problems.filter((problem) => problem.kind === kind).slice(0, all ? undefined : SHOWN_PROBLEMS);
    const more = report.problemCounts[kind] - shown.length;
    const lines = shown.map((problem) => `${placeOf(problem)}: ${safe(problem.message)}`);
    return more > 0 ? [...lines, `… and ${number(more)} more like these`] : lines;
  });
}

/** The summary comes last, where a terminal leaves it in view. */
export function auditText(report: AuditReport, { colors, all }: TextOptions): string {
  const { folder, changes } = report;

  function findingLine(finding: AuditFinding): string {
    const { outcome, ground, call } = finding;
    const mark = outcome === "ran" && ground.verdict === "deny" ? colors.red("[ran]") : `[${outcome}]`;
    const text = printable(all ? call : shorten(call, LONGEST_CALL));
    return `  ${colors.dim(placeOf(finding))}  ${text}${outcome ? `  ${mark}` : ""}`;
  }

  function listing({ findings, calls }: Group, most: number): string[] {
    const shown = all ? findings : findings.slice(0, most);
    const more = calls - shown.length;
    return [
      ...shown.map(findingLine),
      ...(more > 0 ? [colors.dim(`  … and ${number(more)} more (--all lists them)`)] : []),
    ];
  }

  function groupSection(group: Group): string[] {
    const { verdict, rule, cause } = group.ground;
    const reason = cause === "rule" && rule?.reason ? [`  ${safe(rule.reason)}`] : [];
    const title = `${paintAction(colors, verdict)}  ${groundLabel(group.ground, folder)}: ${counted(group.calls, "call")}`;
    return [title, ...reason, ...listing(group, SHOWN_PER_RULE[verdict])];
  }

  function changeSection(change: Change): string[] {
    const { direction, before, ground, calls } = change;
    const shift = `${paintAction(colors, before.verdict)} -> ${paintAction(colors, ground.verdict)}`;
    return [
      `${colors.bold(direction)}  ${shift}: ${counted(calls, "call")}`,
      `  was  ${groundLabel(before, folder)}`,
      `  now  ${groundLabel(ground, folder)}`,
      ...listing(change, SHOWN_PER_RULE.change),
    ];
  }

  // Against a baseline the changes are the news, so other calls show only where they fail the audit.
  const failing = { deny: ["deny"], ask: ["deny", "ask"], loosened: [], never: [] }[report.failOn];
  const verdicts: readonly string[] = changes && !all ? failing : ["deny", "ask"];
  const [loosened, tightened] = [changedCalls(report, "loosened"), changedCalls(report, "tightened")];
  const comparison = changes
    ? [`Against the baseline: ${number(loosened)} loosened, ${number(tightened)} tightened`]
    : [];
  const sections = [
    ...(changes ?? []).map(changeSection),
    ...report.groups.filter(({ ground }) => verdicts.includes(ground.verdict)).map(groupSection),
    problemLines(report, all),
    [colors.bold(headline(report)), ...comparison, ...caveats(report)],
  ];
  return `${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
}
