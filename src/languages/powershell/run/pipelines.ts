import { ANY, value } from "../../../model/value";
import { resolvePaths } from "../cmdlets/paths";
import { covers } from "../data";
import type { Accesses, Interpreter } from "../interpreter";
import { CURRENT_OBJECT, ENVIRONMENT_PREFIX, LOCATION, NOT_SET } from "../state";
import { enumerate, NOTHING, type Stream } from "../stream";
import type { Redirection, Stage } from "../syntax/tree";
import { wordsIn } from "./arguments";
import { runCommand } from "./commands";
import { inputText, processesOf } from "./process";

function redirect(shell: Interpreter, redirection: Redirection, output: Stream): Stream {
  const { target, takesOutput } = redirection;
  const taken = takesOutput ? output : NOTHING;
  if (target.kind !== "variable" || target.name.toLowerCase() !== "null") {
    const words = wordsIn(shell.evaluate(target), shell.spanOf(redirection));
    const content = { ...value(takesOutput ? inputText(output) : ANY), taint: taken.taint };
    for (const process of processesOf(shell)) {
      const { files, others } = resolvePaths(shell, process, words, { matchesHidden: true, keepsPatterns: true });
      if (others.length > 0) shell.unresolved("writes to a drive that pdp does not know", others[0]?.word.text);
      for (const path of files) shell.runtime.write(path, process, content);
    }
  }
  return takesOutput ? NOTHING : output;
}

function runStage(shell: Interpreter, stage: Stage, input: Stream | undefined): Stream {
  return shell.at(stage, () => {
    const data = stage.kind === "expression" ? shell.evaluate(stage.value) : undefined;
    // `$count++` as a statement puts out nothing.
    const isSilent = stage.kind === "expression" && stage.value.kind === "increment";
    const run = (): Stream =>
      stage.kind === "command" ? runCommand(shell, stage, input) : data && !isSilent ? enumerate(data) : NOTHING;
    if (stage.redirections.length === 0) return run();
    // The file is opened before the command runs, which may change the folder.
    const before = shell.state;
    const output = run();
    const after = shell.state;
    shell.state = before;
    const rest = stage.redirections.reduce((left, redirection) => redirect(shell, redirection, left), output);
    const opened = shell.state;
    shell.state = after;
    if (opened !== before) shell.join(opened);
    return rest;
  });
}

/** A program reads the whole environment. */
const reads = ({ read }: Accesses, key: string): boolean =>
  read.has(key) || (key.startsWith(ENVIRONMENT_PREFIX) && read.has(ENVIRONMENT_PREFIX));

/**
 * An entry of the state that one stage writes and another reads. The last stage may change folder unseen if it
 * `isBack` after each object, as with `Push-Location` and `Pop-Location`.
 */
function sharedEntry(stages: readonly Accesses[], isBack: boolean): string | undefined {
  for (const stage of stages) {
    const isShared = (key: string): boolean =>
      key !== CURRENT_OBJECT &&
      !(isBack && stage === stages.at(-1) && key.startsWith(LOCATION)) &&
      stages.some((other) => other !== stage && reads(other, key));
    const shared = [...stage.written.keys()].find(isShared);
    if (shared) return shared;
  }
  return undefined;
}

/** The stages are walked one after the other. In truth they take turns, which shows only if they share a variable. */
export function runPipeline(shell: Interpreter, stages: readonly Stage[]): Stream {
  const [first, second] = stages;
  if (first && !second) return runStage(shell, first, undefined);
  shell.runtime.spend(stages.length * 8);
  const start = shell.state;
  const commands: Accesses[] = [];
  let stream: Stream | undefined;
  for (const stage of stages) {
    const [output, accesses] = shell.watch(() => runStage(shell, stage, stream));
    if (stage.kind === "command") commands.push(accesses);
    stream = output;
  }
  const writers = commands.filter(({ written }) => written.size > 0);
  shell.runtime.spend(writers.length * commands.length);
  const isBack = covers(start.get(LOCATION) ?? NOT_SET, shell.state.get(LOCATION) ?? NOT_SET);
  const shared = writers.length > 0 ? sharedEntry(commands, isBack) : undefined;
  if (shared) shell.unresolved("changes what another stage of its pipeline uses", shared);
  // A later stage can stop an earlier one halfway, as `Select-Object -First` does.
  for (const accesses of writers) if (accesses !== commands.at(-1)) shell.joinInterrupted(start, accesses);
  return stream ?? NOTHING;
}
