import { ANY, derived, type Value } from "../../../model/value";

export interface Flags {
  /** Each letter given, with its value if it takes one. */
  readonly flags: ReadonlyMap<string, Value | undefined>;
  /** The letters given with `+`. */
  readonly cleared: string;
  readonly operands: readonly Value[];
  /** An unknown word stands where a flag could. */
  readonly isOpen: boolean;
  /** Whether every flag is one of `letters`. Bash refuses the whole command otherwise. */
  knows(letters: string): boolean;
}

/** A builtin's leading flags. The letters in `valued` take a value. */
export function flagsOf(args: readonly Value[], valued = "", allowsPlus = false): Flags {
  const flags = new Map<string, Value | undefined>();
  let cleared = "";
  let index = 0;
  const knows = (letters: string): boolean => [...flags.keys()].every((flag) => flag === ANY || letters.includes(flag));
  for (let word = args[0]; word && (allowsPlus ? /^[-+]./ : /^-./).test(word.text); word = args[index]) {
    index++;
    if (word.text === "--") return { flags, cleared, knows, operands: args.slice(index), isOpen: flags.has(ANY) };
    if (word.text[0] === "+") cleared += word.text.slice(1);
    for (let at = 1; at < word.text.length && word.text[0] === "-"; at++) {
      const letter = word.text.charAt(at);
      const attached = word.text.slice(at + 1);
      flags.set(letter, valued.includes(letter) ? (attached ? derived(word, attached) : args[index++]) : undefined);
      if (valued.includes(letter)) break;
    }
  }
  return { flags, cleared, knows, operands: args.slice(index), isOpen: flags.has(ANY) || args[index]?.text[0] === ANY };
}
