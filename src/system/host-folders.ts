import { join } from "node:path";
import type { HostFolders } from "../hosts/host";
import { SYSTEM_CONFIG } from "./locations";

/** The folders in which an administrator keeps a host's settings on this machine. */
export function systemFolders({ system }: HostFolders): string[] {
  if (!system) return [];
  const { linux, elsewhere } = system;
  if (process.platform === "darwin") return [join("/Library/Application Support", elsewhere), join("/etc", linux)];
  return (process.platform === "win32" ? [linux, elsewhere] : [linux]).map((name) => join(SYSTEM_CONFIG, name));
}
