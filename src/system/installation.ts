import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { installationFolder } from "./locations";

const STABLE_NODE_LINKS = ["/opt/homebrew/bin/node", "/home/linuxbrew/.linuxbrew/bin/node", "/usr/local/bin/node"];

export const isSameFile = (one: string, other: string): boolean =>
  existsSync(one) && existsSync(other) && realpathSync(one) === realpathSync(other);

/**
 * The words that run this pdp without PATH. A package manager's link to Node is preferred, since it survives an
 * upgrade.
 */
export const ownProgram = (): [node: string, script: string] => [
  STABLE_NODE_LINKS.find((link) => isSameFile(link, process.execPath)) ?? process.execPath,
  join(installationFolder(), "bin/pdp.js"),
];

export const isOnPath = (program: string): boolean =>
  (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));

export const bundleUrl = (name: string): string => pathToFileURL(join(installationFolder(), "dist", name)).href;
