import { isStricter, type Layer, type Policy, type Rule } from "../../model/policy";
import { compose, type Ruleset } from "../../policy/load/compose";
import { covers, hasWildcard, isCatchAll } from "../../policy/match/wildcard";
import { KNOWN_SURFACES, keyNames, keysFor, surfacesUnder } from "../../policy/surfaces";
import { counted } from "../../util/counted";
import { remember } from "../../util/remember";
import { CoveringRules, normalPattern } from "./covers";
import type { LintProblem } from "./problem";

function surfacesNamed(keys: readonly string[]): string[] {
  const tools = keys.filter((key) => !isCatchAll(key)).map((key) => key.toLowerCase());
  return [...new Set([...KNOWN_SURFACES, ...tools].flatMap(surfacesUnder))].filter((name) =>
    keysFor(name).some((wider) => keys.some((key) => keyNames(key, wider))),
  );
}

/** The rules that a user would read as one list: one file's, for one agent or for all. */
type SectionOf = ReadonlyMap<Rule, object>;

function sectionsIn({ files }: Layer): SectionOf {
  const sections = files.flatMap((file) => [file.permission, ...file.agents.values()]);
  return new Map(sections.flatMap((blocks) => blocks.flatMap(({ rules }) => rules.map((rule) => [rule, blocks]))));
}

class OrderCheck {
  /** For each rule, the rule that hides it on each surface it is written for. */
  private readonly shadowedBy = new Map<Rule, (Rule | undefined)[]>();
  private readonly lifted = new Map<Rule, Set<Rule>>();
  private readonly sectionOf: SectionOf;

  constructor(layer: Layer) {
    this.sectionOf = sectionsIn(layer);
    const { files } = layer;
    const shared = files.flatMap((file) => file.permission);
    this.scan(compose(layer), shared, () => true);
    for (const agent of new Set(files.flatMap((file) => [...file.agents.keys()]))) {
      const blocks = files.flatMap((file) => file.agents.get(agent) ?? []);
      const own = new Set(blocks.flatMap((block) => block.rules));
      this.scan(compose(layer, agent), blocks, (rule) => own.has(rule));
    }
  }

  problems(): LintProblem[] {
    const problems: LintProblem[] = [];
    const underCatchAll = new Map<Rule, Rule[]>();
    for (const [rule, [shadowing, ...others]] of this.shadowedBy) {
      if (!shadowing || others.includes(undefined) || this.sectionOf.get(shadowing) !== this.sectionOf.get(rule))
        continue;
      if (rule.pattern === shadowing.pattern && rule.surface === shadowing.surface)
        problems.push(duplicate(rule, shadowing));
      else if ([shadowing, ...others].every((one) => one?.action === rule.action)) continue;
      else if (isCatchAll(shadowing.pattern)) remember(underCatchAll, shadowing, () => []).push(rule);
      else problems.push(shadowed(rule, shadowing));
      for (const one of [shadowing, ...others]) if (one) this.lifted.get(one)?.delete(rule);
    }
    for (const [rule, hidden] of underCatchAll) problems.push(lateCatchAll(rule, hidden));
    for (const [rule, lifted] of this.lifted) if (lifted.size > 0) problems.push(liftsRestrictions(rule, [...lifted]));
    return problems;
  }

  private scan(ruleset: Ruleset, blocks: readonly { surface: string }[], isNew: (rule: Rule) => boolean): void {
    for (const surface of surfacesNamed(blocks.map((block) => block.surface))) {
      const rules = ruleset.rulesFor(surface);
      const index = new CoveringRules(rules);
      const firstNew = rules.findIndex(isNew);
      for (const [place, rule] of rules.entries()) {
        const shadowing = rules[index.last(rule, Math.max(place + 1, firstNew))];
        // A key with a wildcard also stands for tools that no other key names.
        const isWider = hasWildcard(rule.surface) && rule.surface.toLowerCase() !== surface;
        if (isWider) continue;
        if (isNew(rule)) remember(this.shadowedBy, rule, () => []).push(shadowing);
        if (shadowing && isNew(shadowing) && mayLiftByAccident(shadowing, rule))
          remember(this.lifted, shadowing, () => new Set()).add(rule);
      }
    }
  }
}

/** To repeat a pattern is to override it on purpose. To cover it with a wider one may not be. */
const mayLiftByAccident = (shadowing: Rule, rule: Rule): boolean =>
  isStricter(rule.action, shadowing.action) &&
  !isCatchAll(rule.pattern) &&
  !covers(normalPattern(rule), normalPattern(shadowing));

const duplicate = (rule: Rule, later: Rule): LintProblem => ({
  code: "duplicate",
  source: rule.source,
  rule,
  related: [later],
  message: `is written again on line ${later.source.line}, and only that one counts`,
  fix: "remove one of the two",
});

const shadowed = (rule: Rule, later: Rule): LintProblem => ({
  code: "shadowed",
  source: rule.source,
  rule,
  related: [later],
  message: `never decides: "${later.pattern}" matches all that it does, and the last match wins`,
  fix:
    rule.surface === later.surface
      ? `move it after "${later.pattern}"`
      : `put it after "${later.pattern}" in "${later.surface}"`,
});

const lateCatchAll = (rule: Rule, hidden: readonly Rule[]): LintProblem => ({
  code: "late-catch-all",
  source: rule.source,
  rule,
  related: hidden,
  message: `shadows ${counted(hidden.length, "rule")} before it, as the last match wins`,
  fix: hidden.every(({ surface }) => surface === rule.surface)
    ? "move it to the top of its map"
    : "repeat those rules after it, or remove it",
});

const liftsRestrictions = (rule: Rule, lifted: readonly Rule[]): LintProblem => ({
  code: "lifts-restriction",
  source: rule.source,
  rule,
  related: lifted,
  message: `shadows ${counted(lifted.length, "stricter rule")} from another file or key`,
  fix: "narrow it, or repeat those rules after it",
});

/** Rules that a later one on the same surface hides. */
export const orderProblems = (policy: Policy): LintProblem[] => new OrderCheck(policy.layers[0]).problems();
