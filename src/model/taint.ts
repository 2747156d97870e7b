import { ANY } from "./value";

/**
 * Where unknown text came from: the names of the inherited variables that went into it, and `DOWNLOADED` when some of
 * it came from the network. The names are sorted and distinct. Untainted text has no list at all.
 */
export type Taint = readonly string[];

/** No variable can have this name. */
const NETWORK = "(network)";

export const DOWNLOADED: Taint = [NETWORK];
export const WHOLE_ENVIRONMENT: Taint = [ANY];

export const isDownloaded = (taint: Taint | undefined): boolean => taint?.includes(NETWORK) === true;

export const variablesIn = (taint: Taint | undefined): string[] => taint?.filter((name) => name !== NETWORK) ?? [];

export function joinTaints(a: Taint | undefined, b: Taint | undefined): Taint | undefined {
  if (!a || !b) return a ?? b;
  return b.every((name) => a.includes(name)) ? a : [...new Set([...a, ...b])].sort();
}

export const taintOfAll = (items: readonly { readonly taint?: Taint }[]): Taint | undefined =>
  items.reduce<Taint | undefined>((all, { taint }) => joinTaints(all, taint), undefined);
