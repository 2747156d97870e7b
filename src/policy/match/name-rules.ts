import type { Rule } from "../../model/policy";
import { isCatchAll, matches } from "./wildcard";

/** Some hosts turn the hyphens of MCP names into underscores. */
const folded = (name: string, surface: string): string => (surface === "mcp" ? name.replaceAll("-", "_") : name);

/** Whether a rule matches any of a tool's names. */
export const namesAny = ({ pattern }: Rule, subjects: readonly string[], surface: string): boolean =>
  isCatchAll(pattern) || subjects.some((subject) => matches(folded(pattern, surface), folded(subject, surface)));
