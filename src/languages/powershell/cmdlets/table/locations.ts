import { ANY, hasGap, type Value, value } from "../../../../model/value";
import { reads } from "../../../../programs/uses";
import { ANY_DATA, ANY_TEXT, type Choices, type Item, leavesOf, listOf, text, union } from "../../data";
import { homeOf } from "../../evaluate/environment";
import { asTexts, rewrite, soleNameGap, textsOf } from "../../evaluate/text";
import { locationOf } from "../../evaluate/variables";
import { LOCATION, LOCATION_STACK } from "../../state";
import { NOTHING, one, type Stream, several } from "../../stream";
import { posixCommand } from "../equivalents";
import type { Invocation } from "../invocation";
import { baseName, extensionOf, folderName, joinPath, withoutExtension } from "../path-text";
import { type CmdletRow, PATH } from "../row";

const MOST_FOLDERS = 32;

const here = ({ process }: Invocation): Item => text(process.cwd ?? ANY);
const passedThrough = (call: Invocation): Stream => (call.has("PassThru") ? one(...locationOf(call.shell)) : NOTHING);

function targetsOf(call: Invocation): readonly Value[] {
  // `-` and `+` go through the session's history.
  if (call.words("Path").some((word) => /^[-+]$/.test(word.text))) return [value(ANY)];
  const given = call.paths("Path", { matchesHidden: true });
  const mayBeNone = !call.has("LiteralPath") && textsOf(call.data("Path")?.items ?? [text("")]).includes("");
  return mayBeNone && call.cmdlet.name === "Set-Location" ? [...given, value(homeOf(call.shell))] : given;
}

/** A folder that may be missing leaves PowerShell where it was, and the script goes on there. */
function changeLocation(call: Invocation): Stream {
  const { shell, process } = call;
  const { runtime } = shell;
  const targets = call
    .resolve(targetsOf(call), { isLiteral: true, isAbsolute: true })
    .flatMap((path) => (soleNameGap(path.text) ? runtime.namesOf(path.text) : path.text));
  const isKnown =
    targets.length <= MOST_FOLDERS &&
    !targets.some(hasGap) &&
    (process.cwd !== undefined || targets.every((path) => /^(?:\w:)?\//.test(path)));
  const isOne =
    leavesOf(call.data("Path")?.items ?? []).every(({ kind }) => kind !== "null") &&
    targetsOf(call).every(({ glob }) => !glob);
  const stops = call.keyword("ErrorAction") === "stop";
  const isSure = isOne && targets.length > 0 && (stops || targets.every((path) => runtime.isFolder(path, process)));
  if (call.cmdlet.name === "Push-Location") {
    const stack = shell.get(LOCATION_STACK)?.items ?? [];
    const pushed = call.has("StackName") ? ANY_DATA : listOf([[here(call)], stack]);
    shell.set(LOCATION_STACK, { items: isSure ? [pushed] : union([pushed, ...stack]) });
  }
  const folders = isKnown ? asTexts(targets) : [ANY_TEXT];
  shell.set(LOCATION, { items: isSure ? folders : union([...folders, here(call)]) });
  return passedThrough(call);
}

function popLocation(call: Invocation): Stream {
  const { shell } = call;
  const stacks = call.has("StackName") ? [ANY_DATA] : (shell.get(LOCATION_STACK)?.items ?? []);
  const popped = stacks.map((stack): readonly Choices[] => {
    if (stack.kind === "list") return stack.elements;
    return stack.kind === "null" ? [shell.get(LOCATION)?.items ?? [], [stack]] : [[ANY_TEXT], [ANY_DATA]];
  });
  shell.set(LOCATION, { items: union(popped.flatMap(([folders = []]) => folders)) });
  shell.set(LOCATION_STACK, { items: union(popped.flatMap(([, rest = []]) => rest)) });
  return passedThrough(call);
}

const textsIn = (call: Invocation, name: string): string[] => call.words(name).map((word) => word.text);

/** One result for one path that is no array, and any number otherwise. */
function results(call: Invocation, texts: readonly string[]): Stream {
  const isOne = !call.call.input && call.data("Path")?.items.every((item) => "text" in item);
  return (isOne && texts.length > 0 ? one : several)(...asTexts(texts));
}

function joinPaths(call: Invocation): Stream {
  if (call.has("Resolve")) return several(ANY_TEXT);
  const parts = ["ChildPath", "AdditionalChildPath"].flatMap((name): Choices[] => {
    const items = call.data(name)?.items;
    const [only] = items ?? [];
    return !items ? [] : items.length === 1 && only?.kind === "list" ? [...only.elements] : [items];
  });
  const joined = parts.reduce(
    (paths, part) => {
      const names = textsOf(part);
      return paths.length * names.length > 256
        ? [ANY]
        : paths.flatMap((path) => names.map((name) => joinPath(path, name)));
    },
    textsIn(call, "Path"),
  );
  return results(call, joined);
}

function splitPaths(call: Invocation): Stream {
  const parts = {
    Leaf: baseName,
    Extension: extensionOf,
    LeafBase: (path: string) => withoutExtension(baseName(path)),
  };
  const [key, part] = Object.entries(parts).find(([name]) => call.isSurelyOn(name)) ?? ["parent", folderName];
  const isOther =
    call.has("Resolve Qualifier NoQualifier IsAbsolute LiteralPath") ||
    (key === "parent" && call.has("Leaf Extension LeafBase"));
  // It looks `.`, `..` and `~` up first.
  const split = (path: string): string => (/(?:^|[\\/])(?:\.\.?|~)[\\/]?$/.test(path) ? ANY : part(path));
  return isOther
    ? several(ANY_TEXT)
    : results(
        call,
        textsIn(call, "Path").map((path) => rewrite(call.shell, path, `split ${key}`, split)),
      );
}

export const LOCATION_CMDLETS: readonly CmdletRow[] = [
  {
    names: "Set-Location sl cd chdir, Push-Location pushd",
    parameters: `${PATH}, StackName`,
    switches: "PassThru",
    positional: "Path",
    piped: "Path",
    uses: (call) => [
      ...targetsOf(call).flatMap((path) => reads(path)),
      ...(call.has("StackName") && call.cmdlet.name === "Set-Location"
        ? [{ kind: "unresolved", why: "changes to another stack of folders" } as const]
        : []),
    ],
    equivalents: (call) => posixCommand(call, "cd", targetsOf(call)),
    output: changeLocation,
    examples: { "cd src; gc a": ["read src", "read src/a"], "cd HKLM:": ["unresolved"] },
  },
  {
    names: "Pop-Location popd",
    parameters: "StackName",
    switches: "PassThru",
    output: popLocation,
    examples: { "pushd src; popd; gc a": ["read src", "read a"] },
  },
  {
    names: "Get-Location gl pwd",
    output: (call) => (call.binding.args.length === 0 ? one(...locationOf(call.shell)) : several(ANY_DATA)),
    examples: { 'gc "$(pwd)/a"': ["read /home/dev/app/a"] },
  },
  {
    names: "Join-Path",
    parameters: "Path PSPath, ChildPath, AdditionalChildPath, Credential",
    switches: "Resolve",
    positional: "Path ChildPath AdditionalChildPath...",
    piped: "Path",
    passesOn: true,
    output: joinPaths,
    examples: { "gc (Join-Path a b c)": ["read a/b/c"] },
  },
  {
    names: "Split-Path",
    parameters: `${PATH}, Credential`,
    switches: "Qualifier, NoQualifier, Parent, Leaf, LeafBase, Extension, Resolve, IsAbsolute",
    positional: "Path",
    piped: "Path",
    passesOn: true,
    output: splitPaths,
    examples: { "gc (Split-Path a/b -Leaf)": ["read b"] },
  },
];
