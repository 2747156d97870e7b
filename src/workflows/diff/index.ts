// `pdp diff`. A proof finds everything in a change that may loosen a verdict, and the real engine is then asked for an
// example of each. What has no example is unproven.
import type { Root } from "../../model/path";
import type { Policy, Rule } from "../../model/policy";
import type { World } from "../../model/world";
import { rootOf } from "../../paths/root";
import { filesOf } from "../../policy/load/compose";
import { remember } from "../../util/remember";
import { rulesOf } from "../own-rules";
import { type Conflict, mapPair, type Pair } from "./conflicts";
import { type Example, ExampleSearch, type SearchLimits } from "./examples";
import { type AgentSuspect, suspectsOf } from "./suspects";

export type { Example };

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

const LOOSER: SearchLimits = { calls: 700, otherCalls: 250 };
/** No verdict of `diff` depends on what tightened, so less is spent on it. */
const TIGHTER: SearchLimits = { calls: 200, otherCalls: 20 };

function loosening(
  policies: Pair<Policy>,
  world: World,
  root: Root,
  limits: SearchLimits,
): Omit<PolicyDiff, "tightened"> {
  const suspects = suspectsOf(policies, world, root);
  const groups = byChange(
    suspects.filter(({ needsLink }) => !needsLink),
    policies,
  );
  const examples = new ExampleSearch(policies, world, root, limits).examplesFor(groups);
  const question = ({ key, agent, rules, reason, isFloor }: AgentSuspect): OpenQuestion => ({
    key,
    agent,
    rules,
    reason,
    isFloor,
  });
  const loosened = [...new Set(examples)].filter((example) => example !== undefined);
  const unproven = groups.flatMap((group, index) => (examples[index] ? [] : group.slice(0, 1))).map(question);
  // Without a proof there is nothing for an assumption to qualify.
  const assumed = loosened.length + unproven.length === 0 ? suspects.filter(({ needsLink }) => needsLink) : [];
  return { loosened, unproven, assumed: assumed.map(question) };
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
  const reversed = loosening({ before: policies.after, after: policies.before }, world, root, TIGHTER);
  const tightened = reversed.loosened.map((example) => ({ ...example, before: example.after, after: example.before }));
  return { ...loosening(policies, world, root, LOOSER), tightened };
}
