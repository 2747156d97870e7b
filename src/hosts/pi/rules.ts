import { childOf, childrenOf, jsonTree, type Tree } from "../../policy/load/tree";
import { Draft, type DraftRule } from "../shared/rules/draft";
import { frontmatterTree } from "../shared/rules/frontmatter";
import type { RuleImporter } from "../shared/rules/importer";
import { agentNames, hasKey, type MapRule, rulesIn, rulesUnder } from "../shared/rules/permission-map";

/** Older files group their rules under `defaultPolicy`, `tools`, `skills` and `special`. */
function rulesOf(section: Tree): MapRule[] {
  if (/^[_$]comment/.test(section.key)) return [];
  if (section.key === "skills") return rulesUnder(section, "skill");
  if (section.key === "tools" || section.key === "special") return rulesIn(section);
  if (section.key !== "defaultPolicy") return rulesUnder(section);
  const names: Readonly<Record<string, string>> = { tools: "*", skills: "skill", special: "external_directory" };
  return childrenOf(section, "map").flatMap((entry) => rulesUnder(entry, names[entry.key] ?? entry.key));
}

const RANKS = ["defaultPolicy", "tools"];
const rankOf = ({ key }: Tree): number => (RANKS.includes(key) ? RANKS.indexOf(key) : RANKS.length);

/** The frontmatter of a Pi agent, whose rules mean what pdp's do. */
function readAgent(frontmatter: Tree): Draft {
  const draft = new Draft(true);
  const permission = childOf(frontmatter, "permission");
  const sections = permission?.kind === "map" ? permission.children.toSorted((a, b) => rankOf(a) - rankOf(b)) : [];
  const rules = (permission?.kind === "map" ? sections.flatMap(rulesOf) : rulesIn(permission)).map(
    ({ name, ...rule }): DraftRule => ({ ...rule, surface: name }),
  );
  for (const name of agentNames(frontmatter)) draft.agents.set(name, rules);
  for (const { key, source } of frontmatter.children) {
    if (key !== "tools" && key !== "disallowed_tools") continue;
    draft.report("dropped", { text: key, line: source.line }, "Pi itself decides which tools an agent is given");
  }
  draft.reportUnread(frontmatter, /^(?:name|description|permission|tools|disallowed_tools)$/);
  return draft;
}

/** Pi's permission settings are a pdp policy, so these are the keys that only such a policy has. */
const POLICY_KEY =
  /^(?:extends|agents|yoloMode|unresolved|recursive|shellTools|debugLog|permissionReviewLog|_comment)$/;
const POLICY_SURFACE = /^(?:path|path_(?:read|write)|external_directory_(?:read|write)|mcp)$/;

export const ruleImporter: RuleImporter = {
  recognises({ text, file, syntax }) {
    if (syntax !== "json") return syntax === "frontmatter" ? "likely" : undefined;
    const config = jsonTree(text, file);
    return hasKey(config, POLICY_KEY) || hasKey(childOf(config, "permission"), POLICY_SURFACE) ? "likely" : undefined;
  },
  read: ({ text, file, syntax }) => (syntax === "frontmatter" ? readAgent(frontmatterTree(text, file)) : undefined),
};
