import { createScanner, type Node } from "jsonc-parser";
import { PdpError } from "../../model/errors";
import { parseJsonc } from "./jsonc";

// Edits JSONC text in place. jsonc-parser's own `modify` reformats the lines that it touches, and separates a line from
// the comment at its end.

const COMMA_TOKEN = 5;

/** The tree of a file as it was saved: offsets count its byte order mark. */
export const parseSaved = (text: string, file: string): Node => parseJsonc(text.replace(/^\ufeff/, " "), file).root;

export const propertyKey = (property: Node): string => property.children?.[0]?.value;
export const valueNodeOf = (property: Node): Node => property.children?.[1] ?? property;

/** The value of an object's key; the last, if the key is repeated. */
export function memberOf(object: Node | undefined, key: string): Node | undefined {
  const property =
    object?.type === "object" ? object.children?.findLast((child) => propertyKey(child) === key) : undefined;
  return property && valueNodeOf(property);
}

export function expectType(node: Node, type: "object" | "array", name: string, file: string): Node {
  if (node.type !== type) throw new PdpError(`${file}: ${name} should be an ${type}`);
  return node;
}

const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, added = ""): string =>
  text.slice(0, from) + added + text.slice(to);
const lineStart = (text: string, offset: number): number => text.lastIndexOf("\n", offset - 1) + 1;
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
const newlineOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");
const indentStep = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
const startsLine = (text: string, offset: number): boolean => text.slice(lineStart(text, offset), offset).trim() === "";

/** Where the comma after a child stands, if it has one. */
function commaAfter(text: string, child: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(child));
  return scanner.scan() === COMMA_TOKEN ? scanner.getTokenOffset() : undefined;
}

/** Past the comments that finish the line at `offset`. */
function pastComments(text: string, offset: number): number {
  const comments = /(?:[ \t]*(?:\/\/[^\r\n]*|\/\*[\s\S]*?\*\/))*/y;
  comments.lastIndex = offset;
  return offset + (comments.exec(text)?.[0].length ?? 0);
}

const multilineJson = (text: string, value: unknown, indent: string): string =>
  JSON.stringify(value, null, indentStep(text)).replaceAll("\n", newlineOf(text) + indent);

const oneLineJson = (value: unknown): string => JSON.stringify(value, null, 1).replace(/\n */g, " ");

export function replaceValue(text: string, node: Node, value: unknown): string {
  const holder = node.parent?.type === "property" ? node.parent : node;
  const written = startsLine(text, holder.offset)
    ? multilineJson(text, value, indentAt(text, node.offset))
    : oneLineJson(value);
  return splice(text, node.offset, endOf(node), written);
}

/** Adds to an object (with `key`) or an array, before child `index` or at the end, in the layout of its neighbours. */
export function insertChild(
  text: string,
  parent: Node,
  child: { key?: string; value: unknown },
  index?: number,
): string {
  const children = parent.children ?? [];
  const at = index ?? children.length;
  const previous = children[at - 1];
  const neighbour = previous ?? children[0];
  const label = child.key === undefined ? "" : `${JSON.stringify(child.key)}: `;
  const comma = previous && commaAfter(text, previous);
  const closing = comma !== undefined || at < children.length ? "," : "";
  const after = comma !== undefined ? comma + 1 : previous ? endOf(previous) : parent.offset + 1;
  const opening = previous && comma === undefined ? "," : "";
  if (neighbour && !startsLine(text, neighbour.offset)) {
    return splice(text, after, after, `${opening} ${label}${oneLineJson(child.value)}${closing}`);
  }

  const newline = newlineOf(text);
  const outer = indentAt(text, parent.offset);
  const indent = neighbour ? indentAt(text, neighbour.offset) : outer + indentStep(text);
  const end = neighbour ? pastComments(text, after) : text.slice(0, endOf(parent) - 1).trimEnd().length;
  const closesOnLine = !neighbour && !text.slice(end, endOf(parent)).includes("\n");
  const line = newline + indent + label + multilineJson(text, child.value, indent) + closing;
  const added = splice(text, end, closesOnLine ? endOf(parent) - 1 : end, closesOnLine ? line + newline + outer : line);
  return splice(added, after, after, opening);
}

/** Removes a property or an item with its comma and its blank line. Comments around it stay. */
export function removeChild(text: string, child: Node): string {
  const parent = child.parent ?? child;
  const siblings = parent.children ?? [];
  const previous = siblings[siblings.indexOf(child) - 1];
  const comma = commaAfter(text, child);
  const bare = comma === undefined ? text : splice(text, comma, comma + 1);
  const before = bare.slice(0, child.offset);
  const rest = bare.slice(endOf(child));
  const ownsLines = startsLine(text, child.offset) && /^[ \t]*\r?\n/.test(rest);
  let head = startsLine(text, child.offset) ? before : before.trimEnd();
  if (ownsLines) head = before.replace(/\r?\n[ \t]*$/, "");
  const removed = head + rest;

  const parentEnd = endOf(parent) - (text.length - removed.length);
  const isEmpty = removed.slice(parent.offset + 1, parentEnd - 1).trim() === "";
  if (isEmpty) return splice(removed, parent.offset + 1, parentEnd - 1);
  const spare = comma === undefined && previous ? commaAfter(text, previous) : undefined;
  return spare === undefined ? removed : splice(removed, spare, spare + 1);
}
