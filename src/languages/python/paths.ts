// os.path and pathlib, as functions of a path's text.
import { ANY, hasGap } from "../../model/value";
import type { Invocation } from "../inline/invocation";
import { absolutePath, ifKnown, matchesOf, namesBelow, open, runOnPaths, touch } from "../inline/system";
import { combine, DATA, textValues, UNKNOWN_TEXT, type Values } from "../inline/values";

/** As `os.path.join`: an absolute part starts the path again. */
export const joinParts = (parts: readonly string[]): string =>
  parts.reduce((path, part) => {
    if (part.startsWith("/") || /^[a-z]:/i.test(part) || path === "") return part;
    return path.endsWith("/") ? path + part : `${path}/${part}`;
  }, "");

/** As pathlib, which drops `.` and extra slashes but keeps `..`. */
export function joinPaths(parts: readonly string[]): string {
  const path = joinParts(parts);
  const kept = path.split("/").filter((part) => part !== "" && part !== ".");
  return (path.startsWith("/") ? "/" : "") + kept.join("/") || ".";
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const folderName = (path: string): string =>
  path.slice(0, path.lastIndexOf("/") + 1).replace(/(?<=[^/])\/+$/, "");
const withoutSuffix = (path: string): string => path.replace(/(?<=[^/])\.[^./]+$/, "");

/** Expands `~`. Another user's home is not known. */
export function expandUser(call: Invocation, path: string): string {
  if (/^~(?:\/|$)/.test(path)) return call.recorder.context.home + path.slice(1);
  return path.startsWith("~") ? ANY : path;
}

export const realPath = (call: Invocation, path: string): string =>
  hasGap(path) ? ANY : call.recorder.context.resolved(path).text;

export const pathValues = (texts: readonly string[]): Values =>
  textValues(
    texts.map((text) => joinPaths([text])),
    "path",
  );

export function pathProperty(path: string, name: string): Values | undefined {
  if (name === "parent") return pathValues(ifKnown([path], folderName));
  if (name === "name") return textValues(ifKnown([path], (text) => (text === "." ? "" : baseName(text))));
  if (name === "stem")
    return textValues(ifKnown([path], (text) => (text === "." ? "" : baseName(withoutSuffix(text)))));
  return /^(?:suffix|suffixes|parts|parents)$/.test(name) ? DATA : undefined;
}

const below = (call: Invocation, path: string, prefix: string): Values => {
  // The folder's own name is no pattern.
  const patterns = /[*?[{]/.test(path) ? [ANY] : call.texts(0, "pattern").map((glob) => `${path}/${prefix}${glob}`);
  return call.listOf(pathValues(patterns.flatMap((pattern) => matchesOf(call, pattern))));
};
const rewritten = (call: Invocation, path: string, rewrite: (argument: string) => string): Values =>
  pathValues(hasGap(path) ? [ANY] : call.texts(0).map(rewrite));
const move = (call: Invocation, path: string): Values => runOnPaths(call, "mv -T", [path], call.paths(0, "target"));
const stat = (call: Invocation, path: string): Values => touch(call, [path], "read", "list");
const read = (call: Invocation, path: string): Values => touch(call, [path], "read");
const write = (call: Invocation, path: string): Values => touch(call, [path], "write");

export const PATH_METHODS: ReadonlyMap<string, (call: Invocation, path: string) => Values> = new Map(
  Object.entries({
    read_text: read,
    read_bytes: read,
    write_text: write,
    write_bytes: write,
    touch: write,
    open: (call, path) => open(call, [path], call.texts(0, "mode", "r")),
    exists: stat,
    is_file: stat,
    is_dir: stat,
    is_symlink: stat,
    stat,
    mkdir: (call, path) => runOnPaths(call, "mkdir -p", [path]),
    unlink: (call, path) => runOnPaths(call, "rm", [path]),
    rmdir: (call, path) => runOnPaths(call, "rmdir", [path]),
    rename: move,
    replace: move,
    iterdir: (call, path) => call.listOf(pathValues(namesBelow(call, [path], { walk: { minDepth: 1, maxDepth: 1 } }))),
    glob: (call, path) => below(call, path, ""),
    rglob: (call, path) => below(call, path, "**/"),
    joinpath: (call, path) => pathValues(combine([[path], call.joined(joinParts)], joinParts)),
    with_name: (call, path) => rewritten(call, path, (name) => joinParts([folderName(path), name])),
    with_suffix: (call, path) => rewritten(call, path, (suffix) => withoutSuffix(path) + suffix),
    expanduser: (call, path) => pathValues([expandUser(call, path)]),
    absolute: (call, path) => pathValues([path.includes("..") ? ANY : absolutePath(call, path)]),
    resolve: (call, path) => pathValues([realPath(call, path)]),
    as_posix: (_, path) => textValues([path]),
    relative_to: () => pathValues([ANY]),
    is_absolute: () => UNKNOWN_TEXT,
    match: () => UNKNOWN_TEXT,
  } satisfies Record<string, (call: Invocation, path: string) => Values>),
);
