import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { installationFolder } from "./locations";

const LASTING_NODES = ["/opt/homebrew/bin/node", "/home/linuxbrew/.linuxbrew/bin/node", "/usr/local/bin/node"];

export const isSameFile = (one: string, other: string): boolean =>
  existsSync(one) && existsSync(other) && realpathSync(one) === realpathSync(other);

/** Runs this pdp with no help from PATH. A package manager's link to Node outlasts the version it points to. */
export const ownProgram = (): [node: string, script: string] => [
  LASTING_NODES.find((link) => isSameFile(link, process.execPath)) ?? process.execPath,
  join(installationFolder(), "bin/pdp.js"),
];

export const isOnPath = (program: string): boolean =>
  (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));

export const bundleUrl = (name: string): string => pathToFileURL(join(installationFolder(), "dist", name)).href;
