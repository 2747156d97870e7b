import { decide } from "../../engine";
import type { Call } from "../../model/call";
import type { Policy } from "../../model/policy";
import { shown } from "../../model/value";
import type { Finding, Suggestion } from "../../model/verdict";
import type { World } from "../../model/world";
import { remember } from "../../util/remember";
import { offersFor } from "../offers";
import { isPersonal, namesOnePerson } from "../offers/personal";
import { isGeneralAsk } from "../offers/restrictions";
import { type RecordedPolicy, recordedPolicy } from "../recorded-policy";
import { chooseRules } from "./choose";

export interface SuggestOptions {
  /** The most rules to give. */
  readonly most: number;
  /** The fewest prompts that a rule must help to save. */
  readonly least: number;
}

export interface RankedRule extends Suggestion {
  /** The saved prompts that need this rule. One that needs two rules counts for both. */
  readonly saves: number;
  /** How many of those prompts need another rule too. */
  readonly needOtherRules: number;
  /** A few of the commands, paths or names that asked. */
  readonly examples: readonly string[];
  /** It names paths of the one person whose calls these are, so it does not belong in a team's policy. */
  readonly personal: boolean;
}

/**
 * Why a prompt stays.
 * - `askRule`: a specific ask rule wants it. `doubt`: something is computed, walks a tree or is protected.
 * - `unsafe`: no lasting rule is offered for it. `rare`: its rules would save too little.
 * - `personal`: among several people's calls, its rule names the paths of only one.
 */
export type PromptReason = "askRule" | "doubt" | "unsafe" | "personal" | "rare";

export interface Suggestions {
  readonly calls: number;
  readonly prompts: number;
  readonly saved: number;
  readonly rules: readonly RankedRule[];
  readonly left: Readonly<Record<PromptReason, number>>;
}

interface OfferedRule extends Suggestion {
  readonly examples: Set<string>;
  /** The home folders of the people whose calls need it. */
  readonly homes: Set<string>;
}

const MOST_EXAMPLES = 3;

const keyOf = ({ surface, pattern }: Suggestion): string => `${surface}\0${pattern}`;

const promptsIn = (groups: readonly { readonly count: number }[]): number =>
  groups.reduce((sum, { count }) => sum + count, 0);

function reasonToStay(asks: readonly Finding[]): "doubt" | "askRule" | undefined {
  if (asks.some(({ cause }) => cause !== "rule" && cause !== "fallback")) return "doubt";
  return asks.some(({ rule }) => rule !== null && !isGeneralAsk(rule)) ? "askRule" : undefined;
}

/** Learns from recorded calls, one at a time, which of the rules that the hook offers would end the most prompts. */
export class Suggester {
  private calls = 0;
  private prompts = 0;
  private readonly left = { askRule: 0, doubt: 0, unsafe: 0 };
  private readonly homes = new Set<string>();
  private readonly rules = new Map<string, OfferedRule>();
  private readonly groups = new Map<string, { count: number; readonly needs: readonly OfferedRule[] }>();
  private readonly policyWith: RecordedPolicy;

  constructor(
    private readonly policy: Policy,
    private readonly maskSecrets: (text: string) => string,
  ) {
    this.policyWith = recordedPolicy(policy);
  }

  /** `protectedPaths` are those of the machine that the call was made on. */
  add(call: Call, world: World, protectedPaths: readonly string[] = this.policy.protectedPaths): void {
    const policy = this.policyWith(protectedPaths);
    const verdict = decide(call, policy, world);
    this.calls++;
    this.homes.add(world.home);
    if (verdict.verdict !== "ask") return;
    this.prompts++;
    const asks = verdict.findings.filter((finding) => finding.verdict === "ask");
    const reason = reasonToStay(asks);
    const offers = reason ? [] : offersFor({ call, policy, world, verdict }, "lasting");
    if (offers.length === 0 || offers.some(({ pattern }) => this.holdsSecret(pattern))) {
      this.left[reason ?? "unsafe"]++;
      return;
    }
    const needs = offers.map((offer) =>
      remember(this.rules, keyOf(offer), () => ({ ...offer, examples: new Set<string>(), homes: new Set<string>() })),
    );
    for (const rule of needs) {
      rule.homes.add(world.home);
      if (rule.examples.size < MOST_EXAMPLES) rule.examples.add(this.exampleFor(rule, asks));
    }
    remember(this.groups, offers.map(keyOf).sort().join("\n"), () => ({ count: 0, needs })).count++;
  }

  finish({ most, least }: SuggestOptions): Suggestions {
    const groups = [...this.groups.values()];
    const usable = groups.filter(({ needs }) => needs.every((rule) => this.servesEveryone(rule)));
    const chosen = chooseRules(usable, most, least);
    const rules = [...new Set(chosen.flatMap(({ needs }) => needs))].map((rule): RankedRule => {
      const helped = chosen.filter(({ needs }) => needs.includes(rule));
      return {
        surface: rule.surface,
        pattern: rule.pattern,
        saves: promptsIn(helped),
        needOtherRules: promptsIn(helped.filter(({ needs }) => needs.length > 1)),
        examples: [...rule.examples],
        personal: namesOnePerson(rule) || (isPersonal(rule) && rule.homes.size === 1),
      };
    });
    const saved = promptsIn(chosen);
    const left = { ...this.left, personal: promptsIn(groups) - promptsIn(usable), rare: promptsIn(usable) - saved };
    return { calls: this.calls, prompts: this.prompts, saved, rules: rules.sort((a, b) => b.saves - a.saves), left };
  }

  /** In the decision log a secret is masked already. */
  private holdsSecret(pattern: string): boolean {
    return this.maskSecrets(pattern) !== pattern || pattern.includes("REDACTED");
  }

  /** Among several people's calls, a path in a home folder makes a rule only if more than one of them uses it. */
  private servesEveryone(rule: OfferedRule): boolean {
    return this.homes.size === 1 || !isPersonal(rule) || (rule.homes.size > 1 && !namesOnePerson(rule));
  }

  private exampleFor({ surface, pattern }: Suggestion, asks: readonly Finding[]): string {
    const onSurface = asks.filter((ask) => ask.surface === surface);
    const leadingText = pattern.replace(/ ?[@*].*/, "");
    const example = onSurface.find(({ subject }) => subject.startsWith(leadingText)) ?? onSurface[0];
    // A host's name alone does not show what it was contacted for.
    const request = example?.effect.kind === "network" ? example.effect.by : undefined;
    return this.maskSecrets(shown(request?.kind === "run" ? request.written : (example?.subject ?? "")));
  }
}
