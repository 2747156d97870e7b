import { PersistentMap } from "../../util/persistent-map";
import type { Dialect } from "../bash/run/dialect";
import type { Interpreter } from "../bash/run/interpreter";
import { type State, scalar, withVariable } from "../bash/state";
import { BUILTINS } from "./builtins";
import { arithmetic } from "./expand/arithmetic";
import { DEFAULT_IFS } from "./expand/fields";
import { lookUp } from "./expand/subscripts";
import { assign, assignArray } from "./expand/variables";
import { expandPattern, expandSource, expandText, expandWord } from "./expand/words";
import { setOption } from "./options";
import { runCompound } from "./run/compound";
import { expandCommand, redirectionTargets } from "./run/expand-command";
import { OPTION_LETTERS } from "./syntax/option-letters";
import { parseZsh } from "./syntax/parse";

/** With one of these in its environment, a new zsh loads other code or writes somewhere else. */
const START_UP_VARIABLES = ["ZDOTDIR", "FPATH", "MODULE_PATH", "TMPPREFIX", "ARGV0", "STTY", "PS4", "PROMPT4"];

function startUp(shell: Interpreter, inherited: State, options: readonly string[]): State {
  const variable = START_UP_VARIABLES.find((name) => inherited.variables.get(name));
  if (variable) shell.unresolved("starts with code from its environment", variable);
  // Zsh takes neither functions nor options from the environment.
  const state = {
    ...withVariable(inherited, "IFS", scalar(DEFAULT_IFS)),
    functions: PersistentMap.of<never>(),
    options: [],
  };
  return options.reduce<State>((current, option) => {
    const name = option.slice(1);
    return setOption(
      shell,
      current,
      name.length === 1 ? (OPTION_LETTERS[name] ?? `${option}?`) : name,
      option[0] === "-",
    );
  }, state);
}

export const ZSH: Dialect = {
  name: "zsh",
  builtins: BUILTINS,
  runsLastStageInShell: true,
  resumesAtNextLine: false,
  hasMultios: true,
  parse: parseZsh,
  startUp,
  expandCommand,
  redirectionTargets,
  runCompound,
  expandWord,
  expandText,
  expandPattern,
  expandHeredoc: (run, { text }) => expandSource(run, text),
  expandSource,
  arithmetic,
  lookUp,
  assign,
  assignArray,
};
