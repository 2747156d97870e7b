// A call's verdict is the strictest finding on any of its effects, in any layer. So a policy is no looser than another
// if each layer of the old one has a counterpart that is no looser, for each agent and on each surface.
import type { Root } from "../../model/path";
import { isPreset, type Layer, type Policy, type Rule } from "../../model/policy";
import type { World } from "../../model/world";
import { layerRules } from "../../policy/judge/findings";
import { SURFACES, surfacesUnder } from "../../policy/surfaces";
import { number } from "../../util/counted";
import { commandSuspects } from "./commands";
import { mapPair, type Pair, type PatternLanguage, withCoverIndex } from "./conflicts";
import { NETWORK_SURFACES, networkSuspects, variableSuspects } from "./network";
import { FILE_SURFACES, fileSuspects, PathPatterns } from "./paths";
import { hiddenTaskSuspects, settingSuspects, wholePolicySuspects } from "./settings";
import type { Comparison, Suspect } from "./suspect";
import { otherToolSuspects, TOOL_SURFACES, toolSuspects } from "./tools";

/** The work grows with the square of a surface's rules. */
export const MOST_RULES = 2000;

export interface AgentSuspect extends Suspect {
  readonly agent: string | undefined;
  /** It concerns the rules that narrower scopes cannot loosen. */
  readonly isFloor?: boolean;
}

/** All of a rule that can bear on a verdict, so that a field which is added later counts too. */
const meaningOf = ({ source, reason: _reason, ...rule }: Rule): unknown => [rule, isPreset(source)];

/** Equal for two layers only if they judge everything on the surface alike. */
const fingerprint = ({ before, after }: Comparison, surface: string): Pair<string> =>
  mapPair({ before, after }, ({ ruleset }) =>
    JSON.stringify([ruleset.fallback?.action, ruleset.rulesFor(surface).map(meaningOf)]),
  );

function suspectsOn(surface: string, comparison: Comparison, paths: PathPatterns, files: PatternLanguage): Suspect[] {
  const unproven = (reason: string): Suspect[] => [{ key: surface, reason, plainCalls: () => [] }];
  if ([comparison.before, comparison.after].some(({ ruleset }) => ruleset.rulesFor(surface).length > MOST_RULES))
    return unproven(`has changed, and has over ${number(MOST_RULES)} rules`);
  if (FILE_SURFACES.includes(surface)) return fileSuspects(surface, comparison, paths, files);
  if (NETWORK_SURFACES.includes(surface)) return networkSuspects(surface, comparison);
  if (TOOL_SURFACES.includes(surface)) return toolSuspects(surface, comparison, paths);
  if (surface === "env") return variableSuspects(comparison);
  if (surface === "bash") return commandSuspects(comparison);
  return unproven("has changed, and pdp diff proves nothing about this surface");
}

const ALL_SURFACES = [...new Set([...SURFACES.flatMap(({ name }) => surfacesUnder(name)), ...TOOL_SURFACES])];

function layerSuspects(layers: Pair<Layer>, world: World, root: Root): AgentSuspect[] {
  const files = [...layers.before.files, ...layers.after.files];
  const agents = new Set([undefined, ...files.flatMap((file) => [...file.agents.keys()])]);
  const holds = layers.after.holds === "all" ? "all" : layers.before.holds;
  const described = new Set(files.flatMap(({ programs = [] }) => programs.flatMap(({ names }) => names)));
  const compared = new Set<string>();
  return [...agents].flatMap((agent) => {
    const comparison = {
      ...mapPair(layers, (layer) => layerRules(layer, { world, root, agent })),
      holds,
      world,
      root,
      described,
    };
    const changed = ALL_SURFACES.filter((surface) => {
      const { before, after } = fingerprint(comparison, surface);
      const key = [surface, before, after].join("\n");
      // An agent with no rules of its own on a surface is judged there like any other.
      return before !== after && !compared.has(key) && compared.add(key);
    });
    const paths = new PathPatterns({ world, root });
    const fileRules = [comparison.before, comparison.after].flatMap(({ ruleset }) =>
      FILE_SURFACES.flatMap((surface) => ruleset.rulesFor(surface)),
    );
    const distinct = [...new Set(fileRules)];
    const language = withCoverIndex(paths, () => distinct);
    return [
      ...changed.flatMap((surface) => suspectsOn(surface, comparison, paths, language)),
      ...otherToolSuspects(comparison, paths),
      ...settingSuspects(comparison),
      ...[...paths.linkedOnly].map(([after, before]) => ({
        key: after.surface,
        rules: { before, after },
        needsLink: true,
        plainCalls: () => [],
      })),
    ].map((suspect) => ({ ...suspect, agent, isFloor: holds !== "all" }));
  });
}

/** Each layer of the old policy, with the layer of the new one that has to hold its place. */
function layerPairs({ before, after }: Pair<Policy>): Pair<Layer>[] {
  const nthOfKind = ({ layers }: Policy, { holds }: Layer, index: number): Layer | undefined =>
    layers.filter((layer) => layer.holds === holds)[index];
  const pairs = before.layers.map((layer) => {
    const index = before.layers.filter(({ holds }) => holds === layer.holds).indexOf(layer);
    return { before: layer, after: nthOfKind(after, layer, index) ?? after.layers[0] };
  });
  // A system policy without `defaults` is a floor as a whole, so moving a rule into new defaults gives it up.
  const floor = after.layers.find(({ holds }) => holds === "rules");
  if (!floor || before.layers.some(({ holds }) => holds === "rules")) return pairs;
  return [...pairs, { before: { ...before.layers[0], holds: "rules" }, after: floor }];
}

/** Everything by which the new policy may be looser than the old. */
export const suspectsOf = (policies: Pair<Policy>, world: World, root: Root): AgentSuspect[] => [
  ...layerPairs(policies).flatMap((layers) => layerSuspects(layers, world, root)),
  ...[...wholePolicySuspects(policies), ...hiddenTaskSuspects(policies, world, root)].map((suspect) => ({
    ...suspect,
    agent: undefined,
  })),
];
