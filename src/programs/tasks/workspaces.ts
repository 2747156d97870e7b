import { braceExpand } from "minimatch";
import type { CommandContext } from "../../model/use";
import type { Value } from "../../model/value";
import { child, inside, join } from "../../paths/spelling";
import { type Manifest, readManifests } from "./manifest";
import { fitsPattern, foldersUpFrom, readTaskFile } from "./task";

const MOST_FOLDERS = 1000;
/** How far down `**` is followed. */
const DEEPEST = 3;

function pnpmPatterns(context: CommandContext, folder: string): string[] {
  const path = child(folder, "pnpm-workspace.yaml");
  return (context.exists(path) ? readTaskFile(context, path).versions : []).flatMap(({ text }) => {
    const { parseYaml }: typeof import("./yaml") = require("./yaml");
    const patterns = parseYaml(text)?.packages;
    return Array.isArray(patterns) ? patterns.filter((pattern) => typeof pattern === "string") : [];
  });
}

function foldersMatching(context: CommandContext, root: string, pattern: string): string[] {
  const below = (folders: readonly string[], name: string): string[] =>
    folders.slice(0, MOST_FOLDERS).flatMap((folder) =>
      context
        .namesIn(folder, "folder")
        .filter((each) => each !== "node_modules" && each[0] !== "." && fitsPattern(name, each))
        .map((each) => child(folder, each)),
    );
  const descend = (folders: readonly string[], levels: number): string[] =>
    levels === 0 ? [...folders] : [...folders, ...descend(below(folders, "*"), levels - 1)];
  return pattern.split("/").reduce(
    (folders, segment) => {
      if (segment === "**") return descend(folders, DEEPEST);
      return segment.includes("*") ? below(folders, segment) : folders.map((folder) => join(folder, segment || "."));
    },
    [root],
  );
}

export interface PackageWorkspace {
  readonly root: readonly Manifest[];
  readonly members: readonly Manifest[];
}

/** The nearest workspace at or above a folder. Patterns that leave folders out are passed over, which only adds members. */
export function findWorkspace(context: CommandContext, start: string | undefined): PackageWorkspace | undefined {
  for (const folder of foldersUpFrom(start)) {
    const path = child(folder, "package.json");
    const root = context.exists(path) ? readManifests(context, path) : [];
    const patterns = [...pnpmPatterns(context, folder), ...root.flatMap(({ workspaces }) => workspaces)];
    if (patterns.length === 0) continue;
    const expanded = patterns
      .slice(0, 100)
      .flatMap((pattern) =>
        pattern[0] === "!" || pattern.length > 200 ? [] : braceExpand(pattern, { braceExpandMax: 20 }),
      );
    const folders = new Set(expanded.flatMap((pattern) => foldersMatching(context, folder, pattern)));
    const paths = [...folders].slice(0, MOST_FOLDERS).map((member) => child(member, "package.json"));
    return { root, members: paths.flatMap((each) => (context.exists(each) ? readManifests(context, each) : [])) };
  }
  return undefined;
}

/**
 * Whether a filter such as `web`, `@app/*` or `./packages/api` may choose a package. One that follows dependencies or
 * git's history, or that leaves packages out, may choose any.
 */
export function mayChoose(filter: Value, { name, file }: Manifest, from: string): boolean {
  const { text } = filter;
  if (!filter.known || /\.\.\.|[[!{^?]/.test(text)) return true;
  const folder = join(from, text);
  const names = name === undefined ? [] : [name, name.replace(/^@.*\//, "")];
  return (
    names.some((each) => fitsPattern(text, each)) ||
    fitsPattern(folder, file.folder) ||
    inside(folder, file.folder) !== undefined
  );
}
