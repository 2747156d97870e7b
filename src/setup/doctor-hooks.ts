import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { getNodeValue, type Node } from "jsonc-parser";
import type { Host } from "../hosts/host";
import { type Installer, loadInstaller } from "../hosts/load";
import { HOSTS } from "../hosts/registry";
import {
  forPowerShell,
  forPowerShellWithoutOperator,
  forShell,
  isResident,
  ON_PATH,
  OR_BLOCK,
  withoutPathCheck,
} from "../hosts/shared/install/command";
import { isPluginText, type PluginInstaller, pluginText, readPluginSettings } from "../hosts/shared/install/plugin";
import type { SettingsInstaller } from "../hosts/shared/install/settings";
import { PdpError } from "../model/errors";
import { memberOf, parseSaved } from "../policy/load/jsonc-edit";
import type { Caller } from "../system/caller";
import { systemFolders } from "../system/host-folders";
import { bundleUrl, isSameFile, ownProgram } from "../system/installation";
import { userFolder } from "../system/locations";
import { readSaved } from "../system/saved-files";
import { asObject, asStrings, type JsonObject } from "../util/json";
import { type Diagnosis, note, problem, type Remark } from "./diagnosis";
import { type HookEntry, hookEntries, whyHostRejects } from "./hook-entries";
import { flagRemarks } from "./hook-flags";
import { type InstalledFlags, proveHook, provePlugin } from "./probes";
import { proveResident } from "./resident";

/** A file that a host reads its hooks from. */
interface HookFile {
  readonly host: Host;
  readonly file: string;
  readonly level: "system" | "user" | "project";
}

/** The machine whose hooks are examined. */
export interface HookSearch {
  readonly projects: readonly string[];
  readonly caller: Caller;
  /** The administrator's policy, if there is one. */
  readonly systemPolicy?: string;
}

const INSTALL_FLAGS = { system: " --managed", user: "", project: " --project" } as const;

const reinstall = ({ host, level }: HookFile): string => `run \`pdp install ${host.name}${INSTALL_FLAGS[level]}\``;

/** A project's files may have come with a clone, so running what they name would run a stranger's code. */
const notOwnProgram = (hookFile: HookFile): Remark =>
  problem(`not run, as the project's file names something other than this pdp: read it, then ${reinstall(hookFile)}`);

function hookFilesOf(host: Host, installer: Installer, { projects, caller }: HookSearch): HookFile[] {
  const { folders } = host;
  const names = installer.kind === "plugin" ? [installer.file] : installer.files;
  const managed = installer.kind === "settings" ? (installer.managedFile ?? []) : [];
  const within = (level: HookFile["level"], folder: string): HookFile[] =>
    names.concat(level === "system" ? managed : []).map((name) => ({ host, level, file: join(folder, name) }));
  return [
    ...systemFolders(folders).flatMap((folder) => within("system", folder)),
    ...within("user", userFolder(folders, caller)),
    ...projects.flatMap((project) => within("project", join(project, folders.project))),
  ].filter(({ file }, at, all) => all.findIndex((other) => other.file === file) === at);
}

function flagsOf(entry: HookEntry): InstalledFlags {
  const list = { type: "string", multiple: true } as const;
  const { values } = parseArgs({ args: [...entry.arguments], options: { policy: list, shell: list }, strict: false });
  return { observe: values.observe === true, policy: asStrings(values.policy), shell: asStrings(values.shell) };
}

/** The line is this installation, or the `pdp` on PATH, and holds nothing that a shell would expand. */
function isOwn({ program, arguments: flags, line }: HookEntry): boolean {
  const [first = "", second] = program;
  const [node, script] = ownProgram();
  const is = (word: string, file: string): boolean => isAbsolute(word) && isSameFile(word, file);
  const named = second === undefined ? first === ON_PATH || is(first, script) : is(first, node) && is(second, script);
  const words = [...program, ...flags];
  const spellings = [
    forShell(words),
    forShell(words) + OR_BLOCK,
    forPowerShell(words),
    forPowerShellWithoutOperator(words),
  ];
  return named && (spellings.includes(withoutPathCheck(line)) || /^[\w ./=-]*$/.test(line));
}

async function probeRemarks(
  hookFile: HookFile,
  installer: SettingsInstaller,
  entry: HookEntry,
  { home }: Caller,
): Promise<Remark[]> {
  const gone = entry.program.find((word) => isAbsolute(word) && !existsSync(word));
  if (gone) return [problem(`its program is gone (${gone}): ${reinstall(hookFile)}`)];
  if (hookFile.level === "project" && !isOwn(entry)) return [notOwnProgram(hookFile)];
  const probe = (): Remark => proveHook(installer, entry, flagsOf(entry));
  return isResident(entry) ? proveResident(probe, home) : [probe()];
}

function weaknesses(hookFile: HookFile, installer: SettingsInstaller, entries: readonly HookEntry[]): Remark[] {
  const again = reinstall(hookFile);
  const missing = installer
    .events({})
    .filter((event) => !entries.some((entry) => entry.event.toLowerCase() === event.toLowerCase()));
  const remarks = missing.map((event) => problem(`has no entry for ${event}: ${again}`));
  for (const entry of entries) {
    const setting = (key: string): unknown => memberOf(entry.node, key)?.value;
    if (!entry.matchesAll) remarks.push(problem(`its matcher leaves some tools unchecked: ${again}`));
    if (setting("async") === true) remarks.push(problem(`is async, so nothing waits for its answer: ${again}`));
    if (
      installer.failClosed &&
      !flagsOf(entry).observe &&
      setting(installer.failClosed) !== "block" &&
      setting(installer.failClosed) !== true
    ) {
      remarks.push(problem(`lacks "${installer.failClosed}", so a crash or a timeout lets the call run: ${again}`));
    }
    if (!isAbsolute(entry.program[0] ?? "")) remarks.push(note("depends on the agent's PATH"));
  }
  return remarks;
}

function settingsIn(file: string): JsonObject {
  try {
    return asObject(getNodeValue(parseSaved(readSaved(file) ?? "{}", file)));
  } catch {
    // The file's own diagnosis reports it.
    return {};
  }
}

function switchesOff(hookFile: HookFile, installer: SettingsInstaller, all: readonly HookFile[]): Remark[] {
  return all.flatMap(({ file, level }) => {
    const settings = settingsIn(file);
    const isOutranked = level === "system" && hookFile.level !== "system" && settings.allowManagedHooksOnly === true;
    const reaches = hookFile.level !== "system" || level === "system";
    const cause = isOutranked ? '"allowManagedHooksOnly" is true' : reaches && installer.switchedOff?.(settings);
    return cause ? [problem(`is switched off: ${cause} in ${file}`)] : [];
  });
}

const positionOf = (node: Node | undefined): number | undefined => node?.parent?.children?.indexOf(node);

function skippedByHost(
  { host, file, level }: HookFile,
  installer: SettingsInstaller,
  entries: readonly HookEntry[],
  caller: Caller,
): Remark[] {
  const entry = entries.find(({ event }) => event === installer.events({})[0]);
  if (!entry || level === "system") return [];
  const why = installer.whySkipped?.({
    file,
    position: [positionOf(entry.group), positionOf(entry.node)],
    userFolder: userFolder(host.folders, caller),
    readFile: readSaved,
    isSameFile,
  });
  return why ? [problem(why)] : [];
}

async function settingsRemarks(
  hookFile: HookFile,
  installer: SettingsInstaller,
  text: string,
  all: readonly HookFile[],
  search: HookSearch,
): Promise<Remark[]> {
  const { host, file } = hookFile;
  const entries = hookEntries({ installer, file, text });
  if (entries.length === 0) return [];
  const distinct = entries.filter(({ line }, at) => entries.findIndex((other) => other.line === line) === at);
  const rejected = whyHostRejects({ installer, file, text }, host.title);
  const proofs: Remark[] = [];
  for (const entry of distinct) proofs.push(...(await probeRemarks(hookFile, installer, entry, search.caller)));
  return [
    ...proofs,
    ...distinct.flatMap((entry) => flagRemarks(host, flagsOf(entry), search.systemPolicy)),
    ...(rejected ? [problem(rejected)] : []),
    ...weaknesses(hookFile, installer, entries),
    ...switchesOff(hookFile, installer, all),
    ...skippedByHost(hookFile, installer, entries, search.caller),
  ];
}

function pluginRemarks(hookFile: HookFile, installer: PluginInstaller, text: string, search: HookSearch): Remark[] {
  if (!isPluginText(text)) return [];
  const settings = readPluginSettings(text);
  const bundle = settings?.bundle.startsWith("file:///") ? fileURLToPath(settings.bundle) : undefined;
  if (!settings || (!bundle && settings.bundle !== ON_PATH))
    return [problem(`has been changed: ${reinstall(hookFile)}`)];
  if (bundle && !existsSync(bundle)) return [problem(`its program is gone (${bundle}): ${reinstall(hookFile)}`)];
  const own = pluginText(installer, { ...settings, bundle: bundle ? bundleUrl(installer.bundle) : ON_PATH });
  if (hookFile.level === "project" && text.replaceAll("\r\n", "\n").trimStart() !== own)
    return [notOwnProgram(hookFile)];
  return [
    provePlugin(installer, text, settings.options),
    ...flagRemarks(hookFile.host, settings.options, search.systemPolicy),
  ];
}

async function remarksOn(
  hookFile: HookFile,
  installer: Installer,
  all: readonly HookFile[],
  search: HookSearch,
): Promise<Remark[]> {
  try {
    const text = readSaved(hookFile.file);
    if (!text?.trim()) return [];
    return installer.kind === "plugin"
      ? pluginRemarks(hookFile, installer, text, search)
      : await settingsRemarks(hookFile, installer, text, all, search);
  } catch (error) {
    if (error instanceof PdpError) return [problem(error.message)];
    throw error;
  }
}

async function diagnoseHost(host: Host, search: HookSearch): Promise<Diagnosis[]> {
  const installer = await loadInstaller(host);
  const all = hookFilesOf(host, installer, search);
  const diagnoses: Diagnosis[] = [];
  for (const hookFile of all) {
    const found = await remarksOn(hookFile, installer, all, search);
    const remarks = [...new Map(found.map((remark) => [remark.text, remark])).values()];
    if (remarks.length > 0) diagnoses.push({ name: host.name, file: hookFile.file, remarks });
  }
  return diagnoses;
}

/** Every hook and plugin of pdp's that the hosts would find from these project folders. */
export async function diagnoseHooks(search: HookSearch): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  // One at a time, since the resident server's count of calls must show whose probe it answered.
  for (const host of HOSTS) diagnoses.push(...(await diagnoseHost(host, search)));
  return diagnoses;
}
