import { appendFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Command, InvalidArgumentError, Option } from "commander";
import type { Shell } from "../../src/model/call";
import { PdpError } from "../../src/model/errors";
import { type Grammar, generate, type Line } from "./derive";
import { DISK } from "./disk";
import { runnableExamples } from "./examples";
import { GRAMMAR } from "./grammar";
import { INLINE_GRAMMAR } from "./grammar/inline";
import { POWERSHELL_GRAMMAR } from "./grammar/powershell";
import { ZSH_GRAMMAR } from "./grammar/zsh";
import { groupFailures } from "./group";
import { recordingOf } from "./recording";
import { failureReport, tallyReport, trialReport } from "./report";
import { requireTools, Sandbox } from "./sandbox";
import { launchesOf, launchFor } from "./shells";
import { Tally } from "./tally";
import { type Trial, trial } from "./trial";

interface Options {
  readonly shell: Shell;
  readonly grammar?: GrammarName;
  readonly seed: number;
  readonly lines: number;
  readonly jobs: number;
  readonly groups: number;
  readonly timeout: number;
  readonly examples: boolean;
  readonly record?: string;
  readonly line?: readonly string[];
}

type GrammarName = Shell | "inline";

const GRAMMARS: Readonly<Record<GrammarName, Grammar>> = {
  bash: GRAMMAR,
  zsh: ZSH_GRAMMAR,
  powershell: POWERSHELL_GRAMMAR,
  inline: INLINE_GRAMMAR,
};
const PROGRESS_LINES = 5000;

const print = (lines: readonly string[]): void => console.log(lines.join("\n"));

async function withSandbox(options: Options, work: (sandbox: Sandbox) => Promise<void>, job?: number): Promise<void> {
  const sandbox = new Sandbox(options.shell, options.timeout, job);
  try {
    await work(sandbox);
  } finally {
    await sandbox.close();
  }
}

/** Runs a line under each of the shell's sets of options. Gives the first trial with a miss, or else the first of all. */
async function worstTrial(line: string, shell: Shell, sandbox: Sandbox): Promise<Trial> {
  let first: Trial | undefined;
  for (const launch of launchesOf(shell)) {
    const result = await trial(line, launch, DISK, sandbox);
    if (result.missed.length > 0) return result;
    first ??= result;
  }
  return first as Trial;
}

async function tryOwnLines(lines: readonly string[], options: Options): Promise<Tally> {
  const tally = new Tally();
  await withSandbox(options, async (sandbox) => {
    for (const line of lines) {
      const result = await worstTrial(line, options.shell, sandbox);
      tally.add(result, false);
      print(trialReport(result));
    }
  });
  return tally;
}

async function tryExamples(options: Options): Promise<Tally> {
  const tally = new Tally();
  await withSandbox(options, async (sandbox) => {
    for (const { line, disk } of runnableExamples()) {
      const result = await trial(line, launchFor("bash", 0), disk, sandbox);
      tally.add(result, false);
      if (result.missed.length > 0) print(failureReport(result, 1));
    }
  });
  print(tallyReport("examples of the program table", tally));
  return tally;
}

async function tryGrammar(name: GrammarName, options: Options): Promise<Tally> {
  const { shell, seed, lines, jobs } = options;
  const grammar = GRAMMARS[name];
  const tally = new Tally();
  const failures: Line[] = [];
  let next = 0;
  const work = async (sandbox: Sandbox): Promise<void> => {
    while (next < lines) {
      const index = next++;
      const line = generate(grammar, seed, index);
      const result = await trial(line.text, launchFor(shell, index), DISK, sandbox);
      tally.add(result, line.knowable);
      if (result.missed.length > 0) failures.push(line);
      if (options.record) appendFileSync(options.record, `${JSON.stringify(recordingOf(result))}\n`);
      if (tally.lines % PROGRESS_LINES === 0)
        console.error(`${tally.lines} of ${lines} lines, ${tally.failed} with a miss`);
    }
  };
  await Promise.all(Array.from({ length: jobs }, (_, job) => withSandbox(options, work, job)));
  if (failures.length > 0) await withSandbox(options, (sandbox) => reportFailures(grammar, failures, options, sandbox));
  print(tallyReport(`${shell}, ${name} grammar, seed ${seed}`, tally));
  return tally;
}

async function reportFailures(
  grammar: Grammar,
  failures: readonly Line[],
  { shell, groups: most }: Options,
  sandbox: Sandbox,
): Promise<void> {
  const retry = ({ text }: Line): Promise<Trial> => worstTrial(text, shell, sandbox);
  const groups = await groupFailures(grammar, failures, async (line) => (await retry(line)).missed.length > 0, most);
  for (const { shrunk, count } of groups) print(failureReport(await retry(shrunk), count));
  const left = groups.reduce((rest, { count }) => rest - count, failures.length);
  if (left > 0) print([`${left} more failing lines were not shrunk; raise --groups to see them`]);
}

async function tryAll(options: Options): Promise<Tally[]> {
  const { shell, grammar, line, examples } = options;
  if (line) return [await tryOwnLines(line, options)];
  const tallies: Tally[] = [];
  // Agents write bash whatever their shell is, so zsh gets that grammar as well as its own.
  for (const name of grammar ? [grammar] : shell === "zsh" ? (["bash", shell] as const) : [shell])
    tallies.push(await tryGrammar(name, options));
  if (examples && shell === "bash" && grammar !== "inline") tallies.push(await tryExamples(options));
  return tallies;
}

async function run(options: Options): Promise<void> {
  requireTools(options.shell === "powershell" ? "bash" : options.shell);
  const tallies = await tryAll(options);
  const passed = tallies.reduce((sum, { lines, failed }) => sum + lines - failed, 0);
  const failed = tallies.reduce((sum, { failures }) => sum + failures, 0);
  print([`${passed} passed, ${failed} failed`]);
  process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
}

const atLeast =
  (least: number) =>
  (text: string): number => {
    if (!/^\d+$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`Give a whole number from ${least} up.`);
    return Number(text);
  };

const EXAMPLES = `
Examples:
  npm run test:bash                                  the quick fixed seed
  npm run test:bash -- --seed 7 --lines 50000        a long run
  npm run test:bash -- --shell zsh                   the same in zsh, and then zsh's own grammar
  npm run test:powershell                            PowerShell's own grammar, in the pwsh on the PATH
  npm run test:bash -- --grammar inline              code for python3 and node
  npm run test:bash -- --lines 0                     only the program table's examples
  npm run test:bash -- --line 'cd lib; cat ../.env'  what one line did, beside what pdp said`;

new Command("npm run test:bash --")
  .description("Run generated lines in a sandboxed shell, and check that pdp foresaw all that they did.")
  .addOption(new Option("--shell <name>", "the real shell").choices(["bash", "zsh", "powershell"]).default("bash"))
  .addOption(new Option("--grammar <name>", "use only this grammar").choices(Object.keys(GRAMMARS)))
  .option("--seed <number>", "which lines to generate", atLeast(0), 1)
  .option("--lines <count>", "how many to generate from each grammar", atLeast(0), 1500)
  .option("--jobs <count>", "sandboxes at work at once", atLeast(1), availableParallelism())
  .option("--groups <count>", "the most kinds of failure to shrink", atLeast(0), 40)
  .option("--timeout <seconds>", "when to stop a line", atLeast(1), 3)
  .option("--record <file>", "add what the shell did for each line to this file")
  .option("--no-examples", "leave out the program table's examples")
  .option("--line <text...>", "run only these lines of your own, and show every effect")
  .addHelpText("after", EXAMPLES)
  .action(run)
  .parseAsync()
  .catch((error: unknown) => {
    console.error(error instanceof PdpError ? `test:bash: ${error.message}` : error);
    print(["0 passed, 1 failed"]);
    process.exitCode = 1;
  });
