import { join } from "node:path";
import { Argument, type Command, Option } from "commander";
import type { Host, HostName } from "../hosts/host";
import { type Installer, loadInstaller } from "../hosts/load";
import { HOST_NAMES, hostNamed } from "../hosts/registry";
import { ON_ASK } from "../hosts/reply";
import { type HookOptions, hookArguments } from "../hosts/shared/install/command";
import { isPluginText, pluginText } from "../hosts/shared/install/plugin";
import { entriesFor } from "../hosts/shared/install/settings";
import { PdpError } from "../model/errors";
import { hookEntries, rejection, withEntries, withoutEntries } from "../setup/hook-entries";
import { findSystemPolicy, systemPolicyBypass } from "../setup/hook-flags";
import { projectRoot } from "../system/discovery";
import { writeAtomically } from "../system/files";
import { bundleUrl, ownProgram } from "../system/installation";
import { homeFolder, userFolder } from "../system/locations";
import { readSaved, removeFile } from "../system/saved-files";
import { printable } from "../util/printable";
import { policyOption, shellOption, storablePolicy, warn } from "./shared/options";
import { say, shown } from "./shared/output";

interface Options extends HookOptions {
  readonly project?: boolean;
  readonly dryRun?: boolean;
}

/** The file in which pdp is installed for a host. */
interface Target {
  readonly host: Host;
  readonly installer: Installer;
  readonly file: string;
}

async function targetFor(name: HostName, project: boolean | undefined): Promise<Target> {
  const host = hostNamed(name);
  const installer = await loadInstaller(host);
  const folder = project
    ? join(projectRoot({ cwd: process.cwd() }), host.folders.project)
    : userFolder(host.folders, homeFolder());
  return { host, installer, file: join(folder, installer.kind === "plugin" ? installer.file : installer.files[0]) };
}

/** The file's text with pdp in it. `text` is undefined when there is no file yet. */
function installed({ host, installer, file }: Target, text: string | undefined, options: HookOptions): string {
  if (installer.kind === "plugin") {
    if (text !== undefined && !isPluginText(text))
      throw new PdpError(`${file} was not written by pdp: move it away first`);
    return pluginText(installer, { bundle: bundleUrl(installer.bundle), options });
  }
  const settings = { installer, file, text: text?.trim() ? text : "{}\n" };
  const kept = [...hookArguments(options), ...Object.values(installer.eventFlags ?? {}).flat()];
  const dropped = hookEntries(settings)[0]?.arguments.filter((word) => !kept.includes(word)) ?? [];
  if (dropped.length > 0) warn(`the hook had "${dropped.join(" ")}", which this install does not repeat`);
  const rejected = rejection(settings, host.title);
  if (rejected) warn(`${shown(file)}: ${rejected}`);
  return withEntries(settings, entriesFor(installer, ownProgram(), options, process.platform === "win32"));
}

async function install(name: HostName, given: Options): Promise<void> {
  const options = { ...given, policy: given.policy?.map(storablePolicy) };
  const target = await targetFor(name, options.project);
  const { host, installer, file } = target;
  const before = readSaved(file);
  const after = installed(target, before, options);
  if (options.grant && (installer.kind === "plugin" || !installer.grants))
    warn(`--grant changes nothing in ${host.title}`);
  const bypass = systemPolicyBypass(options, findSystemPolicy());
  if (bypass) warn(bypass);

  if (after === before) say(`pdp is already installed for ${host.title} in ${shown(file)}.`);
  else if (options.dryRun) preview(file, after);
  else {
    writeAtomically(file, after);
    say(`Installed pdp for ${host.title} in ${shown(file)}.`);
    if (options.observe) say("It only observes: nothing is blocked, and `pdp log` shows what would have been.");
    if (options.project) say("The file names paths of this machine: others who use it need their own `pdp install`.");
    say(`${installer.nextSteps(options.project === true)} Then run \`pdp doctor\`.`);
  }
}

function preview(file: string, text: string | undefined): void {
  say(text === undefined ? `Would remove ${shown(file)}.` : `Would write ${shown(file)}:`);
  for (const line of text?.trim().split(/\r?\n/) ?? [])
    process.stdout.write(`${line.split("\t").map(printable).join("\t")}\n`);
}

/** What is left of the file without pdp; undefined when that is nothing worth keeping. */
function uninstalled({ installer, file }: Target, text: string): string | undefined {
  if (installer.kind === "plugin") return isPluginText(text) ? undefined : text;
  const left = text.trim() ? withoutEntries({ installer, file, text }) : text;
  const isOwnFile = file.endsWith("pdp.json") && left.replace(/\s/g, "") === JSON.stringify(installer.required);
  return isOwnFile ? undefined : left;
}

async function uninstall(name: HostName, { project, dryRun }: Options): Promise<void> {
  const target = await targetFor(name, project);
  const { file } = target;
  const { title } = target.host;
  const before = readSaved(file);
  const after = before === undefined ? undefined : uninstalled(target, before);
  if (after === before) say(`pdp is not installed for ${title} in ${shown(file)}.`);
  else if (dryRun) preview(file, after);
  else {
    if (after === undefined) removeFile(file);
    else writeAtomically(file, after);
    say(`Removed pdp for ${title} from ${shown(file)}.`);
  }
}

const hostCommand = (program: Command, name: string): Command =>
  program
    .command(name)
    .addArgument(new Argument("<host>", "the agent").choices(HOST_NAMES))
    .option("--project", "in this project's settings, instead of yours")
    .option("--dry-run", "show the result and change nothing");

export function register(program: Command): void {
  hostCommand(program, "install")
    .description("put pdp in front of an agent's tool calls")
    .option("--grant", "let an allow skip the agent's own prompt")
    .option("--observe", "decide and log, but never block")
    .addOption(new Option("--on-ask <action>", "what an ask becomes").choices(ON_ASK))
    .addOption(policyOption())
    .addOption(shellOption("the shell that the agent runs commands in, when pdp would assume another"))
    .addHelpText(
      "after",
      `
Examples:
  pdp install claude                     guard Claude Code in every project
  pdp install codex --project --dry-run  see what would be written for this project
  pdp install gemini --observe           log for a while; install again without it to enforce`,
    )
    .action(install);

  hostCommand(program, "uninstall")
    .description("take pdp out of an agent's settings, leaving the rest")
    .addHelpText("after", "\nExamples:\n  pdp uninstall claude\n  pdp uninstall cursor --project")
    .action(uninstall);
}
