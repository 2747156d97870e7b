import type { RunEffect } from "../../model/effect";
import type { Value } from "../../model/value";
import { remember } from "../../util/remember";

const lowered = new WeakMap<RunEffect, RunEffect>();

/** A command with all its words in lower case, for rules that ignore case. */
export function inLowerCase(run: RunEffect): RunEffect {
  return remember(lowered, run, () => {
    // The matcher tells an operand that is a file by its identity, so each word is lowered once.
    const words = new Map<Value, Value>();
    const lower = (word: Value): Value =>
      remember(words, word, () => ({
        ...word,
        text: word.text.toLowerCase(),
        written: word.written?.toLowerCase(),
        glob: word.glob?.toLowerCase(),
      }));
    const options = run.arguments.options.map(({ spellings, value }) => ({
      spellings: spellings.map((spelling) => spelling.toLowerCase()),
      value: value && lower(value),
    }));
    return {
      ...run,
      ignoresCase: false,
      argv: run.argv.map(lower),
      program: run.program.toLowerCase(),
      plain: run.plain.toLowerCase(),
      written: run.written.toLowerCase(),
      arguments: { ...run.arguments, options, operands: run.arguments.operands.map(lower) },
      equivalents: run.equivalents.map(inLowerCase),
      assignments: run.assignments.map((assignment) => assignment.toLowerCase()),
      files: run.files.map(({ path }) => ({ path: lower(path) })),
      cwd: run.cwd?.toLowerCase(),
    };
  });
}
