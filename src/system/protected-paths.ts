import { HOST_FOLDERS, type HostFolders, systemFolders } from "./host-folders";
import { configFolder, installationFolder, placeFrom, policyPlaces, SYSTEM_CONFIG, stateFolder } from "./locations";

// This runs at every start of the hook, where `path.join` on so many names shows in the profile.
const within = (folder: string, names: readonly string[]): string[] =>
  names.map((name) => (folder.endsWith("/") ? folder + name : `${folder}/${name}`));

const hostPaths = (host: HostFolders, projects: readonly string[], home: string): string[] => [
  ...systemFolders(host),
  ...within(host.user(home), host.hookFiles),
  ...(host.variables ?? []).flatMap((variable) => placeFrom(variable, home) ?? []),
  ...projects.flatMap((project) =>
    within(project, [...within(host.project, host.hookFiles), ...(host.projectFiles ?? [])]),
  ),
];

/** Everything that decides whether pdp runs and what it answers. Some hosts read settings at `cwd`, not the root. */
export function protectedPaths(root: string, cwd: string, home: string): string[] {
  const projects = root === cwd ? [root] : [root, cwd];
  return [
    ...Object.values(policyPlaces(root, home)).flat(),
    ...within(root, [".pdp"]),
    ...within(SYSTEM_CONFIG, ["pdp"]),
    configFolder(home),
    stateFolder(home),
    ...within(installationFolder(), ["bin", "dist", "package.json"]),
    process.execPath,
    ...Object.values(HOST_FOLDERS).flatMap((host) => hostPaths(host, projects, home)),
  ];
}
