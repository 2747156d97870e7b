import type { State } from "../../languages/bash/state";
import { READ_AND_WRITE } from "../../model/path";
import type { Use } from "../../model/use";
import { ANY, derived } from "../../model/value";
import { filesInPatch } from "../patch";
import type { DiskChanges } from "./disk-changes";
import { findMentions, guessFile } from "./guess";
import { makeCheckout } from "./new-checkouts";
import type { FileRecorder } from "./recorder";
import { touchUntracked } from "./untracked";

/** The uses of arguments that run nothing and change no folder. */
export type UseOfFiles = Exclude<
  Use,
  {
    kind:
      | "folder"
      | "command"
      | "script"
      | "scriptFile"
      | "task"
      | "class"
      | "network"
      | "variable"
      | "credential"
      | "loss"
      | "repository";
  }
>;

export function applyToFiles(
  use: UseOfFiles,
  state: State,
  actor: string,
  files: FileRecorder,
  changes: DiskChanges,
): void {
  switch (use.kind) {
    case "file": {
      const options = {
        actor,
        walk: use.walk,
        purpose: use.purpose,
        entry: use.removes ? "removed" : undefined,
        removesWorktree: use.removesWorktree,
      } as const;
      if (use.access !== "write") files.touch(use.path, "read", state, options);
      if (use.access !== "read") files.touch(use.path, "write", state, options);
      if (use.keepsContent) changes.noteAttributes(use.path, state);
      if (use.access === "read" || use.removes || use.keepsContent) break;
      changes.noteWrite(use.path, state, use.makesFolder ? "folder" : "file");
      if (use.access === "both" && !use.walk) changes.noteEdit(use.path, state);
      if (use.content) changes.noteText(use.path, use.content.text, state);
      break;
    }
    case "copy":
      changes.copy(use, state, actor);
      break;
    case "link":
      changes.link(use, state, actor);
      break;
    case "pack":
      changes.pack(use.path, use.walk, state);
      break;
    case "unpack":
      changes.unpack(use.path, use.renames, state, actor);
      break;
    case "untracked":
      touchUntracked(use, state, actor, files);
      break;
    case "checkout":
      makeCheckout(use, state, actor, files, changes);
      break;
    case "guess":
      guessFile(files, use.word, use.access ? [use.access] : READ_AND_WRITE, state, actor);
      break;
    case "code":
      findMentions(files, use.code, state, actor);
      break;
    case "patch":
      for (const path of [
        ...filesInPatch(use.patch.text).map((file) => file.path),
        ...(use.patch.known ? [] : [ANY]),
      ]) {
        applyToFiles({ kind: "file", path: derived(use.patch, path), access: "write" }, state, actor, files, changes);
      }
      break;
    case "unresolved": {
      const { collector } = files;
      if (!use.access || !collector.provenance.remote)
        collector.unresolved(collector.origin(actor), use.why, "", use.access);
    }
  }
}
