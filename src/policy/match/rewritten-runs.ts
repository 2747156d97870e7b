import type { RunEffect } from "../../model/effect";
import { hasGap, type Value } from "../../model/value";
import { remember } from "../../util/remember";

/** A command with each text that rules are matched against rewritten. */
function rewritten(run: RunEffect, rewrite: (text: string) => string): RunEffect {
  // The matcher tells an operand that is a file by its identity, so each word is rewritten once.
  const words = new Map<Value, Value>();
  const rewriteWord = (word: Value): Value =>
    remember(words, word, () => {
      const text = rewrite(word.text);
      const [written, glob] = [word.written && rewrite(word.written), word.glob && rewrite(word.glob)];
      return { ...word, text, known: word.known || !hasGap(text), written, glob };
    });
  const options = run.arguments.options.map(({ spellings, value }) => ({
    spellings: spellings.map(rewrite),
    value: value && rewriteWord(value),
  }));
  const { asFile } = run;
  return {
    ...run,
    argv: run.argv.map(rewriteWord),
    program: rewrite(run.program),
    plain: rewrite(run.plain),
    written: rewrite(run.written),
    arguments: { ...run.arguments, options, operands: run.arguments.operands.map(rewriteWord) },
    equivalents: run.equivalents.map((equivalent) => rewritten(equivalent, rewrite)),
    asFile: asFile && (() => asFile().map((each) => rewritten(each, rewrite))),
    assignments: run.assignments.map(rewrite),
    files: run.files.map(({ path }) => ({ path: rewriteWord(path) })),
    cwd: run.cwd && rewrite(run.cwd),
  };
}

const lowered = new WeakMap<RunEffect, RunEffect>();

/** A command with all its words in lower case, for rules that ignore case. */
export const inLowerCase = (run: RunEffect): RunEffect =>
  remember(lowered, run, () => ({ ...rewritten(run, (text) => text.toLowerCase()), ignoresCase: false }));

const instances = new WeakMap<RunEffect, readonly RunEffect[] | null>();

/** The command as it would be with each name from a walk that it takes. Null if pdp cannot list those names. */
export function withEachWalkedName(run: RunEffect): readonly RunEffect[] | null {
  // There may be thousands, and every class and layer asks for them.
  return remember(instances, run, () => {
    const walked = run.walkedNames?.();
    return walked?.names.map((name) => rewritten(run, (text) => text.replaceAll(walked.gap, () => name))) ?? null;
  });
}
