import { isPreset, type Layer, type Policy, type PolicyFile } from "../../model/policy";
import type { Suggestion } from "../../model/verdict";
import { allowing } from "./compose";

type Files = readonly PolicyFile[];

/** Each scope's file with all that it extends, inherited first; empty where the scope has none. */
export interface ScopeFiles {
  readonly system: Files;
  /** What the system policy's `defaults` names. */
  readonly systemDefaults?: Files;
  readonly user: Files;
  readonly project: Files;
  readonly trusted: boolean;
  /** The base when there is no system or user file. It is parsed only when it is needed. */
  defaults(): Files;
}

/** A preset counts in the first scope that names it: a second copy would cancel what was written over the first. */
const combine = (earlier: Files, later: Files): Files => [
  ...earlier,
  ...later.filter((one) => !isPreset(one) || !earlier.some(({ file }) => file === one.file)),
];

/** These two act outside their own layer, so an untrusted file has no say in them. */
function disarmed(file: PolicyFile): PolicyFile {
  if (isPreset(file)) return file;
  const { log: _log, ...settings } = file.settings;
  return { ...file, settings, shellTools: new Map() };
}

/** The defaults go over the system policy's presets and under its own rules, so that its allows count too. */
function systemWithDefaults({ system, systemDefaults = [] }: ScopeFiles): Files {
  if (systemDefaults.length === 0) return system;
  return [...combine(system.filter(isPreset), systemDefaults), ...system.filter((file) => !isPreset(file))];
}

/** The layers that judge in full. A project that names a preset of its own has chosen it over the default one. */
function fullLayers(scopes: ScopeFiles): [Files, ...Files[]] {
  const { user, project, trusted, defaults } = scopes;
  const written = combine(systemWithDefaults(scopes), user);
  const base = (): Files => (written.length > 0 ? written : defaults());
  if (project.length === 0) return [base()];
  const withProject = (files: Files): Files => combine(project.some(isPreset) ? written : base(), files);
  return trusted ? [withProject(project)] : [base(), withProject(project.map(disarmed))];
}

/** Arranges the scopes so that nothing loosens a system rule, and neither a project nor an approval lifts a deny. */
export function layersOf(scopes: ScopeFiles, approvals: readonly Suggestion[] = []): Policy["layers"] {
  const { system, systemDefaults = [], user } = scopes;
  const [main, ...others] = fullLayers(scopes);
  const approved = approvals.length > 0;
  const projectLoosens = scopes.trusted && scopes.project.length > 0;

  const inFull = (files: Files): Layer => ({
    files: approved ? [...files, allowing(approvals, "(session approval)")] : files,
    holds: "all",
  });
  const layers: [Layer, ...Layer[]] = [inFull(main), ...others.map(inFull)];
  if (system.length > 0 && (systemDefaults.length > 0 || user.length > 0 || projectLoosens || approved))
    layers.push({ files: system, holds: "rules" });
  if (user.length > 0 && projectLoosens) layers.push({ files: combine(system, user), holds: "denies" });
  if (approved) for (const files of [main, ...others]) layers.push({ files, holds: "denies" });
  return layers;
}
