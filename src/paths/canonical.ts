import { remember } from "../model/remember";
import type { World } from "../model/world";
import { beforeEachParentStep, child, fold, isAbsolute, parentOf, portable, topOf } from "./spelling";

const MOST_LINKS = 40;

export type Links = Pick<World, "entry" | "platform"> & Partial<Pick<World, "hasDisk">>;

/**
 * An absolute path as the kernel resolves it: links before `..`, dangling links followed, a missing tail kept.
 * Undefined on a link loop or an unreadable folder. `cwd` is what `/proc/self/cwd` leads to.
 */
export function canonical(path: string, disk: Links, cwd?: string): string | undefined {
  if (disk.hasDisk === false && !path.includes("/proc/")) return fold(path);
  let reached = topOf(path);
  const pending = path.slice(reached.length).split("/").reverse();
  let linksFollowed = 0;
  let missingDepth = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === "" || name === ".") continue;
    if (name === "..") {
      reached = parentOf(reached);
      missingDepth = Math.max(0, missingDepth - 1);
      continue;
    }
    const next = child(reached, name);
    const entry =
      next.startsWith("/proc/") || next === "/dev/fd"
        ? ownProcess(next, cwd)
        : missingDepth
          ? undefined
          : disk.entry(next);
    if (entry?.kind === "unreadable") return undefined;
    if (entry?.kind !== "link") {
      reached = next;
      if (!entry) missingDepth++;
      continue;
    }
    if (++linksFollowed > MOST_LINKS) return undefined;
    const target = portable(entry.target, disk.platform);
    const top = isAbsolute(target, disk.platform) ? topOf(target) : "";
    if (top) [reached, missingDepth] = [top, 0];
    pending.push(...target.slice(top.length).split("/").reverse());
  }
  return reached;
}

/** pdp's own `/proc/self` is not the command's, so its links are worked out rather than read. */
function ownProcess(path: string, cwd: string | undefined): ReturnType<World["entry"]> {
  const link = /^\/proc\/[^/]+(?:\/task\/[^/]+)?\/(root|cwd)$/.exec(path)?.[1];
  const target = link === "root" ? "/" : link && cwd;
  return target ? { kind: "link", target } : { kind: "folder" };
}

const resolved = new WeakMap<Links, Map<string, string>>();

/** `canonical` for folders that are asked for again and again, falling back to the path itself. */
export function canonicalFolder(path: string, disk: Links): string {
  if (disk.hasDisk === false) return canonical(path, disk) ?? path;
  const known = remember(resolved, disk, () => new Map());
  return resolveFrom(known, path, disk);
}

/** Most such folders share their parents, and are no links. */
function resolveFrom(known: Map<string, string>, path: string, disk: Links): string {
  let real = known.get(path);
  if (real === undefined) {
    const end = path.lastIndexOf("/");
    const isPlain =
      end > 2 && end < 1024 && path[end + 1] !== undefined && !path.endsWith(".") && !path.startsWith("/proc/");
    const next = isPlain ? child(resolveFrom(known, path.slice(0, end), disk), path.slice(end + 1)) : undefined;
    real = next !== undefined && disk.entry(next)?.kind !== "link" ? next : (canonical(path, disk) ?? path);
    known.set(path, real);
  }
  return real;
}

/** The canonical folder that an absolute path leads to, if the kernel can get there: `missing/..` leads nowhere. */
export function folderAt(path: string, disk: Links, cwd?: string): string | undefined {
  const reach = (prefix: string): string | undefined => {
    const real = canonical(prefix, disk, cwd);
    return real !== undefined && (real === topOf(real) || disk.entry(real)?.kind === "folder") ? real : undefined;
  };
  return beforeEachParentStep(path).every(reach) ? reach(path) : undefined;
}
