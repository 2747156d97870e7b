import type { ArrayValue, Assignment, Word } from "unbash";
import { ANY, type Value, value } from "../../../model/value";
import type { ArrayItem, Evaluation } from "../../bash/expand/evaluation";
import { noteJobId, withArrayElements } from "../../bash/run/assignment";
import { assign, assignArray } from "../expand/variables";
import { expandAssignedText, expandWord } from "../expand/words";
import { segmentsOf } from "../syntax/tree";

const KEYED_ITEM = /^\[(.*?)\]\+?=(.*)$/s;

/** An element of `name=(…)`, which may be `[key]=value`. */
function itemsOf(run: Evaluation, word: Word): ArrayItem[] {
  if (!KEYED_ITEM.test(word.text)) return expandWord(run, word);
  const [, subscript = ANY, text = ANY] = KEYED_ITEM.exec(expandAssignedText(run, segmentsOf(word))) ?? [];
  // Appending to an element, and a `~` or an `=` at the start of its value, are not worked out.
  return [{ subscript, text: /\]\+=|\]=[~=]/.test(word.text) ? ANY : text }];
}

const expandArray = (run: Evaluation, { elements }: ArrayValue): ArrayItem[] =>
  elements.flatMap((word) => itemsOf(run, word));

export function performAssignment(run: Evaluation, node: Assignment): void {
  const { name, index, append = false, value: right } = node;
  const subscript = index?.text;
  if (right.type === "Word") {
    assign(run, { name, subscript }, expandAssignedText(run, segmentsOf(right)), append);
    noteJobId(run, node);
    return;
  }
  const items = expandArray(run, right);
  if (subscript === undefined) assignArray(run, name, items, append);
  else {
    // Elements are spliced in or taken out, which moves the others.
    run.arithmetic(run.expandSource(subscript));
    assignArray(run, name, [{ text: ANY, splits: true }], false);
  }
}

/** An assignment among the arguments of `typeset` and its kin, which is neither split nor globbed. */
export function assignmentWord(run: Evaluation, node: Assignment): Value {
  const { name, index, append, value: right, text: written } = node;
  const span = run.shell.spanOf(node);
  if (right.type === "ArrayValue")
    return withArrayElements({ ...value(written), written, span }, expandArray(run, right));
  const left = `${name}${index ? `[${index.text}]` : ""}${append ? "+" : ""}`;
  return { ...value(`${left}=${expandAssignedText(run, segmentsOf(right))}`), written, span };
}
