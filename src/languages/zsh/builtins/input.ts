import { ANY, derived, type Value, value } from "../../../model/value";
import { flagsOf } from "../../bash/builtins/flags";
import { INPUT as SHARED } from "../../bash/builtins/input";
import type { Builtin, Builtins } from "../../bash/run/dialect";
import { ending } from "../../bash/run/outcomes";
import { print, textOf } from "../../bash/state";

/** `-t` and `-k` take a number only when one follows. This drops that number, and leaves the flag. */
function withoutCounts(args: readonly Value[]): Value[] {
  return args.flatMap((word, index) => {
    if (/^[\d.]+$/.test(word.text) && /^-\w*[tk]$/.test(args[index - 1]?.text ?? "")) return [];
    return /^-\w*[tk][\d.]+$/.test(word.text) ? derived(word, word.text.replace(/[\d.]+$/, "")) : word;
  });
}

/** The text after each `-t`: the rest of its word, or else the next word. */
const timeoutsIn = (args: readonly Value[]): string[] =>
  args.flatMap(({ text }, index) => {
    const attached = /^-[a-zA-Z\d]*?t(.*)/s.exec(text)?.[1];
    return attached === undefined ? [] : attached || (args[index + 1]?.text ?? "");
  });

/** Zsh's `read` is bash's with other flags, so its arguments are rewritten as bash would spell them. */
const read: Builtin = {
  run(shell, state, args, name) {
    const { flags, operands, knows } = flagsOf(withoutCounts(args), "du");
    // A timeout that starts with a digit is arithmetic, which can assign variables and run substitutions.
    const isExpression = (text: string): boolean =>
      /^\d.*[^\d.\ufdd1]/s.test(text) || (text[0] === ANY && shell.hasComputedText);
    if (timeoutsIn(args).some(isExpression)) shell.runtime.unresolved(name, "evaluates its timeout");
    if (!knows("rszpqAclneEtkdu")) return ending(state, "failure");
    // The first name may carry a prompt, as in `answer?Continue`.
    const names = operands.map((word, index) =>
      index === 0 ? derived(word, word.text.replace(/\?.*/s, "") || "REPLY") : word,
    );
    const ifs = textOf(state, "IFS") ?? "";
    // Zsh keeps the empty field after a final separator, which bash drops.
    const splitsAlike =
      /^[ \t\n\0]*$/.test(ifs) ||
      (names.length <= 1 && !flags.has("A")) ||
      !/[^\w\n]$|\n./s.test(state.descriptors.get("0")?.input?.replace(/\n$/, "") ?? "");
    const takesPart = [..."zpqclntk"].some((flag) => flags.has(flag)) || !splitsAlike;
    const passed = [..."du"].flatMap((flag) =>
      flags.has(flag) ? [value(`-${flag}`), flags.get(flag) ?? value("")] : [],
    );
    const targets = flags.has("A")
      ? [value("-a"), names[0] ?? value("reply")]
      : names.length > 0
        ? names
        : [value("REPLY")];
    const spelled = [
      ...(flags.has("r") ? [value("-r")] : []),
      ...(takesPart ? [value("-n1")] : []),
      ...passed,
      ...targets,
    ];
    const start = flags.has("e") || flags.has("E") ? print(state, ANY) : state;
    const outcomes = SHARED.read?.run(shell, start, spelled, name) ?? [];
    return flags.has("e") || takesPart ? [...outcomes, ...ending(start)] : outcomes;
  },
};

export const INPUT: Builtins = { read };
