// All that a policy holds besides its rules.
import { isDeepStrictEqual } from "node:util";
import type { Effect } from "../../model/effect";
import type { Path, Root } from "../../model/path";
import { type Action, isStricter, type Layer, type Policy, type Settings, stricter } from "../../model/policy";
import type { World } from "../../model/world";
import { child } from "../../paths/spelling";
import { judgeEffect } from "../../policy/judge/effect";
import { mayLookInto } from "../../policy/judge/readable";
import type { LayerRules } from "../../policy/judge/rules";
import { compose } from "../../policy/load/compose";
import { IGNORED_KEY } from "../../policy/load/parse";
import { dataOf, jsonTree } from "../../policy/load/tree";
import { sampleOf } from "../../policy/match/pattern-syntax";
import { asObject } from "../../util/json";
import { quoteWord } from "../../util/quote";
import { remember } from "../../util/remember";
import { mapPair, type Pair } from "./conflicts";
import { asks, type Comparison, type SampleCall, type Suspect, shellCall } from "./suspect";

/** The keys whose whole effect the proof accounts for. A change under any other key is never proven. */
const UNDERSTOOD_KEYS: readonly string[] = [
  ...["permission", "agents", "sets", "extends", "defaults", "piInfrastructureReadPaths", "version", "log"],
  ...["unresolved", "recursive", "yoloMode", "shellTools"],
];

const UNKNOWNS = ['cat "$FILE"', 'touch "$FILE"', '"$COMMAND"', 'curl "$URL"', "git $ARGUMENTS"].map(shellCall);
const WALKS = [".", "~", "/etc"].flatMap((path) => [shellCall(`grep -r x ${path}`), { tool: "grep", input: { path } }]);

/** Calls that the old policy's own asks stop. */
function askedCalls({ ruleset }: LayerRules): SampleCall[] {
  const samples = (surface: string): string[] =>
    ruleset
      .rulesFor(surface)
      .filter(asks)
      .slice(-3)
      .map(({ pattern }) => sampleOf(pattern));
  return [
    ...["npm publish", "some-tool", "sudo ls", "cat ~/x", ...samples("bash")].map(shellCall),
    ...samples("path_write").map((path) => shellCall(`touch ${quoteWord(path)}`)),
    { tool: "some_tool", input: {} },
    ...UNKNOWNS,
  ];
}

const changed = (key: keyof Settings, { before, after }: Comparison): string =>
  `changes from ${before.settings[key]} to ${after.settings[key]}`;

/** What cannot be known is judged by whole lists of rules, so the engine's own answer on it settles the matter. */
function unknownSuspects(comparison: Comparison): Suspect[] {
  const unknown = { kind: "unresolved", subject: "", why: "", actor: "", via: [] } as const;
  const effects: readonly Effect[] = [
    unknown,
    { ...unknown, access: "read" },
    { ...unknown, access: "write" },
    { ...unknown, kind: "limit" },
  ];
  const verdictOn = (effect: Effect, rules: LayerRules): Action =>
    judgeEffect(effect, rules)
      .filter(({ rule }) => rule !== null || comparison.holds === "all")
      .reduce((verdict: Action, finding) => stricter(verdict, finding.verdict), "allow");
  const isLooser = effects.some((one) =>
    isStricter(verdictOn(one, comparison.before), verdictOn(one, comparison.after)),
  );
  const reason = "a file or a command that pdp cannot work out may be judged more loosely";
  const tooDeep = shellCall(`${"eval ".repeat(100)}ls`);
  return isLooser ? [{ key: "unresolved", reason, plainCalls: () => [...UNKNOWNS, tooDeep] }] : [];
}

export function settingSuspects(comparison: Comparison): Suspect[] {
  const { before, after } = mapPair(comparison, ({ settings }) => settings);
  const suspect = (key: keyof Settings, calls: () => readonly SampleCall[]): Suspect => ({
    key,
    reason: changed(key, comparison),
    plainCalls: calls,
  });
  return [
    ...(isStricter(before.unresolved, after.unresolved)
      ? [suspect("unresolved", () => UNKNOWNS)]
      : unknownSuspects(comparison)),
    ...(isStricter(before.recursive, after.recursive)
      ? [{ ...suspect("recursive", () => WALKS), needsWalk: true }]
      : []),
    ...(after.yoloMode && !before.yoloMode ? [suspect("yoloMode", () => askedCalls(comparison.before))] : []),
  ];
}

/** A tool that is declared a shell, or no longer is, has other effects altogether. */
function shellToolSuspects(policies: Pair<Policy>): Suspect[] {
  const declared = mapPair(policies, ({ layers }) => layers.flatMap((layer) => [...compose(layer).shellTools]));
  const isIn = (list: typeof declared.before, entry: unknown): boolean =>
    list.some((one) => isDeepStrictEqual(one, entry));
  const differing = [
    ...declared.before.filter((entry) => !isIn(declared.after, entry)),
    ...declared.after.filter((entry) => !isIn(declared.before, entry)),
  ];
  return differing.map(([tool, { commandArgument }]) => ({
    key: "shellTools",
    reason: `the entry for ${tool} has changed`,
    plainCalls: () => ["ls", "cat .env", "rm -r /"].map((line) => ({ tool, input: { [commandArgument]: line } })),
  }));
}

/** The values under each key that is not understood, in the order of their files. */
function otherKeys(layer: Layer, values: Map<string, unknown[]>): Map<string, unknown[]> {
  for (const { text, file } of layer.files.filter((one) => one.text !== "")) {
    for (const tree of jsonTree(text.replace(/^\ufeff/, ""), file).children) {
      if (!UNDERSTOOD_KEYS.includes(tree.key) && !IGNORED_KEY.test(tree.key))
        remember(values, tree.key, () => []).push(dataOf(tree));
    }
  }
  return values;
}

/** A line for each program and subcommand that `programs` describes. */
const describedCalls = (programs: unknown): SampleCall[] =>
  Object.entries(asObject(programs)).flatMap(([name, row]) => {
    const verbs = Object.keys(asObject(asObject(row).commands)).map((names) => names.split(/[, ]/)[0]);
    return [...verbs, "x"].flatMap((verb) => [`${name} ${verb}`, `${name} ${verb} .env`]).map(shellCall);
  });

/** Changes that hold for the policy as a whole, rather than for one layer's rules. */
export function wholePolicySuspects(policies: Pair<Policy>): Suspect[] {
  const { before, after } = mapPair(policies, ({ layers }) =>
    layers.reduce((values, layer) => otherKeys(layer, values), new Map<string, unknown[]>()),
  );
  const keys = [...new Set([...before.keys(), ...after.keys()])];
  const others = keys
    .filter((key) => JSON.stringify(before.get(key)) !== JSON.stringify(after.get(key)))
    .map((key) => ({
      key,
      reason: "has changed, and pdp diff proves nothing about this key",
      plainCalls: () =>
        key === "programs" ? [after, before].flatMap((all) => all.get(key) ?? []).flatMap(describedCalls) : [],
    }));
  return [...shellToolSuspects(policies), ...others];
}

const TASK_FILES: Readonly<Record<string, string>> = {
  "package.json": "npm test",
  Makefile: "make",
  justfile: "just",
  "mise.toml": "mise run test",
};

/** pdp reads no file that the policy keeps from the agent, so a new rule for a task file hides what its tasks do. */
export function hiddenTaskSuspects(policies: Pair<Policy>, world: World, root: Root): Suspect[] {
  return Object.entries(TASK_FILES).flatMap(([name, line]) => {
    const file = child(root.canonical, name);
    if (!world.entry(file)) return [];
    const path: Path = { literal: file, canonical: file, canonicalRelative: name, kind: "file", outside: false };
    const { before, after } = mapPair(policies, (policy) =>
      mayLookInto(path, policy, { world, root, agent: undefined }),
    );
    const reason = `pdp may no longer read ${name}, so its tasks are judged by their names alone`;
    return before && !after ? { key: "path_read", reason, plainCalls: () => [shellCall(line)] } : [];
  });
}
