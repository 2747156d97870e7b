// npm run bench -- [startup] [throughput] [audit] [limits] [diff] [prompts] [resident] [search] [compare] [COMMANDS.jsonl]
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const BY_DEFAULT = ["startup", "throughput", "audit", "limits", "diff"];
const BENCHMARKS = [...BY_DEFAULT, "prompts", "resident", "search", "compare"];

const args = process.argv.slice(2);
const named = args.filter((arg) => BENCHMARKS.includes(arg));
const files = args.filter((arg) => !BENCHMARKS.includes(arg));
const unknown = files.find((file) => !existsSync(file));

if (unknown !== undefined) {
  console.error(`${unknown} is neither a file of commands nor a benchmark (${BENCHMARKS.join(", ")})`);
  process.exit(1);
}

for (const name of named.length > 0 ? named : BY_DEFAULT) {
  console.log(`\n== ${name}`);
  const script = join(__dirname, `${name}.ts`);
  const { status } = spawnSync(process.execPath, [...process.execArgv, script, ...files], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
