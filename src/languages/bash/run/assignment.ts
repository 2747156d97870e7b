import type { ArrayValue, Assignment, Word } from "unbash";
import { type Value, value } from "../../../model/value";
import type { ArrayItem, Evaluation } from "../expand/evaluation";
import { bracesOf, expandText, expandWord, wordsOfSource } from "../expand/expand";
import { assign, assignArray } from "../expand/variables";
import { withVariable } from "../state";

const SUBSCRIPTED = /^\[(.*?)\]\+?=/s;

function itemsOf(run: Evaluation, word: Word): ArrayItem[] {
  const subscript = SUBSCRIPTED.exec(word.text)?.[1];
  if (subscript === undefined) return expandWord(run, word);
  return [{ subscript, text: expandText(run, word, "assignment").replace(SUBSCRIPTED, "") }];
}

export const expandArray = (run: Evaluation, { elements }: ArrayValue): ArrayItem[] =>
  elements.flatMap((word) => itemsOf(run, word));

/** Marks the variable that `NAME=$!` has just set. */
export function noteJobId(run: Evaluation, { name, text }: Assignment): void {
  const variable = run.state.variables.get(name);
  if (/^\w+=(?:\$!|"\$!")$/.test(text) && variable && /^x?$/.test(variable.flags))
    run.state = withVariable(run.state, name, { ...variable, holdsJobId: true });
}

export function performAssignment(run: Evaluation, node: Assignment): void {
  const { name, index, append = false, value: right } = node;
  if (right.type === "ArrayValue") assignArray(run, name, expandArray(run, right), append);
  else assign(run, { name, subscript: index?.text }, expandText(run, right, "assignment"), append);
  noteJobId(run, node);
}

const arrayArguments = new WeakMap<Value, readonly ArrayItem[]>();

/** The elements behind an argument such as `list=(a b)`, which `declare` takes as one word. */
export const arrayElementsOf = (word: Value): readonly ArrayItem[] | undefined => arrayArguments.get(word);

export function withArrayElements(word: Value, items: readonly ArrayItem[]): Value {
  arrayArguments.set(word, items);
  return word;
}

/**
 * An assignment among the arguments of `declare` and its kin, which is neither split nor globbed unless it has braces.
 */
export function assignmentWords(run: Evaluation, node: Assignment): Value[] {
  const { name, index, append, value: right, text: written } = node;
  const span = run.shell.spanOf(node);
  if (right.type === "Word") {
    const left = `${name}${index ? `[${index.text}]` : ""}${append ? "+" : ""}`;
    const sources = bracesOf(run, right);
    if (sources) return sources.flatMap((source) => wordsOfSource(run, `${left}=${source}`));
    return [{ ...value(`${left}=${expandText(run, right, "assignment")}`), written, span }];
  }
  return [withArrayElements({ ...value(written), written, span }, expandArray(run, right))];
}
