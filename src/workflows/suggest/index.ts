import { decide } from "../../engine";
import type { Call } from "../../model/call";
import type { Policy } from "../../model/policy";
import { shown } from "../../model/value";
import type { Finding, Suggestion, Verdict } from "../../model/verdict";
import type { World } from "../../model/world";
import { matchSet } from "../../paths/forms";
import { absolute } from "../../paths/root";
import { expandHome } from "../../paths/spelling";
import { withRules } from "../../policy/load/compose";
import { covers, hasWildcard, isCatchAll, Wildcard } from "../../policy/match/wildcard";
import { remember } from "../../util/remember";
import { type RecordedPolicy, recordedPolicy } from "../recorded-policy";
import { type Candidate, candidatesFor } from "./candidates";
import { choose } from "./choose";
import { type Place, Restrictions } from "./restrictions";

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
 * - `unsafe`: no safe rule covers it. `rare`: its rules would save too little.
 */
export type Reason = "askRule" | "doubt" | "unsafe" | "rare";

export interface Suggestions {
  readonly calls: number;
  readonly prompts: number;
  readonly saved: number;
  readonly rules: readonly RankedRule[];
  readonly left: Readonly<Record<Reason, number>>;
}

/** One rule, with the evidence for it from all calls. */
interface Option extends Suggestion {
  readonly needs: number;
  readonly evidence: Set<string>;
  readonly places: Map<string, Place>;
}

interface Recorded {
  readonly call: Call;
  readonly world: World;
  readonly protectedPaths: readonly string[];
}

/** Calls that are judged alike. */
interface Sample extends Recorded {
  readonly asks: readonly (readonly Option[])[];
  count: number;
}

const isLiftable = ({ cause }: Finding): boolean => cause === "rule" || cause === "fallback";
const isWanted = ({ rule }: Finding): boolean => rule !== null && !isCatchAll(rule.pattern);
const keyOf = ({ surface, pattern }: Suggestion): string => `${surface}\0${pattern}`;

/** Learns from recorded calls, one at a time, which allow rules would end the most prompts. */
export class Suggester {
  private calls = 0;
  private prompts = 0;
  private readonly left = { askRule: 0, doubt: 0, unsafe: 0 };
  private readonly options = new Map<string, Option>();
  private readonly samples = new Map<string, Sample>();
  private readonly known = new Map<string, readonly Candidate[]>();
  /** The commands, paths and names that were denied, which no rule may match. */
  private readonly denied = { commands: new Set<string>(), others: new Set<string>() };
  private readonly policyWith: RecordedPolicy;

  constructor(
    private readonly policy: Policy,
    private readonly maskSecrets: (text: string) => string,
  ) {
    this.policyWith = recordedPolicy(policy);
  }

  /** `protectedPaths` are those of the machine that the call was made on. */
  add(call: Call, world: World, protectedPaths: readonly string[] = this.policy.protectedPaths): void {
    const verdict = decide(call, this.policyWith(protectedPaths), world);
    this.calls++;
    if (verdict.verdict === "deny") this.noteDenied(verdict);
    if (verdict.verdict !== "ask") return;
    this.prompts++;
    const stops = verdict.findings.filter((finding) => finding.verdict === "ask");
    if (!stops.every(isLiftable)) this.left.doubt++;
    else if (stops.some(isWanted)) this.left.askRule++;
    else this.notePrompt({ call, world, protectedPaths }, verdict, stops);
  }

  finish({ most, least }: SuggestOptions): Suggestions {
    const restrictions = new Restrictions(this.policy);
    const safety = new Map<Option, boolean>();
    const isSafe = (option: Option): boolean =>
      remember(safety, option, () =>
        [...option.places.values()].every(
          (place) => !restrictions.areOverriddenBy(option, place) && !this.coversDenied(option, place),
        ),
      );
    const demands = [...this.samples.values()].map(({ count, asks }) => ({
      count,
      asks: asks.map((ask) => ask.filter((option) => option.evidence.size >= option.needs && isSafe(option))),
    }));
    const chosen = choose(demands, { most, least }, (a, b) => covers(b.pattern, a.pattern));
    const isRedundant = (rule: Option): boolean =>
      chosen.some((other) => other !== rule && other.surface === rule.surface && covers(other.pattern, rule.pattern));
    const { rules, saved } = this.verified(
      chosen.filter((rule) => !isRedundant(rule)),
      least,
    );
    const { calls, prompts, left } = this;
    const unsafe = [...this.samples.values()]
      .filter(({ asks }) => asks.some((ask) => !ask.some(isSafe)))
      .reduce((sum, { count }) => sum + count, left.unsafe);
    const rare = prompts - saved - left.askRule - left.doubt - unsafe;
    return { calls, prompts, saved, rules, left: { ...left, unsafe, rare } };
  }

  /** Decides the calls again with the rules added, and drops rules until each of them earns its place. */
  private verified(chosen: readonly Suggestion[], least: number): Pick<Suggestions, "rules" | "saved"> {
    const policyWith = recordedPolicy(withRules(this.policy, chosen));
    const tallies = new Map(
      chosen.map(({ surface, pattern }) => [keyOf({ surface, pattern }), { surface, pattern, saves: 0, example: "" }]),
    );
    let saved = 0;
    for (const { call, world, protectedPaths, count, asks } of this.samples.values()) {
      if (!asks.every((ask) => ask.some((option) => tallies.has(keyOf(option))))) continue;
      const { verdict, findings } = decide(call, policyWith(protectedPaths), world);
      if (verdict !== "allow") continue;
      saved += count;
      for (const [key, subject] of new Map(
        findings.flatMap(({ rule, subject }) => (rule ? [[keyOf(rule), subject]] : [])),
      )) {
        const tally = tallies.get(key);
        if (!tally) continue;
        tally.saves += count;
        tally.example ||= this.maskSecrets(shown(subject));
      }
    }
    const rules = [...tallies.values()].filter(({ saves }) => saves >= least).sort((a, b) => b.saves - a.saves);
    return rules.length < chosen.length ? this.verified(rules, least) : { rules, saved };
  }

  private notePrompt(recorded: Recorded, { root, findings }: Verdict, stops: readonly Finding[]): void {
    const { call, world } = recorded;
    const place = { home: absolute(world.home, world), root: root.canonical };
    const placeKey = `${place.home}\0${place.root}`;
    const subjectOf = ({ surface, subject, path }: Finding): string => `${surface}\0${path?.canonical ?? subject}`;
    const asks = [...new Map(stops.map((stop) => [subjectOf(stop), stop]))].map(([key, stop]) =>
      remember(this.known, `${placeKey}\0${key}`, () =>
        candidatesFor(stop, root, place.home).filter(({ pattern }) => this.maskSecrets(pattern) === pattern),
      ),
    );
    if (asks.some((candidates) => candidates.length === 0)) {
      this.left.unsafe++;
      return;
    }
    const optionFor = (candidate: Candidate): Option => {
      const { surface, pattern, needs, evidence } = candidate;
      const option = remember(this.options, keyOf(candidate), () => ({
        surface,
        pattern,
        needs,
        evidence: new Set<string>(),
        places: new Map(),
      }));
      if (evidence !== undefined && option.evidence.size < needs) option.evidence.add(evidence);
      option.places.set(placeKey, place);
      return option;
    };
    const key = [placeKey, call.agent, ...findings.map(subjectOf)].join("\0");
    remember(this.samples, key, () => ({ ...recorded, count: 0, asks: asks.map((ask) => ask.map(optionFor)) })).count++;
  }

  private noteDenied({ findings, effects }: Verdict): void {
    for (const { verdict, effect, path, subject } of findings) {
      if (verdict !== "deny") continue;
      for (const form of path ? matchSet(path) : [subject]) this.denied.others.add(form);
      for (const run of effects)
        if (run.kind === "run" && run.actor === effect.actor) this.denied.commands.add(run.plain);
    }
  }

  private coversDenied({ surface, pattern }: Suggestion, { home }: Place): boolean {
    // A tool's own `*` says nothing of what other surfaces denied.
    if (isCatchAll(pattern)) return false;
    const subjects = surface === "bash" ? this.denied.commands : this.denied.others;
    const whole = expandHome(pattern, home);
    if (!hasWildcard(whole)) return subjects.has(whole);
    const wildcard = new Wildcard(whole);
    return [...subjects].some((subject) => wildcard.matches(subject));
  }
}
