// For the entry points and the commands. The code that answers a call is given a Caller instead.
import type { World } from "../model/world";
import { type Caller, callerOf } from "./caller";
import { worldOf } from "./world";

/** An agent may have removed the folder that pdp was started in. */
function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? "/";
  }
}

export function thisProcess(home?: string): Caller {
  const caller = callerOf(workingFolder(), process.env);
  return home === undefined ? caller : { ...caller, home };
}

/** This machine as it is now. */
export const realWorld = (home?: string): World => worldOf(thisProcess(home));
