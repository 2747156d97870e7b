import type { Node } from "jsonc-parser";
import { PdpError } from "../../model/errors";
import type { Source } from "../../model/policy";
import { parseJsonc } from "./jsonc";

/** A JSON or YAML value that remembers its place and the order of its keys. */
export interface Tree {
  /** Empty for the root and for the items of a list. */
  readonly key: string;
  readonly source: Source;
  readonly kind: "map" | "list" | "scalar";
  readonly value?: unknown;
  readonly children: readonly Tree[];
  /** An earlier value under the same key was passed over. */
  readonly repeated?: boolean;
}

export const childOf = (tree: Tree | undefined, key: string): Tree | undefined =>
  tree?.children.findLast((child) => child.key === key);

/** The children of a map or a list that may be absent. Anything else in its place is an error. */
export function childrenOf(tree: Tree | undefined, kind: "map" | "list"): readonly Tree[] {
  if (!tree || tree.value === null) return [];
  if (tree.kind !== kind) throw new PdpError(`"${tree.key}" must be a ${kind}`, tree.source);
  return tree.children;
}

/** As `JSON.parse` has it, a repeated key keeps its first place and its last value. */
export function withoutRepeatedKeys(children: readonly Tree[]): Tree[] {
  const byKey = new Map<string, Tree>();
  for (const child of children) byKey.set(child.key, byKey.has(child.key) ? { ...child, repeated: true } : child);
  return [...byKey.values()];
}

export function jsonTree(text: string, file: string): Tree {
  const { root, sourceOf } = parseJsonc(text, file);
  function convert(node: Node, key: string, source: Source): Tree {
    const nodes = node.children ?? [];
    if (node.type === "array") {
      return { key, source, kind: "list", children: nodes.map((item) => convert(item, "", sourceOf(item))) };
    }
    if (node.type !== "object") return { key, source, kind: "scalar", value: node.value, children: [] };
    const properties = nodes.flatMap(({ children: [name, value] = [] }) =>
      name && value ? [convert(value, name.value, sourceOf(name))] : [],
    );
    return { key, source, kind: "map", children: withoutRepeatedKeys(properties) };
  }
  return convert(root, "", sourceOf(root));
}

export function dataOf({ kind, value, children }: Tree): unknown {
  if (kind === "scalar") return value;
  return kind === "list" ? children.map(dataOf) : Object.fromEntries(children.map((one) => [one.key, dataOf(one)]));
}
