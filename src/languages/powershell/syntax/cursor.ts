import { LIMITS, LimitExceeded } from "../../../model/limits";
import type { ScriptBlock, Statement } from "./tree";

/** The code is not PowerShell, or not of the part of it that pdp reads. */
export class ParseError extends Error {}

// PowerShell takes typographic quotes and dashes for the plain ones. These are the insides of character classes.
export const SINGLE_QUOTES = "'\\u2018-\\u201b";
export const DOUBLE_QUOTES = '"\\u201c-\\u201e';
export const DASHES = "\\-\\u2013-\\u2015";
/** Not `\s`, which lacks U+0085 and has U+FEFF. */
export const BLANKS = "\\t\\v\\f\\u0085\\p{Z}";
/** What ends a bare word. A `>` or a `#` inside one does not. */
export const WORD_ENDS = `${BLANKS}\\r\\n&\\(\\),;\\{\\|\\}`;

/** A pattern that matches only at the cursor. */
export const token = (source: string): RegExp => new RegExp(source, "iuy");

/** The digits, and the letter of a unit such as `kb`. */
export const NUMBER = /(0x[\da-f]+|(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[+-]?\d+)?)[ld]?(?:([kmgtp])b)?(?!\w)/iy;

const SPACE = token(`[${BLANKS}]+|\`(?:\\r\\n?|\\n|[${BLANKS}])|<#[^]*?#>|#[^\\r\\n]*`);
/** More than could be walked within the limit on steps. */
const MOST_NODES = LIMITS.steps / 5;
const NEWLINES = /[\r\n]+/y;

/** The rules of the grammar that hold all others, which those reach through here when they nest. */
export interface OuterRules {
  statement(cursor: Cursor): Statement;
  /** The statements up to `closer`, with that too. */
  statements(cursor: Cursor, closer: string): Statement[];
  scriptBlock(cursor: Cursor): ScriptBlock;
}

/** A position in PowerShell code. What a character means depends on where it stands, so there is no separate lexer. */
export class Cursor {
  at = 0;
  /** The length of the string literals read so far, which the limit on code does not count. */
  literalLength = 0;
  private depth = 0;
  private nodes = 0;

  constructor(
    readonly source: string,
    readonly outer: OuterRules,
  ) {}

  get next(): string {
    return this.source.charAt(this.at);
  }

  get isAtEnd(): boolean {
    return this.at >= this.source.length;
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.source);
  }

  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.source) ?? undefined;
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  take(text: string): boolean {
    const isThere = this.source.startsWith(text, this.at);
    if (isThere) this.at += text.length;
    return isThere;
  }

  /** Takes `text`, which may stand on a later line. */
  expect(text: string): void {
    this.skipLines();
    if (!this.take(text)) this.fail(`"${text}" is missing`);
  }

  /** Takes a token that may stand on a later line, or stays where it is. */
  matchAhead(pattern: RegExp): RegExpExecArray | undefined {
    const start = this.at;
    this.skipLines();
    const found = this.match(pattern);
    if (!found) this.at = start;
    return found;
  }

  /** Skips blanks and comments, but no line's end. */
  skipSpace(): void {
    do this.checkLength();
    while (this.match(SPACE));
  }

  skipLines(): void {
    do this.skipSpace();
    while (this.match(NEWLINES));
  }

  checkLength(): void {
    if (this.at - this.literalLength > LIMITS.codeLength) throw new LimitExceeded("has more than 256 KiB of code");
  }

  /** Reads something that can hold its own kind. */
  nested<Node>(read: () => Node): Node {
    if (++this.depth > 2 * LIMITS.nesting) throw new LimitExceeded(`nests more than ${LIMITS.nesting} deep`);
    if (++this.nodes > MOST_NODES) throw new LimitExceeded("takes too many steps to follow");
    const node = read();
    this.depth--;
    return node;
  }

  fail(problem = this.isAtEnd ? "the code ends too early" : `"${this.next}" is not expected`): never {
    throw new ParseError(problem);
  }
}
