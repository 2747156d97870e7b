import { createHash } from "node:crypto";
import { counted, number } from "../../util/counted";
import { shorten } from "../../util/printable";
import type { Fix } from "../../workflows/audit/fixes";
import {
  type AuditFinding,
  type Change,
  changedCalls,
  emptyTally,
  type Group,
  totalOf,
  type VerdictBasis,
} from "../../workflows/audit/result";
import { periodName, tallyBar, timelineChart } from "./charts";
import { lines, type Markup, markup, trusted } from "./markup";
import { PAGE_SCRIPT, PAGE_STYLE } from "./page.data";
import {
  type AuditReport,
  allowLine,
  basisLabel,
  basisName,
  caveats,
  findingsOf,
  fixKind,
  isoTime,
  locationOf,
  maskedLine,
  NO_RULE,
  unlistedOf,
} from "./report";
import { problemLines } from "./text";

const TOP = 10;
const RULES_PER_FIX = 3;
const LONGEST_EXAMPLE = 90;

const badge = (verdict: string): Markup => markup`<span class="badge ${verdict}">${verdict}</span>`;

function cards(report: AuditReport): Markup {
  const { tally, deniedButRan } = report;
  const calls = totalOf(tally);
  const share = (count: number): string => `${((count / calls) * 100).toFixed(1)}% of calls`;
  const card = (kind: string, label: string, count: number, note: string): Markup =>
    markup`<div class="card ${kind}"><span>${label}</span><strong id="count-${kind}">${number(count)}</strong><small>${note}</small></div>`;
  const tightened = `${number(changedCalls(report, "tightened"))} tightened`;
  return markup`<div class="cards">${[
    card("calls", "Calls", calls, `in ${counted(report.transcripts, "transcript")}`),
    card("allow", "Allow", tally.allow, share(tally.allow)),
    card("ask", "Ask", tally.ask, share(tally.ask)),
    card("deny", "Deny", tally.deny, deniedButRan > 0 ? `${number(deniedButRan)} of them ran` : share(tally.deny)),
    report.changes && card("loosened", "Loosened", changedCalls(report, "loosened"), tightened),
  ]}</div>`;
}

function overTime({ timeline }: AuditReport): Markup {
  const chart =
    timeline.periods.length > 0
      ? markup`<p class="hint">Calls per ${periodName(timeline.period)}, in UTC</p>${timelineChart(timeline)}`
      : markup`<p class="hint">These transcripts record no times.</p>`;
  return markup`<section><h2>Verdicts over time</h2>${chart}</section>`;
}

function rankings({ groups, commands, folder }: AuditReport, keyOf: (basis: VerdictBasis) => number): Markup {
  const stopping = groups.filter(({ basis }) => basis.verdict !== "allow");
  // A rare deny matters more than a common ask, so denies get up to half of the places.
  const denies = stopping.filter(({ basis }) => basis.verdict === "deny");
  const asks = stopping.slice(denies.length, denies.length + Math.max(TOP / 2, TOP - denies.length));
  const top = [...denies.slice(0, TOP - asks.length), ...asks];
  const most = Math.max(...top.map(({ calls }) => calls));
  const ruleRow = ({ basis, calls }: Group): Markup =>
    markup`<tr><td><button type="button" data-rule="${keyOf(basis)}" title="${basisLabel(basis, folder)}">${basisName(basis)}</button></td><td>${tallyBar({ ...emptyTally(), [basis.verdict]: calls }, most)}</td><td>${number(calls)}</td></tr>`;
  const busiest = commands[0] ? totalOf(commands[0].tally) : 0;
  const commandRows = commands
    .slice(0, TOP)
    .map(
      ({ name, tally }) =>
        markup`<tr><td><code>${maskedLine(name)}</code></td><td>${tallyBar(tally, busiest)}</td><td>${number(totalOf(tally))}</td></tr>`,
    );
  const rules =
    top.length > 0
      ? markup`<table class="ranking">${top.map(ruleRow)}</table>`
      : markup`<p class="hint">No rule stopped a call.</p>`;
  return markup`<div class="pair">
<section id="top-rules"><h2>Top rules</h2>${rules}</section>
<section id="top-commands"><h2>Top commands</h2><table class="ranking">${commandRows}</table></section>
</div>`;
}

const option = (value: string | number, label = String(value)): Markup =>
  markup`<option value="${value}">${label}</option>`;

/** Numbers the projects, so that the page's rows can name them briefly. */
const projectKeys = ({ projects }: AuditReport): Map<string, number> =>
  new Map(projects.map(({ folder }, index) => [folder, index]));

function fixRow(fix: Fix, keys: ReadonlyMap<string, number>): Markup {
  const callsByProject = Object.fromEntries([...fix.projects].map(([folder, calls]) => [keys.get(folder), calls]));
  const rules = fix.rules
    .slice(0, RULES_PER_FIX)
    .map(
      (rule) =>
        markup`<div><code class="rule">${allowLine(rule)}</code>${rule.calls < fix.calls && markup` <span class="hint share">ends ${number(rule.calls)}</span>`}</div>`,
    );
  const more = fix.rules.length - rules.length;
  const remedy =
    rules.length > 0
      ? markup`${rules}${more > 0 && markup`<small>and ${counted(more, "more rule")}</small>`}`
      : markup`<span class="hint">${NO_RULE}</span>`;
  return markup`<tr data-calls="${fix.calls}" data-projects="${JSON.stringify(callsByProject)}"><td>${number(fix.calls)}</td><td><code>${fixKind(fix)}</code></td><td><code>${maskedLine(fix.program)}</code><small>${shorten(fix.example, LONGEST_EXAMPLE)}</small></td><td>${remedy}</td></tr>\n`;
}

function fixesSection(report: AuditReport): Markup {
  const keys = projectKeys(report);
  const options = report.projects.map(({ folder, tally }, index) =>
    option(index, `${maskedLine(folder)} (${number(tally.ask)} ask, ${number(tally.deny)} deny)`),
  );
  return markup`<section id="fixes"><h2>What to fix</h2>
<p class="hint">Asks by class and program, with the rule that would end them. The project chosen here filters the findings too.</p>
<div class="filters"><select id="project" aria-label="Project">${option("", "All projects")}${options}</select></div>
<table><thead><tr><th>Asks</th><th>Class</th><th>Program</th><th>Rule</th></tr></thead><tbody>
${report.fixes.map((fix) => fixRow(fix, keys))}</tbody></table>
<p class="hint" id="no-fixes" hidden>Nothing asks.</p>
<button type="button" id="more-fixes" hidden>Show all</button>
</section>`;
}

function changesSection(changes: readonly Change[], folder: string, keyOf: (change: Change) => number): Markup {
  const rows = changes.map(
    (change) =>
      markup`<tr><td><button type="button" class="${change.direction}" data-rule="${keyOf(change)}">${change.direction}</button></td><td>${badge(change.before.verdict)} <code>${basisLabel(change.before, folder)}</code></td><td>${badge(change.basis.verdict)} <code>${basisLabel(change.basis, folder)}</code></td><td>${number(change.calls)}</td></tr>`,
  );
  const table = markup`<table><thead><tr><th>Change</th><th>Was</th><th>Now</th><th>Calls</th></tr></thead><tbody>${rows}</tbody></table>`;
  return markup`<section id="changes"><h2>Against the baseline</h2>${rows.length > 0 ? table : markup`<p class="hint">No verdict changes.</p>`}</section>`;
}

function findingRow(finding: AuditFinding, key: number, project: number | undefined, change?: Change): Markup {
  const { basis, outcome, call, message, time, format, classes = [] } = finding;
  const when = time === undefined ? "" : `${isoTime(time).slice(0, -5).replace("T", " ")} · `;
  const was = change && markup`<small>was ${change.before.verdict}</small>`;
  return markup`<tr data-kind="${change?.direction ?? basis.verdict}" data-outcome="${outcome ?? "unknown"}" data-rule="${key}" data-project="${project}"><td>${badge(basis.verdict)}${was}</td><td><pre>${lines(call)}</pre><small>${message}</small>${classes.map((name) => markup` <code>@${name}</code>`)}</td><td class="${outcome}">${outcome ?? "–"}</td><td><code>${locationOf(finding)}</code><small>${when}${format}</small></td></tr>\n`;
}

function findingsSection(report: AuditReport, keyOf: (group: VerdictBasis | Change) => number): Markup {
  const { changes = [], groups } = report;
  const projects = projectKeys(report);
  const rows = [
    ...findingsOf(report).map((finding) => findingRow(finding, keyOf(finding.basis), projects.get(finding.project))),
    ...changes.flatMap((change) =>
      change.findings.map((finding) => findingRow(finding, keyOf(change), projects.get(finding.project), change)),
    ),
  ];
  const kinds = ["deny", "ask", ...(report.changes ? ["loosened", "tightened"] : [])];
  const rules = [
    ...groups
      .filter(({ findings }) => findings.length > 0)
      .map(({ basis }) => option(keyOf(basis), `${basis.verdict}: ${basisName(basis)}`)),
    ...changes.map((change) => option(keyOf(change), `${change.direction}: ${basisName(change.before)}`)),
  ];
  const unlisted = unlistedOf(report);
  return markup`<section id="findings"><h2>Findings</h2>
${unlisted > 0 && markup`<p class="hint">${counted(unlisted, "more call")} counted above but not listed here; --all lists them.</p>`}
<div class="filters">
<input id="search" type="search" placeholder="Search commands, files and messages" aria-label="Search">
<select id="kind" aria-label="Verdict">${option("", "Deny and ask")}${kinds.map((kind) => option(kind))}</select>
<select id="outcome" aria-label="Outcome">${option("", "Any outcome")}${["ran", "blocked", "unknown"].map((each) => option(each))}</select>
<select id="rule" aria-label="Rule">${option("", "Any rule")}${rules}</select>
<output id="matches" aria-live="polite"></output>
</div>
<table><thead><tr><th>Verdict</th><th>Call</th><th>Outcome</th><th>Transcript</th></tr></thead><tbody>
${rows}</tbody></table>
<button type="button" id="more" hidden>Show more</button>
</section>`;
}

const cspHash = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** One page that needs nothing else. Its content policy lets only its own style and script apply. */
export function auditHtml(report: AuditReport): string {
  const keys = new Map<VerdictBasis | Change, number>();
  const keyOf = (item: VerdictBasis | Change): number => keys.get(item) ?? keys.set(item, keys.size).size - 1;
  const problems = problemLines(report, true);
  const hosts = [...report.formats]
    .map(([format, calls]) => `${format === "calls" ? "plain" : format} ${number(calls)}`)
    .join(" · ");

  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${cspHash(PAGE_STYLE)}; script-src ${cspHash(PAGE_SCRIPT)}">
<title>pdp audit</title>
<style>${trusted(PAGE_STYLE)}</style>
</head>
<body>
<header><h1>pdp audit</h1><p class="hint">${hosts}</p></header>
<main>
${cards(report)}
<ul class="caveats">${caveats(report).map((caveat) => markup`<li>${caveat}</li>`)}</ul>
${report.changes && changesSection(report.changes, report.folder, keyOf)}
${fixesSection(report)}
${overTime(report)}
${rankings(report, keyOf)}
${findingsSection(report, keyOf)}
${problems.length > 0 && markup`<section id="problems"><h2>Not audited</h2><pre>${lines(problems.join("\n"))}</pre></section>`}
</main>
<script>${trusted(PAGE_SCRIPT)}</script>
</body>
</html>
`.text;
}
