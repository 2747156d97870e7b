import type { Rule } from "../model/policy";
import { matches } from "./wildcard";

/** Some hosts turn the hyphens of MCP names into underscores. */
const foldMcp = (name: string): string => name.replaceAll("-", "_");

/** The rules that match any of a tool's names, in order. */
export function rulesNaming(rules: readonly Rule[], subjects: readonly string[], surface: string): Rule[] {
  const fold = surface === "mcp" ? foldMcp : (name: string): string => name;
  return rules.filter((rule) => subjects.some((subject) => matches(fold(rule.pattern), fold(subject))));
}
