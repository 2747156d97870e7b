// Decides a file of commands, ten times over, with pdp and with cc-safety-net's library, each as one whole
// process. Neither reuses a verdict, and no command is run.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readCommands, withFolders } from "./inputs";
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
const PASSES = 10;

const [file] = process.argv.slice(2);
if (!file) {
  console.log('skipped: give a file with one {"command": …} a line');
  process.exit(0);
}

const { home, cwd } = sampleHome();
const onePass = readCommands(file).map((command) =>
  JSON.stringify({ tool: "bash", input: { command: withFolders(command, cwd, home) }, cwd }),
);
const calls = Array.from({ length: PASSES }, () => onePass).flat();

function seconds(args: readonly string[]): number {
  const options = { cwd, env: { HOME: home, PATH: process.env.PATH }, input: calls.join("\n"), maxBuffer: 2 ** 30 };
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  const elapsed = (performance.now() - start) / 1000;
  if (status !== 0 || stdout.toString().trim().split("\n").length !== calls.length)
    throw new Error(`not every call was answered: ${stderr}`);
  return elapsed;
}

// pdp runs before and after the long run, so that a change in the machine's load shows on both.
const before = seconds([PDP, "check", "--batch"]);
const theirs = seconds(["--input-type=module", "--eval", SAFETY_NET_SCRIPT]);
const ours = (before + seconds([PDP, "check", "--batch"])) / 2;
const row = (time: number): object => ({
  seconds: Number(time.toFixed(2)),
  "calls a second": Math.round(calls.length / time),
  ratio: Number((theirs / time).toFixed(1)),
});
console.log(`${calls.length} calls; pdp's figure is the mean of two runs`);
console.table({ "pdp check --batch, balanced": row(ours), "cc-safety-net checkCommand": row(theirs) });
