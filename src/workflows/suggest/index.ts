import { decide } from "../../engine";
import type { Call } from "../../model/call";
import type { Policy } from "../../model/policy";
import { shown } from "../../model/value";
import type { Finding, Suggestion } from "../../model/verdict";
import type { World } from "../../model/world";
import { remember } from "../../util/remember";
import { offersFor } from "../offers";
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
  readonly example: string;
}

/**
 * Why a prompt stays.
 * - `askRule`: a specific ask rule wants it. `doubt`: something is computed, walks a tree or is protected.
 * - `unsafe`: no lasting rule is offered for it. `rare`: its rules would save too little.
 */
export type Reason = "askRule" | "doubt" | "unsafe" | "rare";

export interface Suggestions {
  readonly calls: number;
  readonly prompts: number;
  readonly saved: number;
  readonly rules: readonly RankedRule[];
  readonly left: Readonly<Record<Reason, number>>;
}

type OfferedRule = Omit<RankedRule, "saves">;

const keyOf = ({ surface, pattern }: Suggestion): string => `${surface}\0${pattern}`;

function reasonToStay(stops: readonly Finding[]): Reason | undefined {
  if (stops.some(({ cause }) => cause !== "rule" && cause !== "fallback")) return "doubt";
  return stops.some(({ rule }) => rule !== null && !isGeneralAsk(rule)) ? "askRule" : undefined;
}

/** Learns from recorded calls, one at a time, which of the rules that the hook offers would end the most prompts. */
export class Suggester {
  private calls = 0;
  private prompts = 0;
  private readonly left = { askRule: 0, doubt: 0, unsafe: 0, rare: 0 };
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
    if (verdict.verdict !== "ask") return;
    this.prompts++;
    const stops = verdict.findings.filter((finding) => finding.verdict === "ask");
    const reason = reasonToStay(stops);
    const offers = reason ? [] : offersFor({ call, policy, world, verdict }, "lasting");
    if (offers.length === 0 || offers.some(({ pattern }) => this.maskSecrets(pattern) !== pattern)) {
      this.left[reason ?? "unsafe"]++;
      return;
    }
    const needs = offers.map((offer) =>
      remember(this.rules, keyOf(offer), () => ({ ...offer, example: this.exampleFor(offer, stops) })),
    );
    remember(this.groups, offers.map(keyOf).sort().join("\n"), () => ({ count: 0, needs })).count++;
  }

  finish({ most, least }: SuggestOptions): Suggestions {
    const saves = new Map<OfferedRule, number>();
    let saved = 0;
    for (const { count, needs } of chooseRules([...this.groups.values()], most, least)) {
      saved += count;
      for (const rule of needs) saves.set(rule, (saves.get(rule) ?? 0) + count);
    }
    const rules = [...saves]
      .map(([{ surface, pattern, example }, count]) => ({ surface, pattern, saves: count, example }))
      .sort((a, b) => b.saves - a.saves);
    const { calls, prompts, left } = this;
    const rare = prompts - saved - left.askRule - left.doubt - left.unsafe;
    return { calls, prompts, saved, rules, left: { ...left, rare } };
  }

  private exampleFor({ surface, pattern }: Suggestion, stops: readonly Finding[]): string {
    const onSurface = stops.filter((stop) => stop.surface === surface);
    const leadingText = pattern.replace(/ ?[@*].*/, "");
    const example = onSurface.find(({ subject }) => subject.startsWith(leadingText)) ?? onSurface[0];
    return this.maskSecrets(shown(example?.subject ?? ""));
  }
}
