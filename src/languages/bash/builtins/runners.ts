import { ANY, derived, hasGap, type Value } from "../../../model/value";
import { child } from "../../../paths/spelling";
import { expandSource } from "../expand/expand";
import { dispatch } from "../run/command";
import type { Builtin, Builtins } from "../run/dialect";
import type { Interpreter } from "../run/interpreter";
import { ending, type Outcomes } from "../run/outcomes";
import { codeIn } from "../run/script-file";
import { type Outcome, print, type State, textOf, withoutVariables } from "../state";
import { flagsOf } from "./flags";

/** A sourced file is trusted to leave these alone. */
const KEPT_AFTER_SOURCING = /^(?:HOME|PWD|IFS|TMPDIR|CDPATH|GLOBIGNORE)$/;

const withoutDashes = (args: readonly Value[]): readonly Value[] => (args[0]?.text === "--" ? args.slice(1) : args);
const describes = (args: readonly Value[]): boolean => ["v", "V"].some((flag) => flagsOf(args).flags.has(flag));

const source: Builtin = {
  // It stays a command of its own, and is also the outer command of those in the file.
  wraps: () => false,
  run(shell, state, args, name) {
    const [path, ...parameters] = withoutDashes(args);
    if (!path) return ending(state, "failure");
    shell.runtime.touch(path, "read", state, { actor: name });
    if (!path.text.includes("/") && state.variables.get("PATH")) {
      for (const folder of textOf(state, "PATH")?.split(":") ?? [])
        shell.runtime.touch(derived(path, child(folder || ".", path.text)), "read", state, { actor: name });
    }
    const start =
      parameters.length > 0 ? { ...state, parameters: [...state.parameters.slice(0, 1), ...parameters] } : state;
    const { texts, isComplete } = codeIn(shell, path, state);
    const runs = texts.map((text) =>
      shell.runtime.inScript(path, text, state, (code) => shell.via(name, () => shell.runCode(code, start, path.text))),
    );
    const followed = runs
      .flatMap((outcomes) => outcomes ?? [])
      .map(
        ({ state: end, status, jump }): Outcome => ({
          state: parameters.length > 0 ? { ...end, parameters: state.parameters } : end,
          status,
          jump: jump?.kind === "return" ? undefined : jump,
        }),
      );
    // In zsh, `break` and `continue` end the file but may leave the loop around it running.
    for (const { state: end, status, jump } of [...followed])
      if (jump?.kind === "break" || jump?.kind === "continue") followed.push({ state: end, status });
    if (followed.length > 0 && isComplete && !runs.includes(undefined)) return followed;
    // A file that pdp has not seen may set any variable. Variables with attributes, such as exported ones, are kept.
    const changed = withoutVariables(
      state,
      (variable, { flags }) => KEPT_AFTER_SOURCING.test(variable) || flags !== "",
    );
    return [...followed, ...ending(print(state, ANY)), ...ending(print(changed, ANY))];
  },
};

const trap: Builtin = {
  wraps: (args) => withoutDashes(args).length > 1 && !/^-?[lp]*$/.test(withoutDashes(args)[0]?.text ?? ""),
  run(shell, state, args) {
    const words = withoutDashes(args);
    const resets = words.length === 1 && !words[0]?.splits;
    const [action, signals] = resets ? [undefined, words] : [words[0], words.slice(1)];
    if (words.length === 0 || /^-[lp]/.test(words[0]?.text ?? "")) return ending(print(state, ANY));
    const code = action && action.text !== "-" && action.text !== "" ? action.text : undefined;
    let { traps } = state;
    for (const { text } of action?.splits ? [action, ...signals] : signals) {
      const signal = /^(?:0|(?:sig)?exit)$/i.test(text) ? "EXIT" : text.toUpperCase();
      // The shell may have ended while the earlier trap was still set.
      if (traps.get(signal) !== undefined) shell.runTrap(signal, state);
      traps = traps.with(signal, code);
    }
    return ending({ ...state, traps });
  },
};

/** A builtin whose effect is not followed. It is a doubt when `matters` holds for its arguments. */
export const unfollowed = (why: string, matters: (args: readonly Value[]) => boolean): Builtin => ({
  run(shell, state, args, name) {
    if (matters(args)) shell.runtime.unresolved(name, why);
    return ending(print(state, ANY));
  },
});

function compgen(shell: Interpreter, state: State, args: readonly Value[]): Outcomes {
  const { flags, isOpen } = flagsOf(args, "oAGWFCXPS");
  const words = flags.get("W");
  if (isOpen || words?.known === false) shell.runtime.unresolved("compgen", "expands computed text");
  if (words) shell.evaluate(state, (run) => expandSource(run, words.text));
  for (const code of [flags.get("C"), flags.get("F")])
    if (code) shell.via("compgen", () => shell.runCode(`${code.text} ${ANY}`, state));
  return ending(print(state, ANY));
}

export const RUNNERS: Builtins = {
  source,
  ".": source,
  trap,
  eval: {
    wraps: () => true,
    run: (shell, state, args) =>
      shell.via("eval", () =>
        shell.runCode(
          withoutDashes(args)
            .map(({ text }) => text)
            .join(" "),
          state,
        ),
      ),
  },
  command: {
    wraps: (args) => !describes(args),
    run: (shell, state, args) =>
      describes(args) ? ending(print(state, ANY)) : dispatch(shell, flagsOf(args).operands, state, true),
  },
  builtin: {
    wraps: () => true,
    run: (shell, state, args) => dispatch(shell, withoutDashes(args), state, true),
  },
  exec: {
    wraps: () => true,
    run(shell, state, args) {
      const { flags, operands } = flagsOf(args, "a");
      if (operands.length === 0) return ending(state, "success");
      const outcomes = shell.via("exec", () =>
        shell.runtime.program(operands, flags.has("c") ? withoutVariables(state) : state),
      );
      // With `execfail` the shell goes on when the program cannot start.
      return outcomes.flatMap((outcome) => [outcome, { ...outcome, jump: { kind: "exit", loops: 0 } } as const]);
    },
  },
  jobs: {
    run: (shell, state, args) =>
      flagsOf(args).flags.has("x")
        ? shell.via("jobs -x", () => dispatch(shell, flagsOf(args).operands, state))
        : ending(print(state, ANY)),
  },
  compgen: { run: compgen },
  enable: unfollowed("changes what names run", (args) => flagsOf(args, "f").operands.length > 0),
  fc: unfollowed("runs commands from the history", (args) => !flagsOf(args, "e").flags.has("l")),
  bind: unfollowed("reads or binds commands", (args) =>
    args.some(({ text }) => /^-\w*[fx]/.test(text) || hasGap(text)),
  ),
};
