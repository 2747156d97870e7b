import type { CommandExpansionPart, ProcessSubstitutionPart } from "unbash";
import { ANY } from "../../../model/value";
import { afterReading, print, withDescriptor } from "../state";
import type { Evaluation } from "./evaluation";

const FIRST_SUBSTITUTED_DESCRIPTOR = 63;

function outputOf(run: Evaluation, part: CommandExpansionPart | ProcessSubstitutionPart): string {
  let earlier = run.replays.outputs?.get(part);
  if (earlier?.state !== run.state) {
    earlier = { ...run.shell.substitute(part, run.state), state: run.state };
    run.replays.outputs = (run.replays.outputs ?? new Map()).set(part, earlier);
  }
  run.state = afterReading(run.state);
  run.noteTaint(earlier.taint);
  return run.oneOf(earlier.texts);
}

/** The text of `$(…)`: what the commands print, without its final newlines. */
export function commandOutput(run: Evaluation, part: CommandExpansionPart): string {
  const text = outputOf(run, part);
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}

/** Opens a descriptor for `<(…)` or `>(…)`, and returns the path that leads to it. */
export function processSubstitutionPath(run: Evaluation, part: ProcessSubstitutionPart): string {
  let number = FIRST_SUBSTITUTED_DESCRIPTOR;
  while (number > 10 && run.state.descriptors.get(String(number))) number--;
  const [output] = run.withOwnTaint(() => [{ text: outputOf(run, part) }]);
  const descriptor = { input: output?.text, taint: output?.taint };
  run.state = withDescriptor(part.operator === ">" ? print(run.state, ANY) : run.state, String(number), descriptor);
  return `/dev/fd/${number}`;
}
