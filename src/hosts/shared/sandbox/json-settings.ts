// Reads and edits a sandbox's settings where they are JSON, keeping the comments and the layout of the rest.

import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type Node } from "jsonc-parser";
import { expectType, insertChild, memberOf, parseSaved, replaceValue } from "../../../policy/load/jsonc-edit";
import { asObject, isObject, type JsonObject } from "../../../util/json";

export const printJson = (settings: JsonObject): string => `${JSON.stringify(settings, null, 2)}\n`;

const rootOf = (text: string, file: string): Node =>
  expectType(parseSaved(text, file), "object", "the top level", file);

export const parseJson = (text: string, file: string): JsonObject =>
  text.trim() ? asObject(getNodeValue(rootOf(text, file))) : {};

/** One edit that brings an object nearer to holding the wanted members. */
function nextEdit(text: string, object: Node, wanted: JsonObject, file: string): string | undefined {
  for (const [key, value] of Object.entries(wanted)) {
    const present = memberOf(object, key);
    if (!present) return insertChild(text, object, { key, value });
    if (isObject(value)) {
      const edited = nextEdit(text, expectType(present, "object", `"${key}"`, file), value, file);
      if (edited !== undefined) return edited;
    } else if (!isDeepStrictEqual(getNodeValue(present), value)) {
      return replaceValue(text, Array.isArray(value) ? expectType(present, "array", `"${key}"`, file) : present, value);
    }
  }
  return undefined;
}

export function editJson(text: string, settings: JsonObject, file: string): string {
  if (!text.trim()) return printJson(settings);
  const edited = nextEdit(text, rootOf(text, file), settings, file);
  return edited === undefined ? text : editJson(edited, settings, file);
}
