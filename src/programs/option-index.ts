import { remember } from "../util/remember";
import type { Role } from "./roles";
import type { Row } from "./row";

export interface KnownOption {
  readonly spellings: readonly string[];
  /** One for each value it takes. */
  readonly roles: readonly Role[];
  readonly attachedOnly: boolean;
}

const isBoundary = (character: string | undefined): boolean =>
  character === undefined || character === " " || character === "," || character === "\n";

function optionAround(kind: string, list: string, at: number): KnownOption {
  const end = list.indexOf(",", at);
  const names = list.slice(list.lastIndexOf(",", at) + 1, end < 0 ? undefined : end);
  return {
    spellings: names.replaceAll("\n", " ").split(" ").filter(Boolean),
    roles: kind === "flag" ? [] : (kind.replace("?", "").split(" ") as Role[]),
    attachedOnly: kind.endsWith("?"),
  };
}

/** A call uses few of a row's options, so its lists are searched rather than parsed. The last mention counts. */
export function searchOptions({ options = {} }: Row, text: string, asPrefix: boolean): KnownOption[] {
  const found: KnownOption[] = [];
  if (text === "" || text.includes(" ") || text.includes(",") || text.includes("\n")) return found;
  for (const kind in options) {
    const list = options[kind as keyof typeof options] ?? "";
    for (let at = list.indexOf(text); at >= 0; at = list.indexOf(text, at + 1)) {
      if (isBoundary(list[at - 1]) && (asPrefix || isBoundary(list[at + text.length])))
        found.push(optionAround(kind, list, at));
    }
  }
  return found;
}

const lists = new Map<string, readonly string[]>();

/** The options in one of the table's space-separated lists. */
export const spellingsIn = (list: string): readonly string[] => remember(lists, list, () => list.split(" "));
