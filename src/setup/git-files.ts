import { spawnSync } from "node:child_process";
import { basename, dirname, resolve } from "node:path";
import { readSaved, writeAtomically } from "../system/saved-files";

/** What git prints in the folder; undefined if it fails, as it does outside a repository. */
function git(folder: string, ...args: string[]): string | undefined {
  // A repository's own configuration can name a file system monitor, which git would run.
  const { status, stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", ...args], {
    cwd: folder,
    encoding: "utf8",
  });
  return status === 0 ? stdout.trimEnd() : undefined;
}

export const isTracked = (file: string): boolean =>
  git(dirname(file), "ls-files", "--error-unmatch", "--", basename(file)) !== undefined;

/** Has git ignore a file in `.pdp`. The pattern goes in the repository's `info/exclude`, so no shared file changes. */
export function ignoreInGit(file: string, root: string): void {
  const found = git(root, "rev-parse", "--git-path", "info/exclude");
  if (found === undefined || git(root, "check-ignore", "--quiet", "--", file) !== undefined) return;
  const exclude = resolve(root, found);
  const before = readSaved(exclude) ?? "";
  writeAtomically(exclude, `${before}${/[^\n]$/.test(before) ? "\n" : ""}**/.pdp/${basename(file)}\n`);
}
