import { PdpError } from "../../model/errors";

/** A string, a list, or `undefined` for anything that has to be computed. */
export type StarlarkValue = string | undefined | readonly StarlarkValue[];

/** A call of one of the functions asked for. */
export interface StarlarkCall {
  readonly name: string;
  readonly text: string;
  readonly line: number;
  /** By name, or by position as `"0"`, `"1"`, … */
  readonly args: ReadonlyMap<string, StarlarkValue>;
  /** It is a statement of its own, outside any `if`, `for` or `def`. */
  readonly unconditional: boolean;
}

export interface StarlarkStatement {
  readonly text: string;
  readonly line: number;
  readonly calls: readonly StarlarkCall[];
}

interface Token {
  readonly text: string;
  readonly offset: number;
  readonly line: number;
  readonly string?: string;
}

const TOKEN =
  /(?<skip>[ \t]+|#.*|\\\n)|(?<raw>r)?(?<quoted>"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*')|\w+|==|[\s\S]/g;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|([0-7]{1,3})|([ntr\\"']))/gi;
const NAMED: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r" };

const unescaped = (body: string): string =>
  body.replace(ESCAPE, (_, byte, unit, octal, letter) =>
    letter ? (NAMED[letter] ?? letter) : String.fromCharCode(Number.parseInt(octal ?? byte ?? unit, octal ? 8 : 16)),
  );

function* tokensOf(source: string): Generator<Token> {
  let line = 1;
  for (const { 0: text, index: offset, groups: { skip, raw, quoted } = {} } of source.matchAll(TOKEN)) {
    const quotes = quoted && /^("""|''')/.test(quoted) ? 3 : 1;
    const body = quoted?.slice(quotes, -quotes);
    if (!skip) yield { text, offset, line, string: raw || body === undefined ? body : unescaped(body) };
    line += text.split("\n").length - 1;
  }
}

const depthChange = ({ text }: Token): number => (/^[([{]$/.test(text) ? 1 : /^[)\]}]$/.test(text) ? -1 : 0);

/** The runs of tokens between separators that stand outside all brackets, up to a bracket that was never opened. */
function split(tokens: readonly Token[], separators: readonly string[]): Token[][] {
  const runs: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += depthChange(token);
    if (depth < 0) break;
    if (depth === 0 && separators.includes(token.text)) runs.push([]);
    else if (token.text !== "\n") runs.at(-1)?.push(token);
  }
  return runs.filter((run) => run.length > 0);
}

/** Whether the bracket that `tokens` open with is closed by their last one. */
function isBracketed(tokens: readonly Token[]): boolean {
  let depth = 0;
  return tokens.every((token, index) => {
    depth += depthChange(token);
    return depth > 0 || index === tokens.length - 1;
  });
}

function literalOf(tokens: readonly Token[]): StarlarkValue {
  if (tokens.length === 1) return tokens[0]?.string;
  if (tokens[0]?.text !== "[" || !isBracketed(tokens)) return undefined;
  return split(tokens.slice(1), [","]).map(literalOf);
}

const argumentsOf = (tokens: readonly Token[]): Map<string, StarlarkValue> =>
  new Map(
    split(tokens, [","]).map((run, position): [string, StarlarkValue] => {
      const [first, second] = run;
      if (first?.text === "*") return ["*", undefined];
      return first && second?.text === "=" ? [first.text, literalOf(run.slice(2))] : [`${position}`, literalOf(run)];
    }),
  );

const ANY_ARGUMENTS: StarlarkCall["args"] = new Map([["*", undefined]]);
const DEEPEST = 64;

function checkBalance(tokens: readonly Token[], source: string, file: string): void {
  const fail = (message: string, { line, offset }: Token): never => {
    throw new PdpError(message, { file, line, column: offset - source.slice(0, offset).lastIndexOf("\n") });
  };
  const open: Token[] = [];
  for (const token of tokens) {
    if (token.text === '"' || token.text === "'") fail("this string is never closed", token);
    if (depthChange(token) > 0 && open.push(token) > DEEPEST) fail("brackets are nested too deeply", token);
    if (depthChange(token) < 0 && !/\(\)|\[]|{}/.test(open.pop()?.text + token.text)) {
      fail(`unexpected ${token.text}`, token);
    }
  }
  for (const token of open) fail(`this ${token.text} is never closed`, token);
}

/** Finds the calls of `names` and their literal arguments. Nothing is evaluated. */
export function readStarlark(source: string, file: string, names: readonly string[]): StarlarkStatement[] {
  const tokens = [...tokensOf(source)];
  checkBalance(tokens, source, file);
  return split(tokens, ["\n"]).map((run) => {
    const start = run[0]?.offset ?? 0;
    const text = run
      .map((token) => token.text.replace(/^(?:,|for|in|if|def)$/, " $& ").replace(" , ", ", "))
      .join("")
      .trim();
    const isTopLevel = start === 0 || source[start - 1] === "\n";
    const calls = run.flatMap(({ text: name, line }, index): StarlarkCall[] => {
      if (!names.includes(name)) return [];
      // A function that is stored or passed on may be called with anything.
      if (run[index + 1]?.text !== "(") return [{ name, text, line, args: ANY_ARGUMENTS, unconditional: false }];
      const unconditional = isTopLevel && index === 0 && isBracketed(run.slice(1));
      return [{ name, text, line, args: argumentsOf(run.slice(index + 2)), unconditional }];
    });
    return { text, line: run[0]?.line ?? 1, calls };
  });
}
