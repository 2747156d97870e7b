import { ANY, hasGap, isNameGap } from "../../../model/value";
import { ANY_TEXT, type Choices, type Item, text, union } from "../data";
import type { Interpreter } from "../interpreter";

const MOST_COMBINATIONS = 256;
const LONGEST_JOINED = 1 << 16;

/** Every way to pick one text from each part, joined. */
export function combine(parts: readonly (readonly string[])[], separator = ""): string[] {
  let joined = parts[0] ?? [""];
  for (const part of parts.slice(1)) {
    if (joined.length * part.length > MOST_COMBINATIONS) return [ANY];
    joined = joined.flatMap((start) => part.map((end) => start + separator + end));
    if (joined.some(({ length }) => length > LONGEST_JOINED)) return [ANY];
  }
  return [...joined];
}

/** The texts that an array's elements could make with `separator` between them. */
export function joinedTexts(item: Item, separator: string): string[] {
  if (item.kind === "list") return combine(item.elements.map(textsOf), separator);
  return item.kind === "many" ? [...textsOf(item.element), ANY] : textsOf([item]);
}

/** What a value could become in a string. */
export function textsOf(choices: Choices): string[] {
  const texts = choices.flatMap((item) => {
    if ("text" in item) return item.text;
    if (item.kind === "list" || item.kind === "many") return joinedTexts(item, " ");
    if (item.kind === "block") return item.node.source.slice(item.node.start, item.node.end);
    return item.kind === "null" ? "" : ANY;
  });
  return texts.length > 1 ? [...new Set(texts)] : texts;
}

export const asTexts = (texts: readonly string[]): Choices => union(texts.map(text));

/** The one text that a value surely is. */
export function knownText(choices: Choices | undefined): string | undefined {
  const [only, other] = choices ? textsOf(choices) : [];
  return only === undefined || other !== undefined || hasGap(only) ? undefined : only;
}

/** The gap in a text whose only unknown part is one name from the disk. */
export function soleNameGap(content: string): string | undefined {
  const gap = /[\ufdd0-\ufdef]/.exec(content)?.[0];
  return gap && isNameGap(gap) && !hasGap(content.replaceAll(gap, "")) ? gap : undefined;
}

/** Applies a function to a known text, or to each name that a text stands for. `key` names the function. */
export function rewrite(shell: Interpreter, content: string, key: string, change: (known: string) => string): string {
  if (!hasGap(content)) return change(content);
  const gap = soleNameGap(content);
  if (!gap) return ANY;
  return shell.runtime.rewriteNames(gap, `${key} ${content}`, (name) => [change(content.replaceAll(gap, () => name))]);
}

/** `-f`, for plain places such as `{0}`. A place with a width or a format becomes unknown text. */
export function format(template: string, args: readonly Choices[]): Choices {
  if (hasGap(template)) return [ANY_TEXT];
  const parts = template.split(/(\{\{|\}\}|\{\d[^{}]{0,64}\})/).map((part, index) => {
    if (index % 2 === 0) return [part];
    if (part.length === 2) return [part.slice(1)];
    const given = args[Number(part.slice(1, -1))];
    return given ? textsOf(given) : [ANY];
  });
  return asTexts(combine(parts));
}
