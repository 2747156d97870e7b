import { ANY, DIGITS, hasGap } from "../../../model/value";
import type { Evaluation, Reference } from "../../bash/expand/evaluation";
import { elementOf } from "../../bash/expand/variables";
import type { Variable } from "../../bash/state";
import { joinerOf, type Member } from "./fields";
import { isArray, isAssociative, itemsOf, keyOf, variableNamed } from "./variables";

/** What a parameter holds, or what an expansion has made of it so far. A scalar has exactly one member. */
export interface Content {
  readonly members: readonly Member[];
  readonly isArray: boolean;
  /** Undefined when the parameter may or may not be set. */
  readonly isSet: boolean | undefined;
  /** As with `$@` and `name[@]`, double quotes do not join the members. */
  readonly keepsWords?: boolean;
  /** The associative array that the members are the values of. */
  readonly associative?: Variable;
}

export const scalarContent = (text: string): Content => ({ members: [{ text }], isArray: false, isSet: true });
const UNSET_CONTENT: Content = { ...scalarContent(""), isSet: false };
/** A parameter that pdp has not seen set may also be an array. */
export const UNKNOWN_CONTENT: Content = { members: [{ text: ANY, splits: true }], isArray: true, isSet: undefined };

/** Where nothing is selected, zsh goes on with an empty text, no element or one empty element, by rules of its own. */
export function nothing(run: Evaluation, isSet: Content["isSet"]): Content {
  const empty = { ...scalarContent(""), isSet };
  return run.choose([empty, { ...empty, isArray: true }, { members: [], isArray: true, isSet }]) ?? UNKNOWN_CONTENT;
}

/** Some of the characters of a text that has a gap. */
export const partOfUnknown = (run: Evaluation, text: string): Content =>
  scalarContent(text === DIGITS ? run.oneOf([DIGITS, ""]) : ANY);

const isOpen = (members: readonly Member[]): boolean => members.some(({ splits }) => splits);

/** One text that stands for all the members, with `joiner` between them. */
export function joinMembers(run: Evaluation, members: readonly Member[], joiner = joinerOf(run)): string {
  return members.map(({ text, splits }) => (splits && hasGap(text) && text !== DIGITS ? ANY : text)).join(joiner);
}

/** The members in an order that pdp does not know: each is offered as the first one, and so as the last. */
export function inUnknownOrder<Item>(run: Evaluation, items: readonly Item[]): readonly Item[] | undefined {
  if (items.length < 2) return items;
  const first = run.choose([...items.keys()]);
  return first === undefined ? undefined : [...items.slice(first), ...items.slice(0, first)];
}

function positional(run: Evaluation, name: string): Content {
  const { parameters, shadowed } = run.state;
  if (name === "@" || name === "*")
    return { members: parameters.slice(1), isArray: true, isSet: true, keepsWords: name === "@" };
  if (name === "#" || name === "ARGC")
    return scalarContent(isOpen(parameters) ? DIGITS : String(parameters.length - 1));
  if (!/^\d+$/.test(name)) return scalarContent(name === "-" ? ANY : DIGITS);
  // `$0` names the function or the sourced file that is running.
  if (Number(name) === 0) return scalarContent(shadowed ? ANY : (parameters[0]?.text ?? ANY));
  return elementAt(run, parameters.slice(1), Number(name));
}

export function contentOf(run: Evaluation, name: string): Content {
  if (name === "") return UNSET_CONTENT;
  if (/^[\w@*]/.test(name)) run.noteRead(name);
  if (name === "ARGC" || !/^[\p{L}_]/u.test(name)) return positional(run, name);
  const variable = variableNamed(run, name);
  const members = itemsOf(variable);
  const isSet = variable.rest !== undefined && variable.elements.length === 0 ? undefined : true;
  if (isAssociative(variable)) return { members, isArray: true, isSet, associative: variable };
  if (isArray(variable) || variable.rest === ANY) return { members, isArray: true, isSet };
  return members[0] ? { ...scalarContent(members[0].text), isSet } : UNSET_CONTENT;
}

/** The member at an index that counts from 1, or from the end when negative. NaN is an unknown index. */
function elementAt(run: Evaluation, members: readonly Member[], index: number): Content {
  const open = members.findIndex(({ splits }) => splits);
  if (Number.isNaN(index) || (open >= 0 && (index < 0 || index > open))) {
    const texts = members
      .slice(index > 0 ? open : 0)
      .map(({ text, splits }) => (splits && text.includes(ANY) ? ANY : text));
    return { ...scalarContent(run.oneOf(texts.includes(ANY) ? [ANY] : [...texts, ""])), isSet: undefined };
  }
  const member = index === 0 ? undefined : members.at(index > 0 ? index - 1 : index);
  return member ? scalarContent(member.text) : UNSET_CONTENT;
}

/** The items from one index to another, both included, counting as `elementAt` does. */
function between<Item>(items: readonly Item[], first: number, last: number): Item[] {
  const start = first < 0 ? items.length + first : Math.max(0, first - 1);
  return items.slice(Math.max(0, start), Math.max(0, last < 0 ? items.length + last + 1 : last));
}

function ofAssociative(run: Evaluation, variable: Variable, subscript: string): Content {
  const key = keyOf(run, subscript);
  if (subscript.startsWith("(")) return { ...UNKNOWN_CONTENT, isSet: true };
  const text = elementOf(run, variable, key);
  const isSure = !hasGap(key) && variable.elements.some(([other]) => other === key);
  return text === undefined ? UNSET_CONTENT : { ...scalarContent(text), isSet: isSure || undefined };
}

/** Applies `[index]`, `[first,last]`, `[@]` or `[*]` to an array, or to the characters of a scalar. */
export function subscripted(run: Evaluation, content: Content, subscript: string): Content {
  if (subscript === "@" || subscript === "*")
    return { ...content, keepsWords: content.keepsWords || subscript === "@" };
  if (content.associative) return ofAssociative(run, content.associative, subscript);
  const expanded = run.expandSource(subscript);
  const unknown = (): Content => ({ ...UNKNOWN_CONTENT, keepsWords: content.keepsWords });
  // Subscript flags search by pattern. Those that take a count or an offset evaluate it as arithmetic.
  if (/^\([a-zA-Z]/.test(expanded) && !/^\(\w+\s*[-+*/%]/.test(expanded)) {
    if (!/^\([rRiIkKewf]+\)[^,]*$/s.test(expanded))
      run.shell.unresolved("meets a subscript that pdp does not read", subscript);
    return /^\(e?[iI]e?\)/.test(expanded) && content.isSet ? scalarContent(DIGITS) : unknown();
  }
  if (content.isSet === false) return content;
  const bounds = /[([]/.test(expanded) ? [expanded] : expanded.split(",");
  const [first = Number.NaN, last] = bounds.map((bound) => Number(run.arithmetic(bound)));
  if (bounds.length === 1 && expanded.includes(",")) return unknown();
  const { members } = content;
  if (last === undefined && first === 0) return { ...nothing(run, undefined), keepsWords: content.keepsWords };
  if (content.isArray && last === undefined) return elementAt(run, members, first);
  const text = members[0]?.text ?? "";
  if (Number.isNaN(first + (last ?? 0)) || (content.isArray ? isOpen(members) : hasGap(text)))
    return content.isArray ? unknown() : partOfUnknown(run, text);
  // Before the start of the text, zsh has rules of its own for each kind of range.
  const items = content.isArray ? members : [...text];
  if (first < -items.length) return content.isArray ? unknown() : scalarContent(ANY);
  // A range that lies wholly past the end gives one empty element.
  if (content.isArray && first > items.length && (last ?? 0) > first) return { ...content, members: [{ text: "" }] };
  if (content.isArray) return { ...content, members: between(members, first, last ?? first) };
  return scalarContent(between([...text], first, last ?? first).join(""));
}

export function lookUp(run: Evaluation, { name, subscript }: Reference): string | undefined {
  const whole = contentOf(run, name);
  const { members, isSet } = subscript === undefined ? whole : subscripted(run, whole, subscript);
  return isSet === false ? undefined : joinMembers(run, members);
}
