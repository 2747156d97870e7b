import { PdpError } from "../../model/errors";
import { isAction } from "../../model/policy";
import { childOf, childrenOf, jsonTree, type Tree } from "../../policy/load/tree";
import { hasWildcard, matches } from "../../policy/match/wildcard";
import { asString } from "../../util/json";
import { commandRules } from "../shared/rules/commands";
import { catchAllRule, Draft, type DraftRule, EDITING_TOOLS, rulesOn } from "../shared/rules/draft";
import { frontmatterTree } from "../shared/rules/frontmatter";
import type { RuleImporter } from "../shared/rules/importer";
import { agentNames, hasKey, type MapRule, rulesIn } from "../shared/rules/permission-map";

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

const AGENT_KEY = /^(?:tools|permissions?|name|description)$/;

const DEFAULT = "OpenCode's default";
const DEFAULTS: readonly DraftRule[] = [
  catchAllRule("external_directory", "ask", DEFAULT),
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

/** The newer `permissions` list, in which the last match wins too. */
function listedRules(permissions: Tree | undefined): MapRule[] {
  return childrenOf(permissions, "list").map((item) => {
    const [name, pattern, action] = ["action", "resource", "effect"].map((key) => asString(childOf(item, key)?.value));
    if (name === undefined || pattern === undefined || !isAction(action))
      throw new PdpError(
        'a rule needs an "action", a "resource" and an "effect" of "allow", "ask" or "deny"',
        item.source,
      );
    return { name, pattern, action, native: { text: `${name} "${pattern}": ${action}`, line: item.source.line } };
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
    const rules = [
      ...switches(childOf(config, "tools")),
      ...rulesIn(childOf(config, "permission")),
      ...listedRules(childOf(config, "permissions")),
    ];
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
      const kept = draft.widenOrDrop(action, native, 'OpenCode judges this tool as "edit"', "it is applied");
      return kept ? rulesOn([name === "write" ? name : "edit"], [pattern], { action, native, widened: true }) : [];
    }
    if (pattern !== "*" && (OTHER_SUBJECT.test(name) || !BUILT_IN.test(name))) {
      const why = "pdp's rules do not see what this pattern is matched against";
      if (!draft.widenOrDrop(action, native, why, "it holds for every call")) return [];
      return this.convert({ ...rule, pattern: "*" }).map((wider) => ({ ...wider, widened: true }));
    }
    if (!BUILT_IN.test(name)) return this.byToolName(rule);
    const difference = pathDifference(rule);
    if (difference && !draft.widenOrDrop(action, native, difference, "it may match more files")) return [];
    const widened = difference !== undefined;
    return rulesOn(RENAMED.get(name) ?? [name], [pattern.replaceAll("\\", "/")], { action, native, widened });
  }

  /** A plugin's tool, an MCP tool, which OpenCode names `server_tool`, or a wildcard over any of them. */
  private byToolName({ name, action, native }: MapRule): DraftRule[] {
    const renamed = hasWildcard(name) ? [...RENAMED].flatMap(([own, to]) => (matches(name, own) ? to : [])) : [];
    if (name === "*") return [{ ...catchAllRule(name, action), native }];
    const server = this.servers.find((known) => name.startsWith(`${known}_`));
    const pattern = server ? `${server}:${name.slice(server.length + 1)}` : name;
    const mcp = name.includes("_") || hasWildcard(name) ? rulesOn(["mcp"], [pattern], { action, native }) : [];
    return [...rulesOn([name, ...renamed], ["*"], { action, native }), ...mcp];
  }
}

/** `opencode.json`. Its default of allowing everything is carried over only when the file is `surely` OpenCode's. */
function readConfig(config: Tree, surely: boolean): Draft {
  const importer = new OpenCodeImporter(childrenOf(childOf(config, "mcp"), "map").map(({ key }) => key));
  const { draft } = importer;
  const own = importer.rulesOf(config);
  draft.rules.push(surely ? catchAllRule("*", "allow", DEFAULT) : catchAllRule("*", "ask"), ...DEFAULTS, ...own);
  if (!surely && !own.some(({ surface }) => surface === "*")) {
    const why =
      "this may be a pdp or Pi policy, so what no rule allows asks; for OpenCode's defaults pass --from opencode";
    draft.report("narrowed", undefined, why);
  }
  for (const agent of ["mode", "agent", "agents"].flatMap((key) => childrenOf(childOf(config, key), "map"))) {
    const rules = importer.rulesOf(agent);
    if (rules.length > 0) draft.agents.set(agent.key, [...(draft.agents.get(agent.key) ?? []), ...rules]);
    if (["disable", "disabled"].some((key) => childOf(agent, key)?.value === true)) {
      const native = { text: `the disabled agent ${agent.key}`, line: agent.source.line };
      draft.report("dropped", native, "to keep pdp from starting it too, deny its name under task");
    }
    draft.reportUnread(agent, AGENT_KEY);
  }
  draft.reportUnread(config, /^(?:tools|permissions?|mode|agents?)$/);
  return draft;
}

/** An agent's Markdown file. */
function readAgent(frontmatter: Tree): Draft {
  const importer = new OpenCodeImporter([]);
  const rules = importer.rulesOf(frontmatter);
  for (const name of agentNames(frontmatter)) importer.draft.agents.set(name, rules);
  importer.draft.reportUnread(frontmatter, AGENT_KEY);
  return importer.draft;
}

const CONFIG_KEY = /^(?:agent|mode|tools|mcp|model|small_model|provider|plugin|instructions|keybinds|theme)$/;

const hasRuleList = (config: Tree): boolean =>
  [config, ...(childOf(config, "agents")?.children ?? [])].some(
    (each) => childOf(each, "permissions")?.kind === "list",
  );

const hasOwnKeys = (config: Tree): boolean =>
  hasRuleList(config) ||
  hasKey(config, CONFIG_KEY) ||
  hasKey(childOf(config, "permission"), /^doom_loop$/) ||
  /opencode/.test(asString(childOf(config, "$schema")?.value) ?? "");

const isInOwnFolder = (location: string): boolean => /opencode(?:\/(?:agents?\/)?[^/]*|\.jsonc?)$/.test(location);

export const ruleImporter: RuleImporter = {
  files: { user: ["opencode.json", "opencode.jsonc"], project: ["opencode.json", "opencode.jsonc"] },
  recognises({ text, file, location, syntax }) {
    if (syntax !== "json") return syntax === "frontmatter" && isInOwnFolder(location) ? "certain" : undefined;
    const config = jsonTree(text, file);
    if (hasOwnKeys(config)) return "certain";
    return childOf(config, "permission") ? "possible" : undefined;
  },
  read({ text, file, location, syntax, isHostNamed }) {
    if (syntax === "frontmatter") return readAgent(frontmatterTree(text, file));
    const config = jsonTree(text, file);
    return readConfig(config, isHostNamed || hasOwnKeys(config) || isInOwnFolder(location));
  },
};
