import type { Word } from "unbash";
import { LIMITS, LimitExceeded } from "../../../model/limits";
import { ANY, hasGap, several, type Value, value } from "../../../model/value";
import type { Evaluation } from "../../bash/expand/evaluation";
import { tooManyWords } from "../../bash/expand/glob";
import { commandOutput, processSubstitutionPath } from "../../bash/expand/substitutions";
import { type Pattern, unescapePattern } from "../../bash/syntax/pattern";
import { parseExpandedText } from "../syntax/parse";
import { type Segment, segmentsOf } from "../syntax/tree";
import { expandBraces } from "./braces";
import { type Field, type Piece, patternOfField, splitAtIfs, textOfField } from "./fields";
import { expandFilename } from "./filenames";
import { generateFilenames } from "./glob";
import { expandParameter } from "./parameters";
import { textPattern } from "./patterns";

/** A word that has had every expansion but filename generation, which zsh does last, for all of a command's words. */
export interface PendingWord {
  readonly text: string;
  /** The word as a pattern, when it has unquoted characters that could make it one. */
  readonly pattern?: string;
  readonly splits?: boolean;
  /** The word of the source that it came from, when it is the only one that did. */
  readonly written?: string;
  readonly span: Value["span"];
  readonly taint?: Value["taint"];
}

const hasSpecialText = (field: Field): boolean =>
  field.some(({ kind, text }) => kind === "unquoted" && /[*?[(|<^#~={\\]/.test(text));

function fieldsOfSegment(run: Evaluation, segment: Segment, isSingle: boolean): Field[] {
  switch (segment.kind) {
    case "quoted":
    case "unquoted":
      return [[segment]];
    case "parameter":
      return expandParameter(run, segment, (inner, single) => expandSegments(run, inner, single), isSingle);
    case "arithmetic":
      return [[{ kind: "expanded", text: run.arithmetic(expandSource(run, segment.source)) }]];
    case "process":
      return [[{ kind: "quoted", text: processSubstitutionPath(run, segment.part) }]];
    case "command": {
      const text = commandOutput(run, segment.part);
      if (segment.quoted || isSingle) return [[{ kind: "quoted", text }]];
      return splitAtIfs(run, text).map(({ text, splits, isKept }) => [
        { kind: isKept ? "quoted" : "expanded", text, splits },
      ]);
    }
    case "unsupported":
      run.shell.unresolved("meets an expansion that pdp does not know", segment.text);
      expandSegments(run, segment.inner, true);
      return [[{ kind: "expanded", text: ANY, splits: true }]];
  }
}

/** Substitutes parameters, commands and arithmetic. An array's first and last words join the text around it. */
function expandSegments(run: Evaluation, segments: readonly Segment[], isSingle: boolean): Field[] {
  const finished: Field[] = [];
  /** The fields that the next segment adds to. There are several after `${^array}`, which multiplies the word. */
  let open: Piece[][] = [[]];
  let length = 0;
  let isUnknown = false;
  for (const segment of segments) {
    const fields = fieldsOfSegment(run, segment, isSingle);
    for (const field of fields) length += textOfField(field).length * open.length;
    if (length > LIMITS.inputBytes) throw new LimitExceeded("builds a word that is too long");
    if (finished.length + fields.length * open.length > LIMITS.words) throw tooManyWords();
    run.shell.runtime.spend((fields.length * open.length) / 20);
    const parameter = segment.kind === "parameter" ? segment : undefined;
    isUnknown ||= parameter?.operation?.kind === "openSubstitution";
    if (parameter?.prefixes.includes("^") && !isSingle) {
      open = open.flatMap((start) => fields.map((field) => [...start, ...field]));
      run.shell.runtime.spend((open.length * (open[0]?.length ?? 0)) / 20);
    } else if (open.length !== 1 && (fields.length > 1 || fields[0]?.some(({ splits }) => splits)))
      open = [[{ kind: "expanded", text: ANY, splits: true }]];
    else {
      fields.forEach((field, index) => {
        if (index > 0) finished.push(...open.splice(0, open.length, []));
        for (const start of open) for (const piece of field) start.push(piece);
      });
    }
  }
  if (isUnknown) return [[{ kind: "quoted", text: ANY }]];
  run.shell.runtime.spend(0.5 + length / 400);
  return [...finished, ...open].filter((field) => field.length > 0);
}

function pendingWordsOf(run: Evaluation, field: Field): Omit<PendingWord, "span">[] {
  const text = textOfField(field);
  const isKept = field.some(({ kind }) => kind === "quoted");
  // An unquoted word that turns out to be empty is dropped.
  const splits = field.some((piece) => piece.splits) || (text === ANY && !isKept);
  if (!hasSpecialText(field)) return text === "" && !isKept ? [] : [{ text, splits }];
  const { patterns, isOpen } = expandBraces(patternOfField(field), (steps) => run.shell.runtime.spend(steps));
  return patterns.map((each) => {
    const pattern = expandFilename(run, each);
    return { text: unescapePattern(pattern), pattern, splits: splits || isOpen };
  });
}

/** Every expansion of a word but filename generation. */
export function pendingWords(run: Evaluation, word: Word): PendingWord[] {
  const words = run.withOwnTaint(() =>
    expandSegments(run, segmentsOf(word), false).flatMap((field) => pendingWordsOf(run, field)),
  );
  if (words.length > LIMITS.words) throw tooManyWords();
  const written = words.length === 1 ? word.text : undefined;
  const span = run.shell.spanOf(word);
  return words.map(({ text, pattern, splits, taint }) => ({ text, pattern, splits, written, span, taint }));
}

/** A program sees a word only up to a NUL. The shell itself sees all of it, and pdp takes the rest for unknown. */
function withoutNul(text: string, isForProgram: boolean): string {
  const at = text.indexOf("\0");
  return at < 0 ? text : text.slice(0, at) + (isForProgram || text === "\0" ? "" : ANY);
}

/** The words that a pending word becomes. Without `globs`, as after `noglob`, it stays one word. */
export function finishWord(run: Evaluation, word: PendingWord, { globs = true, isForProgram = false } = {}): Value[] {
  const { pattern, splits, span, taint } = word;
  const words =
    pattern !== undefined && globs ? generateFilenames(run, pattern) : [(splits ? several : value)(word.text)];
  const written = words.length === 1 ? word.written : undefined;
  return words.map((each) => {
    const text = withoutNul(each.text, isForProgram);
    const known = !hasGap(text);
    return { text, known, splits: each.splits || (splits && !known), written, span, glob: each.glob, taint };
  });
}

export const expandWord = (run: Evaluation, word: Word): Value[] =>
  pendingWords(run, word).flatMap((pending) => finishWord(run, pending));

/** A word that is neither split nor globbed, as a pattern. In an assignment, `~` and `=` also expand after a colon. */
function singleWord(
  run: Evaluation,
  segments: readonly Segment[],
  isAssigned: boolean,
): { text: string; field: Field; pattern?: string } {
  const field = expandSegments(run, segments, true).flat();
  if (!hasSpecialText(field)) return { text: textOfField(field), field };
  const whole = patternOfField(field);
  const pattern = (isAssigned ? whole.split(":") : [whole]).map((part) => expandFilename(run, part)).join(":");
  return { text: unescapePattern(pattern), field, pattern };
}

export const expandAssignedText = (run: Evaluation, segments: readonly Segment[]): string =>
  singleWord(run, segments, true).text;

export function expandText(run: Evaluation, word: Word): string {
  const { text, pattern } = singleWord(run, segmentsOf(word), false);
  // Inside `[[ … ]]`, a word that ends in `(#q…)` is globbed, and so may run code.
  if (pattern !== undefined && /\(#q|\([^()]*\ufdd0[^()]*\)$/.test(pattern.replace(/\\./gs, "")))
    generateFilenames(run, pattern);
  return text;
}

export function expandPattern(run: Evaluation, word: Word): Pattern | undefined {
  const { field, pattern } = singleWord(run, segmentsOf(word), false);
  return textPattern(run, pattern ?? patternOfField(field));
}

export function expandSource(run: Evaluation, source: string): string {
  if (!/[$`\\]/.test(source)) return source;
  const { shell } = run;
  shell.runtime.spend(1 + Math.min(source.length, LIMITS.codeLength) / 20);
  const { code, segments } = parseExpandedText(source);
  return shell.within(code, () =>
    segments ? textOfField(expandSegments(run, segments, true).flat()) : shell.noteComputed(ANY),
  );
}
