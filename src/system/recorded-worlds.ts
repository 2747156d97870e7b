import { realpathSync, statSync } from "node:fs";
import type { Call } from "../model/call";
import { PdpError } from "../model/errors";
import type { Platform, World } from "../model/world";
import { virtualWorld } from "../paths/virtual-world";
import { checkoutWorld } from "./checkout-world";
import { causeOf } from "./files";
import { realWorld, timed } from "./world";

/** Stand-ins for what a transcript leaves out. They are the same on every machine, and so are the verdicts. */
export const ASSUMED_FOLDER = "/project";
const ASSUMED_HOME = "/home/user";

const HOME_OF_FOLDER =
  /^(?:(?:\/var)?\/home\/[^/]+|\/Users\/(?!Shared(?:\/|$))[^/]+|(?:\/var)?\/root(?=\/|$)|(?:[A-Za-z]:|\/[a-z](?=\/))[\\/][Uu]sers[\\/][^\\/]+)/;
const HOME_IN_TEXT =
  /(?<![\w./~-])(?:\/home\/[\w.-]+|\/Users\/(?!Shared\b)[\w.-]+|\/root(?=\/))|\b[A-Za-z]:\\\\Users\\\\[\w.-]+/;

/** The home folder that a working folder lies in. */
export const homeOf = (folder: string): string | undefined => HOME_OF_FOLDER.exec(folder)?.[0];

export function platformOf(folder: string): Platform | undefined {
  if (/^(?:[A-Za-z]:[\\/]|\\\\|\/[a-z]\/[Uu]sers\/)/.test(folder)) return "win32";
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

/** Gives the World of the machine that a call was recorded on, from the call and its input as JSON. */
export function recordedWorlds(options: { home?: string; root?: string }): (call: Call, text: string) => World {
  const checkout = options.root === undefined ? undefined : realFolder(options.root);
  const worlds = new Map<string, World>();
  let disk = realWorld();
  let calls = 0;

  return (call, text) => {
    if (checkout !== undefined && ++calls % CALLS_PER_SNAPSHOT === 0) {
      worlds.clear();
      disk = realWorld();
    }
    const project = call.root ?? call.project ?? call.cwd;
    // From a folder such as /workspace, only the call itself can tell that a path is in somebody's home.
    const home =
      options.home ??
      homeOf(project) ??
      homeOf(call.cwd) ??
      HOME_IN_TEXT.exec(text)?.[0].replaceAll("\\\\", "\\") ??
      ASSUMED_HOME;
    const platform = platformOf(project) ?? platformOf(home) ?? "linux";
    const key = `${platform}\0${home}\0${checkout === undefined ? "" : project}`;
    const world =
      worlds.get(key) ??
      (checkout === undefined
        ? { ...virtualWorld({ home, platform }), timed }
        : checkoutWorld({ project, checkout, home, platform }, disk));
    worlds.set(key, world);
    return world;
  };
}
