import { LIMITS, LimitExceeded } from "../../../model/limits";
import { foreign } from "../../../model/value";
import { folderAt } from "../../../paths/canonical";
import { beforeEachParentStep, child, isAbsolute, portable } from "../../../paths/spelling";
import type { Disk } from "../runtime";
import { Pattern, unescapePattern } from "../syntax/pattern";

type Recursion = "folders" | "foldersAndLinks" | "throughLinks";

export interface GlobOptions {
  readonly hidden: boolean;
  readonly ignoreCase: boolean;
  /** A segment with no pattern character in it is also matched without regard to case. */
  readonly foldsLiterals?: boolean;
  /**
   * How a segment such as `**` goes down through folders, or undefined when it does not. It may match only `folders`,
   * or `foldersAndLinks` without entering the links, or go on `throughLinks`. As the last segment it matches files too.
   */
  recursion(segment: string, isLast: boolean): Recursion | undefined;
  /** `.*` matches `.` and `..`, as before bash 5.2. */
  readonly dots: boolean;
}

export const tooManyWords = (): Error => new LimitExceeded(`expands to more than ${LIMITS.words} words`);

/** The names that a pattern matches from the folder `cwd`, sorted. */
export function glob(pattern: string, cwd: string, disk: Disk, options: GlobOptions): string[] {
  const whole = (path: string): string => {
    const spelled = portable(path, disk.platform);
    return isAbsolute(spelled, disk.platform) ? spelled : child(cwd, spelled);
  };
  const folderOf = (path: string): string | undefined => folderAt(whole(path), disk, cwd);
  let listings = 0;
  const entriesAt = (path: string): ReturnType<Disk["list"]> => {
    // A pattern such as `*/../*/../*` lists the same few folders over and over.
    listings += 1 + beforeEachParentStep(path).length;
    if (listings > LIMITS.words) throw tooManyWords();
    const folder = folderOf(path);
    return folder === undefined ? [] : disk.list(folder);
  };
  const below = (path: string, foldersOnly: boolean, recursion: Recursion): string[] =>
    entriesAt(path)
      .filter(({ name }) => options.hidden || name[0] !== ".")
      .flatMap(({ name, kind }) => {
        const isEntered =
          kind === "folder" || (recursion === "throughLinks" && kind === "link" && !!folderOf(path + name));
        const isMatch = !foldersOnly || isEntered || (kind === "link" && recursion === "foldersAndLinks");
        const own = isMatch ? [path + name] : [];
        return isEntered ? own.concat(below(`${path}${name}/`, foldersOnly, recursion)) : own;
      });

  const segments = pattern.split("/");
  let paths = [""];
  let isVerified = true;
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? "/" : "";
    const matcher = new Pattern(segment, { extended: true, ignoreCase: options.ignoreCase });
    const recursion = options.recursion(segment, slash === "");
    const isLiteral = matcher.isLiteral && !(options.foldsLiterals && /[a-z]/i.test(segment));
    if (recursion) {
      paths = paths.flatMap((path) => [path, ...below(path, slash !== "", recursion).map((name) => name + slash)]);
    } else if (isLiteral) {
      paths = paths.map((path) => path + unescapePattern(segment) + slash);
    } else {
      const dots = options.dots && matcher.matchesHidden ? [".", ".."] : [];
      paths = paths.flatMap((path) =>
        [...dots, ...entriesAt(path).map(({ name }) => name)]
          .filter((name) => (name[0] !== "." || options.hidden || matcher.matchesHidden) && matcher.matches(name))
          .map((name) => path + name + slash),
      );
    }
    isVerified = !isLiteral && !recursion && segment !== "**";
    if (paths.length > LIMITS.folderEntries) throw tooManyWords();
  }

  const exists = (path: string): boolean => {
    const split = path.lastIndexOf("/") + 1;
    const [folder, name] = [folderOf(path.slice(0, split)), path.slice(split)];
    return (
      folder !== undefined && path !== "" && (/^\.{0,2}$/.test(name) || disk.entry(child(folder, name)) !== undefined)
    );
  };
  const found = isVerified ? paths : paths.filter(exists);
  if (found.length > LIMITS.words) throw tooManyWords();
  return found.sort().map(foreign);
}
