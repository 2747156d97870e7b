import { hasWildcard, matches, needleOf } from "./match/wildcard";

/** Each stands for its `_read` and `_write` forms. */
export const DIRECTIONAL_SURFACES: readonly string[] = ["path", "external_directory"];
export const FILE_SURFACES: readonly string[] = DIRECTIONAL_SURFACES.flatMap((name) => [
  `${name}_read`,
  `${name}_write`,
]);
/** Tools that are judged by their path. */
export const PATH_TOOL_SURFACES: readonly string[] = ["read", "write", "edit", "grep", "find", "ls"];
export const SURFACE_ALIASES: ReadonlyMap<string, string> = new Map([
  ["glob", "find"],
  ["list", "ls"],
]);

/** Any other key is the name of a tool. */
export const KNOWN_SURFACES: readonly string[] = [
  ...DIRECTIONAL_SURFACES,
  ...FILE_SURFACES,
  ...PATH_TOOL_SURFACES,
  ...SURFACE_ALIASES.keys(),
  ...["bash", "mcp", "skill", "webfetch", "task"],
];

/** `path` for `path_read`; any other surface is its own. */
export const withoutDirection = (surface: string): string =>
  FILE_SURFACES.includes(surface) ? surface.slice(0, surface.lastIndexOf("_")) : surface;

/** Whether a key of a policy names this lower-case surface. Case is ignored, as hosts differ in it. */
export function keyNames(key: string, surface: string): boolean {
  const folded = key.toLowerCase();
  if (!hasWildcard(folded)) return (SURFACE_ALIASES.get(folded) ?? folded) === surface;
  return surface.includes(needleOf(folded)) && matches(folded, surface);
}
