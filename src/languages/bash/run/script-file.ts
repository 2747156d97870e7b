import type { ScriptTexts } from "../../../model/use";
import type { Value } from "../../../model/value";
import { hasOption, inputOf, type State, type Status } from "../state";
import type { Interpreter } from "./interpreter";
import { descriptorIn } from "./redirect";

/** The code in a script file: what came through a descriptor, or what the file holds at this point of the line. */
export function codeIn(shell: Interpreter, path: Value, state: State): ScriptTexts {
  const through = descriptorIn(path.text);
  const isPiped = through?.below === "" && state.descriptors.get(through.number)?.path === undefined;
  return isPiped
    ? { texts: [inputOf(state, through.number)], isComplete: true }
    : shell.runtime.scriptTexts(path, state);
}

/** In a script file, two plain words are compared, so that `[ "$1" = deploy ]` leads where its arguments say. */
export function statusOfComparison(
  shell: Interpreter,
  state: State,
  left: string,
  operator: string,
  right: string,
): Status {
  const isPlain = /^[\w.:/-]*$/.test(left + right) && /^(?:==?|!=)$/.test(operator) && !hasOption(state, "nocasematch");
  if (!shell.code.file || !isPlain) return "either";
  return (left === right) === (operator !== "!=") ? "success" : "failure";
}

/** A file that code came from, and the lines of that code. */
export class ScriptSource {
  private readonly lineStarts: number[] = [0];

  /** `name` is the path as it was given. */
  constructor(
    readonly name: string,
    text: string,
  ) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.lineStarts.push(at + 1);
  }

  /** `via` with `name:line` as its last step, in place of an earlier line of this file. */
  locate(via: readonly string[], offset: number): string[] {
    const line = this.lineStarts.findLastIndex((start) => start <= offset) + 1;
    return [...(via.at(-1)?.startsWith(`${this.name}:`) ? via.slice(0, -1) : via), `${this.name}:${line}`];
  }
}
