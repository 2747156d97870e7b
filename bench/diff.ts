// Times whole `pdp diff` processes on policies of 500 rules, as a ratio to a diff of two empty policies.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PDP, sampleHome } from "./sample-home";

type Entry = readonly [surface: string, pattern: string, action: string];

const RULES = 500;
const ACTIONS = ["allow", "ask", "deny"];
const SHAPES: Readonly<Record<string, readonly ((index: number) => string)[]>> = {
  path: [(n) => `src/part${n}/*`, (n) => `*.kind${n}`, (n) => `*/cache${n}/*`, (n) => `~/.tool${n}/*key*`],
  bash: [(n) => `tool${n} *`, (n) => `npm run task${n} *`, (n) => `tool${n} deploy --force *`, (n) => `make goal${n}`],
  network: [(n) => `*.site${n}.dev`, (n) => `host${n}.dev:8443`],
  mcp: [(n) => `server${n}:*`, (n) => `db:tool${n}`],
};

const rulesOn = (surfaces: readonly string[], first = 0): Entry[] =>
  Array.from({ length: RULES }, (_, index) => {
    const surface = surfaces[index % surfaces.length] ?? "";
    const shapes = SHAPES[surface] ?? [];
    const shape = shapes[Math.floor(index / surfaces.length) % shapes.length];
    return [surface, shape?.(first + index) ?? "", ACTIONS[index % ACTIONS.length] ?? ""];
  });

const { home, cwd } = sampleHome();

function policyFile(name: string, entries: readonly Entry[]): string {
  const permission: Record<string, Record<string, string>> = {};
  for (const [surface, pattern, action] of entries) permission[surface] = { ...permission[surface], [pattern]: action };
  const file = join(home, name);
  writeFileSync(file, JSON.stringify(entries.length > 0 ? { extends: "balanced", permission } : {}));
  return file;
}

function time(before: readonly Entry[], after: readonly Entry[]): { ms: number; answer: string } {
  const args = [PDP, "diff", policyFile("old.json", before), policyFile("new.json", after)];
  const runs = [1, 2].map(() => {
    const start = performance.now();
    const { stdout } = spawnSync(process.execPath, args, {
      cwd,
      env: { HOME: home, PATH: process.env.PATH },
      encoding: "utf8",
    });
    return { ms: Math.round(performance.now() - start), answer: stdout.trim().split("\n").at(-1) ?? "" };
  });
  return runs.reduce((best, run) => (run.ms < best.ms ? run : best));
}

const empty = time([], []);
const rows: Record<string, object> = {};
for (const surfaces of [Object.keys(SHAPES), ["path"], ["bash"]]) {
  const rules = rulesOn(surfaces);
  const changes: Readonly<Record<string, readonly Entry[]>> = {
    "a deny added": [...rules, [surfaces[0] ?? "", "added *", "deny"]],
    "one rule in ten removed": rules.filter((_, index) => index % 10 !== 0),
    "order reversed": rules.toReversed(),
    "every rule replaced": rulesOn(surfaces, RULES),
  };
  for (const [change, after] of Object.entries(changes)) {
    const { ms, answer } = time(rules, after);
    rows[`${surfaces.length > 1 ? "mixed" : surfaces}: ${change}`] = {
      ms,
      ratio: Number((ms / empty.ms).toFixed(1)),
      answer,
    };
  }
}
console.log(`Two empty policies take ${empty.ms} ms`);
console.table(rows);
