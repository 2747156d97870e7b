import type { Value } from "./value";

/**
 * One of a program's own filters.
 * - `name`: a shell pattern on the base name (`find -name`, `grep --include`).
 * - `path`: a shell pattern on the whole name as printed, where `*` crosses `/` (`find -path`).
 * - `glob`: ripgrep's and gitignore's kind, with `**` and braces. One without a `/` matches at any depth.
 */
export interface NameTest {
  readonly on: "name" | "path" | "glob";
  readonly pattern: string;
  readonly ignoreCase?: boolean;
}

/** `maybe` is a test pdp cannot evaluate, such as `-mtime`: it may hold or not, negated too. */
export type Filter =
  | NameTest
  | { readonly on: "kind"; readonly kind: "file" | "folder" | "link" }
  | { readonly on: "maybe" }
  | { readonly on: "not"; readonly filter: Filter }
  | { readonly on: "all" | "any"; readonly filters: readonly Filter[] };

/** Stands for the user's own ignore file, wherever git's settings put it. */
export const GLOBAL_IGNORE_FILE = "core.excludesFile";
export const REPOSITORY_IGNORE_FILE = "info/exclude";
/** Git's ignore files, from the weakest to the strongest. They count only inside a repository. */
export const GIT_IGNORE_FILES: readonly string[] = [GLOBAL_IGNORE_FILE, REPOSITORY_IGNORE_FILE, ".gitignore"];

/** How a program goes through a folder. With no fields it reaches everything below, and follows no links. */
export interface Walk {
  /** An entry is reached only if this may hold. Folders are entered regardless. */
  readonly select?: Filter;
  /** An entry for which this surely holds is neither reached nor entered. */
  readonly prune?: Filter;
  /** An entry for which this may hold is reached even when hidden or ignored, as with `rg -g`. */
  readonly force?: Filter;
  readonly skipsHidden?: boolean;
  /** The ignore files it honours: some of `GIT_IGNORE_FILES`, and then others by name. */
  readonly ignoreFiles?: readonly string[];
  readonly followsLinks?: boolean;
  /**
   * pdp leaves `.git` out of a walk, unless the program is told to enter it, the names become part of another path,
   * or the question is what a removal would lose.
   */
  readonly entersGitFolder?: boolean;
  /** The starting folder has depth 0. */
  readonly minDepth?: number;
  readonly maxDepth?: number;
  /** How to leave a file out with this program, with `%s` for its name: `--exclude=%s`. */
  readonly exclusion?: string;
}

/** The names a program such as `find` or `ls` would print. */
export interface FileSet {
  readonly folders: readonly Value[];
  readonly walk: Walk;
  /** Names are printed without their folder, as by `ls src`. */
  readonly bare?: boolean;
  /** `.` and `..` are among them, as with `ls -a`. */
  readonly dots?: boolean;
  /** The folder the program changed to first, as with `git -C`. */
  readonly from?: Value;
}
