import { counted } from "../../util/counted";
import { shorten } from "../../util/printable";
import { type AuditFinding, type Change, type Group, totalOf } from "../../workflows/audit/result";
import { lines, type Markup, markup } from "./markup";
import { type AuditReport, basisLabel, locationOf, maskedLine, OUTCOME_SENTENCES } from "./report";

type Status = "passed" | "failure" | "skipped";

interface Case {
  readonly name: string;
  readonly status: Status;
  readonly message?: string;
  readonly detail?: string;
  readonly file?: string;
  readonly line?: number;
}

interface Suite {
  readonly name: string;
  readonly cases: readonly Case[];
}

function caseOf(finding: AuditFinding, status: Status): Case {
  const { file, line, call, message, outcome } = finding;
  const detail = [call, message, ...(outcome ? [OUTCOME_SENTENCES[outcome]] : [])].join("\n");
  return { name: `${locationOf(finding)} ${shorten(call, 100)}`, status, message, detail, file, line };
}

function suiteOf(name: string, { findings, calls }: Group, status: Status): Suite {
  const unlisted = calls - findings.length;
  const rest = { name: `${counted(unlisted, "more call")}, not listed`, status, message: "--all lists them" };
  return { name, cases: [...findings.map((finding) => caseOf(finding, status)), ...(unlisted > 0 ? [rest] : [])] };
}

function counts(cases: readonly Case[]): Markup {
  const having = (status: Status): number => cases.filter((each) => each.status === status).length;
  return markup`tests="${cases.length}" failures="${having("failure")}" errors="0" skipped="${having("skipped")}"`;
}

function caseMarkup({ name, status, message, detail = "", file, line }: Case, suite: string): Markup {
  const body = {
    failure: markup`<failure message="${message}">${lines(detail)}</failure>`,
    skipped: markup`<skipped message="${message}"/>`,
    passed: detail !== "" && markup`<system-out>${lines(detail)}</system-out>`,
  }[status];
  const place = [file !== undefined && markup` file="${file}"`, line !== undefined && markup` line="${line}"`];
  return markup`    <testcase classname="${suite}" name="${name}"${place}>${body}</testcase>\n`;
}

/** A suite for each rule and a case for each listed call. Allowed calls share one case. */
export function auditJunit(report: AuditReport): string {
  const { folder, failOn, tally, changes = [] } = report;
  const statuses = {
    deny: failOn === "loosened" ? "skipped" : "failure",
    ask: failOn === "ask" ? "failure" : "skipped",
    loosened: failOn === "loosened" || failOn === "never" ? "failure" : "skipped",
    tightened: "passed",
  } as const;
  const changeName = ({ direction, before, basis }: Change): string =>
    `${direction} from ${before.verdict} ${basisLabel(before, folder)} to ${basis.verdict} ${basisLabel(basis, folder)}`;

  const suites: Suite[] = [
    ...changes.map((change) => suiteOf(changeName(change), change, statuses[change.direction])),
    ...report.groups.flatMap((group) => {
      const { verdict } = group.basis;
      return verdict === "allow"
        ? []
        : suiteOf(`${verdict} ${basisLabel(group.basis, folder)}`, group, statuses[verdict]);
    }),
    {
      name: "allow",
      cases: [{ name: `${tally.allow} of ${counted(totalOf(tally), "call")} allowed`, status: "passed" }],
    },
    {
      name: "not audited",
      cases: report.problems.map(({ file, line, message }) => ({
        name: locationOf({ file, line }),
        status: "skipped",
        message: maskedLine(message),
        file,
        line,
      })),
    },
  ];
  const body = suites
    .filter(({ cases }) => cases.length > 0)
    .map(
      ({ name, cases }) =>
        markup`  <testsuite name="${name}" ${counts(cases)}>\n${cases.map((each) => caseMarkup(each, name))}  </testsuite>\n`,
    );
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pdp audit" ${counts(suites.flatMap(({ cases }) => cases))}>
${body}</testsuites>
`.text;
}
