import { resolve } from "node:path";
import { PdpError } from "../model/errors";
import type { Suggestion } from "../model/verdict";
import { addRules } from "../policy/load/edit";
import { parsePolicyFile } from "../policy/load/parse";
import type { Caller } from "../system/caller";
import { DEFAULT_PRESET, discoverScopes, findPolicy, loadPolicy, type Scopes } from "../system/discovery";
import { writeAtomically } from "../system/files";
import { isSameFile } from "../system/installation";
import { policyPlaces } from "../system/locations";
import { diskStore, withInherited } from "../system/policy-files";
import { PRESETS } from "../system/presets";
import { exclusively, readSaved } from "../system/saved-files";
import { recordTrust } from "../system/trust-records";
import { starterPolicy } from "./starter-policy";

export type OwnScope = "user" | "project";

export interface Place {
  readonly root: string;
  readonly caller: Caller;
}

/** Which policy to change. By default it is the project's, else the user's. */
export interface Choice {
  readonly policy?: readonly string[];
  readonly user?: boolean;
  readonly project?: boolean;
}

export interface Addition {
  readonly file: string;
  readonly created: boolean;
  /** False when the file had every rule already. */
  readonly added: boolean;
  /** It is a project's file that is not trusted, so the rules cannot loosen anything yet. */
  readonly untrusted: boolean;
}

/** Writes a scope's first policy and returns the preset it extends. Unless one is named, it keeps the base in force. */
export function createPolicy(scope: OwnScope, { root, caller }: Place, named?: string): string | undefined {
  const places = policyPlaces(root, caller);
  const wider = findPolicy(scope === "user" ? places.system : [...places.system, ...places.user]);
  const preset = named ?? (wider ? undefined : DEFAULT_PRESET);
  const [file] = places[scope];
  const text = starterPolicy(preset);
  writeAtomically(file, text);
  if (scope === "project")
    recordTrust({ root, file, files: withInherited(parsePolicyFile(text, file), diskStore(caller)) }, caller);
  return preset;
}

/** The file to add to, and the scope to create first when there is no file yet. */
function targetOf(choice: Choice, { root, caller }: Place): { file: string; creates?: OwnScope } {
  const given = choice.policy?.at(-1);
  if (given !== undefined) {
    if (PRESETS.has(given)) throw new PdpError(`${given} is a preset and cannot be changed: extend it in a file`);
    return { file: resolve(given) };
  }
  const places = policyPlaces(root, caller);
  const scope = choice.user ? "user" : "project";
  const file = findPolicy(choice.user || choice.project ? places[scope] : [...places.project, ...places.user]);
  return file ? { file } : { file: places[scope][0], creates: scope };
}

function projectScope({ root, caller }: Place): Scopes["project"] {
  try {
    return discoverScopes(root, caller).project;
  } catch {
    // Under --policy, scopes that do not load are no obstacle.
    return undefined;
  }
}

function addToFile(rules: readonly Suggestion[], file: string, choice: Choice, place: Place): boolean {
  const { layers } = loadPolicy({ files: choice.policy, cwd: place.root, ...place });
  const project = projectScope(place);
  const before = readSaved(file) ?? "";
  const after = addRules(before, rules, { file, inherits: layers[0].files.some((one) => one.file !== file) });
  if (after === before) return false;
  writeAtomically(file, after);

  // Trust is renewed only where the text that was edited is the text that was trusted.
  const edited = project?.files.filter(
    (one) => isSameFile(one.file, file) && one.text === before.replace(/^\ufeff/, ""),
  );
  if (project?.trust === "trusted" && edited?.length) {
    const files = project.files.map((one) => (edited.includes(one) ? { ...one, text: after } : one));
    recordTrust({ ...project, files }, place.caller);
  }
  return true;
}

/** Adds allow rules to a policy file, creating one if there is none. Trust is kept, and never given by the way. */
export function addToPolicy(rules: readonly Suggestion[], choice: Choice, place: Place): Addition {
  // Nothing is made, not even a folder for the lock, beside a policy that does not load.
  loadPolicy({ files: choice.policy, cwd: place.root, ...place });
  const { file } = targetOf(choice, place);
  return exclusively(file, () => {
    const { creates } = targetOf(choice, place);
    if (creates) createPolicy(creates, place);
    const added = addToFile(rules, file, choice, place);
    const project = choice.policy?.length ? undefined : projectScope(place);
    return {
      file,
      created: creates !== undefined,
      added,
      untrusted: project?.file === file && project.trust !== "trusted",
    };
  });
}
