import { PdpError } from "../../model/errors";
import { hasWildcard, matches } from "../../policy/match/wildcard";
import { childOf, childrenOf, type Tree } from "../tree";
import { commandRules } from "./commands";
import { Draft, type DraftRule, EDITING_TOOLS, everything, rulesOn } from "./draft";
import { agentNames, type MapRule, rulesIn } from "./permission-map";

const RENAMED = new Map<string, readonly string[]>([
  ["edit", EDITING_TOOLS],
  ["glob", ["find"]],
  ["list", ["ls"]],
]);
const EDITORS = ["write", "patch", "apply_patch", "multiedit"];
const BUILT_IN =
  /^(?:read|edit|glob|grep|list|bash|task|skill|webfetch|websearch|codesearch|external_directory|lsp|question|todoread|todowrite|plan_\w+)$/;
/** Their patterns are matched against something that pdp's rules do not see. */
const OTHER_SUBJECT = /^(?:glob|grep|websearch|codesearch)$/;

const DEFAULT = "OpenCode's default";
const DEFAULTS: readonly DraftRule[] = [
  everything("external_directory", "ask", DEFAULT),
  ...rulesOn(["read"], ["*.env", "*.env.*"], { action: "ask", comment: DEFAULT }),
  { surface: "read", pattern: "*.env.example", action: "allow", comment: DEFAULT },
];

/** The older `tools` switches, which come before `permission`. */
function switches(tools: Tree | undefined): MapRule[] {
  return childrenOf(tools, "map").map(({ key, value, source }) => {
    if (typeof value !== "boolean") throw new PdpError(`"${key}" must be true or false`, source);
    const native = { text: `tools ${key}: ${value}`, line: source.line };
    return { name: EDITORS.includes(key) ? "edit" : key, pattern: "*", action: value ? "allow" : "deny", native };
  });
}

/** Why a path pattern would match more in pdp, which also tries a file's absolute path. */
function pathDifference({ name, pattern }: MapRule): string | undefined {
  if (name === "external_directory") return pattern.endsWith("*") ? undefined : 'OpenCode only tries "FOLDER/*" here';
  if (name !== "read" && name !== "edit" && name !== "list") return undefined;
  if (/^(?:[/~]|\$HOME)/.test(pattern)) return "OpenCode only tries the path from the project root";
  return /^\*+[^*].*[*/]|^\*+\//.test(pattern) ? "its leading * could match folders above the project" : undefined;
}

class OpenCodeImporter {
  readonly draft = new Draft();

  constructor(private readonly servers: readonly string[]) {}

  rulesOf(config: Tree): DraftRule[] {
    const rules = [...switches(childOf(config, "tools")), ...rulesIn(childOf(config, "permission"))];
    return rules.flatMap((rule) => this.convert({ ...rule, pattern: rule.pattern.replace(/\*+/g, "*") }));
  }

  private convert(rule: MapRule): DraftRule[] {
    const { name, pattern, action, native } = rule;
    const { draft } = this;
    if (name === "doom_loop") {
      draft.report("dropped", native, "pdp judges each call by itself; keep this one in OpenCode");
      return [];
    }
    if (name === "bash") return commandRules(draft, { pattern: pattern.replaceAll("\\", "/"), action, native });
    if (EDITORS.includes(name)) {
      const kept = draft.errStrict(action, native, 'OpenCode judges this tool as "edit"', "it is applied");
      return kept ? rulesOn([name === "write" ? name : "edit"], [pattern], { action, native, widened: true }) : [];
    }
    if (pattern !== "*" && (OTHER_SUBJECT.test(name) || !BUILT_IN.test(name))) {
      const why = "pdp's rules do not see what this pattern is matched against";
      if (!draft.errStrict(action, native, why, "it holds for every call")) return [];
      return this.convert({ ...rule, pattern: "*" }).map((wider) => ({ ...wider, widened: true }));
    }
    if (!BUILT_IN.test(name)) return this.byToolName(rule);
    const difference = pathDifference(rule);
    if (difference && !draft.errStrict(action, native, difference, "it may match more files")) return [];
    const widened = difference !== undefined;
    return rulesOn(RENAMED.get(name) ?? [name], [pattern.replaceAll("\\", "/")], { action, native, widened });
  }

  /** A plugin's tool, an MCP tool, which OpenCode names `server_tool`, or a wildcard over any of them. */
  private byToolName({ name, action, native }: MapRule): DraftRule[] {
    const renamed = hasWildcard(name) ? [...RENAMED].flatMap(([own, to]) => (matches(name, own) ? to : [])) : [];
    if (name === "*") return [{ ...everything(name, action), native }];
    const server = this.servers.find((known) => name.startsWith(`${known}_`));
    const pattern = server ? `${server}:${name.slice(server.length + 1)}` : name;
    const mcp = name.includes("_") || hasWildcard(name) ? rulesOn(["mcp"], [pattern], { action, native }) : [];
    return [...rulesOn([name, ...renamed], ["*"], { action, native }), ...mcp];
  }
}

/** `opencode.json`. Its default of allowing everything is carried over only when the file is `surely` OpenCode's. */
export function importOpenCode(config: Tree, surely: boolean): Draft {
  const importer = new OpenCodeImporter(childrenOf(childOf(config, "mcp"), "map").map(({ key }) => key));
  const { draft } = importer;
  const own = importer.rulesOf(config);
  draft.rules.push(surely ? everything("*", "allow", DEFAULT) : everything("*", "ask"), ...DEFAULTS, ...own);
  if (!surely && !own.some(({ surface }) => surface === "*")) {
    const why =
      "this may be a pdp or Pi policy, so what no rule allows asks; for OpenCode's defaults pass --from opencode";
    draft.report("narrowed", undefined, why);
  }
  for (const agent of ["mode", "agent"].flatMap((key) => childrenOf(childOf(config, key), "map"))) {
    const rules = importer.rulesOf(agent);
    if (rules.length > 0) draft.agents.set(agent.key, rules);
  }
  return draft;
}

/** An agent's Markdown file. */
export function importOpenCodeAgent(frontmatter: Tree): Draft {
  const importer = new OpenCodeImporter([]);
  const rules = importer.rulesOf(frontmatter);
  for (const name of agentNames(frontmatter)) importer.draft.agents.set(name, rules);
  return importer.draft;
}
