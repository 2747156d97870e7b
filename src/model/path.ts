export type Access = "read" | "write";

export const READ_AND_WRITE: readonly Access[] = ["read", "write"];

/**
 * A kind of access that is milder than others, and has rules of its own.
 * - `list`: a read that shows only the file's name, size and dates (`ls`).
 * - `use`: a read by a program that takes the file as its key or settings without showing it (`ssh -i`).
 * - `init`: a write that makes a missing file from its template (`cp .env.example .env`).
 */
export type Purpose = "list" | "use" | "init";

/** One path in every spelling that rules are matched against. The texts may hold gaps. */
export interface Path {
  /** As typed, with the home folder expanded. */
  readonly literal: string;
  /** Absolute, from the folder that the shell is in, with `..` resolved as text. Absent when that folder is unknown. */
  readonly lexical?: string;
  /** `lexical` from the root, when it is inside. */
  readonly lexicalRelative?: string;
  /** As the kernel resolves it, through links. Absent when the folder that the shell is in is unknown. */
  readonly canonical?: string;
  /** `canonical` from the canonical root, when it is inside. */
  readonly canonicalRelative?: string;
  /** `lexical` and `canonical` from one of the root's `worktrees` or `workspace` folders, when that is the nearest above. */
  readonly elsewhere?: { readonly lexical?: string; readonly canonical?: string };
  readonly kind: "file" | "folder" | "missing";
  /** Its real location is known to be outside the project. */
  readonly outside: boolean;
}

/** The project root in both spellings. */
export interface Root {
  readonly lexical: string;
  readonly canonical: string;
  /** The same folder in each of the repository's other worktrees. They are all one project. */
  readonly worktrees?: readonly string[];
  /** The other folders of the host's workspace, which are inside too. */
  readonly workspace?: readonly string[];
}
