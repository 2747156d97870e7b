import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import type { World } from "../../model/world";
import { checkoutOf } from "../../paths/checkouts";
import { formsOf, isInProject } from "../../paths/forms";
import { child, inside, nameOf, parentOf } from "../../paths/spelling";
import type { DiskChanges } from "./disk-changes";
import type { FileRecorder, PathBase } from "./recorder";

/** Records what `git init` and `git worktree add` write. */
export function makeCheckout(
  { path, isWorktree }: Extract<Use, { kind: "checkout" }>,
  base: PathBase,
  actor: string,
  files: FileRecorder,
  changes: DiskChanges,
): void {
  const { canonicalRelative = "." } = formsOf(path.text, files.pathContext(base));
  if (isWorktree) addWorktree(path, base, actor, files);
  // A `.git` below the root makes that folder a project of its own, out of reach of this one's policy.
  else if (canonicalRelative !== ".") files.touch(derived(path, child(path.text, ".git")), "write", base, { actor });
  changes.noteWrite(path, base, "folder");
}

/** A new worktree of this project is part of it for the rest of the line. */
function addWorktree(path: Value, base: PathBase, actor: string, files: FileRecorder): void {
  const { root, world } = files;
  const context = files.pathContext(base);
  const { canonical, kind } = formsOf(path.text, context);
  const here = formsOf(".", context).canonical;
  const top = checkoutOf(root.canonical, world);
  const source = here === undefined ? undefined : checkoutOf(here, world);
  const below = top === undefined ? undefined : inside(top, root.canonical);
  const rootIn = (checkout: string): string => (below === "." ? checkout : child(checkout, below ?? ""));
  const isOfProject =
    source !== undefined &&
    (source === top || root.worktrees?.includes(rootIn(source))) &&
    isInProject(here ?? "", root, world.platform);
  const isNew = path.known && canonical !== undefined && kind === "missing" && world.hasDisk && isOfProject;
  const checkouts = [top ?? root.canonical, ...(root.worktrees ?? [])];
  files.touch(path, "write", base, { actor, isUsualWorktree: isNew && isUsualPlace(canonical, checkouts, world) });
  if (isNew) files.root = { ...root, worktrees: [...(root.worktrees ?? []), rootIn(canonical)] };
}

/** Beside a checkout, or in a folder beside it that is named for worktrees. `bin` may be on the PATH. */
function isUsualPlace(path: string, checkouts: readonly string[], world: World): boolean {
  const parent = parentOf(path);
  const isBeside = (folder: string): boolean => checkouts.some((checkout) => parentOf(checkout) === folder);
  if (/^(\.|bin$|node_modules$)/i.test(nameOf(path)) || world.entry(path)) return false;
  return isBeside(parent) || (isBeside(parentOf(parent)) && /(^|[-_.])(worktrees?|trees|wt)$/i.test(nameOf(parent)));
}
