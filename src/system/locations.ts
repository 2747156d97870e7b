import { basename, isAbsolute, join, resolve, sep } from "node:path";
import type { HostFolders } from "../hosts/host";
import { HOSTS } from "../hosts/registry";
import type { World } from "../model/world";
import { absolute, rootInMainCheckout } from "../paths/root";
import { expandHome } from "../paths/spelling";
import type { Caller } from "./caller";
import { worldOf } from "./world";

export type ScopeName = "system" | "user" | "project" | "local";

/** What the places of a user's files depend on. */
type User = Pick<Caller, "home" | "env">;

/**
 * Like `path.join`, which is slow enough to show at each start of the hook. It is called only when there is a `..` to
 * fold.
 */
export const joinNative = (folder: string, names: string): string =>
  folder.includes("..")
    ? join(folder, names)
    : (folder.endsWith(sep) ? folder : folder + sep) + names.replaceAll("/", sep);

/** The place that a variable names. A relative value would move with the agent, so it does not count. */
export function pathFromVariable(variable: string, { home, env }: User): string | undefined {
  const value = expandHome(env[variable] ?? "", home);
  return isAbsolute(value) ? resolve(value) : undefined;
}

export const configHome = (caller: User): string =>
  pathFromVariable("XDG_CONFIG_HOME", caller) ?? joinNative(caller.home, ".config");

export const configFolder = (caller: User): string => joinNative(configHome(caller), "pdp");

export const stateFolder = (caller: User): string =>
  joinNative(pathFromVariable("XDG_STATE_HOME", caller) ?? joinNative(caller.home, ".local/state"), "pdp");

/** The resident server's files. No variable moves them, so that a user has one server whatever each host sets. */
export const residentFolder = (home: string): string => joinNative(home, ".local/state/pdp/resident");

/** The folder of a host's settings for this user. */
export function userFolder({ user }: HostFolders, caller: User): string {
  const named = user.variable === undefined ? undefined : pathFromVariable(user.variable, caller);
  return join(named ?? join(caller.home, user.fromHome), user.subfolder ?? "");
}

/** The files of hosts that serve as a policy, given the folder that each host has for the scope. */
const hostPolicies = (folderOf: (folders: HostFolders) => string): string[] =>
  HOSTS.flatMap(({ folders }) => (folders.policyFile ? joinNative(folderOf(folders), folders.policyFile) : []));

export const SYSTEM_CONFIG: string =
  process.platform === "win32" ? (process.env.ProgramData ?? "C:\\ProgramData") : "/etc";

/**
 * Where each scope's policy may be. The first that exists serves, and a new one goes in the first. A worktree with no
 * policy has its main checkout's, and shares that checkout's local file, which git does not carry over.
 */
export function policyLocations(
  root: string,
  caller: User,
  world: World = worldOf({ ...caller, cwd: root }),
): Record<ScopeName, readonly [string, ...string[]]> {
  const main = rootInMainCheckout(root, world);
  const projectLocations = (folder: string): [string, ...string[]] => [
    joinNative(folder, ".pdp/policy.json"),
    ...hostPolicies(({ project }) => joinNative(folder, project)),
  ];
  const localIn = (folder: string): string => joinNative(folder, ".pdp/policy.local.json");
  const localFolder = [main ?? root, root].find((folder) => world.entry(absolute(localIn(folder), world)));
  return {
    system: [joinNative(SYSTEM_CONFIG, "pdp/policy.json")],
    user: [joinNative(configFolder(caller), "policy.json"), ...hostPolicies((folders) => userFolder(folders, caller))],
    project: [...projectLocations(root), ...(main === undefined ? [] : projectLocations(main))],
    local: [localIn(localFolder ?? main ?? root)],
  };
}

/** The package's folder. This module runs from `dist`, or under test from `src/system`. */
export const installationFolder = (): string => resolve(__dirname, basename(__dirname) === "dist" ? ".." : "../..");
