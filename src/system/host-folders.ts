import { join } from "node:path";
import type { HostFolders } from "../hosts/host";
import { SYSTEM_CONFIG } from "./locations";

/** The folders in which an administrator keeps a host's settings on this machine, the usual one first. */
export function systemFolders({ system }: HostFolders): string[] {
  if (!system) return [];
  const { linux, elsewhere } = system;
  if (process.platform === "darwin") {
    const folders = [join("/Library/Application Support", elsewhere), join("/etc", linux)];
    return system.inEtcOnMac ? folders.reverse() : folders;
  }
  if (process.platform !== "win32") return [join(SYSTEM_CONFIG, linux)];
  const programFiles = system.inProgramFiles ? [join(process.env.ProgramFiles ?? "C:\\Program Files", elsewhere)] : [];
  return [...programFiles, join(SYSTEM_CONFIG, elsewhere), join(SYSTEM_CONFIG, linux)];
}
