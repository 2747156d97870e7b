import { childOf, childrenOf, type Tree } from "../tree";
import { Draft, type DraftRule } from "./draft";
import { agentNames, type MapRule, rulesIn, rulesUnder } from "./permission-map";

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
export function importPi(frontmatter: Tree): Draft {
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
  return draft;
}
