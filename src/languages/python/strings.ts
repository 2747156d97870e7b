import { ANY, foreign } from "../../model/value";

const SIMPLE_ESCAPES: Readonly<Record<string, string>> = {
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};
const ESCAPE = /\\(?:([0-7]{1,3})|x([\da-fA-F]{2})|(.))/gs;

export interface Literal {
  /** In lower case, such as `rb` or `f`. */
  readonly prefix: string;
  /** The length of the prefix and the opening quotes. */
  readonly opening: number;
  /** The length of the closing quotes. */
  readonly closing: number;
}

export function literalOf(source: string): Literal {
  const [start = "", prefix = "", quotes = ""] = /^([a-zA-Z]*)("""|'''|"|')/.exec(source) ?? [];
  return { prefix: prefix.toLowerCase(), opening: start.length, closing: quotes.length };
}

/** The text that a stretch of a literal stands for. An escape beyond ASCII is a gap. */
export function decode(source: string, { prefix }: Literal): string {
  const lines = source.replaceAll("\r\n", "\n");
  const text = prefix.includes("f") ? lines.replace(/\{\{|\}\}/g, (pair) => pair.charAt(0)) : lines;
  if (prefix.includes("r")) return text;
  return text.replace(ESCAPE, (all, octal?: string, hexadecimal?: string, letter?: string) => {
    if (letter !== undefined) return /[uUN]/.test(letter) ? ANY : (SIMPLE_ESCAPES[letter] ?? all);
    const code = octal === undefined ? Number.parseInt(hexadecimal ?? "", 16) : Number.parseInt(octal, 8);
    return code < 128 ? foreign(String.fromCharCode(code)) : ANY;
  });
}
