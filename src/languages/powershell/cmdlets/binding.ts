// Matches the arguments of a cmdlet with its parameters, as PowerShell does.
import { taintOfAll } from "../../../model/taint";
import type { Span } from "../../../model/value";
import { remember } from "../../../util/remember";
import { type Data, dataOf, listOf, TRUE } from "../data";
import type { Interpreter } from "../interpreter";
import { type Given, withSplatsSpread } from "../run/arguments";
import { type Cmdlet, entriesIn } from "./row";

export interface Bound {
  readonly data: Data;
  readonly span?: Span;
}

export interface Binding {
  /** By each parameter's main name. */
  readonly bound: Map<string, Bound>;
  /** The arguments as given, with each parameter under its main name. */
  readonly args: readonly BoundArgument[];
  /** Why PowerShell would refuse the arguments, if the row is complete. */
  readonly problem: string | undefined;
}

export interface BoundArgument extends Given {
  /** Every name of the parameter, the main one first. */
  readonly names?: readonly string[];
}

interface ParameterEntry {
  readonly names: readonly string[];
  readonly isSwitch: boolean;
}

const parametersIn = (values = "", switches = ""): ParameterEntry[] => [
  ...entriesIn(values).map((names) => ({ names, isSwitch: false })),
  ...entriesIn(switches).map((names) => ({ names, isSwitch: true })),
];

/** The common parameters whose value names a variable that the cmdlet sets. */
export const VARIABLE_PARAMETERS =
  "OutVariable ov, PipelineVariable pv, ErrorVariable ev, WarningVariable wv, InformationVariable iv";
const COMMON = parametersIn(
  `${VARIABLE_PARAMETERS}, ErrorAction ea, WarningAction wa, InformationAction infa, ProgressAction proga, OutBuffer ob`,
  "Verbose vb, Debug db, WhatIf wi, Confirm cf",
);
/** PowerShell learns these from the file system's provider, after it has tried a prefix on the cmdlet's own. */
const PROVIDER_PARAMETER =
  /^(?:File|Directory|Hidden|ReadOnly|System|Attributes|FollowSymlink|Raw|Stream|Encoding|Wait|Delimiter)$/;

const parametersByCmdlet = new WeakMap<Cmdlet, readonly ParameterEntry[]>();

function parameterNamed(cmdlet: Cmdlet, written: string): ParameterEntry | undefined {
  const own = remember(parametersByCmdlet, cmdlet, () => parametersIn(cmdlet.parameters, cmdlet.switches));
  const prefix = written.toLowerCase();
  const exact = [...own, ...COMMON].find(({ names }) => names.some((name) => name.toLowerCase() === prefix));
  if (exact) return exact;
  const starts = ({ names }: ParameterEntry): boolean => names.some((name) => name.toLowerCase().startsWith(prefix));
  const fixed = own.filter(({ names }) => !PROVIDER_PARAMETER.test(names[0] ?? ""));
  const [only, rival] =
    [fixed, own, COMMON].map((group) => group.filter(starts)).find(({ length }) => length > 0) ?? [];
  return rival ? undefined : only;
}

/** `-Path` and `-LiteralPath` are two ways to give one thing. */
export const isGiven = (bound: Binding["bound"], name: string): boolean =>
  bound.has(name) || (name.endsWith("Path") && name.length <= "FilePath".length && bound.has("LiteralPath"));

/** Binds the operands, and returns those that no parameter takes. */
function bindOperands(cmdlet: Cmdlet, bound: Binding["bound"], operands: Bound[]): Bound[] {
  for (const slot of cmdlet.positional?.split(" ") ?? []) {
    const name = slot.replace("...", "");
    const [first] = operands;
    if (!first || isGiven(bound, name)) continue;
    const taken = operands.splice(0, name === slot ? 1 : operands.length).map(({ data }) => data);
    const all = { items: [listOf(taken.map(({ items }) => items))], taint: taintOfAll(taken) };
    bound.set(name, taken.length === 1 ? first : { data: all, span: first.span });
  }
  return operands;
}

export function bind(shell: Interpreter, cmdlet: Cmdlet, given: readonly Given[]): Binding {
  const takesAny = cmdlet.parameters === undefined && cmdlet.switches === undefined;
  const bound = new Map<string, Bound>();
  const args: BoundArgument[] = [];
  const operands: Bound[] = [];
  let problem: string | undefined;
  let hasOnlyOperands = false;
  const queue = withSplatsSpread(shell, given).reverse();
  for (let argument = queue.pop(); argument; argument = queue.pop()) {
    const { name, value, span, written } = argument;
    const parameter = name === undefined ? undefined : parameterNamed(cmdlet, name);
    if (name !== undefined && hasOnlyOperands)
      operands.push({ data: dataOf({ kind: "text", text: written ?? "" }), span });
    else if (written === "--" && !hasOnlyOperands) hasOnlyOperands = true;
    else if (parameter) {
      const next = value || parameter.isSwitch ? undefined : queue.pop();
      const data =
        value ?? (next?.name === undefined ? next?.value : dataOf({ kind: "text", text: next.written ?? "" }));
      bound.set(parameter.names[0] ?? "", { data: data ?? dataOf(TRUE), span: next?.span ?? span });
      args.push({ ...argument, names: parameter.names, value: data, span: next?.span ?? span });
      continue;
    } else if (name !== undefined) problem ??= `-${name}`;
    else if (value) operands.push({ data: value, span });
    args.push(argument);
  }
  if (bindOperands(cmdlet, bound, operands).length > 0) problem ??= "an operand";
  return { bound, args, problem: takesAny ? undefined : problem };
}
