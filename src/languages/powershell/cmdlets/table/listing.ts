import type { Use } from "../../../../model/use";
import { ANY, derived, hasGap, type Value, value } from "../../../../model/value";
import type { Filter, Walk } from "../../../../model/walk";
import { allOf, anyOf, IS_FOLDER, MAYBE, not } from "../../../../programs/filters";
import { HERE, lists } from "../../../../programs/uses";
import { ANY_TEXT, EITHER, type Item, text } from "../../data";
import { rewrite, soleNameGap } from "../../evaluate/text";
import { NOTHING, one, type Stream, sequence, several } from "../../stream";
import { looksAtDrive, withDriveItems } from "../drives";
import { posixCommand } from "../equivalents";
import type { Invocation } from "../invocation";
import { baseName, folderName } from "../path-text";
import { type CmdletRow, FILTERED_PATH, PATH } from "../row";
import { hasWildcard, nameMatches } from "../wildcards";

const listsPaths = (call: Invocation): Use[] => call.paths().flatMap(lists);

/** The objects for some paths. One that is written out gives one object, and a wildcard any number. */
export function filesAt(
  call: Invocation,
  paths: readonly Value[],
  kind: "file" | "location" | "text" = "file",
): Stream {
  const whole = call.resolve(paths, { isLiteral: true, isAbsolute: true });
  const items = whole.map((path): Item => ({ kind, text: path.text }));
  const isOne = items.length === 1 && paths.every(({ known, glob }) => known && !glob) && !call.call.input;
  return items.length === 0 ? NOTHING : isOne ? one(...items) : several(...items);
}

/** `-Filter` is matched by the system, where `?` and `.*` can match nothing, and `*.htm` also finds `a.html`. */
function systemFilter({ shell }: Invocation, { text: pattern, known }: Value): Filter {
  if (/[?[`<>"]|\.\*?$|^$/.test(pattern)) return MAYBE;
  return nameMatches({ text: shell.isWindows && /\*.*\.\w{3}$/.test(pattern) ? `${pattern}*` : pattern, known });
}

/** What `-Filter`, `-Include` and `-Exclude` let through. */
export function nameFilter(call: Invocation): Filter {
  const any = (name: string, test: (word: Value) => Filter): Filter[] =>
    call.words(name).length > 0 ? [anyOf(...call.words(name).map(test))] : [];
  const isSure = (name: string): boolean =>
    call.data(name)?.items.length === 1 && call.data(name)?.items[0]?.kind !== "many";
  // Windows PowerShell 5.1 ignores these two beside `-LiteralPath`, which a piped folder is too.
  const heedsLists = !call.shell.isWindows || (!call.has("LiteralPath") && !call.call.input);
  return allOf(
    ...(isSure("Filter") ? any("Filter", (word) => systemFilter(call, word)) : []),
    ...(heedsLists && isSure("Include") ? any("Include", nameMatches) : []),
    ...(heedsLists && isSure("Exclude") ? any("Exclude", nameMatches).map(not) : []),
  );
}

function walkOf(call: Invocation): Walk {
  const depth = /^\d+$/.exec(call.keyword("Depth") ?? "")?.[0];
  const isDeep = call.has("Recurse Depth");
  // A link to a folder counts as one.
  const kinds = [
    ...(call.isSurelyOn("File") ? [not(IS_FOLDER)] : []),
    ...(call.isSurelyOn("Directory") ? [not({ on: "kind", kind: "file" })] : []),
  ];
  return {
    select: allOf(nameFilter(call), ...kinds),
    skipsHidden: !call.shell.isWindows && !call.has("Force Hidden Attributes"),
    // These parameters choose another way to go down, which enters links. Windows PowerShell 5.1 always does.
    followsLinks: call.has("FollowSymlink Include Exclude Name") || call.shell.isWindows,
    entersGitFolder: call.has("Force Hidden Attributes"),
    minDepth: 1,
    maxDepth: !isDeep ? 1 : depth && !call.shell.isWindows ? Number(depth) + 1 : undefined,
    exclusion: "-Exclude %s",
  };
}

function startingPaths(call: Invocation, isLiteral = false): Value[] {
  const paths = call.paths("Path", { matchesHidden: call.has("Force Hidden Attributes"), isLiteral });
  // An empty or null path is the working folder too.
  const mayBeNone =
    !call.has("LiteralPath") &&
    (call.data("Path")?.items ?? []).some(
      (item) => item.kind === "null" || item.kind === "many" || ("text" in item && item.text === ""),
    );
  const isNone = paths.length === 0 && call.onOtherDrives.length === 0 && !call.call.input;
  return isNone || mayBeNone ? [...paths, HERE] : paths;
}

/** The gaps for the names that a walk from each folder finds. */
function namesBelow(call: Invocation, starts: readonly Value[], walk: Walk): string[] {
  const { shell, context } = call;
  const whole = call.resolve(starts, { isLiteral: true, isAbsolute: true });
  const folders = whole.flatMap((start) =>
    soleNameGap(start.text) ? shell.runtime.namesOf(start.text).map(value) : start,
  );
  return folders.length === 0 ? [] : [context.nameFrom({ folders, walk, bare: call.isSurelyOn("Name") }).text];
}

/** With `-Recurse`, a last part that is no folder is searched for in every folder below the one before it. */
function searchedNames(call: Invocation, walk: Walk): string[] {
  const patterns = call.has("Recurse Depth") ? startingPaths(call, true) : [];
  return patterns.flatMap((path) => {
    const isFolder = (): boolean => call.shell.runtime.isFolder(path.text, call.process);
    if (hasGap(path.text) || (!hasWildcard(path.text) && isFolder())) return [];
    const parents = call.resolve([derived(path, folderName(path.text) || ".")], { matchesHidden: true });
    const select = allOf(nameMatches(value(baseName(path.text))), walk.select ?? MAYBE);
    return namesBelow(call, parents, { ...walk, select, followsLinks: true });
  });
}

function children(call: Invocation): Stream {
  const walk = walkOf(call);
  const starts = startingPaths(call);
  const matches = starts.filter(({ glob, known }) => glob !== undefined || !known);
  // A wildcard gives its matches, and what is in them only in a deep or a filtered listing.
  const entersMatches = call.has("Recurse Depth Filter Include Exclude Name");
  const entered = entersMatches ? starts : starts.filter(({ glob }) => glob === undefined);
  // With a filter, a path whose wildcard is escaped lists the folder that it is in.
  const parents = starts
    .filter(({ glob }) => glob?.includes("`") && call.has("Filter Include Exclude"))
    .map((path) => derived(path, folderName(path.text) || "."));
  const names = [
    ...namesBelow(call, [...entered, ...parents], walk),
    ...namesBelow(call, matches, { select: walk.select, maxDepth: 0 }),
    ...searchedNames(call, walk),
  ];
  const items = names.flatMap((name): Item[] => {
    if (!call.has("Name")) return [{ kind: "file", text: name }];
    return call.isSurelyOn("Name")
      ? [text(name), text(rewrite(call.shell, name, "name", baseName))]
      : [ANY_TEXT, { kind: "file", text: ANY }];
  });
  return withDriveItems(call, items.length > 0 ? several(...items) : NOTHING);
}

export const LISTING_CMDLETS: readonly CmdletRow[] = [
  {
    names: "Get-ChildItem gci dir",
    windowsAliases: "ls",
    parameters: `${PATH}, Filter, Include, Exclude, Depth, Attributes`,
    switches: "Recurse s r, Force, Name, FollowSymlink, Directory ad d, File af, Hidden ah h, ReadOnly ar, System as",
    positional: "Path Filter",
    piped: "Path",
    uses: (call) => startingPaths(call).flatMap(lists),
    onDrive: looksAtDrive,
    equivalents: (call) => posixCommand(call, "ls", startingPaths(call)),
    output: children,
    examples: {
      "Get-ChildItem": ["list ."],
      "gci src -Recurse | gc": ["list src", "read /home/dev/app/src", "read /home/dev/app/src/**"],
      "dir env:": ["show $…"],
    },
  },
  {
    names: "Get-Item gi",
    parameters: `${FILTERED_PATH}, Stream`,
    switches: "Force",
    positional: "Path",
    piped: "Path",
    uses: listsPaths,
    onDrive: looksAtDrive,
    output: (call) => withDriveItems(call, filesAt(call, call.paths())),
    examples: { "(Get-Item a).Length": ["list a"] },
  },
  {
    names: "Get-ItemProperty gp, Get-ItemPropertyValue gpv, Get-Acl, Get-AuthenticodeSignature",
    parameters: `${FILTERED_PATH}, Name PSProperty, FilePath`,
    positional: "Path Name",
    piped: "Path",
    uses: (call) => [...listsPaths(call), ...call.paths("FilePath").flatMap(lists)],
    onDrive: looksAtDrive,
    output: (call) => withDriveItems(call, several({ kind: "unknown" })),
    examples: { "Get-ItemProperty HKLM:\\Software\\A": [] },
  },
  {
    names: "Test-Path",
    parameters: `${FILTERED_PATH}, PathType Type, OlderThan, NewerThan`,
    switches: "IsValid",
    positional: "Path",
    piped: "Path",
    uses: listsPaths,
    onDrive: () => [],
    output: () => several(...EITHER),
    examples: { "Test-Path a": ["list a"], "Test-Path Env:TOKEN": [] },
  },
  {
    names: "Resolve-Path rvpa, Convert-Path cvpa",
    parameters: `${PATH}, Credential`,
    switches: "Relative, Force",
    positional: "Path",
    piped: "Path",
    uses: listsPaths,
    output: (call) => {
      if (call.has("Relative")) return several(ANY_TEXT);
      return sequence([filesAt(call, call.paths(), call.cmdlet.name === "Convert-Path" ? "text" : "location")]);
    },
    examples: { "gc (Resolve-Path a)": ["list a", "read /home/dev/app/a"] },
  },
];
