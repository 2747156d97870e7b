// Checks the class `discard` against real git: runs generated lines in generated repositories, and sees what is lost.
// Usage: npm run test:git -- [--states N] [--lines N] [--seed N] [--show-stops]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import fc from "fast-check";
import { decide, loadPolicy, realWorld } from "../../src";
import { lines } from "./lines";
import { repositoryStates } from "./states";

const MOST_NEEDLESS_STOPS = 0.1;

const { values: options } = parseArgs({
  options: {
    states: { type: "string", default: "15" },
    lines: { type: "string", default: "12" },
    seed: { type: "string", default: "1" },
    "show-stops": { type: "boolean" },
  },
});

const top = realpathSync(mkdtempSync(join(tmpdir(), "pdp-git-")));
process.on("exit", () => rmSync(top, { recursive: true, force: true }));
const trial = join(top, "trial");
const home = join(trial, "home");
const project = join(home, "app");
const env = {
  PATH: process.env.PATH,
  HOME: home,
  TMPDIR: join(trial, "temp"),
  GIT_CEILING_DIRECTORIES: top,
  GIT_CONFIG_NOSYSTEM: "1",
};

const bash = (script: string, cwd = project): string =>
  spawnSync("bash", ["-c", script], { cwd, env, input: "", encoding: "utf8", timeout: 20_000 }).stdout;

const IN_FILES = `grep -rhs --exclude-dir=.git work- '${trial}'`;
const IN_COMMITS = "git rev-list --objects --all $(git stash list --format=%H) | cut -c1-40 | git cat-file --batch";

/** What only the reflog or the index still holds counts as lost. */
const keptTokens = (): Set<string> => new Set(bash(`${IN_FILES}\n${IN_COMMITS}`).match(/work-\d+-/g));

function build(state: string): void {
  rmSync(trial, { recursive: true, force: true });
  for (const folder of [project, env.TMPDIR]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(home, ".gitconfig"), "[user]\nname = dev\nemail = dev@example.invalid\n[gc]\nauto = 0\n");
  writeFileSync(
    join(top, "policy.json"),
    JSON.stringify({ permission: { "*": "allow", bash: { "@discard": "ask" } } }),
  );
  bash(`GIT_TEMPLATE_DIR=; export GIT_TEMPLATE_DIR\n${state}`);
  bash("rm -rf saved; cp -a trial saved", top);
}

function stopOf(command: string): string | undefined {
  const policy = loadPolicy({ files: [join(top, "policy.json")], cwd: project, home });
  const world = { ...realWorld(home), tmpdir: env.TMPDIR };
  const answer = decide({ tool: "bash", input: { command }, cwd: project }, policy, world);
  if (answer.error) throw new Error(`${command}: ${answer.error}`);
  return answer.findings.some(({ pattern }) => pattern === "@discard") ? answer.message : undefined;
}

const count = { losing: 0, passed: 0, harmless: 0, stopped: 0, stoppedButFailing: 0 };
const seed = Number(options.seed);
fc.sample(repositoryStates, { seed, numRuns: Number(options.states) }).forEach((state, index) => {
  build(state);
  const before = keptTokens();
  if (before.size === 0) throw new Error("git did not build the repository");
  const status = bash("git status --short --branch --ignored").trimEnd().replaceAll("\n", ", ");
  for (const line of fc.sample(lines, { seed: seed * 10_000 + index, numRuns: Number(options.lines) })) {
    bash("rm -rf trial; cp -a saved trial", top);
    const stop = stopOf(line);
    // Copying changed the files' dates, which would make git refuse some commands until it has looked again.
    const hasFailed = bash(`git update-index -q --refresh\n{ ${line}\n} >/dev/null || echo failed`) !== "";
    const after = keptTokens();
    const isLoss = [...before].some((token) => !after.has(token));
    count[isLoss ? "losing" : "harmless"]++;
    if (isLoss === (stop !== undefined)) continue;
    count[isLoss ? "passed" : "stopped"]++;
    if (!isLoss && hasFailed) count.stoppedButFailing++;
    if (isLoss) console.log(`A loss passed, in state ${index}: ${line}\n  ${status}`);
    else if (options["show-stops"]) console.log(`A harmless line stopped: ${line}\n  ${stop}`);
  }
});

const share = count.stopped / count.harmless;
console.log(`${count.passed} of ${count.losing} lines that lost work passed`);
console.log(`${count.stopped} of ${count.harmless} harmless lines stopped (${(100 * share).toFixed(1)}%)`);
console.log(
  `  ${count.stoppedButFailing} of those also fail when they are run, as "git stash drop" does with no stash`,
);
process.exitCode = count.passed > 0 || count.losing === 0 || share > MOST_NEEDLESS_STOPS ? 1 : 0;
