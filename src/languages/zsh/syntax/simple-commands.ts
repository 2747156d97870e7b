import type { Assignment, HereDoc, Redirect, RedirectDescriptor, Redirection, RedirectOperator, Word } from "unbash";
import { NAME_PATTERN } from "./parameters";
import type { ZshCommand, ZshWord } from "./tree";
import { NUMERIC_GLOB, WordReader } from "./words";

const REDIRECTION = /(?:(\d)|\{(\w+)\})?(&>>?[|!]?|>>?&[|!]?|>>(?!\()[|!]?|>(?!\()[|!]?|<<<|<<(?!\()-?|<>|<&|<(?!\())/y;
const ASSIGNED_NAME = new RegExp(`(${NAME_PATTERN})(?=\\[|\\+?=)`, "uy");
/** What a command word must not become once its line continuations are taken out. */
const SPLIT_SYNTAX = /^(?:\w+(?:\[.*)?\+?=.*|[a-z]+|[!{}]|\[\[)$/s;
/** These are reserved words, whose arguments are parsed as assignments. */
const DECLARATION = /^(?:declare|export|float|integer|local|readonly|typeset)$/;

type Mutable<Type> = { -readonly [Key in keyof Type]: Type[Key] };

/** A word that the parser adds itself, where it rewrites a zsh form as a simpler one. */
export function literalWord(text: string, pos: number): ZshWord {
  return { type: "Word", text, value: text, pos, end: pos, segments: [{ kind: "quoted", text }] };
}

export function simpleCommand(
  { pos, end }: { pos: number; end: number },
  prefix: ZshCommand["prefix"],
  name: Word | undefined,
  suffix: ZshCommand["suffix"],
): ZshCommand {
  const args = suffix.filter((part) => part.type === "Word" || part.type === "Assignment");
  const redirects = [...prefix, ...suffix].filter((part) => part.type !== "Word" && part.type !== "Assignment");
  return { type: "Command", pos, end, name, prefix, suffix, args, redirects };
}

/** The bash operator with the same effect on files. Clobbering makes no difference to which file is opened. */
function operatorFor(written: string): RedirectOperator {
  if (/^(?:&>>|>>&)/.test(written)) return "&>>";
  if (/^(?:&>|>&[|!])/.test(written)) return "&>";
  return written.replace(/[|!]$/, "") as RedirectOperator;
}

/** Reads simple commands, with their assignments, redirections and heredocs. */
export abstract class SimpleCommandReader extends WordReader {
  /** The heredocs whose bodies start after the next newline. */
  protected pendingHeredocs: Mutable<HereDoc>[] = [];

  /** Skips blanks, line continuations and a comment. */
  protected skipBlanks(): void {
    for (this.match(/[ \t]*/y); this.accept("\\\n"); ) this.match(/[ \t]*/y);
    if (this.next === "#") this.match(/[^\n]*/y);
  }

  /** Skips blanks and newlines, and with `semicolons` those too. True when it passed a newline or a semicolon. */
  protected skipSeparators(semicolons = true): boolean {
    for (let passed = false; ; passed = true) {
      this.step();
      this.skipBlanks();
      if (this.accept("\n")) this.readHeredocs();
      else if (!semicolons || !this.match(/;(?![;&|])/y)) return passed;
    }
  }

  /** The words up to the next operator or newline. With `acrossLines`, newlines only separate them. */
  protected words(acrossLines: boolean): ZshWord[] {
    const words: ZshWord[] = [];
    for (;;) {
      if (acrossLines) this.skipSeparators();
      else this.skipBlanks();
      const word = this.word();
      if (!word) return words;
      words.push(word);
    }
  }

  protected redirections(): Redirection[] {
    const redirections: Redirection[] = [];
    for (let next = this.redirection(); next; next = this.redirection()) redirections.push(next);
    return redirections;
  }

  /** Reads a simple command, of which the `leading` redirections have been read. */
  protected simpleCommand(pos: number, leading: readonly Redirection[]): ZshCommand {
    const prefix: (Assignment | Redirection)[] = [...leading];
    const suffix: (Word | Assignment | Redirection)[] = [];
    let name: Word | undefined;
    let end = leading.at(-1)?.end ?? pos;
    for (;;) {
      const takesAssignments = !name || DECLARATION.test(name.text);
      const part = this.redirection() ?? (takesAssignments ? this.assignment() : undefined) ?? this.word();
      if (!part) return simpleCommand({ pos, end }, prefix, name, suffix);
      end = part.end;
      if (name) suffix.push(part);
      else if (part.type !== "Word") prefix.push(part);
      else if (/\\\n./s.test(part.text) && SPLIT_SYNTAX.test(part.text.replaceAll("\\\n", "")))
        this.fail("a line continuation splits a command's first word");
      else if (part.text !== "nocorrect") name = part;
    }
  }

  private assignment(): Assignment | undefined {
    const pos = this.at;
    const name = this.match(ASSIGNED_NAME)?.[1];
    if (name === undefined) return undefined;
    const index = this.accept("[") ? literalWord(this.subscript(), pos) : undefined;
    const operator = this.match(/\+?=/y)?.[0];
    if (!operator) {
      this.at = pos;
      return undefined;
    }
    const start = this.at;
    let value: Assignment["value"];
    if (this.accept("(")) {
      const elements = this.words(true);
      this.expect(")");
      value = { type: "ArrayValue", pos: start, end: this.at, elements };
    } else value = this.word(true) ?? literalWord("", start);
    const text = this.source.slice(pos, this.at);
    return { type: "Assignment", pos, end: this.at, text, name, index, append: operator === "+=", value };
  }

  private redirection(): Redirection | undefined {
    this.skipBlanks();
    const pos = this.at;
    const found = this.peek(REDIRECTION);
    if (!found) return undefined;
    const [whole, digit, name, written = ""] = found;
    this.at += whole.length - written.length;
    const isPattern = this.peek(NUMERIC_GLOB) !== null;
    this.at = isPattern ? pos : pos + whole.length;
    if (isPattern) return undefined;

    let descriptor: RedirectDescriptor | undefined;
    if (digit) descriptor = { type: "FileDescriptor", pos, end: pos + 1, value: Number(digit) };
    else if (name) descriptor = { type: "FileDescriptorVariable", pos, end: pos + name.length + 2, name };
    this.skipBlanks();
    const target = this.word() ?? this.fail("a redirection has no target");
    const place = { pos, end: target.end, descriptor };
    if (written === "<<<") return { type: "HereString", ...place, operator: written, target };
    if (written === "<<" || written === "<<-") return this.heredoc(place, written, target);
    return { type: "Redirect", ...place, operator: operatorFor(written), target } satisfies Redirect;
  }

  private heredoc(place: Pick<HereDoc, "pos" | "end" | "descriptor">, operator: "<<" | "<<-", word: ZshWord): HereDoc {
    const { text, pos, end, segments } = word;
    const value = segments
      .map((segment) =>
        segment.kind === "quoted" || segment.kind === "unquoted"
          ? segment.text
          : this.fail("a heredoc's delimiter holds an expansion"),
      )
      .join("");
    const quoted = segments.some(({ kind }) => kind === "quoted");
    if (/\$|\n|^\t/.test(text + value)) this.fail("a heredoc's delimiter holds special characters");
    const heredoc: HereDoc = {
      type: "HereDoc",
      ...place,
      operator,
      delimiter: { type: "HereDocDelimiter", pos, end, text, value, quoted },
      body: { type: "HereDocBody", pos: end, end, text: "", parts: undefined },
      closing: undefined,
    };
    this.pendingHeredocs.push(heredoc);
    return heredoc;
  }

  private readHeredocs(): void {
    for (const heredoc of this.pendingHeredocs.splice(0)) {
      const { value, quoted } = heredoc.delimiter ?? {};
      const pos = this.at;
      const lines: string[] = [];
      while (this.next !== undefined) {
        const line = this.heredocLine(heredoc.operator === "<<-", !quoted);
        if (line === value) break;
        lines.push(line);
      }
      if (quoted) this.dataLength += this.at - pos;
      heredoc.body = { ...heredoc.body, pos, end: this.at, text: lines.length > 0 ? `${lines.join("\n")}\n` : "" };
    }
  }

  /** In a heredoc that is expanded, a backslash joins two lines before they are compared with the delimiter. */
  private heredocLine(stripsTabs: boolean, isExpanded: boolean): string {
    if (stripsTabs) this.match(/\t*/y);
    for (let line = ""; ; ) {
      const newline = this.source.indexOf("\n", this.at);
      const end = newline < 0 ? this.source.length : newline;
      const text = this.source.slice(this.at, end);
      this.at = Math.min(end + 1, this.source.length);
      if (!isExpanded) return text;
      this.step();
      if (newline < 0 || !text.replaceAll("\\\\", "").endsWith("\\")) return line + text;
      line += text.slice(0, -1);
    }
  }
}
