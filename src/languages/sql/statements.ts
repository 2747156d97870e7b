// Splits SQL into statements of tokens. It knows no grammar, only where strings, names and comments end.
import { ANY, DIGITS, foreign } from "../../model/value";
import type { Lexicon } from "./dialects";

export interface Token {
  /** `name` is a quoted name. `unreadable` stands where the text may be other than it seems. */
  readonly kind: "word" | "name" | "string" | "number" | "symbol" | "unreadable";
  /** A word is in lower case. A string or a name is without its quotes. */
  readonly text: string;
}

export type Statement = readonly Token[];

/** A stretch of the text that a client such as psql takes for itself, and does not send. */
export interface ClientText {
  readonly end: number;
  /** It sends or drops the statement so far, as `\g` does. */
  readonly endsStatement?: boolean;
  /** The client puts other text in its place. */
  readonly isReplaced?: boolean;
}

/** Asked at each place where a token could start. `pending` is the statement so far, and `previous` the one before. */
export type ClientReader = (
  text: string,
  at: number,
  pending: Statement,
  previous: Statement,
) => ClientText | undefined;

const SPACE = /[ \t\r\n\f\v]+/y;
const WORD = /[A-Za-z_\u0080-\uffff][\w$\u0080-\uffff]*/y;
const NUMBER = /\d+(?:\.\d*)?(?:e[-+]?\d+)?/iy;
const DOLLAR_QUOTE = /\$(?:[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/y;
const RUN_COMMENT = /\/\*M?!\d*/y;
const UNREADABLE: Token = { kind: "unreadable", text: "" };

export function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

class Splitter {
  private readonly statements: Token[][] = [];
  private pending: Token[] = [];
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly lexicon: Lexicon,
    private readonly client: ClientReader | undefined,
  ) {}

  run(): Statement[] {
    while (this.at < this.text.length) {
      if (!this.take(SPACE) && !this.takeClientText() && !this.takeComment() && !this.takeQuoted()) this.takePlain();
    }
    this.endStatement();
    return this.statements;
  }

  private take(pattern: RegExp): string | undefined {
    const found = matchAt(pattern, this.text, this.at);
    this.at += found?.length ?? 0;
    return found;
  }

  private endStatement(): void {
    if (this.pending.length > 0) this.statements.push(this.pending);
    this.pending = [];
  }

  private takeClientText(): boolean {
    const found = this.client?.(this.text, this.at, this.pending, this.statements.at(-1) ?? []);
    if (!found) return false;
    this.at = found.end;
    if (found.endsStatement) this.endStatement();
    // A client's command in the middle of a statement can join or leave out its parts.
    else if (found.isReplaced || this.pending.length > 0) this.pending.push(UNREADABLE);
    return true;
  }

  private takeComment(): boolean {
    const { text, lexicon } = this;
    if (this.take(lexicon.lineComment)) return true;
    if (!text.startsWith("/*", this.at)) return false;
    if (lexicon.runsComments && this.take(RUN_COMMENT)) {
      // Whether it runs depends on the server's version. Its words are read as if it did.
      this.endStatement();
      this.statements.push([{ kind: "symbol", text: "/*!" }]);
      return true;
    }
    let depth = 1;
    for (this.at += 2; depth > 0 && this.at < text.length; ) {
      const step = text.startsWith("*/", this.at)
        ? -1
        : lexicon.nestsComments && text.startsWith("/*", this.at)
          ? 1
          : 0;
      depth += step;
      this.at += step === 0 ? 1 : 2;
    }
    return true;
  }

  private takeQuoted(): boolean {
    const { text, lexicon } = this;
    const tag = lexicon.hasDollarQuotes ? this.take(DOLLAR_QUOTE) : undefined;
    if (tag) return this.takeUntil(tag, "string", { escapes: false, doubles: false });
    const isEscapeString = lexicon.hasEscapeStrings === true && /^e'/i.test(text.slice(this.at, this.at + 2));
    if (isEscapeString) this.at++;
    const quote = text.charAt(this.at);
    const kind = lexicon.stringQuotes.includes(quote)
      ? "string"
      : lexicon.nameQuotes.includes(quote)
        ? "name"
        : undefined;
    if (!kind) return false;
    const opening = lexicon.hasTripleQuotes && text.startsWith(quote.repeat(3), this.at) ? quote.repeat(3) : quote;
    this.at += opening.length;
    const escapes = isEscapeString || lexicon.escapesIn.includes(quote);
    this.takeUntil(opening === "[" ? "]" : opening, kind, { escapes, doubles: opening.length === 1 });
    // PostgreSQL continues a string on the next line with the same escapes, and psql does not.
    if (isEscapeString && matchAt(/\s*(?:--[^\r\n]*\s+)*'/y, text, this.at)) this.pending.push(UNREADABLE);
    return true;
  }

  private takeUntil(closing: string, kind: "string" | "name", how: { escapes: boolean; doubles: boolean }): true {
    const { text } = this;
    const start = this.at;
    for (; this.at < text.length; this.at++) {
      if (how.escapes && text[this.at] === "\\") this.at++;
      else if (text.startsWith(closing, this.at)) {
        if (!how.doubles || text[this.at + 1] !== closing) break;
        this.at++;
      }
    }
    const content = text.slice(start, this.at).replaceAll(closing + closing, closing);
    // What an escape stands for is not worked out.
    this.pending.push({ kind, text: how.escapes ? content.replace(/\\./gs, ANY) : content });
    this.at += closing.length;
    return true;
  }

  private takePlain(): void {
    const word = this.take(WORD);
    const number = word ? undefined : this.take(NUMBER);
    if (word) this.pending.push({ kind: "word", text: word.toLowerCase() });
    else if (number) this.pending.push({ kind: "number", text: number });
    else if (this.text[this.at++] === ";") this.endStatement();
    else this.pending.push({ kind: "symbol", text: this.text.charAt(this.at - 1) });
  }
}

export function statementsIn(text: string, lexicon: Lexicon, client?: ClientReader): Statement[] {
  const plain = foreign(text.replaceAll(DIGITS, "0"));
  const statements = new Splitter(plain, lexicon, client).run();
  // Unknown text can close a string or a comment, wherever it stands.
  return plain.includes(ANY) ? [...statements, [UNREADABLE]] : statements;
}

/** The text of a word or a symbol. Strings and quoted names give none, so that they are never taken for keywords. */
export const bare = (token: Token | undefined): string =>
  token?.kind === "word" || token?.kind === "symbol" ? token.text : "";

/** A statement with `'` for each string, `"` for each quoted name and `0` for each number, to match patterns against. */
export const outline = (statement: Statement): string =>
  statement
    .map((token) => ({ string: "'", name: '"', number: "0", unreadable: "?" })[token.kind as string] ?? token.text)
    .join(" ");
