import { availableParallelism } from "node:os";
import { Command, InvalidArgumentError } from "commander";
import { decide } from "../../src/engine";
import { PdpError } from "../../src/model/errors";
import { policyOf } from "../../src/policy/load/compose";
import { parsePolicyFile } from "../../src/policy/load/parse";
import { generate, type Line } from "./derive";
import { CWD, DISK } from "./disk";
import { runnableExamples } from "./examples";
import { GRAMMAR } from "./grammar";
import { groupFailures } from "./group";
import { failureReport, tallyReport, trialReport } from "./report";
import { requireTools, Sandbox } from "./sandbox";
import { Tally } from "./tally";
import { type Predictor, trial } from "./trial";

interface Options {
  readonly seed: number;
  readonly lines: number;
  readonly jobs: number;
  readonly groups: number;
  readonly examples: boolean;
  readonly line?: readonly string[];
}

const PROGRESS_LINES = 5000;

// Effects do not depend on the rules.
const POLICY = policyOf([parsePolicyFile('{ "permission": { "*": "allow" } }', "policy.json")]);
const predict: Predictor = (command, world) =>
  decide({ tool: "bash", input: { command }, cwd: CWD }, POLICY, world).effects;

const print = (lines: readonly string[]): void => console.log(lines.join("\n"));

async function withSandbox(work: (sandbox: Sandbox) => Promise<void>, job?: number): Promise<void> {
  const sandbox = new Sandbox(job);
  try {
    await work(sandbox);
  } finally {
    await sandbox.close();
  }
}

async function tryOwnLines(lines: readonly string[]): Promise<Tally> {
  const tally = new Tally();
  await withSandbox(async (sandbox) => {
    for (const line of lines) {
      const result = await trial(line, DISK, sandbox, predict);
      tally.add(result, false);
      print(trialReport(result));
    }
  });
  return tally;
}

async function tryExamples(): Promise<Tally> {
  const tally = new Tally();
  await withSandbox(async (sandbox) => {
    for (const { line, disk } of runnableExamples()) {
      const result = await trial(line, disk, sandbox, predict);
      tally.add(result, false);
      if (result.missed.length > 0) print(failureReport(result, 1));
    }
  });
  print(tallyReport("examples of the program table", tally));
  return tally;
}

async function tryGrammar({ seed, lines, jobs, groups }: Options): Promise<Tally> {
  const tally = new Tally();
  const failures: Line[] = [];
  let next = 0;
  const work = async (sandbox: Sandbox): Promise<void> => {
    while (next < lines) {
      const line = generate(GRAMMAR, seed, next++);
      const result = await trial(line.text, DISK, sandbox, predict);
      tally.add(result, line.knowable);
      if (result.missed.length > 0) failures.push(line);
      if (tally.lines % PROGRESS_LINES === 0)
        console.error(`${tally.lines} of ${lines} lines, ${tally.failed} with a miss`);
    }
  };
  await Promise.all(Array.from({ length: jobs }, (_, job) => withSandbox(work, job)));
  if (failures.length > 0) await withSandbox((sandbox) => reportFailures(failures, groups, sandbox));
  print(tallyReport(`lines of seed ${seed}`, tally));
  return tally;
}

async function reportFailures(failures: readonly Line[], most: number, sandbox: Sandbox): Promise<void> {
  const retry = ({ text }: Line): ReturnType<typeof trial> => trial(text, DISK, sandbox, predict);
  const groups = await groupFailures(GRAMMAR, failures, async (line) => (await retry(line)).missed.length > 0, most);
  for (const { shrunk, count } of groups) print(failureReport(await retry(shrunk), count));
  const left = groups.reduce((rest, { count }) => rest - count, failures.length);
  if (left > 0) print([`${left} more failing lines were not shrunk; raise --groups to see them`]);
}

async function run(options: Options): Promise<void> {
  requireTools();
  const tallies = options.line
    ? [await tryOwnLines(options.line)]
    : [await tryGrammar(options), ...(options.examples ? [await tryExamples()] : [])];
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
  npm run test:bash -- --lines 0                     only the program table's examples
  npm run test:bash -- --line 'cd lib; cat ../.env'  what one line did, beside what pdp said`;

new Command("npm run test:bash --")
  .description("Run generated lines in sandboxed bash, and check that pdp foresaw all that they did.")
  .option("--seed <number>", "which lines to generate", atLeast(0), 1)
  .option("--lines <count>", "how many to generate", atLeast(0), 1500)
  .option("--jobs <count>", "sandboxes at work at once", atLeast(1), availableParallelism())
  .option("--groups <count>", "the most kinds of failure to shrink", atLeast(0), 40)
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
