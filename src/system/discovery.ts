import { lstatSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { PdpError } from "../model/errors";
import type { Policy, PolicyFile } from "../model/policy";
import type { Suggestion } from "../model/verdict";
import type { World } from "../model/world";
import { directKind, kindCacheOf } from "../paths/canonical";
import { findRoot } from "../paths/root";
import { portable } from "../paths/spelling";
import { layersOf } from "../policy/load/scopes";
import { readApprovals } from "./approvals";
import type { Caller } from "./caller";
import { causeOf } from "./files";
import { policyLocations } from "./locations";
import { defaultsOf, diskStore, type PolicyStore, readPolicyFiles, readPreset } from "./policy-files";
import { protectedPaths } from "./protected-paths";
import { type Trust, trustOf } from "./trust";
import { worldOf } from "./world";

export const DEFAULT_PRESET = "balanced";

export interface PolicyOptions {
  /** Files or presets that replace the scopes; later ones win. */
  readonly files?: readonly string[];
  /** The folder from which the root is found. */
  readonly cwd: string;
  readonly root?: string;
  /** The agent session whose approvals count. */
  readonly session?: string;
  readonly caller: Caller;
}

export interface PolicyScope {
  readonly file: string;
  /** With all that it extends, inherited first. */
  readonly files: readonly PolicyFile[];
}

/** A scope whose file is in the project's folder, and so needs trust. */
export interface ProjectScope extends PolicyScope {
  readonly root: string;
  readonly trust: Trust;
}

export interface Scopes {
  readonly system?: PolicyScope;
  /** What the system policy's `defaults` name. */
  readonly systemDefaults?: readonly PolicyFile[];
  readonly user?: PolicyScope;
  readonly project?: ProjectScope;
  /** One person's own rules for the project. */
  readonly local?: ProjectScope;
}

const DISTRUST: Readonly<Record<Exclude<Trust, "trusted">, string>> = {
  untrusted: "is not trusted",
  changed: "has changed and is not trusted",
  damaged: "has a damaged trust record and is not trusted",
};

export function projectRoot({ cwd, root, caller }: PolicyOptions, world: World = worldOf(caller)): string {
  return resolve(caller.cwd, root ?? findRoot(portable(resolve(caller.cwd, cwd), world.platform), world));
}

/** Throws for a policy that may be there but cannot be read: passing over it would drop its denies. */
function isPresent(file: string): boolean {
  try {
    if (lstatSync(file, { throwIfNoEntry: false })) {
      if (statSync(file).isFile()) return true;
      throw new Error("it is not a regular file");
    }
    let folder = dirname(file);
    while (!lstatSync(folder, { throwIfNoEntry: false }) && folder !== dirname(folder)) folder = dirname(folder);
    statSync(folder);
    return false;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOTDIR") return false;
    throw new PdpError(`cannot read ${file}: ${code === "ENOENT" ? "a link leads nowhere" : causeOf(error)}`);
  }
}

/** Most places hold no policy, and the World has seen their folders already. */
const isSurelyAbsent = (file: string, world: World): boolean =>
  directKind(portable(file, world.platform), world, kindCacheOf(world)) === "missing";

export const findPolicy = (places: readonly string[], world?: World): string | undefined =>
  places.find((file) => !(world && isSurelyAbsent(file, world)) && isPresent(file));

function readScope(places: readonly string[], caller: Caller, world: World): PolicyScope | undefined {
  const file = findPolicy(places, world);
  return file === undefined ? undefined : { file, files: readPolicyFiles(file, diskStore(caller)) };
}

export function discoverScopes(root: string, caller: Caller, world: World = worldOf(caller)): Scopes {
  const places = policyLocations(root, caller, world);
  const withTrust = (scope: PolicyScope | undefined): ProjectScope | undefined =>
    scope && { ...scope, root, trust: trustOf({ ...scope, root }, caller, world) };
  const system = readScope(places.system, caller, world);
  return {
    system,
    systemDefaults: defaultsOf(system?.files ?? [], diskStore(caller)),
    user: readScope(places.user, caller, world),
    project: withTrust(readScope(places.project, caller, world)),
    local: withTrust(readScope(places.local, caller, world)),
  };
}

/** Why a file in the project can only tighten, as the rest of a sentence about the project's policy. */
function distrustOf({ project, local }: Scopes): string | undefined {
  if (project && project.trust !== "trusted") return DISTRUST[project.trust];
  return local && local.trust !== "trusted" ? `has a local file that ${DISTRUST[local.trust]}` : undefined;
}

/** The scope's files, with a warning on the last one if it is not trusted. */
function projectFiles(project: ProjectScope | undefined): readonly PolicyFile[] {
  if (!project || project.trust === "trusted") return project?.files ?? [];
  const warning = {
    source: { file: project.file, line: 1, column: 1 },
    message: `this policy ${DISTRUST[project.trust]}, so it can only tighten: read it, then run \`pdp trust\``,
  };
  return project.files.map((file, at, { length }) =>
    at === length - 1 ? { ...file, warnings: [...file.warnings, warning] } : file,
  );
}

/** Only the system policy has defaults. In another scope the key is ignored, with a warning. */
export function withoutDefaults(file: PolicyFile): PolicyFile {
  const source = file.defaults?.[0]?.source;
  if (!source) return file;
  const warning = { source, message: '"defaults" counts only in the system policy; use "extends" here' };
  return { ...file, defaults: [], warnings: [...file.warnings, warning] };
}

const scopeLayers = (scopes: Scopes, approvals: readonly Suggestion[] = []): Policy["layers"] =>
  layersOf(
    {
      system: scopes.system?.files ?? [],
      systemDefaults: scopes.systemDefaults ?? [],
      user: (scopes.user?.files ?? []).map(withoutDefaults),
      project: projectFiles(scopes.project).map(withoutDefaults),
      trusted: scopes.project?.trust === "trusted",
      local: scopes.local && {
        files: projectFiles(scopes.local).map(withoutDefaults),
        trusted: scopes.local.trust === "trusted",
      },
      defaults: () => readPreset(DEFAULT_PRESET),
    },
    approvals,
  );

/**
 * The layers of policies that are named rather than found, each with all that it extends. One that has `defaults` acts
 * as the system policy to those after it, so that it can be tried out before it is installed.
 */
export function givenLayers(
  policies: readonly (readonly PolicyFile[])[],
  approvals: readonly Suggestion[],
  store: PolicyStore,
): Policy["layers"] {
  const systemCount = policies.findLastIndex((files) => files.some((file) => file.defaults?.length)) + 1;
  const system = policies.slice(0, systemCount).flat();
  const user = policies.slice(systemCount).flat();
  const systemDefaults = defaultsOf(system, store);
  return layersOf({ system, systemDefaults, user, project: [], trusted: false, defaults: () => [] }, approvals);
}

/** The policy in force. It throws a PdpError when any part of it cannot be loaded. */
export function loadPolicy(options: PolicyOptions, world: World = worldOf(options.caller)): Policy {
  const { files = [], session, caller } = options;
  const root = projectRoot(options, world);
  const approvals = session ? readApprovals(session, caller) : [];
  const { platform } = world;
  const cwd = resolve(caller.cwd, options.cwd);
  const scopes = files.length > 0 ? undefined : discoverScopes(root, caller, world);
  return {
    layers: scopes
      ? scopeLayers(scopes, approvals)
      : givenLayers(
          files.map((file) => readPolicyFiles(file, diskStore(caller))),
          approvals,
          diskStore(caller),
        ),
    distrust: scopes && distrustOf(scopes),
    // Only a call that writes needs these.
    get protectedPaths() {
      return protectedPaths(root, cwd, caller, world).map((path) => portable(path, platform));
    },
  };
}

/** Reviewing a project's policy runs nothing, so it is read as it will act once it is trusted. */
export const asTrusted = ({ project, local, ...others }: Scopes): Policy => ({
  layers: scopeLayers({
    ...others,
    project: project && { ...project, trust: "trusted" },
    local: local && { ...local, trust: "trusted" },
  }),
  protectedPaths: [],
});
