import { createHash } from "node:crypto";

/**
 * A template, or a function from the symbol's argument to finished text. In a template, `‹name›` expands a symbol,
 * `‹name text›` passes it an argument, `‹›` is this symbol's own argument, and `§` is a number no other use has.
 */
export type Production = string | ((argument: string) => string);

export interface Productions {
  /** pdp should work these out. A symbol's first one is its simplest, and must not lead back to the symbol. */
  readonly knowable: readonly Production[];
  /** These depend on what happens at run time, or on a corner of bash for which "unresolved" is a fair answer. */
  readonly doubtful?: readonly Production[];
  /** How often the simplest is taken without drawing among them all. */
  readonly simplest?: number;
}

export type Grammar = Readonly<Record<string, Productions>>;

/** The choices that made a piece of text. */
export interface Derivation {
  readonly symbol: string;
  readonly choice: number;
  readonly children: readonly Derivation[];
}

export interface Line {
  readonly text: string;
  readonly knowable: boolean;
  readonly derivation: Derivation;
}

/** Picks a production, given the derivation being followed, if any. */
type Chooser = (productions: Productions, guide: Derivation | undefined) => number;

const START = "line";
/** Holes are filled from the inside out, so an argument is finished text. */
const HOLE = /‹([^‹›]*)›/;
/** Enough for 128 choices, after which each is the simplest, so that every line ends. */
const RANDOM_BYTES = 512;

export const productionsOf = ({ knowable, doubtful = [] }: Productions): Production[] => [...knowable, ...doubtful];

/** The line numbered `index` of a seed; it does not depend on the lines before it. */
export function generate(grammar: Grammar, seed: number, index: number): Line {
  const bytes = createHash("shake256", { outputLength: RANDOM_BYTES }).update(`${seed} ${index}`).digest();
  let offset = -2;
  const random = (): number => {
    offset += 2;
    return offset < RANDOM_BYTES ? bytes.readUInt16LE(offset) / 0x10000 : 0;
  };
  return derive(grammar, (productions) =>
    random() < (productions.simplest ?? 0) ? 0 : Math.floor(random() * productionsOf(productions).length),
  );
}

/** The line that follows `guide` as far as it fits, and is simplest elsewhere. */
export const replay = (grammar: Grammar, guide: Derivation): Line =>
  derive(grammar, (_, step) => step?.choice ?? 0, guide);

function derive(grammar: Grammar, choose: Chooser, startGuide?: Derivation): Line {
  let knowable = true;
  let numbers = 0;

  function expand(symbol: string, argument: string, guide?: Derivation): { text: string; derivation: Derivation } {
    const productions = grammar[symbol];
    if (!productions) throw new Error(`the grammar has no symbol "${symbol}"`);
    const choice = choose(productions, guide);
    const production = productionsOf(productions)[choice] ?? "";
    knowable &&= choice < productions.knowable.length;
    const children: Derivation[] = [];
    const derivation = { symbol, choice, children };
    if (typeof production === "function") return { text: production(argument), derivation };

    const unused = [...(guide?.children ?? [])];
    const fill = (hole: string): string => {
      if (hole === "") return argument;
      const [name = ""] = hole.split(" ", 1);
      const at = unused.findIndex((child) => child.symbol === name);
      const child = expand(name, hole.slice(name.length + 1), at < 0 ? undefined : unused.splice(at, 1)[0]);
      children.push(child.derivation);
      return child.text;
    };
    let text = production.includes("§") ? production.replaceAll("§", String(++numbers)) : production;
    while (HOLE.test(text)) text = text.replace(HOLE, (_, hole: string) => fill(hole));
    return { text, derivation };
  }

  return { ...expand(START, "", startGuide), knowable };
}
