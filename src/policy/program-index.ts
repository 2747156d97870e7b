import type { Block, ProgramIndex, Rule } from "../model/policy";
import { remember } from "../model/remember";
import { hasWildcard } from "./wildcard";

const ANY_PROGRAM = "*";
const indexes = new WeakMap<Block, ProgramIndex>();

export function firstWord(text: string): string {
  const end = text.indexOf(" ");
  return end < 0 ? text : text.slice(0, end);
}

export function placesByProgram(rules: readonly Rule[]): Map<string, number[]> {
  const places = new Map<string, number[]>();
  rules.forEach(({ pattern }, place) => {
    const program = firstWord(pattern);
    const isOpen = hasWildcard(program) || program[0] === "~" || program[0] === "$";
    remember(places, isOpen ? ANY_PROGRAM : program, () => []).push(place);
  });
  return places;
}

export const indexOf = (block: Block): ProgramIndex =>
  block.index ??
  remember(indexes, block, () => {
    const places = placesByProgram(block.rules);
    return { placesOf: (program) => places.get(program), ruleAt: (place) => block.rules[place] as Rule };
  });

/** The block without its rules for other programs. The first rule stays, as it decides how the block combines. */
export function narrowed(block: Block, programs: readonly string[]): Block {
  const index = indexOf(block);
  const places = [ANY_PROGRAM, ...programs].reduce<number[]>((all, each) => all.concat(index.placesOf(each) ?? []), []);
  const first = places.length > 0 && !places.includes(0) ? [index.ruleAt(0)] : [];
  const rules = places.sort((a, b) => a - b).map((place) => index.ruleAt(place));
  return { surface: block.surface, source: block.source, plain: block.plain, rules: first.concat(rules) };
}
