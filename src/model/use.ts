import type { Shell } from "./call";
import type { Consequence } from "./classes";
import type { Arguments } from "./effect";
import type { Access, Purpose } from "./path";
import type { Loss, RepositoryChange } from "./repository";
import type { Value } from "./value";
import type { FileSet, Walk } from "./walk";

/** What a program does with one of its arguments. Paths are as typed: nothing here has seen the disk. */
export type Use =
  | FileUse
  | CopyUse
  | LinkUse
  /** It changes folder: the uses after this one are relative to `path`. */
  | { readonly kind: "folder"; readonly path: Value }
  /** An argument of unknown meaning, which may be a file. */
  | { readonly kind: "guess"; readonly word: Value; readonly access?: Access }
  | CommandUse
  | ScriptUse
  | TaskUse
  | ScriptFileUse
  /** Inline code in a language other than shell. */
  | { readonly kind: "code"; readonly code: Value }
  /** It puts `path` into an archive, with what `walk` reaches. Reading it is a `FileUse` of its own. */
  | { readonly kind: "pack"; readonly path: Value; readonly walk?: Walk }
  /** It unpacks an archive into `path`; with `renames`, not under the names that were packed. */
  | { readonly kind: "unpack"; readonly path: Value; readonly renames: boolean }
  /** `apply_patch` text. */
  | { readonly kind: "patch"; readonly patch: Value }
  /** A class that follows from an argument, such as the text of an SQL statement. It adds to those of the row. */
  | { readonly kind: "class"; readonly consequence: Consequence }
  | NetworkUse
  | UntrackedUse
  /** Git takes something away. It is `uncertain` if that takes an unknown word to turn out badly. */
  | { readonly kind: "loss"; readonly loss: Loss; readonly uncertain?: boolean }
  | { readonly kind: "repository"; readonly change: RepositoryChange }
  /** Git makes a new repository in this folder, or a worktree of the one that it runs in. */
  | { readonly kind: "checkout"; readonly path: Value; readonly isWorktree?: boolean }
  /** It shows, stores or sends the value of an inherited variable. A wholly unknown name stands for all of them. */
  | { readonly kind: "variable"; readonly name: Value }
  /** It takes the word as its password or token, and does not show it. */
  | { readonly kind: "credential"; readonly word: Value }
  /** With `access`, some unknown file; without, any command. `why` completes a sentence: `runs a pager`. */
  | { readonly kind: "unresolved"; readonly why: string; readonly access?: Access };

/** Git takes in, or removes, the untracked files that pathspecs select. */
export interface UntrackedUse {
  readonly kind: "untracked";
  /** With none, the whole checkout. */
  readonly pathspecs: readonly Value[];
  /** What the pathspecs may select, for when git cannot be asked. */
  readonly files: FileSet;
  readonly withIgnored: boolean;
  readonly accesses: readonly Access[];
}

/** It contacts a host that the command line names. */
export interface NetworkUse {
  readonly kind: "network";
  /** A URL, or `[user@]host[:port]`. */
  readonly address: Value;
  /** It is a write when it sends a body or asks for a change. */
  readonly access: Access;
  /** An option may send the request elsewhere, as `curl --resolve` does, so no allow for this host applies. */
  readonly redirected?: boolean;
}

export interface FileUse {
  readonly kind: "file";
  readonly path: Value;
  readonly access: Access | "both";
  /** Set for a read that does not show the file's content. */
  readonly purpose?: Purpose;
  /** If `path` is a folder, the files below it get the same access. */
  readonly walk?: Walk;
  /** The entry itself goes away, so a link at the end of `path` is not followed. */
  readonly removes?: boolean;
  /** See `FileEffect.removesWorktree`. */
  readonly removesWorktree?: boolean;
  /** Any file below it may be deleted, as by `rsync --delete`, while the folder itself stays. */
  readonly empties?: boolean;
  /** What is removed can be had back, as from the trash. */
  readonly recoverable?: boolean;
  /** A write makes a folder, rather than a file. */
  readonly makesFolder?: boolean;
  /** A write changes only its mode or its dates. */
  readonly keepsContent?: boolean;
  /** The text that a write puts there. */
  readonly content?: Value;
}

/** Writes `destination`, or the source's name inside it when it is a folder. The source is a `FileUse` of its own. */
export interface CopyUse {
  readonly kind: "copy";
  readonly source: Value;
  readonly destination: Value;
  /** `always` as with `cp -t`, `never` as with `cp -T`; otherwise the disk says. */
  readonly into?: "always" | "never";
  /** Folders are copied with what this walk reaches in them. */
  readonly walk?: Walk;
}

/** Makes a symbolic link at `path`, or inside it when it is a folder. */
export interface LinkUse {
  readonly kind: "link";
  readonly target: Value;
  readonly path: Value;
  readonly into?: "always" | "never";
  /** `target` is from the working folder, as with `ln -r`, not from the link's. */
  readonly fromWorkingFolder?: boolean;
}

interface Nested {
  /** Variables set for it, as by `env A=1`. */
  readonly environment?: ReadonlyMap<string, Value>;
  /** Some or all of the variables it would inherit are left out, as with `env -i`, `env -u` or `sudo`. */
  readonly dropsVariables?: boolean;
  /** It runs on another machine or in a container. */
  readonly remote?: boolean;
  /** The outer program's rule covers it, as with `npx tsc`, so only rules that name it apply. */
  readonly covered?: boolean;
  /** Its standard input, when that is not the program's own. */
  readonly stdin?: Value;
  /** How it is reached, for people: `bash -c`, `find -exec`. Defaults to the program's name. */
  readonly via?: string;
}

export interface CommandUse extends Nested {
  readonly kind: "command";
  readonly argv: readonly Value[];
}

/** Shell code that a new shell runs. */
export interface ScriptUse extends Nested {
  readonly kind: "script";
  readonly code: Value;
  /** The script file that the code is the whole of. */
  readonly file?: string;
  /** `$0`, `$1` and so on. */
  readonly args?: readonly Value[];
  /** Defaults to bash. */
  readonly shell?: Shell;
  /** It is run by `$SHELL`, and so is read both as bash and as zsh. */
  readonly inUsersShell?: boolean;
  /** The options that the shell starts with. For bash, their names. For zsh, `-` or `+` and then a name or a letter. */
  readonly options?: readonly string[];
}

/** A shell reads this file and runs it. */
export interface ScriptFileUse extends Pick<ScriptUse, "shell" | "options"> {
  readonly kind: "scriptFile";
  readonly path: Value;
  readonly args: readonly Value[];
  /** The file is the command word, so its first line chooses the shell. */
  readonly isProgram?: boolean;
}

/** The code that a script file may hold. */
export interface ScriptTexts {
  readonly texts: readonly string[];
  /** The file holds one of `texts`, and nothing else. */
  readonly isComplete: boolean;
}

/** A task of the project, such as a script of package.json, as it was found on the disk. */
export interface TaskUse {
  readonly kind: "task";
  readonly name: string;
  /** What its name says that it does, which counts if it runs code that pdp cannot read. */
  readonly byName: Consequence;
  readonly uses: readonly Use[];
}

/** What a program's row may know about where it runs. */
export interface CommandContext {
  readonly stdin: Value;
  /** Standard input is a pipe, a heredoc or a file. */
  readonly piped: boolean;
  /** The file that standard input is redirected from. */
  readonly stdinFile?: Value;
  /** What it prints matters: the line can read its output, or its input may hold a secret. */
  readonly captured: boolean;
  readonly cwd: Value;
  readonly home: string;
  readonly temp: string;
  /** The top of the git repository that holds `cwd`. */
  repository(): Value;
  /** Whether there is such a file or folder now. */
  exists(path: string): boolean;
  /** Every text that a file may hold now. One of them is unknown when the file is missing, too large or being changed. */
  possibleTexts(path: Value): readonly Value[];
  /** The names of a folder's files, or of its folders. A link counts as both. */
  namesIn(folder: string, kind: "file" | "folder"): string[];
  /** A variable that the line has set and exported. */
  variable(name: string): Value | undefined;
  /** Whether a variable of the shell holds the id of one of its jobs. */
  holdsJobId?(name: string): boolean;
  /** The branches that may be checked out where git runs: in `folder` if it is given, else in `cwd`. */
  branches?(folder: Value | undefined): readonly Value[];
  /** The canonical form of a path. */
  resolved(path: string): Value;
  /** A word that stands for any one name of `files`. */
  nameFrom(files: FileSet): Value;
}

/** One command line as the program table reads it. */
export interface CommandAnalysis {
  readonly uses: readonly Use[];
  /** The argv without harmless global options, such as `git -C dir`. */
  readonly plain: readonly Value[];
  readonly arguments: Arguments;
  /** Its classes, the worst first. */
  readonly consequences: readonly Consequence[];
  /** The argvs of other commands that do the same. */
  readonly equivalents: readonly (readonly Value[])[];
  /** More usual names for its program: `pip3` and `pip` for `pip3.12`. */
  readonly otherNames?: readonly string[];
  /** Other lists of operands, subcommands included, with which it does the same or a part of it. */
  readonly otherOperands?: readonly (readonly Value[])[];
  /** The script that an interpreter runs, and then its arguments. A shell's script is among the `uses`. */
  readonly script?: readonly Value[];
  /** See `RunEffect.role`. A wrapper that is given nothing to run is a `program`. */
  readonly role: "program" | "wrapper" | "privileged" | "unlisted";
  /** See `RunEffect.ignoresCase`. */
  readonly ignoresCase?: boolean;
  /** It changes nothing in its working folder, beyond the writes in `uses`. */
  readonly keepsFolderUnchanged: boolean;
  /** It may leave its standard input in the middle of a line. */
  readonly readsBytes: boolean;
  /**
   * Its standard output, when something is known about it. A line that is one gap stands for any number of such
   * lines. A wrapper leaves this out, and prints what its command prints.
   */
  readonly prints?: Value;
  /** What it prints instead when it fails. */
  readonly printsOnFailure?: string;
}
