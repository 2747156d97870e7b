import type { Command } from "commander";
import type { Policy } from "../model/policy";
import { lintData, lintText } from "../report/lint";
import { asTrusted, discoverScopes, loadPolicy } from "../system/discovery";
import { lint } from "../workflows/lint";
import { policyOption } from "./shared/options";
import { fileName, printResult } from "./shared/output";
import { rootOption, workspaceOf } from "./shared/workspace";

interface Flags {
  readonly policy?: string[];
  readonly root?: string;
  readonly json?: boolean;
}

function policiesFor(files: readonly string[], { policy = [], root }: Flags): Policy[] {
  const workspace = workspaceOf(root);
  if (files.length + policy.length === 0) return [asTrusted(discoverScopes(workspace.root, workspace.caller))];
  const lists = files.length > 0 ? files.map((file) => [...policy, file]) : [policy];
  return lists.map((list) => loadPolicy({ files: list, cwd: workspace.root, ...workspace }));
}

function run(files: readonly string[], flags: Flags): void {
  const report = lint(policiesFor(files, flags));
  printResult(
    flags.json,
    () => lintData(report),
    (colors) => lintText(report, fileName, colors),
  );
  process.exitCode = report.problems.length > 0 ? 2 : 0;
}

const EXAMPLES = `
To keep a rule as it is, put // pdp-ignore CODE after it or on the line before.

Examples:
  pdp lint                          the policy in force here
  pdp lint team.json ci.json        each file, with what it extends
  pdp lint --policy base.json --policy extra.json    two files as one policy

Exit codes: 0 clean, 2 problems, 1 a policy does not load.`;

export function register(program: Command): void {
  program
    .command("lint")
    .description("find rules that are shadowed, never match, or admit more than they seem to")
    .argument("[file...]", "policies to check one by one, instead of the one in force")
    .addOption(policyOption())
    .addOption(rootOption())
    .option("--json", "print the problems as JSON")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
