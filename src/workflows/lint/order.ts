import { counted } from "../../model/counted";
import { isStricter, type Layer, type Policy, type Rule } from "../../model/policy";
import { remember } from "../../model/remember";
import { ANY } from "../../model/value";
import { expandHome } from "../../paths/spelling";
import { compose, type Ruleset } from "../../policy/compose";
import { mayOverlap } from "../../policy/edit";
import {
  DIRECTIONAL_SURFACES,
  FILE_SURFACES,
  KNOWN_SURFACES,
  keyNames,
  SURFACE_ALIASES,
  withoutDirection,
} from "../../policy/surfaces";
import { covers, hasWildcard, isCatchAll, needleOf, Wildcard } from "../../policy/wildcard";
import { blocksOf } from "../own-rules";
import type { Problem } from "./problem";

/** The `path` surface that also judges what each of these does. */
const PATH_SURFACE_OF = new Map([
  ...["read", "grep", "find", "ls", "external_directory_read"].map((name) => [name, "path_read"] as const),
  ...["write", "edit", "external_directory_write"].map((name) => [name, "path_write"] as const),
]);

const spelled = ({ pattern }: Rule): string => expandHome(pattern, "~");

/** Finds the rules that match everything another does. */
class Covers {
  private readonly entries: readonly { rule: Rule; pattern: string; lead: string; needle: string }[];

  constructor(readonly rules: readonly Rule[]) {
    this.entries = rules.map((rule) => {
      const pattern = spelled(rule);
      return { rule, pattern, lead: new Wildcard(pattern).lead, needle: needleOf(pattern) };
    });
  }

  /** The place of the last such rule, from `first` on, or -1. */
  last(rule: Rule, first = 0): number {
    const other = spelled(rule);
    const text = other.replace(/\*+/g, ANY);
    for (let place = this.entries.length - 1; place >= first; place--) {
      const entry = this.entries[place];
      if (entry && text.includes(entry.needle) && text.startsWith(entry.lead) && covers(entry.pattern, other))
        return place;
    }
    return -1;
  }
}

function surfacesNamed(keys: readonly string[]): string[] {
  const tools = keys.filter((key) => !isCatchAll(key)).map((key) => key.toLowerCase());
  return [...new Set([...KNOWN_SURFACES, ...tools])].filter(
    (name) =>
      !DIRECTIONAL_SURFACES.includes(name) &&
      !SURFACE_ALIASES.has(name) &&
      keys.some((key) => keyNames(key, name) || keyNames(key, withoutDirection(name))),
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
  private readonly hiders = new Map<Rule, (Rule | undefined)[]>();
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

  problems(): Problem[] {
    const problems: Problem[] = [];
    const underCatchAll = new Map<Rule, Rule[]>();
    for (const [rule, [hider, ...others]] of this.hiders) {
      if (!hider || others.includes(undefined) || this.sectionOf.get(hider) !== this.sectionOf.get(rule)) continue;
      if (rule.pattern === hider.pattern && rule.surface === hider.surface) problems.push(duplicate(rule, hider));
      else if ([hider, ...others].every((one) => one?.action === rule.action)) continue;
      else if (isCatchAll(hider.pattern)) remember(underCatchAll, hider, () => []).push(rule);
      else problems.push(shadowed(rule, hider));
      for (const one of [hider, ...others]) if (one) this.lifted.get(one)?.delete(rule);
    }
    for (const [rule, hidden] of underCatchAll) problems.push(lateCatchAll(rule, hidden));
    for (const [rule, lifted] of this.lifted) if (lifted.size > 0) problems.push(liftsRestrictions(rule, [...lifted]));
    return problems;
  }

  private scan(ruleset: Ruleset, blocks: readonly { surface: string }[], isNew: (rule: Rule) => boolean): void {
    for (const surface of surfacesNamed(blocks.map((block) => block.surface))) {
      const rules = ruleset.rulesFor(surface);
      const index = new Covers(rules);
      const firstNew = rules.findIndex(isNew);
      for (const [place, rule] of rules.entries()) {
        const hider = rules[index.last(rule, Math.max(place + 1, firstNew))];
        // A key with a wildcard also stands for tools that no other key names.
        const isWider = hasWildcard(rule.surface) && rule.surface.toLowerCase() !== surface;
        if (isWider) continue;
        if (isNew(rule)) remember(this.hiders, rule, () => []).push(hider);
        if (hider && isNew(hider) && liftsUnawares(hider, rule))
          remember(this.lifted, hider, () => new Set()).add(rule);
      }
    }
  }
}

/** To repeat a pattern is to override it on purpose. To cover it with a wider one may not be. */
const liftsUnawares = (hider: Rule, rule: Rule): boolean =>
  isStricter(rule.action, hider.action) && !isCatchAll(rule.pattern) && !covers(spelled(rule), spelled(hider));

const duplicate = (rule: Rule, later: Rule): Problem => ({
  code: "duplicate",
  source: rule.source,
  rule,
  related: [later],
  message: `is written again on line ${later.source.line}, and only that one counts`,
  fix: "remove one of the two",
});

const shadowed = (rule: Rule, later: Rule): Problem => ({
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

const lateCatchAll = (rule: Rule, hidden: readonly Rule[]): Problem => ({
  code: "late-catch-all",
  source: rule.source,
  rule,
  related: hidden,
  message: `shadows ${counted(hidden.length, "rule")} before it, as the last match wins`,
  fix: hidden.every(({ surface }) => surface === rule.surface)
    ? "move it to the top of its map"
    : "repeat those rules after it, or remove it",
});

const liftsRestrictions = (rule: Rule, lifted: readonly Rule[]): Problem => ({
  code: "lifts-restriction",
  source: rule.source,
  rule,
  related: lifted,
  message: `shadows ${counted(lifted.length, "stricter rule")} from another file or key`,
  fix: "narrow it, or repeat those rules after it",
});

/** The rule of `index` that is stricter than `rule` for all that it matches, with no exception after it. */
function overruling(rule: Rule, index: Covers, holds: Layer["holds"]): Rule | undefined {
  const place = index.last(rule);
  const held = index.rules[place];
  if (!held || !isStricter(held.action, rule.action) || (holds === "denies" && held.action !== "deny"))
    return undefined;
  const isException = (later: Rule): boolean =>
    isStricter(held.action, later.action) && mayOverlap(spelled(later), spelled(rule));
  return index.rules.slice(place + 1).some(isException) ? undefined : held;
}

/** Allows that can never take effect because another surface or scope, which also judges the call, is stricter. */
function overruled({ layers }: Policy): Problem[] {
  const indexes = new Map<readonly Rule[], Covers>();
  const [main] = layers;
  const byLayer = layers.map((layer) => ({
    layer,
    rules: new Set(layer.files.flatMap(blocksOf).flatMap((block) => block.rules)),
  }));
  const candidates = main.files.flatMap((file) => file.permission.flatMap((block) => block.rules));
  return candidates.flatMap((rule): Problem[] => {
    if (rule.action === "deny" || isCatchAll(rule.pattern) || hasWildcard(rule.surface)) return [];
    const key = rule.surface.toLowerCase();
    const surfaces = DIRECTIONAL_SURFACES.includes(key)
      ? FILE_SURFACES.filter((name) => name.startsWith(key))
      : [SURFACE_ALIASES.get(key) ?? key];
    const stricterOn = (surface: string): Rule | undefined =>
      byLayer
        .flatMap(({ layer, rules }) =>
          [rules.has(rule) ? undefined : surface, PATH_SURFACE_OF.get(surface)].flatMap((name) => {
            const judging = name === undefined ? [] : compose(layer).rulesFor(name);
            if (judging.length === 0) return [];
            const held = overruling(
              rule,
              remember(indexes, judging, () => new Covers(judging)),
              layer.holds,
            );
            return held && (name === surface || held.action === "deny") ? held : [];
          }),
        )
        .at(0);
    const [held, ...others] = surfaces.map(stricterOn);
    if (!held || others.includes(undefined)) return [];
    const message = `never decides: ${held.surface} "${held.pattern}" also judges the call, and the stricter wins`;
    const fix = `make the exception after that rule, or remove this one`;
    return [{ code: "overruled", source: rule.source, rule, related: [held], message, fix }];
  });
}

/** Rules that another rule keeps from ever deciding. */
export const orderProblems = (policy: Policy): Problem[] => [
  ...new OrderCheck(policy.layers[0]).problems(),
  ...overruled(policy),
];
