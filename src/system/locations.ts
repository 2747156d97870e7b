import { homedir } from "node:os";
import { basename, isAbsolute, join, resolve } from "node:path";
import { expandHome } from "../paths/spelling";

export type ScopeName = "system" | "user" | "project";

const PI_POLICY = "extensions/pi-permission-system/config.json";

export const homeFolder = (): string => process.env.HOME || homedir();

/** The place that a variable names. A relative value would move with the agent, so it does not count. */
export function placeFrom(variable: string, home: string): string | undefined {
  const value = expandHome(process.env[variable] ?? "", home);
  return isAbsolute(value) ? resolve(value) : undefined;
}

export const configHome = (home: string): string => placeFrom("XDG_CONFIG_HOME", home) ?? join(home, ".config");

export const configFolder = (home: string): string => join(configHome(home), "pdp");

export const stateFolder = (home: string): string =>
  join(placeFrom("XDG_STATE_HOME", home) ?? join(home, ".local/state"), "pdp");

export const piFolder = (home: string): string => placeFrom("PI_CODING_AGENT_DIR", home) ?? join(home, ".pi/agent");

export const SYSTEM_CONFIG: string =
  process.platform === "win32" ? (process.env.ProgramData ?? "C:\\ProgramData") : "/etc";

/** Where each scope's policy may be. The first that exists serves, and a new one goes in the first. */
export const policyPlaces = (root: string, home: string): Record<ScopeName, readonly [string, ...string[]]> => ({
  system: [join(SYSTEM_CONFIG, "pdp/policy.json")],
  user: [join(configFolder(home), "policy.json"), join(piFolder(home), PI_POLICY)],
  project: [join(root, ".pdp/policy.json"), join(root, ".pi", PI_POLICY)],
});

/** The package's folder. This module runs from `dist`, or under test from `src/system`. */
export const installationFolder = (): string => resolve(__dirname, basename(__dirname) === "dist" ? ".." : "../..");
