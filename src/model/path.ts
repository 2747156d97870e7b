export type Access = "read" | "write";

/** A read that shows no content: the file is only listed (`ls`), or a program uses it as a key or settings (`ssh -i`). */
export type ReadPurpose = "list" | "use";

/** One path in every spelling that rules are matched against. The texts may hold gaps. */
export interface Path {
  /** As typed, with the home folder expanded. */
  readonly literal: string;
  /** Absolute against the cd-folded base, with `..` folded as text. Absent when the base is unknown. */
  readonly lexical?: string;
  /** `lexical` from the root, when it is inside. */
  readonly lexicalRelative?: string;
  /** As the kernel resolves it. Absent when the base is unknown. */
  readonly canonical?: string;
  /** `canonical` from the canonical root, when it is inside. */
  readonly canonicalRelative?: string;
  readonly kind: "file" | "folder" | "missing";
  /** Its real location is known to be outside the project root. */
  readonly outside: boolean;
}

/** The project root in both spellings. */
export interface Root {
  readonly lexical: string;
  readonly canonical: string;
}
