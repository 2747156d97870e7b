import { LIMITS } from "../../../model/limits";
import { ANY, hasGap } from "../../../model/value";
import type { Evaluation } from "../../bash/expand/evaluation";
import { separatorFor } from "../../bash/expand/fields";
import { tooManyWords } from "../../bash/expand/glob";
import { textOf } from "../../bash/state";
import type { Segment } from "../syntax/tree";

/**
 * A stretch of an expanded word.
 * - `unquoted`: source text, in which braces, `~`, `=` and pattern characters are special.
 * - `expanded`: the result of an unquoted expansion. Nothing in it is special.
 * - `quoted`: the same, but it keeps its word from being dropped when the word is empty.
 */
export interface Piece {
  readonly kind: "unquoted" | "expanded" | "quoted";
  readonly text: string;
  /** It stands for any number of words. */
  readonly splits?: boolean;
}

/** One word after its parameters and commands have been substituted, and before braces, tildes and globs. */
export type Field = readonly Piece[];

/** Expands the segments inside a parameter expansion. With `isSingle`, as in an assignment, nothing is split. */
export type SegmentExpander = (segments: readonly Segment[], isSingle: boolean) => Field[];

/** An element of an array, or the whole of a scalar. */
export interface Member {
  readonly text: string;
  /** It stands for any number of members. */
  readonly splits?: boolean;
  /** It makes a word even when it is empty and unquoted. */
  readonly isKept?: boolean;
}

export const DEFAULT_IFS = " \t\n\0";

export const textOfField = (field: Field): string => field.reduce((text, piece) => text + piece.text, "");

export const quotePattern = (text: string): string => text.replace(/[\\*?[\]()|<>^#~={},!-]/g, "\\$&");

/** The field as one text, in which a backslash marks each character that has no special meaning. */
export const patternOfField = (field: Field): string =>
  field.reduce((pattern, { kind, text }) => pattern + (kind === "unquoted" ? text : quotePattern(text)), "");

/** What joins the elements of an array into one text. */
export const joinerOf = ({ state }: Evaluation): string => (textOf(state, "IFS") ?? " ").slice(0, 1);

/** Splits text at the characters of `IFS`. Blanks at either end leave an empty member, which is not kept. */
export function splitAtIfs({ state }: Evaluation, text: string): Member[] {
  const ifs = textOf(state, "IFS") ?? DEFAULT_IFS;
  if (hasGap(ifs)) return [{ text: ANY, splits: true }];
  const separator = separatorFor(ifs);
  const members: Member[] = [];
  let done = 0;
  let isKept = false;
  const add = (end: number): void => {
    const part = text.slice(done, end);
    if (members.push({ text: part, splits: hasGap(part), isKept }) > LIMITS.words) throw tooManyWords();
  };
  for (const found of separator ? text.matchAll(separator) : []) {
    isKept = (found[1] ?? found[2]) !== undefined;
    add(found.index);
    done = found.index + found[0].length;
  }
  add(text.length);
  return members;
}
