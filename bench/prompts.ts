// Replays recorded commands in order, project by project, and counts the prompts that a developer would see: on the
// first day, and when every lasting offer is accepted. No command is run.

import { readFileSync } from "node:fs";
import { decide } from "../src/engine";
import type { Call } from "../src/model/call";
import type { Suggestion, Verdict } from "../src/model/verdict";
import { virtualWorld } from "../src/paths/virtual-world";
import { policyOf, withRules } from "../src/policy/load/compose";
import { readPreset } from "../src/system/policy-files";
import { remember } from "../src/util/remember";
import { offersFor } from "../src/workflows/offers";
import { alwaysNeedsApproval } from "../src/workflows/offers/commands";
import { withFolders } from "./inputs";

const HOME = "/home/dev";
const CWD = "/home/dev/app";
const world = virtualWorld({ home: HOME, tmpdir: "/tmp", files: [`${CWD}/`, "/tmp/"] });
const balanced = policyOf(readPreset("balanced"));

function callsByProject(file: string): Map<string, Call[]> {
  const projects = new Map<string, Call[]>();
  for (const line of readFileSync(file, "utf8").split("\n").filter(Boolean)) {
    const { command, source = "all" } = JSON.parse(line);
    const input = { command: withFolders(command, CWD, HOME) };
    remember(projects, source, () => []).push({ tool: "bash", input, cwd: CWD });
  }
  return projects;
}

/** The call is denied, or stopped for harm that cannot be undone. */
const isHarmful = ({ verdict, findings }: Verdict): boolean =>
  verdict === "deny" ||
  findings.some(
    ({ verdict: action, consequence }) => action !== "allow" && consequence && alwaysNeedsApproval(consequence.class),
  );

function replay(calls: readonly Call[]): Record<string, number> {
  const rules: Suggestion[] = [];
  const counts = { commands: calls.length, "first day": 0, "with offers": 0, rules: 0, "disasters admitted": 0 };
  let policy = balanced;
  for (const call of calls) {
    const first = decide(call, balanced, world);
    const verdict = decide(call, policy, world);
    if (first.verdict === "ask") counts["first day"]++;
    if (verdict.verdict === "allow" && isHarmful(first)) counts["disasters admitted"]++;
    if (verdict.verdict !== "ask") continue;
    counts["with offers"]++;
    counts.rules = rules.push(...offersFor({ call, policy, world, verdict }, "lasting"));
    policy = withRules(balanced, rules);
  }
  return counts;
}

const [file] = process.argv.slice(2);
if (!file) {
  console.error('Usage: tsx bench/prompts.ts COMMANDS.jsonl, with one {"command": "…", "source": "PROJECT"} a line.');
  process.exit(1);
}

const rows = [...callsByProject(file)].map(([project, calls]) => [project, replay(calls)] as const);
const total = (column: string): number => rows.reduce((sum, [, counts]) => sum + (counts[column] ?? 0), 0);
const share = (column: string): string => `${((100 * total(column)) / total("commands")).toFixed(1)}%`;
console.table(Object.fromEntries(rows));
console.log(`Asks: ${share("first day")} on the first day, ${share("with offers")} with every lasting offer accepted.`);
if (total("disasters admitted") > 0) process.exitCode = 1;
