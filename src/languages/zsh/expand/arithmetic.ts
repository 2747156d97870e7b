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

/** A negative power is a fraction. */
const NEGATIVE_POWER = /\*\*[\s(]*-/;

/** A variable may print as no plain integer: as a fraction, or as `36#Z` if it keeps the base of `36#z`. */
const RULES_WITH_ANY_NUMBER: ArithmeticRules = {
  ...RULES,
  assign: (run, reference) => assignNumber(run, reference, ANY),
};

export function arithmetic(run: Evaluation, text: string): string {
  if (/(?:\*\*|&&|\|\||\^\^)=/.test(text)) run.shell.unresolved("meets arithmetic that pdp does not read", text);
  const isFraction = NEGATIVE_POWER.test(text);
  const result = evaluate(run, text, isFraction || /\d#|\b0[xb]/i.test(text) ? RULES_WITH_ANY_NUMBER : RULES);
  // `[#base]` prints the result in a base that may spell any word, and a number with a point is no integer.
  return isFraction || /\[#|\d\.|\.\d/.test(text) ? ANY : result;
}
