import type { Use } from "../model/use";
import { derived } from "../model/value";
import { formsOf } from "../paths/forms";
import { child } from "../paths/spelling";
import type { DiskChanges } from "./disk-changes";
import type { FileRecorder, PathBase } from "./file-recorder";

/** Records what `git init` and `git worktree add` write. */
export function makeCheckout(
  { path, isWorktree }: Extract<Use, { kind: "checkout" }>,
  base: PathBase,
  actor: string,
  files: FileRecorder,
  changes: DiskChanges,
): void {
  const { canonicalRelative = "." } = formsOf(path.text, files.pathContext(base));
  if (isWorktree) files.touch(path, "write", base, { actor });
  // A `.git` below the root makes that folder a project of its own, out of reach of this one's policy.
  else if (canonicalRelative !== ".") files.touch(derived(path, child(path.text, ".git")), "write", base, { actor });
  changes.noteWrite(path, base, "folder");
}
