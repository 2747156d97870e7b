import { remember } from "../model/remember";
import type { Role } from "./roles";
import type { Row } from "./row";

export interface KnownOption {
  readonly spellings: readonly string[];
  /** One for each value it takes. */
  readonly roles: readonly Role[];
  readonly attachedOnly: boolean;
}

const indexes = new Map<Row, Map<string, KnownOption>>();

/** Built on first use, so that loading the table costs a call nothing. */
function indexOf(row: Row): Map<string, KnownOption> {
  let index = indexes.get(row);
  if (index) return index;
  index = new Map();
  for (const [kind, list] of Object.entries(row.options ?? {})) {
    const roles = kind === "flag" ? [] : (kind.replace("?", "").split(" ") as Role[]);
    for (const names of list.split(",")) {
      const option = { spellings: names.trim().split(/\s+/), roles, attachedOnly: kind.endsWith("?") };
      for (const spelling of option.spellings) index.set(spelling, option);
    }
  }
  indexes.set(row, index);
  return index;
}

/** `rows` are those whose options are in force, the innermost subcommand first. */
export function findOption(rows: readonly Row[], spelling: string): KnownOption | undefined {
  for (const row of rows) {
    const option = indexOf(row).get(spelling);
    if (option) return option;
  }
  return undefined;
}

/** The one long option that starts with `prefix`. */
export function findAbbreviated(rows: readonly Row[], prefix: string): KnownOption | undefined {
  const candidates = new Set<KnownOption>();
  for (const row of rows) {
    for (const [spelling, option] of indexOf(row)) if (spelling.startsWith(prefix)) candidates.add(option);
  }
  return candidates.size === 1 ? [...candidates][0] : undefined;
}

const lists = new Map<string, readonly string[]>();

/** The options in one of the table's space-separated lists. */
export const spellingsIn = (list: string): readonly string[] => remember(lists, list, () => list.split(" "));
