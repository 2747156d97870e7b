import type { PersistentMap } from "../../util/persistent-map";
import { covers, type Data, dataOf, joinData, UNSET, weightOf, withoutLengths, withoutTexts } from "./data";

/**
 * Everything that a script has set, at one point in it. Each entry holds all that it could be there, so one state
 * stands for every path through the code. An absent entry is whatever the session had before.
 */
export type State = PersistentMap<Data>;

export const variableKey = (name: string): string => `$${name.toLowerCase()}`;
/** The type that a variable was declared with, to which later values are converted. */
export const typeKey = (name: string): string => `type ${name.toLowerCase()}`;
export const functionKey = (name: string): string => `function ${name.toLowerCase()}`;
export const aliasKey = (name: string): string => `alias ${name.toLowerCase()}`;
/** The name of the function or the alias that an entry holds. */
export const definedName = (key: string): string | undefined => /^(?:function|alias) (.*)/.exec(key)?.[1];
export const ENVIRONMENT_PREFIX = "env:";
/** Absolute folders, as texts. */
export const LOCATION = "location";
/** Null, or a list of the last folder that was pushed and the stack below it. */
export const LOCATION_STACK = "location-stack";
export const CURRENT_OBJECT = variableKey("_");

/** Whether an entry ends with the function or script block that set it. */
export const isScoped = (key: string): boolean => !key.startsWith(ENVIRONMENT_PREFIX) && !key.startsWith(LOCATION);

export const NOT_SET: Data = dataOf(UNSET);

/** A state that stands for both. `absent` is what an entry that only one of them has could be otherwise. */
export function joinStates(a: State, b: State, spend: (steps: number) => void, absent = NOT_SET): State {
  if (a === b) return a;
  let joined = a;
  spend(1 + a.size / 2);
  const otherwise = (key: string): Data => (key[0] === "$" ? absent : NOT_SET);
  for (const [key, data] of b.entries()) {
    const known = a.get(key);
    if (known !== data) spend(weightOf(data) + weightOf(known ?? NOT_SET));
    if (!known || !covers(known, data)) joined = joined.with(key, joinData(known ?? otherwise(key), data));
  }
  for (const [key, data] of a.entries()) {
    if (!b.get(key) && !covers(data, otherwise(key))) joined = joined.with(key, joinData(data, otherwise(key)));
  }
  return joined;
}

const ROUNDS_WITH_TEXTS = 3;

/** Makes what one more round of a loop changed less exact, so that the loop's state settles. */
export function widen(before: State, after: State, round: number): State {
  let widened = after;
  for (const [key, data] of after.entries()) {
    const known = before.get(key);
    if (!known || known === data) continue;
    const items = round < ROUNDS_WITH_TEXTS ? withoutLengths(data.items) : withoutTexts(data.items);
    const wider = { items, taint: data.taint };
    widened = widened.with(key, covers(known, wider) ? known : wider);
  }
  return widened;
}

export const isSameState = (a: State, b: State): boolean =>
  a === b || b.entries().every(([key, data]) => a.get(key) === data);
