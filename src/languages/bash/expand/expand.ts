import type { Word, WordPart } from "unbash";
import { LIMITS, LimitExceeded } from "../../../model/limits";
import { ANY, foreign, hasGap, makeValue, type Value } from "../../../model/value";
import { hasOption } from "../state";
import { parseCode } from "../syntax/parse";
import { arithmetic } from "./arithmetic";
import { expandBraces } from "./braces";
import type { Evaluation, ExpansionContext } from "./evaluation";
import { type Context, joined, type Piece, toWords } from "./fields";
import { tooManyWords } from "./glob";
import { expandParameter } from "./parameters";
import { commandOutput, processSubstitutionPath } from "./substitutions";
import { tildeFolder } from "./tilde";

const PLAIN_WORD = /^[\w+=:,./@%^-]+$/;
const PLAINLY_QUOTED = /^(?:'[^']*'|"[^"$`\\]*(?:\\[^"$`\\\n][^"$`\\]*){0,50}")$/;
const ASSIGNMENT_START = /^[A-Za-z_]\w*\+?=/;

/** Unquoted source text: a backslash quotes, and `~` expands where `tildes` finds it. */
function addTyped(run: Evaluation, source: string, tildes: RegExp | undefined, pieces: Piece[]): void {
  const add = (text: string): void => {
    if (!text.includes("\\")) {
      if (text) pieces.push({ kind: "typed", text });
      return;
    }
    text.split(/\\(.)/s).forEach((stretch, index) => {
      if (stretch && (index % 2 === 0 || stretch !== "\n"))
        pieces.push({ kind: index % 2 ? "quoted" : "typed", text: stretch });
    });
  };
  let done = 0;
  for (const found of tildes ? source.matchAll(tildes) : []) {
    const folder = tildeFolder(run, found[1] ?? "");
    // `=~` ends a prefix in an argument that looks like an assignment, but not in a real one.
    const mayStay = source.startsWith("=~", found.index + found[0].length);
    if (folder === undefined || (mayStay && run.choose([false, true]))) continue;
    add(source.slice(done, found.index));
    pieces.push({ kind: "quoted", text: folder });
    done = found.index + found[0].length;
  }
  add(source.slice(done));
}

function tildesIn(source: string, context: Context, isFirst: boolean, isLast: boolean): RegExp | undefined {
  if (!source.includes("~") || context === "anchored") return undefined;
  // Outside an assignment, nothing may be quoted up to the first slash.
  const slash = isLast ? "(?:/|$)" : "/";
  const end = context === "assignment" ? `:|${slash}` : `(?::[^/\\\\]*)?${slash}`;
  const starts = [...(isFirst ? ["^"] : []), ...(context === "assignment" ? ["(?<!\\\\):", "^\\w+\\+?="] : [])];
  return starts.length > 0 ? new RegExp(`(?<=${starts.join("|")})~([^/:\\\\]*?)(?=${end}|=~)`, "g") : undefined;
}

function addPart(run: Evaluation, part: WordPart, quoted: boolean, pieces: Piece[]): void {
  const kind = quoted ? "quoted" : "expanded";
  const addInner = (inner: readonly WordPart[] | undefined, opening: number): void => {
    if (!inner) {
      addTyped(run, part.text, undefined, pieces);
      return;
    }
    pieces.push({ kind: "typed", text: part.text.slice(0, opening) });
    for (const each of inner) addPart(run, each, quoted, pieces);
    pieces.push({ kind: "typed", text: part.text.slice(-1) });
  };
  switch (part.type) {
    case "Literal":
      if (quoted) pieces.push({ kind, text: part.value });
      else addTyped(run, part.text, undefined, pieces);
      break;
    case "SingleQuoted":
      // In a quoted operand, single quotes are plain characters, though the parser does not always see that.
      pieces.push({ kind: "quoted", text: quoted ? expandSource(run, part.text) : part.value });
      break;
    case "AnsiCQuoted":
      // Bash uses character 1 as a mark of its own, and sometimes doubles it.
      pieces.push({ kind: "quoted", text: foreign(part.value.split("\0", 1)[0] ?? "").replaceAll("\x01", ANY) });
      break;
    case "DoubleQuoted":
    case "LocaleString":
      if (part.parts.length === 0) pieces.push({ kind: "quoted", text: "" });
      for (const each of part.parts) addPart(run, each, true, pieces);
      break;
    case "Glob":
    case "BraceExpansion":
    case "ExtendedGlob":
      addInner(part.parts, part.type === "ExtendedGlob" ? 2 : 1);
      break;
    case "SimpleExpansion":
    case "ParameterExpansion": {
      const expanded = expandParameter(run, part, quoted, (operand, context) => piecesOf(run, operand, context));
      for (const piece of expanded) pieces.push(piece);
      break;
    }
    case "ArithmeticExpansion": {
      const bracket = part.text.startsWith("$[") ? 1 : 2;
      pieces.push({ kind, text: arithmetic(run, expandSource(run, part.text.slice(bracket + 1, -bracket))) });
      break;
    }
    case "CommandExpansion":
      pieces.push({ kind, text: commandOutput(run, part).replaceAll("\0", "") });
      break;
    case "ProcessSubstitution":
      pieces.push({ kind: "quoted", text: processSubstitutionPath(run, part) });
  }
}

/** Every expansion but braces, splitting and globs. */
export function piecesOf(run: Evaluation, word: Pick<Word, "text" | "value" | "parts">, context: Context): Piece[] {
  const pieces: Piece[] = [];
  const parts = word.parts ?? [{ type: "Literal", text: word.text, value: word.value, pos: 0, end: 0 }];
  let length = 0;
  parts.forEach((part, index) => {
    if (part.type !== "Literal" || context === "quoted") addPart(run, part, context === "quoted", pieces);
    else addTyped(run, part.text, tildesIn(part.text, context, index === 0, index === parts.length - 1), pieces);
  });
  for (const piece of pieces) length += piece.text.length;
  if (length > LIMITS.inputBytes) throw new LimitExceeded("builds a word that is too long");
  run.shell.runtime.spend(0.5 + length / 400 + pieces.length / 20);
  return pieces;
}

/** A word where nothing is split or globbed, such as an assignment's value. */
export const expandText = (run: Evaluation, word: Word, context: Context = "word"): string =>
  PLAIN_WORD.test(word.text) ? word.text : joined(piecesOf(run, word, context));

/**
 * Text that bash expands as if in double quotes: arithmetic, a subscript, a prompt. Single quotes do not stop
 * expansion there.
 */
export function expandSource(run: Evaluation, source: string): string {
  if (!/[$`]/.test(source)) return source;
  const { shell } = run;
  const delimiter = `END${source.length}`;
  const code = parseCode(`<<${delimiter}\n ${source.replaceAll("\n", "\n ")}\n${delimiter}`, shell.runtime.world);
  const command = code.script.commands[0]?.command;
  const heredoc = command?.type === "Command" ? command.redirects[0] : undefined;
  if (heredoc?.type !== "HereDoc") return shell.noteComputed(ANY);
  return shell.within(code, () => expandHeredoc(run, heredoc.body)).slice(1, -1);
}

export function expandHeredoc(run: Evaluation, { text, parts }: Pick<Word, "text" | "parts">): string {
  const all = parts ?? [{ type: "Literal", text, value: text.replace(/\\(?:\n|([$`\\]))/g, "$1"), pos: 0, end: 0 }];
  return joined(piecesOf(run, { text, value: text, parts: all }, "quoted"));
}

export const bracesOf = ({ state, shell }: Evaluation, word: Word): string[] | undefined =>
  word.text.includes("{") && hasOption(state, "braceexpand")
    ? expandBraces(word, (steps) => shell.runtime.spend(steps))
    : undefined;

/** The words that source text becomes once its braces are expanded. */
export function wordsOfSource(run: Evaluation, source: string): Value[] {
  if (source === "") return [];
  if (PLAIN_WORD.test(source)) return [makeValue(source, true)];
  run.shell.runtime.spend(2 + source.length / 50);
  const code = parseCode(`: ${source.replace(/^#/, "\\#")}`, run.shell.runtime.world);
  const command = code.script.commands[0]?.command;
  const words = command?.type === "Command" ? command.args : [];
  return run.shell.within(code, () =>
    words.flatMap((word) => (word.type === "Word" ? toWords(run, piecesOf(run, word, "word")) : [])),
  );
}

/** Most words hold no expansion, and so are one value in any state. */
function constantWord(shell: ExpansionContext, word: Word): Value | undefined {
  const { text } = word;
  if (PLAIN_WORD.test(text)) return makeValue(text, true, undefined, text, shell.spanOf(word));
  if (!PLAINLY_QUOTED.test(text)) return undefined;
  return makeValue(text.slice(1, -1), !hasGap(text), undefined, text, shell.spanOf(word));
}

/** The words that one word of a command becomes. */
export function expandWord(run: Evaluation, word: Word): Value[] {
  const constant = constantWord(run.shell, word);
  if (constant) return [constant];
  const { text } = word;
  const span = run.shell.spanOf(word);
  const sources = bracesOf(run, word);
  const words = run.withOwnTaint(() =>
    sources
      ? sources.flatMap((source) => wordsOfSource(run, source))
      : toWords(run, piecesOf(run, word, ASSIGNMENT_START.test(text) ? "assignment" : "word")),
  );
  if (words.length > LIMITS.words) throw tooManyWords();
  const written = words.length === 1 ? text : undefined;
  return words.map((each) => ({ ...each, written, span }));
}
