import type { CommandClass } from "../model/classes";
import type { Access } from "../model/path";
import type { CommandUse, FileUse, ScriptUse, Use } from "../model/use";
import { ANY, derived, isNameGap, UNKNOWN, type Value, value } from "../model/value";
import type { Walk } from "../model/walk";

export const HERE: Value = value(".");

/** Whether part of the word could be any text. Digits and names from a walk are narrower gaps, and do not count. */
export const hasUnknownText = (word: Value): boolean => word.text.includes(ANY);
export const isStdin = (word: Value): boolean => /^(-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/.test(word.text);
export const isUrl = (word: Value): boolean => /^[a-z][a-z\d+.-]*:\/\//i.test(word.text);

/** `-` is a standard stream, and an empty word names nothing. */
function file(path: Value | undefined, access: FileUse["access"], walk?: Walk): FileUse[] {
  if (!path || path.text === "-" || path.text === "") return [];
  return [{ kind: "file", path, access, walk }];
}

export const reads = (path: Value | undefined, walk?: Walk): FileUse[] => file(path, "read", walk);
export const writes = (path: Value | undefined, walk?: Walk): FileUse[] => file(path, "write", walk);
export const edits = (path: Value | undefined, walk?: Walk): FileUse[] => file(path, "both", walk);
export const removes = (path: Value | undefined, walk?: Walk): FileUse[] =>
  writes(path, walk).map((use) => ({ ...use, removes: true }));

/** The file's name, size and dates are shown, and nothing of its content. */
export const lists = (path: Value | undefined): FileUse[] => reads(path).map((use) => ({ ...use, purpose: "list" }));
/** The program takes the file as its key or settings, without showing it. */
export const usesFile = (path: Value | undefined): FileUse[] => reads(path).map((use) => ({ ...use, purpose: "use" }));

/** `address` is a URL, or `[user@]host[:port]`. */
export const contacts = (address: Value | undefined, access: Access = "read", redirected?: boolean): Use[] =>
  address?.text ? [{ kind: "network", address, access, redirected }] : [];

export const credential = (word: Value): Use[] => [{ kind: "credential", word }];

export const showsVariable = (name: Value): Use[] => [{ kind: "variable", name }];
export const showsEnvironment = (): Use[] => showsVariable(UNKNOWN);

/** A class that follows from an argument, besides those of the row. */
export const addsClass = (name: CommandClass, says?: string): Use[] => [
  { kind: "class", consequence: { class: name, says } },
];

export const unresolved = (why: string, access?: Access): Use[] => [{ kind: "unresolved", why, access }];

export const runs = (argv: readonly Value[], how?: Omit<CommandUse, "kind" | "argv">): Use[] =>
  argv.length > 0 ? [{ kind: "command", argv, ...how }] : [];

export const runsScript = (code: Value | undefined, how?: Omit<ScriptUse, "kind" | "code">): Use[] =>
  code?.text ? [{ kind: "script", code, ...how }] : [];

export const inlineCode = (code: Value | undefined): Use[] => (code ? [{ kind: "code", code }] : []);

/** The possible files in an argument of unknown meaning: the word itself, and what follows its `=` or leading `@`. */
export function guesses(word: Value): Use[] {
  if (isUrl(word)) return localUrl(word);
  const { text } = word;
  if (text.startsWith("--env-file=")) return usesFile(afterPrefix(word, "--env-file="));
  if (!text.includes("=") && text[0] !== "@") return text === "" || text === "-" ? [] : [{ kind: "guess", word }];
  const assigned = /^[^\s=]*=@?(.+)$/s.exec(text)?.[1] ?? /^@(.+)$/s.exec(text)?.[1];
  const words = text[0] === "-" && assigned ? [] : [word];
  if (assigned && !isUrl(value(assigned))) words.push(derived(word, assigned));
  return words.map((guess) => ({ kind: "guess", word: guess }));
}

/** The file that a `file:` URL names. */
export function localUrl(url: Value, access: Access = "read"): FileUse[] {
  const path = /^file:(?:\/\/[^/]*|(?!\/\/))(\/[^?#]*)/i.exec(url.text)?.[1];
  if (path === undefined) return /^file:/i.test(url.text) && !url.known ? file(derived(url, ANY), access) : [];
  const decoded = path.replace(/(%[\da-f]{2})+/gi, (escapes) =>
    new TextDecoder().decode(Uint8Array.from(escapes.slice(1).split("%"), (hex) => Number.parseInt(hex, 16))),
  );
  return file(derived(url, decoded), access);
}

/** What follows `prefix` in the word, if it starts so. */
export function afterPrefix(word: Value, prefix: string | RegExp): Value | undefined {
  const found = typeof prefix === "string" ? word.text.startsWith(prefix) && prefix : prefix.exec(word.text)?.[0];
  return typeof found === "string" ? derived(word, word.text.slice(found.length)) : undefined;
}

/** Words as one line of shell code, the way `ssh` and `watch` join them. */
export const joinWords = (words: readonly Value[]): Value | undefined =>
  words.length > 1 ? { ...value(words.map((word) => word.text).join(" ")), span: words[0]?.span } : words[0];

export const baseName = (path: string): string => path.replace(/(?<=[^/])\/+$/, "").replace(/^.*\/(?=.)/s, "");

/** `path` as seen from `folder`. */
export const inFolder = (folder: Value | undefined, path: Value): Value =>
  !folder || folder.text === "." || path.text[0] === "/" ? path : derived(path, `${folder.text}/${path.text}`);

/** Leading `NAME=value` words, and the command after them. */
export function splitAssignments(words: readonly Value[]): { environment: Map<string, Value>; argv: readonly Value[] } {
  const environment = new Map<string, Value>();
  let taken = 0;
  for (const word of words) {
    const name = /^[^=\ufdd0-\ufdef]+(?==)/.exec(word.text)?.[0];
    if (name === undefined) break;
    environment.set(name, derived(word, word.text.slice(name.length + 1)));
    taken++;
  }
  return { environment, argv: words.slice(taken) };
}

/** A word that is read, if it turns out to be a file. */
export const mayRead = (word: Value): Use[] =>
  word.text === "" || word.text === "-" ? [] : [{ kind: "guess", word, access: "read" }];

/** Whether it removes a tree, or names from a walk or a glob, without keeping them elsewhere as `mv` does. */
export function isBulkRemoval({ path, removes, empties, recoverable, walk }: FileUse, all: readonly Use[]): boolean {
  if (!(removes || empties) || recoverable) return false;
  const isBulk = walk !== undefined || path.glob !== undefined || (!path.known && [...path.text].some(isNameGap));
  return (
    isBulk &&
    !all.some((use) => (use.kind === "copy" && use.source === path) || (use.kind === "pack" && use.path === path))
  );
}
