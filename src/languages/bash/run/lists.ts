import type { AndOr, Pipeline, Statement } from "unbash";
import { ANY } from "../../../model/value";
import {
  afterReading,
  capturing,
  hasOption,
  joinTexts,
  type Outcome,
  print,
  type State,
  type Status,
  withDescriptor,
  withPrinted,
} from "../state";
import type { ParsedCode } from "../syntax/parse";
import type { Interpreter } from "./interpreter";
import { merge } from "./merge";
import { after, ending, forEach, jumps, mayFail, NEGATED, type Outcomes, withStatus } from "./outcomes";

const MOST_PIPED_TEXTS = 8;

type Stage = Pipeline["commands"][number];

export function runAfter(shell: Interpreter, outcomes: Outcomes, { command, background }: Statement): Outcomes {
  shell.chargeForMerging(outcomes);
  return after(outcomes, (state) => {
    if (!background) return shell.runNode(command, state);
    shell.subshell(state, (inner) => shell.runNode(command, inner));
    return ending(print(state, ANY), "success");
  });
}

const resumed = (outcomes: Outcomes): Outcomes =>
  outcomes.map((outcome) => (outcome.jump?.kind === "abandon" ? { state: outcome.state, status: "failure" } : outcome));

/** A whole script, in which bash goes on with the next line after one that it abandoned. */
export function runLines(shell: Interpreter, { script, source }: ParsedCode, state: State): Outcomes {
  shell.runtime.spend(script.commands.length);
  let outcomes = ending(state, "success");
  let line = { start: 0, outcomes };
  let previous = 0;
  for (const statement of script.commands) {
    if (shell.dialect.resumesAtNextLine && source.slice(previous, statement.pos).includes("\n")) {
      outcomes = resumed(outcomes);
      // A line that seems to end the shell may also be abandoned first, by an error that pdp does not foresee.
      const isOver = outcomes.every(({ jump }) => jump) && /[$=]/.test(source.slice(line.start, previous));
      if (isOver) outcomes = [...outcomes, ...line.outcomes.filter(({ jump }) => !jump)];
      line = { start: statement.pos, outcomes };
    }
    outcomes = runAfter(shell, outcomes, statement);
    previous = statement.command.end;
  }
  return resumed(outcomes).map((outcome) =>
    outcome.jump ? outcome : { state: outcome.state, status: mayFail(outcome.status) },
  );
}

export function runAndOr(shell: Interpreter, { commands, operators }: AndOr, state: State): Outcomes {
  let outcomes = ending(state, "success");
  commands.forEach((command, index) => {
    shell.chargeForMerging(outcomes);
    const needed = operators[index - 1] === "||" ? "failure" : "success";
    const run = (): Outcomes => after(withStatus(outcomes, needed), (current) => shell.runNode(command, current));
    const ran = index < commands.length - 1 ? shell.asCondition(run) : run();
    const skipped = needed === "success" ? "failure" : "success";
    outcomes = index === 0 ? ran : merge([...jumps(outcomes), ...withStatus(outcomes, skipped), ...ran]);
  });
  return outcomes;
}

/** The states in which the stage after this one starts. */
function pipeFrom(
  shell: Interpreter,
  command: Stage,
  inputs: readonly State[],
  state: State,
  withErrors: boolean,
): State[] {
  const output = shell.outputOf(() =>
    forEach(inputs, (input) => shell.subshell(capturing(input), (inner) => shell.runNode(command, inner))),
  );
  const texts = withErrors && output.texts.length > 0 ? [ANY] : output.texts;
  const bounded = texts.length > MOST_PIPED_TEXTS ? [texts.reduce(joinTexts)] : texts;
  return bounded.map((input) => withDescriptor(state, "0", { input, taint: output.taint }));
}

function runStages(shell: Interpreter, { commands, operators }: Pipeline, state: State): Outcomes {
  const last = commands.at(-1);
  if (!last || commands.length === 1) return last ? shell.runNode(last, state) : ending(state);
  let inputs = [state];
  for (let index = 0; index < commands.length - 1; index++)
    inputs = pipeFrom(shell, commands[index] as Stage, inputs, state, operators[index] === "|&");

  const rest = afterReading(state);
  const statusOf = ({ status }: Outcome): Status => (hasOption(state, "pipefail") ? "either" : mayFail(status));
  const inSubshell = (input: State): Outcomes =>
    shell
      .subshell(input, (inner) => shell.runNode(last, inner))
      .map((outcome) => ({ state: withPrinted(rest, outcome.state.printed), status: statusOf(outcome) }));
  const inShell = (input: State): Outcomes =>
    shell.runNode(last, input).map(({ state: end, jump }) => ({
      state: withDescriptor(end, "0", rest.descriptors.get("0")),
      status: "either",
      jump,
    }));
  return forEach(inputs, (input) => {
    if (shell.dialect.runsLastStageInShell) return inShell(input);
    // Bash ignores `lastpipe` when job control is on.
    return hasOption(state, "lastpipe") ? [...inSubshell(input), ...inShell(input)] : inSubshell(input);
  });
}

export function runPipeline(shell: Interpreter, node: Pipeline, state: State): Outcomes {
  if (node.prefixes.length === 0) return runStages(shell, node, state);
  const negations = node.prefixes.filter(({ type }) => type === "Negation").length;
  const run = (): Outcomes => runStages(shell, node, state);
  const outcomes = negations > 0 ? shell.asCondition(run) : run();
  return outcomes.map((outcome) =>
    outcome.jump || negations % 2 === 0 ? outcome : { state: outcome.state, status: NEGATED[outcome.status] },
  );
}
