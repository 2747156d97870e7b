import type { Use } from "../../../../model/use";
import { ANY, derived, type Value, value } from "../../../../model/value";
import type { Walk } from "../../../../model/walk";
import { edits, HERE, reads, removes, unresolved, writes } from "../../../../programs/uses";
import { ANY_OBJECT } from "../../data";
import { rewrite } from "../../evaluate/text";
import { NOTHING, type Stream, several } from "../../stream";
import { changesRegistry, removesItem, setsItem } from "../drives";
import { posixCommand } from "../equivalents";
import type { Invocation } from "../invocation";
import { baseName, folderName, joinPath } from "../path-text";
import { type CmdletRow, FILTERED_PATH, PATH } from "../row";
import { filesAt, nameFilter } from "./listing";

const EVERYTHING: Walk = {};
const passedThrough = (call: Invocation): Stream => (call.has("PassThru") ? several(ANY_OBJECT) : NOTHING);

/** With `-Recurse`, `-Include` and `-Filter` pick what is removed below a folder, which itself stays. */
function removedPaths(call: Invocation): Value[] {
  const paths = call.paths();
  if (!call.has("Recurse") || !call.has("Include Filter") || call.has("LiteralPath")) return paths;
  const walk = { select: nameFilter(call) };
  return paths.length === 0 ? [] : [call.context.nameFrom({ folders: paths, walk })];
}

function destinationsOf(call: Invocation): Value[] {
  const given = call.paths("Destination", { keepsPatterns: true, matchesHidden: true });
  return given.length > 0 ? given : [HERE];
}

function transfers(call: Invocation, walk: Walk | undefined, sourceUses: (source: Value) => Use[]): Use[] {
  const destinations = destinationsOf(call);
  // Without their folders, all the files land side by side.
  const isFlat = call.binding.bound.has("Container") && !call.isSurelyOn("Container");
  return call.paths().flatMap((source) => [
    ...sourceUses(source),
    ...destinations.flatMap((destination): Use[] => [
      { kind: "copy", source, destination, walk },
      // Several sources make a missing destination a folder.
      ...(source.glob || !source.known ? [{ kind: "copy", source, destination, walk, into: "always" } as const] : []),
      ...(isFlat ? writes(derived(destination, joinPath(destination.text, ANY))) : []),
    ]),
  ]);
}

function renames(call: Invocation): Use[] {
  const { shell } = call;
  return call.paths().flatMap((source) => {
    const folder = rewrite(shell, source.text, "parent", (path) => folderName(path) || ".");
    // Which new name belongs to which file is not followed, so each may end up in any of the folders.
    const folders = [...new Set(shell.runtime.namesOf(folder))];
    const pairs = call.words("NewName").flatMap((name) => {
      const leaf = rewrite(shell, name.text, "name", baseName);
      return folders.map((each) => derived(name, each === "." ? leaf : joinPath(each, leaf)));
    });
    const copies = pairs.map(
      (destination): Use => ({ kind: "copy", source, destination, into: "never", walk: EVERYTHING }),
    );
    return [...reads(source, EVERYTHING), ...removes(source, EVERYTHING), ...copies];
  });
}

function newPaths(call: Invocation): readonly Value[] {
  const names = call.words("Name");
  const given = call.paths(
    "Path",
    names.length > 0 ? { matchesHidden: true } : { keepsPatterns: true, matchesHidden: true },
  );
  if (names.length === 0) return given;
  const folders = given.length > 0 || call.onOtherDrives.length > 0 ? given : [HERE];
  const joined = folders.flatMap((folder) => names.map((name) => derived(name, joinPath(folder.text, name.text))));
  return call.resolve(joined, { isLiteral: true });
}

function itemType(call: Invocation): string {
  const written = call.cmdlet.name === "mkdir" ? "directory" : (call.keyword("ItemType") ?? "file");
  const types = ["directory", "container", "file", "symboliclink", "junction", "hardlink"];
  return types.find((type) => type.startsWith(written.replace(/\*$/, "")))?.replace("container", "directory") ?? ANY;
}

function creates(call: Invocation): Use[] {
  const type = itemType(call);
  const targets = (): Value[] => call.words("Value").map((word) => derived(word, word.text.replaceAll("\\", "/")));
  return newPaths(call).flatMap((path): Use[] => {
    if (type === "directory") return writes(path).map((use) => ({ ...use, makesFolder: true }));
    if (type === "file") return writes(path).map((use) => ({ ...use, content: call.words("Value")[0] ?? value("") }));
    if (type === "hardlink")
      return call
        .paths("Value")
        .flatMap((source): Use[] => [...edits(source), { kind: "copy", source, destination: path, into: "never" }]);
    if (type === ANY || targets().some(({ text }) => /[*?[]|^~/.test(text)))
      return [...writes(path), ...unresolved("makes an item that pdp cannot follow")];
    return targets().map((target) => ({ kind: "link", target, path, into: "never" }));
  });
}

const CREATES = {
  switches: "Force",
  positional: "Path",
  piped: "Value Path Name ItemType",
  class: "edit",
  uses: creates,
  onDrive: setsItem,
  equivalents: (call) =>
    posixCommand(
      call,
      itemType(call) === "directory" ? "mkdir -p" : itemType(call) === "file" ? "touch" : "ln",
      newPaths(call),
    ),
  output: (call) => filesAt(call, newPaths(call)),
} as const satisfies Partial<CmdletRow>;

export const ITEM_CMDLETS: readonly CmdletRow[] = [
  {
    names: "Remove-Item ri del erase rd",
    windowsAliases: "rm rmdir",
    parameters: `${FILTERED_PATH}, Stream`,
    switches: "Recurse, Force",
    positional: "Path",
    piped: "Path",
    class: "edit",
    uses: (call) => removedPaths(call).flatMap((path) => removes(path, call.has("Recurse") ? EVERYTHING : undefined)),
    onDrive: removesItem,
    equivalents: (call) => {
      const paths = removedPaths(call);
      return paths.length === 0
        ? []
        : posixCommand(call, `rm ${call.has("Recurse") ? "-r" : ""} ${call.has("Force") ? "-f" : ""}`, paths);
    },
    output: () => NOTHING,
    examples: {
      "Remove-Item a -Force": ["edit", "remove a"],
      "ri -r src": ["discard edit", "remove src", "write src/**"],
      "Remove-Item src -Recurse -WhatIf": [],
      "Remove-Item HKCU:\\Software\\App": ["system edit"],
    },
  },
  {
    names: "Copy-Item cpi copy",
    windowsAliases: "cp",
    parameters: `${FILTERED_PATH}, Destination`,
    switches: "Container, Force, Recurse, PassThru",
    positional: "Path Destination",
    piped: "Path Destination",
    class: "edit",
    uses: (call) => {
      const walk = call.has("Recurse") ? { followsLinks: true } : undefined;
      return transfers(call, walk, (source) => reads(source, walk));
    },
    equivalents: (call) =>
      posixCommand(call, call.has("Recurse") ? "cp -r" : "cp", [...call.paths(), ...destinationsOf(call)]),
    output: passedThrough,
    examples: { "Copy-Item README.md src": ["edit", "read README.md", "write src/README.md"] },
  },
  {
    names: "Move-Item mi move",
    windowsAliases: "mv",
    parameters: `${FILTERED_PATH}, Destination`,
    switches: "Force, PassThru",
    positional: "Path Destination",
    piped: "Path Destination",
    class: "edit",
    uses: (call) =>
      transfers(call, EVERYTHING, (source) => [...reads(source, EVERYTHING), ...removes(source, EVERYTHING)]),
    equivalents: (call) => posixCommand(call, "mv", [...call.paths(), ...destinationsOf(call)]),
    output: passedThrough,
    examples: { "Move-Item README.md b": ["edit", "read README.md", "remove README.md", "write b"] },
  },
  {
    names: "Rename-Item rni ren",
    parameters: `${PATH}, NewName, Credential`,
    switches: "Force, PassThru",
    positional: "Path NewName",
    piped: "Path NewName",
    class: "edit",
    uses: renames,
    equivalents: (call) => posixCommand(call, "mv", [...call.paths(), ...call.words("NewName")]),
    output: passedThrough,
    examples: { "ren src/main.ts b": ["edit", "read src/main.ts", "remove src/main.ts", "write src/b"] },
  },
  {
    names: "New-Item ni",
    parameters: "Path, Name, ItemType Type, Value Target, Credential",
    ...CREATES,
    examples: {
      "New-Item -ItemType Directory -Force a": ["edit", "write a"],
      "ni src -Name b": ["edit", "write src/b"],
      "ni l -Type SymbolicLink -Target b": ["edit", "write l", "read b"],
    },
  },
  {
    // On Windows this is a function around New-Item. Elsewhere it is the program, and `md` is an alias for that.
    names: "mkdir",
    isWindowsOnly: true,
    windowsAliases: "md",
    parameters: "Path, Name, Value, Credential",
    ...CREATES,
    piped: "Value Path Name",
    examples: {},
  },
  {
    names: "Set-Item si",
    parameters: `${FILTERED_PATH}, Value`,
    switches: "Force, PassThru",
    positional: "Path Value",
    piped: "Value Path",
    uses: (call) => (call.paths().length > 0 ? unresolved("sets an item that is computed") : []),
    onDrive: setsItem,
    output: passedThrough,
    examples: { "Set-Item Env:A b; gc $env:A": ["read b"] },
  },
  {
    names: `Set-ItemProperty sp, New-ItemProperty, Remove-ItemProperty rp, Clear-ItemProperty clp, Unblock-File`,
    parameters: `${FILTERED_PATH}, Name PSProperty, Value, PropertyType Type`,
    switches: "Force, PassThru",
    positional: "Path Name Value",
    piped: "Path",
    class: "edit",
    uses: (call) => call.paths().flatMap((path) => writes(path).map((use) => ({ ...use, keepsContent: true }))),
    onDrive: changesRegistry,
    output: passedThrough,
    examples: { "Set-ItemProperty a IsReadOnly $false": ["edit", "write a"], "sp HKLM:\\A b 1": ["system edit"] },
  },
];
