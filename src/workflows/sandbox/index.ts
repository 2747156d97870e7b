// `pdp sandbox`: a policy as the settings of an operating-system sandbox, which holds inside the programs that pdp allows.
import type { Host } from "../../hosts/host";
import { loadSandbox } from "../../hosts/load";
import { HOSTS } from "../../hosts/registry";
import { type Mismatch, mismatchFor, type SandboxTarget } from "../../hosts/shared/sandbox/target";
import { ANY_FOLDER, isPreset, type Policy, type Rule } from "../../model/policy";
import { inside } from "../../paths/spelling";
import { filesOf } from "../../policy/load/compose";
import { keyNames, normalKey } from "../../policy/surfaces";
import { installationFolder } from "../../system/locations";
import { usualProtectedPaths } from "../../system/protected-paths";
import type { JsonObject } from "../../util/json";
import { remember } from "../../util/remember";
import { type Place, planReads, planWrites } from "./files";
import { planHosts } from "./network";
import { SRT } from "./srt";

export const SANDBOX_HOSTS: readonly Host[] = HOSTS.filter(({ hasSandbox }) => hasSandbox);
export const SANDBOX_NAMES: readonly string[] = [...SANDBOX_HOSTS.map(({ name }) => name), "srt"];

export async function sandboxNamed(name: string): Promise<SandboxTarget> {
  const host = SANDBOX_HOSTS.find((each) => each.name === name);
  return host ? loadSandbox(host) : SRT;
}

export interface CompiledSandbox {
  readonly settings: JsonObject;
  readonly mismatches: readonly Mismatch[];
}

const PLANNED_SURFACES = ["path", "external_directory", "network"].flatMap((name) => [`${name}_read`, `${name}_write`]);
const PLANNED_KEYS = new Set(PLANNED_SURFACES.flatMap((surface) => [surface, surface.replace(/_[a-z]+$/, "")]));

/** The asks and denies that are about something else than the files and hosts that a process touches. */
function hookOnlyMismatches(policy: Policy): Mismatch[] {
  const stopping = (rules: readonly Rule[]): { rule: Rule }[] =>
    rules.filter(({ action }) => action !== "allow").map((rule) => ({ rule }));
  const files = filesOf(policy);
  const rules = files.flatMap(({ permission }) => permission).flatMap((block) => block.rules);
  const others = rules.filter(({ surface }) => !PLANNED_KEYS.has(normalKey(surface)));
  const isEnv = ({ surface }: Rule): boolean => keyNames(surface, "env");
  const ofAgents = files.flatMap(({ agents }) => [...agents.values()].flat()).flatMap((block) => block.rules);
  const uses = others.filter(({ surface, action }) => action === "allow" && normalKey(surface) === "path_use");
  return [
    ...mismatchFor("looser", "a program inherits every variable", stopping(others.filter(isEnv))),
    ...mismatchFor(
      "looser",
      "it sees files and hosts, not commands, tools or purposes",
      stopping(others.filter((rule) => !isEnv(rule))),
    ),
    ...mismatchFor("looser", "it is the same for every agent", stopping(ofAgents)),
    ...mismatchFor(
      "stricter",
      "a file that may not be read cannot be used either",
      uses.map((rule) => ({ rule })),
    ),
  ];
}

/** pdp's own files. Those of this installation are left out unless the project holds it, as others' are elsewhere. */
function ownFiles(policy: Policy, { root, home }: Place): string[] {
  const inProject = [installationFolder(), ...filesOf(policy).flatMap((one) => (isPreset(one) ? [] : one.file))].filter(
    (path) => (inside(root, path) ?? ".") !== ".",
  );
  const all = [...new Set([...usualProtectedPaths(root, home), ...inProject])].filter(
    (path) => !path.startsWith(ANY_FOLDER) && [root, home].some((folder) => inside(folder, path)),
  );
  return all.filter((path) => !all.some((other) => other !== path && inside(other, path)));
}

export function compileSandbox(target: SandboxTarget, policy: Policy, place: Place): CompiledSandbox {
  const reads = planReads(policy, place);
  const writes = planWrites(policy, place, ownFiles(policy, place));
  const hosts = planHosts(policy);
  const compiled = target.compile({ ...place, ...reads, ...writes, ...hosts });
  const byReason = new Map<string, { effect: Mismatch["effect"]; rules: Set<Rule> }>();
  for (const { effect, why, rules } of [reads, writes, hosts, compiled]
    .flatMap(({ mismatches }) => mismatches)
    .concat(hookOnlyMismatches(policy))) {
    const mismatch = remember(byReason, why, () => ({ effect, rules: new Set<Rule>() }));
    for (const rule of rules) mismatch.rules.add(rule);
  }
  const mismatches = [...byReason].map(([why, { effect, rules }]) => ({ effect, why, rules: [...rules] }));
  return { settings: compiled.settings, mismatches };
}
