import { PdpError } from "../../../model/errors";
import { type Action, isAction } from "../../../model/policy";
import { childOf, type Tree } from "../../../policy/load/tree";
import { asString } from "../../../util/json";
import type { NativeRule } from "./draft";

/** One rule of a `permission` value, in the shape that several hosts share. */
export interface MapRule {
  readonly name: string;
  readonly pattern: string;
  readonly action: Action;
  readonly reason?: string;
  readonly native: NativeRule;
  readonly inMap?: boolean;
}

const isOneAction = (tree: Tree): boolean => tree.kind !== "map" || isAction(childOf(tree, "action")?.value);

function ruleOf(name: string, pattern: string | undefined, tree: Tree): MapRule {
  const action = (childOf(tree, "action") ?? tree).value;
  if (!isAction(action)) throw new PdpError(`"${tree.key}" must be "allow", "ask" or "deny"`, tree.source);
  const text = pattern === undefined ? `${name}: ${action}` : `${name} "${pattern}": ${action}`;
  const reason = asString(childOf(tree, "reason")?.value);
  return {
    name,
    pattern: pattern ?? "*",
    action,
    reason,
    inMap: pattern !== undefined,
    native: { text, line: tree.source.line },
  };
}

/** The rules under one key: an action, or a map of patterns. */
export const rulesUnder = (tree: Tree, name: string = tree.key): MapRule[] =>
  isOneAction(tree) ? [ruleOf(name, undefined, tree)] : tree.children.map((child) => ruleOf(name, child.key, child));

/** Every rule of a `permission` value, in key order. */
export function rulesIn(permission: Tree | undefined): MapRule[] {
  if (!permission || permission.value === null) return [];
  return permission.kind === "map"
    ? permission.children.flatMap((key) => rulesUnder(key))
    : rulesUnder(permission, "*");
}

/** The names that an agent file goes by: its own, and the one in its frontmatter. */
export function agentNames(frontmatter: Tree): string[] {
  const stem = frontmatter.source.file.replace(/^.*[\\/]|\.[^.\\/]*$/g, "");
  return [...new Set([asString(childOf(frontmatter, "name")?.value) ?? stem, stem])];
}

export const hasKey = (tree: Tree | undefined, key: RegExp): boolean =>
  tree?.children.some((child) => key.test(child.key)) ?? false;
