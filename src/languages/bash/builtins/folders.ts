import { ANY, derived, FAILED_TEMP_NAME, hasGap, UNKNOWN, type Value, value } from "../../../model/value";
import { canonical, folderAt } from "../../../paths/canonical";
import { beforeEachParentStep, child, fold, isAbsolute, portable } from "../../../paths/spelling";
import type { Builtins } from "../run/dialect";
import type { Interpreter } from "../run/interpreter";
import { ending, type Outcomes } from "../run/outcomes";
import type { Disk } from "../runtime";
import { hasOption, movedTo, type Outcome, print, type State, textOf } from "../state";
import { flagsOf } from "./flags";

/** These lead through the shell's own folder or descriptors, or keep two leading slashes in `$PWD`. */
const UNFOLLOWED_FOLDER = /\/proc\/[^/]+\/(?:cwd|fd)\b|^\/dev\/fd\b|^\/\/(?!\/)/;

/** Bash folds `..` as text, provided that what comes before each is a folder. */
const foldsCleanly = (path: string, disk: Disk): boolean =>
  [...beforeEachParentStep(path), path].every((prefix) => folderAt(fold(prefix), disk));

function searchPath(state: State, { text }: Value): string[] {
  const folders = /^(?:\/|\.\.?(?:\/|$))/.test(text) ? "" : (textOf(state, "CDPATH") ?? "");
  return [...(folders ? folders.split(":") : []).map((folder) => child(folder || ".", text)), text];
}

/** Changes to the first of the `candidates` that is a folder. One that may or may not exist gives both outcomes. */
export function changeFolder(
  shell: Interpreter,
  state: State,
  target: Value,
  name: string,
  physical: boolean,
  candidates = searchPath(state, target),
): Outcome[] {
  const { runtime } = shell;
  const { platform } = runtime.world;
  const disks = runtime.disks();
  const outcomes: Outcome[] = [];
  const arrive = (cwd: string | undefined, shown: string): void => {
    runtime.touch(derived(target, shown), "read", state, { actor: name });
    outcomes.push({ state: movedTo(state, cwd, `${name} ${target.text}`), status: "success" });
  };
  const byVariable =
    hasOption(state, "cdable_vars") && /^\w+$/.test(target.text) ? [textOf(state, target.text) ?? ""] : [];
  for (const text of [...candidates, ...byVariable]) {
    const typed = portable(text, platform);
    const whole = isAbsolute(typed, platform) ? typed : child(state.cwd ?? ANY, typed);
    if (
      hasGap(whole) ||
      runtime.provenance.remote ||
      UNFOLLOWED_FOLDER.test(whole) ||
      UNFOLLOWED_FOLDER.test(fold(whole))
    ) {
      arrive(undefined, text);
      continue;
    }
    const exists = disks.every((disk) => (physical ? folderAt(whole, disk) !== undefined : foldsCleanly(whole, disk)));
    if (!physical) arrive(fold(whole), /(?:^|\/)\.\.(?:\/|$)/.test(typed) ? fold(whole) : text);
    // When the folded path is no folder, bash tries the path as the kernel reads it.
    if (physical || !exists) {
      const real = new Set(disks.map((disk) => (physical ? canonical(whole, disk) : folderAt(whole, disk))));
      for (const path of real) if (path !== undefined && (physical || path !== fold(whole))) arrive(path, text);
    }
    if (exists) return outcomes;
  }
  return [...outcomes, { state, status: "failure" }];
}

function cd(shell: Interpreter, state: State, args: readonly Value[]): Outcomes {
  const { knows, operands } = flagsOf(args);
  const [operand] = operands;
  const variable = operand === undefined ? "HOME" : operand.text === "-" ? "OLDPWD" : undefined;
  const text = variable ? textOf(state, variable) : operand?.text;
  if (text === undefined) return ending(state, "failure");
  if (text === "" || text === FAILED_TEMP_NAME) return [...ending(state), ...ending(movedTo(state, state.cwd, "cd"))];
  const lastMode = args
    .slice(0, args.length - operands.length)
    .map((word) => word.text)
    .join("")
    .replace(/[^LP]/g, "")
    .at(-1);
  const physical = lastMode ? lastMode === "P" : hasOption(state, "physical");
  const start = variable === "OLDPWD" || textOf(state, "CDPATH") ? print(state, ANY) : state;
  const outcomes = changeFolder(shell, start, derived(operand ?? UNKNOWN, text), "cd", physical);
  const isWellFormed = operands.length <= 1 && knows("LPe");
  return isWellFormed ? outcomes : [...outcomes, ...ending(state, "failure")];
}

type Stack = readonly (string | undefined)[];

/** Makes `stack` the folder stack, changing to its top unless told to stay. */
function changeToTop(shell: Interpreter, state: State, [top, ...below]: Stack, name: string, target?: Value): Outcomes {
  const outcomes = changeFolder(shell, state, target ?? value(top ?? ANY), name, hasOption(state, "physical"));
  return outcomes.map((outcome) =>
    outcome.status === "success" ? { ...outcome, state: { ...outcome.state, directoryStack: below } } : outcome,
  );
}

function stackCommand(shell: Interpreter, start: State, args: readonly Value[], name: string): Outcomes {
  const state = print(start, ANY);
  const words = args.filter(({ text }) => text !== "--");
  const [operand] = words;
  const isIndex = /^[-+]\d+$/.test(operand?.text ?? "");
  const pushes = name === "pushd" && operand !== undefined && !isIndex;
  if (words.length > 1 || operand?.text === "-n" || (!pushes && (!state.directoryStack || (operand && !isIndex)))) {
    const lost = { ...state, directoryStack: undefined };
    return words.some(({ text }) => text === "-n")
      ? ending(lost)
      : [...changeFolder(shell, lost, UNKNOWN, name, false)];
  }
  if (pushes) {
    const target = operand.text === "-" ? derived(operand, textOf(state, "OLDPWD") ?? "") : operand;
    const outcomes = changeToTop(shell, state, [undefined, state.cwd, ...(state.directoryStack ?? [])], name, target);
    return state.directoryStack
      ? outcomes
      : outcomes.map((outcome) => ({ ...outcome, state: { ...outcome.state, directoryStack: undefined } }));
  }

  const stack = [state.cwd, ...(state.directoryStack ?? [])];
  const count = Number(operand?.text.slice(1) ?? 0);
  const index = operand?.text[0] === "-" ? stack.length - 1 - count : count;
  if (index < 0 || index >= stack.length || (stack.length < 2 && !(name === "pushd" && operand)))
    return ending(state, "failure");
  if (name === "popd") {
    return index === 0
      ? changeToTop(shell, state, stack.slice(1), name)
      : ending({ ...state, directoryStack: stack.toSpliced(index, 1).slice(1) }, "success");
  }
  return changeToTop(
    shell,
    state,
    operand ? [...stack.slice(index), ...stack.slice(0, index)] : [stack[1], stack[0], ...stack.slice(2)],
    name,
  );
}

export const FOLDERS: Builtins = {
  cd: { run: cd },
  pushd: { run: stackCommand },
  popd: { run: stackCommand },
  dirs: {
    run: (_, state, args) =>
      ending(print(flagsOf(args).flags.has("c") ? { ...state, directoryStack: [] } : state, ANY)),
  },
  pwd: {
    run({ runtime }, state, args) {
      const { cwd } = state;
      const physical = flagsOf(args).flags.has("P") || hasOption(state, "physical");
      const paths = cwd !== undefined && physical ? runtime.disks().map((disk) => canonical(cwd, disk)) : [cwd];
      return paths.flatMap((path) => ending(print(state, path === undefined ? ANY : `${path}\n`), "success"));
    },
  },
};
