import { existsSync } from "node:fs";
import type { Host } from "../hosts/host";
import { isSameFile } from "../system/installation";
import { policyLocations } from "../system/locations";
import { thisProcess } from "../system/this-process";
import { note, ok, problem, type Remark } from "./diagnosis";
import type { InstalledFlags } from "./probes";

/** The administrator's policy on this machine, if there is one. Neither folder has a bearing on its place. */
export const findSystemPolicy = (): string | undefined => policyLocations("/", thisProcess()).system.find(existsSync);

/** `--policy` replaces every scope, the administrator's included. */
export function systemPolicyBypass(
  { policy = [] }: InstalledFlags,
  systemPolicy: string | undefined,
): string | undefined {
  const last = policy.at(-1);
  if (last === undefined || systemPolicy === undefined) return undefined;
  if (policy.length === 1 && isSameFile(last, systemPolicy)) return undefined;
  return `--policy bypasses the system policy (${systemPolicy}): install without it`;
}

function shellRemark(host: Host, { shell = [] }: InstalledFlags): Remark {
  const shells = shell.length > 0 ? shell : host.shells({ isWindows: process.platform === "win32", env: process.env });
  const advice = shell.length === 0 && shells.length > 1 ? "; `pdp install --shell` can name one" : "";
  return ok(`reads commands as ${shells.join(" and as ")}${shell.length > 0 ? ", as --shell says" : advice}`);
}

/** What follows from an installed hook's flags: the shell that it assumes, and the policies that it leaves out. */
export function flagRemarks(host: Host, flags: InstalledFlags, systemPolicy: string | undefined): Remark[] {
  const bypass = systemPolicyBypass(flags, systemPolicy);
  const replaced = flags.policy?.length ? [note("uses --policy, in the place of the policies above")] : [];
  return [shellRemark(host, flags), ...(bypass ? [problem(bypass)] : replaced)];
}
