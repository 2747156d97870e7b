import { foreign } from "../../../model/value";
import { BLANKS, type Cursor, DOUBLE_QUOTES, SINGLE_QUOTES, token, WORD_ENDS } from "./cursor";
import type { Expression, Variable } from "./tree";

const SINGLE_QUOTE = token(`[${SINGLE_QUOTES}]`);
const DOUBLE_QUOTE = token(`[${DOUBLE_QUOTES}]`);
const IN_SINGLE_QUOTES = new RegExp(`[^${SINGLE_QUOTES}]+`, "y");
const IN_DOUBLE_QUOTES = new RegExp(`[^${DOUBLE_QUOTES}\`$]+`, "y");
const IN_BARE_WORD = token(`[^${WORD_ENDS}${SINGLE_QUOTES}${DOUBLE_QUOTES}\`$]+`);
const IN_HERE_STRING = /[^`$\r\n]+|\r\n?|\n/y;
const HERE_STRING_START = token(`@(?:([${SINGLE_QUOTES}])|[${DOUBLE_QUOTES}])[${BLANKS}]*(?=[\\r\\n])`);
const LINE_END = /\r\n?|\n/y;
const LITERAL_HERE_STRING_END = new RegExp(`(?:\\r\\n?|\\n)[${SINGLE_QUOTES}]@`, "g");
const HERE_STRING_END = token(`(?:\\r\\n?|\\n)[${DOUBLE_QUOTES}]@`);
const VARIABLE = /\$(?:\{([^}`{]+)\}|([$^?]|[\p{L}\p{Nd}_](?:[\p{L}\p{Nd}_?]|:(?!:))*))/uy;
const ESCAPE = /`(?:u\{([\da-fA-F]{1,5})\}|([\s\S]))/y;
const ESCAPES: Readonly<Record<string, string>> = {
  0: "\0",
  a: "\x07",
  b: "\b",
  e: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** Gathers the text and the expansions of one string. */
class Template {
  private readonly parts: Expression[] = [];
  private text = "";

  constructor(private readonly cursor: Cursor) {}

  /** Adds the plain text that `pattern` matches, if it does. */
  addLiteral(pattern: RegExp): boolean {
    const text = this.cursor.match(pattern)?.[0] ?? "";
    this.text += text;
    this.cursor.literalLength += pattern === IN_BARE_WORD ? 0 : text.length;
    return text !== "";
  }

  /** Adds the escape, variable or subexpression at the cursor, if there is one. */
  addExpansion(): boolean {
    const { cursor } = this;
    cursor.checkLength();
    const [, code, letter = ""] = cursor.match(ESCAPE) ?? [];
    if (code) this.text += foreign(String.fromCodePoint(Number.parseInt(code, 16)));
    else if (letter) this.text += ESCAPES[letter] ?? letter;
    else if (cursor.next !== "$") return false;
    else if (cursor.take("$("))
      this.add({ kind: "statements", statements: cursor.outer.statements(cursor, ")"), isArray: false });
    else if (cursor.sees(VARIABLE) || cursor.sees(/\$[{:]/y)) this.add(readVariable(cursor));
    else this.text += cursor.match(/\$/y)?.[0];
    return true;
  }

  /** Adds a quoted string, if one starts at the cursor. Inside, a doubled quote stands for one. */
  addQuoted(): boolean {
    const { cursor } = this;
    const quote = [SINGLE_QUOTE, DOUBLE_QUOTE].find((each) => cursor.match(each));
    if (!quote) return false;
    const addPiece = (): boolean =>
      quote === SINGLE_QUOTE
        ? this.addLiteral(IN_SINGLE_QUOTES)
        : this.addLiteral(IN_DOUBLE_QUOTES) || this.addExpansion();
    do {
      while (addPiece());
      if (!cursor.match(quote)) cursor.fail("a string is not closed");
      cursor.checkLength();
    } while (this.addLiteral(quote));
    return true;
  }

  private add(part: Expression): void {
    this.parts.push({ kind: "text", text: this.text }, part);
    this.text = "";
  }

  finish(): Expression {
    const last: Expression = { kind: "text", text: this.text };
    return this.parts.length === 0 ? last : { kind: "template", parts: [...this.parts, last] };
  }
}

export function readVariable(cursor: Cursor): Variable {
  const [, braced, plain] = cursor.match(VARIABLE) ?? cursor.fail("a variable has no name");
  return { kind: "variable", name: braced ?? plain ?? "" };
}

function readLiteralHereString(cursor: Cursor): Expression {
  const lineEnd = cursor.at;
  cursor.match(LINE_END);
  const start = cursor.at;
  cursor.at = lineEnd;
  const end = cursor.match(LITERAL_HERE_STRING_END)?.index ?? cursor.fail("a here-string is not closed");
  cursor.literalLength += end - lineEnd;
  return { kind: "text", text: cursor.source.slice(start, end) };
}

function readExpandingHereString(cursor: Cursor): Expression {
  const template = new Template(cursor);
  if (!cursor.sees(HERE_STRING_END)) cursor.match(LINE_END);
  while (!cursor.match(HERE_STRING_END)) {
    // A backtick before the last line's end does not keep the string open.
    if (cursor.sees(/`[\r\n]/y)) cursor.at++;
    else if (!template.addLiteral(IN_HERE_STRING) && !template.addExpansion())
      cursor.fail("a here-string is not closed");
  }
  return template.finish();
}

/** A quoted string or a here-string, if one starts at the cursor. */
export function readString(cursor: Cursor): Expression | undefined {
  const opening = cursor.match(HERE_STRING_START);
  if (opening) return opening[1] ? readLiteralHereString(cursor) : readExpandingHereString(cursor);
  const template = new Template(cursor);
  return template.addQuoted() ? template.finish() : undefined;
}

/** An unquoted argument, which may hold quoted parts and variables: `--name="a b"`, `$dir\file`. */
export function readBareWord(cursor: Cursor): Expression {
  const start = cursor.at;
  const template = new Template(cursor);
  while (template.addLiteral(IN_BARE_WORD) || template.addQuoted() || template.addExpansion());
  return cursor.at > start ? template.finish() : cursor.fail();
}
