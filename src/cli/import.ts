import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { HOSTS } from "../hosts/registry";
import { PdpError } from "../model/errors";
import { parsePolicyFile } from "../policy/load/parse";
import { noteLine, policyText } from "../report/import";
import { readText } from "../system/files";
import { thisProcess } from "../system/this-process";
import { policyOption, storablePolicy } from "./shared/options";
import { readInput } from "./shared/stdin";

interface Flags {
  readonly from?: string;
  readonly policy?: string[];
  readonly json?: boolean;
}

async function run(path: string, flags: Flags): Promise<void> {
  // Only this command needs the YAML and TOML parsers.
  const { importRules, loadImporters } = await import("../workflows/import");
  const file = path === "-" ? "stdin" : path;
  const source = path === "-" ? await readInput() : readText(path);
  const imported = importRules(source, file, await loadImporters(), {
    format: flags.from,
    location: resolve(file),
    home: thisProcess().home,
  });
  const { format, layout, notes } = imported;
  if (!layout && flags.policy) throw new PdpError(`${file} is a pdp policy already: give it an "extends" instead`);
  const policy = layout ? policyText(imported, layout, flags.policy?.map(storablePolicy)) : source;
  parsePolicyFile(policy, layout ? `the policy made from ${file}` : file);
  if (flags.json) {
    process.stdout.write(`${JSON.stringify({ version: 1, file, format, policy, notes })}\n`);
    return;
  }
  process.stdout.write(policy);
  process.stderr.write(notes.map((note) => `${noteLine(note, file)}\n`).join(""));
}

const EXAMPLES = `
The policy goes to standard output. What has no exact form errs strict, and is
reported on standard error and in comments.

Examples:
  pdp import .claude/settings.json > .pdp/policy.json
  pdp import ~/.codex/rules/default.rules --policy balanced    on top of a preset
  pdp import rules.json --from opencode

Exit codes: 0 imported, 1 could not.`;

export function register(program: Command): void {
  program
    .command("import")
    .description("print a policy made from another tool's permission rules")
    .argument("<file>", "settings.json, opencode.json, a .rules or .toml file, or an agent's .md; - for standard input")
    .addOption(
      new Option("--from <tool>", "whose rules they are, when that is not detected").choices(
        HOSTS.filter(({ importsRules }) => importsRules).map(({ name }) => name),
      ),
    )
    .addOption(policyOption("a file or preset for the new policy to extend (repeatable)"))
    .option("--json", "print the policy and the report as one JSON object")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
