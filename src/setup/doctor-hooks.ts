import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { getNodeValue } from "jsonc-parser";
import { HOST_NAMES, type HostName } from "../hosts/host";
import { INSTALLABLE, isPluginHost } from "../hosts/install";
import { forPowerShell, forShell, OR_BLOCK } from "../hosts/install/command";
import { isPluginText, type PluginHost, pluginText, readPluginSettings } from "../hosts/install/plugin-hosts";
import type { SettingsHost } from "../hosts/install/settings-hosts";
import { PdpError } from "../model/errors";
import { memberOf, parseSaved } from "../policy/load/jsonc-edit";
import { HOST_FOLDERS, systemFolders } from "../system/host-folders";
import { bundleUrl, isSameFile, ownProgram } from "../system/installation";
import { readSaved } from "../system/saved-files";
import { asObject, asStrings, type JsonObject } from "../util/json";
import { codexRemarks } from "./codex-trust";
import { type Diagnosis, note, problem, type Remark } from "./diagnosis";
import { type HookEntry, hookEntries, rejection } from "./hook-entries";
import { type Flags, proveHook, provePlugin } from "./probes";

/** A file that a host reads its hooks from. */
interface Candidate {
  readonly name: HostName;
  readonly file: string;
  readonly level: "system" | "user" | "project";
}

const reinstall = ({ name, level }: Candidate): string =>
  `run \`pdp install ${name}${level === "project" ? " --project" : ""}\``;

/** A project's files may have come with a clone, so running what they name would run a stranger's code. */
const foreign = (candidate: Candidate): Remark =>
  problem(`not run, as the project's file names something other than this pdp: read it, then ${reinstall(candidate)}`);

function candidatesOf(name: HostName, projects: readonly string[], home: string): Candidate[] {
  const host = INSTALLABLE[name];
  const folders = HOST_FOLDERS[name];
  const within = (level: Candidate["level"], folder: string): Candidate[] =>
    (isPluginHost(host) ? [host.file] : host.files).map((file) => ({ name, level, file: join(folder, file) }));
  return [
    ...systemFolders(folders).flatMap((folder) => within("system", folder)),
    ...within("user", folders.user(home)),
    ...projects.flatMap((project) => within("project", join(project, folders.project))),
  ].filter(({ file }, at, all) => all.findIndex((other) => other.file === file) === at);
}

function flagsOf(entry: HookEntry): Flags & { readonly grant: boolean } {
  const options = { policy: { type: "string", multiple: true } } as const;
  const { values } = parseArgs({ args: [...entry.arguments], options, strict: false });
  return { observe: values.observe === true, grant: values.grant === true, policy: asStrings(values.policy) };
}

/** The line is this installation, or the `pdp` on PATH, and holds nothing that a shell would expand. */
function isOwn({ program, arguments: flags, line }: HookEntry): boolean {
  const [first = "", second] = program;
  const [node, script] = ownProgram();
  const is = (word: string, file: string): boolean => isAbsolute(word) && isSameFile(word, file);
  const named = second === undefined ? first === "pdp" || is(first, script) : is(first, node) && is(second, script);
  const words = [...program, ...flags];
  const spellings = [forShell(words), forShell(words) + OR_BLOCK, forPowerShell(words)];
  return named && (spellings.includes(line) || /^[\w ./=-]*$/.test(line));
}

function proof(candidate: Candidate, host: SettingsHost, entry: HookEntry): Remark {
  const gone = entry.program.find((word) => isAbsolute(word) && !existsSync(word));
  if (gone) return problem(`its program is gone (${gone}): ${reinstall(candidate)}`);
  if (candidate.level === "project" && !isOwn(entry)) return foreign(candidate);
  return proveHook(host, entry.line, flagsOf(entry));
}

function weaknesses(candidate: Candidate, host: SettingsHost, entries: readonly HookEntry[]): Remark[] {
  const again = reinstall(candidate);
  const missing = host
    .events({})
    .filter((event) => !entries.some((entry) => entry.event.toLowerCase() === event.toLowerCase()));
  const remarks = missing.map((event) => problem(`has no entry for ${event}: ${again}`));
  for (const entry of entries) {
    const setting = (key: string): unknown => memberOf(entry.node, key)?.value;
    if (!entry.matchesAll) remarks.push(problem(`its matcher leaves some tools unchecked: ${again}`));
    if (setting("async") === true) remarks.push(problem(`is async, so nothing waits for its answer: ${again}`));
    if (
      host.failClosed &&
      !flagsOf(entry).observe &&
      setting(host.failClosed) !== "block" &&
      setting(host.failClosed) !== true
    ) {
      remarks.push(problem(`lacks "${host.failClosed}", so a crash or a timeout lets the call run: ${again}`));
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

function switchesOff(candidate: Candidate, host: SettingsHost, all: readonly Candidate[]): Remark[] {
  return all.flatMap(({ file, level }) => {
    const settings = settingsIn(file);
    const isOutranked = level === "system" && candidate.level !== "system" && settings.allowManagedHooksOnly === true;
    const reaches = candidate.level !== "system" || level === "system";
    const cause = isOutranked ? '"allowManagedHooksOnly" is true' : reaches && host.switchedOff?.(settings);
    return cause ? [problem(`is switched off: ${cause} in ${file}`)] : [];
  });
}

function settingsRemarks(
  candidate: Candidate,
  host: SettingsHost,
  text: string,
  all: readonly Candidate[],
  home: string,
): Remark[] {
  const { name, file } = candidate;
  const entries = hookEntries({ host, file, text });
  const distinct = entries.filter(({ line }, at) => entries.findIndex((other) => other.line === line) === at);
  const first = entries.find(({ event }) => event === host.events({})[0]);
  if (entries.length === 0) return [];
  const rejected = rejection({ host, file, text });
  return [
    ...distinct.map((entry) => proof(candidate, host, entry)),
    ...(rejected ? [problem(rejected)] : []),
    ...weaknesses(candidate, host, entries),
    ...switchesOff(candidate, host, all),
    ...(name === "codex" && first && candidate.level !== "system" ? codexRemarks(file, first, home) : []),
  ];
}

function pluginRemarks(candidate: Candidate, host: PluginHost, text: string): Remark[] {
  if (!isPluginText(text)) return [];
  const settings = readPluginSettings(text);
  if (!settings?.bundle.startsWith("file:///")) return [problem(`has been changed: ${reinstall(candidate)}`)];
  const bundle = fileURLToPath(settings.bundle);
  if (!existsSync(bundle)) return [problem(`its program is gone (${bundle}): ${reinstall(candidate)}`)];
  const own = pluginText(host, { bundle: bundleUrl(host.bundle), options: settings.options });
  if (candidate.level === "project" && text.replaceAll("\r\n", "\n").trimStart() !== own) return [foreign(candidate)];
  return [provePlugin(host, text, settings.options)];
}

function remarksOn(candidate: Candidate, all: readonly Candidate[], home: string): Remark[] {
  const host = INSTALLABLE[candidate.name];
  try {
    const text = readSaved(candidate.file);
    if (!text?.trim()) return [];
    return isPluginHost(host)
      ? pluginRemarks(candidate, host, text)
      : settingsRemarks(candidate, host, text, all, home);
  } catch (error) {
    if (error instanceof PdpError) return [problem(error.message)];
    throw error;
  }
}

/** Every hook and plugin of pdp's that the hosts would find from these project folders. */
export function diagnoseHooks(projects: readonly string[], home: string): Diagnosis[] {
  return HOST_NAMES.flatMap((name) => {
    const all = candidatesOf(name, projects, home);
    return all.flatMap((candidate) => {
      const remarks = [...new Map(remarksOn(candidate, all, home).map((remark) => [remark.text, remark])).values()];
      return remarks.length > 0 ? [{ name, file: candidate.file, remarks }] : [];
    });
  });
}
