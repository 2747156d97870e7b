import { type Command, InvalidArgumentError } from "commander";
import { counted } from "../../model/counted";
import { PdpError } from "../../model/errors";
import type { Policy } from "../../model/policy";
import { progressBar } from "../../report/audit/progress";
import { printable } from "../../report/printable";
import { maskSecrets } from "../../report/secrets";
import { suggestionsData, suggestionsText } from "../../report/suggestions";
import { loadPolicy } from "../../system/discovery";
import { readCalls } from "../../system/transcript-files";
import { STANDARD_INPUT } from "../../system/transcript-search";
import { addToPolicy } from "../../workflows/setup/policy-changes";
import { Suggester, type Suggestions } from "../../workflows/suggest";
import { policyOption, printWarnings } from "../options";
import { withRecordedOptions } from "../recorded-options";
import { fileName, here, print } from "./shared";

interface Flags {
  readonly policy?: string[];
  readonly limit: number;
  readonly min: number;
  readonly write?: boolean;
  readonly json?: boolean;
  readonly root?: string;
  readonly home?: string;
  readonly cwd?: string;
}

const MOST_PROBLEMS = 5;

const warn = (text: string): void => void process.stderr.write(`pdp: ${printable(text)}\n`);

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

async function learn(
  paths: readonly string[],
  policy: Policy,
  { root, home, cwd, limit, min }: Flags,
): Promise<Suggestions> {
  const suggester = new Suggester(policy, maskSecrets);
  const bar = progressBar(process.stderr);
  const problems: string[] = [];
  let skipped = 0;
  const calls = readCalls(paths, {
    root,
    home,
    cwd,
    onProblem({ file, line, message }) {
      if (++skipped <= MOST_PROBLEMS) problems.push(`${file}${line ? `:${line}` : ""}: ${maskSecrets(message)}`);
    },
    onProgress: ({ bytes, totalBytes }) => bar.update(bytes, totalBytes),
  });
  try {
    for await (const { call, world, protectedPaths } of calls) suggester.add(call, world, protectedPaths);
  } finally {
    bar.clear();
  }
  problems.forEach(warn);
  if (skipped > MOST_PROBLEMS)
    warn(`and ${skipped - MOST_PROBLEMS} more that could not be read, which pdp audit lists`);
  return suggester.finish({ most: limit, least: min });
}

function write({ rules }: Suggestions, flags: Flags): string {
  const { file, untrusted } = addToPolicy(rules, { policy: flags.policy }, here(flags.root));
  if (untrusted)
    warn(`${fileName(file)} is not trusted, so the rules cannot loosen anything: read it, then run \`pdp trust\``);
  return file;
}

async function run(paths: readonly string[], flags: Flags): Promise<void> {
  if (paths.length === 0 && process.stdin.isTTY) {
    throw new PdpError("name a transcript or a folder of them, such as ~/.claude/projects");
  }
  const policy = loadPolicy({ files: flags.policy, cwd: process.cwd(), root: flags.root });
  printWarnings(policy);
  const result = await learn(paths.length > 0 ? paths : [STANDARD_INPUT], policy, flags);
  if (result.calls === 0)
    throw new PdpError(`found no tool calls in ${paths.join(", ").replace(/^-?$/, "standard input")}`);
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
It never proposes a rule that overrides a deny or an ask rule, nor one for an
interpreter, a wrapper, sudo, or a command that deletes or publishes.

Examples:
  pdp suggest ~/.claude/projects                 what would end the most prompts?
  pdp suggest ~/.codex/sessions --limit 5 --write    add the best five to the policy

Exit codes: 0 done, 1 could not run or found no calls.`;

export function register(program: Command): void {
  withRecordedOptions(program.command("suggest"))
    .description("propose the narrowest allow rules that would end the most prompts")
    .argument("[path...]", "transcripts, pdp's log, or folders of them; - or nothing for standard input")
    .addOption(policyOption())
    .option("--limit <count>", "the most rules to propose", count, 20)
    .option("--min <count>", "the fewest prompts a rule must save", count, 2)
    .option("--write", "add the rules to the policy, as pdp allow does")
    .option("--json", "print the rules as JSON")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
