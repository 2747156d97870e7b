import type { Assignment, Command } from "unbash";
import { joinTaints } from "../../../model/taint";
import { ANY, derived, FAILED_TEMP_NAME, type Value } from "../../../model/value";
import { PersistentMap } from "../../../util/persistent-map";
import type { Evaluation } from "../expand/evaluation";
import {
  INHERITED,
  type Outcome,
  print,
  type ShellFunction,
  type State,
  scalar,
  textOf,
  type Variable,
  withDescriptor,
  withVariable,
} from "../state";
import type { Interpreter } from "./interpreter";
import { merge } from "./merge";
import { ending, forEach, type Outcomes } from "./outcomes";
import { type Redirections, undoRedirections } from "./redirect";

/** A variable that is set for one command alone, and what it held before. */
type ReplacedVariable = readonly [name: string, before: Variable | undefined];

export interface ExpandedCommand {
  readonly argv: readonly Value[];
  readonly redirections: Redirections;
  readonly replaced: readonly ReplacedVariable[];
}

/** POSIX's special builtins, and those that declare variables. Assignments before them may outlast the command. */
const SPECIAL_BUILTINS: ReadonlySet<string> = new Set(
  ": . source eval exec export readonly set shift trap unset times declare typeset local".split(" "),
);

export const assignmentsOf = ({ prefix }: Command): Assignment[] => prefix.filter((part) => part.type === "Assignment");

/** Performs `assign`, which sets the variable `name`, and exports the variable to the command that follows. */
export function assignForCommand(run: Evaluation, name: string, assign: () => void): ReplacedVariable {
  const before = run.state.variables.get(name);
  run.shell.localNames.add(name);
  assign();
  const variable = run.state.variables.get(name) ?? INHERITED;
  run.state = withVariable(run.state, name, { ...variable, flags: `${variable.flags.replace("x", "")}x` });
  return [name, before];
}

export function callFunction(
  shell: Interpreter,
  { body, code, originSpan }: ShellFunction,
  argv: readonly Value[],
  state: State,
): Outcomes {
  const { loops } = shell;
  shell.runtime.spend(3);
  const parameters = [...state.parameters.slice(0, 1), ...argv.slice(1)];
  const inner: State = { ...state, parameters, shadowed: PersistentMap.of() };
  const walk = (): Outcomes =>
    (body.type === "CompoundList" ? shell.runList(body.commands, inner) : shell.runNode(body, inner)).flatMap(
      (outcome) =>
        outcome.state.traps.get("RETURN") === undefined
          ? outcome
          : [outcome, ...shell.runTrap("RETURN", outcome.state)],
    );
  shell.loops = 0;
  const outcomes = shell.via(`function ${argv[0]?.text}`, () => shell.within(code, walk, originSpan ?? null));
  shell.loops = loops;
  return outcomes.map(({ state: end, status, jump }): Outcome => {
    const variables = (end.shadowed?.entries() ?? []).reduce(
      (table, [name, earlier]) => table.with(name, shell.exposedNames.has(name) ? INHERITED : earlier),
      end.variables,
    );
    // `local -` keeps the options under the name `-`.
    const options = end.shadowed?.get("-")?.elements.map(([option]) => option) ?? end.options;
    const restored = { ...end, variables, options, parameters: state.parameters, shadowed: state.shadowed };
    return { state: restored, status, jump: jump?.kind === "exit" || jump?.kind === "abandon" ? jump : undefined };
  });
}

/** Runs an expanded command: a function, a builtin or a program, in the order bash looks for them. */
export function dispatch(shell: Interpreter, argv: readonly Value[], state: State, skipsFunctions = false): Outcomes {
  const name = argv[0];
  if (!name) return ending(state, "success");
  const definition = skipsFunctions ? undefined : state.functions.get(name.text);
  if (definition) {
    const called = callFunction(shell, definition, argv, state);
    // A POSIX shell finds special builtins first.
    return definition.inherited || SPECIAL_BUILTINS.has(name.text)
      ? [...called, ...dispatch(shell, argv, state, true)]
      : called;
  }
  const { builtins } = shell.dialect;
  const builtin = Object.hasOwn(builtins, name.text) ? builtins[name.text] : undefined;
  if (builtin) {
    const outer = shell.runtime.builtin(argv, state, builtin.wraps?.(argv.slice(1)) ? "wrapper" : "program");
    const run = (): Outcomes => builtin.run(shell, state, argv.slice(1), name.text);
    return builtin.wraps ? shell.withProvenance({ outer }, run) : run();
  }

  const hashed = state.hashed.get(name.text);
  const outcomes = shell.runtime.program(
    hashed === undefined ? argv : [derived(name, hashed), ...argv.slice(1)],
    state,
  );
  const handler = state.functions.get("command_not_found_handle");
  if (handler) {
    const handled = { ...state, functions: state.functions.with("command_not_found_handle", undefined) };
    shell.inSubshell(handled, (inner) =>
      callFunction(shell, handler, [derived(name, "command_not_found_handle"), ...argv], inner),
    );
  }
  // An unknown word may also expand to nothing, which makes the next one the command.
  if (name.text !== ANY || !name.splits || argv.length === 1) return outcomes;
  return [...outcomes, ...shell.nested(() => dispatch(shell, argv.slice(1), state))];
}

/** Whether a shell expands aliases depends on how the host started it, so the command is taken both ways. */
function runAlias(shell: Interpreter, node: Command, state: State): Outcomes {
  const name = node.name?.text ?? "";
  const alias = state.aliases.get(name);
  if (alias === undefined) return [];
  const words = node.args.map((word, index) =>
    index === 0 && /\s$/.test(alias) ? (state.aliases.get(word.text) ?? word.text) : word.text,
  );
  const others = (parts: Command["prefix"] | Command["redirects"]): string[] =>
    parts.flatMap((part) => (part.type === "HereDoc" ? [] : shell.code.source.slice(part.pos, part.end)));
  const line = [...others(node.prefix), alias, ...words, ...others(node.redirects)].join(" ");
  const input = node.redirects.some(({ type }) => type === "HereDoc")
    ? state.descriptors.with("0", {})
    : state.descriptors;
  return shell
    .via(`alias ${name}`, () =>
      shell.runCode(line, { ...state, descriptors: input, aliases: state.aliases.with(name, undefined) }),
    )
    .map((outcome) => ({ ...outcome, state: { ...outcome.state, aliases: outcome.state.aliases.with(name, alias) } }));
}

function runExpanded(
  shell: Interpreter,
  node: Command,
  { argv, redirections, replaced }: ExpandedCommand,
  state: State,
  before: State,
): Outcomes {
  const name = argv[0]?.text;
  let outcomes: Outcomes;
  if (name !== undefined) outcomes = dispatch(shell, argv, state);
  else {
    // `$(<file)` prints the file. With no command, the status is that of the last substitution.
    const source = shell.code.source.slice(node.pos, node.end);
    const assigned = node.prefix.findLast((part) => part.type === "Assignment");
    const hasFailed =
      assigned !== undefined && /[`(]/.test(source) && textOf(state, assigned.name) === FAILED_TEMP_NAME;
    outcomes = ending(
      node.redirects.length > 0 ? print(state, ANY) : state,
      hasFailed ? "failure" : /[`(]/.test(source) ? "either" : "success",
    );
  }

  if (replaced.length > 0) {
    const restored = outcomes.map((outcome) => ({
      ...outcome,
      state: replaced.reduceRight(
        (current, [variable, earlier]) => withVariable(current, variable, earlier),
        outcome.state,
      ),
    }));
    // In a POSIX shell, what is set for a special builtin stays set. So may what a function sets again.
    const lasting = outcomes.filter(({ state: end }) => {
      const changed = replaced.filter(([variable]) => end.variables.get(variable) !== state.variables.get(variable));
      const isSpecial = SPECIAL_BUILTINS.has(name ?? "");
      for (const [variable] of isSpecial ? replaced : changed) shell.exposedNames.add(variable);
      return isSpecial || changed.length > 0;
    });
    outcomes = [...restored, ...lasting];
  }
  if (shell.tracksLastArgument) {
    const last = scalar(argv.at(-1)?.splits ? ANY : (argv.at(-1)?.text ?? ""));
    outcomes = outcomes.map((outcome) => ({ ...outcome, state: withVariable(outcome.state, "_", last) }));
  }
  const isPermanent = argv.at(-1)?.text === "exec" && argv.every(({ text }) => text === "exec" || text === "command");
  if (!isPermanent) return undoRedirections(shell, outcomes, redirections, before);
  return undoRedirections(shell, outcomes, { ...redirections, changed: [] }, before).map((outcome) =>
    redirections.output
      ? { ...outcome, state: withDescriptor(outcome.state, "1", { path: redirections.output.path }) }
      : outcome,
  );
}

export function runCommand(shell: Interpreter, node: Command, state: State): Outcomes {
  const { provenance } = shell.runtime;
  const outcomes = forEach(
    shell.evaluate(state, (run) => shell.dialect.expandCommand(run, node)),
    (expanded) => {
      shell.runtime.provenance = provenance;
      const taint = joinTaints(expanded.taint, expanded.state.descriptors.get("0")?.taint);
      return shell.withCommandTaint(taint, () => runExpanded(shell, node, expanded.result, expanded.state, state));
    },
  );
  return state.aliases.size === 0 ? outcomes : merge([...outcomes, ...runAlias(shell, node, state)]);
}
