import type { Command } from "commander";
import { maskSecrets } from "../report/secrets";
import { suggestionsData, suggestionsText } from "../report/suggestions";
import { addToPolicy } from "../setup/policy-changes";
import { loadPolicy } from "../system/discovery";
import { thisProcess } from "../system/this-process";
import { counted } from "../util/counted";
import { printable } from "../util/printable";
import { Suggester, type Suggestions } from "../workflows/suggest";
import { policyOption, printWarnings, warn, wholeNumber } from "./shared/options";
import { fileName, print } from "./shared/policy-review";
import { printProblems, type RecordedFlags, withCalls, withRecordedOptions } from "./shared/transcripts";
import { workspaceOf } from "./shared/workspace";

interface Flags extends RecordedFlags {
  readonly policy?: string[];
  readonly limit: number;
  readonly min: number;
  readonly write?: boolean;
  readonly json?: boolean;
}

async function learn(paths: readonly string[], flags: Flags): Promise<Suggestions> {
  const policy = loadPolicy({ files: flags.policy, cwd: process.cwd(), root: flags.root, caller: thisProcess() });
  printWarnings(policy);
  const suggester = new Suggester(policy, maskSecrets);
  const { coverage } = await withCalls(paths, flags, async (calls) => {
    for await (const { call, world, protectedPaths } of calls) suggester.add(call, world, protectedPaths);
  });
  printProblems(coverage);
  return suggester.finish({ most: flags.limit, least: flags.min });
}

function write({ rules }: Suggestions, flags: Flags): string {
  const { file, untrusted } = addToPolicy(rules, { policy: flags.policy }, workspaceOf(flags.root));
  if (untrusted)
    warn(`${fileName(file)} is not trusted, so the rules cannot loosen anything: read it, then run \`pdp trust\``);
  return file;
}

async function run(paths: readonly string[], flags: Flags): Promise<void> {
  const result = await learn(paths, flags);
  const { length } = result.rules;
  const written = flags.write && length > 0 ? write(result, flags) : undefined;
  const next = written
    ? `Added ${counted(length, "rule")} to ${printable(fileName(written))}.`
    : "Add them with --write.";
  print(
    flags.json,
    () => suggestionsData(result, written),
    (colors) => suggestionsText(result, colors) + (length > 0 ? `\n${next}` : ""),
  );
}

const EXAMPLES = `
It proposes the rules that the hook offers for good. None overrides a deny or a
specific ask, and none is for inline code, sudo, or harm that cannot be undone.

Examples:
  pdp suggest ~/.claude/projects                 what would end the most prompts?
  pdp suggest ~/.codex/sessions --limit 5 --write    add the best five to the policy

Exit codes: 0 done, 1 could not run or found no calls.`;

export function register(program: Command): void {
  withRecordedOptions(program.command("suggest"))
    .description("propose the allow rules that would end the most prompts")
    .argument("[path...]", "transcripts, pdp's log, or folders of them; - or nothing for standard input")
    .addOption(policyOption())
    .option("--limit <count>", "the most rules to propose", wholeNumber, 20)
    .option("--min <count>", "the fewest prompts a rule must save", wholeNumber, 2)
    .option("--write", "add the rules to the policy, as pdp allow does")
    .option("--json", "print the rules as JSON")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
