import type { Use } from "../../model/use";
import { ANY, derived, UNKNOWN, type Value } from "../../model/value";
import { hasUnknownText, reads, runsScript, showsVariable, unresolved, writes } from "../uses";

const TOKEN = /"(\\.|[^"\\\n])*"|[\w.\ufdd1]+|\|[|&]?|&&|>>|[<>=!]=|\+\+|--|\\\r?\n|#[^\n]*|[ \t\r]+|./sy;
const REGEX = /\/(\\.|\[(?:\^\]|\]|\^(?!\])|(?![\]^]))(\[:[a-z]+:\]|\\.|(?!\[:[a-z]+:\])[^\]\\\n])*\]|[^/\\\n[])*\//y;
const BLANK = /^([ \t\r#]|\\\r?\n)/;
/** After one of these a `/` divides; anywhere else it opens a regular expression. */
const OPERAND_END = /^(?!(print|printf|return|case|do|else|in)$)([\w.\ufdd1")\]]|\/.|\+\+|--)/s;
const STATEMENT_END = /^[;\n{}]$/;
/** Unclosed strings and sets make reading a program quadratic. */
const LONGEST_PROGRAM = 10_000;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r" };

function tokensOf(program: string): string[] {
  const tokens: string[] = [];
  /** For each open parenthesis, whether it holds the condition of a statement. */
  const conditions: boolean[] = [];
  let afterOperand = false;
  for (let at = 0; at < program.length; ) {
    REGEX.lastIndex = TOKEN.lastIndex = at;
    const token: string =
      (afterOperand ? null : REGEX.exec(program))?.[0] ?? TOKEN.exec(program)?.[0] ?? program.charAt(at);
    at += token.length;
    const previous = tokens.at(-1) ?? "";
    if (BLANK.test(token) || (token === "\n" && /^(,|&&|\|\|)$/.test(previous))) continue;
    if (token === "(") conditions.push(/^(if|while|for)$/.test(previous));
    afterOperand = token === ")" ? !conditions.pop() : OPERAND_END.test(token);
    tokens.push(token);
  }
  return tokens;
}

function unescaped(literal: string): string {
  return literal.slice(1, -1).replace(/\\([0-7]{1,3}|x[\da-f]{1,2}|.)/gis, (_, code: string) => {
    if (/^[0-7]/.test(code)) return String.fromCharCode(Number.parseInt(code, 8));
    if (/^x./.test(code)) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return ESCAPES[code] ?? code;
  });
}

const isString = (token: string | undefined): token is string => token !== undefined && /^".*"$/s.test(token);

/** The text of an expression: known only when it is nothing but string literals. */
function textOf(tokens: readonly string[]): string {
  const parts = tokens.filter((token) => token !== "(" && token !== ")");
  if (parts.length > 0 && parts.every(isString)) return parts.map(unescaped).join("");
  return isString(parts[0]) && !parts.includes("?") ? unescaped(parts[0]) + ANY : ANY;
}

/** The tokens from `start` to the end of the statement or of the enclosing parentheses. */
function expressionAt(tokens: readonly string[], start: number, end: RegExp = STATEMENT_END): string[] {
  let depth = 0;
  let at = start;
  for (let token = tokens[at]; token !== undefined && at - start < 200; token = tokens[++at]) {
    if (depth === 0 && (token === ")" || end.test(token))) return tokens.slice(start, at);
    if (token === "(") depth++;
    if (token === ")") depth--;
  }
  return at < tokens.length ? [] : tokens.slice(start);
}

/** The files and commands in an awk program: `system`, `getline`, and `print` to a file or a pipe. */
export function awkUses(program: Value): Use[] {
  if (program.text.length > LONGEST_PROGRAM) return unresolved("runs too long an awk program to follow");
  const tokens = tokensOf(program.text);
  const uses: Use[] = hasUnknownText(program) ? unresolved("runs a computed awk program") : [];
  const wordAt = (start: number, end?: RegExp): Value => derived(program, textOf(expressionAt(tokens, start, end)));
  const run = (command: Value): void => {
    const how = { via: "awk", stdin: UNKNOWN };
    if (command.text !== ANY) uses.push(...runsScript(command, how));
    if (hasUnknownText(command)) uses.push(...unresolved("runs a computed command"));
  };
  let depth = 0;
  let printDepth: number | undefined;
  let getlineDepth: number | undefined;

  tokens.forEach((token, at) => {
    if (token === "(" || token === "[") depth++;
    else if (token === ")" || token === "]") depth--;
    if (STATEMENT_END.test(token)) printDepth = undefined;
    if (/^([;\n{},>]|&&|\|\||[=!]=)$/.test(token) && depth === getlineDepth) getlineDepth = undefined;
    if (depth < (getlineDepth ?? 0)) getlineDepth = undefined;

    if (token === "print" || token === "printf") printDepth = depth;
    else if (token === "getline") getlineDepth = depth;
    else if (token === "system") run(wordAt(at + 2));
    else if (token === "<" && depth === getlineDepth) uses.push(...reads(wordAt(at + 1, /^([;\n{}<>]|&&|\|\||.=)$/)));
    else if ((token === ">" || token === ">>") && depth === printDepth) uses.push(...writes(wordAt(at + 1)));
    else if (token === "|" || token === "|&") {
      const source = tokens[at - 1];
      const isAlone = /^([;\n{}(]|&&|\|\|)$/.test(tokens[at - 2] ?? ";");
      if (tokens[at + 1] !== "getline") run(wordAt(at + 1));
      else run(derived(program, isString(source) && isAlone ? unescaped(source) : ANY));
    } else if (token === "@") {
      if (tokens[at + 1] === "include") uses.push(...reads(wordAt(at + 2)));
      uses.push(...unresolved("loads or calls code by name"));
    } else if (token === "ENVIRON") {
      const key = tokens[at + 1] === "[" && tokens[at + 3] === "]" ? tokens[at + 2] : undefined;
      uses.push(...showsVariable(derived(program, isString(key) ? unescaped(key) : ANY)));
    } else if ((token === "ARGV" && !onlyReadsElement(tokens, at)) || token === "SYMTAB") {
      uses.push(...unresolved("chooses its own input files", "read"));
    }
  });
  return uses;
}

/** `FILENAME == ARGV[1]` is common, and changes nothing. */
function onlyReadsElement(tokens: readonly string[], at: number): boolean {
  if (tokens[at + 1] !== "[" || tokens[at + 3] !== "]") return false;
  return /^(==|!=|print)$/.test(tokens[at - 1] ?? "") || /^(==|!=)$/.test(tokens[at + 4] ?? "");
}
