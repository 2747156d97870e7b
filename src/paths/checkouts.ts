// Git's checkouts as its files describe them. Nothing here runs git.
import type { World } from "../model/world";
import { canonicalFolder } from "./canonical";
import { child, join, nameOf, parentOf, portable } from "./spelling";

const MOST_WORKTREES = 500;

/** The top of the checkout that holds a canonical path. */
export function checkoutOf(path: string, world: World): string | undefined {
  for (let folder = path; folder !== parentOf(folder); folder = parentOf(folder)) {
    if (world.entry(child(folder, ".git"))) return folder;
  }
  return undefined;
}

/** The path that one of git's pointer files holds, which may be relative to the file's folder. */
function pathIn(file: string, world: World, prefix = ""): string | undefined {
  const text = world.read(file)?.trimEnd();
  if (!text?.startsWith(prefix)) return undefined;
  return canonicalFolder(join(parentOf(file), portable(text.slice(prefix.length), world.platform)), world);
}

/** The folder with a checkout's HEAD and index: its `.git`, or where that file points. */
export function gitFolderOf(top: string, world: World): string | undefined {
  const path = child(top, ".git");
  const kind = world.entry(path)?.kind;
  if (kind === "file") return pathIn(path, world, "gitdir: ");
  return kind && canonicalFolder(path, world);
}

/** The repository that lists `top` as a linked worktree. Anyone can write a `.git` file, so git's record must point back. */
export function repositoryLinkedTo(top: string, world: World): string | undefined {
  if (world.entry(child(top, ".git"))?.kind !== "file") return undefined;
  const record = gitFolderOf(top, world);
  if (record === undefined || nameOf(parentOf(record)) !== "worktrees") return undefined;
  return pathIn(child(record, "gitdir"), world) === child(top, ".git") ? parentOf(parentOf(record)) : undefined;
}

/** The folder that all checkouts of a repository share. */
export const commonFolderOf = (top: string, world: World): string | undefined =>
  repositoryLinkedTo(top, world) ??
  (world.entry(child(top, ".git"))?.kind === "folder" ? child(top, ".git") : undefined);

/** The main checkout of a linked worktree. A bare repository has none. */
export function mainCheckoutOf(top: string, world: World): string | undefined {
  const common = repositoryLinkedTo(top, world);
  return common !== undefined && nameOf(common) === ".git" ? parentOf(common) : undefined;
}

/** The other checkouts of the repository that `top` belongs to. */
export function otherCheckoutsOf(top: string, world: World): string[] {
  const common = commonFolderOf(top, world);
  const records = common === undefined ? undefined : child(common, "worktrees");
  if (records === undefined || world.entry(records)?.kind !== "folder") return [];
  const linked = world.list(records, MOST_WORKTREES).flatMap(({ name }) => {
    const pointer = pathIn(child(records, `${name}/gitdir`), world);
    return pointer !== undefined && repositoryLinkedTo(parentOf(pointer), world) === common ? parentOf(pointer) : [];
  });
  return [mainCheckoutOf(top, world) ?? top, ...linked].filter((checkout) => checkout !== top);
}

/** What HEAD names: a branch, null for a commit, or undefined when its file does not say. */
export function branchOf(top: string, world: World): string | null | undefined {
  const folder = gitFolderOf(top, world);
  const head = (folder === undefined ? undefined : world.read(child(folder, "HEAD"))) ?? "";
  // A repository in the reftable format has the placeholder `refs/heads/.invalid` here, which must not match.
  return /^[\da-f]{40,}\s*$/.test(head) ? null : /^ref: refs\/heads\/([^.\s]\S*)/.exec(head)?.[1];
}
