import { getNodeValue, type Node } from "jsonc-parser";
import type { CommandClass } from "../../model/classes";
import type { Block, Rule } from "../../model/policy";
import type { Suggestion } from "../../model/verdict";
import { classIn } from "../match/command-pattern";
import { covers, fixedEnding, hasWildcard, isCatchAll, Wildcard } from "../match/wildcard";
import { keyNames, normalKey } from "../surfaces";
import { insertChild, memberOf, parseSaved, propertyKey, removeChild, replaceValue, valueNodeOf } from "./jsonc-edit";
import { parsePolicyFile } from "./parse";

/** A rule to add. It allows, unless it says otherwise. */
export interface NewRule extends Suggestion {
  readonly action?: "allow" | "deny";
}

export interface EditOptions {
  /** The name that errors give. */
  readonly file?: string;
  /** False when no other file comes before this one. */
  readonly inherits?: boolean;
}

/** False only when no text can match both. */
export function mayOverlap(one: string, other: string): boolean {
  if (!hasWildcard(one) || !hasWildcard(other)) return covers(one, other) || covers(other, one);
  const [leadA, leadB] = [new Wildcard(one).lead, new Wildcard(other).lead];
  const [tailA, tailB] = [fixedEnding(one), fixedEnding(other)];
  return (leadA.startsWith(leadB) || leadB.startsWith(leadA)) && (tailA.endsWith(tailB) || tailB.endsWith(tailA));
}

/** A pattern's class, and its text with a `*` in the place of that class. */
function textAndClass(pattern: string): [text: string, commandClass: CommandClass | undefined] {
  const commandClass = classIn(pattern);
  return [commandClass ? `${pattern.slice(0, pattern.lastIndexOf("@"))}*` : pattern, commandClass];
}

/**
 * The rule that a new allow goes before. The allow must come after the restrictions that would override it whole, and
 * before those that are exceptions to it.
 */
function firstException(rules: readonly Rule[], pattern: string): Rule | undefined {
  const [text, commandClass] = textAndClass(pattern);
  const restrictions = rules.flatMap((rule) => {
    const [ruleText, ruleClass] = textAndClass(rule.pattern);
    if (rule.action === "allow" || (ruleClass && commandClass && ruleClass !== commandClass)) return [];
    // A command that is spelled out must not carry a denied class past that deny.
    const hides = covers(ruleText, text) && !(ruleClass && !commandClass && rule.action === "deny");
    return { rule, hides, isException: rule.action === "deny" ? mayOverlap(text, ruleText) : covers(text, ruleText) };
  });
  return restrictions.slice(restrictions.findLastIndex(({ hides }) => hides) + 1).find(({ isException }) => isException)
    ?.rule;
}

/**
 * Turns `"bash": "ask"` into a map. A plain action overrides inherited rules, and a map's leading `*` does not. So
 * where rules are inherited, a second catch-all (`**`) keeps that meaning.
 */
function asMap(text: string, plain: Node, inherits: boolean): string {
  const action: unknown = getNodeValue(plain);
  return replaceValue(text, plain, inherits ? { "*": action, "**": action } : { "*": action });
}

function addAllowToMap(text: string, map: Node, { rules }: Block, pattern: string): string | undefined {
  const properties = map.children ?? [];
  const last = rules.findLast((rule) => covers(rule.pattern, pattern));
  const same = properties.findLast((property) => propertyKey(property) === pattern);
  if (same && last?.pattern !== pattern) return removeChild(text, same);
  if (same) return last?.action === "allow" ? undefined : replaceValue(text, valueNodeOf(same), "allow");
  const exception = firstException(rules, pattern);
  const before =
    exception && properties.findIndex((property) => propertyKey(property) === (exception.set ?? exception.pattern));
  const leads = isCatchAll(pattern) && last === undefined;
  return insertChild(text, map, { key: pattern, value: "allow" }, leads ? 0 : before);
}

/** A deny goes last, where no rule of the map can override it. */
function addDenyToMap(text: string, map: Node, { rules }: Block, pattern: string): string | undefined {
  const last = rules.at(-1);
  if (last?.pattern === pattern && last.action === "deny") return undefined;
  const same = map.children?.findLast((property) => propertyKey(property) === pattern);
  return same ? removeChild(text, same) : insertChild(text, map, { key: pattern, value: "deny" });
}

/** One edit that brings the text nearer to holding the rule; undefined once it does. */
function nextEdit(
  text: string,
  { surface, pattern, action = "allow" }: NewRule,
  options: EditOptions,
): string | undefined {
  const { file = "the policy", inherits = true } = options;
  const { permission: blocks } = parsePolicyFile(text.replace(/^\ufeff/, ""), file);
  const root = parseSaved(text, file);
  const permission = memberOf(root, "permission");
  if (!permission) return insertChild(text, root, { key: "permission", value: {} });
  if (permission.type !== "object") return replaceValue(text, permission, { "*": permission.value });

  const name = normalKey(surface);
  const isOwn = (key: string): boolean => key === surface || (!hasWildcard(key) && keyNames(key, name));
  const property = permission.children?.findLast((child) => isOwn(propertyKey(child)));
  const block = blocks.findLast((one) => isOwn(one.surface) && one.source.line <= lineOf(text, property));
  if (!property || !block) return insertChild(text, permission, { key: surface, value: { [pattern]: action } });
  if (!block.plain)
    return (action === "allow" ? addAllowToMap : addDenyToMap)(text, valueNodeOf(property), block, pattern);
  return block.rules[0]?.action === action ? undefined : asMap(text, valueNodeOf(property), inherits);
}

const lineOf = (text: string, node: Node | undefined): number => text.slice(0, node?.offset).split("\n").length;

/** The policy's text with each rule added. Comments, layout, line endings and a byte order mark stay. */
export function addRules(text: string, rules: readonly NewRule[], options: EditOptions = {}): string {
  let current = text;
  for (const rule of rules) {
    // Making the map, moving an old entry and adding the new one are a step each.
    for (let step = 0; step < 8; step++) {
      const next = nextEdit(current, rule, options);
      if (next === undefined) break;
      current = next;
    }
  }
  return current;
}
