import { type Derivation, type Grammar, type Line, replay } from "./derive";

const descendants = (node: Derivation): Derivation[] =>
  node.children.flatMap((child) => [child, ...descendants(child)]);

/** Names each production in a derivation that is not its symbol's simplest. */
export const featuresOf = (root: Derivation): string[] =>
  [root, ...descendants(root)].filter(({ choice }) => choice > 0).map(({ symbol, choice }) => `${symbol} ${choice}`);

/** Derivations one step simpler, the boldest first. */
function* simplifications(node: Derivation): Generator<Derivation> {
  yield { ...node, choice: 0, children: [] };
  yield* descendants(node).filter(({ symbol }) => symbol === node.symbol);
  if (node.choice > 0)
    yield* node.children.map((_, first) => ({ ...node, choice: 0, children: node.children.slice(first) }));
  for (const [index, child] of node.children.entries()) {
    for (const simpler of simplifications(child)) yield { ...node, children: node.children.with(index, simpler) };
  }
}

const isSimpler = (line: Line, than: Line): boolean =>
  (featuresOf(line.derivation).length - featuresOf(than.derivation).length || line.text.length - than.text.length) < 0;

/**
 * The simplest line found that still `fails`. It simplifies choices and never cuts text, so every line it tries
 * is one the grammar could have made, and as harmless.
 */
export async function shrink(grammar: Grammar, line: Line, fails: (line: Line) => Promise<boolean>): Promise<Line> {
  const tried = new Set<string>();
  async function from(best: Line): Promise<Line> {
    for (const derivation of simplifications(best.derivation)) {
      const candidate = replay(grammar, derivation);
      if (!isSimpler(candidate, best) || tried.has(candidate.text)) continue;
      if (candidate.text === best.text || (await fails(candidate))) return from(candidate);
      tried.add(candidate.text);
    }
    return best;
  }
  return from(line);
}
