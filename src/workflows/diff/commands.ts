// The `bash` surface. A command is judged once for each of its classes, so the rules are compared once for each class.
// Each function below answers to one way in which `policy/judge/commands.ts` uses a rule.
import { COMMAND_CLASSES, type CommandClass, isIrreversible } from "../../model/classes";
import type { Rule } from "../../model/policy";
import { isHardDeny, isOwnClassAsk } from "../../policy/match/command-rules";
import { type CommandLanguages, commandLanguages, parsed } from "./command-patterns";
import { commandCallsFor } from "./command-samples";
import {
  type Conflict,
  type ConflictOptions,
  conflictsOf,
  keeping,
  mapPair,
  type Pair,
  type Ranking,
  rankingOf,
  withoutDefault,
} from "./conflicts";
import { hasYieldingCatchAll, isUsersAllow } from "./network";
import {
  allowToAskConflicts,
  asks,
  type Comparison,
  doubtConflicts,
  fallbackOf,
  type Suspect,
  suspectsFrom,
} from "./suspect";

const classOf = (rule: Rule): CommandClass | undefined => parsed(rule).matcher.class;

/** Finds the conflicts of two lists, with their rules read in one of the `CommandLanguages`. */
type Compare = (lists: Pair<Ranking>, language: keyof CommandLanguages, options?: ConflictOptions) => Conflict[];

/** For a comparison in which a class rule bears on how two other rules meet. */
const EVERY_PAIR: ConflictOptions = { isSettled: undefined };

/** The verdict is the stricter of the last rule for the plain spelling, and the last rule for any spelling. */
function matchConflicts(compare: Compare, lists: Pair<Ranking>): Conflict[] {
  const { before, after } = lists;
  // The plain spelling's rule is the stricter one only if it is a deny, or the default, and an ask comes after it.
  const lastAsk = before.rules.findLastIndex(asks);
  const earlyDenies = new Set(before.rules.filter((_, position) => position < lastAsk));
  const isLooser = (old: Rule | undefined, next: Rule | undefined): boolean =>
    (!old || earlyDenies.has(old)) && before.rank(old) === 2 && after.rank(next) < 2;
  const ask = before.rules[lastAsk];
  const needsPlain = ask && [undefined, ...earlyDenies].some((rule) => before.rank(rule) === 2);
  const plain = needsPlain ? compare(lists, "plain", { ...(classOf(ask) && EVERY_PAIR), isLooser }) : [];
  return [...compare(lists, "any"), ...plain];
}

/** A preset's hard deny holds against a user's ask for a class, so it is compared apart from the other rules. */
function verdictConflicts(compare: Compare, lists: Pair<Ranking>): Conflict[] {
  const { before, after } = lists;
  if (![...before.rules, ...after.rules].some(isOwnClassAsk)) return matchConflicts(compare, lists);
  const others = (rule: Rule): boolean => !isOwnClassAsk(rule);
  const lastAsk = after.rules.findLastIndex(isOwnClassAsk);
  const holding = new Set(after.rules.filter((rule, position) => isHardDeny(rule) || position > lastAsk));
  const inFull: Compare = (view, language, options) => compare(view, language, { ...options, ...EVERY_PAIR });
  const holds = (rule?: Rule): boolean => (rule ? holding.has(rule) : lastAsk < 0);
  return [
    ...matchConflicts(compare, {
      before: { ...before, rank: (rule) => (isHardDeny(rule) ? 0 : before.rank(rule)) },
      after,
    }),
    ...matchConflicts(inFull, {
      before: { ...keeping(before, others), rank: (rule) => (isHardDeny(rule) ? 2 : 0) },
      after: { ...keeping(after, others), rank: (rule) => (holds(rule) ? after.rank(rule) : 0) },
    }),
  ];
}

/** On another machine an ask counts only where a rule for an irreversible class stands behind it. */
function remoteConflicts(compare: Compare, lists: Pair<Ranking>): Conflict[] {
  const classRules = mapPair(lists, (list) => ({
    ...keeping(list, (rule) => classOf(rule) !== undefined && rule.action !== "allow"),
    rank: (rule?: Rule) => (rule ? 1 : 0),
  }));
  return compare(classRules, "any");
}

/** The tool that a launcher runs gets the default while a class rule decides the launcher, but not after that. */
function launcherConflicts(compare: Compare, lists: Pair<Ranking>): Conflict[] {
  const isLooser = (before: Rule | undefined, after: Rule | undefined): boolean =>
    before !== undefined &&
    after !== undefined &&
    classOf(before) !== undefined &&
    classOf(after) === undefined &&
    lists.after.rank(after) < lists.before.rank() &&
    parsed(after).mayLaunch;
  return compare(lists, "plain", { isLooser });
}

const isSpelledAllow = (rule: Rule | undefined): rule is Rule => rule?.action === "allow" && !classOf(rule);

/** An allow lets `sudo` pass if it names it, and takes in the programs, tasks and scripts that its command runs. */
function namingConflicts(compare: Compare, lists: Pair<Ranking>, stopsAnything: boolean): Conflict[] {
  const isLooser = (before: Rule | undefined, after: Rule | undefined): boolean => {
    if (after?.action !== "allow") return false;
    const { mentions, privileged } = parsed(after);
    const isNew = (word: string): boolean => !before || !parsed(before).mentions.includes(word);
    if (privileged.some(isNew)) return true;
    return (
      stopsAnything &&
      isSpelledAllow(after) &&
      (mentions.some(isNew) || !isSpelledAllow(before)) &&
      parsed(after).mayLaunch
    );
  };
  return compare(lists, "plain", { isLooser });
}

/** A preset's catch-all for hosts or variables gives way to a command that a user's own file allows. */
function yieldConflicts(compare: Compare, spelled: Pair<Ranking>, comparison: Comparison): Conflict[] {
  if (!hasYieldingCatchAll(comparison)) return [];
  const asYielding = (list: Ranking, catchAll: Rule | undefined): Ranking => ({
    ...list,
    rank: (rule) => (isUsersAllow(rule?.action === "allow" ? rule : catchAll) ? 0 : 1),
  });
  const before = asYielding(spelled.before, comparison.before.commands.catchAll);
  return compare({ before, after: asYielding(spelled.after, comparison.after.commands.catchAll) }, "plain");
}

export function commandSuspects(comparison: Comparison): Suspect[] {
  const all = mapPair(comparison, (rules) => rankingOf(rules.ruleset.rulesFor("bash"), fallbackOf(rules, comparison)));
  const forClass = (name: CommandClass | undefined): Pair<Ranking> =>
    mapPair(all, (list) => keeping(list, (rule) => classOf(rule) === undefined || classOf(rule) === name));
  const named = new Set([...all.before.rules, ...all.after.rules].map(classOf));
  const hasBareRule = (name: CommandClass): boolean => all.before.rules.some(({ pattern }) => pattern === `@${name}`);
  const usesDefault = all.before.rank() > 0 && !COMMAND_CLASSES.every(hasBareRule);
  const stopsAnything =
    all.before.rank() > 0 ||
    comparison.before.ruleset.blocks.some(({ rules }) => rules.some(({ action }) => action !== "allow"));
  const languages = commandLanguages([...all.before.rules, ...all.after.rules], comparison.described);
  const doubtsDeny = comparison.before.settings.unresolved === "deny";

  function conflictsFor(name: CommandClass | undefined): Conflict[] {
    const lists = forClass(name);
    // Two rules that spell out commands meet in the same way in every class, so they are compared once.
    const isSettled = (rule: Rule): boolean => name !== undefined && classOf(rule) === undefined;
    const compare: Compare = (view, language, options) =>
      conflictsOf(view, languages[language], { isSettled, ...options });
    // A wrapper, a launcher's tool and a command on another machine meet only the rules that match them.
    const specific = mapPair(lists, withoutDefault);
    // Only a wrapper has no class, so where every class has a rule of its own, the default decides nothing.
    const hasOnlyWrappers = name === undefined && COMMAND_CLASSES.every((one) => named.has(one));
    const views = hasOnlyWrappers ? [specific] : [lists, ...(lists.after.rank() > 0 ? [specific] : [])];
    const isLeftToClasses = ({ before, after }: Conflict): boolean =>
      hasOnlyWrappers && !after && before !== undefined && !parsed(before).mayBeClassless;
    return [
      ...views.flatMap((view) => verdictConflicts(compare, view)).filter((conflict) => !isLeftToClasses(conflict)),
      ...(name && isIrreversible(name) ? remoteConflicts(compare, lists) : []),
      ...(usesDefault ? launcherConflicts(compare, lists) : []),
      ...namingConflicts(compare, lists, stopsAnything),
      ...(name ? [] : yieldConflicts(compare, lists, comparison)),
      ...(doubtsDeny ? views.flatMap((view) => doubtConflicts(comparison, view, languages.both)) : []),
      ...(doubtsDeny && all.before.rules.some(asks)
        ? [lists, { ...lists, before: specific.before }].flatMap((view) => allowToAskConflicts(view, languages.both))
        : []),
    ];
  }

  // The classes that no rule names are all judged like a command without one.
  return [undefined, ...COMMAND_CLASSES.filter((name) => named.has(name))].flatMap((name) =>
    suspectsFrom("bash", all, conflictsFor(name), (conflict) => commandCallsFor(conflict, name)),
  );
}
