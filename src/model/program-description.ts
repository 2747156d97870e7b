import type { CommandClass } from "./classes";

/** What a policy may say that an argument is. Each is one of the program table's roles. */
export const DESCRIBED_ROLES = [
  "text",
  "credential",
  "read",
  "write",
  "edit",
  "remove",
  "stat",
  "use",
  "tree",
  "guess",
  "folder",
  "settings",
  "data",
  "source",
  "host",
  "writeHost",
  "script",
  "program",
  "opaque",
] as const;

/** What all remaining operands together may be. */
export const DESCRIBED_REST_ROLES = ["command", "remoteCommand"] as const;

type Role = (typeof DESCRIBED_ROLES)[number];
export type DescribedOptionKind = "flag" | Role | `${Role}?`;
export type DescribedOperand = Role | `${Role}...` | (typeof DESCRIBED_REST_ROLES)[number];

/** A program or a subcommand as a policy's `programs` describes it: the data-only part of a row of the program table. */
export interface ProgramDescription {
  readonly names: readonly string[];
  readonly class?: readonly CommandClass[];
  readonly says?: string;
  readonly classAlone?: readonly CommandClass[];
  readonly classWith?: Readonly<Record<string, readonly CommandClass[]>>;
  readonly alsoWith?: Readonly<Record<string, readonly CommandClass[]>>;
  readonly dryRun?: string;
  readonly help?: string;
  readonly options?: Readonly<Partial<Record<DescribedOptionKind, string>>>;
  readonly operands?: readonly DescribedOperand[];
  readonly walk?: string;
  readonly commands?: readonly ProgramDescription[];
  readonly syntax?: "exact" | "words";
  readonly stopsAt?: number;
  readonly otherOptionsAreText?: boolean;
  readonly writesWorkingFolder?: boolean;
  readonly shipsInProject?: boolean;
}
