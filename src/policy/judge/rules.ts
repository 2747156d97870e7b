import type { Consequence } from "../../model/classes";
import type { Effect } from "../../model/effect";
import type { Path, Root } from "../../model/path";
import { type Action, isStricter, type Rule, type Settings } from "../../model/policy";
import type { Cause, Finding } from "../../model/verdict";
import type { World } from "../../model/world";
import { absolute } from "../../paths/root";
import { remember } from "../../util/remember";
import type { Ruleset } from "../load/compose";
import { CommandRules } from "../match/command-rules";
import { PathRules } from "../match/path-rules";
import { isCatchAll } from "../match/wildcard";

/** An action, why it applies, and the rule it comes from if there is one. */
export interface Ruling {
  readonly action: Action;
  readonly cause: Cause;
  readonly surface: string;
  readonly rule: Rule | null;
}

export const byRule = (rule: Rule, surface: string): Ruling => ({ action: rule.action, cause: "rule", surface, rule });

/** Whether it comes from a rule other than a catch-all. */
export const isSpecific = ({ rule }: Pick<Ruling, "rule">): boolean => rule !== null && !isCatchAll(rule.pattern);

/** The strictest item, or the first of several that are equally strict. */
export function strictest<Item extends { readonly action: Action }>(
  items: readonly (Item | undefined)[],
): Item | undefined {
  let found: Item | undefined;
  for (const item of items) if (item && (!found || isStricter(item.action, found.action))) found = item;
  return found;
}

export function toFinding(
  { action, cause, surface, rule }: Ruling,
  effect: Effect,
  subject: string,
  path?: Path,
  consequence?: Consequence,
): Finding {
  return { verdict: action, cause, surface, rule, effect, subject, path, consequence };
}

/** The rules of one layer, compiled for one machine and one project as each surface is first needed. */
export class LayerRules {
  readonly settings: Settings;
  private commandRules: CommandRules | undefined;
  private readonly pathRules = new Map<string, PathRules>();

  constructor(
    readonly ruleset: Ruleset,
    private readonly world: World,
    private readonly root: Root,
    private readonly isLeftOut?: (rule: Rule) => boolean,
  ) {
    this.settings = ruleset.settings;
  }

  get commands(): CommandRules {
    this.commandRules ??= new CommandRules(this.ruleset.rulesFor("bash"), absolute(this.world.home, this.world));
    return this.commandRules;
  }

  paths(surface: string): PathRules {
    return remember(
      this.pathRules,
      surface,
      () =>
        new PathRules(
          this.ruleset.rulesFor(surface).filter((rule) => !this.isLeftOut?.(rule)),
          this.world,
          this.root,
        ),
    );
  }

  /** The same layer without some of its path rules. */
  without(isLeftOut: (rule: Rule) => boolean): LayerRules {
    return new LayerRules(this.ruleset, this.world, this.root, isLeftOut);
  }

  /** The policy's top-level `"*"`, or ask if it has none. */
  fallback(surface: string): Ruling {
    const rule = this.ruleset.fallback;
    return { action: rule?.action ?? "ask", cause: "fallback", surface, rule };
  }

  /** The ruling on a command that no specific rule matches. */
  anyCommand(): Ruling {
    const { catchAll } = this.commands;
    return catchAll ? byRule(catchAll, "bash") : this.fallback("bash");
  }

  /** The `unresolved` setting, if one of the rules that may be met is stricter than what is already certain. */
  doubt(possible: readonly Ruling[], certain: Action): Ruling | undefined {
    const worst = strictest(possible);
    if (!worst || !isStricter(worst.action, certain)) return undefined;
    return { ...worst, action: this.settings.unresolved, cause: "unresolved" };
  }
}
