import { LIMITS } from "../../../model/limits";
import { ANY, DIGITS, hasGap, several, value } from "../../../model/value";
import type { ArrayItem, Evaluation, Reference } from "../../bash/expand/evaluation";
import { tooManyWords } from "../../bash/expand/glob";
import { convertedByFlags, withUnknownElements } from "../../bash/expand/variables";
import { type Element, hasOption, INHERITED, scalar, UNSET, type Variable, withVariable } from "../../bash/state";

// A zsh array is stored as bash's are, under the keys 0, 1 and so on, but never with a hole. Besides the attributes
// of `typeset`, the flag `I` marks a variable that arithmetic may have created, which makes it an integer.

/** Arrays that are another view of a list with colons. Only the list is stored. */
const TIED_LISTS = /^(?:path|cdpath|fpath|manpath|mailpath|fignore|psvar|module_path)$/;
const NUMBERS =
  /^(?:RANDOM|SECONDS|LINENO|PPID|E?[UG]ID|EPOCHSECONDS|SHLVL|ZSH_SUBSHELL|HISTCMD|TTYIDLE|ERRNO|status|TRY_BLOCK_\w+)$/;
/** Zsh evaluates what these hold as arithmetic. */
const INTEGERS =
  /^(?:OPTIND|COLUMNS|LINES|HISTSIZE|SAVEHIST|LISTMAX|KEYTIMEOUT|MAILCHECK|LOGCHECK|DIRSTACKSIZE|REPORT(?:TIME|MEMORY)|PERIOD|TMOUT|BAUD)$/;
/** Assigning to one of these defines functions, aliases, options or hooks, or makes the shell run or open something. */
const CHANGES_THE_SHELL =
  /^(?:(?:dis_)?(?:functions|[gs]?aliases|builtins|reswords)|commands|options|nameddirs|dirstack|mapfile|histchars|HISTCHARS|(?:chpwd|zshexit|zsh_directory_name)_functions|ARGV0|STTY|TMPPREFIX|MODULE_PATH|FPATH|FUNCNEST|0)$/;
/** The shell fills these from the line itself. */
const SET_BY_THE_SHELL =
  /^(?:func(?:stack|trace|\w+trace|tions_source)|ZSH_(?:EXECUTION_STRING|ARGZERO|DEBUG_CMD)|job\w+s|history(?:words)?|parameters)$/;
const MATCH_VARIABLES = ["MATCH", "MBEGIN", "MEND", "match", "mbegin", "mend"];

export const isArray = ({ flags }: Variable): boolean => flags.includes("a");
export const isAssociative = ({ flags }: Variable): boolean => flags.includes("A");

/** The name under which a variable is stored. */
export const storedName = (name: string): string => (TIED_LISTS.test(name) ? name.toUpperCase() : name);

function arrayOf(items: readonly ArrayItem[], flags: string): Variable {
  if (items.length > LIMITS.words) throw tooManyWords();
  const open = items.findIndex(({ splits }) => splits);
  const elementsOf = (some: readonly ArrayItem[]): Element[] => some.map(({ text }, index) => [String(index), text]);
  if (open < 0) return { flags, elements: elementsOf(items) };
  const unknown = withUnknownElements({ flags, elements: elementsOf(items.slice(open)) }, items[open]?.text ?? ANY);
  return { ...unknown, elements: elementsOf(items.slice(0, open)) };
}

export const itemsOf = ({ elements, rest }: Variable): ArrayItem[] => [
  ...elements.map(([, text]) => ({ text })),
  ...(rest === undefined ? [] : [{ text: rest, splits: true }]),
];

export function variableNamed(run: Evaluation, name: string): Variable {
  const { state, shell } = run;
  if (NUMBERS.test(name)) return scalar(DIGITS);
  if (name === "pipestatus") return { flags: "a", elements: [], rest: DIGITS };
  if (name === "argv") return arrayOf(state.parameters.slice(1), "a");
  if (TIED_LISTS.test(name)) {
    const list = state.variables.get(storedName(name)) ?? INHERITED;
    const texts = itemsOf(list).flatMap(({ text }) => (text === "" ? [] : text.split(":")));
    return arrayOf(
      texts.map((text) => ({ text, splits: text.includes(ANY) })),
      "a",
    );
  }
  if (name === "mapfile") shell.unresolved("reads a file through a parameter", name);
  const isTheShells = SET_BY_THE_SHELL.test(name) || CHANGES_THE_SHELL.test(name);
  const variable = isTheShells ? undefined : state.variables.get(name);
  if (!variable && (isTheShells || name === "_")) shell.noteComputed(ANY);
  return variable ?? INHERITED;
}

/** A regular expression or a `(#b)` pattern may have set the variables that hold a match. */
export function forgetMatches(run: Evaluation): void {
  const unknown = { ...INHERITED, rest: run.shell.noteComputed(ANY) };
  run.state = MATCH_VARIABLES.reduce((state, name) => withVariable(state, name, unknown), run.state);
}

export function store(run: Evaluation, name: string, variable: Variable): void {
  const { shell, state } = run;
  const items = itemsOf(variable);
  shell.runtime.spend(1 + items.length / 50);
  const runsWhenTraced = /^(?:PS4|PROMPT4)$/.test(name) && /[$`\ufdd0]/.test(items[0]?.text ?? "");
  if (CHANGES_THE_SHELL.test(storedName(name)) || runsWhenTraced) shell.unresolved("changes what the shell runs", name);
  if (name === "argv") {
    const words = items.map(({ text, splits }) => ({
      ...(splits ? several : value)(text),
      taint: hasGap(text) ? run.taint : undefined,
    }));
    run.state = { ...state, parameters: [...state.parameters.slice(0, 1), ...words] };
  } else if (TIED_LISTS.test(name)) {
    const list = items.map(({ text, splits }) => (splits ? ANY : text)).join(":");
    store(run, storedName(name), scalar(list, state.variables.get(storedName(name))?.flags));
  } else {
    // `cd -` and `~-` use the shell's own record, which an assignment to these two does not change.
    const stored = name === "PWD" || name === "OLDPWD" ? scalar(ANY, variable.flags) : variable;
    const exports = hasOption(state, "allexport") && !stored.flags.includes("x");
    run.state = withVariable(state, name, exports ? { ...stored, flags: `${stored.flags}x` } : stored);
  }
}

/** The key of an associative array that a subscript selects. It holds a gap when unknown. */
export function keyOf(run: Evaluation, subscript: string): string {
  const key = run.expandSource(subscript);
  // Whether quotes and backslashes belong to the key depends on where the subscript stands.
  return /['"\\]|^\(/.test(subscript) ? ANY : key;
}

function converted(run: Evaluation, name: string, flags: string, text: string, before?: string): string {
  const mayBeInteger = flags.includes("I") && (before !== undefined || !/^[\d\ufdd1]+$/.test(text));
  const isInteger = NUMBERS.test(name) || INTEGERS.test(name) || (mayBeInteger && run.choose([true, false]) !== false);
  return convertedByFlags(run, isInteger ? "i" : flags, text, before);
}

function withAssociation(variable: Variable, key: string, text: string): Variable {
  if (hasGap(key)) return withUnknownElements(variable, text);
  return { ...variable, elements: [...variable.elements.filter(([other]) => other !== key), [key, text]] };
}

/** Sets one element of an array. Assignments to ranges, or to the characters of a scalar, leave it unknown. */
function withElement(run: Evaluation, variable: Variable, subscript: string, text: (old?: string) => string): Variable {
  if (isAssociative(variable)) {
    const key = keyOf(run, subscript);
    const old = hasGap(key) ? ANY : (variable.elements.find(([other]) => other === key)?.[1] ?? variable.rest);
    return withAssociation(variable, key, text(old));
  }
  const expanded = run.expandSource(subscript);
  const index = Number(run.arithmetic(expanded));
  const items = itemsOf(variable);
  const flags = isArray(variable) ? variable.flags : `${variable.flags}a`;
  if (/[,(]/.test(expanded) || (!isArray(variable) && items.length > 0)) {
    if (!(index > 0)) run.mayFail("abandon");
    return { ...INHERITED, flags: variable.flags };
  }
  const place = index < 0 ? items.length + index : index - 1;
  if (!(place >= 0)) run.mayFail("abandon");
  if (
    !(place >= 0 && place < LIMITS.words) ||
    (variable.rest !== undefined && (index < 0 || place >= items.length - 1))
  )
    return withUnknownElements(withUnknownElements({ ...variable, flags }, text(ANY)), "");
  while (items.length <= place) items.push({ text: "" });
  return arrayOf(items.with(place, { text: text(items[place]?.text) }), flags);
}

function writable(run: Evaluation, name: string): Variable | undefined {
  const variable = variableNamed(run, name);
  if (variable.flags.includes("r") || /^(?:status|E?[UG]ID|PPID|ARGC|LINENO|HISTCMD)$/.test(name))
    run.mayFail("abandon");
  return variable.flags.includes("r") ? undefined : variable;
}

export function assign(run: Evaluation, { name, subscript }: Reference, text: string, appends = false): void {
  if (/^[1-9]\d*$/.test(name)) {
    assign(run, { name: "argv", subscript: name }, text, appends);
    return;
  }
  const variable = writable(run, name);
  if (!variable) return;
  if (appends) run.noteRead(name);
  if (subscript !== undefined) {
    if (variable.flags.includes("i")) run.arithmetic(text);
    const newText = (old = ""): string => convertedByFlags(run, variable.flags, text, appends ? old : undefined);
    store(run, name, withElement(run, variable, subscript, newText));
  } else if (appends && isArray(variable)) assignArray(run, name, [{ text }], true);
  else {
    const before = appends ? itemsOf(variable)[0]?.text : undefined;
    const flags = variable.flags.replace(/[aA]/g, "");
    store(run, name, scalar(converted(run, name, flags, text, before), flags));
  }
}

/** An assignment inside arithmetic, which makes a variable that did not exist an integer. */
export function assignNumber(run: Evaluation, reference: Reference, text: string): void {
  const before = variableNamed(run, reference.name);
  assign(run, reference, text);
  const after = run.state.variables.get(reference.name);
  if (after && before.elements.length === 0 && !/[aAiI]/.test(after.flags))
    run.state = withVariable(run.state, reference.name, { ...after, flags: `${after.flags}I` });
}

function withPairs(run: Evaluation, start: Variable, items: readonly ArrayItem[]): Variable {
  if (items.some(({ splits }) => splits)) return withUnknownElements(start, ANY);
  const isKeyed = items.every(({ subscript }) => subscript !== undefined);
  if (!isKeyed && items.length % 2 === 1) run.mayFail("abandon");
  run.shell.runtime.spend((items.length * (items.length + start.elements.length)) / 100);
  return items.reduce((variable, { subscript, text }, index) => {
    if (subscript !== undefined) return withAssociation(variable, subscript, text);
    return index % 2 === 0 ? withAssociation(variable, text, items[index + 1]?.text ?? "") : variable;
  }, start);
}

/** An item's `subscript` is already expanded here. */
export function assignArray(run: Evaluation, name: string, items: readonly ArrayItem[], appends: boolean): void {
  const before = writable(run, name);
  if (!before) return;
  if (appends) run.noteRead(name);
  const start = appends ? before : { ...UNSET, flags: before.flags };
  if (isAssociative(before)) {
    store(run, name, withPairs(run, start, items));
    return;
  }
  const flags = `${before.flags.replace(/[aiIlu]/g, "")}a`;
  const all = [...itemsOf(start), ...items];
  for (const { subscript } of items) if (subscript !== undefined) run.arithmetic(subscript);
  const unique = flags.includes("U") ? [...new Map(all.map((item) => [item.text, item])).values()] : all;
  const isKeyed = items.some(({ subscript }) => subscript !== undefined);
  store(run, name, isKeyed ? { ...INHERITED, flags } : arrayOf(unique, flags));
}
