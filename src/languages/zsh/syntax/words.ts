import type { ParsedScript } from "unbash";
import { printEscapes } from "./escapes";
import { type OperandReader, readBareParameter, readBracedParameter } from "./parameters";
import { SourceReader } from "./source-reader";
import type { Segment, ZshWord } from "./tree";

const ORDINARY_TEXT = /[^ \t\n;&|<>(){}$`'"\\/:]+/y;
const ORDINARY_QUOTED_TEXT = /[^$`'"\\()[\]{}/:]+/y;
export const NUMERIC_GLOB = /<\d*-\d*>/y;
const WORD_END = /(?![^ \t\n;&|<>)])/y;

/** Where text that is read as if in double quotes stands, which decides where it ends. */
interface QuotedContext {
  /** The characters that end it. With a closing bracket, that kind of bracket may nest. */
  readonly stops: string;
  /** The characters that a backslash quotes. Before any other, the backslash stays. */
  readonly escapable: string;
  /** A `"` opens an inner string. */
  readonly nestsQuotes?: boolean;
  /** Pattern characters keep their meaning, and a backslash or single quotes take it away. */
  readonly isPattern?: boolean;
}

const IN_DOUBLE_QUOTES: QuotedContext = { stops: '"', escapable: '$`"\\' };
const IN_INNER_QUOTES: QuotedContext = { stops: '"', escapable: '$`"\\}' };
const IN_HEREDOC: QuotedContext = { stops: "", escapable: "$`\\" };
const OPENERS: Readonly<Record<string, string>> = { ")": "(", "]": "[" };

function addText(segments: Segment[], kind: "quoted" | "unquoted", text: string): void {
  const last = segments.at(-1);
  if (last?.kind === kind) segments[segments.length - 1] = { kind, text: last.text + text };
  else segments.push({ kind, text });
}

function hasPairedBrackets(segments: readonly Segment[]): boolean {
  let open = 0;
  for (const segment of segments) {
    for (const character of segment.kind === "quoted" ? segment.text : "") {
      open += character === "[" ? 1 : character === "]" ? -1 : 0;
      if (open < 0) return false;
    }
  }
  return open === 0;
}

/** In a pattern, `$~name` keeps its pattern characters in spite of double quotes around the whole expansion. */
const inQuotedPattern = (segment: Segment): Segment =>
  segment.kind === "parameter" && segment.prefixes.includes("~") ? { ...segment, quoted: false } : segment;

/** Reads words, with their quotes and expansions. The parser of commands extends it. */
export abstract class WordReader extends SourceReader implements OperandReader {
  /** The places of `((` that turned out to open a subshell, so that nested ones are not tried again and again. */
  private readonly notArithmetic = new Set<number>();

  /**
   * How many `{` are open. Outside them zsh refuses a word that ends in a stray `}`. Such a word is read as bash reads it,
   * like other forms that zsh only refuses: judging a line that will not run is safe, and a doubt would be needless.
   */
  protected openGroups = 0;

  /** Reads the commands from here to the `)` that closes a substitution, and moves past it. */
  protected abstract substitutionBody(): ParsedScript;
  /** Parses other text, such as what stands between backticks. */
  protected abstract parseApart(source: string): ParsedScript;

  /** The word that starts here, or undefined when none does. An assignment's value may end in a brace. */
  word(isValue = false): ZshWord | undefined {
    const pos = this.at;
    const segments: Segment[] = this.next === "=" && this.peek(/=\(/y) ? [this.processSubstitution()] : [];
    let parentheses = 0;
    let braces = 0;
    for (let next = this.next; next !== undefined; next = this.next) {
      if (this.unquotedPart(segments)) continue;
      if (this.peek(/[<>]\(/y)) {
        segments.push(this.processSubstitution());
        continue;
      }
      const range = next === "<" ? this.peek(NUMERIC_GLOB)?.[0] : undefined;
      // Inside the parentheses of a pattern, blanks and bars belong to the word.
      if (!range && (";&<>".includes(next) || (parentheses === 0 && " \t\n|)".includes(next)))) break;
      if (next === "(" && this.source[this.at + 1] === ")") break;
      if (next === "}" && braces === 0 && !isValue && this.openGroups > 0 && this.endsWordAt(this.at + 1)) break;
      parentheses += next === "(" ? 1 : next === ")" ? -1 : 0;
      braces += next === "{" ? 1 : next === "}" && braces > 0 ? -1 : 0;
      addText(segments, "unquoted", range ?? next);
      this.at += range?.length ?? 1;
    }
    if (parentheses > 0) this.fail("a parenthesis is not closed");
    if (segments.length === 0) return undefined;
    const text = this.source.slice(pos, this.at);
    return { type: "Word", text, value: text, pos, end: this.at, segments };
  }

  /** The whole source, read as the body of a heredoc. */
  heredocText(): Segment[] {
    return this.quotedText(IN_HEREDOC);
  }

  operand(quoted: boolean, stops = "", isPattern = false): Segment[] {
    if (quoted) return this.quotedText({ stops: `}${stops}`, escapable: '$`"\\}', nestsQuotes: true, isPattern });
    const segments: Segment[] = [];
    let braces = 0;
    for (let next = this.next; next !== undefined; next = this.next) {
      if (this.unquotedPart(segments)) continue;
      if (braces === 0 && (next === "}" || stops.includes(next))) break;
      // Zsh first reads one of these as plain text, in which a brace ends the expansion and `#` starts no comment.
      if (this.peek(/[<>=]\(/y)) {
        const start = this.at;
        segments.push(this.processSubstitution());
        if (next !== "<" || /[{}#]/.test(this.source.slice(start, this.at)) || stops !== "")
          this.fail("a process substitution stands inside a parameter expansion");
        continue;
      }
      braces += next === "{" ? 1 : next === "}" ? -1 : 0;
      addText(segments, "unquoted", next);
      this.at++;
    }
    return segments;
  }

  subscript(): string {
    const start = this.at;
    const segments = this.nested(() => this.quotedText({ stops: "]", escapable: "$`\\[]" }));
    const text = this.source.slice(start, this.at);
    const literal = segments.map((segment) => (segment.kind === "quoted" ? segment.text : "")).join("");
    // Zsh finds the end of the word first, and gives these characters their usual meaning when it does.
    if (/['"{}]/.test(literal.replace(/'[^'"{}]*'|"[^'"{}]*"/g, ""))) this.fail("a subscript has unbalanced quotes");
    this.expect("]");
    return text;
  }

  expansion(quoted: boolean): Segment[] {
    if (this.accept('"')) return this.doubleQuoted(quoted ? IN_INNER_QUOTES : IN_DOUBLE_QUOTES);
    const pos = this.at++;
    const source = this.arithmetic();
    if (source !== undefined) return [{ kind: "arithmetic", source }];
    if (this.accept("[")) return [{ kind: "arithmetic", source: this.subscript() }];
    if (this.accept("{")) return [this.nested(() => readBracedParameter(this, quoted))];
    if (this.accept("(")) return [this.commandSubstitution(pos, this.substitutionBody(), quoted)];
    if (this.peek(/\\\n/y)) this.fail("a line continuation splits an expansion");
    return [readBareParameter(this, quoted) ?? { kind: "quoted", text: "$" }];
  }

  /** The expression in the `((…))` that starts here. Undefined when there is none, as in `((a); b)`. */
  protected arithmetic(): string | undefined {
    const start = this.at;
    if (this.notArithmetic.has(start) || !this.accept("((")) return undefined;
    const segments = this.nested(() => this.quotedText({ stops: ")", escapable: "$`\\" }));
    if (this.accept("))")) {
      // With a bracket left unpaired, zsh takes it for two subshells and runs what is inside. A backslash hides one.
      const hidesBracket = /\\[[\]]/.test(this.source.slice(start, this.at));
      if (hidesBracket || !hasPairedBrackets(segments)) this.fail("arithmetic has a bracket without a partner");
      return this.source.slice(start + 2, this.at - 2);
    }
    this.notArithmetic.add(start);
    this.at = start;
    return undefined;
  }

  private endsWordAt(position: number): boolean {
    WORD_END.lastIndex = position;
    return WORD_END.test(this.source);
  }

  /** Reads ordinary characters, a quoted string or an expansion. False when something else stands here. */
  private unquotedPart(segments: Segment[]): boolean {
    this.step();
    const { next } = this;
    if (next === "\\") {
      const escaped = this.source[this.at + 1] ?? "";
      this.at += 1 + escaped.length;
      if (escaped !== "\n") addText(segments, "quoted", escaped);
    } else if (next === "'") {
      const end = this.source.indexOf("'", this.at + 1);
      if (end < 0) this.fail("a quote is not closed");
      addText(segments, "quoted", this.source.slice(this.at + 1, end));
      this.at = end + 1;
    } else if (next === "$" && this.accept("$'")) addText(segments, "quoted", this.ansiString());
    else if (next === "$" || next === '"') for (const segment of this.expansion(false)) segments.push(segment);
    else if (next === "`") segments.push(this.backticks(false));
    else {
      const text = this.match(ORDINARY_TEXT)?.[0];
      if (text === undefined) return false;
      addText(segments, "unquoted", text);
    }
    return true;
  }

  /** Reads from after `$'`. Inside double quotes, zsh gives the `special` characters their meaning first. */
  private ansiString(special?: RegExp): string {
    const text = this.until("'");
    if (special?.test(text)) this.fail("single quotes in a quoted pattern hold special characters");
    return printEscapes(text);
  }

  /** The text up to the first `delimiter` that has no backslash before it, which it moves past. */
  private until(delimiter: string): string {
    const start = this.at;
    while (this.next !== delimiter) {
      if (this.next === undefined) this.fail("a quote is not closed");
      this.at += this.next === "\\" ? 2 : 1;
    }
    return this.source.slice(start, this.at++);
  }

  private doubleQuoted(context: QuotedContext): Segment[] {
    const segments = this.quotedText(context);
    if (!this.accept('"')) this.fail("a quote is not closed");
    return segments.length > 0 ? segments : [{ kind: "quoted", text: "" }];
  }

  private quotedText(context: QuotedContext): Segment[] {
    const { stops, escapable, nestsQuotes, isPattern } = context;
    const kind = isPattern ? "unquoted" : "quoted";
    const segments: Segment[] = [];
    let open = 0;
    for (let next = this.next; next !== undefined && (open > 0 || !stops.includes(next)); next = this.next) {
      this.step();
      if (isPattern && this.accept("$'")) addText(segments, "quoted", this.ansiString(/["$`}]/));
      else if (next === "$" || (next === '"' && nestsQuotes)) {
        for (const segment of this.expansion(true))
          segments.push(isPattern && next === "$" ? inQuotedPattern(segment) : segment);
      } else if (next === "`") segments.push(this.backticks(true, escapable.includes('"')));
      else if (next === "\\") {
        const escaped = this.source[this.at + 1] ?? "";
        this.at += 1 + escaped.length;
        if (escaped !== "\n")
          addText(segments, "quoted", escaped && (isPattern || escapable.includes(escaped)) ? escaped : `\\${escaped}`);
      } else if (next === "'" && isPattern) {
        // Zsh reads these quotes only on a second pass, after the first has given other characters their meaning.
        const text = this.match(/'([^'"$`\\}]*)'/y)?.[1];
        addText(segments, "quoted", text ?? this.fail("single quotes in a quoted pattern hold special characters"));
      } else {
        open += next === OPENERS[stops] ? 1 : next === stops ? -1 : 0;
        addText(segments, kind, this.match(ORDINARY_QUOTED_TEXT)?.[0] ?? this.source.charAt(this.at++));
      }
    }
    return segments;
  }

  private backticks(quoted: boolean, inDoubleQuotes = false): Segment {
    const pos = this.at++;
    const source = this.until("`").replace(inDoubleQuotes ? /\\([$`\\"])/g : /\\([$`\\])/g, "$1");
    return this.commandSubstitution(pos, { ...this.parseApart(source), source }, quoted);
  }

  private commandSubstitution(pos: number, body: ParsedScript, quoted: boolean): Segment {
    const [only, second] = body.commands;
    const command = only?.command;
    const readsFile =
      only && !second && command?.type === "Command" && !command.name && command.prefix.length === 1
        ? command.redirects[0]?.operator === "<"
        : false;
    const script =
      only && readsFile
        ? { ...body, commands: [{ ...only, command: { ...only.command, isFileSubstitution: true } }] }
        : body;
    const text = this.source.slice(pos, this.at);
    return { kind: "command", quoted, part: { type: "CommandExpansion", pos, end: this.at, text, script } };
  }

  /** `=(…)` gives a temporary file where `<(…)` gives a pipe, which makes no difference to what is read. */
  private processSubstitution(): Segment {
    const pos = this.at;
    const operator = this.next === ">" ? ">" : "<";
    this.at += 2;
    const script = this.substitutionBody();
    const text = this.source.slice(pos, this.at);
    return { kind: "process", part: { type: "ProcessSubstitution", pos, end: this.at, text, operator, script } };
  }
}
