import type { Effect } from "../../model/effect";
import type { Root } from "../../model/path";
import { type Layer, type Policy, STRICTNESS } from "../../model/policy";
import type { Finding } from "../../model/verdict";
import type { World } from "../../model/world";
import { remember } from "../../util/remember";
import { compose, type Ruleset } from "../load/compose";
import { isCatchAll } from "../match/wildcard";
import { Judge } from "./judge";
import { Protection } from "./protection";

export interface Setting {
  readonly world: World;
  readonly root: Root;
  readonly agent: string | undefined;
}

/** Those who judge calls under one policy, in one project and for one agent. */
interface Panel extends Omit<Setting, "world"> {
  readonly policy: Policy;
  readonly seats: readonly { readonly layer: Layer; readonly judge: Judge }[];
}

// What is worked out from the disk lives as long as the World it came from.
const judges = new WeakMap<World, WeakMap<Ruleset, Map<string, Judge>>>();
const protections = new WeakMap<World, WeakMap<Policy, Protection>>();
const lastPanels = new WeakMap<World, Panel>();

export function judgeFor(layer: Layer, { world, root, agent }: Setting): Judge {
  const ruleset = compose(layer, agent);
  const byRuleset = remember(judges, world, () => new WeakMap());
  const byRoot = remember(byRuleset, ruleset, () => new Map());
  return remember(byRoot, root.lexical, () => new Judge(ruleset, world, root));
}

function panelFor(policy: Policy, setting: Setting): Panel {
  const { world, root, agent } = setting;
  const last = lastPanels.get(world);
  if (last?.policy === policy && last.root === root && last.agent === agent) return last;
  const seats = policy.layers.map((layer) => ({ layer, judge: judgeFor(layer, setting) }));
  const panel = { policy, root, agent, seats };
  lastPanels.set(world, panel);
  return panel;
}

function protectionFor(policy: Policy, world: World): Protection {
  const byPolicy = remember(protections, world, () => new WeakMap());
  return remember(byPolicy, policy, () => new Protection(policy, world));
}

/** Rules out nearly every effect, so that most calls never work out the protected paths. */
function mayChangePdp(effect: Effect): boolean {
  if (effect.kind === "run") return /pdp/i.test(effect.plain);
  if (effect.kind === "file") return effect.access === "write" && effect.path.literal !== "/dev/null";
  return effect.kind === "tree" && effect.access === "write";
}

function isHeld(finding: Finding, layer: Layer): boolean {
  if (layer.holds === "all") return true;
  if (finding.verdict === "allow") return false;
  return layer.holds === "rules" ? finding.rule !== null : finding.rule?.action === "deny";
}

function underYolo(finding: Finding): Finding {
  const stands = finding.cause === "limit" || (finding.cause === "recursive" && finding.rule?.action === "deny");
  return finding.verdict === "ask" && !stands ? { ...finding, verdict: "allow", waived: true } : finding;
}

const isSame = (a: Finding, b: Finding): boolean =>
  a.verdict === b.verdict && a.cause === b.cause && a.surface === b.surface && a.rule === b.rule;

/** Every layer's findings on the effects, in the effects' order. */
export function findingsOn(effects: readonly Effect[], policy: Policy, setting: Setting): Finding[] {
  const { seats } = panelFor(policy, setting);
  const findings: Finding[] = [];
  effects.forEach((effect) => {
    const start = findings.length;
    seats.forEach(({ layer, judge }) => {
      judge.judge(effect).forEach((judged) => {
        const finding = judge.ruleset.settings.yoloMode ? underYolo(judged) : judged;
        const isRepeat = findings.length > start && findings.slice(start).some((other) => isSame(other, finding));
        if (isHeld(finding, layer) && !isRepeat) findings.push(finding);
      });
    });
    const guarded = mayChangePdp(effect) && protectionFor(policy, setting.world).judge(effect);
    if (guarded) findings.push(guarded);
  });
  return findings;
}

/** Among equally strict findings, the one that tells the user most ranks highest. */
function rank({ verdict, cause, rule, effect }: Finding): number {
  const isSpecific = cause === "rule" && rule !== null && !isCatchAll(rule.pattern);
  let weight: number;
  if (verdict === "allow") weight = (effect.kind === "run" || effect.kind === "tool" ? 2 : 0) + (isSpecific ? 1 : 0);
  else if (cause === "limit" || cause === "protection") weight = 4;
  else if (isSpecific) weight = 3;
  else if (effect.kind === "unresolved") weight = 0;
  else weight = cause === "rule" || cause === "fallback" ? 2 : 1;
  return STRICTNESS[verdict] * 10 + weight;
}

export function decidingOf(findings: readonly Finding[]): Finding | undefined {
  if (findings.length < 2) return findings[0];
  const ranks = findings.map(rank);
  return findings[ranks.indexOf(ranks.reduce((a, b) => Math.max(a, b)))];
}
