import { isDeepStrictEqual } from "node:util";
import { findNodeAtOffset, getNodeValue, type Node, type ParseError, parseTree, stripComments } from "jsonc-parser";
import { forShell, type HookCommand, readHookCommand, readHookWords } from "../hosts/shared/install/command";
import type { JsonExtension, SettingsInstaller } from "../hosts/shared/install/settings";
import {
  expectType,
  insertChild,
  memberOf,
  parseSaved,
  propertyKey,
  removeChild,
  replaceValue,
  valueNodeOf,
} from "../policy/load/jsonc-edit";
import { asString, type JsonObject } from "../util/json";

/** One of pdp's entries in a host's settings. */
export interface HookEntry extends HookCommand {
  readonly event: string;
  /** The command line. For an entry that needs no shell, it is the line that would run the same words. */
  readonly line: string;
  /** The entry gives a program and its `args`, which the host runs without a shell. */
  readonly isDirect: boolean;
  readonly node: Node;
  readonly group: Node | undefined;
  /** It is run for every tool. */
  readonly matchesAll: boolean;
}

export interface HookSettingsFile {
  readonly installer: SettingsInstaller;
  readonly file: string;
  readonly text: string;
}

const itemsOf = (node: Node | undefined): Node[] => (node?.type === "array" ? (node.children ?? []) : []);
const rootOf = ({ text, file }: HookSettingsFile): Node =>
  expectType(parseSaved(text, file), "object", "the top level", file);

function entryAt(event: string, node: Node, group?: Node): HookEntry[] {
  const written = asString((memberOf(node, "command") ?? memberOf(node, "bash"))?.value) ?? "";
  const args = memberOf(node, "args");
  const command = args
    ? readHookWords([written, ...itemsOf(args).map(({ value }) => value)])
    : readHookCommand(written);
  if (!command) return [];
  const line = args ? forShell([...command.program, ...command.arguments]) : written;
  const matchesAll = ["", "*", ".*"].includes(memberOf(group ?? node, "matcher")?.value ?? "");
  return [{ ...command, event, line, isDirect: args !== undefined, node, group, matchesAll }];
}

export function hookEntries(settings: HookSettingsFile): HookEntry[] {
  const hooks = memberOf(rootOf(settings), "hooks");
  if (!hooks) return [];
  return (expectType(hooks, "object", '"hooks"', settings.file).children ?? []).flatMap((event) =>
    itemsOf(valueNodeOf(event)).flatMap((item) =>
      settings.installer.grouped
        ? itemsOf(memberOf(item, "hooks")).flatMap((node) => entryAt(propertyKey(event), node, item))
        : entryAt(propertyKey(event), item),
    ),
  );
}

/** Why the host will not read a file that pdp can. */
export function whyHostRejects({ installer, text }: HookSettingsFile, title: string): string | undefined {
  const errors: ParseError[] = [];
  parseTree(text.trimStart(), errors);
  const found: Record<JsonExtension, boolean> = {
    "a byte order mark": text.startsWith("\ufeff"),
    comments: stripComments(text) !== text,
    "trailing commas": errors.length > 0,
  };
  const faults = installer.rejects.filter((extension) => found[extension]).join(" and ");
  return faults ? `${title} does not read this file, or run its hooks, while it has ${faults}` : undefined;
}

/** Removes the entry, and with it each container that held nothing else. */
function removeEntry(text: string, { node, group }: HookEntry): string {
  const holdsOnly = (parent: Node | undefined, child: Node): parent is Node => {
    if (!parent) return false;
    const around =
      text.slice(parent.offset + 1, child.offset) +
      text.slice(child.offset + child.length, parent.offset + parent.length - 1);
    return /^[\s,]*$/.test(around);
  };
  if (group && !holdsOnly(node.parent, node)) return removeChild(text, node);
  const item = group ?? node;
  const event = item.parent?.parent;
  if (!event || !holdsOnly(item.parent, item)) return removeChild(text, item);
  return removeChild(text, holdsOnly(event.parent, event) ? (event.parent.parent ?? event) : event);
}

/** One edit that gives `object` the next of the wanted members that it lacks. */
function setMember(text: string, object: Node, wanted: JsonObject): string | undefined {
  for (const [key, value] of Object.entries(wanted)) {
    const present = memberOf(object, key);
    if (isDeepStrictEqual(present && getNodeValue(present), value)) continue;
    if (!present) return insertChild(text, object, { key, value });
    return value === undefined ? removeChild(text, present.parent ?? present) : replaceValue(text, present, value);
  }
  return undefined;
}

/** Sets every wanted member at once, since an entry with a new `command` and old `args` is not recognised as pdp's. */
function setMembers(settings: HookSettingsFile, entry: Node, wanted: JsonObject): string | undefined {
  const text = setMember(settings.text, entry, wanted);
  if (text === undefined) return undefined;
  const edited = findNodeAtOffset(rootOf({ ...settings, text }), entry.offset);
  return (edited && setMembers({ ...settings, text }, edited, wanted)) ?? text;
}

function addEntry(settings: HookSettingsFile, event: string, entry: JsonObject): string {
  const { installer, file, text } = settings;
  const item = installer.grouped ? { matcher: "*", hooks: [entry] } : entry;
  const root = rootOf(settings);
  const hooks = memberOf(root, "hooks");
  if (!hooks) return insertChild(text, root, { key: "hooks", value: { [event]: [item] } });
  const list = memberOf(hooks, event);
  if (!list) return insertChild(text, hooks, { key: event, value: [item] });
  return insertChild(text, expectType(list, "array", `"hooks.${event}"`, file), { value: item });
}

function nextEdit(settings: HookSettingsFile, wanted: ReadonlyMap<string, JsonObject>): string | undefined {
  const { installer, text } = settings;
  const entries = hookEntries(settings);
  // The matcher of a group that holds other hooks is theirs too, so pdp's entry moves out instead of widening it.
  const unwanted = entries.find(
    ({ event, node, group, matchesAll }, at) =>
      !wanted.has(event) ||
      entries.findIndex((other) => other.event === event) < at ||
      (group !== undefined && !matchesAll && itemsOf(node.parent).length > 1),
  );
  if (unwanted) return removeEntry(text, unwanted);
  for (const [event, members] of wanted) {
    const root = rootOf(settings);
    const missing = Object.entries(installer.required ?? {}).find(([key]) => !memberOf(root, key));
    if (missing) return insertChild(text, root, { key: missing[0], value: missing[1] }, 0);
    const entry = entries.find((one) => one.event === event);
    if (!entry) return addEntry(settings, event, members);
    if (entry.group && !entry.matchesAll) return setMember(text, entry.group, { matcher: "*" });
    const edited = setMembers(settings, entry.node, members);
    if (edited !== undefined) return edited;
  }
  return undefined;
}

/** The settings with pdp's entry under exactly these events. All else in the text stays as it is. */
export function withEntries(settings: HookSettingsFile, wanted: ReadonlyMap<string, JsonObject>): string {
  const text = nextEdit(settings, wanted);
  return text === undefined ? settings.text : withEntries({ ...settings, text }, wanted);
}

export const withoutEntries = (settings: HookSettingsFile): string => withEntries(settings, new Map());
