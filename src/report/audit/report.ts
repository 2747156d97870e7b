import { isAbsolute, relative, sep } from "node:path";
import type { Rule } from "../../model/policy";
import type { Cause, Suggestion } from "../../model/verdict";
import type { ReadProblem } from "../../transcripts/reader";
import { counted, number } from "../../util/counted";
import { printable } from "../../util/printable";
import { quoteWord } from "../../util/quote";
import type { Fix } from "../../workflows/audit/fixes";
import {
  type AuditFinding,
  type AuditResult,
  byLocation,
  type FailOn,
  totalOf,
  type VerdictBasis,
} from "../../workflows/audit/result";
import { maskSecrets } from "../secrets";

/** How much was read, and what could not be. */
export interface ReadSummary {
  readonly transcripts: number;
  readonly repeats: number;
  /** The first of each kind. `problemCounts` has them all. */
  readonly problems: readonly ReadProblem[];
  readonly problemCounts: Readonly<Record<ReadProblem["kind"], number>>;
}

/** All that the five formats show. */
export interface AuditReport extends AuditResult, ReadSummary {
  readonly failOn: FailOn;
  /** The folder that the audit ran in, from which files are named. */
  readonly folder: string;
  readonly hasCheckout: boolean;
}

/** Users' text on one line, without secrets. */
export const maskedLine = (text: string): string => printable(maskSecrets(text));

export const isoTime = (time: number): string => new Date(time).toISOString();

export const locationOf = ({ file, line }: { readonly file: string; readonly line?: number }): string =>
  printable(line === undefined ? file : `${file}:${line}`);

/** A policy file is named from `folder` when it is inside, so that reports do not differ between checkouts. */
export function ruleFile({ source: { file } }: Rule, folder: string): string {
  const near = isAbsolute(file) ? relative(folder, file) : file;
  return near.startsWith(`..${sep}`) || isAbsolute(near) ? file : near.replaceAll(sep, "/");
}

const CAUSES_WITHOUT_RULE: Readonly<Partial<Record<Cause, string>>> = {
  privilege: "runs as another user",
  protection: "self-protection",
  limit: "could not be analysed in full",
};

/** `bash "git push *"`, or what decided in the place of a rule. */
export function basisName({ cause, surface, rule }: VerdictBasis): string {
  if (cause === null) return "nothing to judge";
  if (cause === "fallback") return maskedLine(`${surface}: no rule matches`);
  const written = rule && `${rule.surface} "${rule.pattern}"`;
  if (cause === "rule" && written) return maskedLine(written);
  return maskedLine(CAUSES_WITHOUT_RULE[cause] ?? (written ? `${cause}: may meet ${written}` : `${cause}: ${surface}`));
}

/** The name, and where the rule is written. */
export function basisLabel(basis: VerdictBasis, folder: string): string {
  const { rule } = basis;
  const place = rule ? ` (${locationOf({ file: ruleFile(rule, folder), line: rule.source.line })})` : "";
  return basisName(basis) + place;
}

/** What a group of asks has in common: `@change` or, where no class asked, the surface. */
export const fixKind = (fix: Fix): string => (fix.class ? `@${fix.class}` : maskedLine(fix.surface));

/** A rule as the command that adds it. */
export const allowLine = ({ surface, pattern }: Suggestion): string =>
  maskedLine(["pdp", "allow", surface, pattern].map(quoteWord).join(" "));

export const NO_RULE = "no lasting rule is offered";

/** Denies, then asks, each in the order of the transcripts. */
export const findingsOf = ({ groups }: AuditResult): AuditFinding[] =>
  (["deny", "ask"] as const).flatMap((verdict) =>
    groups
      .filter(({ basis }) => basis.verdict === verdict)
      .flatMap(({ findings }) => findings)
      .sort(byLocation),
  );

/** Calls that are counted among the findings but, past the cap, not listed. */
export const unlistedOf = ({ groups }: AuditResult): number =>
  groups.reduce((sum, group) => sum + (group.basis.verdict === "allow" ? 0 : group.calls - group.findings.length), 0);

export const OUTCOME_SENTENCES = { ran: "The call ran.", blocked: "The call was blocked." } as const;

export function headline({ tally, transcripts }: AuditReport): string {
  const verdicts = `${number(tally.allow)} allow, ${number(tally.ask)} ask, ${number(tally.deny)} deny`;
  return `${counted(totalOf(tally), "call")} in ${counted(transcripts, "transcript")}: ${verdicts}`;
}

/** What a reader must know to weigh the counts. */
export function caveats(report: AuditReport): string[] {
  const { deniedButRan, needsDisk, withoutFolder, repeats, problemCounts, hasCheckout } = report;
  const files = hasCheckout ? "files outside the project" : "the files on disk (--root DIR supplies a checkout)";
  const notes: [number, string][] = [
    [deniedButRan, `${counted(deniedButRan, "denied call")} ran.`],
    [needsDisk, `${counted(needsDisk, "call")} could get a stricter verdict with ${files}.`],
    [withoutFolder, `${counted(withoutFolder, "call")} recorded no working folder (--cwd DIR supplies one).`],
    [repeats, `${counted(repeats, "repeated record")} of a call left out.`],
    [problemCounts.line, `${counted(problemCounts.line, "line")} skipped.`],
    [problemCounts.file, `${counted(problemCounts.file, "file")} skipped.`],
    [problemCounts.gap, `${counted(problemCounts.gap, "place")} where a transcript leaves calls out.`],
  ];
  return notes.filter(([count]) => count > 0).map(([, note]) => note);
}
