import type { ToolArgument, ToolEffect } from "../../model/effect";
import type { Rule } from "../../model/policy";
import { surfaceNamed } from "../surfaces";
import { matchesOrigin, wildcardOrigin, withoutPorts } from "./url-patterns";
import { isCatchAll, matches } from "./wildcard";

function matchesUrl({ pattern, action }: Rule, url: string): boolean {
  if (action !== "allow") return matches(pattern, url) || matches(pattern, withoutPorts(url));
  const origin = wildcardOrigin(pattern);
  return matches(pattern, url) && (origin === undefined || matchesOrigin(origin, url));
}

/** Some hosts turn the hyphens of MCP names into underscores. */
const normalName = (name: string, surface: string): string => (surface === "mcp" ? name.replaceAll("-", "_") : name);

/** An `mcp` pattern may end in a condition on one argument: `db:query sql=*DROP*`. */
export function parseMcpPattern(pattern: string): { name: string; argument?: ToolArgument } {
  const [, name = pattern, key, text = ""] = /^(\S+) +([^\s=]+)=(.*)$/s.exec(pattern) ?? [];
  return { name, argument: key === undefined ? undefined : { name: key, text } };
}

const foldCaseAndSpacing = (text: string): string => text.toLowerCase().replace(/\s+/g, " ").trim();

/**
 * An allow needs every value of that very argument to match. Any other rule needs one, at any depth, and case and
 * spacing do not get a value past it.
 */
function matchesArgument(wanted: ToolArgument, given: readonly ToolArgument[], action: Rule["action"]): boolean {
  if (action === "allow") {
    const named = given.filter(({ name }) => matches(wanted.name, name));
    return named.length > 0 && named.every(({ text }) => matches(wanted.text, text));
  }
  const key = foldCaseAndSpacing(wanted.name);
  const isNamed = (name: string): boolean => [key, `*.${key}`, `${key}.*`].some((pattern) => matches(pattern, name));
  return given.some(
    ({ name, text }) =>
      isNamed(foldCaseAndSpacing(name)) && matches(foldCaseAndSpacing(wanted.text), foldCaseAndSpacing(text)),
  );
}

/** Whether a rule matches any of the names, or the URLs, that a tool call goes by, and its arguments if it names one. */
export function matchesToolCall(
  rule: Rule,
  call: Pick<ToolEffect, "subjects" | "arguments">,
  surface: string,
): boolean {
  const { subjects } = call;
  if (isCatchAll(rule.pattern)) return true;
  if (surfaceNamed(surface)?.subject === "url") return subjects.some((url) => matchesUrl(rule, url));
  const { name, argument } = call.arguments ? parseMcpPattern(rule.pattern) : { name: rule.pattern };
  if (argument && !matchesArgument(argument, call.arguments ?? [], rule.action)) return false;
  return subjects.some((subject) => matches(normalName(name, surface), normalName(subject, surface)));
}
