import type { Draft } from "./draft";

/** A file of a host's own permission rules. */
export interface RuleSource {
  readonly text: string;
  /** Its name as the user gave it, for messages. */
  readonly file: string;
  /** Its absolute path, with forward slashes, which tells whose it is and where its paths start. */
  readonly location: string;
  readonly home?: string;
  readonly syntax: "json" | "frontmatter" | "other";
  /** The user said whose rules these are. */
  readonly isHostNamed: boolean;
  /** Whether the command that starts with these words writes the files that it is given. */
  writesItsArguments(words: readonly string[]): boolean;
}

export const CONFIDENCES = ["certain", "likely", "possible"] as const;

/** Turns a host's own permission rules into pdp's. */
export interface RuleImporter {
  /**
   * Where `pdp init` finds rules: in the user's folder of the host's settings, and from the project's root, shared
   * (`project`) or one person's own (`local`). The last name of a path may hold a `*`.
   */
  readonly files?: Readonly<Partial<Record<"user" | "project" | "local", readonly string[]>>>;
  /** How sure it is that the file is this host's. The surest host gets the file. */
  recognises(source: RuleSource): (typeof CONFIDENCES)[number] | undefined;
  /** Undefined for a file that pdp loads as it is. */
  read(source: RuleSource): Draft | undefined;
}
