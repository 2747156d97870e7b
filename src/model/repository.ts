import type { Value } from "./value";

/**
 * How a file differs from the last commit.
 * - `unstaged`, `staged`, `conflicted`: a tracked file with such changes. One file may be listed under several.
 * - `deleted`: a tracked file that is gone. `unwatched`: git was told not to look at it (`--assume-unchanged`).
 * - `untracked`, `ignored`: git does not track it. An ignored folder is listed as a whole.
 * - `repository`: a submodule or another repository inside this one, which is not looked into.
 */
export type FileStatus =
  "unstaged" | "staged" | "conflicted" | "deleted" | "unwatched" | "untracked" | "ignored" | "repository";

export interface StatusEntry {
  /** From the top of the checkout. */
  readonly path: string;
  readonly status: FileStatus;
}

/** Pathspecs as git would read them in `folder`. With none, the whole checkout. */
export interface Selection {
  readonly folder: string;
  readonly pathspecs: readonly string[];
}

/** What git knows of one checkout. Paths are from its top. Every answer is undefined when git cannot give it in time. */
export interface Repository {
  status(selection: Selection): readonly StatusEntry[] | undefined;
  tracked(selection: Selection): readonly string[] | undefined;
  untracked(selection: Selection, withIgnored: boolean): readonly string[] | undefined;
  /** The files that a revision has and the index lacks. */
  onlyIn(revision: string, selection: Selection): readonly string[] | undefined;
  /** How many commits these refs hold that no other ref and none of the revisions in `kept` does. */
  commitsOnlyOn(refs: readonly string[], kept: readonly string[]): number | undefined;
  stashCount(): number | undefined;
}

/** What a git command takes away. Whether that is work which nothing else keeps depends on the repository. */
export type Loss =
  | FileLoss
  /** A ref is deleted, or moved to `target`. With no `ref`, it is the one that is checked out. */
  | { readonly of: "commits"; readonly ref?: Value; readonly target?: Value }
  /** It takes only changes to files that git was told not to look at. With no `pathspecs`, in the whole checkout. */
  | { readonly of: "unwatched"; readonly pathspecs: readonly Value[] }
  /** It writes the files of `source`, and takes only the ignored files that are in their way. */
  | { readonly of: "ignored"; readonly source: Value }
  /** With `namesOne`, it drops one stash, and fails if there is none. */
  | { readonly of: "stashes"; readonly namesOne: boolean }
  /** The command's words do not say what it works on. */
  | { readonly of: "unknown" };

export interface FileLoss {
  readonly of: "files";
  readonly statuses: readonly FileStatus[];
  /** With none, the whole checkout. */
  readonly pathspecs?: readonly Value[];
  /** It leaves alone any folder that holds no tracked file, as `git clean` does without `-d`. */
  readonly skipsUntrackedFolders?: boolean;
  /** The revision whose files are written, over any untracked file that is in the way. */
  readonly source?: Value;
}

/** The changes to tracked files, or those and the untracked files too. */
export type Coverage = "tracked" | "all";

/** What a git command does to the repository, as far as it matters to what later commands of the line can lose. */
export type RepositoryChange =
  /** `covers` is set when it stages everything, or with `onlyHere` everything in the working folder. */
  | { readonly does: "stage"; readonly covers?: Coverage; readonly onlyHere?: boolean; readonly force?: boolean }
  | { readonly does: "unstage" }
  /** `covers` is set when it takes the whole index, and `tracked` when it also takes what is not staged. */
  | { readonly does: "commit"; readonly covers?: "index" | "tracked" }
  | { readonly does: "stash"; readonly covers?: Coverage }
  /** With no `branch`, HEAD is detached. With `keepsHead`, the branch is a new one at the same commit. */
  | { readonly does: "switch"; readonly branch?: Value; readonly keepsHead?: boolean }
  /** It makes a branch or a tag at HEAD. */
  | { readonly does: "mark" }
  /** It deletes a ref, and refuses to if no other holds its commits. */
  | { readonly does: "deleteMerged"; readonly ref: Value }
  /** It leaves in the files what only a commit or a stash held before, as `stash pop` and `reset HEAD~1` do. */
  | { readonly does: "uncommit" }
  /** It changes refs in a way that is not followed. */
  | { readonly does: "moveRefs" };
