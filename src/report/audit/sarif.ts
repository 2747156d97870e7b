import { createHash } from "node:crypto";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { version } from "../../../package.json";
import { counted } from "../../util/counted";
import type { JsonObject } from "../../util/json";
import { printable, shorten } from "../../util/printable";
import { remember } from "../../util/remember";
import { type AuditFinding, type Change, callsIn, type Group, type VerdictBasis } from "../../workflows/audit/result";
import { jsonText } from "./json";
import { type AuditReport, basisLabel, basisName, maskedLine, OUTCOME_SENTENCES } from "./report";

/** GitHub code scanning keeps no more than this many results of a run. */
export const MOST_RESULTS = 5000;
const MOST_NOTIFICATIONS = 100;

const KINDS = {
  loosened: { level: "error", severity: "7.5", title: "Loosened from" },
  deny: { level: "error", severity: "7.0", title: "Denied by" },
  ask: { level: "warning", severity: "3.0", title: "Needs approval:" },
} as const;

const digest = (...parts: unknown[]): string => createHash("sha256").update(JSON.stringify(parts)).digest("hex");

/** In a SARIF message, braces make placeholders and square brackets make links. */
const sarifMessage = (text: string): { text: string } => ({
  text: printable(text)
    .replace(/[{}]/g, "$&$&")
    .replace(/\\(?=\\*[[\]])|[[\]]/g, "\\$&"),
});

function uriOf(file: string, folder: string): string {
  const path = relative(folder, resolve(folder, file));
  // On another drive there is no relative path.
  return isAbsolute(path) ? pathToFileURL(path).href : path.split(sep).map(encodeURIComponent).join("/");
}

const sarifLocation = (file: string, line: number | undefined, folder: string): JsonObject => ({
  physicalLocation: { artifactLocation: { uri: uriOf(file, folder) }, region: { startLine: line ?? 1 } },
});

/** It depends on what the rule says and not on where it stands, so alerts outlive edits to the policy. */
function ruleIdOf(kind: string, basis: VerdictBasis): string {
  const words =
    basisName(basis)
      .toLowerCase()
      .match(/[a-z0-9_]+/g) ?? [];
  return `${kind}/${words.join("-").slice(0, 60)}-${digest(basisName(basis)).slice(0, 8)}`;
}

function descriptorOf(id: string, kind: keyof typeof KINDS, basis: VerdictBasis, folder: string): JsonObject {
  const { level, severity, title } = KINDS[kind];
  const reason = basis.rule?.reason ? ` ${maskedLine(basis.rule.reason)}` : "";
  const description = `${title} ${basisLabel(basis, folder)}.${reason}`;
  return {
    id,
    shortDescription: sarifMessage(shorten(`${title} ${basisName(basis)}`, 250)),
    fullDescription: sarifMessage(shorten(description, 500)),
    help: sarifMessage(`Give the call to \`pdp explain\` to see how it was judged. ${shorten(description, 500)}`),
    defaultConfiguration: { level },
    properties: { tags: ["security", "coding-agent"], "security-severity": severity },
  };
}

const isChange = (group: Group): group is Change => "before" in group;

export function auditSarif(report: AuditReport): string {
  const { folder } = report;
  const rules = new Map<string, { readonly index: number; readonly descriptor: JsonObject }>();
  const occurrences = new Map<string, number>();

  function resultsOf(group: Group, findings: readonly AuditFinding[]): JsonObject[] {
    if (findings.length === 0) return [];
    const kind = isChange(group) ? "loosened" : group.basis.verdict === "deny" ? "deny" : "ask";
    const basis = isChange(group) ? group.before : group.basis;
    const ruleId = ruleIdOf(kind, basis);
    const rule = remember(rules, ruleId, () => ({
      index: rules.size,
      descriptor: descriptorOf(ruleId, kind, basis, folder),
    }));
    const lead = isChange(group) ? `Was ${basis.verdict}, is now ${group.basis.verdict}` : kind;
    return findings.map(({ file, line, session, call, message, outcome, classes }) => {
      const hash = digest(ruleId, uriOf(file, folder), session, call).slice(0, 16);
      const occurrence = (occurrences.get(hash) ?? 0) + 1;
      occurrences.set(hash, occurrence);
      const ending = outcome ? ` ${OUTCOME_SENTENCES[outcome]}` : "";
      return {
        ruleId,
        ruleIndex: rule.index,
        level: KINDS[kind].level,
        message: sarifMessage(`${lead}: ${message}.${ending} Call: ${shorten(call, 300)}`),
        locations: [sarifLocation(file, line, folder)],
        partialFingerprints: { primaryLocationLineHash: `${hash}:${occurrence}` },
        properties: { verdict: group.basis.verdict, outcome: outcome ?? null, classes },
      };
    });
  }

  const groups = [
    ...(report.changes ?? []).filter(({ direction }) => direction === "loosened"),
    ...report.groups.filter(({ basis }) => basis.verdict !== "allow"),
  ];
  // One result of each group is set aside first, so that a frequent rule cannot crowd the others out.
  let room = MOST_RESULTS - groups.length;
  const results = groups.slice(0, MOST_RESULTS).flatMap((group) => {
    const findings = group.findings.slice(0, 1 + Math.max(0, room));
    room -= findings.length - 1;
    return resultsOf(group, findings);
  });

  const unlisted = callsIn(groups) - results.length;
  const cap = `${counted(unlisted, "more result")} left out: code scanning keeps ${MOST_RESULTS} of a run.`;
  const notifications = [
    ...(unlisted > 0 ? [{ level: "warning", message: sarifMessage(cap) }] : []),
    ...report.problems.slice(0, MOST_NOTIFICATIONS).map(({ file, line, message }) => ({
      level: "warning",
      message: sarifMessage(maskedLine(message)),
      locations: [sarifLocation(file, line, folder)],
    })),
  ];
  const descriptors = [...rules.values()].map(({ descriptor }) => descriptor);
  return jsonText({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "pdp", semanticVersion: version, rules: descriptors } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results,
      },
    ],
  });
}
