import type { Command } from "commander";
import { PdpError } from "../model/errors";
import { maskSecrets } from "../report/secrets";
import { suggestionsData, suggestionsText } from "../report/suggestions";
import { addToPolicy, choiceFor } from "../setup/policy-changes";
import { loadPolicy } from "../system/discovery";
import { thisProcess } from "../system/this-process";
import { counted } from "../util/counted";
import { printable } from "../util/printable";
import { Suggester, type Suggestions } from "../workflows/suggest";
import { learnFromHistory, NO_HISTORY } from "./shared/history";
import { policyOption, wholeNumber } from "./shared/options";
import { fileName, printResult, printWarnings, warn } from "./shared/output";
import { hasPipedInput } from "./shared/stdin";
import { printProblems, type RecordedFlags, withCalls, withRecordedOptions } from "./shared/transcripts";
import { workspaceOf } from "./shared/workspace";

interface Flags extends RecordedFlags {
  readonly policy?: string[];
  readonly limit: number;
  readonly min: number;
  readonly write?: boolean;
  readonly json?: boolean;
}

async function learn(paths: readonly string[], flags: Flags): Promise<Suggester> {
  const policy = loadPolicy({ files: flags.policy, cwd: process.cwd(), root: flags.root, caller: thisProcess() });
  printWarnings(policy);
  if (paths.length === 0 && !(await hasPipedInput())) {
    if (flags.project)
      throw new PdpError("--project filters the transcripts that you name; --root chooses this project");
    return (await learnFromHistory(policy, workspaceOf(flags.root))).suggester;
  }
  const suggester = new Suggester(policy, maskSecrets);
  const { coverage } = await withCalls(paths, flags, async (calls) => {
    for await (const { call, world, protectedPaths } of calls) suggester.add(call, world, protectedPaths);
  });
  printProblems(coverage);
  return suggester;
}

/** Adds the shared rules and the personal ones, each to their own file. */
function write({ rules }: Suggestions, flags: Flags): { file: string; count: number }[] {
  const workspace = workspaceOf(flags.root);
  return [false, true].flatMap((personal) => {
    const some = rules.filter((rule) => rule.personal === personal);
    if (some.length === 0) return [];
    const choice = choiceFor({ personal }, { policy: flags.policy }, workspace);
    if (!choice) {
      warn(
        `left out ${counted(some.length, "rule")} for your own paths, as the policy is shared: use pdp allow --user`,
      );
      return [];
    }
    const { file, untrusted } = addToPolicy(some, choice, workspace);
    if (untrusted)
      warn(`${fileName(file)} is not trusted, so the rules cannot loosen anything: read it, then run \`pdp trust\``);
    return { file, count: some.length };
  });
}

async function run(paths: readonly string[], flags: Flags): Promise<void> {
  const result = (await learn(paths, flags)).finish({ most: flags.limit, least: flags.min });
  if (result.calls === 0) throw new PdpError(NO_HISTORY);
  const written = flags.write ? write(result, flags) : [];
  const added = written.map(({ file, count }) => `Added ${counted(count, "rule")} to ${printable(fileName(file))}.`);
  const next =
    flags.write || result.rules.length === 0 ? added : ["Add them with --write, or one by one with pdp review."];
  printResult(
    flags.json,
    () => suggestionsData(result, written[0]?.file),
    (colors) => [suggestionsText(result, colors), ...next].join("\n"),
  );
}

const EXAMPLES = `
It proposes the rules that the hook offers for good. None overrides a deny or a
specific ask, and none is for inline code, sudo, or harm that cannot be undone.

Examples:
  pdp suggest                                    from this project's recent calls
  pdp suggest ~/.claude/projects                 what would end the most prompts?
  pdp suggest ~/.codex/sessions --limit 5 --write    add the best five to the policy

Exit codes: 0 done, 1 could not run or found no calls.`;

export function register(program: Command): void {
  withRecordedOptions(program.command("suggest"))
    .description("propose the allow rules that would end the most prompts")
    .argument(
      "[path...]",
      "transcripts, pdp's log, or folders of them; by default standard input, or else this project's recent calls",
    )
    .addOption(policyOption())
    .option("--limit <count>", "the most rules to propose", wholeNumber, 20)
    .option("--min <count>", "the fewest prompts a rule must save", wholeNumber, 2)
    .option("--write", "add the rules to the policy, as pdp allow does")
    .option("--json", "print the rules as JSON")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
