/**
 * A word whose text may be only partly known. Each unknown stretch is one gap character. Gaps are Unicode
 * noncharacters, so they survive joining, slicing and being parsed again as a nested script.
 */
export interface Value {
  readonly text: string;
  /** False when `text` holds a gap. */
  readonly known: boolean;
  /** An unquoted gap: this stands for any number of words, or none. */
  readonly splits?: boolean;
  /** The word as typed, quotes and all. */
  readonly written?: string;
  readonly span?: Span;
  /** The glob that the word is a match of. */
  readonly glob?: string;
  /** Where the text in its gaps came from, as a `Taint`. Each word has a list of its own, which its parts share. */
  readonly taint?: readonly string[];
}

/** UTF-16 offsets into the call's command line. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A gap that may be any text. */
export const ANY = "\ufdd0";
/** A gap of decimal or hexadecimal digits: a count, a date field, a commit id. It is never an option. */
export const DIGITS = "\ufdd1";
/** Each of these gaps stands for a name from one `FileSet` of the call. */
export const NAME_GAPS = { first: 0xfdd2, last: 0xfdef } as const;

const GAP = /[\ufdd0-\ufdef]/;
const EVERY_GAP = /[\ufdd0-\ufdef]/g;

export const hasGap = (text: string): boolean => GAP.test(text);
export const firstGap = (text: string): number => text.search(GAP);
export const isNameGap = (character: string): boolean => character > DIGITS && character <= "\ufdef";
export const isOnlyNameGap = (text: string): boolean => text.length === 1 && isNameGap(text);

/** Every value is made with every field: code that meets objects of one shape runs several times faster. */
export const makeValue = (text: string, known: boolean, splits?: boolean, written?: string, span?: Span): Value => ({
  text,
  known,
  splits,
  written,
  span,
});

export const value = (text: string): Value => makeValue(text, !hasGap(text));
/** Any number of words, each like `text`. */
export const several = (text: string): Value => makeValue(text, !hasGap(text), true);
export const UNKNOWN: Value = value(ANY);
export const UNKNOWN_WORDS: Value = several(ANY);

/**
 * Text from outside pdp. A gap character in it becomes `ANY`, so that it cannot pass for a narrower gap such as
 * `DIGITS`.
 */
export const foreign = (text: string): string => (hasGap(text) ? text.replace(EVERY_GAP, ANY) : text);

/** A part or a rewriting of `word`, such as an option's attached value. It keeps the word's span and taint. */
export function derived(word: Value, text: string): Value {
  const part = makeValue(text, !hasGap(text), word.splits, undefined, word.span);
  return word.taint && !part.known ? { ...part, taint: word.taint } : part;
}

/** The text before the first gap. */
export function knownPrefix(text: string): string {
  const gap = firstGap(text);
  return gap < 0 ? text : text.slice(0, gap);
}

/** Text for people, with each gap as an ellipsis. */
export const shown = (text: string): string => (hasGap(text) ? text.replace(EVERY_GAP, "…") : text);

/**
 * Stands for the empty output of a `mktemp` that failed. Taken as empty, it would turn every `$dir/file` into a path
 * at the top of the disk. So it is a temp path, except to `cd`, which succeeds and stays where it is.
 */
export const FAILED_TEMP_NAME = "/tmp/tmp.failed-XXX";
