import type { Assignment, Command } from "unbash";
import { ANY, derived, type Value } from "../../../model/value";
import { PersistentMap } from "../../../util/persistent-map";
import { builtinNamed, SPECIAL_BUILTINS } from "../builtins";
import type { Evaluation } from "../expand/evaluation";
import { expandWord } from "../expand/expand";
import { expandPrompt } from "../expand/rewrite";
import { followed } from "../expand/variables";
import {
  hasOption,
  INHERITED,
  type Outcome,
  print,
  type ShellFunction,
  type State,
  scalar,
  textOf,
  type Variable,
  withDescriptor,
  withOption,
  withVariable,
} from "../state";
import { assignmentWords, performAssignment } from "./assignment";
import type { Interpreter } from "./interpreter";
import { merge } from "./merge";
import { ending, forEach, type Outcomes } from "./outcomes";
import { applyRedirections, type Redirections, undoRedirections } from "./redirect";

interface Prepared {
  readonly argv: readonly Value[];
  readonly redirections: Redirections;
  /** What the variables set for this command alone held before. */
  readonly replaced: readonly (readonly [string, Variable | undefined])[];
}

const NO_REDIRECTIONS: Redirections = { changed: [], mayFail: false };

/** With `set -x`, bash expands `PS4` before each command. */
function trace(run: Evaluation): void {
  if (!hasOption(run.state, "xtrace") || !run.state.variables.get("PS4")) return;
  run.state = withOption(run.state, "xtrace", false);
  expandPrompt(run, textOf(run.state, "PS4") ?? "");
  run.state = withOption(run.state, "xtrace", true);
}

function prepare(run: Evaluation, node: Command): Prepared {
  const argv: Value[] = node.name ? expandWord(run, node.name) : [];
  for (const word of node.args) {
    for (const each of word.type === "Word" ? expandWord(run, word) : assignmentWords(run, word)) argv.push(each);
  }
  run.shell.runtime.spend(argv.length / 4);
  if (node.prefix.length === 0 && node.args.length === node.suffix.length) {
    trace(run);
    return { argv, redirections: NO_REDIRECTIONS, replaced: [] };
  }
  // The parser takes `{name[subscript]}>file` for a word, though bash evaluates the subscript.
  if (node.redirects.length > 0 && /^\{\w+\[.*\]\}$/s.test(node.name?.text ?? "")) {
    run.shell.runtime.unresolved("bash", "meets a redirection that pdp does not know", node.name?.text);
  }

  const assignments = node.prefix.filter((part): part is Assignment => part.type === "Assignment");
  const redirect = (): Redirections =>
    node.redirects.length > 0 ? applyRedirections(run, node.redirects, argv[0]?.text ?? "bash") : NO_REDIRECTIONS;
  if (argv.length === 0) {
    for (const assignment of assignments) performAssignment(run, assignment);
    trace(run);
    return { argv, redirections: redirect(), replaced: [] };
  }
  const redirections = redirect();
  const replaced = assignments.map((assignment) => {
    const name = followed(run, { name: assignment.name })?.name ?? assignment.name;
    const before = run.state.variables.get(name);
    run.shell.localNames.add(name);
    performAssignment(run, assignment);
    const variable = run.state.variables.get(name) ?? INHERITED;
    run.state = withVariable(run.state, name, { ...variable, flags: `${variable.flags.replace("x", "")}x` });
    return [name, before] as const;
  });
  trace(run);
  return { argv, redirections, replaced };
}

function callFunction(
  shell: Interpreter,
  { body, code, pinned }: ShellFunction,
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
  const outcomes = shell.via(`function ${argv[0]?.text}`, () => shell.within(code, walk, pinned ?? null));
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
  const builtin = builtinNamed(name.text);
  if (builtin) {
    const outer = shell.runtime.builtin(argv, state, builtin.wraps?.(argv.slice(1)) ? "wrapper" : "program");
    const run = (): Outcomes => builtin.run(shell, state, argv.slice(1), name.text);
    return builtin.wraps ? shell.along({ outer }, run) : run();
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
  return [...outcomes, ...shell.deeper(() => dispatch(shell, argv.slice(1), state))];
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

function runPrepared(
  shell: Interpreter,
  node: Command,
  { argv, redirections, replaced }: Prepared,
  state: State,
  before: State,
): Outcomes {
  const name = argv[0]?.text;
  let outcomes: Outcomes;
  if (name !== undefined) outcomes = dispatch(shell, argv, state);
  else {
    // `$(<file)` prints the file. With no command, the status is that of the last substitution.
    const source = shell.code.source.slice(node.pos, node.end);
    outcomes = ending(
      node.redirects.length > 0 ? print(state, ANY) : state,
      /[`(]/.test(source) ? "either" : "success",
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
    shell.evaluate(state, (run) => prepare(run, node)),
    (prepared) => {
      shell.runtime.provenance = provenance;
      return runPrepared(shell, node, prepared.result, prepared.state, state);
    },
  );
  return state.aliases.size === 0 ? outcomes : merge([...outcomes, ...runAlias(shell, node, state)]);
}
