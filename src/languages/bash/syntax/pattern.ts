import { LimitExceeded } from "../../../model/limits";

type Token =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "star" }
  | { readonly kind: "one"; readonly accepts: (character: string) => boolean }
  | { readonly kind: "group"; readonly operator: string; readonly choices: readonly (readonly Token[])[] };

export interface PatternOptions {
  readonly extended?: boolean;
  readonly ignoreCase?: boolean;
}

const DEEPEST_GROUP = 3;
const CLASSES: Readonly<Record<string, string>> = {
  alnum: "[\\p{L}\\d]",
  alpha: "\\p{L}",
  ascii: "[\\0-\\x7f]",
  blank: "[ \\t]",
  cntrl: "\\p{Cc}",
  digit: "\\d",
  graph: "[^\\s\\p{Cc}]",
  lower: "\\p{Ll}",
  print: "\\P{Cc}",
  punct: "[\\p{P}\\p{S}]",
  space: "\\s",
  upper: "\\p{Lu}",
  word: "\\w",
  xdigit: "[\\da-fA-F]",
};

export const escapePattern = (text: string): string => text.replace(/[\\*?[\]()|!@+^-]/g, "\\$&");
export const unescapePattern = (pattern: string): string => pattern.replace(/\\(.)/gs, "$1");

class PatternReader {
  private at = 0;

  constructor(
    private readonly characters: readonly string[],
    private readonly options: PatternOptions,
  ) {}

  sequence(depth = 0): Token[] {
    const tokens: Token[] = [];
    for (let next = this.characters[this.at]; next !== undefined; next = this.characters[this.at]) {
      if (depth > 0 && (next === "|" || next === ")")) break;
      const token = this.token(depth);
      const last = tokens.at(-1);
      if (token.kind === "text" && last?.kind === "text")
        tokens[tokens.length - 1] = { kind: "text", text: last.text + token.text };
      else if (token.kind !== "star" || last?.kind !== "star") tokens.push(token);
    }
    return tokens;
  }

  private token(depth: number): Token {
    const character = this.characters[this.at++] ?? "";
    const opensGroup = this.options.extended && this.characters[this.at] === "(" && "?*+@!".includes(character);
    if (opensGroup && this.characters.includes(")", this.at)) return this.group(character, depth + 1);
    if (character === "*") return { kind: "star" };
    if (character === "?") return { kind: "one", accepts: () => true };
    const bracket = character === "[" ? this.bracket() : undefined;
    const text = character === "\\" ? (this.characters[this.at++] ?? "\\") : character;
    return bracket ?? { kind: "text", text: this.options.ignoreCase ? text.toLowerCase() : text };
  }

  private group(operator: string, depth: number): Token {
    if (depth > DEEPEST_GROUP) throw new LimitExceeded("has a pattern that nests too deeply");
    const choices: Token[][] = [];
    do {
      this.at++;
      choices.push(this.sequence(depth));
    } while (this.characters[this.at] === "|");
    this.at++;
    return { kind: "group", operator, choices };
  }

  private bracket(): Token | undefined {
    const { characters } = this;
    let at = this.at;
    const negated = characters[at] === "!" || characters[at] === "^";
    if (negated) at++;
    const tests: ((character: string) => boolean)[] = [];
    const member = (): string => {
      if (characters[at] === "\\") at++;
      return characters[at++] ?? "";
    };
    do {
      if (at >= characters.length || at - this.at > 1024) return undefined;
      const named = characters[at] === "[" ? /^\[([:=.])(.+?)\1\]/.exec(characters.slice(at, at + 12).join("")) : null;
      if (named) {
        const name = named[2] ?? "";
        const members =
          named[1] === ":" && Object.hasOwn(CLASSES, name) ? new RegExp(CLASSES[name] ?? "", "u") : undefined;
        tests.push(
          (character) => members?.test(character) ?? (character === name || (name === "period" && character === ".")),
        );
        at += [...named[0]].length;
        continue;
      }
      const low = member();
      const isRange = characters[at] === "-" && at + 1 < characters.length && characters[at + 1] !== "]";
      if (isRange) at++;
      const high = isRange ? member() : low;
      tests.push((character) => character >= low && character <= high);
    } while (characters[at] !== "]");
    this.at = at + 1;
    const isMember = (character: string): boolean => tests.some((test) => test(character));
    const { ignoreCase } = this.options;
    return {
      kind: "one",
      accepts: (character) => (isMember(character) || (!!ignoreCase && isMember(character.toUpperCase()))) !== negated,
    };
  }
}

const ascending = (places: Iterable<number>): number[] => [...new Set(places)].sort((a, b) => a - b);

function placesFrom(first: number, last: number): number[] {
  const places: number[] = [];
  for (let place = first; place <= last; place++) places.push(place);
  return places;
}

function throughGroup(
  { operator, choices }: Extract<Token, { kind: "group" }>,
  text: string,
  starts: number[],
): number[] {
  const once = (from: number[]): number[] => ascending(choices.flatMap((choice) => through(choice, text, from)));
  if (operator === "!") {
    return ascending(
      starts.flatMap((start) => {
        const excluded = new Set(once([start]));
        return placesFrom(start, text.length).filter((end) => !excluded.has(end));
      }),
    );
  }
  const ends = new Set(once(starts));
  for (let fresh = [...ends]; fresh.length > 0 && (operator === "*" || operator === "+"); ) {
    fresh = once(fresh).filter((end) => !ends.has(end));
    for (const end of fresh) ends.add(end);
  }
  return ascending(operator === "*" || operator === "?" ? [...ends, ...starts] : ends);
}

/**
 * Every position at which a match of the tokens can end, from any of `starts`. It never backtracks, so no pattern
 * takes long.
 */
function through(tokens: readonly Token[], text: string, starts: number[]): number[] {
  let places = starts;
  for (const token of tokens) {
    const [first] = places;
    if (first === undefined) break;
    if (token.kind === "star") places = placesFrom(first, text.length);
    else if (token.kind === "group") places = throughGroup(token, text, places);
    else {
      const next: number[] = [];
      for (const place of places) {
        if (place === text.length) break;
        const wanted = token.kind === "text" ? token.text : String.fromCodePoint(text.codePointAt(place) ?? 0);
        if (token.kind === "text" ? text.startsWith(wanted, place) : token.accepts(wanted))
          next.push(place + wanted.length);
      }
      places = next;
    }
  }
  return places;
}

function opensWithDot(tokens: readonly Token[]): boolean {
  const [first] = tokens;
  if (first?.kind !== "group") return first?.kind === "text" && first.text.startsWith(".");
  if (first.operator === "!") return false;
  return first.choices.some(opensWithDot) || ("?*".includes(first.operator) && opensWithDot(tokens.slice(1)));
}

/** A bash pattern, in which a backslash quotes and `*` crosses `/`. */
export class Pattern {
  private readonly tokens: readonly Token[];

  constructor(
    pattern: string,
    private readonly options: PatternOptions = {},
  ) {
    this.tokens = new PatternReader([...pattern], options).sequence();
  }

  /** It matches one text only. */
  get isLiteral(): boolean {
    return this.tokens.every((token) => token.kind === "text");
  }

  /** It spells out a leading dot, and so can match hidden files. */
  get matchesHidden(): boolean {
    return opensWithDot(this.tokens);
  }

  /** Where a match that begins at `start` can end, in ascending order. */
  ends(text: string, start: number): number[] {
    return through(this.tokens, this.options.ignoreCase ? text.toLowerCase() : text, [start]);
  }

  matches(text: string): boolean {
    const last = this.tokens.at(-1);
    if (last?.kind === "text" && !this.options.ignoreCase && !text.endsWith(last.text)) return false;
    return this.ends(text, 0).at(-1) === text.length;
  }
}
