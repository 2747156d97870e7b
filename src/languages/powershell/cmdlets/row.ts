import type { CommandClass } from "../../../model/classes";
import type { Use } from "../../../model/use";
import type { Value } from "../../../model/value";
import type { Stream } from "../stream";
import type { Invocation } from "./invocation";
import type { DriveItem } from "./paths";

/**
 * What is known of a cmdlet, or of several that behave alike. It describes and never decides. In its lists, commas
 * separate the entries and spaces separate the aliases of one: `Path, LiteralPath PSPath LP`.
 */
export interface CmdletRow {
  readonly names: string;
  /** Aliases that exist only on Windows. Elsewhere these names are programs. */
  readonly windowsAliases?: string;
  readonly isWindowsOnly?: boolean;
  /** The parameters that take a value. A row with neither these nor `switches` takes any, and none names a file. */
  readonly parameters?: string;
  readonly switches?: string;
  /** The parameters that operands are for, in order. A last one that ends in `...` takes all that remain. */
  readonly positional?: string;
  /** The parameters that piped objects can fill. The first takes a piped text. */
  readonly piped?: string;

  /** Defaults to `inspect`. */
  readonly class?: CommandClass;
  /** `class` in plain words, as the rest of a sentence that starts with the command. */
  readonly says?: string;
  readonly uses?: (call: Invocation) => readonly Use[];
  /** What it does with a path on another drive. Where this gives nothing, the path is unresolved. */
  readonly onDrive?: (item: DriveItem, call: Invocation) => readonly Use[] | undefined;
  /** POSIX commands that do the same, which deny and ask rules also match. */
  readonly equivalents?: (call: Invocation) => readonly (readonly Value[])[];
  /** What it puts out, and what it changes in the session. Defaults to any number of values made from what it got. */
  readonly output?: (call: Invocation) => Stream;
  /** It hands its arguments and its input on without showing them. */
  readonly passesOn?: boolean;
  /** What it starts gets the variables that the script has set. */
  readonly startsPrograms?: boolean;
  /** `output` deals with its script blocks. Other cmdlets call theirs for each object of input. */
  readonly takesBlocks?: boolean;

  /** Command lines and their effects, which run as tests. */
  readonly examples: Readonly<Record<string, readonly string[]>>;
}

export interface Cmdlet extends CmdletRow {
  readonly name: string;
}

/** The entries of one of a row's lists, each with its aliases. */
export const entriesIn = (list = ""): string[][] =>
  list
    .split(",")
    .map((entry) => entry.trim().split(/\s+/))
    .filter(([name]) => name);

export const PATH = "Path, LiteralPath PSPath LP";
export const FILTERED_PATH = `${PATH}, Filter, Include, Exclude, Credential`;
