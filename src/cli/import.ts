import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { HOSTS } from "../hosts/registry";
import { PdpError } from "../model/errors";
import { parsePolicyFile } from "../policy/load/parse";
import { importedPolicyText, noteLine } from "../report/import";
import { readText } from "../system/files";
import { thisProcess } from "../system/this-process";
import { importFiles, loadImporters, type RuleFile } from "../workflows/import";
import { policyOption, storablePolicy } from "./shared/options";
import { readInput } from "./shared/stdin";

interface Flags {
  readonly from?: string;
  readonly policy?: string[];
  readonly rulesOnly?: boolean;
  readonly json?: boolean;
}

async function readRuleFile(path: string, format: string | undefined): Promise<RuleFile> {
  const file = path === "-" ? "stdin" : path;
  return { file, format, location: resolve(file), text: path === "-" ? await readInput() : readText(path) };
}

async function run(paths: readonly string[], { from, policy: bases, rulesOnly, json }: Flags): Promise<void> {
  const sources = await Promise.all([...new Set(paths)].map((path) => readRuleFile(path, from)));
  const imported = importFiles(sources, await loadImporters(), { home: thisProcess().home, rulesOnly });
  const { files, layout, notes } = imported;
  const names = files.map(({ file }) => file).join(", ");
  if (!layout && bases) throw new PdpError(`${names} is a pdp policy already: give it an "extends" instead`);
  const policy = layout
    ? importedPolicyText(imported, { bases: bases?.map(storablePolicy), inherits: rulesOnly })
    : (sources[0]?.text ?? "");
  parsePolicyFile(policy, layout ? `the policy made from ${names}` : names);
  if (json) {
    process.stdout.write(`${JSON.stringify({ version: 1, ...files[0], files, policy, notes })}\n`);
    return;
  }
  process.stdout.write(policy);
  process.stderr.write(notes.map((note) => `${noteLine(note, imported)}\n`).join(""));
}

const EXAMPLES = `
The policy goes to standard output. What has no exact form errs strict, and is
reported on standard error and in comments. Of several files' rules, the stricter wins.

Examples:
  pdp import .claude/settings.json > .pdp/policy.json
  pdp import ~/.codex/rules/default.rules --policy balanced    on top of a preset
  pdp import ~/.claude/settings.json .claude/settings.json --rules-only --policy balanced
  pdp import rules.json --from opencode

Exit codes: 0 imported, 1 could not.`;

export function register(program: Command): void {
  program
    .command("import")
    .description("print a policy made from another tool's permission rules")
    .argument(
      "<file...>",
      "settings.json, opencode.json, a .rules or .toml file, or an agent's .md; - for standard input",
    )
    .addOption(
      new Option("--from <tool>", "whose rules they are, when that is not detected").choices(
        HOSTS.filter(({ importsRules }) => importsRules).map(({ name }) => name),
      ),
    )
    .addOption(policyOption("a file or preset for the new policy to extend (repeatable)"))
    .option("--rules-only", "leave out the other tool's defaults, so that a preset decides the rest")
    .option("--json", "print the policy and the report as one JSON object")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
