import { isPreset, type Layer, type Policy, type PolicyFile } from "../../model/policy";
import type { Suggestion } from "../../model/verdict";
import { fileAllowing } from "./compose";

type Files = readonly PolicyFile[];

/** Each scope's file with all that it extends, inherited first; empty where the scope has none. */
export interface ScopeFiles {
  readonly system: Files;
  /** What the system policy's `defaults` names. */
  readonly systemDefaults?: Files;
  readonly user: Files;
  readonly project: Files;
  /** Whether the project's policy is trusted. */
  readonly trusted: boolean;
  /** One person's own rules for the project, which are trusted separately. */
  readonly local?: { readonly files: Files; readonly trusted: boolean };
  /** The base when there is no system or user file. It is parsed only when it is needed. */
  defaults(): Files;
}

/** A preset counts in the first scope that names it: a second copy would cancel what was written over the first. */
const combine = (earlier: Files, later: Files): Files => [
  ...earlier,
  ...later.filter((one) => !isPreset(one) || !earlier.some(({ file }) => file === one.file)),
];

/** `log`, `shellTools` and `programs` act outside their own layer, so an untrusted file has no say in them. */
function withoutGlobalSettings(file: PolicyFile): PolicyFile {
  if (isPreset(file)) return file;
  const { log: _log, ...settings } = file.settings;
  return { ...file, settings, shellTools: new Map(), programs: [] };
}

/** The defaults go over the system policy's presets and under its own rules, so that its allows count too. */
function systemWithDefaults({ system, systemDefaults = [] }: ScopeFiles): Files {
  if (systemDefaults.length === 0) return system;
  return [...combine(system.filter(isPreset), systemDefaults), ...system.filter((file) => !isPreset(file))];
}

/** The given files of the project, over the wider scopes. A preset among them takes the place of the default one. */
function overWiderScopes(scopes: ScopeFiles, files: Files): Files {
  const written = combine(systemWithDefaults(scopes), scopes.user);
  return combine(written.length > 0 || files.some(isPreset) ? written : scopes.defaults(), files);
}

/** Arranges the scopes so that nothing loosens a system rule, and no narrower scope or approval lifts a deny. */
export function layersOf(scopes: ScopeFiles, approvals: readonly Suggestion[] = []): Policy["layers"] {
  const { system, systemDefaults = [], user, local = { files: [], trusted: false } } = scopes;
  const shared = scopes.trusted ? scopes.project : scopes.project.map(withoutGlobalSettings);
  const personal = local.trusted ? local.files : local.files.map(withoutGlobalSettings);
  const trusted = combine(scopes.trusted ? shared : [], local.trusted ? personal : []);
  const all = combine(shared, personal);
  // Untrusted files are left out of the main layer and judged in a second one, where they can only tighten.
  const main = overWiderScopes(scopes, trusted);
  const others = all.length > trusted.length ? [overWiderScopes(scopes, all)] : [];
  const approved = approvals.length > 0;
  const projectLoosens = trusted.length > 0;

  const inFull = (files: Files): Layer => ({
    files: approved ? [...files, fileAllowing(approvals, "(session approval)")] : files,
    holds: "all",
  });
  const layers: [Layer, ...Layer[]] = [inFull(main), ...others.map(inFull)];
  if (system.length > 0 && (systemDefaults.length > 0 || user.length > 0 || projectLoosens || approved))
    layers.push({ files: system, holds: "rules" });
  if (user.length > 0 && projectLoosens) layers.push({ files: combine(system, user), holds: "denies" });
  if (local.trusted && shared.length > 0) layers.push({ files: overWiderScopes(scopes, shared), holds: "denies" });
  if (approved) for (const files of [main, ...others]) layers.push({ files, holds: "denies" });
  return layers;
}
