import { ANY, hasGap, type Value } from "../../../model/value";
import { DECLARATION, makeLocal } from "../../bash/builtins/declarations";
import { type Flags, flagsOf } from "../../bash/builtins/flags";
import type { Evaluation } from "../../bash/expand/evaluation";
import { referenceIn } from "../../bash/expand/variables";
import { arrayElementsOf } from "../../bash/run/assignment";
import type { Builtin, Builtins } from "../../bash/run/dialect";
import { ending } from "../../bash/run/outcomes";
import { INHERITED, print, type Status, scalar, UNSET, withVariable } from "../../bash/state";
import {
  assign,
  assignArray,
  isArray,
  isAssociative,
  keyOf,
  store,
  storedName,
  variableNamed,
} from "../expand/variables";

const IMPLIED_FLAGS: Readonly<Record<string, string>> = { export: "x", readonly: "r", integer: "i" };
/** These pad, tie or hide a variable, match names by pattern, or make floating-point numbers. */
const UNFOLLOWED_FLAGS = /[LRZEFTmhk\d\ufdd0]/;

function changeFlags(run: Evaluation, name: string, added: string, cleared: string): void {
  const variable = variableNamed(run, name);
  const kind = /[aA]/.exec(added)?.[0];
  const opposite = added.includes("l") ? "u" : added.includes("u") ? "l" : "";
  const kept = [...variable.flags].filter((flag) => !(cleared + opposite + (kind ? "aAiI" : "")).includes(flag));
  const flags = [...new Set([...kept, ...added])].sort().join("");
  // A variable that becomes an array, or the other kind of array, starts empty.
  if (kind && !variable.flags.includes(kind)) store(run, name, { ...UNSET, flags });
  else if (variable === INHERITED || isArray(variable) || isAssociative(variable)) {
    if (storedName(name) === name && flags !== variable.flags)
      run.state = withVariable(run.state, name, { ...variable, flags });
  } else {
    // Declaring a variable sets it, and the new attributes apply to the text that it has.
    run.state = withVariable(run.state, name, { ...variable, flags: flags.replace("r", "") });
    const text = variable.elements[0]?.[1] ?? variable.rest ?? "";
    if (variable.elements.length === 0 || /[ilu]/.test(added)) assign(run, { name }, text);
    run.state = withVariable(run.state, name, { ...(run.state.variables.get(name) ?? scalar(text)), flags });
  }
}

function declareOne(run: Evaluation, word: Value, builtin: string, { flags, cleared }: Flags): void {
  const [, left = word.text, appends, text] = DECLARATION.exec(word.text) ?? [];
  if (word.splits && word.text.includes(ANY)) referenceIn(run, ANY, builtin);
  const reference = referenceIn(run, left, builtin);
  if (!reference || appends) run.mayFail("abandon");
  if (!reference) return;
  const { name } = reference;
  const added = [...flags.keys()].join("").replace(/[^aAilruxU]/g, "") + (IMPLIED_FLAGS[builtin] ?? "");
  // Exporting implies `-g`, except with `local`.
  const isGlobal = flags.has("g") || (added.includes("x") && builtin !== "local");
  if (run.state.shadowed && !isGlobal && name !== "argv") {
    run.shell.localNames.add(storedName(name));
    run.state = makeLocal(run.state, storedName(name), (outer) => ({
      ...UNSET,
      flags: name === "PATH" ? outer.flags : "",
    }));
  }
  const items = arrayElementsOf(word);
  if (variableNamed(run, name).flags.includes("r") && !cleared.includes("r")) run.mayFail("abandon");
  changeFlags(run, name, added.replace("r", ""), cleared);
  if (items) assignArray(run, name, items, false);
  else if (text !== undefined) assign(run, reference, text);
  else if (!added) run.state = print(run.state, ANY);
  if (added.includes("r")) changeFlags(run, name, "r", "");
}

function declare(run: Evaluation, builtin: string, given: Flags): Status {
  const { flags, operands } = given;
  const letters = [...flags.keys()].join("") + given.cleared;
  const prints = /[pf]/.test(letters) || operands.length === 0;
  // With `-f`, these two make a function that is loaded from a file.
  const isUnfollowed = letters.includes("f") ? /[uU\ufdd0]/.test(letters) : !prints && UNFOLLOWED_FLAGS.test(letters);
  if (isUnfollowed || builtin === "float")
    run.shell.runtime.unresolved(builtin, "is given flags that pdp cannot follow");
  if (prints) run.state = print(run.state, ANY);
  else if (!given.knows("aAHUgilrtuxLRZEFTmhk")) return "failure";
  else for (const word of operands) declareOne(run, word, builtin, given);
  return "either";
}

function unsetOne(run: Evaluation, text: string): void {
  const reference = referenceIn(run, text, "unset");
  if (!reference) return;
  const { name, subscript } = reference;
  const variable = variableNamed(run, name);
  if (variable.flags.includes("r")) run.mayFail("abandon");
  else if (subscript === undefined) store(run, name, UNSET);
  else if (isAssociative(variable)) {
    const key = keyOf(run, subscript);
    const elements = variable.elements.filter(([other]) => other !== key);
    store(run, name, hasGap(key) ? { ...INHERITED, flags: variable.flags } : { ...variable, elements });
  } else {
    // An array has no holes, so the element is only emptied. One past the end is not added.
    const isSet = run.lookUp(reference) !== undefined;
    if (isSet) assign(run, reference, "");
  }
}

const unfunction: Builtin = {
  run(shell, state, args, name) {
    const { flags, operands } = flagsOf(args);
    if (flags.has("m") || operands.some(({ known }) => !known))
      shell.runtime.unresolved(name, "changes what names run");
    const functions = operands.reduce((table, { text }) => table.with(text, undefined), state.functions);
    return ending({ ...state, functions });
  },
};

const unset: Builtin = {
  run(shell, state, args, name) {
    const given = flagsOf(args);
    if (!given.knows("fmv")) return ending(state, "failure");
    if (given.flags.has("f")) return unfunction.run(shell, state, args, name);
    if (given.flags.has("m")) shell.runtime.unresolved(name, "uses a variable whose name is computed");
    return shell.perform(state, (run) => {
      for (const { text } of given.operands) unsetOne(run, text);
      return "either";
    });
  },
};

const declaration: Builtin = {
  run: (shell, state, args, name) => shell.perform(state, (run) => declare(run, name, flagsOf(args, "", true))),
};

export const DECLARATIONS: Builtins = {
  ...Object.fromEntries(
    "declare typeset local export readonly integer float".split(" ").map((name) => [name, declaration]),
  ),
  unset,
  unfunction,
};
