import { LIMITS, LimitExceeded } from "../../../model/limits";
import { ANY, DIGITS, hasGap } from "../../../model/value";
import { tooManyWords } from "../../bash/expand/glob";
import { unescapePattern } from "../../bash/syntax/pattern";
import { quotePattern } from "./fields";

type Spend = (steps: number) => void;

const NUMBER_RANGE = /^(-?\d+)\.\.(-?\d+)(?:\.\.(-?\d+))?$/;

function countedFrom(first: number, last: number, step: number): number[] {
  const length = Math.floor(Math.abs(last - first) / step) + 1;
  if (!(length <= LIMITS.words)) throw tooManyWords();
  return Array.from({ length }, (_, index) => first + index * (last < first ? -step : step));
}

/** The items of `{1..9}`, `{01..10..3}` or `{a..e}`. A range with an unknown end is one gap. */
function rangeItems(text: string): string[] | undefined {
  if (hasGap(text)) return /^[\d\ufdd1]+\.\.[\d\ufdd1]+$/.test(text) ? [DIGITS] : [ANY];
  const [, from, to] = /^(.)\.\.(.)$/su.exec(text) ?? [];
  if (from && to) {
    const codes = countedFrom(from.codePointAt(0) ?? 0, to.codePointAt(0) ?? 0, 1);
    return codes.map((code) => (code > 31 && code < 127 ? String.fromCodePoint(code) : ANY));
  }
  const numbers = NUMBER_RANGE.exec(text)?.slice(1);
  // Zsh drops the braces of some malformed ranges.
  if (!numbers) return /^[-\d]*\.\.[-.\d]*$/.test(text) ? [ANY] : undefined;
  const [first = 0, last = 0, step = 1] = numbers.filter((number) => number !== undefined).map(Number);
  if (step === 0) return [ANY];
  const width = numbers.find((number) => /^-?0/.test(number ?? ""))?.length ?? 0;
  const items = countedFrom(first, last, Math.abs(step)).map((item) =>
    item < 0 ? `-${String(-item).padStart(width - 1, "0")}` : String(item).padStart(width, "0"),
  );
  return step < 0 ? items.reverse() : items;
}

/** The places of the commas and the closing brace that belong to the brace at `open`. */
function separatorsOf(pattern: string, open: number, spend: Spend): number[] | undefined {
  const places: number[] = [];
  let depth = 0;
  let at = open + 1;
  for (; at < pattern.length && depth >= 0; at++) {
    const character = pattern[at];
    if (character === "\\") at++;
    depth += character === "{" ? 1 : character === "}" ? -1 : 0;
    if (depth < 0 || (depth === 0 && character === ",")) places.push(at);
  }
  spend((at - open) / 100);
  return depth < 0 ? places : undefined;
}

/** The words of a brace expansion. `isOpen` means that a range has an unknown number of items. */
export function expandBraces(pattern: string, spend: Spend, depth = 0): { patterns: string[]; isOpen: boolean } {
  if (depth > LIMITS.nesting) throw new LimitExceeded(`nests more than ${LIMITS.nesting} deep`);
  let patterns = [""];
  let isOpen = false;
  let done = 0;
  for (let open = 0; open < pattern.length; open++) {
    if (pattern[open] === "\\") open++;
    else if (pattern[open] === "{") {
      const places = separatorsOf(pattern, open, spend);
      const close = places?.at(-1);
      if (!places || close === undefined) continue;
      const inner = unescapePattern(pattern.slice(open + 1, close));
      let items: string[] | undefined;
      if (places.length > 1) {
        const parts = places.map((end, index) =>
          expandBraces(pattern.slice((places[index - 1] ?? open) + 1, end), spend, depth + 1),
        );
        items = parts.flatMap((part) => part.patterns);
        isOpen ||= parts.some((part) => part.isOpen);
      } else if (inner.includes("..") && inner.length < 70) {
        items = rangeItems(inner)?.map(quotePattern);
        isOpen ||= items?.some(hasGap) ?? false;
      }
      if (!items) continue;
      if (patterns.length * items.length > LIMITS.words) throw tooManyWords();
      spend(patterns.length * items.length);
      const before = pattern.slice(done, open);
      patterns = patterns.flatMap((start) => items.map((item) => start + before + item));
      done = close + 1;
      open = close;
    }
  }
  return { patterns: patterns.map((start) => start + pattern.slice(done)), isOpen };
}
