import type { Value } from "../../../model/value";
import { inputOf, type State } from "../state";
import type { Interpreter } from "./interpreter";
import { descriptorIn } from "./redirect";

/** The code in a script file, where the line itself shows it: it came through a descriptor, or the line wrote it. */
export function codeIn(shell: Interpreter, path: Value, state: State): readonly string[] {
  const through = descriptorIn(path.text);
  const isPiped = through?.below === "" && state.descriptors.get(through.number)?.path === undefined;
  return isPiped ? [inputOf(state, through.number)] : shell.runtime.written(path, state);
}
