import {
  newShell,
  type State,
  scalar,
  taintOfVariable,
  type Variable,
  withoutVariables,
} from "../languages/bash/state";
import type { ExportedVariable } from "../model/lasting-shell";
import { ANY, type Value, value } from "../model/value";
import type { World } from "../model/world";
import { absolute } from "../paths/root";
import { changesCode, variableUses } from "../programs/environment";
import { remember } from "../util/remember";

/**
 * Variables that only the shell reads. Most lines set no others, so skipping these avoids the table's regular
 * expressions.
 */
const SHELL_STATE = new Set(["PWD", "OLDPWD", "IFS", "CDPATH", "GLOBIGNORE", "TMPDIR"]);
const UNFOLLOWED_OPTION = /keyword|xtrace|compat/;

const textIn = ({ elements, rest }: Variable): string | undefined => elements[0]?.[1] ?? rest;

/** The variables set in the line that change what a program runs or opens. */
export interface RelevantVariables {
  readonly variables: readonly (readonly [name: string, text: Value])[];
  /** `NAME=value ` for each that changes which code runs. */
  readonly settings: string;
}

/** The variables that a call inherits, and those it sets that change what programs do. */
export class Environment {
  /** `$HOME` as inherited, which changes nothing. */
  private readonly home: Variable;
  private readonly firstStates = new Map<string, State>();
  private readonly relevantBefore = new WeakMap<object, [string, Variable][]>();
  private lastRelevant: (RelevantVariables & { readonly table: State["variables"] }) | undefined;

  private readonly inheritableBefore = new WeakMap<object, [string, Variable][]>();
  private readonly assignmentsByTable = new WeakMap<State["variables"], readonly string[]>();

  private constructor(private readonly world: World) {
    this.home = scalar(absolute(world.home, world), "x");
  }

  private static readonly byWorld = new WeakMap<World, Environment>();

  static of(world: World): Environment {
    return remember(Environment.byWorld, world, () => new Environment(world));
  }

  firstState(cwd: string): State {
    const { tmpdir } = this.world;
    return remember(this.firstStates, cwd, () =>
      newShell(cwd, [
        ["HOME", this.home],
        ["TMPDIR", tmpdir === undefined ? { flags: "x", elements: [] } : scalar(tmpdir, "x")],
      ]),
    );
  }

  relevantVariables({ variables: table }: State): RelevantVariables {
    if (this.lastRelevant?.table !== table) {
      const variables = table
        .select(this.isRelevant, this.relevantBefore)
        .map(([name, variable]) => [name, { ...value(textIn(variable) ?? ""), taint: variable.taint }] as const);
      const settings = variables.map(([name, word]) => (changesCode(name, word) ? `${name}=${word.text} ` : ""));
      this.lastRelevant = { table, variables, settings: settings.join("") };
    }
    return this.lastRelevant;
  }

  /** `NAME=value` for each variable that the call has set and a program may inherit. */
  assignments({ variables }: State): readonly string[] {
    return remember(this.assignmentsByTable, variables, () =>
      variables
        .select(this.isInheritable, this.inheritableBefore)
        .map(([name, variable]) => `${name}=${textIn(variable)}`),
    );
  }

  /** The variables that a line has set or changed between two states, and that later programs may inherit. */
  exportedSince(start: State, end: State): ExportedVariable[] {
    return end.variables.entries().flatMap(([name, variable]) => {
      if (variable === start.variables.get(name) || /^(?:(?:OLD)?PWD|_)$/.test(name)) return [];
      // The shell's own variables are inheritable only when the line exports them.
      if (!variable.flags.includes("x") && !this.isInheritable(name, variable)) return [];
      const text = variable.rest === undefined ? (textIn(variable) ?? "") : ANY;
      return { name, text, taint: taintOfVariable(end, name) };
    });
  }

  /** A name in capitals may have been exported before the call began. */
  private readonly isInheritable = (name: string, variable: Variable): boolean =>
    variable !== this.home &&
    !SHELL_STATE.has(name) &&
    textIn(variable) !== undefined &&
    (variable.flags.includes("x") || name === name.toUpperCase());

  /**
   * The state after `env -i`, `env -u` or `sudo`. Any variable may be gone, but those that change what runs are kept,
   * as the worse case.
   */
  withInheritanceDropped(state: State): State {
    return withoutVariables(state, this.isRelevant);
  }

  private readonly isRelevant = (name: string, variable: Variable): boolean => {
    const text = variable === this.home || SHELL_STATE.has(name) ? undefined : textIn(variable);
    return text !== undefined && (changesCode(name, value(text)) || variableUses(name, value(text)).length > 0);
  };
}

/** A variable by which a new bash would run code, or read its commands in a way that is not followed. */
export function startUpCode({ variables }: State): string | undefined {
  return variables.entries().find(([name, variable]) => {
    const text = textIn(variable) ?? "";
    if (name === "BASH_ENV") return /[$`\ufdd0]/.test(text);
    return (
      name.startsWith("BASH_FUNC_") || ((name === "BASHOPTS" || name === "SHELLOPTS") && UNFOLLOWED_OPTION.test(text))
    );
  })?.[0];
}
