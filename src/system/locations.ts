import { homedir } from "node:os";
import { basename, isAbsolute, join, resolve, sep } from "node:path";
import type { HostFolders } from "../hosts/host";
import { HOSTS } from "../hosts/registry";
import { expandHome } from "../paths/spelling";

export type ScopeName = "system" | "user" | "project";

/** Where these are left out, the process's own count. */
export type Variables = Readonly<Record<string, string | undefined>>;

/** `path.join` goes through every character, which shows at each start of the hook, so it is kept for folding `..`. */
export const below = (folder: string, names: string): string =>
  folder.includes("..")
    ? join(folder, names)
    : (folder.endsWith(sep) ? folder : folder + sep) + names.replaceAll("/", sep);

export const homeFolder = (): string => process.env.HOME || homedir();

/** The place that a variable names. A relative value would move with the agent, so it does not count. */
export function placeFrom(variable: string, home: string, env: Variables = process.env): string | undefined {
  const value = expandHome(env[variable] ?? "", home);
  return isAbsolute(value) ? resolve(value) : undefined;
}

export const configHome = (home: string, env?: Variables): string =>
  placeFrom("XDG_CONFIG_HOME", home, env) ?? below(home, ".config");

export const configFolder = (home: string, env?: Variables): string => below(configHome(home, env), "pdp");

export const stateFolder = (home: string, env?: Variables): string =>
  below(placeFrom("XDG_STATE_HOME", home, env) ?? below(home, ".local/state"), "pdp");

/** The folder of a host's settings for this user. */
export function userFolder({ user }: HostFolders, home: string, env?: Variables): string {
  const named = user.variable === undefined ? undefined : placeFrom(user.variable, home, env);
  return join(named ?? join(home, user.fromHome), user.subfolder ?? "");
}

/** The files of hosts that serve as a policy, given the folder that each host has for the scope. */
const hostPolicies = (folderOf: (folders: HostFolders) => string): string[] =>
  HOSTS.flatMap(({ folders }) => (folders.policyFile ? below(folderOf(folders), folders.policyFile) : []));

export const SYSTEM_CONFIG: string =
  process.platform === "win32" ? (process.env.ProgramData ?? "C:\\ProgramData") : "/etc";

/** Where each scope's policy may be. The first that exists serves, and a new one goes in the first. */
export const policyPlaces = (
  root: string,
  home: string,
  env?: Variables,
): Record<ScopeName, readonly [string, ...string[]]> => ({
  system: [below(SYSTEM_CONFIG, "pdp/policy.json")],
  user: [below(configFolder(home, env), "policy.json"), ...hostPolicies((folders) => userFolder(folders, home, env))],
  project: [below(root, ".pdp/policy.json"), ...hostPolicies(({ project }) => below(root, project))],
});

/** The package's folder. This module runs from `dist`, or under test from `src/system`. */
export const installationFolder = (): string => resolve(__dirname, basename(__dirname) === "dist" ? ".." : "../..");
