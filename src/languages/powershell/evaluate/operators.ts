import { joinTaints } from "../../../model/taint";
import { ANY } from "../../../model/value";
import {
  ANY_DATA,
  ANY_NUMBER,
  ANY_TEXT,
  type Choices,
  type Data,
  EITHER,
  elementsOf,
  type Item,
  isArray,
  leavesOf,
  listOf,
  madeFrom,
  manyOf,
  union,
} from "../data";
import type { Interpreter } from "../interpreter";
import { runForEachObject } from "../run/blocks";
import { variableKey } from "../state";
import { several } from "../stream";
import { loseTrackOf } from "./tables";
import { asTexts, combine, format, joinedTexts, knownText, rewrite, textsOf } from "./text";

const LONGEST_RANGE = 16;
const MOST_PAIRS = 1024;
const COMPARISON = /^[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match))$/;
const TEST = /^(?:and|x?or|is(?:not)?|[ci]?(?:not)?(?:contains|in))$/;
/** Text with perhaps an anchor at each end. Other patterns are not run, since one can take any time. */
const LITERAL_PATTERN = /^\^?(?:[\w /:,=-]|\\[^\w\s])+\$?$/;

function add(shell: Interpreter, left: Item, right: Item): Choices {
  if (left.kind === "null") return [right];
  if (left.kind === "text") return asTexts(combine([[left.text], textsOf([right])]));
  if (left.kind === "number" || left.kind === "boolean") return [ANY_NUMBER];
  if (left.kind === "list" && right.kind === "list") return [listOf([...left.elements, ...right.elements])];
  const isOne = !isArray(right) && right.kind !== "data" && right.kind !== "unknown";
  if (left.kind === "list" && isOne) return [listOf([...left.elements, [right]])];
  if (!isArray(left)) {
    shell.failures++;
    loseTrackOf(shell, [left, right]);
    return [madeFrom([left, right])];
  }
  const longer = manyOf([...elementsOf(left), ...elementsOf(right)]);
  // One text that came without an array is made longer instead.
  const texts = left.kind === "many" ? left.element.filter(({ kind }) => kind === "text") : [];
  return [longer, ...texts.flatMap((alone) => add(shell, alone, right))];
}

function range(from: Choices, to: Choices): Item {
  const [first, last] = [Number(knownText(from)), Number(knownText(to))];
  if (Number.isInteger(first) && last >= first && last - first < LONGEST_RANGE)
    return listOf(
      Array.from({ length: last - first + 1 }, (_, step) => [{ kind: "number", text: String(first + step) }]),
    );
  return manyOf([from.every(({ kind }) => kind === "number") ? ANY_NUMBER : ANY_TEXT]);
}

function replace(shell: Interpreter, operator: string, left: Choices, right: Choices): Choices {
  const [only] = right;
  const parts = right.length === 1 && only?.kind === "list" ? only.elements : [right];
  const [pattern, replacement] = [knownText(parts[0]), parts[1] ? knownText(parts[1]) : ""];
  const isPlain = pattern && LITERAL_PATTERN.test(pattern.slice(0, 256)) && /^[^$]{0,256}$/.test(replacement ?? "$");
  const change = (content: string): string =>
    !isPlain || pattern.length > 256 || content.length > 4096 || content.includes("\n")
      ? ANY
      : content.replace(new RegExp(pattern, operator[0] === "c" ? "g" : "gi"), replacement ?? "");
  const each = (choices: Choices): Choices =>
    isPlain
      ? asTexts(
          textsOf(choices).map((content) => rewrite(shell, content, `${operator} ${pattern} ${replacement}`, change)),
        )
      : [ANY_TEXT];
  return left.flatMap((item) => {
    if (item.kind === "data" || item.kind === "unknown") return [ANY_DATA];
    return isArray(item) ? [manyOf(each(elementsOf(item)))] : each([item]);
  });
}

function compute(shell: Interpreter, operator: string, left: Choices, right: Choices): Choices {
  if (operator === "+") {
    shell.runtime.spend((left.length * right.length) / 4);
    if (left.length * right.length > MOST_PAIRS) return [madeFrom([...left, ...right])];
    return left.flatMap((one) => right.flatMap((other) => add(shell, one, other)));
  }
  if (operator === "??") return [...left.filter(({ kind }) => kind !== "null"), ...right];
  if (operator === "join") return asTexts(left.flatMap((item) => joinedTexts(item, knownText(right) ?? ANY)));
  shell.failures++;
  if (operator === "..") return [range(left, right)];
  if (operator.endsWith("replace")) return replace(shell, operator, left, right);
  if (operator.endsWith("split")) return [manyOf([ANY_TEXT])];
  if (operator === "f") {
    const [template, [only]] = [knownText(left), right];
    const args = right.length === 1 && only?.kind === "list" ? only.elements : right.some(isArray) ? [] : [right];
    return template === undefined ? [ANY_TEXT] : format(template, args);
  }
  if (operator !== "*") return [left.every(({ kind }) => kind === "number") ? ANY_NUMBER : ANY_DATA];
  return left.map((item) =>
    isArray(item) ? manyOf(elementsOf(item)) : item.kind === "number" ? ANY_NUMBER : madeFrom([item]),
  );
}

/** On an array, a comparison picks the elements for which it holds. */
function compare(left: Data): Data {
  const picked = left.items.flatMap((item) =>
    isArray(item) ? manyOf(elementsOf(item)) : item.kind === "data" || item.kind === "unknown" ? item : [],
  );
  return { items: [...EITHER, ...picked], taint: picked.length > 0 ? left.taint : undefined };
}

export function applyOperator(shell: Interpreter, operator: string, left: Data, right: Data): Data {
  if (TEST.test(operator)) return { items: EITHER };
  if (COMPARISON.test(operator)) {
    if (operator.endsWith("match") && left.taint) shell.maySet(variableKey("matches"), left);
    // A pattern that is not valid is an error.
    shell.failures++;
    return compare(left);
  }
  // `-replace` and `-split` call a script block for each match or character.
  const blocks = /replace|split/.test(operator) ? leavesOf(right.items).filter(({ kind }) => kind === "block") : [];
  if (blocks.length > 0) runForEachObject(shell, blocks, { ...several(ANY_DATA), taint: left.taint });
  const items = blocks.length > 0 ? [ANY_DATA] : union(compute(shell, operator, left.items, right.items));
  return { items, taint: joinTaints(left.taint, right.taint) };
}

export function applyUnary(operator: string, { items, taint }: Data): Data {
  if (operator === "not" || operator === "!") return { items: EITHER };
  if (operator === "join") return { items: asTexts(items.flatMap((item) => joinedTexts(item, ""))), taint };
  if (operator.endsWith("split")) return { items: [manyOf([ANY_TEXT])], taint };
  const known = operator === "-" ? /^[1-9]\d*$/.exec(knownText(items) ?? "")?.[0] : undefined;
  return { items: [known ? { kind: "number", text: `-${known}` } : ANY_NUMBER], taint };
}
