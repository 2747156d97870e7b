import { join } from "node:path";
import { Argument, type Command, Option } from "commander";
import { HOST_NAMES, type HostName } from "../hosts/host";
import { INSTALLABLE, isPluginHost } from "../hosts/install";
import { type HookOptions, hookArguments } from "../hosts/install/command";
import { isPluginText, type PluginHost, pluginText } from "../hosts/install/plugin-hosts";
import { entriesFor, type SettingsHost } from "../hosts/install/settings-hosts";
import { ON_ASK } from "../hosts/reply";
import { PdpError } from "../model/errors";
import { hookEntries, rejection, withEntries, withoutEntries } from "../setup/hook-entries";
import { projectRoot } from "../system/discovery";
import { writeAtomically } from "../system/files";
import { HOST_FOLDERS } from "../system/host-folders";
import { bundleUrl, ownProgram } from "../system/installation";
import { homeFolder } from "../system/locations";
import { readSaved, removeFile } from "../system/saved-files";
import { printable } from "../util/printable";
import { policyOption, storablePolicy, warn } from "./shared/options";
import { say, shown } from "./shared/output";

interface Options extends HookOptions {
  readonly project?: boolean;
  readonly dryRun?: boolean;
}

function fileFor(name: HostName, project: boolean | undefined): string {
  const host = INSTALLABLE[name];
  const folders = HOST_FOLDERS[name];
  const folder = project ? join(projectRoot({ cwd: process.cwd() }), folders.project) : folders.user(homeFolder());
  return join(folder, isPluginHost(host) ? host.file : host.files[0]);
}

function installedPlugin(host: PluginHost, file: string, text: string | undefined, options: HookOptions): string {
  if (text !== undefined && !isPluginText(text))
    throw new PdpError(`${file} was not written by pdp: move it away first`);
  return pluginText(host, { bundle: bundleUrl(host.bundle), options });
}

function installedSettings(host: SettingsHost, file: string, text: string | undefined, options: HookOptions): string {
  const settings = { host, file, text: text?.trim() ? text : "{}\n" };
  const kept = [...hookArguments(options), ...Object.values(host.eventFlags ?? {}).flat()];
  const dropped = hookEntries(settings)[0]?.arguments.filter((word) => !kept.includes(word)) ?? [];
  if (dropped.length > 0) warn(`the hook had "${dropped.join(" ")}", which this install does not repeat`);
  const rejected = rejection(settings);
  if (rejected) warn(`${shown(file)}: ${rejected}`);
  return withEntries(settings, entriesFor(host, ownProgram(), options, process.platform === "win32"));
}

function install(name: HostName, given: Options): void {
  const host = INSTALLABLE[name];
  const options = { ...given, policy: given.policy?.map(storablePolicy) };
  const file = fileFor(name, options.project);
  const before = readSaved(file);
  const after = isPluginHost(host)
    ? installedPlugin(host, file, before, options)
    : installedSettings(host, file, before, options);
  if (options.grant && (isPluginHost(host) || !host.grants)) warn(`--grant changes nothing in ${host.title}`);

  if (after === before) say(`pdp is already installed for ${host.title} in ${shown(file)}.`);
  else if (options.dryRun) preview(file, after);
  else {
    writeAtomically(file, after);
    say(`Installed pdp for ${host.title} in ${shown(file)}.`);
    if (options.observe) say("It only observes: nothing is blocked, and `pdp log` shows what would have been.");
    if (options.project) say("The file names paths of this machine: others who use it need their own `pdp install`.");
    say(`${host.remaining(options.project === true)} Then run \`pdp doctor\`.`);
  }
}

function preview(file: string, text: string | undefined): void {
  say(text === undefined ? `Would remove ${shown(file)}.` : `Would write ${shown(file)}:`);
  for (const line of text?.trim().split(/\r?\n/) ?? [])
    process.stdout.write(`${line.split("\t").map(printable).join("\t")}\n`);
}

/** What is left of the file without pdp; undefined when that is nothing worth keeping. */
function uninstalled(name: HostName, file: string, text: string): string | undefined {
  const host = INSTALLABLE[name];
  if (isPluginHost(host)) return isPluginText(text) ? undefined : text;
  const left = text.trim() ? withoutEntries({ host, file, text }) : text;
  const isOwnFile = file.endsWith("pdp.json") && left.replace(/\s/g, "") === JSON.stringify(host.required);
  return isOwnFile ? undefined : left;
}

function uninstall(name: HostName, { project, dryRun }: Options): void {
  const { title } = INSTALLABLE[name];
  const file = fileFor(name, project);
  const before = readSaved(file);
  const after = before === undefined ? undefined : uninstalled(name, file, before);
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
