import type { Call } from "../model/call";
import type { Root } from "../model/path";
import type { World } from "../model/world";
import { remember } from "../util/remember";
import { canonicalFolder } from "./canonical";
import { child, join, parentOf, portable } from "./spelling";

/** A folder that a host or a user gave, in the spelling used inside pdp. */
export const absolute = (folder: string, world: World): string => join("/", portable(folder, world.platform));

/** The nearest folder at or above `start` that holds `.pdp` or `.git`, short of home and `/`; else `start`. */
export function findRoot(start: string, world: World): string {
  const first = absolute(start, world);
  if (!world.hasDisk) return first;
  const home = canonicalFolder(absolute(world.home, world), world);
  for (let folder = first; parentOf(folder) !== folder; folder = parentOf(folder)) {
    const real = canonicalFolder(folder, world);
    if (real === home) break;
    if (world.entry(child(real, ".pdp")) || world.entry(child(real, ".git"))) return folder;
  }
  return first;
}

const roots = new WeakMap<World, Map<string, Root>>();

export function rootOf({ root, project, cwd }: Call, world: World): Root {
  const spelled = (lexical: string): Root => ({ lexical, canonical: canonicalFolder(lexical, world) });
  if (root !== undefined) return spelled(absolute(root, world));
  const start = project ?? cwd;
  return remember(
    remember(roots, world, () => new Map()),
    start,
    () => spelled(findRoot(start, world)),
  );
}
