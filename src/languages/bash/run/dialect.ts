import type { Command, CommandNode, CompoundList, Redirect } from "unbash";
import type { Value } from "../../../model/value";
import type { World } from "../../../model/world";
import type { Evaluation, ExpansionRules } from "../expand/evaluation";
import type { State } from "../state";
import type { ParsedCode } from "../syntax/parse";
import type { ExpandedCommand } from "./command";
import type { Interpreter } from "./interpreter";
import type { Outcomes } from "./outcomes";

export interface Builtin {
  run(shell: Interpreter, state: State, args: readonly Value[], name: string): Outcomes;
  /** Whether, with these arguments, it only runs another command. */
  wraps?(args: readonly Value[]): boolean;
}

export type Builtins = Readonly<Record<string, Builtin>>;

/**
 * Everything in which one shell differs from another. The interpreter owns what they share: lists, pipelines, loops,
 * functions, redirections, traps, and the merging of states.
 */
export interface Dialect extends ExpansionRules {
  /** The shell's name, which messages give as the actor of what the shell itself does. */
  readonly name: string;
  readonly builtins: Builtins;
  /** The last stage of a pipeline runs in the shell itself, and not in a subshell. */
  readonly runsLastStageInShell: boolean;
  /** After an error in an expansion, the shell goes on with the next line of the code. */
  readonly resumesAtNextLine: boolean;
  /** A descriptor that one command redirects twice is connected to both files, as with zsh's MULTIOS. */
  readonly hasMultios: boolean;
  parse(text: string, world: World): ParsedCode;
  /**
   * The state in which the shell starts its first command, given the one it inherits and its command line's options.
   */
  startUp(shell: Interpreter, state: State, options: readonly string[]): State;
  /** Expands a simple command's words, and performs its redirections and assignments. */
  expandCommand(run: Evaluation<Interpreter>, node: Command): ExpandedCommand;
  /** The files or descriptors that a redirection's word names. */
  redirectionTargets(run: Evaluation, node: Redirect): { targets: readonly Value[]; mayFail: boolean };
  runCompound(shell: Interpreter, node: Exclude<CommandNode, Command> | CompoundList, state: State): Outcomes;
}
