import { decide } from "../../engine";
import { decodeCall } from "../../hosts/decode";
import type { Call } from "../../model/call";
import type { Root } from "../../model/path";
import { isStricter, type Policy } from "../../model/policy";
import type { Verdict } from "../../model/verdict";
import type { World } from "../../model/world";
import { remember } from "../../util/remember";
import { mapPair, type Pair } from "./conflicts";
import type { SampleCall } from "./suspect";
import type { AgentSuspect } from "./suspects";

/** A call that the two policies judge differently. */
export interface Example extends Pair<Verdict> {
  readonly call: SampleCall;
}

/** How many plain calls to try, and how many roundabout ones. Counts give the same answer on every run. */
export interface SearchLimits {
  readonly calls: number;
  readonly otherCalls: number;
}

const MOST_PLAIN_SUSPECTS = 100;

const isLooser = ({ before, after }: Pair<Verdict>): boolean => isStricter(before.verdict, after.verdict);

/** The first suspects, and the first for each other kind of old rule. */
function variedFew(group: readonly AgentSuspect[]): AgentSuspect[] {
  const firstOfKind = new Map<string, AgentSuspect>();
  for (const suspect of group) {
    const { surface, action } = suspect.rules?.before ?? {};
    remember(firstOfKind, `${surface} ${action}`, () => suspect);
  }
  return [...new Set([...firstOfKind.values(), ...group.slice(0, 3), ...group.slice(-1)])].slice(0, 6);
}

/** Asks the real engine for calls that the new policy judges more loosely than the old. */
export class ExampleSearch {
  private readonly tried = new Map<string, Example | null>();
  /** A call such as `rm -r /usr` takes long to judge on the real disk, so it is first tried with every folder empty. */
  private readonly emptyFolders: World;
  private hasListed = false;
  private limit: number;

  constructor(
    private readonly policies: Pair<Policy>,
    private readonly world: World,
    private readonly root: Root,
    private readonly limits: SearchLimits,
  ) {
    this.limit = limits.calls;
    const list = (): [] => {
      this.hasListed = true;
      return [];
    };
    this.emptyFolders = { ...world, list };
  }

  /** An example for each group of suspects, where one is found. Every group has its plain calls tried first. */
  examplesFor(groups: readonly (readonly AgentSuspect[])[]): (Example | undefined)[] {
    // Among many changes, each gets a turn before any has all its calls tried.
    const first = groups.map((group) => this.search(group.slice(0, 1), "plainCalls", 1));
    const plain = groups.map(
      (group, index) => first[index] ?? this.search(group.slice(0, MOST_PLAIN_SUSPECTS), "plainCalls"),
    );
    this.limit = this.tried.size + this.limits.otherCalls;
    return groups.map((group, index) => plain[index] ?? this.search(variedFew(group), "otherCalls"));
  }

  private search(
    suspects: readonly AgentSuspect[],
    kind: "plainCalls" | "otherCalls",
    most?: number,
  ): Example | undefined {
    for (const suspect of suspects) {
      if (this.tried.size >= this.limit) break;
      for (const sample of suspect[kind]?.().slice(0, most) ?? []) {
        const call = { ...sample, cwd: sample.cwd ?? this.root.lexical, agent: suspect.agent };
        const example = remember(this.tried, JSON.stringify(call), () => this.check(call, suspect.needsWalk) ?? null);
        if (example) return example;
      }
    }
    return undefined;
  }

  private check(sample: SampleCall, needsWalk = false): Example | undefined {
    const call = this.decode(sample);
    if (!call) return undefined;
    const judge = (world: World): Pair<Verdict> => mapPair(this.policies, (policy) => decide(call, policy, world));
    const trial = needsWalk ? undefined : judge(this.emptyFolders);
    if (trial && !isLooser(trial)) return undefined;
    const verdicts = trial && !this.hasListed ? trial : judge(this.world);
    return isLooser(verdicts) ? { call: sample, ...verdicts } : undefined;
  }

  /** Reads the call as `pdp check` does. A made-up input need not suit its tool. */
  private decode(sample: SampleCall): Call | undefined {
    try {
      return { ...decodeCall(sample, { cwd: this.root.lexical }), root: this.root.lexical };
    } catch {
      return undefined;
    }
  }
}
