// Decides a file of commands with pdp and with cc-safety-net's library, each as one whole process. None is run.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PDP, sampleHome } from "./sample-home";

const SAFETY_NET = pathToFileURL(join(__dirname, "../node_modules/cc-safety-net/dist/api.js"));
const SAFETY_NET_SCRIPT = `
  import { readFileSync } from "node:fs";
  import { checkCommand } from "${SAFETY_NET}";
  const answer = ({ cwd, input }) => {
    try {
      return checkCommand({ command: input.command, cwd });
    } catch (error) {
      return { kind: "deny", reason: error.message };
    }
  };
  console.log(readFileSync(0, "utf8").split("\\n").map((line) => JSON.stringify(answer(JSON.parse(line)))).join("\\n"));`;
const RUNS_ON_EACH_SIDE = 3;

const [file] = process.argv.slice(2);
if (!file) {
  console.log('skipped: give a file with one {"command": …} a line');
  process.exit(0);
}

const { home, cwd } = sampleHome();
const calls = readFileSync(file, "utf8")
  .trim()
  .split("\n")
  .map((line) => {
    const command = JSON.parse(line).command.replace(/(?<!\$)\{(HOME|CWD)\}/g, (_: string, name: string) =>
      name === "HOME" ? home : cwd,
    );
    return JSON.stringify({ tool: "bash", input: { command }, cwd });
  });

function seconds(args: readonly string[]): number {
  const options = { cwd, env: { HOME: home, PATH: process.env.PATH }, input: calls.join("\n"), maxBuffer: 2 ** 30 };
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  const elapsed = (performance.now() - start) / 1000;
  if (status !== 0 || stdout.toString().trim().split("\n").length !== calls.length)
    throw new Error(`not every call was answered: ${stderr}`);
  return elapsed;
}

const runsOfPdp = (): number[] => Array.from({ length: RUNS_ON_EACH_SIDE }, () => seconds([PDP, "check", "--batch"]));

// pdp runs before and after the long run, so that a change in the machine's load shows on both.
const before = runsOfPdp();
const theirs = seconds(["--input-type=module", "--eval", SAFETY_NET_SCRIPT]);
const ours = [...before, ...runsOfPdp()].sort((a, b) => a - b)[RUNS_ON_EACH_SIDE] ?? Number.NaN;
const row = (time: number): object => ({
  seconds: Number(time.toFixed(2)),
  "calls a second": Math.round(calls.length / time),
  ratio: Number((theirs / time).toFixed(1)),
});
console.log(`${calls.length} commands; pdp's figure is the median of ${2 * RUNS_ON_EACH_SIDE} runs`);
console.table({ "pdp check --batch, balanced": row(ours), "cc-safety-net checkCommand": row(theirs) });
