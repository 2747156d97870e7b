// Tools' surfaces. A key may hold wildcards, and may be a host's own name for a tool that is judged on another surface.
import type { Block, Rule } from "../../model/policy";
import type { LayerRules } from "../../policy/judge/rules";
import { intersection } from "../../policy/match/intersection";
import { hasWildcard, isCatchAll } from "../../policy/match/wildcard";
import { normalKey, surfaceNamed } from "../../policy/surfaces";
import {
  type Conflict,
  conflictsOf,
  mapPair,
  type Pair,
  type PatternLanguage,
  type Ranking,
  rankingOf,
  withoutDefault,
} from "./conflicts";
import { hasYieldingCatchAll, isUsersAllow } from "./network";
import type { PathPatterns } from "./paths";
import { type CallMakers, type Comparison, fallbackOf, type Suspect, suspectsFrom } from "./suspect";
import { commonNames, fetchesFor, MCP_NAMES, mcpCallsFor, NAMES, URLS } from "./tool-patterns";

const FILE_TOOLS = ["read", "write", "edit", "grep", "find", "ls"];
/** The field that holds the one name by which a call of each of these tools goes. */
const NAME_FIELDS: Readonly<Record<string, string>> = { skill: "name", task: "agent", websearch: "query" };

export const TOOL_SURFACES: readonly string[] = [...FILE_TOOLS, "mcp", "webfetch", ...Object.keys(NAME_FIELDS)];

const listsFor = (name: string, comparison: Comparison): Pair<Ranking> =>
  mapPair(comparison, (rules) => rankingOf(rules.ruleset.rulesFor(name), fallbackOf(rules, comparison)));

/** Under a host's own name for a tool, only written rules count. */
const aliasListsFor = (name: string, comparison: Comparison): Pair<Ranking> =>
  mapPair(comparison, ({ ruleset }) => rankingOf(ruleset.rulesFor(name)));

/** A preset's catch-all for hosts gives way to a tool call that a user's own file allows. */
function yieldConflicts(name: string, comparison: Comparison, language: PatternLanguage): Conflict[] {
  if (!hasYieldingCatchAll(comparison)) return [];
  const lists = mapPair(aliasListsFor(name, comparison), (list) => ({
    ...list,
    rank: (rule?: Rule) => (isUsersAllow(rule ?? list.catchAll) ? 0 : 1),
  }));
  return conflictsOf(lists, language);
}

function mcpSuspects(comparison: Comparison): Suspect[] {
  const lists = listsFor("mcp", comparison);
  // An ask by default gives way to an allow under the host's name for the tool, and a specific ask does not.
  const keys = comparison.after.ruleset.blocks.filter(({ surface }) => !surfaceNamed(surface));
  const allowed = keys.filter(({ surface, rules }) => !isCatchAll(surface) && rules.some((r) => r.action === "allow"));
  const mayGiveWay = lists.after.rank() === 1 && keys.some(({ rules }) => rules.some((r) => r.action === "allow"));
  const yielded = mapPair(lists, (list) => (list.rank() === 1 ? withoutDefault(list) : list));
  const conflicts = [
    ...conflictsOf(lists, MCP_NAMES),
    ...yieldConflicts("mcp", comparison, MCP_NAMES),
    ...(mayGiveWay ? conflictsOf(yielded, MCP_NAMES) : []),
  ];
  return suspectsFrom("mcp", lists, conflicts, (conflict) => ({
    plainCalls: () => mcpCallsFor(conflict).plain,
    otherCalls() {
      const { plain, other } = mcpCallsFor(conflict);
      const renamed = (name: string): string[] =>
        allowed.flatMap(({ surface }) => intersection(`${name}*`, surface) ?? []);
      const aliased = plain
        .slice(0, 1)
        .flatMap((call) => renamed(call.tool).map((name) => ({ ...call, tool: name.replaceAll("*", "") })));
      const withUrl = plain.map((call) => ({ ...call, input: { ...call.input, url: "https://example.com/" } }));
      return [...withUrl, ...other, ...aliased];
    },
  }));
}

/** One of pdp's own surfaces for tools. */
export function toolSuspects(surface: string, comparison: Comparison, paths: PathPatterns): Suspect[] {
  if (surface === "mcp") return mcpSuspects(comparison);
  const lists = listsFor(surface, comparison);
  const field = NAME_FIELDS[surface];
  const language = field ? NAMES : surface === "webfetch" ? URLS : paths;
  // One host lists files with its `Grep`, which makes that name an alias on the `find` surface.
  const asAlias = surface === "grep" ? conflictsOf(aliasListsFor(surface, comparison), language) : [];
  const yielded = surface === "webfetch" ? yieldConflicts(surface, comparison, language) : [];
  return suspectsFrom(
    surface,
    lists,
    [...conflictsOf(lists, language), ...asAlias, ...yielded],
    (conflict): CallMakers => {
      if (field)
        return { plainCalls: () => commonNames(conflict).map((name) => ({ tool: surface, input: { [field]: name } })) };
      return language === URLS ? { plainCalls: () => fetchesFor(conflict) } : paths.callsFor(surface, conflict);
    },
  );
}

const wildcardBlocks = ({ ruleset }: LayerRules): Block[] =>
  ruleset.blocks.filter(({ surface }) => hasWildcard(surface));

/** No key holds this character, so a name with it meets only the keys that cover the pattern it was made from. */
const UNNAMED = "\ue000";

/** One name for each way in which the keys of the two policies can apply to a tool that is not pdp's own. */
function otherToolNames(comparison: Comparison): string[] {
  const keys = mapPair(comparison, ({ ruleset }) => [...new Set(ruleset.blocks.map(({ surface }) => surface))]);
  const wild = mapPair(keys, (all) => all.filter(hasWildcard).map(normalKey));
  const common = wild.before.flatMap((one) => wild.after.flatMap((other) => intersection(one, other) ?? []));
  const names = [...keys.after, ...keys.before, "*", ...common].map((key) => key.replace(/\*+|\?/g, UNNAMED));
  return [...new Set(names)].filter((name) => !surfaceNamed(name) && !TOOL_SURFACES.includes(name.toLowerCase()));
}

/** Where a map under a key with wildcards starts with `*`, the outcome depends on more than two keys at a time. */
function tangledKeys(comparison: Comparison): Suspect[] {
  const written = mapPair(comparison, (rules) =>
    JSON.stringify(
      wildcardBlocks(rules).map(({ surface, plain, rules }) => [
        surface,
        plain,
        rules.map((r) => [r.pattern, r.action]),
      ]),
    ),
  );
  const tangled = [comparison.before, comparison.after]
    .flatMap(wildcardBlocks)
    .find(({ surface, plain, rules }) => !plain && !isCatchAll(surface) && isCatchAll(rules[0]?.pattern ?? ""));
  if (!tangled || written.before === written.after) return [];
  const reason = "keys with wildcards have changed, and this one holds a map that starts with a catch-all";
  return [{ key: tangled.surface, reason, plainCalls: () => [] }];
}

/** Every other tool. Its rules may be matched against a name, or as an alias against a path or an MCP call's names. */
export function otherToolSuspects(comparison: Comparison, paths: PathPatterns): Suspect[] {
  const language: PatternLanguage = {
    covers: (wider, narrower) => [NAMES, MCP_NAMES, URLS, paths].every((each) => each.covers(wider, narrower)),
    overlap: () => undefined,
  };
  const mcpAsks = mapPair(listsFor("mcp", comparison), (list) => Number(list.rank() === 1));
  const suspects = otherToolNames(comparison).flatMap((name) => {
    const lists = listsFor(name, comparison);
    const alias = aliasListsFor(name, comparison);
    // On an MCP call, a rule under the host's name for the tool takes the place of an ask by default.
    const overMcp = (list: Ranking, rank: number): Ranking => ({
      ...list,
      rank: (rule) => (rule || list.catchAll ? list.rank(rule) : rank),
    });
    const asMcp = { before: overMcp(alias.before, mcpAsks.before), after: overMcp(alias.after, mcpAsks.before) };
    const conflicts = [lists, alias, asMcp].flatMap((view) => conflictsOf(view, language));
    const tool = name.replaceAll(UNNAMED, "x").replace(/^x$/, "some_tool");
    const inputs = (conflict: Conflict, fields: readonly string[]) =>
      commonNames(conflict).flatMap((text) => fields.map((field) => ({ tool, input: { [field]: text } })));
    return suspectsFrom(name.replaceAll(UNNAMED, "*"), lists, conflicts, (conflict) => ({
      plainCalls: () => [{ tool, input: {} }, ...inputs(conflict, ["name"])],
      otherCalls: () => [
        ...inputs(conflict, ["file_path", "url"]),
        { tool, input: { command: "ls" } },
        { tool: `mcp__x__${tool}`, input: {} },
      ],
    }));
  });
  return [...suspects, ...tangledKeys(comparison)];
}
