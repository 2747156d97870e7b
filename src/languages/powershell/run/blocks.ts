// Calls script blocks, functions and scripts.
import { taintOfAll } from "../../../model/taint";
import { hasGap } from "../../../model/value";
import { ANY_OBJECT, type Choices, type Data, dataOf, joinData, listOf, NULL, TRUE, text } from "../data";
import { convert } from "../evaluate/dotnet";
import { writeVariable } from "../evaluate/variables";
import type { Interpreter } from "../interpreter";
import { CURRENT_OBJECT, typeKey, variableKey } from "../state";
import { anyElement, asArray, NOTHING, one, type Stream, sequence, several, withTaint } from "../stream";
import { parseScript } from "../syntax/parse";
import type { Parameter, ScriptBlock } from "../syntax/tree";
import { type Given, withSplatsSpread } from "./arguments";

const MOST_UNROLLED = 64;

export function parseCode(shell: Interpreter, code: string): ScriptBlock {
  if (hasGap(code)) shell.unresolved("runs code that is computed", code);
  const { script, problem, codeLength } = parseScript(code);
  shell.runtime.spend(3 + codeLength / 2 + code.length / 1000);
  if (problem) shell.unresolved("meets code that pdp cannot parse", problem);
  return script;
}

/** Walks `round` once for each object of a stream, or for any number of them when they are not known. */
export function forEachObject(shell: Interpreter, stream: Stream, round: (object: Data) => Stream): Stream {
  const { elements, isExact, taint } = stream;
  if (isExact && elements.length <= MOST_UNROLLED) return sequence(elements.map((items) => round({ items, taint })));
  const object = { items: anyElement(stream), taint };
  return shell.repeat(() => round(object.items.length > 0 ? object : dataOf(NULL)));
}

/** Walks code in which `$_` is `object`. */
export function withCurrentObject(shell: Interpreter, object: Data, walk: () => Stream): Stream {
  const outer = shell.state.get(CURRENT_OBJECT);
  const jumps = shell.jumps.length;
  shell.state = shell.state.with(CURRENT_OBJECT, object);
  const output = walk();
  shell.state = shell.state.with(CURRENT_OBJECT, outer);
  for (const { jump, state } of shell.jumps.splice(jumps))
    shell.jumps.push({ jump, state: state.with(CURRENT_OBJECT, outer) });
  return output;
}

function parameterNamed(parameters: readonly Parameter[], written: string): Parameter | undefined {
  const prefix = written.toLowerCase();
  const matching = parameters.filter(({ name }) => name.toLowerCase().startsWith(prefix));
  return matching.find(({ name }) => name.length === prefix.length) ?? matching[0];
}

function bindParameters(shell: Interpreter, parameters: readonly Parameter[], given: readonly Given[]): void {
  const named = new Map<Parameter, Data>();
  const positional: Data[] = [];
  const unknownNames: Data[] = [];
  const queue = withSplatsSpread(shell, given).reverse();
  for (let argument = queue.pop(); argument; argument = queue.pop()) {
    const parameter = argument.name === undefined ? undefined : parameterNamed(parameters, argument.name);
    if (parameter)
      named.set(
        parameter,
        argument.value ?? (parameter.type === "switch" ? undefined : queue.pop()?.value) ?? dataOf(TRUE),
      );
    else if (argument.name !== undefined) unknownNames.push(dataOf(text(`-${argument.name}`)));
    if (!parameter && argument.value) positional.push(argument.value);
    // An unknown name stays among the other arguments, where it stood.
    if (!parameter && argument.name !== undefined)
      positional.splice(positional.length - (argument.value ? 1 : 0), 0, ...unknownNames.slice(-1));
  }
  if (unknownNames.length > 0 && parameters.length > 0) shell.unresolved("passes a parameter that is not declared");
  for (const parameter of parameters) {
    const { name, type, fallback } = parameter;
    const passed = named.get(parameter) ?? (type === "switch" ? undefined : positional.shift());
    // A splatted table may lack the key, and then the default counts.
    const usual = (): Data => (fallback ? shell.evaluate(fallback) : dataOf(NULL));
    const data = !passed ? usual() : passed.items.includes(NULL) ? joinData(passed, usual()) : passed;
    shell.state = shell.state.with(typeKey(name), undefined);
    writeVariable(shell, name, type ? { ...data, items: convert(shell, type, data.items) } : data);
    if (type && type !== "string") shell.set(typeKey(name), dataOf(text(type)));
  }
  const rest = { items: [listOf(positional.map(({ items }) => items))], taint: taintOfAll(positional) };
  shell.state = shell.state.with(variableKey("args"), rest);
}

/** A job runs in another process, so it changes nothing here. What it puts out can be fetched later. */
export function runAsJob(shell: Interpreter, walk: () => Stream): Stream {
  const { state } = shell;
  const jumps = shell.jumps.length;
  const { taint } = shell.runtime.via("a job", walk);
  shell.state = state;
  shell.jumps.length = jumps;
  return withTaint(several(ANY_OBJECT), taint);
}

export interface BlockCall {
  readonly args?: readonly Given[];
  readonly input?: Stream;
}

/** Walks a script block in the present scope. */
export function callBlock(shell: Interpreter, block: ScriptBlock, { args = [], input }: BlockCall): Stream {
  const { source, state: outer } = shell;
  const part = (statements: ScriptBlock["body"]): Stream =>
    shell.landing(["return"], () => shell.runStatements(statements));
  shell.source = block.source;
  shell.runtime.spend(2 + block.parameters.length * args.length);
  bindParameters(shell, block.parameters, args);
  shell.state = shell.state.with(variableKey("input"), asArray(input ?? several(ANY_OBJECT)));
  const first = part(block.first);
  const each =
    block.each.length === 0
      ? NOTHING
      : forEachObject(shell, input ?? one(NULL), (object) => withCurrentObject(shell, object, () => part(block.each)));
  const output = sequence([first, each, part(block.body)]);
  shell.source = source;
  for (const key of [variableKey("args"), variableKey("input")]) shell.state = shell.state.with(key, outer.get(key));
  return output;
}

/** Calls the script block that a value is, in the present scope. */
export function callValue(shell: Interpreter, choices: Choices, call: BlockCall = {}): Stream {
  return shell.either(
    choices.map((item) => () => {
      if (item.kind === "block") return shell.runtime.via("a script block", () => callBlock(shell, item.node, call));
      if (item.kind !== "null") shell.unresolved("runs a script block that is computed");
      return NOTHING;
    }),
  );
}

/** Calls a script block for each object of a stream, with the object in `$_`. */
export const runForEachObject = (shell: Interpreter, block: Choices, input: Stream): Stream =>
  forEachObject(shell, input, (object) => withCurrentObject(shell, object, () => callValue(shell, block)));
