import type { Draft, DraftRule } from "../../hosts/shared/rules/draft";
import { hasWildcard, matches } from "../../policy/match/wildcard";

/** The rules under one key of a `permission` object. */
export interface Section {
  readonly surface: string;
  readonly rules: readonly DraftRule[];
}

export interface Layout {
  readonly permission: readonly Section[];
  readonly agents: ReadonlyMap<string, readonly Section[]>;
}

/** Other tools' wildcards stand for tool names, which `path` and its two directions are not. */
const keyAppliesTo = (key: string, surface: string): boolean =>
  key === surface || (!/^path(?:_read|_write)?$/.test(surface) && hasWildcard(key) && matches(key, surface));

/** One rule for each pattern, since keys must be unique, and none that a later catch-all hides. */
function effectiveRules(rules: readonly DraftRule[], inherited: readonly DraftRule[] = []): DraftRule[] {
  const byPattern = new Map<string, DraftRule>();
  const append = (rule: DraftRule): void => {
    if (rule.pattern === "*") byPattern.clear();
    byPattern.delete(rule.pattern);
    byPattern.set(rule.pattern, rule);
  };
  for (const rule of rules) {
    const denies = rule.widened && rule.action === "ask" ? [...inherited, ...byPattern.values()] : [];
    append(rule);
    for (const earlier of denies) if (earlier.action === "deny") append(earlier);
  }
  return [...byPattern.values()];
}

/** Wildcard keys come first, and each key repeats what wider keys say of it, so that the order across keys is kept. */
function sectionsOf(rules: readonly DraftRule[], inherited: readonly Section[] = []): Section[] {
  const named = new Set(rules.map(({ surface }) => surface));
  const overridden = inherited.filter(({ surface }) => [...named].some((key) => keyAppliesTo(key, surface)));
  const keys = [...new Set([...named, ...overridden.map(({ surface }) => surface)])];
  const rank = (key: string): number =>
    key === "*" ? -1 : hasWildcard(key) ? rules.findLastIndex((rule) => keyAppliesTo(rule.surface, key)) : rules.length;
  const shared = inherited.flatMap((section) => section.rules);
  const rulesApplyingTo = (surface: string, all: readonly DraftRule[]): DraftRule[] =>
    all.filter((rule) => keyAppliesTo(rule.surface, surface));
  return keys
    .sort((a, b) => rank(a) - rank(b))
    .map((surface) => ({
      surface,
      rules: effectiveRules(rulesApplyingTo(surface, rules), rulesApplyingTo(surface, shared)),
    }));
}

/** An agent's leading `*` leaves inherited rules standing, whereas in a draft it overrides them. */
function overriding(section: Section, inherited: readonly Section[]): Section {
  const [first, ...rest] = section.rules;
  const inherits = inherited.some(
    ({ surface, rules }) => keyAppliesTo(surface, section.surface) && rules.some(({ pattern }) => pattern !== "*"),
  );
  if (first?.pattern !== "*" || rest.length === 0 || !inherits) return section;
  const override = { ...first, pattern: "?*", native: undefined, comment: 'unlike "*", overrides the shared rules' };
  return { ...section, rules: [first, override, ...rest] };
}

function reportOverridden(draft: Draft, rules: readonly DraftRule[], sections: readonly Section[]): void {
  const key = ({ surface, pattern, action }: DraftRule): string => `${surface}\n${pattern}\n${action}`;
  const kept = new Set(sections.flatMap((section) => section.rules.map(key)));
  const carried = new Set(rules.filter((rule) => kept.has(key(rule))).map(({ native }) => native));
  for (const native of new Set(rules.map((rule) => rule.native))) {
    if (native && !carried.has(native)) draft.report("dropped", native, "another rule always overrides it");
  }
}

/** Rules that mean what pdp's do, under the keys they came with. */
const asWritten = (rules: readonly DraftRule[]): Section[] =>
  [...new Set(rules.map(({ surface }) => surface))].map((surface) => ({
    surface,
    rules: effectiveRules(rules.filter((rule) => rule.surface === surface)),
  }));

/** Sorts a draft's rules under the keys of a policy. */
export function layOut(draft: Draft): Layout {
  const permission = sectionsOf(draft.rules);
  reportOverridden(draft, draft.rules, permission);
  const agents = new Map<string, Section[]>();
  for (const [name, rules] of draft.agents) {
    const sections = draft.isNative ? asWritten(rules) : sectionsOf(rules, permission);
    reportOverridden(draft, rules, sections);
    agents.set(
      name,
      sections.map((section) => overriding(section, permission)),
    );
  }
  return { permission, agents };
}
