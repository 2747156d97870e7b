import { existsSync, statSync, writeFileSync } from "node:fs";
import { extname } from "node:path";
import { type Command, Option } from "commander";
import { PdpError } from "../model/errors";
import { describer } from "../report/audit/describe";
import { auditHtml } from "../report/audit/html";
import { auditJson } from "../report/audit/json";
import { auditJunit } from "../report/audit/junit";
import { type AuditReport, headline } from "../report/audit/report";
import { auditSarif } from "../report/audit/sarif";
import { auditText, type TextOptions } from "../report/audit/text";
import { colorsFor } from "../report/terminal";
import { loadPolicy } from "../system/discovery";
import { isSameFile } from "../system/installation";
import { writeAtomically } from "../system/saved-files";
import { thisProcess } from "../system/this-process";
import { ASSUMED_FOLDER } from "../transcripts/recorded-worlds";
import { printable } from "../util/printable";
import { audit } from "../workflows/audit";
import { policyFilesOf } from "../workflows/audit/judge";
import { FAIL_ON, type FailOn, fails } from "../workflows/audit/result";
import { tuneForLongRun } from "./shared/long-run";
import { collect, policyOption } from "./shared/options";
import { printWarnings } from "./shared/output";
import { type RecordedFlags, withCalls, withRecordedOptions } from "./shared/transcripts";

const VIEWS = { text: auditText, json: auditJson, sarif: auditSarif, junit: auditJunit, html: auditHtml } as const;

type FormatName = keyof typeof VIEWS;

const FORMAT_OF_EXTENSION: Readonly<Record<string, FormatName>> = {
  ".json": "json",
  ".sarif": "sarif",
  ".xml": "junit",
  ".html": "html",
};

const MOST_LISTED = 5000;

interface Flags extends RecordedFlags {
  readonly policy?: string[];
  readonly baseline?: string[];
  readonly failOn: FailOn;
  readonly format?: FormatName;
  readonly output?: string;
  readonly all?: boolean;
}

/** Throws if `--output` names this input, which is an easy mistake with the shell's completion. */
function refuseToOverwrite(input: string, output: string | undefined): void {
  if (output !== undefined && isSameFile(input, output)) throw new PdpError(`--output would overwrite ${output}`);
}

async function buildReport(paths: readonly string[], flags: Flags): Promise<AuditReport> {
  const { root, failOn, all, output } = flags;
  const folder = process.cwd();
  const policy = loadPolicy({ files: flags.policy, cwd: folder, root, caller: thisProcess() });
  const baseline = flags.baseline && loadPolicy({ files: flags.baseline, cwd: folder, root, caller: thisProcess() });
  for (const file of policyFilesOf({ policy, baseline })) refuseToOverwrite(file, output);
  printWarnings(policy);

  const listing = {
    mostListed: all ? Number.POSITIVE_INFINITY : MOST_LISTED,
    assumedFolder: ASSUMED_FOLDER,
    describe: describer(folder),
  };
  const { result, coverage } = await withCalls(
    paths,
    { ...flags, onTranscript: (file) => refuseToOverwrite(file, output) },
    (calls) => audit(calls, { policy, baseline, onProgress: tuneForLongRun, ...listing }),
  );
  return { ...result, ...coverage, failOn, folder, hasCheckout: root !== undefined };
}

function save(file: string, text: string): void {
  // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
  const existing = existsSync(file) && statSync(file);
  if (existing && !existing.isFile() && !existing.isDirectory()) writeFileSync(file, text);
  else writeAtomically(file, text);
}

async function run(paths: readonly string[], flags: Flags): Promise<void> {
  const { failOn, all = false } = flags;
  const output = flags.output === "-" ? undefined : flags.output;
  if (failOn === "loosened" && !flags.baseline) throw new PdpError("--fail-on loosened needs --baseline OLD_POLICY");

  const report = await buildReport(paths, flags);
  const format = flags.format ?? FORMAT_OF_EXTENSION[extname(output ?? "")] ?? "text";
  const options: TextOptions = { colors: colorsFor(output ? {} : process.stdout), all };
  const text = VIEWS[format](report, options);
  process.exitCode = fails(report, failOn) ? 2 : 0;
  if (output === undefined) process.stdout.write(text);
  else {
    save(output, text);
    process.stderr.write(`${headline(report)}. Wrote ${printable(output)}\n`);
  }
}

const EXAMPLES = `
Reads transcripts of Claude Code, Codex, Gemini, Copilot, Cursor and Pi, OpenCode
exports, pdp's own log, and calls as JSON lines. Nothing in them is run.

Examples:
  pdp audit ~/.claude/projects                    what would the policy have stopped?
  pdp audit ~/.codex/sessions -o audit.html       the same, as a page
  opencode export SESSION | pdp audit --root .    with this checkout as its project
  pdp audit logs --policy new.json --baseline old.json --fail-on loosened

Exit codes: 0 clean, 2 findings (see --fail-on), 1 could not run or found no calls.`;

export function register(program: Command): void {
  withRecordedOptions(program.command("audit"))
    .description("judge the tool calls recorded in agents' transcripts")
    .argument("[path...]", "transcripts or folders of them; - or nothing for standard input")
    .addOption(policyOption())
    .option("--baseline <file>", "list the verdicts that differ from this older policy's (repeatable)", collect)
    .addOption(new Option("--fail-on <what>", "what makes the exit code 2").choices(FAIL_ON).default("deny"))
    .addOption(
      new Option("--format <name>", "default: text, or as --output's extension says").choices(Object.keys(VIEWS)),
    )
    .option("-o, --output <file>", "write the report to this file")
    .option("--all", "list every finding, however many there are")
    .addHelpText("after", EXAMPLES)
    .action(run);
}
