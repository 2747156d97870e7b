// Times whole hook processes beside an empty script, taking turns so that a busy machine slows them all alike.

import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readCommands, withFolders } from "./inputs";

const ROUNDS = Number(process.env.PDP_BENCH_ROUNDS ?? 100);
const MEMORY_ROUNDS = 5;
const NODE = process.execPath;
const PDP = join(__dirname, "../bin/pdp.js");
const SAFETY_NET = join(__dirname, "../node_modules/cc-safety-net/dist/bin/cc-safety-net.js");
const ALLOWED = "git status --short && grep -n TODO src/main.ts | head -n 5";
const PROJECT_POLICY = { extends: "balanced", permission: { bash: { "make *": "allow", "terraform *": "deny" } } };

interface Subject {
  readonly name: string;
  readonly argv: readonly string[];
  readonly cwd: string;
  /** Taken in turn, one a round. */
  readonly commands: readonly string[];
  /** What the reply must be, so that a failing hook is never timed. */
  readonly reply: RegExp;
}

const home = realpathSync(mkdtempSync(join(tmpdir(), "pdp-bench-")));
// Nothing else is passed on: NODE_EXTRA_CA_CERTS, for one, would slow the empty script and make every ratio look better.
const env = { HOME: home, PATH: process.env.PATH, SHELL: "/bin/bash" };

function pdp(args: readonly string[], cwd = home): void {
  const { status, stderr } = spawnSync(NODE, [PDP, ...args], { cwd, env, encoding: "utf8" });
  if (status !== 0) throw new Error(`pdp ${args.join(" ")} failed: ${stderr}`);
}

/** The installed command, whole, and run through a shell as the host runs it. */
function residentCommand(): string[] {
  pdp(["install", "claude", "--resident"]);
  const { hooks } = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8"));
  return ["/bin/sh", "-c", hooks.PreToolUse[0].hooks[0].command];
}

function makeProject(name: string, policy?: object): string {
  const folder = join(home, name);
  for (const part of [".git", "src"]) mkdirSync(join(folder, part), { recursive: true });
  for (const file of [".env", "src/main.ts"]) writeFileSync(join(folder, file), "");
  if (policy) {
    mkdirSync(join(folder, ".pdp"));
    writeFileSync(join(folder, ".pdp/policy.json"), JSON.stringify(policy));
    pdp(["trust"], folder);
  }
  return folder;
}

/** Evenly spaced commands from a file of `{"command"}` lines. */
function sampleOf(file: string): string[] {
  const commands = readCommands(file);
  const step = Math.max(1, Math.floor(commands.length / ROUNDS));
  return commands.filter((_, index) => index % step === 0);
}

function subjects(commandsFile: string | undefined): Subject[] {
  const empty = join(home, "empty.cjs");
  writeFileSync(empty, "");
  const usual = { argv: [NODE, PDP, "hook"], cwd: makeProject("plain"), commands: [ALLOWED], reply: /^\{\}$/ };
  const field = commandsFile ? [{ name: "pdp, field commands", commands: sampleOf(commandsFile), reply: /^\{/ }] : [];
  const ask = { commands: ["curl -s https://example.com/ | jq ."], reply: /"ask"/ };
  const withPolicy = makeProject("own", PROJECT_POLICY);
  const resident = residentCommand();
  return [
    { name: "empty .cjs file", argv: [NODE, empty], reply: /^$/ },
    { name: "pdp, balanced, allow" },
    { name: "pdp, balanced, ask", ...ask },
    { name: "pdp, balanced, deny", commands: ["cd src && cat ../.env"], reply: /"deny"/ },
    { name: "pdp, project policy, allow", cwd: withPolicy },
    { name: "pdp, read as bash and as zsh", argv: [NODE, PDP, "hook", "--shell=bash", "--shell=zsh"] },
    { name: "pdp, --observe (logs)", argv: [NODE, PDP, "hook", "--observe"] },
    ...field,
    { name: "pdp --resident, allow", argv: resident },
    { name: "pdp --resident, ask", argv: resident, ...ask },
    { name: "pdp --resident, project policy", argv: resident, cwd: withPolicy },
    ...field.map((subject) => ({ ...subject, name: "pdp --resident, field commands", argv: resident })),
    { name: "cc-safety-net, allow", argv: [NODE, SAFETY_NET, "hook", "--claude-code"], reply: /^$/ },
  ].map((subject) => ({ ...usual, ...subject }));
}

function run(
  { name, argv, cwd, commands, reply }: Subject,
  round: number,
  prefix: string[] = [],
): SpawnSyncReturns<string> {
  const tool_input = {
    command: withFolders(commands[round % commands.length] ?? "", cwd, home),
  };
  const input = JSON.stringify({
    session_id: "bench",
    cwd,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input,
  });
  const [program = "", ...rest] = [...prefix, ...argv];
  const result = spawnSync(program, rest, { cwd, env, input, encoding: "utf8" });
  if (result.status !== 0 || !reply.test(result.stdout.trim()))
    throw new Error(`${name} exited ${result.status}: ${result.error?.message ?? result.stdout + result.stderr}`);
  return result;
}

function milliseconds(subject: Subject, round: number): number {
  const start = performance.now();
  run(subject, round);
  return performance.now() - start;
}

const median = (numbers: readonly number[]): number => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? NaN;

/** GNU time starts the child afresh; one that Node started would report Node's own peak. */
function peakMegabytes(subject: Subject): number {
  if (spawnSync("time", ["-f", "%M", "true"]).status !== 0) return NaN;
  const kilobytes = Array.from({ length: MEMORY_ROUNDS }, (_, round) => run(subject, round, ["time", "-f", "%M"]));
  return median(kilobytes.map(({ stderr }) => Number(stderr.trim().split("\n").at(-1)))) / 1024;
}

function measure(all: readonly Subject[]): void {
  const times = all.map((): number[] => []);
  for (const subject of all) run(subject, 0);
  // Waits for the server that the first resident call has launched.
  pdp(["serve", "--status"]);
  for (let round = 0; round < ROUNDS; round++) {
    // Each round starts with a different subject, so that none always follows the heaviest.
    for (const turn of all.keys()) {
      const index = (turn + round) % all.length;
      times[index]?.push(milliseconds(all[index] as Subject, round));
    }
  }
  const memory = all.map(peakMegabytes);
  const rows = all.map(({ name }, index) => {
    const own = times[index] ?? [];
    const peak = memory[index] ?? NaN;
    const ratio = median(own.map((time, round) => time / (times[0]?.[round] ?? NaN)));
    const figures = { ms: median(own), ratio, "peak MB": peak, "MB above": peak - (memory[0] ?? NaN) };
    return [name, Object.fromEntries(Object.entries(figures).map(([key, figure]) => [key, Number(figure.toFixed(2))]))];
  });
  console.log(
    `Node ${process.version}; medians of ${ROUNDS} rounds; each ratio is to the empty file in the same round`,
  );
  console.table(Object.fromEntries(rows));
}

try {
  measure(subjects(process.argv[2]));
} finally {
  pdp(["serve", "--stop"]);
  rmSync(home, { recursive: true });
}
