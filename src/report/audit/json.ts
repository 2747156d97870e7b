import type { JsonObject } from "../../util/json";
import { type AuditFinding, changedCalls, fails, totalOf, type VerdictBasis } from "../../workflows/audit/result";
import { maskSecrets } from "../secrets";
import { type AuditReport, findingsOf, isoTime, ruleFile, unlistedOf } from "./report";

const VERSION = 1;

/** JSON allows these as they are, but a terminal or a web page that is given the report would act on them. */
const UNSAFE_CHARACTERS = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|<(?=[/!])/g;

export const jsonText = (data: unknown): string =>
  `${JSON.stringify(data, null, 2).replace(UNSAFE_CHARACTERS, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`;

/** Described by schemas/audit.schema.json. The fields of a basis are named as in `pdp check --json`. */
export function auditJson(report: AuditReport): string {
  const bases = new Map<VerdictBasis, JsonObject>();

  function basisFields(basis: VerdictBasis): JsonObject {
    const { verdict, cause, surface, rule } = basis;
    const fields = bases.get(basis) ?? {
      verdict,
      cause,
      surface: surface && maskSecrets(surface),
      pattern: rule && maskSecrets(rule.pattern),
      reason: rule?.reason ? maskSecrets(rule.reason) : null,
      source: rule && { file: ruleFile(rule, report.folder), line: rule.source.line },
    };
    bases.set(basis, fields);
    return fields;
  }

  const findingFields = (finding: AuditFinding): JsonObject => ({
    file: finding.file,
    line: finding.line,
    ...basisFields(finding.basis),
    call: finding.call,
    message: finding.message,
    outcome: finding.outcome ?? null,
    needsDisk: finding.needsDisk,
    format: finding.format,
    tool: finding.tool,
    cwd: finding.cwd,
    project: finding.project,
    classes: finding.classes,
    session: finding.session ?? null,
    time: finding.time === undefined ? null : isoTime(finding.time),
  });

  const { tally, problemCounts, changes, timeline } = report;
  return jsonText({
    version: VERSION,
    failed: fails(report, report.failOn),
    summary: { calls: totalOf(tally), ...tally, skippedLines: problemCounts.line },
    counts: {
      transcripts: report.transcripts,
      skippedFiles: problemCounts.file,
      gaps: problemCounts.gap,
      repeats: report.repeats,
      deniedButRan: report.deniedButRan,
      needsDisk: report.needsDisk,
      withoutFolder: report.withoutFolder,
      unlistedFindings: unlistedOf(report),
    },
    formats: Object.fromEntries(report.formats),
    baseline: changes
      ? {
          loosened: changedCalls(report, "loosened"),
          tightened: changedCalls(report, "tightened"),
          changes: changes.map(({ direction, before, basis, calls, findings }) => ({
            direction,
            before: basisFields(before),
            after: basisFields(basis),
            calls,
            findings: findings.map(findingFields),
          })),
        }
      : null,
    rules: report.groups.map(({ basis, calls, ran }) => ({ ...basisFields(basis), calls, ran })),
    commands: report.commands.map(({ name, tally }) => ({ name: maskSecrets(name), ...tally })),
    fixes: report.fixes.map((fix) => ({
      class: fix.class,
      surface: maskSecrets(fix.surface),
      program: maskSecrets(fix.program),
      calls: fix.calls,
      example: fix.example,
      rules: fix.rules.map((rule) => ({ ...rule, pattern: maskSecrets(rule.pattern) })),
      projects: Object.fromEntries(fix.projects),
    })),
    projects: report.projects.map(({ folder, tally }) => ({ folder, ...tally })),
    timeline: {
      seconds: timeline.period / 1000,
      periods: timeline.periods.map(({ start, tally }) => ({ start: isoTime(start), ...tally })),
    },
    findings: findingsOf(report).map(findingFields),
    problems: report.problems.map(({ kind, file, line = null, message }) => ({
      kind,
      file,
      line,
      message: maskSecrets(message),
    })),
  });
}
