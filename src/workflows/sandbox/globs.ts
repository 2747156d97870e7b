// A policy's `*` crosses folders and its patterns hold anywhere. A sandbox's globs do neither.
import { join } from "../../paths/spelling";

/** A wildcard inside a pattern, as the globs for its staying in one name and for its crossing folders. */
function spread(pattern: string): string[] {
  const within = pattern.replace(/(?<=^|\/)\*\/(?=.)/g, "*/**/");
  const [, start, rest] = /^([^*]*)\*([^*/][^*]*)$/.exec(pattern) ?? [];
  if (start === undefined) return [within];
  return start.endsWith("/") ? [`${start}**/*${rest}`] : [within, `${start}*/**/*${rest}`];
}

/** Whether the pattern holds in every folder of the machine, which no sandbox can search. */
export const holdsAnywhere = (pattern: string): boolean => pattern[0] === "*";

/** The globs for a path pattern. One that names a folder covers all in it. None when a sandbox has no way to say it. */
export function globsOf(written: string, root: string): string[] {
  const pattern = written
    .replace(/^\$(?:HOME|\{HOME\})(?=\/|$)/, "~")
    .replace(/^\.\//, "")
    .replace(/\*+/g, "*")
    .replace(/(?<=.)\/\*?$/, "");
  // A sandbox has its own /proc and /dev, and does not search the top of the disk.
  if (/^(?:\$|\/(?:proc|dev)(?:\/|$)|\/[^/]*[*?]|[a-z]:[\\/])|[[{\\]/i.test(pattern) || pattern === "/") return [];
  if (pattern.startsWith("../")) return spread(join(root, pattern));
  if (!holdsAnywhere(pattern)) return spread(/^[~/]/.test(pattern) || pattern === "." ? pattern : `./${pattern}`);
  const name = pattern.replace(/^\*\//, "");
  return [`./**/${name}`, `~/${name}`];
}

/** What a pattern matches, as a policy pattern from the top of the disk, with the project for anywhere. */
export function anchored(pattern: string, root: string, home: string): string {
  const expanded = pattern.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => home);
  return expanded[0] === "/" ? expanded : join(root, expanded.replace(/^\*\//, "*"));
}
