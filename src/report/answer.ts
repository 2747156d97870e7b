import type { CommandClass } from "../model/classes";
import { classesOf, type Effect } from "../model/effect";
import type { Action } from "../model/policy";
import { shown } from "../model/value";
import type { Cause, Finding, Verdict } from "../model/verdict";
import { matchSet } from "../paths/forms";
import { keysFor, withoutDirection } from "../policy/surfaces";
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
  /** The class that a command was judged for. */
  readonly class: CommandClass | null;
  readonly message: string;
}

/** The deciding finding, and all the others. */
export interface Answer extends AnswerFinding {
  readonly findings: readonly AnswerFinding[];
  /** The classes of all the commands that the call would run, the worst first. */
  readonly classes: readonly CommandClass[];
  /** Why the call could not be decided; the verdict is then `deny`. */
  readonly error?: string;
}

const NO_FINDING = {
  cause: null,
  surface: null,
  pattern: null,
  reason: null,
  source: null,
  subject: null,
  matchSet: [],
  class: null,
};

const bounded = (text: string): string => shown(shorten(text, LONGEST_SUBJECT));

function matchedTexts({ effect, path, subject }: Finding): readonly string[] {
  if (path) return matchSet(path);
  if (effect.kind === "run") return effect.written === effect.plain ? [effect.plain] : [effect.plain, effect.written];
  if (effect.kind === "network") return effect.port === undefined ? [effect.host] : [effect.host, subject];
  if (effect.kind === "variable") return [effect.name];
  return effect.kind === "tool" ? effect.subjects : [];
}

function findingData(finding: Finding, verdict: Verdict, home: string): AnswerFinding {
  const { rule, surface } = finding;
  return {
    verdict: finding.verdict,
    cause: finding.cause,
    surface: rule && keysFor(surface).includes(rule.surface) ? rule.surface : withoutDirection(surface),
    pattern: rule?.pattern ?? null,
    reason: rule?.reason ?? null,
    source: rule && { file: rule.source.file, line: rule.source.line },
    subject: bounded(finding.subject),
    matchSet: matchedTexts(finding).map(bounded),
    class: finding.consequence?.class ?? null,
    message: findingMessage(finding, verdict.root, home),
  };
}

export function answerOf(verdict: Verdict, home: string): Answer {
  const { deciding } = verdict;
  const classes = classesOf(verdict.effects);
  if (!deciding)
    return { verdict: "allow", ...NO_FINDING, message: verdictMessage(verdict, home), findings: [], classes };
  const listed =
    verdict.findings.length > MOST_FINDINGS
      ? verdict.findings.filter((finding) => finding.verdict !== "allow")
      : verdict.findings;
  const findings = listed.slice(0, MOST_FINDINGS).map((finding) => findingData(finding, verdict, home));
  const main = findings[listed.indexOf(deciding)] ?? findingData(deciding, verdict, home);
  // V8 is several times slower at spreading an object and then adding keys to it.
  return Object.assign({}, main, { findings, classes });
}

export const failedAnswer = (error: string): Answer => ({
  verdict: "deny",
  ...NO_FINDING,
  message: error,
  findings: [],
  classes: [],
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
