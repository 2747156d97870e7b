import type { Call } from "../model/call";
import type { Root } from "../model/path";
import type { World } from "../model/world";
import { remember } from "../util/remember";
import { canonicalFolder } from "./canonical";
import { checkoutOf, mainCheckoutOf, otherCheckoutsOf } from "./checkouts";
import { child, inside, join, parentOf, portable } from "./spelling";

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

/** Where a canonical folder of one checkout lies in others. */
function inCheckouts(folder: string, world: World, checkoutsFor: (top: string) => readonly string[]): string[] {
  const top = world.hasDisk ? checkoutOf(folder, world) : undefined;
  return top === undefined ? [] : checkoutsFor(top).map((checkout) => join(checkout, inside(top, folder) ?? "."));
}

/** The same root in each of the repository's other worktrees. */
export const rootsInOtherWorktrees = (root: string, world: World): string[] =>
  inCheckouts(canonicalFolder(absolute(root, world), world), world, (top) => otherCheckoutsOf(top, world));

/** The same root in the main checkout, if this one is in a linked worktree. */
export const rootInMainCheckout = (root: string, world: World): string | undefined =>
  inCheckouts(canonicalFolder(absolute(root, world), world), world, (top) =>
    [mainCheckoutOf(top, world) ?? []].flat(),
  )[0];

const roots = new WeakMap<World, Map<string, Root>>();

export function rootOf({ root, project, cwd, workspace = [] }: Call, world: World): Root {
  const find = (): Root => {
    const lexical = root === undefined ? findRoot(project ?? cwd, world) : absolute(root, world);
    const canonical = canonicalFolder(lexical, world);
    const worktrees = rootsInOtherWorktrees(canonical, world);
    // A folder with a policy of its own stays outside, since this project's policy lacks its denies.
    const added = workspace
      .map((folder) => canonicalFolder(absolute(folder, world), world))
      .filter((folder) => folder !== canonical && !world.entry(child(findRoot(folder, world), ".pdp")));
    return {
      lexical,
      canonical,
      ...(worktrees.length > 0 && { worktrees }),
      ...(added.length > 0 && { workspace: added }),
    };
  };
  return remember(
    remember(roots, world, () => new Map()),
    [root, project ?? cwd, ...workspace].join("\0"),
    find,
  );
}
