import { homedir } from "node:os";
import { basename, isAbsolute, join, resolve } from "node:path";
import { expandHome } from "../paths/spelling";

export type ScopeName = "system" | "user" | "project";

/** Where these are left out, the process's own count. */
export type Variables = Readonly<Record<string, string | undefined>>;

const PI_POLICY = "extensions/pi-permission-system/config.json";

export const homeFolder = (): string => process.env.HOME || homedir();

/** The place that a variable names. A relative value would move with the agent, so it does not count. */
export function placeFrom(variable: string, home: string, env: Variables = process.env): string | undefined {
  const value = expandHome(env[variable] ?? "", home);
  return isAbsolute(value) ? resolve(value) : undefined;
}

export const configHome = (home: string, env?: Variables): string =>
  placeFrom("XDG_CONFIG_HOME", home, env) ?? join(home, ".config");

export const configFolder = (home: string, env?: Variables): string => join(configHome(home, env), "pdp");

export const stateFolder = (home: string, env?: Variables): string =>
  join(placeFrom("XDG_STATE_HOME", home, env) ?? join(home, ".local/state"), "pdp");

export const piFolder = (home: string, env?: Variables): string =>
  placeFrom("PI_CODING_AGENT_DIR", home, env) ?? join(home, ".pi/agent");

export const SYSTEM_CONFIG: string =
  process.platform === "win32" ? (process.env.ProgramData ?? "C:\\ProgramData") : "/etc";

/** Where each scope's policy may be. The first that exists serves, and a new one goes in the first. */
export const policyPlaces = (
  root: string,
  home: string,
  env?: Variables,
): Record<ScopeName, readonly [string, ...string[]]> => ({
  system: [join(SYSTEM_CONFIG, "pdp/policy.json")],
  user: [join(configFolder(home, env), "policy.json"), join(piFolder(home, env), PI_POLICY)],
  project: [join(root, ".pdp/policy.json"), join(root, ".pi", PI_POLICY)],
});

/** The package's folder. This module runs from `dist`, or under test from `src/system`. */
export const installationFolder = (): string => resolve(__dirname, basename(__dirname) === "dist" ? ".." : "../..");
