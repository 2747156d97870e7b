// Times the whole `pdp audit` process beside one that only reads and parses the same transcripts.
// Usage, after `npm run build`: tsx bench/audit.ts [COMMANDS.jsonl] [--megabytes 100,1000] [--rounds 3]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Material } from "./audit/material";
import { makeSession } from "./audit/sessions";

const READ_AND_PARSE = `
const { readdirSync, readFileSync } = require("node:fs");
const folder = process.argv[1];
for (const name of readdirSync(folder)) {
  for (const line of readFileSync(folder + "/" + name, "utf8").split("\\n")) if (line) JSON.parse(line);
}`;

/** On Linux, `maxRSS` starts from the size of the parent process, and VmHWM does not. */
const REPORT_USAGE = `
const fs = require("node:fs");
process.on("exit", () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const status = process.platform === "linux" ? fs.readFileSync("/proc/self/status", "utf8") : "";
  const kilobytes = Number(/VmHWM:\\s*(\\d+)/.exec(status)?.[1] ?? maxRSS);
  fs.writeSync(3, JSON.stringify({ megabytes: (kilobytes * 1024) / 1e6, cpu: (userCPUTime + systemCPUTime) / 1e6 }));
});`;

interface Run {
  readonly seconds: number;
  readonly cpu: number;
  readonly megabytes: number;
  readonly output: string;
}

function timeNode(args: readonly string[], folder: string): Run {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--require", join(folder, "usage.cjs"), ...args], {
    cwd: folder,
    env: { HOME: folder },
    stdio: ["ignore", "pipe", "inherit", "pipe"],
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`a timed process exited with ${status}`);
  return { seconds, ...JSON.parse(output[3] ?? ""), output: output[1] };
}

const fastest = (runs: readonly Run[]): Run => runs.reduce((best, run) => (run.seconds < best.seconds ? run : best));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { megabytes: { type: "string", default: "100,1000" }, rounds: { type: "string", default: "3" } },
});
const material = new Material(positionals[0]);
const folder = mkdtempSync(join(tmpdir(), "pdp-bench-audit-"));
const cleanUp = (): void => rmSync(folder, { recursive: true, force: true });
process.on("exit", cleanUp);
process.on("SIGINT", () => process.exit(130));

const transcripts = join(folder, "transcripts");
mkdirSync(transcripts);
writeFileSync(join(folder, "usage.cjs"), REPORT_USAGE);
const auditArgs = [
  join(__dirname, "../bin/pdp.js"),
  "audit",
  transcripts,
  "--policy",
  "balanced",
  "--fail-on",
  "never",
];
const made = { bytes: 0, calls: 0, sessions: 0 };
const rows: Record<string, string | number>[] = [];

for (const megabytes of values.megabytes.split(",").map(Number)) {
  while (made.bytes < megabytes * 1e6) {
    const { text, calls } = makeSession(material, made.sessions);
    writeFileSync(join(transcripts, `${made.sessions++}.jsonl`), text);
    made.bytes += Buffer.byteLength(text);
    made.calls += calls;
  }
  const parses: Run[] = [];
  const audits: Run[] = [];
  for (let round = 0; round < Number(values.rounds); round++) {
    parses.push(timeNode(["-e", READ_AND_PARSE, transcripts], folder));
    audits.push(timeNode([...auditArgs, "--format", "json"], folder));
  }
  const [parse, audit] = [fastest(parses), fastest(audits)];
  const { summary } = JSON.parse(audit.output);
  if (summary.calls !== made.calls) throw new Error(`the audit found ${summary.calls} of ${made.calls} calls`);
  rows.push({
    MB: Math.round(made.bytes / 1e6),
    calls: made.calls,
    "parse s": Number(parse.seconds.toFixed(2)),
    "audit s": Number(audit.seconds.toFixed(2)),
    ratio: Number((audit.seconds / parse.seconds).toFixed(2)),
    "CPU ratio": Number((audit.cpu / parse.cpu).toFixed(2)),
    "s per GB": Number((audit.seconds / (made.bytes / 1e9)).toFixed(1)),
    "peak MB": Math.round(Math.max(...audits.map((run) => run.megabytes))),
  });
}

console.log(
  `pdp audit beside read and JSON.parse; ${positionals[0] ? "recorded" : "generated"} commands; fastest of ${values.rounds}`,
);
console.table(rows);
