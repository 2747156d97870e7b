import { lstatSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { PdpError } from "../model/errors";
import type { Policy, PolicyFile } from "../model/policy";
import type { Suggestion } from "../model/verdict";
import type { World } from "../model/world";
import { directKind, kindsOf } from "../paths/canonical";
import { findRoot } from "../paths/root";
import { portable } from "../paths/spelling";
import { layersOf } from "../policy/load/scopes";
import { readApprovals } from "./approvals";
import { causeOf } from "./files";
import { homeFolder, policyPlaces } from "./locations";
import { defaultsOf, type PolicyStore, readPolicyFiles } from "./policy-files";
import { protectedPaths } from "./protected-paths";
import { type Trust, trustOf } from "./trust";
import { realWorld } from "./world";

export const DEFAULT_PRESET = "balanced";

export interface PolicyOptions {
  /** Files or presets that replace the scopes; later ones win. */
  readonly files?: readonly string[];
  /** The folder from which the root is found. */
  readonly cwd: string;
  readonly root?: string;
  /** The agent session whose approvals count. */
  readonly session?: string;
  readonly home?: string;
}

export interface Scope {
  readonly file: string;
  /** With all that it extends, inherited first. */
  readonly files: readonly PolicyFile[];
}

export interface Scopes {
  readonly system?: Scope;
  readonly user?: Scope;
  readonly project?: Scope & { readonly root: string; readonly trust: Trust };
}

const DISTRUST: Readonly<Record<Exclude<Trust, "trusted">, string>> = {
  untrusted: "is not trusted",
  changed: "has changed and is not trusted",
  damaged: "has a damaged trust record and is not trusted",
};

export function projectRoot({ cwd, root, home }: PolicyOptions, world: World = realWorld(home)): string {
  return resolve(root ?? findRoot(portable(resolve(cwd), world.platform), world));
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
  directKind(portable(file, world.platform), world, kindsOf(world)) === "missing";

export const findPolicy = (places: readonly string[], world: World = realWorld()): string | undefined =>
  places.find((file) => !isSurelyAbsent(file, world) && isPresent(file));

function readScope(places: readonly string[], world: World): Scope | undefined {
  const file = findPolicy(places, world);
  return file === undefined ? undefined : { file, files: readPolicyFiles(file) };
}

export function discoverScopes(root: string, home: string, world: World = realWorld(home)): Scopes {
  const places = policyPlaces(root, home);
  const project = readScope(places.project, world);
  return {
    system: readScope(places.system, world),
    user: readScope(places.user, world),
    project: project && { ...project, root, trust: trustOf({ ...project, root }, home) },
  };
}

function projectFiles({ project }: Scopes): readonly PolicyFile[] {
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

export const scopeLayers = (scopes: Scopes, approvals: readonly Suggestion[] = []): Policy["layers"] =>
  layersOf(
    {
      system: scopes.system?.files ?? [],
      systemDefaults: defaultsOf(scopes.system?.files ?? []),
      user: (scopes.user?.files ?? []).map(withoutDefaults),
      project: projectFiles(scopes).map(withoutDefaults),
      trusted: scopes.project?.trust === "trusted",
      defaults: () => readPolicyFiles(DEFAULT_PRESET),
    },
    approvals,
  );

/**
 * The layers of policies that are named rather than found, each with all that it extends. One that has `defaults` acts
 * as the system policy to those after it, so that it can be tried out before it is installed.
 */
export function givenLayers(
  policies: readonly (readonly PolicyFile[])[],
  approvals: readonly Suggestion[] = [],
  store?: PolicyStore,
): Policy["layers"] {
  const systemCount = policies.findLastIndex((files) => files.some((file) => file.defaults?.length)) + 1;
  const system = policies.slice(0, systemCount).flat();
  const user = policies.slice(systemCount).flat();
  const systemDefaults = defaultsOf(system, store);
  return layersOf({ system, systemDefaults, user, project: [], trusted: false, defaults: () => [] }, approvals);
}

/** The policy in force. It throws a PdpError when any part of it cannot be loaded. */
export function loadPolicy(options: PolicyOptions, world: World = realWorld(options.home)): Policy {
  const { files = [], session, home = homeFolder() } = options;
  const root = projectRoot(options, world);
  const approvals = session ? readApprovals(session, home) : [];
  const { platform } = world;
  const cwd = resolve(options.cwd);
  const scopes = files.length > 0 ? undefined : discoverScopes(root, home, world);
  const trust = scopes?.project?.trust ?? "trusted";
  return {
    layers: scopes
      ? scopeLayers(scopes, approvals)
      : givenLayers(
          files.map((file) => readPolicyFiles(file)),
          approvals,
        ),
    distrust: trust === "trusted" ? undefined : DISTRUST[trust],
    // Only a call that writes needs these.
    get protectedPaths() {
      return protectedPaths(root, cwd, home).map((path) => portable(path, platform));
    },
  };
}
