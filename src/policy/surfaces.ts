import { hasWildcard, matches } from "./match/wildcard";

/** One kind of thing that rules speak of. A policy names it as a key of `permission`. */
export interface Surface {
  readonly name: string;
  readonly aliases?: readonly string[];
  /** What its patterns are matched against. */
  readonly subject: "path" | "command" | "name" | "url" | "host" | "variable";
  /** Narrower keys such as `path_read`, each with the key whose rules it comes after. */
  readonly directions?: Readonly<Record<string, string>>;
  /** Where no rule matches it has no opinion. On other surfaces the policy's fallback decides. */
  readonly silentWithoutRule?: boolean;
  /** A key with wildcards, such as `"*"`, does not reach it, so a policy that never names it is not affected by it. */
  readonly optIn?: boolean;
}

const readAndWrite = (name: string): Record<string, string> => ({ [`${name}_read`]: name, [`${name}_write`]: name });

export const SURFACES: readonly Surface[] = [
  {
    name: "path",
    subject: "path",
    directions: { ...readAndWrite("path"), path_list: "path_read", path_use: "path_read", path_init: "path_write" },
    silentWithoutRule: true,
  },
  { name: "external_directory", subject: "path", directions: readAndWrite("external_directory") },
  { name: "bash", subject: "command" },
  { name: "network", subject: "host", directions: readAndWrite("network"), silentWithoutRule: true, optIn: true },
  { name: "env", subject: "variable", silentWithoutRule: true, optIn: true },
  { name: "read", subject: "path" },
  { name: "write", subject: "path" },
  { name: "edit", subject: "path" },
  { name: "grep", subject: "path" },
  { name: "find", aliases: ["glob"], subject: "path" },
  { name: "ls", aliases: ["list"], subject: "path" },
  { name: "mcp", subject: "name" },
  { name: "skill", subject: "name" },
  { name: "webfetch", subject: "url" },
  { name: "task", subject: "name" },
];

const BY_KEY: ReadonlyMap<string, Surface> = new Map(
  SURFACES.flatMap((surface) =>
    [surface.name, ...(surface.aliases ?? []), ...Object.keys(surface.directions ?? {})].map((key) => [key, surface]),
  ),
);

/** Every key that names a surface. Any other key is the name of a tool. */
export const KNOWN_SURFACES: readonly string[] = [...BY_KEY.keys()];

/** The surface that a key names. Case is ignored, as hosts differ in it. */
export const surfaceNamed = (key: string): Surface | undefined => BY_KEY.get(key.toLowerCase());

/** A key in lower case, with an alias replaced by the surface's own name. */
export function normalKey(key: string): string {
  const folded = key.toLowerCase();
  const surface = BY_KEY.get(folded);
  return surface?.aliases?.includes(folded) ? surface.name : folded;
}

/** `path` for `path_read`; any other key is returned as it is. */
export function withoutDirection(key: string): string {
  const surface = BY_KEY.get(key);
  return surface?.directions?.[key] ? surface.name : key;
}

/** The keys whose rules apply on a surface, the widest first: `path`, `path_read`, `path_list`. */
export function keysFor(surface: string): string[] {
  const wider = BY_KEY.get(surface)?.directions?.[surface];
  return wider ? [...keysFor(wider), surface] : [surface];
}

/** The surfaces on which effects are judged by a key's rules: `network_read` and `network_write` for `network`. */
export function surfacesUnder(key: string): string[] {
  const name = normalKey(key);
  const directions = Object.keys(BY_KEY.get(name)?.directions ?? {});
  return directions.length > 0 ? directions.filter((direction) => keysFor(direction).includes(name)) : [name];
}

/** Whether a key of a policy, which may hold wildcards, names this lower-case surface. */
export function keyNames(key: string, surface: string): boolean {
  const name = normalKey(key);
  if (!hasWildcard(name)) return name === surface;
  const known = BY_KEY.get(surface);
  return (!known?.optIn || name.startsWith(known.name)) && matches(name, surface);
}
