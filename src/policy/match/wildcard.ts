import { ANY, DIGITS, hasGap, isNameGap, knownPrefix } from "../../model/value";
import { remember } from "../../util/remember";

/**
 * How sure a match of text with gaps has to be: `matches` for every value of the gaps, or `mayMatch` for some value.
 * Each is the name of a method of `Wildcard`, hence `wildcard[certainty](text)`.
 */
export type Certainty = "matches" | "mayMatch";

/** The text between stars. `?` in it is any one character. */
type Chunks = readonly string[];

/** Where `chunk` ends when it starts at `start`, or -1. */
function endOfChunk(chunk: string, text: string, start: number): number {
  if (!chunk.includes("?")) return text.startsWith(chunk, start) ? start + chunk.length : -1;
  let at = start;
  for (let index = 0; index < chunk.length; index++) {
    const code = text.codePointAt(at);
    if (code === undefined) return -1;
    if (chunk[index] !== "?") {
      if (chunk[index] !== text[at++]) return -1;
    } else if (hasGap(text.charAt(at))) return -1;
    else at += code > 0xffff ? 2 : 1;
  }
  return at;
}

/** Where the first match of `chunk` at or after `from` ends, or -1. */
function endOfFirstMatch(chunk: string, text: string, from: number): number {
  if (!chunk.includes("?")) {
    const start = text.indexOf(chunk, from);
    return start < 0 ? -1 : start + chunk.length;
  }
  for (let start = from; start < text.length; start++) {
    const end = endOfChunk(chunk, text, start);
    if (end >= 0) return end;
  }
  return -1;
}

function endsWithChunk(chunk: string, text: string, from: number): boolean {
  if (!chunk.includes("?")) return text.length - chunk.length >= from && text.endsWith(chunk);
  // A `?` may take two UTF-16 units, so the match is at most twice as long as the chunk.
  for (let start = Math.max(from, text.length - 2 * chunk.length); start < text.length; start++) {
    if (endOfChunk(chunk, text, start) === text.length) return true;
  }
  return false;
}

/**
 * Matches each chunk at its earliest position. That leaves the most text for the later ones, so it never has to
 * backtrack.
 */
function matchChunks(chunks: Chunks, text: string): boolean {
  const last = chunks.length - 1;
  let at = endOfChunk(chunks[0] ?? "", text, 0);
  if (last === 0) return at === text.length;
  for (let index = 1; index < last && at >= 0; index++) at = endOfFirstMatch(chunks[index] ?? "", text, at);
  return at >= 0 && endsWithChunk(chunks[last] ?? "", text, at);
}

/**
 * Whether a gap can stand for this character of a pattern. A file name is taken to hold no space and not to start with
 * `-`.
 */
function gapCanBe(gap: string, character: string, isFirst: boolean): boolean {
  if (gap === ANY || character === "*" || character === "?") return true;
  if (gap === DIGITS) return /[0-9a-f]/.test(character);
  return character !== " " && !(isFirst && character === "-");
}

/**
 * Whether the pattern matches for some value of the gaps. It runs the pattern as a nondeterministic automaton:
 * `reached` marks every position in the pattern that the text read so far could have led to.
 */
function mayMatch(source: string, text: string): boolean {
  const pattern = [...source];
  let reached = new Uint8Array(pattern.length + 1);
  let next = new Uint8Array(pattern.length + 1);
  const reach = (positions: Uint8Array, position: number): void => {
    positions[position] = 1;
    if (pattern[position] === "*") reach(positions, position + 1);
  };
  reach(reached, 0);
  for (const character of text) {
    if (reached[pattern.length] && source.endsWith("*")) return true;
    const isGap = character === ANY || character === DIGITS || isNameGap(character);
    // Whether the gap could have consumed the pattern up to this position.
    let isInsideGap = false;
    for (let position = 0; position <= pattern.length; position++) {
      const wanted = pattern[position] ?? "";
      if (isGap) {
        if (reached[position] || isInsideGap) reach(next, position);
        isInsideGap = next[position] === 1 && gapCanBe(character, wanted, !isInsideGap);
      } else if (reached[position]) {
        if (wanted === "*") reach(next, position);
        else if (wanted === "?" || wanted === character) reach(next, position + 1);
      }
    }
    if (!next.includes(1)) return false;
    [reached, next] = [next, reached.fill(0)];
  }
  return reached[pattern.length] === 1;
}

/** A policy pattern: `*` is any text, `?` is one character, and a trailing ` *` is optional. */
export class Wildcard {
  /** Every match starts with this. */
  readonly lead: string;
  private readonly chunks: Chunks;
  /** For a pattern that ends in ` *`, the chunks without that ending. */
  private readonly withoutTail: Chunks | undefined;

  constructor(pattern: string) {
    this.chunks = pattern.includes("**") ? pattern.split(/\*+/) : pattern.split("*");
    const beforeTail = this.chunks.at(-1) === "" ? this.chunks.at(-2) : undefined;
    this.withoutTail = beforeTail?.endsWith(" ") ? [...this.chunks.slice(0, -2), beforeTail.slice(0, -1)] : undefined;
    this.lead = (this.withoutTail ?? this.chunks)[0]?.split("?", 1)[0] ?? "";
  }

  /** True whatever the text's gaps stand for. */
  matches(text: string): boolean {
    if (!text.startsWith(this.lead)) return false;
    return matchChunks(this.chunks, text) || (this.withoutTail !== undefined && matchChunks(this.withoutTail, text));
  }

  /** True for something the text's gaps could stand for. */
  mayMatch(text: string): boolean {
    if (!hasGap(text)) return this.matches(text);
    if (!text.startsWith(this.lead) && !this.lead.startsWith(knownPrefix(text))) return false;
    return [this.chunks, this.withoutTail].some((chunks) => chunks && mayMatch(chunks.join("*"), text));
  }
}

const wildcards = new Map<string, Wildcard>();
const MOST_WILDCARDS = 50_000;

export function wildcardFor(pattern: string): Wildcard {
  if (wildcards.size > MOST_WILDCARDS) wildcards.clear();
  return remember(wildcards, pattern, () => new Wildcard(pattern));
}

export const matches = (pattern: string, text: string): boolean => wildcardFor(pattern).matches(text);

/** True only if `pattern` matches everything that `other` does. */
export function covers(pattern: string, other: string): boolean {
  const wildcard = wildcardFor(pattern);
  if (!other.startsWith(wildcard.lead)) return false;
  const spellings = / \*+$/.test(other) ? [other, other.replace(/ \*+$/, "")] : [other];
  // A `?` stays, as only a `?` or a `*` of the pattern can match it.
  return spellings.every((spelling) => wildcard.matches(spelling.replace(/\*+/g, ANY)));
}

export const isCatchAll = (pattern: string): boolean => pattern === "*" || pattern === "**";

/** The rules from the last catch-all on. Earlier ones never win. */
export const fromLastCatchAll = <Item extends { readonly pattern: string }>(rules: readonly Item[]): readonly Item[] =>
  rules.slice(
    Math.max(
      0,
      rules.findLastIndex(({ pattern }) => isCatchAll(pattern)),
    ),
  );

export const hasWildcard = (pattern: string): boolean => pattern.includes("*") || pattern.includes("?");

/** The index of the first `*` or `?` at or after `from`, or the pattern's length if there is none. */
export function firstWildcard(pattern: string, from: number): number {
  const star = pattern.indexOf("*", from);
  const mark = pattern.indexOf("?", from);
  return Math.min(star < 0 ? pattern.length : star, mark < 0 ? pattern.length : mark);
}

/** The text after a pattern's last wildcard. */
export const fixedEnding = (pattern: string): string =>
  pattern.slice(Math.max(pattern.lastIndexOf("*"), pattern.lastIndexOf("?")) + 1);

/** Text that every match contains, for ruling a pattern out without compiling it. */
export function requiredText(pattern: string): string {
  let start = 0;
  while (pattern[start] === "*" || pattern[start] === "?") start++;
  const end = firstWildcard(pattern, start);
  return pattern.slice(start, pattern[end - 1] === " " ? end - 1 : end);
}
