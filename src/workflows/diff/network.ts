// The `network` and `env` surfaces, on which a preset's catch-all gives way to a command that the user has allowed.
import { isPreset, type Rule } from "../../model/policy";
import { parseHostPattern } from "../../policy/match/host-rules";
import { intersection } from "../../policy/match/intersection";
import { covers, isCatchAll } from "../../policy/match/wildcard";
import { surfacesUnder } from "../../policy/surfaces";
import { quoteWord } from "../../util/quote";
import { remember } from "../../util/remember";
import {
  type Conflict,
  conflictsOf,
  insideTask,
  keeping,
  mapPair,
  type Pair,
  type PatternLanguage,
  type Ranking,
  rankingOf,
  withoutDefault,
} from "./conflicts";
import {
  allowToAskConflicts,
  asks,
  type CallMakers,
  type Comparison,
  doubtConflicts,
  patternsIn,
  type Suspect,
  samplesOf,
  shellCall,
  suspectsFrom,
} from "./suspect";

export const NETWORK_SURFACES: readonly string[] = surfacesUnder("network");

const addresses = new WeakMap<Rule, { host: string; port: string }>();

const addressOf = (rule: Rule): { host: string; port: string } =>
  remember(addresses, rule, () => {
    const { host, port = "*" } = parseHostPattern(rule.pattern);
    return { host, port };
  });

const HOSTS: PatternLanguage = {
  covers(wider, narrower) {
    const [a, b] = [addressOf(wider), addressOf(narrower)];
    // A pattern with no port also matches a request that has none.
    return covers(a.host, b.host) && (isCatchAll(a.port) || (!isCatchAll(b.port) && covers(a.port, b.port)));
  },
  overlap(before, after) {
    const [a, b] = [addressOf(before), addressOf(after)];
    const hosts = intersection(a.host, b.host);
    const ports = hosts?.length === 0 ? [] : intersection(a.port, b.port);
    return ports && hosts?.flatMap((host) => ports.map((port) => ({ ...before, pattern: `${host}:${port}` })));
  },
};

/** A deny or an ask ignores case, and an allow does not. */
const VARIABLES: PatternLanguage = {
  covers: (wider, narrower) =>
    wider.action === "allow"
      ? narrower.action === "allow" && covers(wider.pattern, narrower.pattern)
      : covers(wider.pattern.toLowerCase(), narrower.pattern.toLowerCase()),
  overlap: (before, after) =>
    intersection(before.pattern.toLowerCase(), after.pattern.toLowerCase())?.map((pattern) => ({
      ...before,
      action: "deny",
      pattern,
    })),
};

/** Whether the list's catch-all is one that gives way to a command that the user has allowed. */
const yields = ({ catchAll }: Ranking): boolean =>
  catchAll !== undefined && catchAll.action !== "allow" && isPreset(catchAll.source);

/** Whether the new policy has such a catch-all, so that it matters who wrote an allow for a command or a tool. */
export const hasYieldingCatchAll = ({ after }: Comparison): boolean =>
  [...NETWORK_SURFACES, "env"].some((surface) => yields(rankingOf(after.ruleset.rulesFor(surface))));

export const isUsersAllow = (rule: Rule | undefined): boolean => rule?.action === "allow" && !isPreset(rule.source);

function conflictsOn(comparison: Comparison, lists: Pair<Ranking>, language: PatternLanguage): Conflict[] {
  const yielded = mapPair(lists, (list) => (yields(list) ? withoutDefault(list) : list));
  const doubtsDeny = comparison.before.settings.unresolved === "deny" && lists.before.rules.some(asks);
  return (yields(lists.after) ? [lists, yielded] : [lists]).flatMap((view) => [
    ...(view.after.rank() > 0 ? conflictsOf(mapPair(view, insideTask), language) : []),
    ...conflictsOf(view, language),
    ...doubtConflicts(comparison, view, language),
    ...(doubtsDeny ? allowToAskConflicts({ ...view, before: yielded.before }, language) : []),
  ]);
}

const commonPatterns = (conflict: Conflict, language: PatternLanguage): string[] => {
  const { before, after } = conflict;
  const common = before && after ? language.overlap(before, after) : undefined;
  return [...(common ?? []).slice(0, 4).map(({ pattern }) => pattern), ...patternsIn(conflict), "*"];
};

function requestsFor(surface: string, conflict: Conflict): CallMakers {
  const curl = surface.endsWith("write") ? "curl -d x" : "curl";
  const urls = (): string[] =>
    commonPatterns(conflict, HOSTS).flatMap((pattern) => {
      const { host, port = "*" } = parseHostPattern(pattern);
      const ports = isCatchAll(port) ? ["", ":8443"] : samplesOf(port, "8").map((one) => `:${one}`);
      const hosts = isCatchAll(host) ? ["example.com"] : samplesOf(host);
      return hosts.flatMap((name) => ports.map((one) => `https://${name}${one}/`));
    });
  return {
    plainCalls: () => urls().map((url) => shellCall(`${curl} ${quoteWord(url)}`)),
    otherCalls: () => [
      ...urls().map((url) => ({ tool: "webfetch", input: { url } })),
      ...urls().map((url) => shellCall(`${curl} --unix-socket /tmp/x ${quoteWord(url)}`)),
      ...urls().map((url) => shellCall(`${curl} "${url.replace(/(?<=\/\/[\w.-]*)[1x]/, "$(date +%s)")}"`)),
      shellCall(`${curl} "$URL"`),
    ],
  };
}

export function networkSuspects(surface: string, comparison: Comparison): Suspect[] {
  const lists = mapPair(comparison, ({ ruleset }) => rankingOf(ruleset.rulesFor(surface)));
  // A request that may be sent elsewhere meets no allow but the catch-all.
  const redirected = mapPair(lists, (list) => keeping(list, ({ action }) => action !== "allow"));
  const conflicts = [lists, redirected].flatMap((view) => conflictsOn(comparison, view, HOSTS));
  return suspectsFrom(surface, lists, conflicts, (conflict) => requestsFor(surface, conflict));
}

/** A dump of the environment meets every rule, so it is judged as if each rule matched everything. */
function dumpConflicts(lists: Pair<Ranking>): Conflict[] {
  const strictest = (list: Ranking): number => Math.max(list.rank(), ...list.rules.map(list.rank));
  const yielded = mapPair(lists, (list) => (yields(list) ? withoutDefault(list) : list));
  return [lists, yielded].flatMap(({ before, after }) => {
    if (strictest(after) >= strictest(before)) return [];
    return { before: before.rules.find((rule) => before.rank(rule) === strictest(before)), after: undefined };
  });
}

export function variableSuspects(comparison: Comparison): Suspect[] {
  const lists = mapPair(comparison, ({ ruleset }) => rankingOf(ruleset.rulesFor("env")));
  const conflicts = [...conflictsOn(comparison, lists, VARIABLES), ...dumpConflicts(lists)];
  const names = (conflict: Conflict): string[] =>
    commonPatterns(conflict, VARIABLES)
      .flatMap((pattern) => samplesOf(pattern, "X"))
      .flatMap((name) => [name.toUpperCase(), name, name.toLowerCase()]);
  return suspectsFrom("env", lists, conflicts, (conflict) => ({
    plainCalls: () => names(conflict).map((name) => shellCall(`printenv ${quoteWord(name)}`)),
    otherCalls: () => [...names(conflict).map((name) => `echo "$${name}"`), "env", 'printenv "X$X"'].map(shellCall),
  }));
}
