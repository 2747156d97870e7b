// The `bash` surface. A command is judged once for each of its classes, so the rules are compared once for each class.
// Each function below answers to one way in which `policy/judge/commands.ts` uses a rule.
import { COMMAND_CLASSES, type CommandClass, isIrreversible } from "../../model/classes";
import { isPreset, type Rule } from "../../model/policy";
import { isHardDeny, isOwnClassAsk } from "../../policy/match/command-rules";
import { BUILT_IN_PROGRAMS } from "../../programs/table";
import { ANY_COMMANDS, COMMANDS_BOTH_WAYS, PLAIN_COMMANDS, parsed } from "./command-patterns";
import { commandCallsFor } from "./command-samples";
import { type Conflict, conflictsOf, mapPair, type Pair, type Ranking, rankingOf, withoutDefault } from "./conflicts";
import { NETWORK_SURFACES, yields } from "./network";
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

const keeping = (list: Ranking, test: (rule: Rule) => boolean): Ranking => ({
  ...list,
  rules: list.rules.filter(test),
});

/** The verdict is the stricter of the last rule for the plain spelling, and the last rule for any spelling. */
function matchConflicts(lists: Pair<Ranking>): Conflict[] {
  const { before, after } = lists;
  // The plain spelling's rule is the stricter one only if it is a deny, or the default, and an ask comes after it.
  const lastAsk = before.rules.findLastIndex(asks);
  const earlyDenies = new Set(before.rules.filter((_, position) => position < lastAsk));
  const isLooser = (conflict: Conflict): boolean =>
    (!conflict.before || earlyDenies.has(conflict.before)) &&
    before.rank(conflict.before) === 2 &&
    after.rank(conflict.after) < 2;
  return [
    ...conflictsOf(lists, ANY_COMMANDS),
    ...(lastAsk < 0 ? [] : conflictsOf(lists, PLAIN_COMMANDS, { isLooser })),
  ];
}

/** A preset's hard deny holds against a user's ask for a class, so it is compared apart from the other rules. */
function verdictConflicts(lists: Pair<Ranking>): Conflict[] {
  const { before, after } = lists;
  if (![...before.rules, ...after.rules].some(isOwnClassAsk)) return matchConflicts(lists);
  const others = (rule: Rule): boolean => !isOwnClassAsk(rule);
  const lastAsk = after.rules.findLastIndex(isOwnClassAsk);
  const holding = new Set(after.rules.filter((rule, position) => isHardDeny(rule) || position > lastAsk));
  const holds = (rule?: Rule): boolean => (rule ? holding.has(rule) : lastAsk < 0);
  return [
    ...matchConflicts({ before: { ...before, rank: (rule) => (isHardDeny(rule) ? 0 : before.rank(rule)) }, after }),
    ...matchConflicts({
      before: { ...keeping(before, others), rank: (rule) => (isHardDeny(rule) ? 2 : 0) },
      after: { ...keeping(after, others), rank: (rule) => (holds(rule) ? after.rank(rule) : 0) },
    }),
  ];
}

/** On another machine an ask counts only where a rule for an irreversible class stands behind it. */
function remoteConflicts(lists: Pair<Ranking>): Conflict[] {
  const classRules = mapPair(lists, (list) => ({
    ...keeping(list, (rule) => classOf(rule) !== undefined && rule.action !== "allow"),
    rank: (rule?: Rule) => (rule ? 1 : 0),
  }));
  return conflictsOf(classRules, ANY_COMMANDS);
}

/** The tool that a launcher runs gets the default while a class rule decides the launcher, but not after that. */
function launcherConflicts(lists: Pair<Ranking>): Conflict[] {
  const isLooser = ({ before, after }: Conflict): boolean =>
    before !== undefined &&
    after !== undefined &&
    classOf(before) !== undefined &&
    classOf(after) === undefined &&
    lists.after.rank(after) < lists.before.rank() &&
    parsed(after).mayLaunch;
  return conflictsOf(lists, PLAIN_COMMANDS, { isLooser });
}

const wordsOf = (rule: Rule | undefined): string[] => rule?.pattern.split(/[ '"*]+/).filter(Boolean) ?? [];
const isSpelledAllow = (rule: Rule | undefined): rule is Rule => rule?.action === "allow" && !classOf(rule);
const isUsersAllow = (rule: Rule | undefined): boolean => rule?.action === "allow" && !isPreset(rule.source);

/** An allow that names a program lets `sudo` pass, and takes in that program when an outer command runs it. */
function namingConflicts(lists: Pair<Ranking>, hasStricterClass: boolean): Conflict[] {
  const isLooser = ({ before, after }: Conflict): boolean => {
    if (after?.action !== "allow" || lists.before.rank(before) > 0) return false;
    const named = wordsOf(before);
    const added = wordsOf(after).filter((word) => !named.includes(word));
    if (added.some((word) => BUILT_IN_PROGRAMS.rowNamed(word.replace(/^.*\//, ""))?.role === "privileged")) return true;
    return (
      hasStricterClass &&
      isSpelledAllow(after) &&
      (added.length > 0 || !isSpelledAllow(before)) &&
      parsed(after).mayLaunch
    );
  };
  return conflictsOf(lists, PLAIN_COMMANDS, { isLooser });
}

/** A preset's catch-all for hosts or variables gives way to a command that a user's own file allows. */
function yieldConflicts(spelled: Pair<Ranking>, comparison: Comparison): Conflict[] {
  const surfaces = [...NETWORK_SURFACES, "env"];
  if (!surfaces.some((surface) => yields(rankingOf(comparison.after.ruleset.rulesFor(surface))))) return [];
  const asYielding = (list: Ranking, catchAll: Rule | undefined): Ranking => ({
    ...list,
    rank: (rule) => (isUsersAllow(rule?.action === "allow" ? rule : catchAll) ? 0 : 1),
  });
  const before = asYielding(spelled.before, comparison.before.commands.catchAll);
  return conflictsOf({ before, after: asYielding(spelled.after, comparison.after.commands.catchAll) }, PLAIN_COMMANDS);
}

export function commandSuspects(comparison: Comparison): Suspect[] {
  const all = mapPair(comparison, (rules) => rankingOf(rules.ruleset.rulesFor("bash"), fallbackOf(rules, comparison)));
  const forClass = (name: CommandClass | undefined): Pair<Ranking> =>
    mapPair(all, (list) => keeping(list, (rule) => classOf(rule) === undefined || classOf(rule) === name));
  const named = new Set([...all.before.rules, ...all.after.rules].map(classOf));
  const hasBareRule = (name: CommandClass): boolean => all.before.rules.some(({ pattern }) => pattern === `@${name}`);
  const usesDefault = all.before.rank() > 0 && !COMMAND_CLASSES.every(hasBareRule);
  const hasStricterClass = usesDefault || all.before.rules.some((rule) => classOf(rule) && rule.action !== "allow");
  const doubtsDeny = comparison.before.settings.unresolved === "deny";

  function conflictsFor(name: CommandClass | undefined): Conflict[] {
    const lists = forClass(name);
    // A wrapper, a launcher's tool and a command on another machine meet only the rules that match them.
    const specific = mapPair(lists, withoutDefault);
    // Only a wrapper has no class, so where every class has a rule of its own, the default decides nothing.
    const views = name === undefined && COMMAND_CLASSES.every((one) => named.has(one)) ? [specific] : [lists, specific];
    return [
      ...views.flatMap(verdictConflicts),
      ...(name && isIrreversible(name) ? remoteConflicts(lists) : []),
      ...(usesDefault ? launcherConflicts(lists) : []),
      ...namingConflicts(lists, hasStricterClass),
      ...(name ? [] : yieldConflicts(lists, comparison)),
      ...(doubtsDeny ? views.flatMap((view) => doubtConflicts(comparison, view, COMMANDS_BOTH_WAYS)) : []),
      ...(doubtsDeny && all.before.rules.some(asks)
        ? [lists, { ...lists, before: specific.before }].flatMap((view) =>
            allowToAskConflicts(view, COMMANDS_BOTH_WAYS),
          )
        : []),
    ];
  }

  // The classes that no rule names are all judged like a command without one.
  return [undefined, ...COMMAND_CLASSES.filter((name) => named.has(name))].flatMap((name) =>
    suspectsFrom("bash", all, conflictsFor(name), (conflict) => commandCallsFor(conflict, name)),
  );
}
