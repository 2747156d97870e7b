import type { Path, Root } from "../../model/path";
import { hasGap } from "../../model/value";
import type { World } from "../../model/world";
import { absolute } from "../../paths/root";
import { child, inside, nameOf, parentOf, withTilde } from "../../paths/spelling";
import { type Candidates, exactly, isFitToKeep } from "./patterns";

/** Folders that hold too many unrelated things to be allowed whole. */
const TOO_WIDE =
  /^(?:\.|~(?:\/(?:\.[^/]+|\.config\/[^/]+|\.local\/share|Library(?:\/[^/]+)?|Documents|Desktop|Downloads))?|[a-z]:\/?|\/(?!tmp$)[^/]*|\/(?:home|Users|private)\/(?!tmp$)[^/]+)$/;
const HOLDS_CREDENTIALS =
  /(?:^|\/)(?:\.(?:ssh|aws|azure|gnupg|kube|docker|netrc|npmrc|pypirc|pgpass)|gcloud|gh|Keychains|shadow|auth\.json|[^/]*(?:credential|secret)[^/]*)(?:\/|$)/i;
/** Outside the project, the hidden and system folders whose files other programs run or obey. */
const RUNS_LATER =
  /^~\/(?:\.|bin\b|Library\b)|^\/(?:etc|usr|s?bin|lib\w*|boot|dev|proc|sys|opt|var\/spool|Library|System)\b/;

/** The repository that holds a path, or failing that the project's neighbour that does. */
function otherProject(path: string, root: Root, world: World): string | undefined {
  for (
    let folder = path;
    inside(folder, root.canonical) === undefined && folder !== parentOf(folder);
    folder = parentOf(folder)
  ) {
    if (world.entry(child(folder, ".git")) || parentOf(folder) === parentOf(root.canonical)) return folder;
  }
  return undefined;
}

/** The folders that a person would allow for this path, the widest first. None is the project or above it. */
function foldersFor({ canonical, kind, outside }: Path, root: Root, world: World): string[] {
  if (canonical === undefined) return [];
  // A missing path beside the project may be a folder that the call would make or enter.
  const isNeighbour =
    kind === "missing" && parentOf(canonical) === parentOf(root.canonical) && !nameOf(canonical).includes(".");
  const own = kind === "folder" || isNeighbour ? canonical : parentOf(canonical);
  const project = outside ? otherProject(own, root, world) : undefined;
  return [project, own].flatMap((folder) =>
    folder === undefined || hasGap(folder) || inside(folder, root.canonical) !== undefined ? [] : folder,
  );
}

/** A path's folder where that is safe, and then the path itself, both as typed and as its links resolve. */
export function pathCandidates(surface: string, path: Path, root: Root, world: World): Candidates {
  const home = absolute(world.home, world);
  const spelled = (absolutePath: string): string =>
    inside(root.canonical, absolutePath) ?? withTilde(absolutePath, home);
  const forms = [path.lexicalRelative ?? path.lexical, path.canonicalRelative ?? path.canonical];
  const exact = forms.flatMap((form) => (form === undefined ? [] : exactly(withTilde(form, home))));
  const isWrite = /write|edit/.test(surface);
  const isSafe = (form: string): boolean =>
    isFitToKeep(form) && !HOLDS_CREDENTIALS.test(form) && !(isWrite && path.outside && RUNS_LATER.test(form));
  // A `path` rule is there to single files out, so an exception to it is a single file too.
  const folders = surface.startsWith("path") ? [] : foldersFor(path, root, world).map(spelled);
  const wide = folders.filter((folder) => isSafe(folder) && !TOO_WIDE.test(folder)).map((folder) => child(folder, "*"));
  return { lasting: [...wide, ...exact.filter(isSafe)], session: [...wide, ...exact] };
}
