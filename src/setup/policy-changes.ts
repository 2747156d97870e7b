import { resolve } from "node:path";
import { PdpError } from "../model/errors";
import { inside } from "../paths/spelling";
import { addRules, type NewRule } from "../policy/load/edit";
import { parsePolicyFile } from "../policy/load/parse";
import type { Caller } from "../system/caller";
import { DEFAULT_PRESET, discoverScopes, findPolicy, loadPolicy, type ProjectScope } from "../system/discovery";
import { isSameFile } from "../system/installation";
import { policyLocations } from "../system/locations";
import { exclusively } from "../system/locks";
import { diskStore, withInherited } from "../system/policy-files";
import { PRESETS } from "../system/presets";
import { readSaved, writeAtomically } from "../system/saved-files";
import { recordTrust } from "../system/trust-records";
import { ignoreInGit, isTracked } from "./git-files";
import { LOCAL_POLICY, starterPolicy } from "./starter-policy";

/** The scopes whose policy pdp may write. */
export type WritableScope = "user" | "project" | "local";

/** The project and the home folder that a command works on. */
export interface Workspace {
  readonly root: string;
  readonly caller: Caller;
}

/** Which policy to change, when it is not the one that `defaultScope` picks. */
export interface PolicyChoice {
  readonly policy?: readonly string[];
  readonly user?: boolean;
  readonly project?: boolean;
  readonly local?: boolean;
}

export interface PolicyTarget {
  readonly file: string;
  /** Undefined for a file named with `--policy`. */
  readonly scope?: WritableScope;
}

export interface Addition extends PolicyTarget {
  readonly created: boolean;
  /** False when the file had every rule already. */
  readonly added: boolean;
  /** It is a project's file that is not trusted, so the rules cannot loosen anything yet. */
  readonly untrusted: boolean;
}

/** Writes a scope's policy, trusts it if it is in the project, and returns its path. */
export function writePolicy(scope: WritableScope, text: string, { root, caller }: Workspace): string {
  const [file] = policyLocations(root, caller)[scope];
  const files = withInherited(parsePolicyFile(text, file), diskStore(caller));
  if (scope === "local") ignoreInGit(file, root);
  // Trust comes first, so that a failure in between does not leave an untrusted file behind.
  if (scope !== "user") recordTrust({ root, file, files }, caller);
  writeAtomically(file, text);
  return file;
}

/** The preset that a scope's first policy must extend to keep the rules that are in force. */
export function basePreset(scope: "user" | "project", { root, caller }: Workspace): string | undefined {
  const { system, user } = policyLocations(root, caller);
  return findPolicy(scope === "user" ? system : [...system, ...user]) ? undefined : DEFAULT_PRESET;
}

/** The narrowest scope that has a policy. One person's approvals stay out of a file that the team shares. */
function defaultScope({ root, caller }: Workspace): WritableScope {
  const places = policyLocations(root, caller);
  if (findPolicy(places.local)) return "local";
  const project = findPolicy(places.project);
  if (project) return isTracked(project) ? "local" : "project";
  return findPolicy(places.user) ? "user" : "project";
}

export function targetOf(choice: PolicyChoice, workspace: Workspace): PolicyTarget {
  const given = choice.policy?.at(-1);
  if (given !== undefined) {
    if (PRESETS.has(given)) throw new PdpError(`${given} is a preset and cannot be changed: extend it in a file`);
    return { file: resolve(given) };
  }
  const scope = (["user", "project", "local"] as const).find((name) => choice[name]) ?? defaultScope(workspace);
  const places = policyLocations(workspace.root, workspace.caller)[scope];
  return { file: findPolicy(places) ?? places[0], scope };
}

/**
 * Where an offered rule goes. One that names a person's own paths stays out of a file that a team shares: it goes in
 * the local file instead, or nowhere when `--policy` has replaced the scopes.
 */
export function choiceFor(
  rule: { readonly personal: boolean },
  choice: PolicyChoice,
  workspace: Workspace,
): PolicyChoice | undefined {
  if (!rule.personal) return choice;
  const { file, scope } = targetOf(choice, workspace);
  if (scope) return scope === "project" ? { local: true } : choice;
  return inside(workspace.root, file) !== undefined || isTracked(file) ? undefined : choice;
}

function projectScopes({ root, caller }: Workspace): ProjectScope[] {
  try {
    const { project, local } = discoverScopes(root, caller);
    return [project, local].filter((scope) => scope !== undefined);
  } catch {
    // Under --policy, scopes that do not load are no obstacle.
    return [];
  }
}

/** Replaces a file's text. Each trusted policy that includes it stays trusted, at whichever step the work stops. */
function replaceKeepingTrust(file: string, before: string, after: string, workspace: Workspace): void {
  const renewals = projectScopes(workspace).flatMap((scope) => {
    // Trust is renewed only where the text that was edited is the text that was found to be trusted.
    const edited = scope.files.filter(
      (one) => isSameFile(one.file, file) && one.text === before.replace(/^\ufeff/, ""),
    );
    if (scope.trust !== "trusted" || edited.length === 0) return [];
    return { scope, files: scope.files.map((one) => (edited.includes(one) ? { ...one, text: after } : one)) };
  });
  for (const { scope, files } of renewals) recordTrust(scope, workspace.caller, files);
  writeAtomically(file, after);
  try {
    for (const { scope, files } of renewals) recordTrust({ ...scope, files }, workspace.caller);
  } catch {
    // The record trusts the new text already, as pending.
  }
}

function addToFile(rules: readonly NewRule[], file: string, choice: PolicyChoice, workspace: Workspace): boolean {
  const { layers } = loadPolicy({ files: choice.policy, cwd: workspace.root, ...workspace });
  const before = readSaved(file) ?? "";
  const after = addRules(before, rules, { file, inherits: layers[0].files.some((one) => one.file !== file) });
  if (after !== before) replaceKeepingTrust(file, before, after, workspace);
  return after !== before;
}

/** Adds rules to a policy file, creating one if there is none. It keeps trust, but never grants it to an old file. */
export function addToPolicy(rules: readonly NewRule[], choice: PolicyChoice, workspace: Workspace): Addition {
  // Nothing is made, not even a folder for the lock, beside a policy that does not load.
  loadPolicy({ files: choice.policy, cwd: workspace.root, ...workspace });
  const { file, scope } = targetOf(choice, workspace);
  return exclusively(file, () => {
    const created = scope !== undefined && readSaved(file) === undefined;
    if (created)
      writePolicy(scope, scope === "local" ? LOCAL_POLICY : starterPolicy(basePreset(scope, workspace)), workspace);
    else if (scope === "local") ignoreInGit(file, workspace.root);
    const added = addToFile(rules, file, choice, workspace);
    const untrusted =
      scope !== undefined && projectScopes(workspace).some((one) => one.file === file && one.trust !== "trusted");
    return { file, scope, created, added, untrusted };
  });
}
