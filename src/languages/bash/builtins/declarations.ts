import { ANY, hasGap, type Value } from "../../../model/value";
import type { ArrayItem, Evaluation } from "../expand/evaluation";
import { assign, assignArray, keyOf, referenceIn, resolveNameref, variableNamed } from "../expand/variables";
import { arrayElementsOf, expandArray } from "../run/assignment";
import type { Builtin, Builtins } from "../run/dialect";
import {
  hasOption,
  INHERITED,
  print,
  type State,
  type Status,
  scalar,
  UNSET,
  type Variable,
  withVariable,
} from "../state";
import { parseCode } from "../syntax/parse";
import { type Flags, flagsOf } from "./flags";

export const DECLARATION = /^([^=[+]*(?:\[.*?\])?)(?:(\+?)=(.*))?$/s;
const IMPLIED_FLAGS: Readonly<Record<string, string>> = { export: "x", readonly: "r" };

/** `declare -a list='(a $(b))'` parses its quoted value as an array, and expands it. */
function itemsInText(run: Evaluation, text: string): ArrayItem[] {
  const { shell } = run;
  if (hasGap(text)) shell.runtime.unresolved("declare", "evaluates computed text as an array");
  const code = parseCode(`list=${text}`, shell.runtime.world);
  const command = code.script.commands[0]?.command;
  const [assignment] = command?.type === "Command" ? command.prefix : [];
  const array = assignment?.type === "Assignment" ? assignment.value : undefined;
  return shell.within(code, () =>
    array?.type === "ArrayValue" ? expandArray(run, array) : [{ text: ANY, splits: true }],
  );
}

/** Makes a variable local to the running function. `initial` gives the local from the variable that it hides. */
export function makeLocal(state: State, name: string, initial: (outer: Variable) => Variable): State {
  if (!state.shadowed || state.shadowed.get(name)) return state;
  const outer = state.variables.get(name) ?? INHERITED;
  if (outer.flags.includes("r")) return state;
  return { ...withVariable(state, name, initial(outer)), shadowed: state.shadowed.with(name, outer) };
}

function changeFlags(run: Evaluation, name: string, added: string, cleared: string): void {
  const variable = variableNamed(run, name);
  const opposite = added.includes("l") ? "u" : added.includes("u") ? "l" : "";
  const kept = [...variable.flags].filter((flag) => flag === "r" || !(cleared + opposite).includes(flag));
  const flags = [...new Set([...kept, ...added])].sort().join("");
  // Arrays never come from the environment, so one that is declared starts empty.
  const base = variable === INHERITED && /[aA]/.test(added) ? UNSET : variable;
  if (flags !== variable.flags) run.state = withVariable(run.state, name, { ...base, flags });
}

function declareOne(run: Evaluation, word: Value, builtin: string, { flags, cleared: plussed }: Flags): void {
  if (word.text === "-" && run.state.shadowed && !run.state.shadowed.get("-")) {
    const elements = run.state.options.map((option) => [option, ""] as const);
    run.state = { ...run.state, shadowed: run.state.shadowed.with("-", { flags: "", elements }) };
  }
  const [, left = word.text, appends, text] = DECLARATION.exec(word.text) ?? [];
  if (word.splits && word.text.includes(ANY)) referenceIn(run, ANY, builtin);
  const reference = referenceIn(run, left, builtin);
  if (!reference) return;
  const isPlain = builtin in IMPLIED_FLAGS;
  const unexports = builtin === "export" && flags.has("n");
  const given = [...flags.keys()].join("").replace(isPlain ? /[^aA]/g : /[^aAilnrux]/g, "");
  const added = unexports ? "" : given + (IMPLIED_FLAGS[builtin] ?? "");
  const cleared = unexports ? "x" : plussed;

  const { localNames, runtime } = run.shell;
  if (flags.has("g") && localNames.has(reference.name)) {
    runtime.unresolved(builtin, "sets a global that a local may hide", reference.name);
  } else if (run.state.shadowed && !isPlain && !flags.has("g")) {
    localNames.add(reference.name);
    // After `name=value f`, a `local name` in f with no value of its own may keep that value.
    const mayShow = text === undefined && variableNamed(run, reference.name).flags.includes("x");
    const inherits =
      flags.has("I") || hasOption(run.state, "localvar_inherit") || (mayShow && run.choose([true, false]) !== false);
    run.state = makeLocal(run.state, reference.name, (outer) =>
      inherits ? outer : { ...UNSET, flags: outer.flags.replace(/[^x]/g, "") },
    );
  }
  if (added.includes("n")) {
    const target = text ?? variableNamed(run, reference.name).elements[0]?.[1];
    run.state = withVariable(
      run.state,
      reference.name,
      target === undefined ? { ...UNSET, flags: "n" } : scalar(target, "n"),
    );
    return;
  }
  const name = cleared.includes("n") ? reference.name : resolveNameref(run, reference)?.name;
  if (name === undefined) return;
  changeFlags(run, name, added.replace("r", ""), cleared);
  const isArrayText =
    text !== undefined && /^[(\ufdd0](?:.*[)\ufdd0])?$/s.test(text) && /[aA]/.test(variableNamed(run, name).flags);
  const items = arrayElementsOf(word) ?? (isArrayText ? itemsInText(run, text) : undefined);
  if (items) assignArray(run, name, items, appends === "+");
  else if (text !== undefined) assign(run, reference, text, appends === "+");
  if (added.includes("r")) changeFlags(run, name, "r", "");
}

function declare(run: Evaluation, builtin: string, given: Flags): Status {
  const { flags, operands } = given;
  const freezesFunctions = flags.has("f") && operands.length > 0 && (builtin === "readonly" || flags.has("r"));
  if (flags.has(ANY) || flags.has("c") || freezesFunctions)
    run.shell.runtime.unresolved(builtin, "is given flags that pdp cannot follow");
  if (flags.has("f") || flags.has("F") || flags.has("p") || operands.length === 0) {
    for (const { text } of builtin === "export" || flags.has("x") ? operands : []) {
      const definition = run.state.functions.get(text);
      if (definition)
        run.state = { ...run.state, functions: run.state.functions.with(text, { ...definition, exported: true }) };
    }
    run.state = print(run.state, ANY);
    if (!(builtin in IMPLIED_FLAGS) || flags.has("f")) return "either";
  }
  if (builtin === "local" && !run.state.shadowed) return "failure";
  if (!given.knows(builtin in IMPLIED_FLAGS ? "aAfnp" : "aAfFgiIlnprtux")) return "failure";
  for (const word of operands) declareOne(run, word, builtin, given);
  return "either";
}

function unsetOne(run: Evaluation, text: string, { flags }: Flags): void {
  const { state } = run;
  if (!flags.has("v") && state.functions.get(text) && (flags.has("f") || !state.variables.get(text))) {
    run.state = { ...state, functions: state.functions.with(text, undefined) };
  }
  const named = flags.has("f") ? undefined : referenceIn(run, text, "unset");
  const reference = named && (flags.has("n") ? named : resolveNameref(run, named));
  if (!reference) return;
  const variable = variableNamed(run, reference.name);
  if (variable.flags.includes("r") || (flags.has("n") && !variable.flags.includes("n"))) return;
  if (reference.subscript === undefined || /^[@*]$/.test(reference.subscript)) {
    // Unsetting a caller's local, or a variable set by `name=value f`, makes the outer variable visible again.
    const mayUncover = run.shell.localNames.has(reference.name) && !state.shadowed?.get(reference.name);
    if (mayUncover) run.shell.exposedNames.add(reference.name);
    run.state = withVariable(run.state, reference.name, mayUncover ? INHERITED : UNSET);
    return;
  }
  const key = keyOf(run, variable, reference.subscript);
  const left = hasGap(key)
    ? { elements: [], rest: ANY }
    : { elements: variable.elements.filter(([other]) => other !== key) };
  run.state = withVariable(run.state, reference.name, { ...variable, ...left });
}

const declaration: Builtin = {
  run: (shell, state, args, name) => shell.perform(state, (run) => declare(run, name, flagsOf(args, "", true))),
};

export const DECLARATIONS: Builtins = {
  declare: declaration,
  typeset: declaration,
  local: declaration,
  export: declaration,
  readonly: declaration,
  unset: {
    run: (shell, state, args) =>
      shell.perform(state, (run) => {
        const given = flagsOf(args);
        if (!given.knows("fvn") || (given.flags.has("f") && given.flags.has("v"))) return "failure";
        for (const { text } of given.operands) unsetOne(run, text, given);
        return "either";
      }),
  },
};
