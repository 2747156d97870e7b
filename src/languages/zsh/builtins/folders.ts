import { ANY, derived, hasGap, UNKNOWN, type Value } from "../../../model/value";
import { child } from "../../../paths/spelling";
import { changeFolder, FOLDERS as SHARED } from "../../bash/builtins/folders";
import type { Builtin, Builtins } from "../../bash/run/dialect";
import { ending } from "../../bash/run/outcomes";
import { hasOption, print, type State, textOf } from "../../bash/state";

/** Zsh tries the working folder first, unless `cdpath` names it somewhere. */
function searchPath(state: State, text: string): string[] {
  const list = /^(?:\/|\.\.?(?:\/|$))/.test(text) ? "" : (textOf(state, "CDPATH") ?? "");
  const folders = list ? list.split(":").map((folder) => folder || ".") : [];
  const found = folders.map((folder) => child(folder, text));
  return folders.includes(".") ? found : [text, ...found];
}

/** The folder that the operands name. Undefined when `cd` would fail. */
function destinationOf(state: State, [first, second]: readonly Value[]): string | undefined {
  if (!first) return textOf(state, "HOME") ?? state.cwd;
  const cwd = state.cwd ?? ANY;
  // `cd old new` replaces a part of the working folder's path.
  if (second && (hasGap(cwd + first.text) || first.splits || second.splits)) return ANY;
  if (second) return cwd.includes(first.text) ? cwd.replace(first.text, () => second.text) : undefined;
  if (first.text === "-") return textOf(state, "OLDPWD") ?? ANY;
  // `+2` and `-2` name entries of the directory stack, in an order that depends on an option.
  return /^[-+]\d+$/.test(first.text) ? ANY : first.text || ".";
}

function splitFlags(args: readonly Value[]): { letters: string; operands: readonly Value[] } {
  const count = args.findIndex(({ text }) => !/^-[qsLP]+$/.test(text));
  const flags = count < 0 ? args : args.slice(0, count);
  const operands = args.slice(flags.length + Number(args[count]?.text === "--"));
  return { letters: flags.map(({ text }) => text).join(""), operands };
}

const cd: Builtin = {
  run(shell, state, args, name) {
    const { letters, operands } = splitFlags(args);
    const text =
      operands.length > 2 && operands.every(({ splits }) => !splits) ? undefined : destinationOf(state, operands);
    if (text === undefined) return ending(state, "failure");
    const isPhysical = letters.includes("P") || (hasOption(state, "physical") && !letters.includes("L"));
    const target = derived(operands.at(-1) ?? UNKNOWN, text);
    const start = text === ANY ? { ...state, directoryStack: undefined } : state;
    const outcomes = changeFolder(shell, start, target, name, isPhysical, searchPath(state, text));
    // `-s` refuses a path with a link in it.
    return letters.includes("s") ? [...outcomes, ...ending(state, "failure")] : outcomes;
  },
};

const pushd: Builtin = {
  run(shell, state, args, name) {
    const { operands } = splitFlags(args);
    const { cwd, directoryStack } = state;
    if (operands.length === 0 && directoryStack?.length) return SHARED.pushd?.run(shell, state, [], name) ?? [];
    const isKnown = directoryStack !== undefined;
    return cd.run(shell, state, operands.length === 0 && !isKnown ? [UNKNOWN] : args, name).map((outcome) => {
      if (outcome.status !== "success") return outcome;
      const pushed = outcome.state.directoryStack && [cwd, ...outcome.state.directoryStack];
      return { ...outcome, state: { ...outcome.state, directoryStack: pushed } };
    });
  },
};

export const FOLDERS: Builtins = {
  cd,
  chdir: cd,
  pushd,
  popd: {
    run(shell, state, args, name) {
      const { operands } = splitFlags(args);
      const start = operands.length > 0 ? { ...state, directoryStack: undefined } : state;
      const outcomes = SHARED.popd?.run(shell, start, [], name) ?? [];
      // Zsh takes the entry off the stack even when it cannot change to it.
      return outcomes.map((outcome) =>
        outcome.status === "failure" && start.directoryStack?.length
          ? { ...outcome, state: { ...outcome.state, directoryStack: start.directoryStack.slice(1) } }
          : outcome,
      );
    },
  },
  dirs: {
    // Given folders, it loads them into the stack.
    run: (_, state, args) =>
      ending(
        print(args.every(({ text }) => /^-[lpv]+$/.test(text)) ? state : { ...state, directoryStack: undefined }, ANY),
      ),
  },
};
