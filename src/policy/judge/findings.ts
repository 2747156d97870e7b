import { COMMAND_CLASSES } from "../../model/classes";
import type { Effect } from "../../model/effect";
import type { Root } from "../../model/path";
import { type Layer, type Policy, STRICTNESS } from "../../model/policy";
import type { Finding } from "../../model/verdict";
import type { World } from "../../model/world";
import { remember } from "../../util/remember";
import { compose, type Ruleset } from "../load/compose";
import { judgeEffect } from "./effect";
import { countsInEnclosure } from "./enclosures";
import { Protection } from "./protection";
import { isSpecific, LayerRules } from "./rules";

/** The machine, the project and the agent for which a policy is evaluated. */
export interface EvaluationContext {
  readonly world: World;
  readonly root: Root;
  readonly agent: string | undefined;
}

// Compiled rules depend on the disk's links, so they live as long as the World that they came from.
const compiledRules = new WeakMap<World, WeakMap<Ruleset, Map<string, LayerRules>>>();
const protections = new WeakMap<World, WeakMap<Policy, Protection>>();

export function layerRules(layer: Layer, { world, root, agent }: EvaluationContext): LayerRules {
  const ruleset = compose(layer, agent);
  const byRuleset = remember(compiledRules, world, () => new WeakMap());
  const byRoot = remember(byRuleset, ruleset, () => new Map());
  return remember(byRoot, root.lexical, () => new LayerRules(ruleset, world, root));
}

function protectionFor(policy: Policy, world: World): Protection {
  const byPolicy = remember(protections, world, () => new WeakMap());
  return remember(byPolicy, policy, () => new Protection(policy, world));
}

/** See `Layer.holds`. */
function countsIn(layer: Layer, finding: Finding): boolean {
  if (layer.holds === "all") return true;
  if (finding.verdict === "allow") return false;
  return layer.holds === "rules" ? finding.rule !== null : finding.rule?.action === "deny";
}

/** `yoloMode` turns an ask into an allow, except at a limit and for a walk that reaches a denied file. */
function underYoloMode(finding: Finding): Finding {
  const isExempt = finding.cause === "limit" || (finding.cause === "recursive" && finding.rule?.action === "deny");
  return finding.verdict === "ask" && !isExempt ? { ...finding, verdict: "allow", waived: true } : finding;
}

const isSame = (a: Finding, b: Finding): boolean =>
  a.verdict === b.verdict && a.cause === b.cause && a.surface === b.surface && a.rule === b.rule;

/** Evaluates effects against each layer of a policy and against self-protection, in the effects' order. */
export function findingsOn(effects: readonly Effect[], policy: Policy, context: EvaluationContext): Finding[] {
  const layers = policy.layers.map((layer) => ({ layer, rules: layerRules(layer, context) }));
  const protection = protectionFor(policy, context.world);
  const all: Finding[] = [];
  for (const effect of effects) {
    const findings: Finding[] = [];
    for (const { layer, rules } of layers) {
      for (const judged of judgeEffect(effect, rules)) {
        if (!countsInEnclosure(judged, rules)) continue;
        const finding = rules.settings.yoloMode ? underYoloMode(judged) : judged;
        if (countsIn(layer, finding) && !findings.some((other) => isSame(other, finding))) findings.push(finding);
      }
    }
    const protective = protection.judge(effect);
    all.push(...findings);
    if (protective) all.push(protective);
  }
  return all;
}

/** How much a finding tells the user, among those that are equally strict. */
function informativeness(finding: Finding): number {
  const { verdict, cause, effect } = finding;
  const isNamed = cause === "rule" && isSpecific(finding);
  if (verdict === "allow") return (effect.kind === "run" || effect.kind === "tool" ? 2 : 0) + (isNamed ? 1 : 0);
  if (cause === "limit" || cause === "protection") return 4;
  if (isNamed) return 3;
  if (effect.kind === "unresolved") return 0;
  return cause === "rule" || cause === "fallback" ? 2 : 1;
}

/** A finding on a path or a host ranks just above a command that merely runs unknown code. */
const severity = ({ consequence }: Finding): number => COMMAND_CLASSES.indexOf(consequence?.class ?? "install");

function outranks(one: Finding, other: Finding): boolean {
  const order =
    STRICTNESS[one.verdict] - STRICTNESS[other.verdict] ||
    informativeness(one) - informativeness(other) ||
    severity(one) - severity(other);
  return order > 0;
}

/** The finding that a verdict is reported by: the first of the strictest that tells the user most. */
export function decidingFinding(findings: readonly Finding[]): Finding | undefined {
  return findings.reduce((best, finding) => (best && outranks(finding, best) ? finding : best), findings[0]);
}
