import { derived, type Value } from "../../../model/value";
import { flagsOf } from "../../bash/builtins/flags";
import { FLOW as SHARED } from "../../bash/builtins/flow";
import { RUNNERS } from "../../bash/builtins/runners";
import { dispatch } from "../../bash/run/command";
import type { Builtin, Builtins } from "../../bash/run/dialect";
import { ending } from "../../bash/run/outcomes";
import { withoutVariables } from "../../bash/state";

/** The shared builtin, with its first argument evaluated as arithmetic, as zsh does. */
const withArithmetic = (sharedName: string): Builtin => ({
  run(shell, state, [first, ...rest], name) {
    // Zsh lets a function leave its caller's loop.
    if (/^(?:break|continue)$/.test(name) && shell.loops < Number(first?.text ?? 1) && state.shadowed)
      shell.runtime.unresolved(name, "leaves a loop from inside a function");
    // Outside a loop, these two are an error.
    if (/^(?:break|continue)$/.test(name) && shell.loops === 0) shell.evaluate(state, (run) => run.mayFail("abandon"));
    const outcomes = shell
      .evaluate(state, (run) => (first ? [derived(first, run.arithmetic(first.text)), ...rest] : []))
      .flatMap(({ state: end, result }) => SHARED[sharedName]?.run(shell, end, result, name) ?? []);
    // With too many arguments the builtin only fails, and the next command runs.
    return rest.length > 0 || first?.splits ? [...outcomes, ...ending(state, "failure")] : outcomes;
  },
});

const test: Builtin = {
  run(shell, state, args, name) {
    // The descriptor after `-t` is arithmetic.
    const descriptors = args.filter((_, index) => args[index - 1]?.text === "-t");
    return shell
      .evaluate(state, (run) => descriptors.map(({ text }) => run.arithmetic(text)))
      .flatMap(({ state: end }) => SHARED.test?.run(shell, end, args, name) ?? []);
  },
};

/** An `EXIT` trap that a function sets runs when the function returns, which bash calls `RETURN`. */
const trap: Builtin = {
  wraps: RUNNERS.trap?.wraps,
  run(shell, state, args, name) {
    const renamed = (word: Value, index: number): Value =>
      state.shadowed && index > 0 && /^(?:0|(?:sig)?exit)$/i.test(word.text) ? derived(word, "RETURN") : word;
    return RUNNERS.trap?.run(shell, state, args.map(renamed), name) ?? [];
  },
};

/** `noglob` has done its work when the words were expanded, and `-` only changes the name that a program sees. */
const runsItsArguments: Builtin = {
  wraps: () => true,
  run(shell, state, args) {
    shell.runtime.spend(args.length);
    return dispatch(shell, args, state);
  },
};

/** Unlike bash's, it runs no builtin. */
const command: Builtin = {
  wraps: RUNNERS.command?.wraps,
  run(shell, state, args, name) {
    const { operands } = flagsOf(args);
    if (!this.wraps?.(args) || operands.length === 0) return RUNNERS.command?.run(shell, state, args, name) ?? [];
    const isModifier = /^(?:-|builtin|command|exec|noglob)$/.test(operands[0]?.text ?? "");
    return [...shell.runtime.program(operands, state), ...(isModifier ? dispatch(shell, operands, state, true) : [])];
  },
};

/** Unlike bash's, it also runs functions and builtins. */
const exec: Builtin = {
  wraps: () => true,
  run(shell, state, args) {
    const { flags, operands } = flagsOf(args, "a");
    if (operands.length === 0) return ending(state, "success");
    const outcomes = shell.via("exec", () =>
      dispatch(shell, operands, flags.has("c") ? withoutVariables(state) : state),
    );
    return outcomes.flatMap((outcome) => [outcome, { ...outcome, jump: { kind: "exit", loops: 0 } } as const]);
  },
};

export const FLOW: Builtins = {
  ...Object.fromEntries(["break", "continue", "return", "exit"].map((name) => [name, withArithmetic(name)])),
  bye: withArithmetic("exit"),
  logout: withArithmetic("exit"),
  test,
  "[": test,
  trap,
  noglob: runsItsArguments,
  "-": runsItsArguments,
  command,
  exec,
};
