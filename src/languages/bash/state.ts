import type { Function as FunctionNode } from "unbash";
import { joinTaints, type Taint } from "../../model/taint";
import { ANY, DIGITS, knownPrefix, type Span, UNKNOWN, type Value } from "../../model/value";
import { PersistentMap } from "../../util/persistent-map";
import type { ParsedCode } from "./syntax/parse";

export type Element = readonly [key: string, text: string];

/** A scalar is an array with the one key `0`. With no elements and no `rest`, the variable is unset. */
export interface Variable {
  /** Attributes, as `declare` spells them. */
  readonly flags: string;
  readonly elements: readonly Element[];
  /** What any number of further elements may hold. */
  readonly rest?: string;
  /** Where the text in its gaps came from, when the line assigned it. */
  readonly taint?: Taint;
  /** It was given `$!`, so it names a job that this shell started. */
  readonly holdsJobId?: boolean;
}

export interface ShellFunction {
  readonly body: FunctionNode["body"];
  readonly code: ParsedCode;
  /** When it was defined by code that is not written in the call, as with `eval`, the span of that code. */
  readonly originSpan: Span | undefined;
  readonly exported: boolean;
  /** A parent shell exported it. Some shells drop such functions, so the name may also run a program. */
  readonly inherited?: boolean;
}

/** What a file descriptor leads to. */
export interface Descriptor {
  /** The text it gives when read. */
  readonly input?: string;
  /** Some of `input` may have been read already. */
  readonly partlyRead?: boolean;
  /** The absolute path it was opened from. */
  readonly path?: string;
  /** What is written to it goes to `State.printed`. */
  readonly captured?: boolean;
  /** With zsh's MULTIOS, the other places that get what is written to it. */
  readonly copies?: readonly Descriptor[];
  /** It leads to `/dev/null`. */
  readonly discards?: boolean;
  /** Where the text in the gaps of `input` came from. */
  readonly taint?: Taint;
}

/** One way the shell could be at a point in the line. Texts may hold gaps. */
export interface State {
  /** The logical working folder, with links unresolved. Undefined when unknown. */
  readonly cwd: string | undefined;
  /** The command that last changed `cwd`, for explanations. */
  readonly movedBy: string | undefined;
  /** The stack of `pushd` below `cwd`; undefined when unknown. */
  readonly directoryStack: readonly (string | undefined)[] | undefined;
  /** A name that is absent is inherited from the environment, and so unknown. */
  readonly variables: PersistentMap<Variable>;
  /** What the running function's `local` names held before; undefined outside functions. */
  readonly shadowed: PersistentMap<Variable> | undefined;
  /** `$0`, then the positional parameters. */
  readonly parameters: readonly Value[];
  readonly functions: PersistentMap<ShellFunction>;
  readonly aliases: PersistentMap<string>;
  /** Paths given to `hash -p`. */
  readonly hashed: PersistentMap<string>;
  readonly traps: PersistentMap<string>;
  /** The `set -o` and `shopt` options that are on. */
  readonly options: readonly string[];
  readonly descriptors: PersistentMap<Descriptor>;
  /** The output so far of the innermost substitution, pipeline stage or redirection to a file. */
  readonly printed: string;
  /** What the commands that are known to have succeeded have done, such as a commit. Only the runtime reads these. */
  readonly facts: readonly string[];
}

export type Status = "success" | "failure" | "either";

export interface Jump {
  /** An error in an expansion makes bash `abandon` the rest of the line. */
  readonly kind: "break" | "continue" | "return" | "abandon" | "exit";
  /** How many loops it leaves. */
  readonly loops: number;
}

/** One way a command could end. */
export interface Outcome {
  readonly state: State;
  readonly status: Status;
  readonly jump?: Jump;
}

export const INHERITED: Variable = { flags: "", elements: [], rest: ANY };
export const UNSET: Variable = { flags: "", elements: [] };
export const scalar = (text: string, flags = ""): Variable => ({ flags, elements: [["0", text]] });

/** A copy with new values for the fields that change most often. An object spread is several times slower. */
const copy = (
  state: State,
  variables: State["variables"],
  descriptors: State["descriptors"],
  printed: string,
  place: Pick<State, "cwd" | "movedBy"> = state,
): State => ({
  cwd: place.cwd,
  movedBy: place.movedBy,
  directoryStack: state.directoryStack,
  variables,
  shadowed: state.shadowed,
  parameters: state.parameters,
  functions: state.functions,
  aliases: state.aliases,
  hashed: state.hashed,
  traps: state.traps,
  options: state.options,
  facts: state.facts,
  descriptors,
  printed,
});

export const withVariable = (state: State, name: string, variable: Variable | undefined): State =>
  copy(state, state.variables.with(name, variable), state.descriptors, state.printed);

/** The state in another folder; undefined is an unknown one. */
export function movedTo(state: State, cwd: string | undefined, movedBy: string): State {
  const variables = state.variables
    .with("OLDPWD", scalar(textOf(state, "PWD") ?? ANY, "x"))
    .with("PWD", scalar(cwd ?? ANY, "x"));
  return copy(state, variables, state.descriptors, state.printed, { cwd, movedBy });
}

export const withPrinted = (state: State, printed: string): State =>
  printed === state.printed ? state : copy(state, state.variables, state.descriptors, printed);

/** The state in which every variable is unknown, except those that `keeps` accepts. */
export const withoutVariables = (
  state: State,
  keeps: (name: string, variable: Variable) => boolean = () => false,
): State => ({
  ...state,
  variables: PersistentMap.of(
    state.variables.entries().flatMap(([name, variable]): [string, Variable][] => {
      if (keeps(name, variable)) return [[name, variable]];
      return variable.taint ? [[name, { ...INHERITED, taint: variable.taint }]] : [];
    }),
  ),
});

/** Where the value of `$name` came from. A variable that the line may not have set holds what it inherited. */
export function taintOfVariable(state: State, name: string): Taint | undefined {
  const { taint, rest } = state.variables.get(name) ?? INHERITED;
  return joinTaints(taint, rest === ANY ? [name] : undefined);
}

/** `$name`; undefined when it is surely unset. */
export function textOf(state: State, name: string): string | undefined {
  const variable = state.variables.get(name) ?? INHERITED;
  return variable.elements.find((element) => element[0] === "0")?.[1] ?? variable.rest;
}

export const hasOption = (state: State, option: string): boolean => state.options.includes(option);

export function withOption(state: State, option: string, on: boolean): State {
  if (hasOption(state, option) === on) return state;
  return {
    ...state,
    options: on ? [...state.options, option].sort() : state.options.filter((name) => name !== option),
  };
}

export const withFacts = (state: State, facts: readonly string[]): State => ({
  ...state,
  facts: [...new Set([...state.facts, ...facts])].sort(),
});

export const withDescriptor = (state: State, number: string, descriptor: Descriptor | undefined): State =>
  withDescriptors(state, state.descriptors.with(number, descriptor));

export const withDescriptors = (state: State, descriptors: State["descriptors"]): State =>
  copy(state, state.variables, descriptors, state.printed);

export const inputOf = (state: State, number = "0"): string => state.descriptors.get(number)?.input ?? ANY;

/** After something that may have read from standard input: whole lines of it, or else an unknown amount. */
export function afterReading(state: State, wholeLines = true): State {
  const descriptor = state.descriptors.get("0");
  if (descriptor?.input === undefined || descriptor.input === ANY || (wholeLines && descriptor.partlyRead))
    return state;
  return withDescriptor(
    state,
    "0",
    wholeLines ? { ...descriptor, partlyRead: true } : { path: descriptor.path, taint: descriptor.taint },
  );
}

const NUMERIC = /^[\d\ufdd1]+$/;

/** A text that matches both: their common start, and then a gap. */
export function joinTexts(a: string, b: string): string {
  if (a === b) return a;
  if (NUMERIC.test(a) && NUMERIC.test(b)) return DIGITS;
  const [left, right] = [knownPrefix(a), knownPrefix(b)];
  let shared = 0;
  while (shared < left.length && left[shared] === right[shared]) shared++;
  return left.slice(0, shared) + ANY;
}

const GAP_LINE = /^[\ufdd1-\ufdef]\n$/;

/** Whether the text stands for any number of lines of one kind. */
export const isGapLine = (text: string): boolean => GAP_LINE.test(text);

export const isCaptured = (state: State): boolean => state.descriptors.get("1")?.captured === true;

export function print(state: State, text: string): State {
  const { printed } = state;
  if (!isCaptured(state) || printed.endsWith(ANY) || (printed === text && isGapLine(text))) return state;
  return withPrinted(state, printed + text);
}

const CAPTURED: Descriptor = { captured: true };

/** The state in which a command's output is collected. */
export const capturing = (state: State): State =>
  copy(state, state.variables, state.descriptors.with("1", CAPTURED), "");

const EMPTY = PersistentMap.of<never>();

/** A new shell, with the given environment. */
export function newShell(cwd: string | undefined, environment: Iterable<readonly [string, Variable]>): State {
  return {
    cwd,
    movedBy: undefined,
    directoryStack: [],
    variables: PersistentMap.of([
      ["CDPATH", UNSET],
      ["GLOBIGNORE", UNSET],
      ...environment,
      ["IFS", scalar(" \t\n")],
      ["PWD", scalar(cwd ?? ANY, "x")],
    ]),
    shadowed: undefined,
    parameters: [UNKNOWN],
    functions: EMPTY,
    aliases: EMPTY,
    hashed: EMPTY,
    traps: EMPTY,
    options: ["braceexpand", "globskipdots", "patsub_replacement"],
    facts: [],
    descriptors: EMPTY,
    printed: "",
  };
}

/** A shell started by this one, which inherits its folder, its descriptors and what it exports. */
export function childShell(parent: State): State {
  const exported = parent.variables.entries().filter(([, { flags }]) => flags.includes("x") && !/[aA]/.test(flags));
  const child = newShell(
    parent.cwd,
    exported.map(([name, variable]) => [name, variable.flags === "x" ? variable : { ...variable, flags: "x" }]),
  );
  const optionLists = exported.filter(([name]) => name === "SHELLOPTS" || name === "BASHOPTS");
  const passed = optionLists.flatMap(([, { elements }]) => elements[0]?.[1].split(":") ?? parent.options);
  return {
    ...child,
    movedBy: parent.movedBy,
    facts: parent.facts,
    functions: PersistentMap.of(
      parent.functions
        .entries()
        .flatMap(([name, each]) => (each.exported ? [[name, { ...each, inherited: true }] as const] : [])),
    ),
    options: [...new Set([...child.options, ...passed])].sort(),
    descriptors: parent.descriptors,
    printed: parent.printed,
  };
}
