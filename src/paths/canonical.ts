import type { Path } from "../model/path";
import type { World } from "../model/world";
import { remember } from "../util/remember";
import { beforeEachParentStep, child, fold, isAbsolute, isFolded, parentOf, portable, topOf } from "./spelling";

const MOST_LINKS = 40;

/** As much of a `World` as it takes to resolve a path. */
export interface LinkResolver extends Pick<World, "entry" | "platform">, Partial<Pick<World, "hasDisk">> {
  /**
   * What is at a direct path: a folded one that passes through no link, and so is its own canonical form. Undefined for
   * any other path.
   */
  directKind?(path: string): Path["kind"] | undefined;
}

/**
 * An absolute path as the kernel resolves it: links before `..`, dangling links followed, a missing tail kept.
 * Undefined on a link loop or an unreadable folder. `cwd` is what `/proc/self/cwd` leads to.
 */
export function canonical(path: string, disk: LinkResolver, cwd?: string): string | undefined {
  if (disk.hasDisk === false && !path.includes("/proc/")) return fold(path);
  if (disk.directKind && isFolded(path) && disk.directKind(path)) return path;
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
    const isOwnProcess = next.startsWith("/proc/") || next === "/dev/fd";
    const entry = isOwnProcess ? procEntry(next, cwd) : missingDepth > 0 ? undefined : disk.entry(next);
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
function procEntry(path: string, cwd: string | undefined): ReturnType<World["entry"]> {
  const link = /^\/proc\/[^/]+(?:\/task\/[^/]+)?\/(root|cwd)$/.exec(path)?.[1];
  const target = link === "root" ? "/" : link && cwd;
  return target ? { kind: "link", target } : { kind: "folder" };
}

/** Null marks a path that is not direct. */
type KindCache = Map<string, Path["kind"] | null>;

const kindsByDisk = new WeakMap<LinkResolver, KindCache>();
const MOST_CACHED_PATHS = 20_000;
const LONGEST_CACHED_PATH = 1024;

/** The cache of `directKind` for a disk, which must not change while the cache is in use. */
export const kindCacheOf = (disk: LinkResolver): KindCache => remember(kindsByDisk, disk, () => new Map());

/** What is at a path whose parent is direct and of the kind `parent`. */
function kindBelow(parent: Path["kind"], path: string, disk: LinkResolver): Path["kind"] | null {
  const kind = (parent === "missing" ? undefined : disk.entry(path)?.kind) ?? "missing";
  return kind === "link" || kind === "unreadable" ? null : kind;
}

/** See `LinkResolver.directKind`. Most paths share their folders, and each folder is examined once. */
export function directKind(path: string, disk: LinkResolver, kinds: KindCache): Path["kind"] | undefined {
  let kind = kinds.get(path);
  if (kind === undefined) {
    if (path.length > LONGEST_CACHED_PATH || path === "/proc" || path === "/dev/fd") return undefined;
    const parent = parentOf(path);
    if (parent === path) return "folder";
    const above = parent === "" ? undefined : directKind(parent, disk, kinds);
    kind = above === undefined ? null : kindBelow(above, path, disk);
    if (kinds.size > MOST_CACHED_PATHS) kinds.clear();
    kinds.set(path, kind);
  }
  return kind ?? undefined;
}

/** `canonical` for folders that are asked for again and again, falling back to the path itself. */
export function canonicalFolder(path: string, disk: LinkResolver): string {
  const isDirect = disk.hasDisk !== false && isFolded(path) && directKind(path, disk, kindCacheOf(disk));
  return isDirect ? path : (canonical(path, disk) ?? path);
}

/** The canonical folder that an absolute path leads to, if the kernel can get there: `missing/..` leads nowhere. */
export function folderAt(path: string, disk: LinkResolver, cwd?: string): string | undefined {
  const kind = isFolded(path) ? disk.directKind?.(path) : undefined;
  if (kind) return kind === "folder" ? path : undefined;
  const reach = (prefix: string): string | undefined => {
    const real = canonical(prefix, disk, cwd);
    return real !== undefined && (real === topOf(real) || disk.entry(real)?.kind === "folder") ? real : undefined;
  };
  return beforeEachParentStep(path).every(reach) ? reach(path) : undefined;
}
