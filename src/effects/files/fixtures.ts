import type { Path } from "../../model/path";
import type { World } from "../../model/world";
import { checkoutOf } from "../../paths/checkouts";
import { inside, parentOf } from "../../paths/spelling";
import { remember } from "../../util/remember";

/** Git holds each pathspec against each file, so for more than this it is quicker to list all that it tracks. */
const MOST_PATHSPECS = 30;

/** Those of the project's files that git tracks. Where git cannot be asked, none is. */
function trackedAmong(files: readonly Path[], world: World): Set<Path> {
  const byCheckout = new Map<string, { file: Path; name: string }[]>();
  for (const file of world.repository ? files : []) {
    const { canonical, outside } = file;
    const top = canonical === undefined || outside ? undefined : checkoutOf(parentOf(canonical), world);
    if (top !== undefined) remember(byCheckout, top, () => []).push({ file, name: inside(top, canonical ?? "") ?? "" });
  }
  return new Set(
    [...byCheckout].flatMap(([top, members]) => {
      const pathspecs = members.length > MOST_PATHSPECS ? [] : members.map(({ name }) => `:(literal)${name}`);
      const tracked = world.repository?.(top).tracked({ folder: top, pathspecs }) ?? [];
      const wanted = new Set(members.map(({ name }) => name));
      const found = new Set(tracked.filter((name) => wanted.has(name)));
      // A folder counts as tracked when a file in it is. Its other files are judged by themselves.
      const holdsTracked = (folder: string): boolean => [...found].some((name) => inside(folder, name));
      return members
        .filter(({ file, name }) => found.has(name) || (file.kind === "folder" && holdsTracked(name)))
        .map(({ file }) => file);
    }),
  );
}

const IN_INSTALLED_PACKAGE = /\/(?:node_modules|site-packages)\/[^/]+\//;

/** The files that are published already, and so are no one's secrets: those that git tracks, and those of packages. */
export function fixturesAmong(files: readonly Path[], world: World): Set<Path> {
  const packaged = new Set(files.filter(({ canonical = "" }) => IN_INSTALLED_PACKAGE.test(canonical)));
  const others = files.filter((file) => !packaged.has(file));
  return new Set([...packaged, ...trackedAmong(others, world)]);
}
