import { ANY, hasGap, UNKNOWN_WORDS, type Value } from "../../../model/value";
import { flagsOf } from "../../bash/builtins/flags";
import { SETTINGS as SHARED, withParameters } from "../../bash/builtins/settings";
import { referenceIn } from "../../bash/expand/variables";
import type { Builtin, Builtins } from "../../bash/run/dialect";
import type { Interpreter } from "../../bash/run/interpreter";
import { ending, type Outcomes } from "../../bash/run/outcomes";
import { print, type State } from "../../bash/state";
import { itemsOf, variableNamed } from "../expand/variables";
import { setOption, withLocalOptions } from "../options";
import { OPTION_LETTERS } from "../syntax/option-letters";

/** Sets the options that leading words such as `-eu` and `+o name` give, and returns the words after them. */
function applyOptionFlags(shell: Interpreter, start: State, args: readonly Value[], inverts = false) {
  let state = start;
  let index = 0;
  let arrayName: Value | undefined;
  for (let word = args[0]; word && !arrayName && /^[-+]/.test(word.text); word = args[index]) {
    const { text } = word;
    index++;
    if (text === "-" || text === "--") return { state, operands: args.slice(index), isEnded: true };
    if (text === "-A") arrayName = args[index++];
    else {
      const [letters = "", attached] = text.slice(1).split(/o(.*)/s);
      const named = attached === undefined ? undefined : attached || args[index++]?.text;
      const options = [
        ...[...letters].map((letter) => OPTION_LETTERS[letter] ?? `-${letter}?`),
        ...(named ? [named] : []),
      ];
      for (const option of options) state = setOption(shell, state, option, (text[0] === "-") !== inverts);
    }
  }
  return { state, operands: args.slice(index), isEnded: false, arrayName };
}

function set(shell: Interpreter, start: State, args: readonly Value[]): Outcomes {
  const { state, operands, isEnded, arrayName } = applyOptionFlags(shell, start, args);
  if (arrayName) {
    return shell.perform(state, (run) => {
      const reference = referenceIn(run, arrayName.text, "set");
      if (reference) run.assignArray(reference.name, operands[0]?.text === "--" ? operands.slice(1) : operands);
      return "either";
    });
  }
  if (!isEnded && operands[0]?.text[0] === ANY)
    return ending(withParameters(setOption(shell, state, ANY, true), [UNKNOWN_WORDS]));
  if (isEnded || operands.length > 0) return ending(withParameters(state, operands), "success");
  return ending(args.length === 0 || args.at(-1)?.text.endsWith("o") ? print(state, ANY) : state, "success");
}

const setopt: Builtin = {
  run(shell, start, args, name) {
    if (args.length === 0) return ending(print(start, ANY));
    // `localoptions` restores the options that the function started with, wherever it stands among the arguments.
    const isLocal = name === "setopt" && args.some(({ text }) => /^local_?options$/i.test(text));
    const { state, operands } = applyOptionFlags(
      shell,
      isLocal ? withLocalOptions(start) : start,
      args,
      name !== "setopt",
    );
    return ending(operands.reduce((current, { text }) => setOption(shell, current, text, name === "setopt"), state));
  },
};

/** Only a return to zsh's own behaviour is followed. Code that runs under another emulation is still looked into. */
const emulate: Builtin = {
  run(shell, state, args, name) {
    const { flags, operands } = flagsOf(args);
    if (operands.length === 0) return ending(print(state, ANY));
    const code = operands[operands.findIndex(({ text }) => text === "-c") + 1];
    if (operands.length > 1 || operands[0]?.text !== "zsh" || flags.has("l")) {
      shell.runtime.unresolved(name, "changes how zsh reads commands");
      return code && code !== operands[0] ? shell.via(name, () => shell.runCode(code.text, state)) : ending(state);
    }
    const start = flags.has("L") ? withLocalOptions(state) : state;
    const kept = flags.has("R") ? [] : start.options.filter((option) => /^(?:physical|nocaseglob)$/.test(option));
    return ending({ ...start, options: [...kept, "bareglobqual", "noextendedglob"].sort() });
  },
};

/** `shift [count] [array…]`, where the count is arithmetic. */
const shift: Builtin = {
  run(shell, state, args, name) {
    const isArrayName = ({ text }: Value): boolean =>
      text === "argv" || state.variables.get(text)?.flags.includes("a") === true;
    const count = args[0] && !isArrayName(args[0]) ? args[0] : undefined;
    const names = args.slice(count ? 1 : 0);
    if (count?.text.startsWith("-") || names.some(({ text }) => hasGap(text)))
      shell.runtime.unresolved(name, "is given flags that pdp cannot follow");
    return shell
      .evaluate(state, (run) => {
        const text = count ? run.arithmetic(count.text) : "1";
        for (const array of names.filter(isArrayName)) {
          const items = itemsOf(variableNamed(run, array.text));
          const isKnown = !hasGap(text) && items.every(({ splits }) => !splits);
          if (!isKnown) run.assignArray(array.text, [UNKNOWN_WORDS]);
          else if (Number(text) <= items.length) run.assignArray(array.text, items.slice(Number(text)));
        }
        return text;
      })
      .flatMap(({ state: end, result: text }) =>
        names.length > 0 ? ending(end) : (SHARED.shift?.run(shell, end, [{ text, known: !hasGap(text) }], name) ?? []),
      );
  },
};

const alias: Builtin = {
  run(shell, state, args, name) {
    const { flags, operands } = flagsOf(args, "", true);
    const defined = operands.filter(({ text }) => text.includes("="));
    // A global or a suffix alias applies to any word. So does an alias of a word that the parser has consumed.
    const appliesAnywhere = flags.has("g") || flags.has("s");
    if (
      defined.some(
        ({ text }) => appliesAnywhere || /^(?:nocorrect|repeat|foreach|end|select|coproc)=|^[^=]*[^\w.:+=-]/.test(text),
      )
    )
      shell.runtime.unresolved(name, "changes what names run");
    return SHARED.alias?.run(shell, state, operands, name) ?? [];
  },
};

export const SETTINGS: Builtins = { set: { run: set }, setopt, unsetopt: setopt, emulate, shift, alias };
