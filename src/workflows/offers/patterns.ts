import { hasGap } from "../../model/value";

const LONGEST_PATTERN = 120;
const TOKEN_LIKE = /(?=[\w+=-]*\d)(?=[\w+=-]*[A-Za-z])[A-Za-z0-9+=]{20,}/;

/** The patterns that could lift one finding, for good and for one session. Each list has the preferred one first. */
export interface Candidates {
  readonly lasting: readonly string[];
  readonly session: readonly string[];
}

export const NO_CANDIDATES: Candidates = { lasting: [], session: [] };

/** A pattern for this text alone. No pattern can spell a `*` or a final `@word`, so `?` stands in for those signs. */
export function exactly(text: string): string[] {
  if (hasGap(text) || text.includes("\n") || text.length > LONGEST_PATTERN) return [];
  return [text.replaceAll("*", "?").replace(/(?<=^| )@(?=[A-Za-z]+$)/, "?")];
}

/** Text that means only itself as a pattern, and that is safe to commit. */
export const isFitToKeep = (text: string): boolean =>
  exactly(text)[0] === text && !/[\p{Cc}\p{Cf}$?]/u.test(text) && !TOKEN_LIKE.test(text);
