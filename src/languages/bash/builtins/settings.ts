import { ANY, hasGap, UNKNOWN, UNKNOWN_WORDS, type Value } from "../../../model/value";
import { PersistentMap } from "../../../util/persistent-map";
import type { Builtins } from "../run/dialect";
import type { Interpreter } from "../run/interpreter";
import { ending, type Outcomes } from "../run/outcomes";
import { print, type State, withOption } from "../state";
import { flagsOf } from "./flags";

const OPTION_LETTERS: Readonly<Record<string, string>> = {
  a: "allexport",
  B: "braceexpand",
  C: "noclobber",
  e: "errexit",
  f: "noglob",
  H: "histexpand",
  k: "keyword",
  P: "physical",
  x: "xtrace",
};
/** These change how later commands are read, in ways that are not followed. */
const UNFOLLOWED_OPTIONS = /^(?:keyword|histexpand|compat\d+|extdebug|localvar_unset)$/;

function setOption(shell: Interpreter, state: State, actor: string, option: string, on: boolean): State {
  if (hasGap(option) || (on && UNFOLLOWED_OPTIONS.test(option))) {
    shell.runtime.unresolved(actor, "changes how bash reads commands", option);
  }
  return withOption(state, option, on);
}

export const withParameters = (state: State, words: readonly Value[]): State => ({
  ...state,
  parameters: [...state.parameters.slice(0, 1), ...words],
});

function set(shell: Interpreter, start: State, args: readonly Value[]): Outcomes {
  if (args.length === 0) return ending(print(start, ANY));
  let state = start;
  let index = 0;
  for (let word = args[0]; word && /^[-+\ufdd0]/.test(word.text); word = args[index]) {
    const { text } = word;
    if (text[0] === ANY) return ending(withParameters(setOption(shell, state, "set", ANY, true), [UNKNOWN_WORDS]));
    index++;
    if (text === "--" || (text === "-" && index < args.length))
      return ending(withParameters(state, args.slice(index)), "success");
    if (/[^-+abefhkmnoptuvxBCEHPT\ufdd0]/.test(text)) return ending(start, "failure");
    for (const letter of text.slice(1)) {
      const option = letter === "o" ? args[index++]?.text : letter === ANY ? ANY : OPTION_LETTERS[letter];
      if (option !== undefined) state = setOption(shell, state, "set", option, text[0] === "-");
    }
  }
  return ending(index < args.length ? withParameters(state, args.slice(index)) : state, "success");
}

function shift(_: Interpreter, state: State, [count, extra]: readonly Value[]): Outcomes {
  if (extra?.known && count?.text !== "--") return [{ state, status: "failure", jump: { kind: "abandon", loops: 0 } }];
  const words = state.parameters.slice(1);
  const isKnown = !count || /^\d+$/.test(count.text);
  const counts = isKnown ? [Number(count?.text ?? 1)] : Array.from({ length: words.length + 1 }, (_, index) => index);
  const open = words.findIndex(({ splits }) => splits);
  return counts.flatMap((dropped) => {
    if (open >= 0 && dropped > open)
      return ending(withParameters(state, open === words.length - 1 ? words.slice(open) : [UNKNOWN_WORDS]));
    if (dropped > words.length) return ending(state, "failure");
    return ending(withParameters(state, words.slice(dropped)), isKnown ? "success" : "either");
  });
}

export const SETTINGS: Builtins = {
  set: { run: set },
  shift: { run: shift },
  shopt: {
    run(shell, state, args) {
      const { flags, operands, isOpen } = flagsOf(args);
      if (!isOpen && flags.has("s") === flags.has("u")) return ending(print(state, ANY));
      return ending(
        operands.reduce((current, { text }) => setOption(shell, current, "shopt", text, flags.has("s")), state),
      );
    },
  },
  alias: {
    run(shell, state, args) {
      let { aliases } = state;
      for (const { text } of flagsOf(args).operands) {
        const [, name, replacement] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
        // An alias for a keyword changes the syntax of what follows.
        if (
          hasGap(name ?? text) ||
          /^(?:[!{}]|\[\[|if|then|else|elif|fi|do|done|for|while|until|case|esac|time|function)$/.test(name ?? "")
        ) {
          shell.runtime.unresolved("alias", "changes what names run", text);
        }
        if (name !== undefined) aliases = aliases.with(name, replacement);
      }
      return ending(print({ ...state, aliases }, ANY));
    },
  },
  // An alias is expanded when its line is read, which may be before `unalias` runs, so it is never forgotten.
  unalias: { run: (_, state) => ending(state) },
  hash: {
    run(shell, state, args) {
      const { flags, operands, isOpen } = flagsOf(args, "p");
      const path = flags.get("p")?.text;
      if (isOpen || (path !== undefined && operands.some(({ known }) => !known)))
        shell.runtime.unresolved("hash", "changes what names run");
      const kept = flags.has("r") ? PersistentMap.of<string>() : state.hashed;
      const hashed =
        path === undefined && !flags.has("d")
          ? kept
          : operands.reduce((table, { text }) => table.with(text, path), kept);
      // Setting PATH empties the table, so the earlier meaning of the names stays possible.
      return [...ending(print({ ...state, hashed }, ANY)), ...ending(state)];
    },
  },
  history: {
    run(shell, state, args) {
      const { flags, operands } = flagsOf(args, "d");
      const access = flags.has("w") || flags.has("a") ? "write" : flags.has("r") || flags.has("n") ? "read" : undefined;
      // Bash follows only the first of a chain of links to the history file, and replaces the next.
      if (access)
        for (const path of [...operands.slice(0, 1), UNKNOWN])
          shell.runtime.touch(path, access, state, { actor: "history" });
      return ending(print(state, ANY));
    },
  },
};
