import type { Platform } from "../model/world";

const DRIVE = /^[a-z]:\//;

export const foldCase = (text: string): string => text.toLowerCase();

/** A name as macOS compares it: without regard to case, or to how an accented letter is composed. */
export const foldName = (text: string): string => foldCase(text.normalize("NFC"));

/** On Windows, `C:\X` and Git Bash's `/c/x` both become `c:/x`. */
export function portable(path: string, platform: Platform): string {
  if (platform !== "win32") return path;
  return foldCase(path)
    .replaceAll("\\", "/")
    .replace(/^\/\/[?.]\//, "")
    .replace(/^(?:\/cygdrive)?\/([a-z])(?:\/|$)/, "$1:/");
}

/** `/`, a drive such as `c:/`, or nothing for a relative path. */
export const topOf = (path: string): string =>
  path[0] === "/" ? "/" : path[1] === ":" && DRIVE.test(path) ? path.slice(0, 3) : "";

/** Outside Windows, `c:/x` is a relative path whose first folder is named `c:`. */
export const isAbsolute = (path: string, platform: Platform): boolean =>
  path[0] === "/" || (platform === "win32" && DRIVE.test(path));

export const child = (folder: string, name: string): string =>
  folder[folder.length - 1] === "/" ? folder + name : `${folder}/${name}`;

const UNFOLDED = /(?:^\.\.?|\/\.{0,2})(?:\/|$)/;

/** Whether an absolute path has no `.`, `..` or needless separator. */
export const isFolded = (path: string): boolean => !UNFOLDED.test(path);

/** An absolute path with `.`, `..` and repeated separators folded as text. */
export function fold(path: string): string {
  if (isFolded(path)) return path;
  const top = topOf(path);
  const names: string[] = [];
  for (const name of path.slice(top.length).split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return top + names.join("/");
}

/** The part of an absolute path before each of its `..`: `/a/b` for `/a/b/../c`. */
export const beforeEachParentStep = (path: string): string[] =>
  path.includes("..") ? [...path.matchAll(/\/\.\.(?=\/|$)/g)].map(({ index }) => path.slice(0, index) || "/") : [];

export const join = (base: string, path: string): string => fold(topOf(path) ? path : child(base, path));

export function parentOf(path: string): string {
  const top = topOf(path);
  const end = path.lastIndexOf("/");
  return end < top.length ? top : path.slice(0, end);
}

export function nameOf(path: string): string {
  let end = path.length;
  while (end > 1 && path[end - 1] === "/") end--;
  return path.slice(path.lastIndexOf("/", end - 1) + 1, end);
}

/** `path` from `folder`, or undefined when it is not inside. The folder itself is `.`. */
export function inside(folder: string, path: string): string | undefined {
  if (!path.startsWith(folder)) return undefined;
  if (path.length === folder.length) return ".";
  if (folder.endsWith("/")) return path.slice(folder.length);
  return path[folder.length] === "/" ? path.slice(folder.length + 1) : undefined;
}

const LEADING_HOME = /^(?:~|\$HOME|\$\{HOME\})(?=[/\\]|$)/;

/** Expands a leading `~`, `$HOME` or `${HOME}`. */
export function expandHome(text: string, home: string): string {
  if (text.startsWith("~/")) return home + text.slice(1);
  return text[0] === "~" || text[0] === "$" ? text.replace(LEADING_HOME, () => home) : text;
}

/** An absolute path from `~`, if it is in the home folder. */
export function withTilde(path: string, home: string): string {
  const below = inside(home, path);
  return below === undefined ? path : below === "." ? "~" : `~/${below}`;
}

/** Whether two paths are the same, or one lies below the other. */
export const overlap = (a: string, b: string): boolean => inside(a, b) !== undefined || inside(b, a) !== undefined;
