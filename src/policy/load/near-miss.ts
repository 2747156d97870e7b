/** Whether at most `edits` insertions, deletions, changes and swaps of neighbours turn one word into the other. */
function isWithinEdits(edits: number, a: string, b: string): boolean {
  if (a === b) return true;
  if (edits === 0 || Math.abs(a.length - b.length) > edits) return false;
  let same = 0;
  while (a[same] === b[same]) same++;
  const skipping = (ofA: number, ofB: number): boolean =>
    isWithinEdits(edits - 1, a.slice(same + ofA), b.slice(same + ofB));
  const isSwap = a[same] === b[same + 1] && a[same + 1] === b[same];
  return skipping(1, 0) || skipping(0, 1) || skipping(1, 1) || (isSwap && skipping(2, 2));
}

const LONG_NAME = 8;

function isTypoOf(key: string, name: string): boolean {
  if (name.length >= LONG_NAME) return isWithinEdits(2, key, name);
  if (key === `${name}s`) return true;
  // A new letter in a short name makes another word, such as `patch` or `hash`, which may be a real tool.
  const letters = (word: string): string => [...new Set(word)].sort().join("");
  return name.length > 3 && isWithinEdits(1, key, name) && (key.length < name.length || letters(key) === letters(name));
}

/** The name that `key` is probably a misspelling of. */
export function nearMiss(key: string, names: readonly string[]): string | undefined {
  const folded = key.toLowerCase();
  const near = names.filter((name) => isTypoOf(folded, name.toLowerCase()));
  return near.find((name) => isWithinEdits(1, folded, name.toLowerCase())) ?? near[0];
}

/**
 * The name that `word` is one or two typos away from. Unlike `nearMiss`, it is for places where only these names are
 * valid.
 */
export function closestName(word: string, names: readonly string[]): string | undefined {
  const folded = word.toLowerCase();
  return names.find((name) => isWithinEdits(name.length > 5 ? 2 : 1, folded, name));
}
