import { realpathSync, statSync } from "node:fs";
import { isWindowsFolder } from "../hosts/fields";
import type { Call } from "../model/call";
import { PdpError } from "../model/errors";
import type { Platform, World } from "../model/world";
import { absolute } from "../paths/root";
import { virtualWorld } from "../paths/virtual-world";
import { causeOf } from "../system/files";
import { usualProtectedPaths } from "../system/protected-paths";
import { realWorld } from "../system/this-process";
import { timed } from "../system/world";
import { remember } from "../util/remember";
import { checkoutWorld } from "./checkout-world";
import { projectOf } from "./projects";

/** Stand-ins for what a transcript leaves out. They are the same on every machine, and so are the verdicts. */
export const ASSUMED_FOLDER = "/project";
const ASSUMED_HOME = "/home/user";

const HOME_OF_FOLDER =
  /^(?:(?:\/var)?\/home\/[^/]+|\/Users\/(?!Shared(?:\/|$))[^/]+|(?:\/var)?\/root(?=\/|$)|(?:[A-Za-z]:|\/[a-z](?=\/))[\\/][Uu]sers[\\/][^\\/]+)/;
/** The text is JSON, in which each backslash is doubled, and doubled again where a shell's quoting needs that. */
const HOME_IN_TEXT = new RegExp(
  [
    String.raw`\b[A-Za-z]:(?:\\+|/)[Uu]sers(?:\\+|/)(?!Public\b)[\w.-]+`,
    String.raw`(?<![\w./~-])(?:/[a-z]/[Uu]sers/(?!Public\b)[\w.-]+|/home/[\w.-]+|/Users/(?!Shared\b|Public\b)[\w.-]+|/root(?=/))`,
  ].join("|"),
);

/** The home folder that a working folder lies in. */
const homeOf = (folder: string): string | undefined => HOME_OF_FOLDER.exec(folder)?.[0];

function platformOf(folder: string): Platform | undefined {
  if (isWindowsFolder(folder)) return "win32";
  if (/^\/(?:Users|Volumes|private|var\/folders|var\/root)(?:\/|$)/.test(folder)) return "darwin";
  return homeOf(folder) ? "linux" : undefined;
}

function realFolder(folder: string): string {
  try {
    if (!statSync(folder).isDirectory()) throw new Error("not a folder");
    return realpathSync.native(folder);
  } catch (error) {
    throw new PdpError(`cannot use ${folder} as the root: ${causeOf(error)}`);
  }
}

/** Worlds cache what they have seen, so they are made anew now and then to keep memory bounded. */
const CALLS_PER_SNAPSHOT = 20_000;
const MOST_MACHINES = 500;

/** The machine that a call was recorded on. */
export interface RecordedMachine {
  readonly world: World;
  /** What self-protection covered there. A loaded policy lists this machine's paths instead. */
  readonly protectedPaths: readonly string[];
}

/** Finds the machine of each call, from the call and its input as JSON. */
export function recordedMachines(options: {
  home?: string;
  root?: string;
}): (call: Call, text: string) => RecordedMachine {
  const checkout = options.root === undefined ? undefined : realFolder(options.root);
  const machines = new Map<string, RecordedMachine>();
  let disk = realWorld();
  let calls = 0;

  function machineAt(project: string, home: string): RecordedMachine {
    const platform = platformOf(project) ?? platformOf(home) ?? "linux";
    const world =
      checkout === undefined
        ? { ...virtualWorld({ home, platform }), timed }
        : checkoutWorld({ project, checkout, home, platform }, disk);
    return { world, protectedPaths: usualProtectedPaths(project, home).map((path) => absolute(path, world)) };
  }

  return (call, text) => {
    if (++calls % CALLS_PER_SNAPSHOT === 0 || machines.size > MOST_MACHINES) {
      machines.clear();
      disk = realWorld();
    }
    const project = projectOf(call);
    // From a folder such as /workspace, only the call itself can tell that a path is in somebody's home.
    const home =
      options.home ??
      homeOf(project) ??
      homeOf(call.cwd) ??
      HOME_IN_TEXT.exec(text)?.[0].replace(/\\+/g, "\\") ??
      ASSUMED_HOME;
    return remember(machines, `${home}\0${project}`, () => machineAt(project, home));
  };
}
