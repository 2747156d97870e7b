import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decide } from "../src/engine";
import type { Call } from "../src/model/call";
import type { Policy } from "../src/model/policy";
import { virtualWorld } from "../src/paths/virtual-world";
import { policyOf, withRules } from "../src/policy/load/compose";
import { parsePolicyFile } from "../src/policy/load/parse";
import { maskSecrets } from "../src/report/secrets";
import { Suggester } from "../src/workflows/suggest";

const HOME = "/home/dev";
const CWD = "/home/dev/app";
const world = virtualWorld({ home: HOME });

const [file] = process.argv.slice(2);
if (!file) {
  console.error('Usage: tsx bench/suggest.ts COMMANDS.jsonl, with one {"command": "…"} a line. None is run.');
  process.exit(1);
}

const calls = readFileSync(file, "utf8")
  .split("\n")
  .filter((line) => line.trim() !== "")
  .map((line): Call => {
    const command = JSON.parse(line).command.replaceAll("{CWD}", CWD).replaceAll("{HOME}", HOME);
    return { tool: "bash", input: { command }, cwd: CWD };
  });

const middle = calls.length >> 1;
/** Alternate lines share their projects, as one user's past and future do. The file's two halves mostly do not. */
const SPLITS: Readonly<Record<string, readonly [Call[], Call[]]>> = {
  "alternate lines": [calls.filter((_, index) => index % 2 === 0), calls.filter((_, index) => index % 2 === 1)],
  "first half": [calls.slice(0, middle), calls.slice(middle)],
};

const balanced = readFileSync(join(__dirname, "../presets/balanced.jsonc"), "utf8");
const POLICIES: Readonly<Record<string, Policy>> = {
  balanced: policyOf([parsePolicyFile(balanced, "preset:balanced")]),
  "ask for all": policyOf([]),
};

const rows = Object.entries(POLICIES).flatMap(([name, policy]) =>
  Object.entries(SPLITS).flatMap(([split, [learnt, heldOut]]) => {
    const suggester = new Suggester(policy, maskSecrets);
    for (const call of learnt) suggester.add(call, world);
    const before = heldOut.map((call) => decide(call, policy, world).verdict);
    const prompts = before.filter((verdict) => verdict === "ask").length;
    return [20, 100].map((most) => {
      const { rules } = suggester.finish({ most, least: 2 });
      const changed = withRules(policy, rules);
      const after = heldOut.map((call, index) =>
        before[index] === "allow" ? "allow" : decide(call, changed, world).verdict,
      );
      const saved = after.filter((verdict, index) => verdict === "allow" && before[index] === "ask").length;
      return {
        policy: name,
        "learnt on": split,
        rules: rules.length,
        "held-out prompts": prompts,
        saved,
        "saved %": Number(((100 * saved) / prompts).toFixed(1)),
        "denies lifted": after.filter((verdict, index) => verdict !== "deny" && before[index] === "deny").length,
      };
    });
  }),
);

console.table(rows);
if (rows.some((row) => row["denies lifted"] > 0)) process.exitCode = 1;
