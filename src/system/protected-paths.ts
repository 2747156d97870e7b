import type { HostFolders } from "../hosts/host";
import { HOSTS } from "../hosts/registry";
import { ANY_FOLDER } from "../model/policy";
import type { World } from "../model/world";
import { rootsInOtherWorktrees } from "../paths/root";
import { virtualWorld } from "../paths/virtual-world";
import type { Caller } from "./caller";
import { systemFolders } from "./host-folders";
import {
  configFolder,
  installationFolder,
  joinNative,
  pathFromVariable,
  policyLocations,
  residentFolder,
  SYSTEM_CONFIG,
  stateFolder,
  userFolder,
} from "./locations";

const within = (folder: string, names: readonly string[]): string[] => names.map((name) => joinNative(folder, name));

const hostPaths = (host: HostFolders, projects: readonly string[], caller: Caller): string[] => [
  ...systemFolders(host),
  ...(host.protectedInAnyProject ?? []).map((file) => `${ANY_FOLDER}/${host.project}/${file}`),
  ...within(userFolder(host, caller), host.hookFiles),
  ...(host.variables ?? []).flatMap((variable) => pathFromVariable(variable, caller) ?? []),
  ...projects.flatMap((project) =>
    within(project, [...within(host.project, host.hookFiles), ...(host.projectFiles ?? [])]),
  ),
];

/** Policies, state and hook settings. Some hosts read settings at `cwd`, not the root. */
function settingsPaths(root: string, cwd: string, caller: Caller, world: World): string[] {
  const roots = [root, ...rootsInOtherWorktrees(root, world)];
  const projects = root === cwd ? roots : [...roots, cwd];
  return [
    ...roots.flatMap((folder) => [
      ...Object.values(policyLocations(folder, caller, world)).flat(),
      joinNative(folder, ".pdp"),
    ]),
    ...within(SYSTEM_CONFIG, ["pdp"]),
    configFolder(caller),
    stateFolder(caller),
    residentFolder(caller.home),
    ...HOSTS.flatMap(({ folders }) => hostPaths(folders, projects, caller)),
  ];
}

/** Everything on this machine that decides whether pdp runs and what it answers. */
export const protectedPaths = (root: string, cwd: string, caller: Caller, world: World): string[] => [
  ...settingsPaths(root, cwd, caller, world),
  ...within(installationFolder(), ["bin", "dist", "package.json"]),
  process.execPath,
];

// A recorded folder may be of another platform, which `node:path` would misread, so it is filled in afterwards.
const ANY_ROOT = "/any-root";
const ANY_HOME = "/any-home";
let templates: readonly string[] | undefined;

/** What self-protection covers on any machine: this one's variables and installation say nothing about another's. */
export function usualProtectedPaths(root: string, home: string): string[] {
  templates ??= settingsPaths(
    ANY_ROOT,
    ANY_ROOT,
    { cwd: ANY_ROOT, env: {}, home: ANY_HOME },
    virtualWorld({ home: ANY_HOME }),
  );
  return templates.map((path) => path.replace(ANY_ROOT, () => root).replace(ANY_HOME, () => home));
}
