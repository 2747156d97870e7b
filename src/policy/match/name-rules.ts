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
const folded = (name: string, surface: string): string => (surface === "mcp" ? name.replaceAll("-", "_") : name);

/** Whether a rule matches any of the names, or the URLs, that a tool call goes by. */
export function matchesAnyName(rule: Rule, subjects: readonly string[], surface: string): boolean {
  if (isCatchAll(rule.pattern)) return true;
  if (surfaceNamed(surface)?.subject === "url") return subjects.some((url) => matchesUrl(rule, url));
  return subjects.some((subject) => matches(folded(rule.pattern, surface), folded(subject, surface)));
}
