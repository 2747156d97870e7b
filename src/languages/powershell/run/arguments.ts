import type { Taint } from "../../../model/taint";
import { hasGap, makeValue, type Span, type Value } from "../../../model/value";
import { type Data, dataOf, type Item, leavesOf, NULL, text } from "../data";
import { knownText, textsOf } from "../evaluate/text";
import type { Interpreter } from "../interpreter";
import type { Argument } from "../syntax/tree";

/** An evaluated argument: a value, a parameter's name, or both, as in `-Path:a`. */
export interface Given {
  readonly name?: string;
  readonly value?: Data;
  /** How it was written; absent for one that came out of a splatted variable or from outside. */
  readonly node?: Argument;
  readonly written?: string;
  readonly span?: Span;
}

export function evaluateArguments(shell: Interpreter, args: readonly Argument[]): Given[] {
  return args.map((node) => {
    const place = { node, written: shell.source.slice(node.start, node.end), span: shell.spanOf(node) };
    if (node.kind === "verbatim") return { ...place, value: dataOf(text(node.text)) };
    if (node.kind === "splat") return { ...place, value: shell.evaluate(node.variable) };
    const value = node.value && shell.evaluate(node.value);
    return node.kind === "parameter" ? { ...place, name: node.name, value } : { ...place, value };
  });
}

const PARAMETER_NAME = /^-([a-z]\w*)$/i;

/** The arguments of a script that another program starts. */
export const argumentsFromWords = (words: readonly Value[]): Given[] =>
  words.map(({ text: word, taint }) => {
    const [, name, attached] = /^-([a-z]\w*)(?::(.*))?$/is.exec(word) ?? [];
    const content = name ? attached : word;
    return { name, value: content === undefined ? undefined : { items: [text(content)], taint } };
  });

function spread(item: Item, taint: Taint | undefined, span: Span | undefined): Given[] | undefined {
  if (item.kind === "list") {
    // `@args` passes on the parameters that its function did not declare.
    return item.elements.map((items) => {
      const name = PARAMETER_NAME.exec(knownText(items) ?? "")?.[1];
      return name ? { name, span } : { value: { items, taint }, span };
    });
  }
  if (item.kind !== "table" || item.others.length > 0) return undefined;
  return [...item.entries].map(([name, items]) => ({
    name,
    value: { items: item.isChanged ? [...items, NULL] : items, taint },
    span,
  }));
}

/** Replaces each `@name` by the parameters or the values that the variable holds. */
export function withSplatsSpread(shell: Interpreter, given: readonly Given[]): Given[] {
  const hasOperand = given.some(
    ({ node }, index) => node?.kind === "value" && given[index - 1]?.node?.kind !== "parameter",
  );
  return given.flatMap((argument) => {
    if (argument.node?.kind !== "splat" || !argument.value) return argument;
    const { items, taint } = argument.value;
    const parts = items.map((item) => spread(item, taint, argument.span));
    // Which keys a changed table has decides which parameter an operand is for.
    const shiftsOperands = hasOperand && items.some((item) => item.kind === "table" && item.isChanged);
    if (parts.length > 1 || parts.includes(undefined) || shiftsOperands)
      shell.unresolved("is given parameters that are computed", argument.written);
    return parts.flatMap((part) => part ?? []);
  });
}

/** A word with a list of its own for its taint, by which later steps tell the words apart. */
export function wordOf(
  content: string,
  taint: Taint | undefined,
  span?: Span,
  written?: string,
  splits?: boolean,
): Value {
  const word = makeValue(content, !hasGap(content), splits, written, span);
  return taint && !word.known ? { ...word, taint: [...taint] } : word;
}

/** A word for each text that a value, or any element of it, could be. */
export function wordsIn({ items, taint }: Data, span?: Span): Value[] {
  const present = leavesOf(items).filter(({ kind }) => kind !== "null");
  return textsOf(present).map((content) => wordOf(content, taint, span));
}
