import { getNodeValue, type Node } from "jsonc-parser";
import type { CommandClass } from "../../model/classes";
import type { Block, Rule } from "../../model/policy";
import type { Suggestion } from "../../model/verdict";
import { classIn } from "../match/command-pattern";
import { covers, hasWildcard, isCatchAll, Wildcard } from "../match/wildcard";
import { keyNames, normalKey } from "../surfaces";
import { contentOf, insertChild, keyOf, memberOf, parseSaved, removeChild, replaceValue } from "./jsonc-edit";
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

const tailOf = (pattern: string): string => pattern.split(/[*?]/).at(-1) ?? "";

/** False only when no text can match both. */
export function mayOverlap(one: string, other: string): boolean {
  if (!hasWildcard(one) || !hasWildcard(other)) return covers(one, other) || covers(other, one);
  const [leadA, leadB] = [new Wildcard(one).lead, new Wildcard(other).lead];
  const [tailA, tailB] = [tailOf(one), tailOf(other)];
  return (leadA.startsWith(leadB) || leadB.startsWith(leadA)) && (tailA.endsWith(tailB) || tailB.endsWith(tailA));
}

/** A pattern's class, and its text with a `*` in the place of that class. */
function textAndClass(pattern: string): [text: string, commandClass: CommandClass | undefined] {
  const commandClass = classIn(pattern);
  return [commandClass ? `${pattern.slice(0, pattern.lastIndexOf("@"))}*` : pattern, commandClass];
}

/** The rule that a new allow goes before: it must follow those that would hide it, and lift no exception to it. */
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

/** A plain action overrides inherited rules and a map's leading `*` does not, so a second catch-all takes that over. */
function asMap(text: string, plain: Node, inherits: boolean): string {
  const action: unknown = getNodeValue(plain);
  return replaceValue(text, plain, inherits ? { "*": action, "**": action } : { "*": action });
}

function addAllowToMap(text: string, map: Node, { rules }: Block, pattern: string): string | undefined {
  const properties = map.children ?? [];
  const last = rules.findLast((rule) => covers(rule.pattern, pattern));
  const same = properties.findLast((property) => keyOf(property) === pattern);
  if (same && last?.pattern !== pattern) return removeChild(text, same);
  if (same) return last?.action === "allow" ? undefined : replaceValue(text, contentOf(same), "allow");
  const exception = firstException(rules, pattern);
  const before =
    exception && properties.findIndex((property) => keyOf(property) === (exception.set ?? exception.pattern));
  const leads = isCatchAll(pattern) && last === undefined;
  return insertChild(text, map, { key: pattern, value: "allow" }, leads ? 0 : before);
}

/** A deny goes last, where no rule of the map can override it. */
function addDenyToMap(text: string, map: Node, { rules }: Block, pattern: string): string | undefined {
  const last = rules.at(-1);
  if (last?.pattern === pattern && last.action === "deny") return undefined;
  const same = map.children?.findLast((property) => keyOf(property) === pattern);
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
  const property = permission.children?.findLast((child) => isOwn(keyOf(child)));
  const block = blocks.findLast((one) => isOwn(one.surface) && one.source.line <= lineOf(text, property));
  if (!property || !block) return insertChild(text, permission, { key: surface, value: { [pattern]: action } });
  if (!block.plain)
    return (action === "allow" ? addAllowToMap : addDenyToMap)(text, contentOf(property), block, pattern);
  return block.rules[0]?.action === action ? undefined : asMap(text, contentOf(property), inherits);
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
