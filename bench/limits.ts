// Times whole `pdp check` processes on hostile and on large input, under a 512 MB heap.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOSTILE_INLINE } from "./heavy-inline";
import { HOSTILE, HOSTILE_ZSH, layOutHostile, ORDINARY, type Ordinary, policyWith } from "./heavy-inputs";
import { HOSTILE_POWERSHELL } from "./heavy-powershell";
import { HEAVY_TASKS, HOSTILE_SCRIPTS, type ProjectInput } from "./heavy-tasks";
import { PDP, sampleHome } from "./sample-home";

const { home, cwd } = sampleHome();
const policy = join(home, "policy.json");
layOutHostile(cwd);

function check(
  { tool, input, rules = 0 }: Ordinary,
  shells = ["bash"],
): { verdict: string; ms: number; MB: number; message: string } {
  writeFileSync(policy, JSON.stringify(policyWith(join(__dirname, "../fixtures/conformance/policy.json"), rules)));
  const args = ["-f", "%M", process.execPath, "--max-old-space-size=512", PDP, "check", "--json", "--policy", policy];
  const options = {
    cwd,
    env: { HOME: home, PATH: process.env.PATH },
    input: JSON.stringify({ tool, input, shells }),
    maxBuffer: 2 ** 28,
  };
  const start = performance.now();
  const { stdout, stderr, error } = spawnSync("time", args, options);
  const ms = Math.round(performance.now() - start);
  if (error) throw new Error(`this benchmark needs GNU time: ${error.message}`);
  const { verdict, message } = JSON.parse(stdout.toString() || '{"verdict":"crash","message":""}');
  return {
    verdict,
    ms,
    MB: Math.round(Number(stderr.toString().trim().split("\n").at(-1)) / 1024),
    message: message.slice(0, 60),
  };
}

const hostile = Object.entries({
  bash: { ...HOSTILE, ...HOSTILE_INLINE },
  zsh: HOSTILE_ZSH,
  powershell: HOSTILE_POWERSHELL,
}).flatMap(([shell, inputs]) =>
  Object.entries(inputs).map(
    ([name, command]) => [`${shell}: ${name}`, check({ tool: "bash", input: { command } }, [shell])] as const,
  ),
);
console.table(Object.fromEntries(hostile));

function checkProject({ command, files }: ProjectInput): ReturnType<typeof check> {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return check({ tool: "bash", input: { command } });
}

const [scripts = [], tasks = []] = [HOSTILE_SCRIPTS, HEAVY_TASKS].map((inputs) =>
  Object.entries(inputs).map(([name, input]) => [name, checkProject(input)] as const),
);
console.table(Object.fromEntries([...scripts, ...tasks]));

const idle = check({ tool: "bash", input: { command: "ls" } });
const ordinary = Object.entries(ORDINARY).map(([name, make]) => {
  const [tenth, full] = [check(make(0.1)), check(make(1))];
  return [
    name,
    {
      verdict: full.verdict,
      "ms, a tenth": tenth.ms,
      "ms, full": full.ms,
      "MB, a tenth": tenth.MB,
      "MB, full": full.MB,
    },
  ] as const;
});
console.log(`A one-word command takes ${idle.ms} ms and ${idle.MB} MB`);
console.table(Object.fromEntries(ordinary));

const isRight =
  [...hostile, ...scripts].every(([, { verdict }]) => verdict === "ask" || verdict === "deny") &&
  [...ordinary, ...tasks].every(([, { verdict }]) => verdict === "allow");
process.exitCode = isRight ? 0 : 1;
