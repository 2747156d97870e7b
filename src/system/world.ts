import { type Dirent, lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { runInThisContext } from "node:vm";
import type { Repository } from "../model/repository";
import type { Entry, EntryKind, FolderEntry, Platform, World } from "../model/world";
import { remember } from "../util/remember";
import type { Caller } from "./caller";
import { decodeText } from "./files";

/** Any other error leaves it open whether something is there. */
const NO_SUCH_NAME = ["ENOTDIR", "ENAMETOOLONG", "ELOOP", "EINVAL", "ERR_INVALID_ARG_VALUE"];
const LONGEST_KEPT_LISTING = 1000;
const LARGEST_READ = 1024 * 1024;

const kindOf = (entry: Pick<Dirent, "isSymbolicLink" | "isDirectory">): EntryKind =>
  entry.isSymbolicLink() ? "link" : entry.isDirectory() ? "folder" : "file";

function examine(path: string): Entry | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    const kind = kindOf(stats);
    return kind === "link" ? { kind, target: readlinkSync(path) } : { kind };
  } catch (error) {
    return NO_SUCH_NAME.includes((error as NodeJS.ErrnoException).code ?? "") ? undefined : { kind: "unreadable" };
  }
}

/** Reading a folder at once takes a third of the time that reading it entry by entry does. */
function list(folder: string): FolderEntry[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).map((entry) => ({ name: entry.name, kind: kindOf(entry) }));
  } catch {
    // What pdp cannot list, the command cannot list either.
    return [];
  }
}

function read(file: string): string | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= LARGEST_READ ? decodeText(readFileSync(file)) : undefined;
  } catch {
    return undefined;
  }
}

const TIMED_WORK = Symbol.for("pdp.timedWork");

/** When the work that is being timed will be interrupted. */
let deadline = Number.POSITIVE_INFINITY;

/** Only a script run by `node:vm` can be interrupted while it computes. */
export function timed<Result>(milliseconds: number, work: () => Result): Result {
  const outer = deadline;
  // Each time limit starts a thread. One that ends after the enclosing limit would never fire, so it is skipped.
  if (Date.now() + milliseconds >= outer) return work();
  deadline = Date.now() + milliseconds;
  Reflect.set(globalThis, TIMED_WORK, work);
  try {
    return runInThisContext('globalThis[Symbol.for("pdp.timedWork")]()', { timeout: milliseconds });
  } finally {
    deadline = outer;
    Reflect.deleteProperty(globalThis, TIMED_WORK);
  }
}

const platform: Platform = process.platform === "win32" || process.platform === "darwin" ? process.platform : "linux";

/** This machine as it is now, seen from the caller. */
export function worldOf(caller: Caller): World {
  const { home, env } = caller;
  const repositories = new Map<string, Repository>();
  const entries = new Map<string, Entry | null>();
  const listings = new Map<string, readonly FolderEntry[]>();
  const world: World = {
    home,
    platform,
    tmpdir: env.TMPDIR || undefined,
    configHome: env.XDG_CONFIG_HOME || undefined,
    hasDisk: true,
    entry: (path) => remember(entries, path, () => examine(path) ?? null) ?? undefined,
    list(folder) {
      const listing = listings.get(folder) ?? list(folder);
      if (listing.length <= LONGEST_KEPT_LISTING) listings.set(folder, listing);
      return listing;
    },
    read,
    repository(top) {
      const { repositoryAt }: typeof import("./repository") = require("./repository");
      return remember(repositories, top, () => repositoryAt(top, caller, world));
    },
    timed,
  };
  return world;
}
