import type { Action } from "../../model/policy";
import { combinationCount, combinations, MOST_PATTERNS } from "../shared/rules/draft";

/** Wildcard patterns for a regular expression. When not exact they match less for an allow, and more otherwise. */
export interface TranslatedRegex {
  readonly patterns: readonly string[];
  readonly exact: boolean;
}

const TOKEN =
  /\\[pPx]\{[^}]*\}|\\x..|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\((?:\?(?::|P?<\w+>))?|(?:[*+?]|\{\d+,?\d*\})\??|./gs;
const QUANTIFIER = /^(?:[*+?]|\{\d)/;
/** Stands for `$` until the patterns are finished. */
const END = "\0";
/** Stands for a final `\b` in an allow, which a space after a letter is sure to meet. */
const BOUNDARY = "\b";

/** The pattern of a command that starts with a match of `regex`. */
export function translateRegex(regex: string, action: Action): TranslatedRegex {
  const narrows = action === "allow";
  // Flags and quoted stretches change what every other token means.
  if (/\(\?[^:P<]|\\Q/.test(regex)) return { patterns: narrows ? [] : ["*"], exact: false };
  const tokens = regex.match(TOKEN) ?? [];
  let position = 0;
  let exact = true;

  function approximate(less: string[], more: string[]): string[] {
    exact = false;
    return narrows ? less : more;
  }

  function atom(token: string): string[] {
    if (token.startsWith("(")) {
      const inner = alternatives().flat();
      position++;
      return inner;
    }
    if (token === ".") return ["?"];
    if (token === "\\s") return [" "];
    if (token === "^") return [""];
    if (token === "$") return [END];
    if (token === "\\b") return approximate(position === tokens.length ? [BOUNDARY] : [], [""]);
    if (/^\[\w+\]$/.test(token)) return [...token.slice(1, -1)];
    if (/^\\[ABzZ]/.test(token)) return approximate([], [""]);
    if (/^\[|^\\[\w*?]/.test(token)) return approximate([], ["?"]);
    return [token.replace(/^\\/, "")];
  }

  function repeated(texts: string[], token: string, quantifier: string): string[] {
    if (quantifier.startsWith("?")) return ["", ...texts];
    if (quantifier.startsWith("{")) return approximate([], ["*"]);
    const none = quantifier.startsWith("*") ? [""] : [];
    if (token === ".") return [none.length > 0 ? "*" : "?*"];
    // pdp joins a command's words with one space.
    if (token === "\\s" || token === " ") return [...none, " "];
    return approximate([...none, ...texts], ["*"]);
  }

  function sequence(): string[] {
    const choices: string[][] = [];
    for (let token = tokens[position]; token && token !== "|" && token !== ")"; token = tokens[position]) {
      position++;
      const texts = atom(token);
      const quantifier = QUANTIFIER.test(tokens[position] ?? "") ? tokens[position++] : undefined;
      const choice = quantifier ? repeated(texts, token, quantifier) : texts;
      choices.push(combinationCount([...choices, choice]) > MOST_PATTERNS ? approximate([], ["*"]) : choice);
    }
    return combinations(choices).map((parts) => parts.join(""));
  }

  function alternatives(): string[][] {
    const branches = [sequence()];
    while (tokens[position] === "|") {
      position++;
      branches.push(sequence());
    }
    return branches;
  }

  // Only the first of several top-level alternatives is anchored.
  const [first = [], ...others] = alternatives();
  const unanchored = others.flat().flatMap((text) => approximate([text], [`*${text}`]));
  if (position !== tokens.length) return { patterns: narrows ? [] : ["*"], exact: false };
  const patterns = [...first, ...unanchored]
    .map((text) => (/\w$/.test(text.slice(0, -1)) ? text.replace(BOUNDARY, " ") : text))
    .filter((text) => !text.includes(BOUNDARY) && !/\0[^\0*]/.test(text))
    .map((text) => (text.includes(END) ? text.slice(0, text.indexOf(END)) : `${text}*`).replace(/\*+/g, "*"));
  return { patterns: [...new Set(patterns)], exact };
}
