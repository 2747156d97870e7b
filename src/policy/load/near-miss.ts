/** Insertions, deletions, changes and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const swapped = a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1];
      current[column] = Math.min(
        (previous[column] ?? Infinity) + 1,
        (current[column - 1] ?? Infinity) + 1,
        (previous[column - 1] ?? Infinity) + (a[row - 1] === b[column - 1] ? 0 : 1),
        swapped ? (twoBack[column - 2] ?? Infinity) + 1 : Infinity,
      );
    }
    [twoBack, previous] = [previous, current];
  }
  return previous[b.length] ?? Infinity;
}

const LONG_NAME = 8;

function isSlipOf(key: string, name: string): boolean {
  if (name.length >= LONG_NAME) return Math.abs(key.length - name.length) <= 2 && editDistance(key, name) <= 2;
  if (key === `${name}s`) return true;
  // A new letter in a short name makes another word, such as `patch` or `hash`, which may be a real tool.
  const letters = (word: string): string => [...new Set(word)].sort().join("");
  return (
    name.length > 3 && (key.length < name.length || letters(key) === letters(name)) && editDistance(key, name) <= 1
  );
}

/** The name that `key` is probably a misspelling of. */
export function nearMiss(key: string, names: readonly string[]): string | undefined {
  const folded = key.toLowerCase();
  const near = names.filter((name) => isSlipOf(folded, name.toLowerCase()));
  return near.sort((a, b) => editDistance(folded, a) - editDistance(folded, b))[0];
}

/** The name that `word` differs from by a slip or two, where no other word could be meant. */
export function closestName(word: string, names: readonly string[]): string | undefined {
  const folded = word.toLowerCase();
  return names.find((name) => editDistance(folded, name) <= (name.length > 5 ? 2 : 1));
}
