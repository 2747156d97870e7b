import { Argument, type Command, Option } from "commander";
import { mismatchesText } from "../report/sandbox";
import { SandboxSettings } from "../setup/sandbox-settings";
import { loadPolicy } from "../system/discovery";
import { compileSandbox, SANDBOX_NAMES, sandboxNamed } from "../workflows/sandbox";
import { policyOption } from "./shared/options";
import { displayFile, fileName, printWarnings, say, warn } from "./shared/output";
import { rootOption, workspaceOf } from "./shared/workspace";

interface Options {
  readonly write?: boolean;
  readonly check?: boolean;
  readonly policy?: string[];
  readonly root?: string;
}

const MOST_SHOWN = 20;

function reportDrift(name: string, file: string, drift: readonly string[]): void {
  if (drift.length === 0) {
    say(`${displayFile(file)} matches the policy.`);
    return;
  }
  say(`${displayFile(file)} has drifted from the policy:`);
  for (const line of drift.slice(0, MOST_SHOWN)) say(`  ${line}`);
  if (drift.length > MOST_SHOWN) say(`  and ${drift.length - MOST_SHOWN} more`);
  say(`Run \`pdp sandbox ${name} --write\`.`);
  process.exitCode = 2;
}

async function sandbox(name: string, options: Options): Promise<void> {
  const { root, caller } = workspaceOf(options.root);
  const target = await sandboxNamed(name);
  const policy = loadPolicy({ files: options.policy, cwd: root, root, caller });
  printWarnings(policy);
  const { settings, mismatches } = compileSandbox(target, policy, { root, home: caller.home });
  const saved = options.write || options.check ? new SandboxSettings(name, target, root) : undefined;
  if (saved && options.check) return reportDrift(name, saved.file, saved.drift(settings));

  const written = saved?.write(settings);
  process.stderr.write(mismatchesText(target.title, mismatches, fileName));
  if (!saved || !written) {
    process.stdout.write(target.print(settings));
    return;
  }
  for (const line of written.kept) warn(`kept your own setting, which is not from the policy: ${line}`);
  say(
    written.changed
      ? `Wrote ${displayFile(saved.file)}. ${target.nextSteps}`
      : `${displayFile(saved.file)} matches the policy.`,
  );
}

const EXAMPLES = `
The rules that the sandbox cannot enforce are named on stderr.

Examples:
  pdp sandbox claude --write             turn on Claude Code's sandbox in this project
  pdp sandbox codex --check              exit 2 if the settings have drifted from the policy
  pdp sandbox srt > srt.json && srt --settings srt.json npm test`;

export function register(program: Command): void {
  program
    .command("sandbox")
    .description("print the settings with which a sandbox enforces the policy inside allowed programs")
    .addArgument(new Argument("<target>", "the sandbox").choices(SANDBOX_NAMES))
    .option("--write", "put them in the project's settings file, keeping the rest of it")
    .addOption(new Option("--check", "report how that file differs from them").conflicts("write"))
    .addOption(policyOption())
    .addOption(rootOption())
    .addHelpText("after", EXAMPLES)
    .action(sandbox);
}
