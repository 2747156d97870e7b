// `pdp diff`. A proof finds everything in a change that may loosen a verdict, and the real engine is then asked for an
// example of each. What has no example is unproven.
import { decide } from "../../engine";
import { decodeCall } from "../../hosts/decode";
import type { Root } from "../../model/path";
import { isStricter, type Policy, type Rule } from "../../model/policy";
import type { Verdict } from "../../model/verdict";
import type { World } from "../../model/world";
import { rootOf } from "../../paths/root";
import { filesOf } from "../../policy/load/compose";
import { remember } from "../../util/remember";
import { rulesOf } from "../own-rules";
import { type Conflict, mapPair, type Pair } from "./conflicts";
import type { SampleCall } from "./suspect";
import { type AgentSuspect, suspectsOf } from "./suspects";

/** A call that the two policies judge differently. */
export interface Example extends Pair<Verdict> {
  readonly call: SampleCall;
}

/** A part of the change that is neither proven harmless nor shown to loosen. */
export interface OpenQuestion {
  /** The surface or the setting. */
  readonly key: string;
  readonly agent?: string;
  readonly rules?: Conflict;
  readonly reason?: string;
  readonly isFloor?: boolean;
}

export interface PolicyDiff {
  readonly loosened: readonly Example[];
  readonly unproven: readonly OpenQuestion[];
  readonly tightened: readonly Example[];
  /** Pairs of path rules that changed places, and can meet only on a link whose name matches one and its target the other. */
  readonly assumed: readonly OpenQuestion[];
}

export const isProven = ({ loosened, unproven }: PolicyDiff): boolean => loosened.length + unproven.length === 0;

/** The search for examples is bounded by counts and not by time, so that its answer is the same on every run. */
const MOST_CALLS = 4000;
const MOST_PLAIN_SUSPECTS = 24;
const MOST_OTHER_SUSPECTS = 6;

const ruleKey = ({ surface, pattern, action }: Rule): string => JSON.stringify([surface, pattern, action]);

/** Groups suspects by the rule whose addition, removal or move they come from, as one example for each is enough. */
function byChange(suspects: readonly AgentSuspect[], policies: Pair<Policy>): AgentSuspect[][] {
  const written = mapPair(policies, (policy) => new Set(filesOf(policy).flatMap(rulesOf).map(ruleKey)));
  const keys = new Map<Rule, string>();
  const keyOf = (rule: Rule | undefined): string | undefined => rule && remember(keys, rule, () => ruleKey(rule));
  const groups = new Map<string, AgentSuspect[]>();
  for (const suspect of suspects) {
    const [before, after] = [keyOf(suspect.rules?.before), keyOf(suspect.rules?.after)];
    const isAdded = after !== undefined && !written.before.has(after);
    const isRemoved = before !== undefined && !written.after.has(before);
    const change = (isRemoved && !isAdded ? before : (after ?? before)) ?? `${suspect.key} ${suspect.reason}`;
    remember(groups, `${suspect.agent} ${suspect.isFloor ?? false} ${change}`, () => []).push(suspect);
  }
  return [...groups.values()];
}

class ExampleSearch {
  private readonly tried = new Map<string, Example | undefined>();

  constructor(
    private readonly policies: Pair<Policy>,
    private readonly world: World,
    private readonly root: Root,
  ) {}

  /** For each group, a call that the new policy judges more loosely. Every group gets its plain calls tried first. */
  examplesFor(groups: readonly AgentSuspect[][]): (Example | undefined)[] {
    const plain = groups.map((group) => this.first(group.slice(0, MOST_PLAIN_SUSPECTS), "plainCalls"));
    return groups.map((group, index) => {
      const likely = group.filter(({ needsLink }) => !needsLink).slice(0, MOST_OTHER_SUSPECTS);
      return plain[index] ?? this.first(likely, "otherCalls");
    });
  }

  private first(suspects: readonly AgentSuspect[], kind: "plainCalls" | "otherCalls"): Example | undefined {
    for (const suspect of suspects) {
      if (this.tried.size >= MOST_CALLS) break;
      for (const sample of suspect[kind]?.() ?? []) {
        const call = { ...sample, cwd: sample.cwd ?? this.root.lexical, agent: suspect.agent };
        const example = remember(this.tried, JSON.stringify(call), () => this.judge(call));
        if (example) return example;
      }
    }
    return undefined;
  }

  /** The call is read as `pdp check` reads it. */
  private judge(call: SampleCall): Example | undefined {
    let decoded: ReturnType<typeof decodeCall>;
    try {
      decoded = decodeCall(call, { cwd: this.root.lexical });
    } catch {
      // A made-up input need not suit the tool.
      return undefined;
    }
    const verdicts = mapPair(this.policies, (policy) =>
      decide({ ...decoded, root: this.root.lexical }, policy, this.world),
    );
    return isStricter(verdicts.before.verdict, verdicts.after.verdict) ? { call, ...verdicts } : undefined;
  }
}

function loosening(policies: Pair<Policy>, world: World, root: Root): Omit<PolicyDiff, "tightened"> {
  const groups = byChange(suspectsOf(policies, world, root), policies);
  const examples = new ExampleSearch(policies, world, root).examplesFor(groups);
  const open = groups.filter((_, index) => !examples[index]);
  const question = ({ key, agent, rules, reason, isFloor }: AgentSuspect): OpenQuestion => ({
    key,
    agent,
    rules,
    reason,
    isFloor,
  });
  return {
    loosened: [...new Set(examples)].filter((example) => example !== undefined),
    unproven: open.flatMap((group) => group.find(({ needsLink }) => !needsLink) ?? []).map(question),
    assumed: open
      .flatMap((group) => (group.every(({ needsLink }) => needsLink) ? group.slice(0, 1) : []))
      .map(question),
  };
}

/** Compares two policies as they would act in the project at `folder`. */
export function diffPolicies(before: Policy, after: Policy, world: World, folder: string): PolicyDiff {
  const root = rootOf({ tool: "", input: {}, cwd: folder, root: folder }, world);
  // Each policy protects its own files. That they have other names is no change of meaning.
  const protectedPaths = [before, after].flatMap((one) => [
    ...one.protectedPaths,
    ...filesOf(one).map(({ file }) => file),
  ]);
  const policies = mapPair({ before, after }, ({ layers }): Policy => ({ layers, protectedPaths }));
  const reversed = loosening({ before: policies.after, after: policies.before }, world, root);
  const tightened = reversed.loosened.map((example) => ({ ...example, before: example.after, after: example.before }));
  return { ...loosening(policies, world, root), tightened };
}
