import type { Effect } from "../model/effect";
import type { Action } from "../model/policy";
import { shown } from "../model/value";
import type { Cause, Finding, Verdict } from "../model/verdict";
import { matchSet } from "../paths/forms";
import { withoutDirection } from "../policy/surfaces";
import { shorten } from "../util/printable";
import { effectPhrase, findingMessage, verdictMessage } from "./message";

const LONGEST_SUBJECT = 4096;
const MOST_FINDINGS = 200;

/** A finding as plain data; see `schemas/answer.schema.json`. */
export interface AnswerFinding {
  readonly verdict: Action;
  readonly cause: Cause | null;
  readonly surface: string | null;
  readonly pattern: string | null;
  readonly reason: string | null;
  readonly source: { readonly file: string; readonly line: number } | null;
  readonly subject: string | null;
  readonly matchSet: readonly string[];
  readonly message: string;
}

/** The deciding finding, and all the others. */
export interface Answer extends AnswerFinding {
  readonly findings: readonly AnswerFinding[];
  /** Why the call could not be decided; the verdict is then `deny`. */
  readonly error?: string;
}

const NOTHING = { cause: null, surface: null, pattern: null, reason: null, source: null, subject: null, matchSet: [] };

const bounded = (text: string): string => shown(shorten(text, LONGEST_SUBJECT));

function spellingsOf({ effect, path }: Finding): readonly string[] {
  if (path) return matchSet(path);
  if (effect.kind === "run") return effect.written === effect.plain ? [effect.plain] : [effect.plain, effect.written];
  return effect.kind === "tool" ? effect.subjects : [];
}

function dataOf(finding: Finding, verdict: Verdict, home: string): AnswerFinding {
  const { rule, surface } = finding;
  return {
    verdict: finding.verdict,
    cause: finding.cause,
    surface: rule?.surface === surface ? surface : withoutDirection(surface),
    pattern: rule?.pattern ?? null,
    reason: rule?.reason ?? null,
    source: rule && { file: rule.source.file, line: rule.source.line },
    subject: bounded(finding.subject),
    matchSet: spellingsOf(finding).map(bounded),
    message: findingMessage(finding, verdict.root, home),
  };
}

export function answerOf(verdict: Verdict, home: string): Answer {
  const { deciding } = verdict;
  if (!deciding) return { verdict: "allow", ...NOTHING, message: verdictMessage(verdict, home), findings: [] };
  const listed =
    verdict.findings.length > MOST_FINDINGS
      ? verdict.findings.filter((finding) => finding.verdict !== "allow")
      : verdict.findings;
  const findings = listed.slice(0, MOST_FINDINGS).map((finding) => dataOf(finding, verdict, home));
  return { ...(findings[listed.indexOf(deciding)] ?? dataOf(deciding, verdict, home)), findings };
}

export const failedAnswer = (error: string): Answer => ({
  verdict: "deny",
  ...NOTHING,
  message: error,
  findings: [],
  error,
});

export interface EffectData {
  readonly kind: Effect["kind"];
  readonly message: string;
  readonly via: readonly string[];
}

export const effectData = (effect: Effect, { root }: Verdict, home: string): EffectData => ({
  kind: effect.kind,
  message: effectPhrase(effect, root, home),
  via: effect.via.map(bounded),
});
