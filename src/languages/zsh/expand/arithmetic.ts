import { ANY } from "../../../model/value";
import { type ArithmeticRules, arithmetic as evaluate, numberIn } from "../../bash/expand/arithmetic";
import type { Evaluation } from "../../bash/expand/evaluation";
import { assignNumber } from "./variables";

/** Shifts and bitwise operators bind more tightly than in C, and a leading zero does not make a number octal. */
const RULES: ArithmeticRules = {
  precedence: ["||", "&&", "== !=", "< > <= >=", "+ -", "* / %", "**", "|", "^", "&", "<< >>"].map((level) =>
    level.split(" "),
  ),
  numberIn: (token) =>
    numberIn(
      token
        .replaceAll("_", "")
        .replace(/^0[bB]/, "2#")
        .replace(/^0+(?=\d)/, ""),
    ),
  assign: assignNumber,
};

/** A variable that is assigned a number such as `36#z` may keep its base, and print as `36#Z`. */
const RULES_WITH_BASE: ArithmeticRules = { ...RULES, assign: (run, reference) => assignNumber(run, reference, ANY) };

export function arithmetic(run: Evaluation, text: string): string {
  if (/(?:\*\*|&&|\|\||\^\^)=/.test(text)) run.shell.unresolved("meets arithmetic that pdp does not read", text);
  const result = evaluate(run, text, /\d#|\b0[xb]/i.test(text) ? RULES_WITH_BASE : RULES);
  // `[#base]` prints the result in a base that may spell any word, and a number with a point is no integer.
  return /\[#|\d\.|\.\d/.test(text) ? ANY : result;
}
