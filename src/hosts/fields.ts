import { PdpError } from "../model/errors";
import { asStrings, isObject, type JsonObject } from "../util/json";

/** The distinct strings under any of `keys`. Hosts differ in which spelling they act on, so none is dropped. */
export function stringsAt(input: JsonObject, keys: readonly string[]): string[] {
  let texts: string[] = [];
  for (const key of keys) if (input[key] !== undefined) texts = texts.concat(asStrings(input[key]));
  return texts.length > 1 ? [...new Set(texts)] : texts;
}

export const oneOrList = (texts: readonly string[]): string | readonly string[] | undefined =>
  texts.length > 1 ? texts : texts[0];

/** A field that can hold only one value, under any of its spellings. */
export function soleString(input: JsonObject, keys: readonly string[]): string | undefined {
  const texts = stringsAt(input, keys).filter((text) => text !== "");
  if (texts.length > 1)
    throw new PdpError(`the call gives different values for ${keys.filter((key) => key in input).join(" and ")}`);
  return texts[0];
}

/** A payload's own field. Null and the empty string count as absent. */
export function optionalString(payload: JsonObject, key: string): string | undefined {
  const data = payload[key] ?? "";
  if (typeof data !== "string") throw new PdpError(`"${key}" must be a string`);
  return data || undefined;
}

export function withoutUndefined(input: JsonObject): JsonObject {
  const defined = Object.keys(input).filter((key) => input[key] !== undefined);
  return Object.fromEntries(defined.map((key) => [key, input[key]]));
}

/** Some hosts send a tool's arguments as JSON text. */
export function embeddedObject(data: unknown): JsonObject | undefined {
  if (typeof data !== "string") return isObject(data) ? data : undefined;
  try {
    const parsed: unknown = JSON.parse(data);
    return isObject(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

const ABSOLUTE = /^(?:[a-z]:)?[\\/]/i;

/** `data` if it is an absolute path on any platform, since a call may have been recorded on another one. */
export const absoluteFolder = (data: unknown): string | undefined =>
  typeof data === "string" && ABSOLUTE.test(data) ? data : undefined;

export const folderFrom = (base: string, folder: string | undefined): string =>
  folder === undefined ? base : (absoluteFolder(folder) ?? `${base}/${folder}`);

/** Whether a folder is spelled as on Windows: with a drive, as a network share, or in Git Bash's `/c/Users` form. */
export const isWindowsFolder = (folder: string): boolean => /^(?:[A-Za-z]:[\\/]|\\\\|\/[a-z]\/[Uu]sers\/)/.test(folder);

/** Whether a flag or a list of requests is switched on. A value of an unexpected type counts as on. */
export const isSwitchedOn = (data: unknown): boolean =>
  Boolean(data) && data !== "false" && !(typeof data === "object" && Object.keys(data ?? {}).length === 0);
