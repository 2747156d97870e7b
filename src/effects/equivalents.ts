// Commands that a command amounts to, and that differ from it only in their words. They need no second look at the table.
import type { RunEffect } from "../model/effect";
import type { CommandAnalysis } from "../model/use";
import { type Value, value } from "../model/value";

const textOf = (words: readonly Value[]): string[] => words.map(({ text }) => text);

export function withProgram(run: RunEffect, program: string): RunEffect {
  const argv = [value(program), ...run.argv.slice(1)];
  return { ...run, argv, program, plain: textOf(argv).join(" ") };
}

/** The command with one goal in place of its operands. Variables such as `ENV=prod` follow the goal. */
function withGoal(run: RunEffect, goal: Value): RunEffect[] {
  const { operands, subcommandCount } = run.arguments;
  const verbs = operands.slice(0, subcommandCount);
  const variables = operands.filter(({ text }) => /^\w+=/.test(text));
  return (variables.length > 0 ? [[], variables] : [[]]).map((rest) => {
    const words = [...verbs, goal, ...rest];
    const plain = textOf([...run.argv.slice(0, 1), ...words]).join(" ");
    return { ...run, plain, arguments: { ...run.arguments, operands: words } };
  });
}

/** Adds the command under its program's other names, and once for each of its goals. */
export function withRespellings(run: RunEffect, { otherNames = [], goals = [] }: CommandAnalysis): RunEffect {
  if (otherNames.length + goals.length === 0) return run;
  const renamed = otherNames.map((name) => withProgram(run, name));
  const byGoal = [run, ...renamed].flatMap((each) => goals.flatMap((goal) => withGoal(each, goal)));
  return { ...run, equivalents: [...run.equivalents, ...renamed, ...byGoal] };
}
