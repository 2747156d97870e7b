import { printEscapes } from "./escapes";
import { readModifiers } from "./modifiers";
import type { SourceReader } from "./source-reader";
import type { Operation, Parameter, Segment } from "./tree";

/** What the reader of parameter expansions needs from the reader of words. */
export interface OperandReader extends SourceReader {
  /** The text inside `${…}`, up to its closing brace or one of the characters in `stops`. */
  operand(quoted: boolean, stops?: string, isPattern?: boolean): Segment[];
  /** The expansion that starts at the `$` or the `"` here. */
  expansion(quoted: boolean): Segment[];
  /** The source text from after a `[` to its `]`, which it moves past. */
  subscript(): string;
}

export const NAME_PATTERN = "[\\p{L}_][\\p{L}\\p{N}_]*|\\d+";
const NAME = new RegExp(`${NAME_PATTERN}|[-@*#?$!]`, "uy");
/** `$#` and `$+` are prefixes only before a name. */
const BARE_PREFIXES = /[=~^]*(?:#(?=[\p{L}\p{N}_@*?$#-])|\+(?=[\p{L}\p{N}_]))?/uy;
const BRACED_PREFIXES = /[=~^]*(?:#(?=[\p{L}\p{N}_@*?$!#"-]|:-)|\+(?=[\p{L}\p{N}_]))?/uy;
const FLAG =
  /([@0fFkvuULCPeoOniaqQtzMV%pwWcb])|([sj])(?:\(([^)]*)\)|\[([^\]]*)\]|<([^>]*)>|([^\w\s([{<$`'"\\])(.*?)\6)/y;
const BASH_ONLY_OPERATION = /(?:\^\^?|,,?|~~?|@[A-Za-z]|[*@!])(?=\})/y;
const PLAIN_TEXT = { unquoted: /[^\s;&|<>(){}$`'"\\]*/y, quoted: /[^$`"\\]*/y, braced: /[^{}$`'"\\]*/y } as const;
const NO_FLAGS: ReadonlyMap<string, string> = new Map();

/** Reads the characters before a name. A doubled `=`, `~` or `^` turns its effect off. */
function readPrefixes(reader: OperandReader, pattern: RegExp): Pick<Parameter, "prefixes" | "splits"> {
  const written = reader.match(pattern)?.[0] ?? "";
  const lastEquals = written.match(/==?/g)?.at(-1);
  return {
    prefixes: written.replace(/=|~~|\^\^/g, ""),
    splits: lastEquals === undefined ? undefined : lastEquals === "=",
  };
}

function readBareModifiers(reader: OperandReader, quoted: boolean): Operation | undefined {
  if (reader.next !== ":") return undefined;
  const text = reader.peek(quoted ? PLAIN_TEXT.quoted : PLAIN_TEXT.unquoted)?.[0] ?? "";
  const { modifiers, length, isOpen } = readModifiers(text, false);
  if (modifiers.length === 0) return undefined;
  reader.at += length;
  const endsWord = reader.peek(quoted ? /"(?![^\s;&|)])/y : /(?![^\s;&|)])/y);
  if (isOpen && !endsWord) return { kind: "openSubstitution" };
  return isOpen && modifiers.at(-1)?.replacement === undefined ? { kind: "invalid" } : { kind: "modifiers", modifiers };
}

/** Reads what follows a `$` that has no brace after it. Undefined when the `$` is a plain character. */
export function readBareParameter(reader: OperandReader, quoted: boolean): Parameter | undefined {
  const start = reader.at;
  const prefixes = readPrefixes(reader, BARE_PREFIXES);
  const name = reader.match(NAME)?.[0];
  if (name === undefined) {
    if (reader.at > start) reader.fail("expected a parameter's name");
    return undefined;
  }
  const subscripts: string[] = [];
  // Without braces a positional parameter takes no subscript, and any other takes one.
  if (!/^\d/.test(name) && reader.accept("[")) {
    const subscript = reader.subscript();
    // The word would end at any of these characters, leaving the subscript open.
    if ((quoted ? /"/ : /[\s;&|<>]/).test(subscript.replace(/\$\(\(.*?\)\)|\$\([^()]*\)/g, "")))
      reader.fail("a subscript is not closed");
    subscripts.push(subscript);
  }
  const operation = readBareModifiers(reader, quoted);
  if (reader.peek(/\\\n[\w[:]/y)) reader.fail("a line continuation splits an expansion");
  return { kind: "parameter", quoted, flags: NO_FLAGS, ...prefixes, source: name, subscripts, operation };
}

/** Reads `(flags)`. Undefined when one of them is not known. */
function readFlags(reader: OperandReader): ReadonlyMap<string, string> | undefined {
  if (!reader.accept("(")) return NO_FLAGS;
  const flags = new Map<string, string>();
  for (let found = reader.match(FLAG); found; found = reader.match(FLAG)) {
    const argument = found[3] ?? found[4] ?? found[5] ?? found[7] ?? "";
    // Zsh finds the end of the expansion before it reads the flags, and gives these characters their usual meaning.
    if (/[$`'"{}]|\\[^nt0]/.test(argument)) return undefined;
    flags.set(found[1] ?? found[2] ?? "", flags.has("p") ? printEscapes(argument) : argument);
  }
  return reader.accept(")") ? flags : undefined;
}

function readReplacement(reader: OperandReader, quoted: boolean, written: string): Operation | undefined {
  const anchor = written === ":/" ? "" : (reader.match(/#?%?/y)?.[0] ?? "");
  const start = reader.at;
  const pattern = reader.operand(quoted, "/", true);
  // Zsh ends the pattern at the first slash that has no backslash, even one inside quotes or another expansion.
  if (reader.source.slice(start, reader.at).replace(/\\./gs, "").includes("/")) return undefined;
  const replacement = reader.accept("/") ? reader.operand(quoted) : [];
  const anchored = ({ "#": "/#", "%": "/%", "#%": ":/" } as const)[anchor];
  return { kind: "replace", operator: anchored ?? (written as "/" | "//" | ":/"), pattern, replacement };
}

function readSlice(reader: OperandReader, quoted: boolean): Operation | undefined {
  const expression = (): string => {
    const start = reader.at;
    reader.operand(quoted, ":");
    return reader.source.slice(start, reader.at);
  };
  const offset = expression();
  const length = reader.accept(":") ? expression() : undefined;
  // A letter after the second colon starts a modifier, or else is an error.
  if (/^[A-Za-z&]/.test(length ?? ""))
    return /^[aAcehlPqQrstufFgwW&]/.test(length ?? "") ? undefined : { kind: "invalid" };
  return /['?]/.test(offset + length) ? undefined : { kind: "slice", offset, length };
}

/** Reads what follows the name and its subscripts. Undefined when it is not a form that pdp reads. */
function readOperation(reader: OperandReader, quoted: boolean): Operation | undefined {
  const fallback = reader.match(/::=|:?[-+=?]/y)?.[0];
  if (fallback) return { kind: "default", operator: fallback, operand: reader.operand(quoted) };
  const removal = reader.match(/##?|%%?|:#/y)?.[0] as "#" | "##" | "%" | "%%" | ":#" | undefined;
  if (removal) return { kind: "remove", operator: removal, pattern: reader.operand(quoted, "", true) };
  const replacement = reader.match(/\/\/?|:\//y)?.[0];
  if (replacement) return readReplacement(reader, quoted, replacement);
  if (reader.match(BASH_ONLY_OPERATION)) return { kind: "invalid" };
  if (reader.peek(/:[A-Za-z&]/y)) {
    const text = reader.match(PLAIN_TEXT.braced)?.[0] ?? "";
    const { modifiers, length, isOpen } = readModifiers(text, true);
    const isValid = length === text.length && !(isOpen && modifiers.at(-1)?.replacement === undefined);
    return isValid ? { kind: "modifiers", modifiers } : { kind: "invalid" };
  }
  return reader.match(/:(?![|*^}])/y) ? readSlice(reader, quoted) : undefined;
}

function readBracedParts(reader: OperandReader, quoted: boolean): Parameter | undefined {
  const flags = readFlags(reader);
  if (!flags) return undefined;
  const { prefixes, splits } = readPrefixes(reader, BRACED_PREFIXES);
  const isBashIndirection = reader.match(/!(?=\w)/y) !== null;
  const source = reader.peek(/"?\$[({]/y) ? reader.expansion(quoted) : (reader.match(NAME)?.[0] ?? "");
  const subscripts: string[] = [];
  while (reader.accept("[")) subscripts.push(reader.subscript());
  const hasOperation = reader.next !== "}";
  const operation = hasOperation ? readOperation(reader, quoted) : undefined;
  if ((hasOperation && (!operation || prefixes.includes("+"))) || !reader.accept("}")) return undefined;
  return {
    kind: "parameter",
    quoted,
    flags,
    prefixes,
    splits,
    source,
    subscripts,
    operation: isBashIndirection ? { kind: "invalid" } : operation,
  };
}

/** Reads from after `${` to after its closing brace. */
export function readBracedParameter(reader: OperandReader, quoted: boolean): Segment {
  const start = reader.at;
  const parameter = readBracedParts(reader, quoted);
  if (parameter) return parameter;
  reader.at = start;
  const inner = reader.operand(quoted);
  reader.expect("}");
  return { kind: "unsupported", text: reader.source.slice(start - 2, reader.at), inner };
}
