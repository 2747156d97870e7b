import type {
  ParameterCaseOperation,
  ParameterRemoveOperation,
  ParameterReplaceOperation,
  ParameterTransformOperation,
} from "unbash";
import { ANY, hasGap, isOnlyNameGap } from "../../../model/value";
import { singleQuoted } from "../../../util/quote";
import { hasOption } from "../state";
import { unescaped } from "../syntax/escapes";
import { Pattern } from "../syntax/pattern";
import type { Evaluation } from "./evaluation";
import { asPattern, joined, type OperandExpander, type Piece } from "./fields";

export type Rewrite = (text: string) => string;
type Operation =
  ParameterRemoveOperation | ParameterReplaceOperation | ParameterCaseOperation | ParameterTransformOperation;

/** Longer texts are not rewritten: matching takes quadratic time, and no file name is that long. */
export const LONGEST_TEXT = 1024;
/** Places in a text are counted in UTF-16 units, and must not fall inside a character. */
const GAP_OR_SURROGATE = /[\ud800-\udfff\ufdd0-\ufdef]/;

/** The operand as a pattern. Undefined when it holds a gap. */
export function patternOf(run: Evaluation, pieces: readonly Piece[], heedsNocasematch: boolean): Pattern | undefined {
  const source = asPattern(pieces);
  const options = {
    extended: hasOption(run.state, "extglob"),
    ignoreCase: heedsNocasematch && hasOption(run.state, "nocasematch"),
  };
  return hasGap(source) || source.length > LONGEST_TEXT ? undefined : new Pattern(source, options);
}

function suffixStarts(pattern: Pattern, text: string): number[] {
  return Array.from({ length: text.length + 1 }, (_, start) => start).filter(
    (start) => pattern.ends(text, start).at(-1) === text.length,
  );
}

export function remover(pattern: Pattern, operator: ParameterRemoveOperation["operator"]): Rewrite {
  if (operator[0] === "#") return (text) => text.slice(pattern.ends(text, 0).at(operator === "#" ? 0 : -1) ?? 0);
  return (text) => text.slice(0, suffixStarts(pattern, text).at(operator === "%" ? -1 : 0));
}

/** Replaces the first match, every match, or one at the start or the end, as the operator says. */
export function substituter(
  pattern: Pattern,
  operator: ParameterReplaceOperation["operator"],
  replacement: Rewrite,
): Rewrite {
  return (text) => {
    if (operator === "/#" || operator === "/%") {
      const [start, end] =
        operator === "/#" ? [0, pattern.ends(text, 0).at(-1)] : [suffixStarts(pattern, text)[0], text.length];
      return start === undefined || end === undefined
        ? text
        : text.slice(0, start) + replacement(text.slice(start, end)) + text.slice(end);
    }
    if (text === "") return !pattern.isLiteral && pattern.matches("") ? replacement("") : "";
    let result = "";
    for (let start = 0; start < text.length; ) {
      const end = pattern.ends(text, start).at(-1) ?? start;
      result += end > start ? replacement(text.slice(start, end)) : text[start];
      if (end > start && operator === "/") return result + text.slice(end);
      start = Math.max(end, start + 1);
    }
    return result;
  };
}

function replacer(
  run: Evaluation,
  operation: ParameterReplaceOperation,
  expandOperand: OperandExpander,
): Rewrite | undefined {
  const isAnchored = operation.operator === "/#" || operation.operator === "/%";
  const pattern = patternOf(run, expandOperand(operation.pattern, isAnchored ? "anchored" : "word"), true);
  const pieces = expandOperand(operation.replacement, "word");
  // Bash 5.2 fails on this inside a heredoc inside a substitution.
  if (operation.replacement.text.includes("$(")) run.mayFail("exit");
  // `&` stands for the match only since bash 5.2, and only when unquoted.
  const hasAmpersand = pieces.some(({ kind, text }) => kind !== "quoted" && text.includes("&"));
  const expandsAmpersand = hasAmpersand && hasOption(run.state, "patsub_replacement");
  const replacement: Rewrite = (match) =>
    expandsAmpersand
      ? pieces
          .map(({ kind, text }) =>
            kind === "quoted" ? text : text.replace(/\\([&\\])|&/g, (_, kept) => kept ?? match),
          )
          .join("")
      : joined(pieces);
  return pattern && substituter(pattern, operation.operator, replacement);
}

export function recaser(operator: string, pattern?: Pattern): Rewrite {
  const recase: Rewrite = (letter) =>
    pattern?.matches(letter) === false ? letter : operator[0] === "^" ? letter.toUpperCase() : letter.toLowerCase();
  return (text) => (/[^\t-~]/.test(text) ? ANY : text.replace(operator.length === 2 ? /./gsu : /^./su, recase));
}

/** A prompt string runs its substitutions, also those spelled with octal escapes. */
export function expandPrompt(run: Evaluation, text: string): string {
  if (hasGap(text)) run.shell.unresolved("expands computed text as a prompt");
  const expanded = run.expandSource(text.replace(/\\[0-7]{3}/g, (octal) => unescaped(octal, "format")));
  return text.includes("\\") ? ANY : expanded;
}

function transformer(letter: string): Rewrite | undefined {
  if (letter === "Q") return (text) => (/[^ -~]/.test(text) ? ANY : singleQuoted(text));
  if (letter === "E") return (text) => unescaped(text, "format");
  const operator = { U: "^^", u: "^", L: ",," }[letter];
  return operator ? recaser(operator) : undefined;
}

function exactRewriter(run: Evaluation, operation: Operation, expandOperand: OperandExpander): Rewrite | undefined {
  if (operation.type === "Replace") return replacer(run, operation, expandOperand);
  if (operation.type === "Transform") return transformer(operation.operand.text);
  if (operation.type === "CaseModification" && !operation.operand?.text) return recaser(operation.operator);
  const pattern = operation.operand && patternOf(run, expandOperand(operation.operand, "word"), false);
  if (!pattern) return undefined;
  return operation.type === "Remove" ? remover(pattern, operation.operator) : recaser(operation.operator, pattern);
}

/** What `${name#…}`, `${name/…}`, `${name^}` or `${name@…}` does to one text. */
export function rewriterFor(run: Evaluation, operation: Operation, expandOperand: OperandExpander): Rewrite {
  if (operation.type === "Transform" && operation.operand.text === "P") return (text) => expandPrompt(run, text);
  return rewritingGaps(run, exactRewriter(run, operation, expandOperand), operation.end - operation.pos);
}

/**
 * Extends a rewriting of known text to text with gaps. `exact` is undefined when the rewriting itself is not known.
 * `patternLength` sets how much work each text counts as.
 */
export function rewritingGaps({ shell }: Evaluation, exact: Rewrite | undefined, patternLength: number): Rewrite {
  return (text) => {
    if (exact && isOnlyNameGap(text)) return shell.runtime.renamed(text, exact);
    if (exact && !GAP_OR_SURROGATE.test(text) && text.length <= LONGEST_TEXT) {
      shell.runtime.spend((text.length ** 2 * patternLength) / 2000);
      return exact(text);
    }
    return text === ANY ? ANY : shell.noteComputed(ANY);
  };
}
