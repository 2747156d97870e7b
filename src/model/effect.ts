import { type CommandClass, type Consequence, classesIn, distinctConsequences } from "./classes";
import type { Access, Path, Purpose } from "./path";
import type { Span, Value } from "./value";

/** Where in the call an effect comes from. */
export interface Origin {
  /** The program or tool that has the effect. */
  readonly actor: string;
  /** What it was reached through, outermost first: `bash -c`, `for loop`, `cd src`. */
  readonly via: readonly string[];
  readonly span?: Span;
  /** The task or the script file that it was found in. */
  readonly enclosure?: Enclosure;
}

/** A task or a script on the disk, whose commands the call does not show. */
export interface Enclosure {
  readonly kind: "task" | "script";
  readonly name: string;
  /** The command that starts it. */
  readonly by: RunEffect;
  readonly outer: Enclosure | undefined;
}

export const isInTask = (enclosure: Enclosure | undefined): boolean =>
  enclosure !== undefined && (enclosure.kind === "task" || isInTask(enclosure.outer));

export interface Option {
  /** Every way to write it: `-r`, `-R`, `--recursive`. */
  readonly spellings: readonly string[];
  readonly value?: Value;
}

/** A command's words, sorted by the option scanner so that rules can match them in any order. */
export interface Arguments {
  readonly options: readonly Option[];
  /** Subcommands, under their main names, and then operands. */
  readonly operands: readonly Value[];
  /** How many of `operands` are subcommands. */
  readonly subcommandCount: number;
  /** An unknown word stands where it could be an option, so the command may have options that are not listed here. */
  readonly openOptions: boolean;
}

/** A command that would run. Its texts may hold gaps (see `Value`). */
export interface RunEffect extends Origin {
  readonly kind: "run";
  readonly argv: readonly Value[];
  /** The program's base name. */
  readonly program: string;
  /** The normal form, which every rule is matched against: the words without quotes or harmless global options. */
  readonly plain: string;
  /** The same words with their quotes as written. */
  readonly written: string;
  readonly arguments: Arguments;
  /** Its classes, the worst first. A wrapper usually has none. */
  readonly consequences: readonly Consequence[];
  /** Other commands that do the same, which deny and ask rules also match. */
  readonly equivalents: readonly RunEffect[];
  /**
   * For a command that starts a file, as `./a.sh` and `python a.py` do: that file as a command, under each of its paths.
   * Deny and ask rules that name a file also match these.
   */
  readonly asFile?: () => readonly RunEffect[];
  /** `NAME=value` for each variable that the call has set and the command may inherit. */
  readonly assignments: readonly string[];
  /** The words that are files, and the folder they are found from. */
  readonly files: readonly { readonly path: Value }[];
  readonly cwd: string | undefined;
  /**
   * How the rules treat it.
   * - `program`: an ordinary command from the program table.
   * - `wrapper`: only runs another command, so only rules that name it apply.
   * - `privileged`: runs a command as another user.
   * - `unlisted`: not in the program table, so it may be a wrapper, and its later words a command.
   */
  readonly role: "program" | "wrapper" | "privileged" | "unlisted";
  /** It is one of PowerShell's own commands, which rules match without regard to case. */
  readonly ignoresCase?: boolean;
  /** It runs on another machine or in a container, where only denies and asks about irreversible harm apply. */
  readonly remote: boolean;
  /** The rule for the program that runs it covers it too, so only rules that name it apply. */
  readonly covered: boolean;
  /** The wrapper that runs it. */
  readonly outer?: RunEffect;
  /** For an unlisted program: its argv from `index` on, read as a command. */
  readonly tail?: (index: number) => RunEffect;
  /** Undefined unless the command takes names from a walk, and pdp can list them. */
  readonly walkedNames?: () => WalkedNames | undefined;
}

/** A gap in a command's words, and every text that it can stand for. */
export interface WalkedNames {
  readonly gap: string;
  readonly names: readonly string[];
}

export interface FileEffect extends Origin {
  readonly kind: "file";
  readonly path: Path;
  readonly access: Access;
  readonly purpose?: Purpose;
  /**
   * Set when pdp is not sure that the text names a file.
   * - `word`: an argument that counts as a file only if a specific path rule names it.
   * - `mention`: a string in inline code, which asks if it names a denied file.
   */
  readonly guess?: "word" | "mention";
  /** The entry itself is removed or made a link, which changes every path below it. */
  readonly entry?: "removed" | "linked";
  /** It is a new worktree of the project, in a place where people usually keep those. */
  readonly isUsualWorktree?: boolean;
  /** Git removes it, and does so only if it is a linked worktree. */
  readonly removesWorktree?: boolean;
}

/** Files that a walk reaches without the call naming them. */
export interface TreeEffect extends Origin {
  readonly kind: "tree";
  readonly folder: Path;
  readonly access: Access;
  readonly purpose?: Purpose;
  /** The files. As a shortcut, it may leave out each file whose path, in all its forms, contains none of `texts`. */
  files(texts?: readonly string[]): readonly Path[];
  /** Those of these files that git tracks, or that came with an installed package. */
  fixtures(files: readonly Path[]): ReadonlySet<Path>;
  /** Whether the walk removes this file, and it is build output or lies in a temp folder. */
  cleansUp(file: Path): boolean;
  /** How to leave a file out, with `%s` for its name. */
  readonly exclusion?: string;
}

/** One value among an MCP tool's arguments. Dots join the keys of nested objects, and a list's items share a name. */
export interface ToolArgument {
  readonly name: string;
  readonly text: string;
}

export interface ToolEffect extends Origin {
  readonly kind: "tool";
  readonly surface: string;
  /** The names that rules are matched against, the most specific first. Empty when `path` is given. */
  readonly subjects: readonly string[];
  readonly path?: Path;
  /** The host's own name for the tool. Only rules that name it apply. */
  readonly alias?: string;
  readonly arguments?: readonly ToolArgument[];
}

/** A host that the call names and would contact. */
export interface NetworkEffect extends Origin {
  readonly kind: "network";
  /** In lower case, with `localhost` for every loopback spelling. It may hold gaps. */
  readonly host: string;
  /** The port that is named or that the scheme implies, if any. */
  readonly port?: string;
  readonly access: Access;
  /** The request may go elsewhere, so no allow for this host applies. */
  readonly redirected?: boolean;
  /** The command or tool call that makes the request. */
  readonly by?: RunEffect | ToolEffect;
}

/** The value of an inherited variable would be shown, stored or sent. */
export interface VariableEffect extends Origin {
  readonly kind: "variable";
  /** It may hold gaps. One gap alone stands for the whole environment. */
  readonly name: string;
  /** The command that shows it. */
  readonly by?: RunEffect;
}

/** What cannot be known: some file with the given access, or, with no access, any command at all. */
export interface UnresolvedEffect extends Origin {
  readonly kind: "unresolved";
  readonly access?: Access;
  readonly subject: string;
  /** Completes a sentence that starts with the actor: `runs a computed command`. */
  readonly why: string;
}

/** The analysis stopped short. */
export interface LimitEffect extends Origin {
  readonly kind: "limit";
  readonly why: string;
  /** Not even a person could tell what the call would do, so it is denied rather than asked about. */
  readonly denies?: boolean;
}

export type Effect =
  RunEffect | FileEffect | TreeEffect | ToolEffect | NetworkEffect | VariableEffect | UnresolvedEffect | LimitEffect;

/** The classes that the commands among these effects surely have, the worst first. */
export function classesOf(effects: readonly Effect[]): CommandClass[] {
  const consequences: Consequence[] = [];
  for (const effect of effects) if (effect.kind === "run") consequences.push(...effect.consequences);
  return classesIn(distinctConsequences(consequences));
}
