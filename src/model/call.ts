import type { LastingShell } from "./lasting-shell";

/** The shell languages that a command line can be read as. */
export type Shell = PosixShell | "powershell";

/** The shells that share one interpreter. Bash also stands in for `sh`, `dash` and `ksh`. */
export type PosixShell = "bash" | "zsh";

/**
 * A tool call in pdp's own vocabulary, which every host's tools are mapped onto.
 *
 * | `tool`                  | `input`                                                                          |
 * |-------------------------|----------------------------------------------------------------------------------|
 * | `bash`                  | `command` (a line or an argv), `workdir`, `shell` (named when it is not bash)    |
 * | `read write edit ls`    | `path` (one or a list); `read` also takes `glob`, and `edit` `removes`, `searches`|
 * | `grep`                  | `path` (one or a list), `glob` and `exclude` (one or a list)                     |
 * | `find`                  | `path` (one or a list), `pattern` (a glob)                                       |
 * | `apply_patch`           | `patch`, `workdir`                                                               |
 * | `mcp`                   | `server`, `tool`, `arguments`; with no `server`, `tool` may hold both names      |
 * | `webfetch skill task`   | `url` (one or a list); `name`; `agent`                                           |
 * | any other name          | as sent; `path`, `paths`, `file_path`, `file_paths` and `filePath` name files    |
 */
export interface Call {
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
  /** The absolute folder the call starts in. */
  readonly cwd: string;
  /** The host's project folder, from which the root is found. Defaults to `cwd`. */
  readonly project?: string;
  /** The absolute folders that the user has added to the host's workspace. */
  readonly workspace?: readonly string[];
  /** The project root, when it is given rather than found. */
  readonly root?: string;
  /** Selects an entry of the policy's `agents`. */
  readonly agent?: string;
  /**
   * The shells that may run the call's command line. The line is read as each of them, and every reading is judged.
   * Defaults to bash. A shell that `input.shell` names takes the place of this list.
   */
  readonly shells?: readonly Shell[];
  /** Set when the host's shell lasts from call to call: what earlier calls may have left in it. */
  readonly lastingShell?: LastingShell;
  /** The call asks to run outside the host's sandbox, or to widen it. Only the host's own prompt may approve that. */
  readonly leavesSandbox?: boolean;
  /** The host's own name and input for the tool, which rules and `shellTools` may also name. */
  readonly sent?: { readonly tool: string; readonly input: Readonly<Record<string, unknown>> };
}
