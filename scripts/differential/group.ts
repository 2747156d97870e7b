import type { Grammar, Line } from "./derive";
import { featuresOf, shrink } from "./shrink";

export interface Group {
  readonly shrunk: Line;
  /** The failing lines that are built from everything `shrunk` is. */
  count: number;
}

/** Shrinks failures, shortest first, until there are `most` groups. The failures left over are not in any. */
export async function groupFailures(
  grammar: Grammar,
  failures: readonly Line[],
  fails: (line: Line) => Promise<boolean>,
  most: number,
): Promise<Group[]> {
  const groups: Group[] = [];
  const explaining = (line: Line): Group | undefined => {
    const features = featuresOf(line.derivation);
    return groups.find(({ shrunk }) => featuresOf(shrunk.derivation).every((feature) => features.includes(feature)));
  };
  for (const failure of failures.toSorted((a, b) => a.text.length - b.text.length)) {
    let group = explaining(failure);
    if (!group && groups.length < most) {
      const shrunk = await shrink(grammar, failure, fails);
      group = groups.find((known) => known.shrunk.text === shrunk.text);
      if (!group) {
        group = { shrunk, count: 0 };
        groups.push(group);
      }
    }
    if (group) group.count++;
  }
  return groups.sort((a, b) => b.count - a.count);
}
