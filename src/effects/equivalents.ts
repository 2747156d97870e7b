// Commands that a command amounts to, and that differ from it only in their words. They need no second look at the table.
import type { RunEffect } from "../model/effect";
import type { CommandAnalysis } from "../model/use";
import { type Value, value } from "../model/value";

const textOf = (words: readonly Value[]): string => words.map(({ text }) => text).join(" ");

export function withProgram(run: RunEffect, program: string): RunEffect {
  const argv = [value(program), ...run.argv.slice(1)];
  return { ...run, argv, program, plain: textOf(argv) };
}

/** Its options stay in `arguments`, where rules match them in any order. */
const withOperands = (run: RunEffect, operands: readonly Value[]): RunEffect => ({
  ...run,
  plain: textOf([...run.argv.slice(0, 1), ...operands]),
  arguments: { ...run.arguments, operands },
});

/** Adds the command under its program's other names, and with its other operands. */
export function withRespellings(run: RunEffect, { otherNames = [], otherOperands = [] }: CommandAnalysis): RunEffect {
  if (otherNames.length + otherOperands.length === 0) return run;
  const renamed = otherNames.map((name) => withProgram(run, name));
  const reworded = [run, ...renamed].flatMap((each) => otherOperands.map((operands) => withOperands(each, operands)));
  return { ...run, equivalents: [...run.equivalents, ...renamed, ...reworded] };
}
