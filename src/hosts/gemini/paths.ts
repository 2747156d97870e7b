import { posix } from "node:path";
import { absoluteFolder, isWindowsFolder } from "../fields";

/** Gemini decodes a path each time that it resolves it, and some tools resolve a path more than once. */
const MOST_DECODINGS = 4;

/** A path that Gemini opens as it is written, and as other hosts would. */
const ORDINARY_PATH = /^(?![@~$"'\s]|file:)[^%\0]*$/i;

function percentDecoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    // Gemini too keeps the whole path as it is when any escape in it is malformed.
    return path;
  }
}

/** `path` with `..` folded as text, and then what each decoding makes of that. The order is Gemini's. */
function decodings(path: string, cwd: string): string[] {
  const isWindows = isWindowsFolder(cwd);
  const isAbsolute = isWindows ? absoluteFolder(path) !== undefined : path.startsWith("/");
  // Gemini decodes the whole absolute path, so an escape in the working folder counts too. Otherwise `./` is enough to
  // keep the path relative, whatever its first character turns out to be.
  const base = isAbsolute ? "" : cwd.includes("%") ? `${cwd}/` : "./";
  const fold = (text: string): string => {
    const folded = posix.normalize(isWindows ? text.replaceAll("\\", "/") : text);
    return base === "./" && !/^[\w.]/.test(folded) ? `./${folded}` : folded;
  };
  let latest = fold(base + path);
  const paths = [latest];
  for (let round = 0; round < MOST_DECODINGS; round++) {
    latest = fold((base === "./" ? base : "") + percentDecoded(latest));
    paths.push(latest);
  }
  return paths;
}

/**
 * Every path that Gemini's file tools may open for the one given. They drop NULs, take `@x` and `@/x` for `x` unless
 * the name with the `@` exists, and decode percent escapes. They do not expand `~`.
 */
export function pathVariants(given: string, cwd: string): string[] {
  if (ORDINARY_PATH.test(given) && !cwd.includes("%")) return [given];
  const path = given.replaceAll("\0", "");
  const variants = [path.replace(/^@[\\/]*(?=.)/s, ""), path].flatMap((each) => decodings(each, cwd));
  // A version that reads `~` or a `file:` URL as other hosts do is covered too.
  return path.startsWith("@") ? variants : [...variants, path];
}
