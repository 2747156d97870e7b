import { ANY, type Value } from "../../../model/value";
import { referenceIn, testVariable } from "../expand/variables";
import type { Builtin, Builtins } from "../run/dialect";
import { ending } from "../run/outcomes";
import { statusOfComparison } from "../run/script-file";
import { type Outcome, print, type Status } from "../state";
import { flagsOf } from "./flags";

function statusOf(code: Value | undefined): Status {
  if (!code || !/^\d+$/.test(code.text)) return "either";
  return Number(code.text) % 256 === 0 ? "success" : "failure";
}

const leavesLoop = (kind: "break" | "continue"): Builtin => ({
  run({ loops, loopsAroundSubshell }, state, [count]) {
    const isKnown = !count || /^[1-9]\d*$/.test(count.text);
    // Whether the loops around a subshell count depends on the shell, and on the kind of subshell.
    const visible = [loops, Math.max(0, loops - loopsAroundSubshell)];
    const counts = isKnown
      ? [...new Set(visible.map((most) => Math.min(Number(count?.text ?? 1), most)))]
      : Array.from({ length: loops + 1 }, (_, index) => index);
    return counts.map(
      (left): Outcome => ({ state, status: "success", jump: left > 0 ? { kind, loops: left } : undefined }),
    );
  },
});

const test: Builtin = {
  run: (shell, state, args, name) =>
    shell.perform(state, (run) => {
      args.forEach((word, index) => {
        if (args[index - 1]?.text === "-v") testVariable(run, word.text);
      });
      const [left = "", operator = "", right = "", end] = args.map(({ text }) => text);
      // Some shells have no `==` here, and take it for an error.
      const isComparison = operator !== "==" && (name === "[" ? args.length === 4 && end === "]" : args.length === 3);
      return isComparison ? statusOfComparison(shell, state, left, operator, right) : "either";
    }),
};

/** It prints something, and changes nothing that matters here. */
export const onlyPrints: Builtin = { run: (_, state) => ending(print(state, ANY)) };

export const FLOW: Builtins = {
  ":": { run: (_, state) => ending(state, "success") },
  true: { run: (_, state) => ending(state, "success") },
  false: { run: (_, state) => ending(state, "failure") },
  break: leavesLoop("break"),
  continue: leavesLoop("continue"),
  exit: {
    run: (_, state, args) => {
      const exit: Outcome = { state, status: statusOf(args[0]), jump: { kind: "exit", loops: 0 } };
      return args.length > 1 || args[0]?.text === "--help" ? [exit, ...ending(state)] : [exit];
    },
  },
  return: {
    run: (_, state, [code]) => {
      const returned: Outcome = { state, status: statusOf(code), jump: { kind: "return", loops: 0 } };
      // Outside a function it is an error, and the shell goes on.
      return state.shadowed && code?.text !== "--help" ? [returned] : [returned, ...ending(state, "failure")];
    },
  },
  test,
  "[": test,
  let: {
    run: (shell, state, args) =>
      shell.perform(state, (run) => {
        for (const { text } of args) run.arithmetic(text);
        return "either";
      }),
  },
  wait: {
    run: (shell, state, args) =>
      shell.perform(state, (run) => {
        const name = flagsOf(args, "p").flags.get("p");
        const reference = name && referenceIn(run, name.text, "wait");
        if (reference) run.assign(reference, ANY);
        return "either";
      }),
  },
  ...Object.fromEntries(
    "bg caller disown fg help kill logout suspend times type ulimit umask".split(" ").map((name) => [name, onlyPrints]),
  ),
};
