import { type Action, isStricter, type Policy, type Rule } from "../../model/policy";
import { compose } from "../../policy/load/compose";
import { covers, fromLastCatchAll, isCatchAll } from "../../policy/match/wildcard";

/** One surface's rules in all the layers of a policy. No layer can loosen another. */
export class SurfaceRules {
  /** For each layer, the rules that can decide, in order. The main layer is the first. */
  readonly lists: readonly (readonly Rule[])[];

  constructor(policy: Policy, surface: string) {
    this.lists = policy.layers.map((layer) => {
      const live = fromLastCatchAll(compose(layer).rulesFor(surface));
      const deciding = live.filter(
        (rule, at) => !live.slice(at + 1).some((later) => covers(later.pattern, rule.pattern)),
      );
      return layer.holds === "denies" ? deciding.filter(({ action }) => action !== "ask") : deciding;
    });
  }

  /** The specific rules of every layer that have this action. */
  specific(action: Action): Rule[] {
    const lists = action === "allow" ? this.lists.slice(0, 1) : this.lists;
    return [...new Set(lists.flat())].filter((rule) => rule.action === action && !isCatchAll(rule.pattern));
  }

  /** The strictest of the layers' last rules that cover the whole of a pattern. */
  ruleFor(pattern: string): Rule | undefined {
    const winners = this.lists.flatMap((rules) => rules.findLast((rule) => covers(rule.pattern, pattern)) ?? []);
    return winners.reduce((one, other) => (one && isStricter(other.action, one.action) ? other : one), winners[0]);
  }

  /** Whether no layer stops the whole of a pattern. */
  permits(pattern: string): boolean {
    return (this.ruleFor(pattern)?.action ?? "allow") === "allow";
  }

  /** Whether the allow overrides the deny or the ask in every layer that holds that rule. */
  overrides(allow: Rule, other: Rule): boolean {
    const isCopy = (rule: Rule): boolean => rule.action === "allow" && rule.pattern === allow.pattern;
    return this.lists.every((rules) => !rules.includes(other) || rules.findLastIndex(isCopy) > rules.indexOf(other));
  }
}
