import type { Command } from "commander";
import { version } from "../../package.json";
import { HOST_NAMES } from "../hosts/registry";
import { colorsFor } from "../report/terminal";
import type { Diagnosis } from "../setup/diagnosis";
import { diagnoseHooks } from "../setup/doctor-hooks";
import { diagnosePolicies } from "../setup/doctor-policies";
import { diagnoseSandboxes } from "../setup/doctor-sandboxes";
import { findSystemPolicy } from "../setup/hook-flags";
import { counted } from "../util/counted";
import { printable } from "../util/printable";
import { displayFile, say } from "./shared/output";
import { rootOption, workspaceOf } from "./shared/workspace";

const HUES = { ok: "green", note: "yellow", problem: "red" } as const;

function section(title: string, diagnoses: readonly Diagnosis[]): void {
  const colors = colorsFor(process.stdout);
  const lines = diagnoses.flatMap(({ name, file, remarks }) => [
    `  ${name.padEnd(9)} ${printable(displayFile(file))}`,
    ...remarks.map(({ level, text }) => `    ${colors[HUES[level]](level.padEnd(7))} ${printable(text)}`),
  ]);
  process.stdout.write(`${[colors.bold(title), ...(lines.length > 0 ? lines : ["  none"])].join("\n")}\n`);
}

interface Examination {
  readonly problems: number;
  readonly policies: readonly Diagnosis[];
  readonly hooks: readonly Diagnosis[];
  readonly sandboxes: readonly Diagnosis[];
}

function printText({ problems, policies, hooks, sandboxes }: Examination): void {
  section("Policies", policies);
  section("Hooks", hooks);
  if (sandboxes.length > 0) section("Sandboxes", sandboxes);
  if (hooks.length === 0) say(`No agent is guarded yet: run \`pdp install ${HOST_NAMES[0]}\` (or another host).`);
  if (problems > 0) say(`${counted(problems, "problem")}.`);
  else if (hooks.length > 0) say("No problems.");
}

async function doctor(options: { readonly root?: string; readonly json?: boolean }): Promise<void> {
  const { root, caller } = workspaceOf(options.root);
  const policies = diagnosePolicies(root, caller);
  const projects = options.root ? [root] : [root, process.cwd()];
  const hooks = await diagnoseHooks({ projects, caller, systemPolicy: findSystemPolicy() });
  const sandboxes = await diagnoseSandboxes(
    root,
    caller,
    hooks.map(({ name }) => name),
  );
  const remarks = [...policies, ...hooks, ...sandboxes].flatMap((diagnosis) => diagnosis.remarks);
  const problems = remarks.filter(({ level }) => level === "problem").length;
  const examination = { problems, policies, hooks, sandboxes };
  const exitCode = problems > 0 ? 2 : hooks.length > 0 ? 0 : 1;
  if (options.json) process.stdout.write(`${JSON.stringify({ version, ok: exitCode === 0, ...examination })}\n`);
  else printText(examination);
  process.exitCode = exitCode;
}

export function register(program: Command): void {
  program
    .command("doctor")
    .description("show the policies in force, and prove that each installed hook denies")
    .addOption(rootOption())
    .option("--json", "print the findings as JSON")
    .addHelpText(
      "after",
      `
Exit 0: no problems. 2: problems. 1: no hook is installed.

Examples:
  pdp doctor
  pdp doctor --root ~/work/api
  pdp doctor --json | jq .ok`,
    )
    .action(doctor);
}
