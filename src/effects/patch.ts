export interface PatchedFile {
  readonly path: string;
  readonly change: "add" | "update" | "delete";
}

const HEADER = /^[^\S\n]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;

/** The files that `apply_patch` text names. */
export function filesInPatch(patch: string): PatchedFile[] {
  return [...patch.matchAll(HEADER)].map(([, header, path = ""]) => ({
    path: path.trim(),
    change: header === "Update File" ? "update" : header === "Delete File" ? "delete" : "add",
  }));
}
