import type { Rule } from "../../model/policy";
import { ANY } from "../../model/value";
import { expandHome } from "../../paths/spelling";
import { covers, requiredText, Wildcard } from "../../policy/match/wildcard";

/** A rule's pattern, with each spelling of the home folder as `~`. */
export const normalPattern = ({ pattern }: Rule): string => expandHome(pattern, "~");

/** Finds the rules that match everything another does. */
export class CoveringRules {
  private readonly entries: readonly { rule: Rule; pattern: string; lead: string; required: string }[];

  constructor(readonly rules: readonly Rule[]) {
    this.entries = rules.map((rule) => {
      const pattern = normalPattern(rule);
      return { rule, pattern, lead: new Wildcard(pattern).lead, required: requiredText(pattern) };
    });
  }

  /** The place of the last such rule, from `first` on, or -1. */
  last(rule: Rule, first = 0): number {
    const other = normalPattern(rule);
    const text = other.replace(/\*+/g, ANY);
    for (let place = this.entries.length - 1; place >= first; place--) {
      const entry = this.entries[place];
      if (entry && text.includes(entry.required) && text.startsWith(entry.lead) && covers(entry.pattern, other))
        return place;
    }
    return -1;
  }
}
