import { readModifiers } from "../syntax/modifiers";
import type { Modifier } from "../syntax/tree";

/** What the glob qualifiers in the parentheses at the end of a pattern ask for. */
export interface Qualifiers {
  /** `N`: no match gives no word. */
  isNullGlob: boolean;
  /** `D`: hidden names match. */
  matchesHidden: boolean;
  /** The kinds of entry that a match must be, from `.`, `/` and `@`. */
  kinds: ("file" | "folder" | "link")[];
  /** They select or order the matches by something that pdp does not know, such as their age. */
  isUncertain: boolean;
  /** `[n]`: one match is taken. */
  takesOne: boolean;
  /** The shell code of `e` and `+`, which runs for each match. */
  code: string[];
  modifiers: readonly Modifier[];
}

const KINDS = { ".": "file", "/": "folder", "@": "link" } as const;
const CLOSERS: Readonly<Record<string, string>> = { "[": "]", "{": "}", "<": ">" };
const TEST =
  /[F=p*rwxAIERWXsStUGn]|%[bc]?|[amc][Mwhmsd]?[-+]?\d+|L[kKmMpPgGtT]?[-+]?\d+|[ldYug][-+]?\d+|f[-+=]?[0-7?]+|[oO][nLlamcdN]/y;
const SELECTION = /\[-?\d+(,-?\d+)?\]/y;
const NAMED_CODE = /[oO]?\+(\w+)/y;
const DELIMITED = /([oO]?e|[ugf])(.)/sy;

export const noQualifiers = (): Qualifiers => ({
  isNullGlob: false,
  matchesHidden: false,
  kinds: [],
  isUncertain: false,
  takesOne: false,
  code: [],
  modifiers: [],
});

/** `invalid` is a list that zsh refuses, and `unsupported` one that it may accept and pdp does not read. */
export function readQualifiers(text: string): Qualifiers | "invalid" | "unsupported" {
  const qualifiers = noQualifiers();
  let at = 0;
  const match = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    at += found?.[0].length ?? 0;
    return found;
  };
  const readCode = (): boolean => {
    const name = match(NAMED_CODE)?.[1];
    if (name !== undefined) return qualifiers.code.push(name) > 0;
    const [, letter, opener = ""] = match(DELIMITED) ?? [];
    const end = letter ? text.indexOf(CLOSERS[opener] ?? opener, at) : -1;
    if (end >= 0 && letter?.endsWith("e")) qualifiers.code.push(text.slice(at, end));
    if (end >= 0) at = end + 1;
    return end >= 0;
  };

  // After a negation, an alternative or `-`, which follows links, a test no longer has its plain meaning.
  let isPlain = true;
  while (at < text.length && text[at] !== ":") {
    const start = at;
    const letter = match(/[-^,ND./@]/y)?.[0];
    const selection = letter ? null : match(SELECTION);
    if (letter === "N") qualifiers.isNullGlob = true;
    else if (letter === "D") qualifiers.matchesHidden = true;
    else if (letter === "." || letter === "/" || letter === "@") qualifiers.kinds.push(KINDS[letter]);
    else if (letter) isPlain = false;
    else if (selection || match(TEST) || readCode()) qualifiers.isUncertain = true;
    else return /[[PMT+]/.test(text.charAt(start)) ? "unsupported" : "invalid";
    qualifiers.takesOne ||= selection !== null && selection[1] === undefined;
  }
  const { modifiers, length } = readModifiers(text.slice(at), true);
  if (at + length < text.length || (modifiers.length > 0 && /[$`\\]/.test(text.slice(at)))) return "unsupported";
  return isPlain ? { ...qualifiers, modifiers } : { ...qualifiers, modifiers, kinds: [], isUncertain: true };
}
