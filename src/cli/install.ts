import { chmodSync } from "node:fs";
import { isAbsolute } from "node:path";
import { Argument, type Command, Option } from "commander";
import type { HostName } from "../hosts/host";
import { HOST_NAMES } from "../hosts/registry";
import { ON_ASK } from "../hosts/reply";
import { type HookOptions, hookArguments, ON_PATH } from "../hosts/shared/install/command";
import { isPluginText, pluginText } from "../hosts/shared/install/plugin";
import { entriesFor, portableEntriesFor } from "../hosts/shared/install/settings";
import { PdpError } from "../model/errors";
import { inside } from "../paths/spelling";
import { hookEntries, whyHostRejects, withEntries } from "../setup/hook-entries";
import { findSystemPolicy, systemPolicyBypass } from "../setup/hook-flags";
import {
  hasResidentHook,
  type InstallLevel,
  type InstallTarget,
  targetFor,
  textWithoutHook,
} from "../setup/install-target";
import { clientProgram, whyClientCannotRun } from "../setup/resident";
import { bundleUrl, isOnPath, ownProgram } from "../system/installation";
import { stopServer } from "../system/resident/control";
import { readSaved, removeFile, writeAtomically } from "../system/saved-files";
import { thisProcess } from "../system/this-process";
import { printable } from "../util/printable";
import { policyOption, shellOption, storablePolicy } from "./shared/options";
import { displayFile, say, warn } from "./shared/output";

interface Options extends HookOptions, InstallLevel {
  readonly resident?: boolean;
  readonly dryRun?: boolean;
}

/** The file's text with pdp in it. `text` is undefined when there is no file yet. */
function textWithHook({ host, installer, file }: InstallTarget, text: string | undefined, options: Options): string {
  if (installer.kind === "plugin") {
    if (text !== undefined && !isPluginText(text))
      throw new PdpError(`${file} was not written by pdp: move it away first`);
    return pluginText(installer, { bundle: options.project ? ON_PATH : bundleUrl(installer.bundle), options });
  }
  const settings = { installer, file, text: text?.trim() ? text : "{}\n" };
  const kept = [...hookArguments(options), ...Object.values(installer.eventFlags ?? {}).flat()];
  const dropped = hookEntries(settings)[0]?.arguments.filter((word) => !kept.includes(word)) ?? [];
  if (dropped.length > 0) warn(`the hook had "${dropped.join(" ")}", which this install does not repeat`);
  const rejected = whyHostRejects(settings, host.title);
  if (rejected) warn(`${displayFile(file)}: ${rejected}`);
  const windows = process.platform === "win32";
  const entries = options.project
    ? portableEntriesFor(installer, options, windows)
    : entriesFor(installer, options.resident ? clientProgram() : ownProgram(), options, windows);
  return withEntries(settings, entries);
}

/** What would keep a hook that others share from working, for them or here. */
function warnOfSharing({ project, managed, policy = [] }: Options): void {
  if (project && !isOnPath(ON_PATH))
    warn("the entry runs the pdp on PATH, and there is none here: install it globally");
  if (project && policy.some(isAbsolute)) warn("--policy names a file of this machine: use .pdp/policy.json instead");
  const personal = managed && ownProgram().find((path) => inside(thisProcess().home, path));
  if (personal)
    warn(
      `${personal} is in a home folder: install pdp and Node where all users can run them, and none can change them`,
    );
}

/** Why `--resident` does not apply, if it does not. */
async function whyNotResident(
  { host, installer }: InstallTarget,
  { project, managed }: Options,
): Promise<string | undefined> {
  if (installer.kind === "plugin") return `${host.title} already keeps pdp loaded in its own process`;
  if (project)
    return "a project's settings are shared, and it needs this machine's paths; install it without --project";
  if (managed) return "each user would run the server that answers for the administrator's hook";
  return whyClientCannotRun();
}

export async function install(name: HostName, given: Options): Promise<void> {
  const target = await targetFor(name, given);
  const obstacle = given.resident ? await whyNotResident(target, given) : undefined;
  const options = { ...given, policy: given.policy?.map(storablePolicy), resident: given.resident && !obstacle };
  const { host, installer, file } = target;
  const before = readSaved(file);
  const after = textWithHook(target, before, options);
  if (options.grant && (installer.kind === "plugin" || !installer.grants))
    warn(`--grant changes nothing in ${host.title}`);
  const bypass = systemPolicyBypass(options, findSystemPolicy());
  if (bypass) warn(bypass);
  warnOfSharing(options);
  if (obstacle)
    warn(
      `the ${installer.kind === "plugin" ? "plugin" : "one-shot hook"} is used instead of the resident hook: ${obstacle}`,
    );
  const dropsResident = !options.resident && hasResidentHook(target, before);
  if (dropsResident && !given.resident) warn('the hook had "--resident", which this install does not repeat');

  if (after === before) say(`pdp is already installed for ${host.title} in ${displayFile(file)}.`);
  else if (options.dryRun) preview(file, after);
  else {
    writeAtomically(file, after);
    // Every user's agent has to read it, whatever the administrator's umask.
    if (options.managed && before === undefined) chmodSync(file, 0o644);
    say(`Installed pdp for ${host.title} in ${displayFile(file)}.`);
    if (dropsResident) await stopServer(thisProcess().home);
    if (options.resident) say("The first tool call starts a server, which answers the later ones and exits when idle.");
    if (options.observe) say("It only observes: nothing is blocked, and `pdp log` shows what would have been.");
    if (options.project) say("Commit the file. It runs the pdp on each machine's PATH.");
    const nextSteps = options.managed
      ? `It holds for every user once ${host.title} restarts.`
      : installer.nextSteps(options.project === true);
    say(`${nextSteps} Then run \`pdp doctor\`.`);
  }
}

function preview(file: string, text: string | undefined): void {
  say(text === undefined ? `Would remove ${displayFile(file)}.` : `Would write ${displayFile(file)}:`);
  for (const line of text?.trim().split(/\r?\n/) ?? [])
    process.stdout.write(`${line.split("\t").map(printable).join("\t")}\n`);
}

async function uninstall(name: HostName, options: Options): Promise<void> {
  const target = await targetFor(name, options);
  const { file } = target;
  const { title } = target.host;
  const before = readSaved(file);
  const after = before === undefined ? undefined : textWithoutHook(target, before);
  if (after === before) say(`pdp is not installed for ${title} in ${displayFile(file)}.`);
  else if (options.dryRun) preview(file, after);
  else {
    if (after === undefined) removeFile(file);
    else writeAtomically(file, after);
    // If another host still has the resident hook, its next call starts a server again.
    if (hasResidentHook(target, before)) await stopServer(thisProcess().home);
    say(`Removed pdp for ${title} from ${displayFile(file)}.`);
  }
}

const hostCommand = (program: Command, name: string): Command =>
  program
    .command(name)
    .addArgument(new Argument("<host>", "the agent").choices(HOST_NAMES))
    .option("--project", "in this project's settings, instead of yours")
    .addOption(new Option("--managed", "in the administrator's settings, for every user").conflicts("project"))
    .option("--dry-run", "show the result and change nothing");

export function register(program: Command): void {
  hostCommand(program, "install")
    .description("put pdp in front of an agent's tool calls")
    .option("--resident", "answer from a server that stays running, several times faster")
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
  pdp install claude --resident          the same, without starting Node for each call
  pdp install codex --project --dry-run  see what would be written for this project
  sudo pdp install claude --managed      guard it for every user of this machine
  pdp install gemini --observe           log for a while; install again without it to enforce`,
    )
    .action(install);

  hostCommand(program, "uninstall")
    .description("take pdp out of an agent's settings, leaving the rest")
    .addHelpText("after", "\nExamples:\n  pdp uninstall claude\n  pdp uninstall cursor --project")
    .action(uninstall);

  // For the plugins that `--project` writes.
  program.command("bundle-url <name>", { hidden: true }).action((name: string) => say(bundleUrl(name)));
}
