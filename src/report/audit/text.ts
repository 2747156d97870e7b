import type { Action } from "../../model/policy";
import { counted, number } from "../../util/counted";
import { printable, shorten } from "../../util/printable";
import type { Fix } from "../../workflows/audit/fixes";
import { type AuditFinding, type Change, changedCalls, type Group, totalOf } from "../../workflows/audit/result";
import { type Colors, paintAction } from "../terminal";
import {
  type AuditReport,
  allowLine,
  basisLabel,
  caveats,
  fixKind,
  headline,
  locationOf,
  maskedLine,
  NO_RULE,
  type ReadSummary,
} from "./report";

const SHOWN_PER_RULE: Readonly<Record<Action | "change", number>> = { deny: 25, change: 10, ask: 3, allow: 0 };
const SHOWN_ROWS = 15;
const SHOWN_PROBLEMS = 10;
const LONGEST_CALL = 160;

export interface TextOptions {
  readonly colors: Colors;
  /** Show every listed call and problem, not only the first few. */
  readonly all: boolean;
}

/** What could not be audited, a line each. */
export function problemLines(report: ReadSummary, all: boolean): string[] {
  return (["line", "gap", "file"] as const).flatMap((kind) => {
    const shown = report.problems.filter((problem) => problem.kind === kind).slice(0, all ? undefined : SHOWN_PROBLEMS);
    const more = report.problemCounts[kind] - shown.length;
    const lines = shown.map((problem) => `${locationOf(problem)}: ${maskedLine(problem.message)}`);
    return more > 0 ? [...lines, `… and ${number(more)} more like these`] : lines;
  });
}

const moreLine = (count: number, colors: Colors): string[] =>
  count > 0 ? [colors.dim(`  … and ${number(count)} more (--all lists them)`)] : [];

/** The first few rows, under a title. */
function table(title: string, rows: readonly (readonly string[])[], { colors, all }: TextOptions): string[] {
  if (rows.length === 0) return [];
  const shown = all ? rows : rows.slice(0, SHOWN_ROWS);
  const widthOf = (column: number): number => Math.max(...shown.map((row) => row[column]?.length ?? 0));
  const widths = (shown[0] ?? []).map((_, column) => widthOf(column));
  const aligned = (cell: string, column: number): string =>
    column === 0 ? cell.padStart(widths[0] ?? 0) : cell.padEnd(widths[column] ?? 0);

  return [
    colors.bold(title),
    ...shown.map((row) => `  ${row.map(aligned).join("  ")}`.trimEnd()),
    ...moreLine(rows.length - shown.length, colors),
  ];
}

function fixRow(fix: Fix): string[] {
  const [best, ...others] = fix.rules;
  const share =
    best && best.calls < fix.calls
      ? ` (ends ${number(best.calls)}${others.length > 0 ? `; ${counted(others.length, "more rule")}` : ""})`
      : "";
  return [number(fix.calls), fixKind(fix), maskedLine(fix.program), best ? allowLine(best) + share : NO_RULE];
}

const projectRows = ({ projects }: AuditReport): string[][] =>
  projects.map(({ folder, tally }) => [
    `${number(tally.ask)} ask`,
    `${number(tally.deny)} deny`,
    `of ${number(totalOf(tally))}`,
    maskedLine(folder),
  ]);

/** The summary comes last, where a terminal leaves it in view. */
export function auditText(report: AuditReport, options: TextOptions): string {
  const { colors, all } = options;
  const { folder, changes } = report;

  function findingLine(finding: AuditFinding): string {
    const { outcome, basis, call } = finding;
    const mark = outcome === "ran" && basis.verdict === "deny" ? colors.red("[ran]") : `[${outcome}]`;
    const text = printable(all ? call : shorten(call, LONGEST_CALL));
    return `  ${colors.dim(locationOf(finding))}  ${text}${outcome ? `  ${mark}` : ""}`;
  }

  function listing({ findings, calls }: Group, most: number): string[] {
    const shown = all ? findings : findings.slice(0, most);
    return [...shown.map(findingLine), ...moreLine(calls - shown.length, colors)];
  }

  function groupSection(group: Group): string[] {
    const { verdict, rule, cause } = group.basis;
    const reason = cause === "rule" && rule?.reason ? [`  ${maskedLine(rule.reason)}`] : [];
    const title = `${paintAction(colors, verdict)}  ${basisLabel(group.basis, folder)}: ${counted(group.calls, "call")}`;
    return [title, ...reason, ...listing(group, SHOWN_PER_RULE[verdict])];
  }

  function changeSection(change: Change): string[] {
    const { direction, before, basis, calls } = change;
    const shift = `${paintAction(colors, before.verdict)} -> ${paintAction(colors, basis.verdict)}`;
    return [
      `${colors.bold(direction)}  ${shift}: ${counted(calls, "call")}`,
      `  was  ${basisLabel(before, folder)}`,
      `  now  ${basisLabel(basis, folder)}`,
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
    ...report.groups.filter(({ basis }) => verdicts.includes(basis.verdict)).map(groupSection),
    verdicts.includes("ask") ? table("Asks, and the rules that would end them", report.fixes.map(fixRow), options) : [],
    verdicts.includes("ask") && report.projects.length > 1
      ? table("Projects (--project picks one)", projectRows(report), options)
      : [],
    problemLines(report, all),
    [colors.bold(headline(report)), ...comparison, ...caveats(report)],
  ];
  return `${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
}
