import { Draft, type DraftRule, type NativeRule } from "../../hosts/shared/rules/draft";
import { isStricter, STRICTNESS } from "../../model/policy";
import { mayOverlap } from "../../policy/load/edit";
import { hasWildcard } from "../../policy/match/wildcard";
import { remember } from "../../util/remember";

const overlap = (one: DraftRule, other: DraftRule): boolean =>
  mayOverlap(one.surface, other.surface) && mayOverlap(one.pattern, other.pattern);

function mapDraft(draft: Draft, change: (rules: readonly DraftRule[]) => DraftRule[], notes: Draft["notes"]): Draft {
  const result = new Draft(draft.isNative);
  result.rules.push(...change(draft.rules));
  for (const [name, rules] of draft.agents) result.agents.set(name, change(rules));
  result.notes.push(...notes);
  return result;
}

/** The draft with its file's name on each rule and note. */
export function namingFile(draft: Draft, file: string): Draft {
  const natives = new Map<NativeRule, NativeRule>();
  const named = ({ native, ...rule }: DraftRule): DraftRule => ({
    ...rule,
    native: native && remember(natives, native, () => ({ ...native, file })),
  });
  return mapDraft(
    draft,
    (rules) => rules.map(named),
    draft.notes.map((note) => ({ ...note, file })),
  );
}

/** The rules that the file's author wrote, and those that keep one of their allows as narrow as it was there. */
export function withoutHostDefaults(draft: Draft): Draft {
  const isKept = (rule: DraftRule, index: number, rules: readonly DraftRule[]): boolean =>
    rule.native !== undefined ||
    (rule.action !== "allow" &&
      rule.pattern !== "*" &&
      rules.slice(0, index).some((earlier) => earlier.native && earlier.action === "allow" && overlap(earlier, rule)));
  return mapDraft(
    draft,
    (rules) => rules.filter(isKept),
    draft.notes.filter(({ rule }) => rule !== null),
  );
}

/** A catch-all that only says what happens to calls that no other rule of its file names. */
function isFallback(rule: DraftRule, index: number, rules: readonly DraftRule[]): boolean {
  if (rule.pattern !== "*" || rules.slice(0, index).some((earlier) => earlier.native && overlap(earlier, rule)))
    return false;
  const hasExceptions = rules.slice(index + 1).some((later) => later.action === "allow" && overlap(later, rule));
  return !rule.native || (rule.action === "ask" && hasExceptions);
}

interface RankedRule {
  readonly rule: DraftRule;
  /** The strictness of the rule, or of a stricter one of its file that it is an exception to, and so must follow. */
  readonly rank: number;
}

function ranked(rules: readonly DraftRule[]): RankedRule[] {
  const result: RankedRule[] = [];
  for (const rule of rules) {
    const overridden = result.filter((earlier) => overlap(earlier.rule, rule)).map(({ rank }) => rank);
    result.push({ rule, rank: Math.max(STRICTNESS[rule.action], ...overridden) });
  }
  return result;
}

/** The fallbacks come first, then allows, asks and denies, so that of two files' rules the stricter wins. */
function mergeRules(lists: readonly (readonly DraftRule[])[], merged: Draft): DraftRule[] {
  const fallbacks = lists.flatMap((rules) => rules.filter(isFallback));
  const specific = lists.map((rules) => rules.filter((rule) => !fallbacks.includes(rule)));
  const kept = specific.flatMap((rules) => {
    const others = specific.filter((list) => list !== rules).flat();
    return ranked(rules).filter(({ rule, rank }) => {
      const isException = rank > STRICTNESS[rule.action];
      const lifts =
        isException && others.some((other) => isStricter(other.action, rule.action) && overlap(other, rule));
      if (lifts) merged.report("dropped", rule.native, "it could lift a stricter rule of another file");
      return !lifts;
    });
  });
  fallbacks.sort(
    (a, b) =>
      Number(hasWildcard(b.surface)) - Number(hasWildcard(a.surface)) || STRICTNESS[a.action] - STRICTNESS[b.action],
  );
  return [...fallbacks, ...kept.sort((a, b) => a.rank - b.rank).map(({ rule }) => rule)];
}

/** One draft from several files' drafts, in which no file loosens what another restricts. */
export function mergeDrafts(drafts: readonly Draft[]): Draft {
  const merged = new Draft(drafts.every(({ isNative, agents }) => isNative || agents.size === 0));
  merged.notes.push(...drafts.flatMap(({ notes }) => notes));
  merged.rules.push(
    ...mergeRules(
      drafts.map(({ rules }) => rules),
      merged,
    ),
  );
  for (const name of new Set(drafts.flatMap(({ agents }) => [...agents.keys()]))) {
    const lists = drafts.map(({ agents }) => agents.get(name)).filter((rules) => rules !== undefined);
    merged.agents.set(name, lists.length === 1 ? lists.flat() : mergeRules(lists, merged));
  }
  return merged;
}
