// Finds the file in which pdp is installed for a host, and tells whether it is there.

import { join } from "node:path";
import type { Host, HostName } from "../hosts/host";
import { type Installer, loadInstaller } from "../hosts/load";
import { hostNamed } from "../hosts/registry";
import { isResident } from "../hosts/shared/install/command";
import { isPluginText } from "../hosts/shared/install/plugin";
import { PdpError } from "../model/errors";
import { projectRoot } from "../system/discovery";
import { systemFolders } from "../system/host-folders";
import { userFolder } from "../system/locations";
import { readSaved } from "../system/saved-files";
import { thisProcess } from "../system/this-process";
import { hookEntries, withoutEntries } from "./hook-entries";

/** Whose settings are meant. With neither, they are the user's. */
export interface InstallLevel {
  readonly project?: boolean;
  readonly managed?: boolean;
}

/** The file in which pdp is installed for a host. */
export interface InstallTarget {
  readonly host: Host;
  readonly installer: Installer;
  readonly file: string;
}

function managedFile(host: Host, installer: Installer): string {
  const [folder] = systemFolders(host.folders);
  if (folder && installer.kind === "settings" && installer.managedFile) return join(folder, installer.managedFile);
  throw new PdpError(`${host.title} has no managed settings that pdp can use: install it for each user instead`);
}

export async function targetFor(name: HostName, { project, managed }: InstallLevel): Promise<InstallTarget> {
  const host = hostNamed(name);
  const installer = await loadInstaller(host);
  if (managed) return { host, installer, file: managedFile(host, installer) };
  const folder = project
    ? join(projectRoot({ cwd: process.cwd(), caller: thisProcess() }), host.folders.project)
    : userFolder(host.folders, thisProcess());
  return { host, installer, file: join(folder, installer.kind === "plugin" ? installer.file : installer.files[0]) };
}

export const hasResidentHook = ({ installer, file }: InstallTarget, text: string | undefined): boolean =>
  installer.kind === "settings" &&
  text !== undefined &&
  text.trim() !== "" &&
  hookEntries({ installer, file, text }).some(isResident);

/** What is left of the file without pdp; undefined when that is nothing worth keeping. */
export function textWithoutHook({ installer, file }: InstallTarget, text: string): string | undefined {
  if (installer.kind === "plugin") return isPluginText(text) ? undefined : text;
  const left = text.trim() ? withoutEntries({ installer, file, text }) : text;
  const isOwnFile = file.endsWith("pdp.json") && left.replace(/\s/g, "") === JSON.stringify(installer.required);
  return isOwnFile ? undefined : left;
}

/** Whether the user's or this project's settings for the host run pdp. */
export async function isInstalled(name: HostName): Promise<boolean> {
  const targets = await Promise.all([false, true].map((project) => targetFor(name, { project })));
  return targets.some((target) => {
    try {
      const text = readSaved(target.file);
      return text !== undefined && textWithoutHook(target, text) !== text;
    } catch {
      // Settings that cannot be read run no hook, and an install will say why.
      return false;
    }
  });
}
