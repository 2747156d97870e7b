import type { Rule } from "../../model/policy";
import { ANY } from "../../model/value";
import { expandHome } from "../../paths/spelling";
import { covers, requiredText, Wildcard } from "../../policy/match/wildcard";

export const spelled = ({ pattern }: Rule): string => expandHome(pattern, "~");

/** Finds the rules that match everything another does. */
export class Covers {
  private readonly entries: readonly { rule: Rule; pattern: string; lead: string; needle: string }[];

  constructor(readonly rules: readonly Rule[]) {
    this.entries = rules.map((rule) => {
      const pattern = spelled(rule);
      return { rule, pattern, lead: new Wildcard(pattern).lead, needle: requiredText(pattern) };
    });
  }

  /** The place of the last such rule, from `first` on, or -1. */
  last(rule: Rule, first = 0): number {
    const other = spelled(rule);
    const text = other.replace(/\*+/g, ANY);
    for (let place = this.entries.length - 1; place >= first; place--) {
      const entry = this.entries[place];
      if (entry && text.includes(entry.needle) && text.startsWith(entry.lead) && covers(entry.pattern, other))
        return place;
    }
    return -1;
  }
}
