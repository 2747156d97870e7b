import type { Block, CommandIndex, Rule } from "../../model/policy";
import { remember } from "../../util/remember";
import { hasWildcard } from "./wildcard";

export const ANY_PROGRAM = "*";
const indexes = new WeakMap<Block, CommandIndex>();

export function firstWord(text: string): string {
  const end = text.indexOf(" ");
  return end < 0 ? text : text.slice(0, end);
}

export function programIn(pattern: string): string {
  const program = firstWord(pattern);
  return hasWildcard(program) || program[0] === "~" || program[0] === "$" ? ANY_PROGRAM : program;
}

/**
 * A rule's key is its program, and its second word too when that is plain, such as a subcommand: a command that lacks
 * the word cannot match. Every program is a key, and `git ` is one if git has keys of two words.
 */
export function placesByKey(rules: readonly Rule[]): Map<string, number[]> {
  const places = new Map<string, number[]>();
  const at = (key: string): number[] => remember(places, key, () => []);
  rules.forEach(({ pattern }, place) => {
    const program = programIn(pattern);
    const keyword = program === ANY_PROGRAM ? undefined : /^[^ ]+ ([a-z][\w:-]*)(?: |$)/.exec(pattern)?.[1];
    at(program);
    if (keyword) at(`${program} `);
    at(keyword ? `${program} ${keyword}` : program).push(place);
  });
  return places;
}

export const indexOf = (block: Block): CommandIndex =>
  remember(indexes, block, () => {
    const places = placesByKey(block.rules);
    return { placesOf: (key) => places.get(key), ruleAt: (place) => block.rules[place] as Rule };
  });

/** The block without its rules for other commands. The first rule stays, as it decides how the block combines. */
export function narrowed(block: Block, keys: readonly string[]): Block {
  const index = indexOf(block);
  const places = [ANY_PROGRAM, ...keys].reduce<number[]>((all, each) => all.concat(index.placesOf(each) ?? []), []);
  const first = places.length > 0 && !places.includes(0) ? [index.ruleAt(0)] : [];
  const rules = places.sort((a, b) => a - b).map((place) => index.ruleAt(place));
  return { surface: block.surface, source: block.source, plain: block.plain, rules: first.concat(rules) };
}
