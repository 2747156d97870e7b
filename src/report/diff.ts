import type { Rule } from "../model/policy";
import type { Verdict } from "../model/verdict";
import { withTilde } from "../paths/spelling";
import { counted } from "../util/counted";
import { printable, shorten } from "../util/printable";
import { type Example, isProven, type OpenQuestion, type PolicyDiff } from "../workflows/diff";
import { type FileNamer, ruleData, ruleText } from "./lint";
import { type Colors, paintAction } from "./terminal";

/** How the two policies and their files are named. */
export interface DiffNames {
  readonly old: string;
  readonly new: string;
  readonly oldFile: FileNamer;
  readonly newFile: FileNamer;
  readonly root: string;
  readonly home: string;
}

/** Text and Markdown show this many of each kind. JSON holds them all. */
const MOST_SHOWN = 25;

function callText({ call }: Example, { root, home }: DiffNames): string {
  const { tool, input, cwd = root, agent } = call;
  const words = tool === "bash" ? String(input.command) : `${tool} ${JSON.stringify(input)}`;
  const notes = [cwd !== root && `in ${withTilde(cwd, home)}`, agent !== undefined && `by the agent ${agent}`].filter(
    Boolean,
  );
  return shorten(words, 200) + (notes.length > 0 ? ` (${notes.join(", ")})` : "");
}

const ruleAt = (rule: Rule | undefined, name: FileNamer): string =>
  rule ? `${ruleText(rule)}, ${name(rule.source.file)}:${rule.source.line}` : "no rule";

function decidedBy({ deciding }: Verdict, name: FileNamer): string {
  const { cause = "rule", rule, waived } = deciding ?? {};
  const why = waived ? "yoloMode" : cause === "rule" || cause === "fallback" ? undefined : cause;
  if (why === undefined) return ruleAt(rule ?? undefined, name);
  return rule ? `${why} (${ruleAt(rule, name)})` : why;
}

/**
 * An allow is reported by its finding on the surface where the other policy stops the call, so that the two rules can
 * be compared.
 */
function withComparableFinding(verdict: Verdict, other: Verdict): Verdict {
  if (verdict.verdict !== "allow") return verdict;
  const stopped = other.deciding;
  const alike = verdict.findings.filter(({ surface }) => surface === stopped?.surface);
  return { ...verdict, deciding: alike.find(({ subject }) => subject === stopped?.subject) ?? alike[0] };
}

const causesOf = ({ before, after }: Example, names: DiffNames): [was: string, now: string] => [
  decidedBy(withComparableFinding(before, after), names.oldFile),
  decidedBy(withComparableFinding(after, before), names.newFile),
];

function questionText({ key, agent, rules, reason, isFloor }: OpenQuestion, names: DiffNames): string {
  const where = [key, agent !== undefined && `for the agent ${agent}`, isFloor && "in what users cannot loosen"];
  const [now, was] = [ruleAt(rules?.after, names.newFile), ruleAt(rules?.before, names.oldFile)];
  return `${where.filter(Boolean).join(", ")}: ${reason ?? `${now} may apply where ${was} did`}`;
}

const assumptionText = ({ rules }: OpenQuestion): string =>
  `no link that "${rules?.before?.pattern}" matches leads to a file that "${rules?.after?.pattern}" matches`;

function summary(diff: PolicyDiff): string {
  const tighter = diff.tightened.length > 0 ? `, ${diff.tightened.length} tighter` : "";
  if (isProven(diff)) return `Proven: no call is looser${tighter}.`;
  const open = diff.unproven.length > 0 ? `, ${counted(diff.unproven.length, "change")} unproven` : "";
  return `${diff.loosened.length > 0 ? "Looser" : "Not proven"}: ${counted(diff.loosened.length, "example")}${open}${tighter}.`;
}

/** The lines for the first items, and one that counts the rest. */
const firstOf = <Item>(
  items: readonly Item[],
  lines: (item: Item) => string[],
  more: (text: string) => string,
): string[] => [
  ...items.slice(0, MOST_SHOWN).flatMap(lines),
  ...(items.length > MOST_SHOWN ? [more(`and ${items.length - MOST_SHOWN} more, which --format json lists`)] : []),
];

export function diffText(diff: PolicyDiff, names: DiffNames, colors: Colors): string {
  const section = <Item>(title: string, items: readonly Item[], lines: (item: Item) => string[]): string[] =>
    items.length === 0 ? [] : [colors.bold(title), ...firstOf(items, lines, (text) => `  ${text}`)];
  const change = (example: Example): string =>
    `  ${paintAction(colors, example.before.verdict)} -> ${paintAction(colors, example.after.verdict)}  ${printable(callText(example, names))}`;
  const explained = (example: Example): string[] => {
    const [was, now] = causesOf(example, names).map(printable);
    return [change(example), colors.dim(`    was ${was}`), colors.dim(`    now ${now}`)];
  };
  return [
    ...section("Looser", diff.loosened, explained),
    ...section("Unproven", diff.unproven, (one) => [`  ${printable(questionText(one, names))}`]),
    ...section("Tighter", diff.tightened, (one) => [change(one)]),
    ...section("Assuming that", diff.assumed, (one) => [`  ${printable(assumptionText(one))}`]),
    (isProven(diff) ? colors.green : colors.bold)(summary(diff)),
  ].join("\n");
}

/** A code span, in which nothing of a policy's text is read as Markdown, HTML or a mention. */
function code(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = "`".repeat(longest + 1);
  const padding = longest > 0 ? " " : "";
  return fence + padding + printable(text) + padding + fence;
}

export function diffMarkdown(diff: PolicyDiff, names: DiffNames): string {
  const section = <Item>(title: string, items: readonly Item[], lines: (item: Item) => string[]): string[] =>
    items.length === 0 ? [] : ["", `### ${title}`, "", ...firstOf(items, lines, (text) => `- ${text}`)];
  const explained = (example: Example): string[] => {
    const [was = "", now = ""] = causesOf(example, names).map(code);
    const change = `**${example.before.verdict} → ${example.after.verdict}**`;
    return [`- ${change} ${code(callText(example, names))}`, `  - was ${was}`, `  - now ${now}`];
  };
  return [
    `## Agent policy: ${code(names.old)} → ${code(names.new)}`,
    "",
    `**${summary(diff)}**`,
    ...section("Looser", diff.loosened, explained),
    ...section("Unproven", diff.unproven, (one) => [`- ${code(questionText(one, names))}`]),
    ...section("Tighter", diff.tightened, explained),
    ...section("Assuming that", diff.assumed, (one) => [`- ${code(assumptionText(one))}`]),
  ].join("\n");
}

/** See `schemas/diff.schema.json`. */
export function diffData(diff: PolicyDiff, names: DiffNames): object {
  const rules = (before: Rule | null | undefined, after: Rule | null | undefined): object => ({
    beforeRule: before ? ruleData(before) : null,
    afterRule: after ? ruleData(after) : null,
  });
  const example = ({ call, before, after }: Example): object => ({
    call,
    before: before.verdict,
    after: after.verdict,
    ...rules(withComparableFinding(before, after).deciding?.rule, withComparableFinding(after, before).deciding?.rule),
  });
  const question = (one: OpenQuestion, message: string): object => ({
    key: one.key,
    agent: one.agent ?? null,
    message,
    ...rules(one.rules?.before, one.rules?.after),
  });
  return {
    version: 1,
    old: names.old,
    new: names.new,
    proven: isProven(diff),
    loosened: diff.loosened.map(example),
    unproven: diff.unproven.map((one) => question(one, questionText(one, names))),
    tightened: diff.tightened.map(example),
    assumed: diff.assumed.map((one) => question(one, assumptionText(one))),
  };
}
