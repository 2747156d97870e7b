import type { Entry, Platform, World } from "../model/world";
import { canonicalFolder } from "../paths/canonical";
import { child, foldCase, inside, join, nameOf, parentOf, portable } from "../paths/spelling";

const FOLDER: Entry = { kind: "folder" };

export interface CheckoutMapping {
  /** The project as the transcript names it, and the real path of the folder that stands for it. */
  readonly project: string;
  readonly checkout: string;
  readonly home: string;
  readonly platform: Platform;
}

export interface CheckoutWorld extends World {
  /** How often a folder outside the project had to be listed, which the checkout cannot answer for. */
  readonly blindListings: number;
}

/** The recorded machine, as far as a checkout shows it. Nothing outside the checkout is looked at, links or not. */
export function checkoutWorld(
  { project: recorded, checkout, home, platform }: CheckoutMapping,
  disk: World,
): CheckoutWorld {
  const project = join("/", portable(recorded, platform));
  const keyOf = (path: string): string => (platform === "linux" ? path : foldCase(path));
  const inProject = (path: string): boolean => inside(keyOf(project), keyOf(path)) !== undefined;

  /** The place in the checkout of a path with no links before its last name. */
  function onDisk(path: string): string | undefined {
    if (!inProject(path)) return undefined;
    if (path.length === project.length) return checkout;
    const folder = onDisk(parentOf(path));
    if (folder === undefined || disk.entry(folder)?.kind !== "folder") return undefined;
    const name = nameOf(path);
    if (platform === "linux" || disk.entry(child(folder, name))) return child(folder, name);
    const match = disk.list(folder, Number.POSITIVE_INFINITY).find((entry) => keyOf(entry.name) === keyOf(name));
    return match && child(folder, match.name);
  }

  function entryAt(path: string): Entry | undefined {
    const real = onDisk(path);
    if (real === undefined) return inside(keyOf(path), keyOf(project)) === undefined ? undefined : FOLDER;
    const entry = disk.entry(real);
    const within = entry?.kind === "link" ? inside(checkout, entry.target) : undefined;
    return within === undefined ? entry : { kind: "link", target: child(project, within) };
  }

  const links = { entry: entryAt, platform };
  /** Follows links as the recorded machine would have. */
  const resolved = (path: string): string => canonicalFolder(path, links);

  function contentAt(path: string, kind: "file" | "folder"): string | undefined {
    const real = onDisk(resolved(path));
    return real !== undefined && disk.entry(real)?.kind === kind ? real : undefined;
  }

  const world = {
    home,
    platform,
    hasDisk: true,
    blindListings: 0,
    timed: disk.timed,
    entry: (path: string) => entryAt(join(resolved(parentOf(path)), nameOf(path) || ".")),
    list(folder: string, most: number) {
      const real = contentAt(folder, "folder");
      if (real !== undefined) return disk.list(real, most);
      const outside = resolved(folder);
      if (inProject(outside)) return [];
      world.blindListings++;
      const below = inside(keyOf(outside), keyOf(project));
      return below ? [{ name: project.slice(-below.length).split("/")[0] ?? "", kind: "folder" as const }] : [];
    },
    read(file: string) {
      const real = contentAt(file, "file");
      return real === undefined ? undefined : disk.read(real);
    },
  };
  return world;
}
