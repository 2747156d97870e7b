import { LimitExceeded } from "../../../model/limits";
import { joinTaints, taintOfAll } from "../../../model/taint";
import { ANY, UNKNOWN_WORDS, type Value, value } from "../../../model/value";
import type { PersistentMap } from "../../../util/persistent-map";
import { remember } from "../../../util/remember";
import { type Descriptor, INHERITED, isGapLine, joinTexts, type Outcome, type State, type Variable } from "../state";

/** Beyond this many, states are joined, and what differs between them becomes unknown. */
const MOST_STATES = 32;

function sameLists<Item>(
  a: readonly Item[] | undefined,
  b: readonly Item[] | undefined,
  same: Same<Item> = Object.is,
): boolean {
  return a === b || (!!a && !!b && a.length === b.length && a.every((item, index) => same(item, b[index] as Item)));
}

type Same<Item> = (a: Item, b: Item) => boolean;

function sameTables<Item>(
  a: PersistentMap<Item> | undefined,
  b: PersistentMap<Item> | undefined,
  same: Same<Item> = Object.is,
): boolean {
  if (a === b || !a || !b) return a === b;
  return a.everyDifference(b, (left, right) => left !== undefined && right !== undefined && same(left, right));
}

const sameVariables: Same<Variable> = (a, b) =>
  a.flags === b.flags &&
  a.rest === b.rest &&
  a.holdsJobId === b.holdsJobId &&
  sameLists(a.taint, b.taint) &&
  sameLists(a.elements, b.elements, (x, y) => x[0] === y[0] && x[1] === y[1]);
const sameWords: Same<Value> = (a, b) => a.text === b.text && !a.splits === !b.splits && sameLists(a.taint, b.taint);
const sameDescriptors: Same<Descriptor> = (a, b) =>
  a.input === b.input &&
  a.partlyRead === b.partlyRead &&
  a.path === b.path &&
  a.captured === b.captured &&
  a.discards === b.discards &&
  sameLists(a.taint, b.taint);

/** These parts of a state have no unknown form, so states that differ in them are never joined. */
const joinable: Same<State> = (a, b) =>
  sameLists(a.options, b.options) &&
  sameTables(a.functions, b.functions, (x, y) => x.body === y.body && x.exported === y.exported) &&
  sameTables(a.aliases, b.aliases) &&
  sameTables(a.hashed, b.hashed) &&
  sameTables(a.traps, b.traps);

export const sameStates: Same<State> = (a, b) =>
  a === b ||
  (a.cwd === b.cwd &&
    a.printed === b.printed &&
    sameTables(a.variables, b.variables, sameVariables) &&
    sameLists(a.parameters, b.parameters, sameWords) &&
    sameLists(a.directoryStack, b.directoryStack) &&
    sameLists(a.facts, b.facts) &&
    sameTables(a.descriptors, b.descriptors, sameDescriptors) &&
    sameTables(a.shadowed, b.shadowed, sameVariables) &&
    joinable(a, b));

function joinVariables(a: Variable = INHERITED, b: Variable = INHERITED): Variable {
  if (sameVariables(a, b)) return a;
  const attributes = (flags: string): string => flags.replace(/[^inlu]/g, "");
  if (attributes(a.flags) !== attributes(b.flags)) throw new LimitExceeded("has too many branches to follow");
  const flags = [...new Set(a.flags + b.flags)]
    .filter((flag) => flag !== "r")
    .sort()
    .join("");
  const taint = joinTaints(a.taint, b.taint);
  if (a.rest === undefined && b.rest === undefined && sameLists(a.elements, b.elements, (x, y) => x[0] === y[0])) {
    return {
      flags,
      taint,
      elements: a.elements.map(([key, text], index) => [key, joinTexts(text, b.elements[index]?.[1] ?? ANY)]),
    };
  }
  const texts = [a, b].flatMap(({ elements, rest }) => [
    ...elements.map(([, text]) => text),
    ...(rest === undefined ? [] : [rest]),
  ]);
  const rest = texts.reduce(joinTexts, texts[0] ?? ANY);
  // One of the two may be unset. Only a gap with no text around it also matches the empty text.
  return { flags, taint, elements: [], rest: rest.length === 1 && !value(rest).known ? rest : ANY };
}

function joinTables<Item>(
  a: PersistentMap<Item>,
  b: PersistentMap<Item>,
  join: (a: Item | undefined, b: Item | undefined) => Item,
): PersistentMap<Item> {
  let joined = a;
  a.everyDifference(b, (left, right, key) => {
    const item = join(left, right);
    if (item !== joined.get(key)) joined = joined.with(key, item);
    return true;
  });
  return joined;
}

function joinDescriptors(a: Descriptor = {}, b: Descriptor = {}): Descriptor {
  if (sameDescriptors(a, b)) return a;
  const path = a.path === b.path ? a.path : ANY;
  const taint = joinTaints(a.taint, b.taint);
  return {
    path,
    taint,
    captured: a.captured || b.captured,
    ...(a.input === b.input && { input: a.input, partlyRead: true }),
  };
}

function joinParameters(a: readonly Value[], b: readonly Value[]): readonly Value[] {
  if (!sameLists(a, b, (x, y) => !x.splits === !y.splits))
    return [a[0] ?? value(ANY), { ...UNKNOWN_WORDS, taint: taintOfAll([...a, ...b]) }];
  return a.map((word, index) => ({
    ...value(joinTexts(word.text, b[index]?.text ?? ANY)),
    splits: word.splits,
    taint: joinTaints(word.taint, b[index]?.taint),
  }));
}

function joinPrinted(a: string, b: string): string {
  if (a === "" && isGapLine(b)) return b;
  return b === "" && isGapLine(a) ? a : joinTexts(a, b);
}

function join(a: State, b: State): State {
  return {
    ...a,
    cwd: a.cwd === b.cwd ? a.cwd : undefined,
    directoryStack: sameLists(a.directoryStack, b.directoryStack) ? a.directoryStack : undefined,
    variables: joinTables(a.variables, b.variables, joinVariables),
    shadowed: a.shadowed && b.shadowed && joinTables(a.shadowed, b.shadowed, joinVariables),
    parameters: joinParameters(a.parameters, b.parameters),
    descriptors: joinTables(a.descriptors, b.descriptors, joinDescriptors),
    printed: joinPrinted(a.printed, b.printed),
    facts: a.facts.filter((fact) => b.facts.includes(fact)),
  };
}

/** Combines each outcome with the first earlier one whose state `matches` its own. */
function combineMatching(
  outcomes: readonly Outcome[],
  matches: Same<State>,
  combine: (a: State, b: State) => State,
): Outcome[] {
  const gathered: Outcome[] = [];
  for (const outcome of outcomes) {
    const index = gathered.findIndex((other) => matches(other.state, outcome.state));
    const other = gathered[index];
    if (!other) gathered.push(outcome);
    else {
      const status = other.status === outcome.status ? other.status : "either";
      gathered[index] = { state: combine(other.state, outcome.state), status, jump: other.jump };
    }
  }
  return gathered;
}

/**
 * Joins states wherever they can be joined, making their differences unknown. With `keepsFolders`, only those in one
 * folder.
 */
export const widen = (outcomes: readonly Outcome[], keepsFolders = false): Outcome[] =>
  combineMatching(outcomes, (a, b) => (!keepsFolders || a.cwd === b.cwd) && joinable(a, b), join);

function mergeWithOneJump(outcomes: readonly Outcome[]): Outcome[] {
  // With this many states, comparing every pair costs too much, so they are joined at once.
  let merged =
    outcomes.length > 8 * MOST_STATES ? widen(outcomes) : combineMatching(outcomes, sameStates, (first) => first);
  if (merged.length > MOST_STATES) merged = widen(merged, true);
  if (merged.length > MOST_STATES) merged = widen(merged);
  if (merged.length > MOST_STATES) throw new LimitExceeded("has too many branches to follow");
  return merged;
}

/** Drops repeats, and keeps the number of outcomes bounded. */
export function merge(outcomes: readonly Outcome[]): readonly Outcome[] {
  if (outcomes.length < 2) return outcomes;
  // As after `a && b`, where only the status tells the outcomes apart.
  const { state, status } = outcomes[0] as Outcome;
  if (outcomes.every((other) => other.state === state && !other.jump))
    return [{ state, status: outcomes.every((other) => other.status === status) ? status : "either" }];
  if (outcomes.every(({ jump }) => !jump)) return mergeWithOneJump(outcomes);
  const byJump = new Map<string, Outcome[]>();
  for (const outcome of outcomes)
    remember(byJump, `${outcome.jump?.kind}${outcome.jump?.loops}`, () => []).push(outcome);
  return [...byJump.values()].flatMap(mergeWithOneJump);
}
