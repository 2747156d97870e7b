import type { Repository } from "./repository";

export type Platform = "linux" | "darwin" | "win32";
export type EntryKind = "file" | "folder" | "link";

/** What `lstat` sees. `unreadable` is a path that cannot be examined, as on EACCES. */
export type Entry =
  { readonly kind: "file" | "folder" | "unreadable" } | { readonly kind: "link"; readonly target: string };

export interface FolderEntry {
  readonly name: string;
  readonly kind: EntryKind;
}

/**
 * Everything a decision may know about the machine. Paths are absolute, with `/` as the separator (`c:/x` on
 * Windows). A World is a snapshot whose answers are cached: make a new one when the disk may have changed.
 */
export interface World {
  readonly home: string;
  readonly platform: Platform;
  /** The value of `$TMPDIR`, when it is set. */
  readonly tmpdir?: string;
  /** The value of `$XDG_CONFIG_HOME`, when it is set. */
  readonly configHome?: string;
  /** False when there is no disk to look at, as in an audit of another machine's transcripts. */
  readonly hasDisk: boolean;
  /** The entry itself, not what it links to; undefined when there is none. */
  entry(path: string): Entry | undefined;
  /** A folder's entries, in any order. It may stop once it has more than `most`. */
  list(folder: string, most: number): readonly FolderEntry[];
  /** The text of a small file, such as `.gitignore`. */
  read(file: string): string | undefined;
  /** What git knows of the checkout whose top is this folder. Without it, pdp cannot tell what a command would lose. */
  repository?(top: string): Repository;
  /** Runs `work`, and throws if it takes longer than `milliseconds`. */
  timed?<Result>(milliseconds: number, work: () => Result): Result;
}
