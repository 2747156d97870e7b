import { ANY, DIGITS, hasGap } from "../../../model/value";
import { type Element, hasOption, INHERITED, joinTexts, scalar, type Variable, withVariable } from "../state";
import type { ArrayItem, Evaluation, Reference } from "./evaluation";

const MOST_NAME_REFERENCES = 8;
const NUMBERS = /^(?:S?RANDOM|SECONDS|LINENO|BASHPID|PPID|E?UID|EPOCHSECONDS|SHLVL|BASH_SUBSHELL|PIPESTATUS|HISTCMD)$/;
/** The shell sets these from the line itself, whatever was assigned to them. */
const SET_BY_THE_SHELL = /^(?:BASH_(?:REMATCH|COMMAND|EXECUTION_STRING|ARG[CV]0?|SOURCE)|FUNCNAME|DIRSTACK|COPROC)$/;
const READ_ONLY = /^(?:E?UID|PPID|BASH_VERSINFO|SHELLOPTS|BASHOPTS)$/;
const CHANGES_COMMANDS = /^(?:BASH_(?:ALIASES|CMDS|ARGV0|COMPAT)|DIRSTACK|EXECIGNORE|FUNCNEST|POSIXLY_CORRECT)$/;

export function parseReference(text: string): Reference | undefined {
  const [, name, subscript] = /^([A-Za-z_]\w*)(?:\[(.*)\])?$/s.exec(text) ?? [];
  return name === undefined ? undefined : { name, subscript };
}

/** A name that the line gave as text, as to `read` or `unset`. One that cannot be known could be any variable. */
export function referenceIn(run: Evaluation, text: string, actor: string): Reference | undefined {
  const reference = parseReference(text);
  if (!reference && hasGap(text)) run.shell.runtime.unresolved(actor, "uses a variable whose name is computed", text);
  return reference;
}

/** Follows `declare -n`. Undefined when it leads to an unknown name. */
export function resolveNameref(run: Evaluation, reference: Reference): Reference | undefined {
  let current: Reference | undefined = reference;
  for (let hops = 0; current && hops < MOST_NAME_REFERENCES; hops++) {
    const variable: Variable | undefined = run.state.variables.get(current.name);
    const target: string | undefined = variable?.flags.includes("n")
      ? (variable.elements[0]?.[1] ?? variable.rest)
      : undefined;
    if (target === undefined) return current;
    const next = referenceIn(run, target, "declare -n");
    current = next && { name: next.name, subscript: next.subscript ?? current.subscript };
  }
  return undefined;
}

export function variableNamed(run: Evaluation, name: string): Variable {
  if (NUMBERS.test(name)) return { flags: "", elements: [], rest: DIGITS };
  const script = name === "BASH_SOURCE" ? run.shell.code.file?.name : undefined;
  if (script !== undefined) return { flags: "a", elements: [["0", script]], rest: ANY };
  const variable = SET_BY_THE_SHELL.test(name) ? undefined : run.state.variables.get(name);
  if (!variable && (name === "_" || SET_BY_THE_SHELL.test(name))) run.shell.noteComputed(ANY);
  return variable ?? INHERITED;
}

const nextIndex = (elements: readonly Element[]): number => Number(elements.at(-1)?.[0] ?? -1) + 1;

/** The key that a subscript selects; it holds a gap when unknown. */
export function keyOf(run: Evaluation, variable: Variable, subscript: string | undefined): string {
  if (subscript === undefined) return "0";
  const expanded = run.expandSource(subscript);
  if (variable.flags.includes("A")) return /['"\\]/.test(subscript) ? expanded.replace(/\\(.)|['"]/gs, "$1") : expanded;
  const index = run.arithmetic(expanded);
  if (index[0] !== "-") return index;
  if (variable.elements.length === 0) run.mayFail("abandon");
  return variable.rest === undefined ? String(nextIndex(variable.elements) + Number(index)) : DIGITS;
}

/** The element's text; undefined when it is unset. */
export function elementOf(run: Evaluation, { elements, rest }: Variable, key: string): string | undefined {
  if (!hasGap(key)) return elements.find(([other]) => other === key)?.[1] ?? rest;
  return run.oneOf([...elements.map(([, text]) => text), rest ?? ""]);
}

export function lookUp(run: Evaluation, reference: Reference): string | undefined {
  const target = resolveNameref(run, reference);
  if (!target) return ANY;
  const variable = variableNamed(run, target.name);
  return elementOf(run, variable, keyOf(run, variable, target.subscript));
}

/** The text that a variable with the attributes `flags` stores. `before` is what it held, when appending. */
export function convertedByFlags(run: Evaluation, flags: string, text: string, before: string | undefined): string {
  if (flags.includes("i")) return run.arithmetic(before ? `(${before})+(${text || 0})` : text);
  const whole = (before ?? "") + text;
  if (!/[lu]/.test(flags)) return whole;
  return /[^\t-~]/.test(whole) ? ANY : flags.includes("l") ? whole.toLowerCase() : whole.toUpperCase();
}

/** The variable with an unknown number of elements, each of which may hold `text` or any of its old values. */
export function withUnknownElements({ flags, elements, rest }: Variable, text: string): Variable {
  const all = elements.reduce((sum, [, each]) => joinTexts(sum, each), joinTexts(rest ?? text, text));
  return { flags, elements: [], rest: all.length === 1 && hasGap(all) ? all : ANY };
}

function withElement(variable: Variable, key: string, text: string): Variable {
  if (hasGap(key)) return withUnknownElements(variable, text);
  const elements: Element[] = [...variable.elements.filter(([other]) => other !== key), [key, text]];
  if (!variable.flags.includes("A")) elements.sort(([a], [b]) => Number(a) - Number(b));
  return { ...variable, elements };
}

function store(run: Evaluation, name: string, variable: Variable): void {
  const { runtime } = run.shell;
  runtime.spend(1 + variable.elements.length / 50);
  if (CHANGES_COMMANDS.test(name)) runtime.unresolved("bash", "changes what names run", name);
  const exports = hasOption(run.state, "allexport") && !variable.flags.includes("x");
  run.state = withVariable(run.state, name, exports ? { ...variable, flags: `${variable.flags}x` } : variable);
}

export function assign(run: Evaluation, reference: Reference, text: string, appends = false): void {
  const target = resolveNameref(run, reference);
  if (!target) return;
  const key = keyOf(run, variableNamed(run, target.name), target.subscript);
  const variable = variableNamed(run, target.name);
  if (variable.flags.includes("r") || READ_ONLY.test(target.name) || key[0] === "-") {
    run.mayFail("abandon");
    return;
  }
  if (appends) run.noteRead(target.name);
  const flags = NUMBERS.test(target.name) || target.name === "OPTIND" ? "i" : variable.flags;
  const stored = convertedByFlags(run, flags, text, appends ? elementOf(run, variable, key) : undefined);
  // Only scalars come from the environment, so an inherited variable has no other elements.
  const isScalar = target.subscript === undefined && !/[aA]/.test(variable.flags);
  if (isScalar) store(run, target.name, scalar(stored, variable.flags));
  else store(run, target.name, withElement(asArray(variable), key, stored));
}

function asArray(variable: Variable): Variable {
  return /[aA]/.test(variable.flags) ? variable : { ...variable, flags: `${variable.flags}a` };
}

export function assignArray(run: Evaluation, name: string, given: readonly ArrayItem[], appends: boolean): void {
  const target = resolveNameref(run, { name });
  if (!target) return;
  const before = asArray(variableNamed(run, target.name));
  if (before.flags.includes("r")) {
    run.mayFail("abandon");
    return;
  }
  const inPairs = before.flags.includes("A") && given.every(({ subscript }) => subscript === undefined);
  const items = inPairs
    ? given.flatMap((item, index) => (index % 2 ? [] : { text: given[index + 1]?.text ?? "", key: item.text }))
    : given;
  let variable = appends ? before : { flags: before.flags, elements: [] };
  const elements = new Map(variable.elements);
  let next = variable.rest === undefined ? String(nextIndex(variable.elements)) : DIGITS;
  for (const item of items) {
    const text = convertedByFlags(run, before.flags, item.text, undefined);
    const key = "key" in item ? item.key : item.subscript === undefined ? next : keyOf(run, variable, item.subscript);
    if (hasGap(key) || ("splits" in item && item.splits)) {
      variable = withUnknownElements({ ...variable, elements: [...elements] }, text);
      elements.clear();
      next = DIGITS;
    } else {
      elements.set(key, text);
      next = String(Number(key) + 1);
    }
  }
  const sorted = before.flags.includes("A") ? [...elements] : [...elements].sort(([a], [b]) => Number(a) - Number(b));
  store(run, target.name, { ...variable, elements: sorted });
}

/** `-v name[subscript]` evaluates the subscript. */
export function testVariable(run: Evaluation, name: string): void {
  const reference = parseReference(name);
  if (reference) run.lookUp(reference);
  else if (hasGap(name)) run.arithmetic(ANY);
}
