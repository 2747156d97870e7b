import { remember } from "../../util/remember";
import { firstWildcard, fixedEnding } from "./wildcard";

const MOST_PATTERNS = 64;
const LONGEST_PATTERN = 500;

const fixedBeginning = (pattern: string): string => pattern.slice(0, firstWildcard(pattern, 0));

function endsAgree(one: string, other: string): boolean {
  const [start, otherStart] = [fixedBeginning(one), fixedBeginning(other)];
  if (!start.startsWith(otherStart) && !otherStart.startsWith(start)) return false;
  const [end, otherEnd] = [fixedEnding(one), fixedEnding(other)];
  return end.endsWith(otherEnd) || otherEnd.endsWith(end);
}

/** Reads both patterns from the left, and follows every way in which they can match the same next piece of text. */
function intersectCharacters(one: readonly string[], other: readonly string[]): string[] | undefined {
  const known = new Map<number, string[]>();
  let isComplete = true;
  const prefixed = (head: string, tails: readonly string[]): string[] =>
    tails.map((tail) => (head === "*" && tail[0] === "*" ? tail : head + tail));

  function continuations(left: number, right: number): string[] {
    const [a, b] = [one[left], other[right]];
    if (a === "*" && b === "*") return prefixed("*", [...from(left + 1, right), ...from(left, right + 1)]);
    if (a === "*") return [...from(left + 1, right), ...(b === undefined ? [] : prefixed(b, from(left, right + 1)))];
    if (b === "*") return [...from(left, right + 1), ...(a === undefined ? [] : prefixed(a, from(left + 1, right)))];
    if (a === undefined || b === undefined) return a === b ? [""] : [];
    return a === b || a === "?" || b === "?" ? prefixed(a === "?" ? b : a, from(left + 1, right + 1)) : [];
  }

  const from = (left: number, right: number): string[] =>
    remember(known, left * (other.length + 1) + right, () => {
      const found = [...new Set(continuations(left, right))];
      isComplete &&= found.length <= MOST_PATTERNS;
      return found.slice(0, MOST_PATTERNS);
    });

  const merged = from(0, 0);
  return isComplete ? merged : undefined;
}

/** A trailing ` *` is optional, so such a pattern is two. */
const alternatives = (pattern: string): string[] =>
  pattern.endsWith("*") && / \*+$/.test(pattern) ? [pattern, pattern.replace(/ \*+$/, "")] : [pattern];

/**
 * Patterns that together match all the texts that both `one` and `other` match: `src/*` and `*.env` give `src/*.env`.
 * The list is empty when there is no such text, and undefined when it would be too long.
 */
export function intersection(one: string, other: string): string[] | undefined {
  const found: string[] = [];
  for (const a of alternatives(one)) {
    for (const b of alternatives(other)) {
      if (!endsAgree(a, b)) continue;
      const merged = a.length + b.length > LONGEST_PATTERN ? undefined : intersectCharacters([...a], [...b]);
      if (!merged) return undefined;
      found.push(...merged);
    }
  }
  return [...new Set(found)];
}
