import { type ParseError, parse as parseLeniently, parseTree } from "jsonc-parser";

export interface RecordHandler {
  /** `lineOf` gives the line of the call with that id, or else of the record. */
  record(data: unknown, lineOf: (id?: string) => number): void;
  broken(line: number, message: string): void;
}

/** A document is held in memory whole, unlike JSON Lines. */
const LONGEST_DOCUMENT = 256 * 1024 * 1024;

const NOT_JSON = Symbol("not JSON");

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return NOT_JSON;
  }
}

/** What can be read of text that may have comments and trailing commas, and where it first goes wrong. */
function parseEdited(text: string): { readonly data: unknown; readonly fault: number | undefined } {
  const errors: ParseError[] = [];
  try {
    return { data: parseLeniently(text, errors, { allowTrailingComma: true }), fault: errors[0]?.offset };
  } catch {
    return { data: NOT_JSON, fault: 0 };
  }
}

/** Lists of calls are also written by hand. */
function parseLine(line: string): unknown {
  const data = parse(line);
  if (data !== NOT_JSON || !line.trimStart().startsWith("{")) return data;
  const edited = parseEdited(line.trimEnd().replace(/,$/, ""));
  return edited.fault === undefined ? edited.data : NOT_JSON;
}

const holdsNothing = (line: string): boolean => /^\s*(?:$|\/\/|#)/.test(line);
const closesDocument = (line: string): boolean => /^[}\]]\s*$/.test(line);
const opensDocument = (line: string): boolean => /^\s*[{[]/.test(line) && /[{[,]$/.test(line.trimEnd());

/** Counts lines up to offsets that never go back. */
function lineCounter(text: string, firstLine: number): (offset: number) => number {
  let line = firstLine;
  let next = text.indexOf("\n");
  return (offset) => {
    for (; next >= 0 && next < offset; next = text.indexOf("\n", next + 1)) line++;
    return line;
  };
}

interface Document {
  readonly start: number;
  readonly lines: string[];
  /** A list that opens the file, whose items may stand one to a line. */
  readonly isList: boolean;
  length: number;
  /**
   * Parsing it has failed once, at a line that looked like its end. Trying at every such line would take quadratic
   * time.
   */
  tried: boolean;
}

/** Finds the JSON values in a file's lines: one a line, pretty-printed over many, or the items of a list. */
export class RecordSplitter {
  private line = 0;
  private hasLineRecords = false;
  private document: Document | undefined;
  private readonly currentLine = (): number => this.line;

  constructor(private readonly handler: RecordHandler) {}

  push(line: string): void {
    this.line++;
    // Joining files leaves the byte order mark of each at the start of a line.
    const text = line.charCodeAt(0) === 0xfeff ? line.slice(1) : line;
    if (this.document && this.continues(this.document, text)) return;
    if (holdsNothing(text)) return;
    const data = parseLine(text);
    if (Array.isArray(data)) this.deliver(data, text, this.line);
    else if (data !== NOT_JSON) {
      this.hasLineRecords = true;
      this.handler.record(data, this.currentLine);
    } else if (opensDocument(text)) {
      const isList = !this.hasLineRecords && text.trimStart().startsWith("[");
      this.document = { start: this.line, lines: [text], isList, length: 0, tried: false };
    } else this.handler.broken(this.line, "not valid JSON");
  }

  /** Counts a line that could not be handed over. */
  skip(message: string): void {
    this.end();
    this.handler.broken(++this.line, message);
  }

  end(): void {
    const { document } = this;
    if (!document || this.completes(document)) return;
    this.document = undefined;
    const { start, lines, isList } = document;
    if (isList || lines.some((line) => /^\s*"/.test(line))) this.salvage(lines.join("\n"), start);
    else {
      for (const [index, line] of lines.entries()) {
        if (!holdsNothing(line)) this.handler.broken(start + index, "not valid JSON");
      }
    }
  }

  /** False if the line is a whole record, which shows that what opened the document was only a line cut short. */
  private continues(document: Document, line: string): boolean {
    const isRecord = !document.isList && line.startsWith('{"') && parse(line) !== NOT_JSON;
    if (isRecord || document.length > LONGEST_DOCUMENT) {
      this.end();
      return false;
    }
    document.lines.push(line);
    document.length += line.length;
    if (!document.tried && closesDocument(line)) document.tried = !this.completes(document);
    return true;
  }

  private completes({ lines, start }: Document): boolean {
    const text = lines.join("\n");
    const data = parse(text);
    if (data === NOT_JSON) return false;
    this.document = undefined;
    this.deliver(data, text, start);
    return true;
  }

  /** Reads what can be read of a document that has comments, or is damaged or cut short. */
  private salvage(text: string, start: number): void {
    const { data, fault } = parseEdited(text);
    if (fault !== undefined) {
      this.handler.broken(
        lineCounter(text, start)(fault),
        "not valid JSON from here on, so later calls may be missing",
      );
    }
    if (data !== NOT_JSON) this.deliver(data, text, start);
  }

  private deliver(data: unknown, text: string, start: number): void {
    const lineAt = lineCounter(text, start);
    let offset = 0;
    const lineOf = (id?: string): number => {
      if (id !== undefined) offset = Math.max(offset, text.indexOf(JSON.stringify(id), offset));
      return lineAt(offset);
    };
    if (!Array.isArray(data) || data.length === 0) {
      this.handler.record(data, lineOf);
      return;
    }
    const items = text.includes("\n") ? parseTree(text, [], { allowTrailingComma: true })?.children : undefined;
    for (const [index, item] of data.entries()) {
      offset = Math.max(offset, items?.[index]?.offset ?? 0);
      this.handler.record(item, items ? lineOf : () => start);
    }
  }
}
