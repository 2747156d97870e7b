import type { Access } from "../model/path";
import type { Use } from "../model/use";
import { ANY, derived } from "../model/value";
import { inputOf, type State } from "../shell/state";
import type { Changes } from "./changes";
import type { Files } from "./files";
import { findMentions, guessFile } from "./guess";
import { filesInPatch } from "./patch";

/** The uses of arguments that run nothing and change no folder. */
export type UseOfFiles = Exclude<Use, { kind: "folder" | "command" | "script" | "scriptFile" }>;

const BOTH: readonly Access[] = ["read", "write"];
const accessesOf = (access: Access | "both" | undefined): readonly Access[] =>
  access === "read" || access === "write" ? [access] : BOTH;

export function applyToFiles(use: UseOfFiles, state: State, actor: string, files: Files, changes: Changes): void {
  switch (use.kind) {
    case "file": {
      const how = { actor, walk: use.walk, entry: use.removes ? "removed" : undefined } as const;
      for (const access of accessesOf(use.access)) files.touch(use.path, access, state, how);
      if (use.access === "read" || use.removes) break;
      changes.wrote(use.path, state, actor, false);
      if (use.access === "both" && !use.walk) changes.edited(use.path, state);
      if (actor === "tee") changes.wroteText(use.path, inputOf(state), state);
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
    case "guess":
      guessFile(files, use.word, accessesOf(use.access), state, actor);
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
      const { ledger } = files;
      if (!use.access || !ledger.trail.remote) ledger.unresolved(ledger.origin(actor), use.why, "", use.access);
    }
  }
}
