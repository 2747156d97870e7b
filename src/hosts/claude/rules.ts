import { PdpError } from "../../model/errors";
import type { Action } from "../../model/policy";
import { childOf, childrenOf, jsonTree, type Tree } from "../../policy/load/tree";
import { covers, hasWildcard, matches } from "../../policy/match/wildcard";
import { asString } from "../../util/json";
import { commandRules, guardRedirections } from "../shared/rules/commands";
import { domainRules } from "../shared/rules/domains";
import {
  catchAllRule,
  Draft,
  type DraftRule,
  EDITING_TOOLS,
  type NativeRule,
  READING_TOOLS,
  rulesOn,
} from "../shared/rules/draft";
import type { RuleImporter, RuleSource } from "../shared/rules/importer";
import { surfaceOf } from "../tools";
import { parameterOf } from "./parameters";
import { pathPatterns } from "./path-rules";
import { sandboxRules } from "./sandbox-rules";

/** The surfaces that a tool's bare name stands for. */
const SURFACES = new Map<string, readonly string[]>([
  ["Bash", ["bash"]],
  ["Read", READING_TOOLS],
  ["Grep", ["grep"]],
  ["Glob", ["find"]],
  ["LS", ["ls"]],
  ["Edit", EDITING_TOOLS],
  ["Write", ["write"]],
  ["WebFetch", ["webfetch"]],
  ["Agent", ["task"]],
  ["Task", ["task"]],
  ["Skill", ["skill"]],
]);
const UNASKED_TOOLS = ["AskUserQuestion", "EnterPlanMode", "TodoWrite", "ToolSearch"].concat(
  ["Create", "Get", "List", "Output", "Stop", "Update"].map((verb) => `Task${verb}`),
);
const IGNORED_PATH_RULES = new Map([
  ["Write", "Edit"],
  ["MultiEdit", "Edit"],
  ["NotebookEdit", "Edit"],
  ["Glob", "Read"],
  ["Grep", "Read"],
]);
/** What an allow with a wildcard never covers in Claude Code. */
const NEVER_BY_PREFIX = {
  wrappers: ["watch *", "setsid *", "ionice *", "flock *"],
  find: ["find *-exec*", "find *-delete*"],
};

interface ClaudeRule {
  readonly tool: string;
  readonly spec: string | undefined;
  readonly action: Action;
  readonly native: NativeRule;
}

const surfacesOf = (tool: string): readonly string[] => SURFACES.get(tool) ?? [surfaceOf(tool, "claude")];

class ClaudeImporter {
  readonly draft = new Draft();
  /** Allows that are followed by exceptions, which must not cancel any other allow. */
  private readonly excepted: { readonly depth: number; readonly rules: DraftRule[] }[] = [];

  constructor(
    private readonly source: RuleSource,
    private readonly settingsBase: string,
  ) {}

  read(permissions: Tree | undefined): void {
    const defaults = this.defaults(childOf(permissions, "defaultMode"));
    const folders = childrenOf(childOf(permissions, "additionalDirectories"), "list").flatMap((item) =>
      this.folder(item, defaults),
    );
    const [allows = [], asks = [], denies = []] = (["allow", "ask", "deny"] as const).map((action) =>
      childrenOf(childOf(permissions, action), "list").flatMap((item) => this.item(item, action)),
    );
    const allowsAll = ({ surface }: DraftRule): boolean =>
      defaults.some((rule) => rule.action === "allow" && matches(rule.surface, surface));
    const excepted = this.excepted
      .sort((a, b) => a.depth - b.depth)
      .flatMap(({ rules }) => rules.filter((rule) => rule.action === "allow" || !allowsAll(rule)));
    const bypasses = defaults[0]?.action === "allow";
    this.draft.rules.push(...defaults, ...excepted, ...folders, ...(bypasses ? allows : guardPrefixes(allows)));
    if (!bypasses) guardRedirections(this.draft, this.source);
    this.draft.rules.push(...asks, ...denies);
    const mode = childOf(permissions, "defaultMode")?.value;
    if (mode === "dontAsk") {
      for (const [index, rule] of this.draft.rules.entries()) {
        if (rule.action === "ask") this.draft.rules[index] = { ...rule, action: "deny" };
      }
    }
    if (mode === "plan")
      this.draft.rules.push(...EDITING_TOOLS.map((tool) => catchAllRule(tool, "deny", "defaultMode: plan")));
    for (const { key, source } of childrenOf(permissions, "map")) {
      if (/^(?:allow|ask|deny|defaultMode|additionalDirectories)$/.test(key)) continue;
      this.draft.report("dropped", { text: key, line: source.line }, "pdp has no such setting");
    }
  }

  private defaults(setting: Tree | undefined): DraftRule[] {
    const mode = asString(setting?.value) ?? "default";
    const native = setting && { text: `defaultMode: ${mode}`, line: setting.source.line };
    if (mode === "bypassPermissions") return [{ ...catchAllRule("*", "allow"), native }];
    if (!["default", "acceptEdits", "dontAsk", "plan"].includes(mode)) {
      this.draft.report("narrowed", native, "pdp has no such mode, so what no rule allows asks");
    }
    const unasked = [...READING_TOOLS, "task", ...UNASKED_TOOLS.flatMap(surfacesOf)];
    return [
      mode === "dontAsk" ? { ...catchAllRule("*", "deny"), native } : catchAllRule("*", "ask"),
      ...unasked.map((surface) => catchAllRule(surface, "allow", "Claude Code's default")),
      ...(mode === "acceptEdits" ? rulesOn(EDITING_TOOLS, ["*"], { action: "allow", native }) : []),
    ];
  }

  private folder({ value, source }: Tree, defaults: readonly DraftRule[]): DraftRule[] {
    if (typeof value !== "string") throw new PdpError("a folder must be a string", source);
    const native = { text: `additionalDirectories: ${value}`, line: source.line };
    const folder = value.replace(/[\\/]+$/, "");
    if (hasWildcard(folder) || !/^(?:[/~]|[a-z]:)/i.test(value)) {
      this.draft.report("dropped", native, "allow it under external_directory by its absolute path");
      return [];
    }
    const editable = defaults.some(({ surface }) => surface === "edit");
    const surfaces = ["external_directory_read", ...(editable ? ["external_directory_write"] : [])];
    return rulesOn(surfaces, [`${folder}/*`], { action: "allow", native });
  }

  private item({ value, source }: Tree, action: Action): DraftRule[] {
    if (typeof value !== "string") throw new PdpError("a rule must be a string", source);
    const native = { text: value, line: source.line };
    const [, tool, spec] = /^\s*([^\s()]+)(?:\((.*)\))?\s*$/s.exec(value) ?? [];
    if (tool === undefined) {
      if (action !== "allow") throw new PdpError(`"${value}" is not of the form Tool or Tool(pattern)`, source);
      return this.drop(native, "it is not of the form Tool or Tool(pattern)");
    }
    const isWhole = spec === "" || (spec === "*" && tool !== "Read" && tool !== "Edit");
    const rule = { tool, spec: isWhole ? undefined : spec, action, native };
    if (tool.startsWith("mcp__")) return this.mcp(rule);
    if (hasWildcard(tool)) return this.toolGlob(rule);
    return rule.spec === undefined ? this.wholeTool(rule) : this.specified(rule, rule.spec);
  }

  private wholeTool({ tool, action, native }: ClaudeRule): DraftRule[] {
    const isOwn = SURFACES.has(tool) || surfaceOf(tool, "claude").toLowerCase() === tool.toLowerCase();
    // pdp judges some tools as another, such as Monitor as bash. An allow for the one must not become an allow for the
    // other.
    if (!isOwn && action === "allow") return this.drop(native, `pdp judges ${tool} by the ${surfacesOf(tool)} rules`);
    const outside = tool === "Read" && action === "allow" ? ["external_directory_read"] : [];
    return rulesOn([...(isOwn ? surfacesOf(tool) : [tool]), ...outside], ["*"], { action, native });
  }

  private specified(rule: ClaudeRule, spec: string): DraftRule[] {
    const { tool, action, native } = rule;
    if (tool === "Cd") return this.drop(native, "it governs the user's /cd command, which is no tool call");
    // Only a deny or an ask can name a parameter, so in an allow the same text is an ordinary pattern.
    const parameter = action === "allow" ? undefined : parameterOf(tool, spec);
    if (parameter) return parameter.isSubject ? this.bySubject(rule, parameter.value) : this.untestable(rule, spec);
    return this.bySubject(rule, spec);
  }

  /** A rule on the tool's command, path, domain or name. */
  private bySubject(rule: ClaudeRule, spec: string): DraftRule[] {
    const { tool, action, native } = rule;
    if (tool === "Read" || tool === "Edit") return this.path(rule, spec);
    const standIn = IGNORED_PATH_RULES.get(tool);
    if (standIn) {
      const why = `Claude Code never applies a path on ${tool}`;
      const kept = this.draft.widenOrDrop(action, native, why, `it is read as ${standIn}(${spec})`);
      return kept ? this.path({ ...rule, tool: standIn }, spec) : [];
    }
    if (tool === "WebFetch" && spec.startsWith("domain:")) return this.domain(rule, spec.slice("domain:".length));
    return ["Bash", "Agent", "Task", "Skill"].includes(tool) ? this.named(rule, spec) : this.untestable(rule, spec);
  }

  private untestable(rule: ClaudeRule, spec: string): DraftRule[] {
    const { tool, action, native } = rule;
    const kept = this.draft.widenOrDrop(action, native, `pdp cannot test "${spec}"`, `it holds for all of ${tool}`);
    return kept ? this.wholeTool(rule) : [];
  }

  private named({ tool, action, native }: ClaudeRule, spec: string): DraftRule[] {
    const pattern = spec
      .trim()
      .replace(/ *:\*$/, " *")
      .replace(/\\([()])/g, "$1");
    const why = "its ? or \\* would be a wildcard in pdp";
    if (/\?|\\\*/.test(pattern) && !this.draft.widenOrDrop(action, native, why, "it is kept as one")) return [];
    const rule = { pattern: pattern.replaceAll("\\*", "?"), action, native };
    return tool === "Bash" ? commandRules(this.draft, rule) : rulesOn(surfacesOf(tool), [rule.pattern], rule);
  }

  private domain({ action, native }: ClaudeRule, host: string): DraftRule[] {
    const rules = domainRules(this.draft, host, action, native);
    if (rules.every((rule) => rule.action === action)) return rules;
    this.excepted.push({ depth: 0, rules });
    return [];
  }

  private path({ tool, action, native }: ClaudeRule, spec: string): DraftRule[] {
    if (spec.startsWith("!")) return this.drop(native, "an exception to other rules has to be written by hand");
    const { patterns, except, absolute, inexact } = pathPatterns(spec, action, this.settingsBase);
    if (inexact) {
      this.draft.report(action !== "allow" ? "widened" : patterns.length > 0 ? "narrowed" : "dropped", native, inexact);
    }
    if (action !== "allow") {
      const surfaces =
        tool === "Edit" ? ["path_write"] : action === "ask" ? ["path_read"] : ["path_read", "path_write"];
      return rulesOn(surfaces, patterns, { action, native });
    }
    const outside = absolute ? [tool === "Edit" ? "external_directory_write" : "external_directory_read"] : [];
    // Reading in the project is allowed already, so such a rule needs no exceptions.
    if (tool === "Read" && !absolute) return rulesOn(["read"], patterns, { action, native });
    const surfaces = tool === "Edit" ? [...EDITING_TOOLS, ...outside] : outside;
    const allows = rulesOn(surfaces, patterns, { action, native });
    if (except.length === 0) return allows;
    const exceptions = rulesOn(surfaces, except, { action: "ask", comment: "but not in the folders below" });
    this.excepted.push({ depth: patterns[0]?.split("/").length ?? 0, rules: [...allows, ...exceptions] });
    return [];
  }

  private mcp(rule: ClaudeRule): DraftRule[] {
    const { action, native, spec } = rule;
    const [server = "", ...rest] = rule.tool.slice("mcp__".length).split("__");
    if (action === "allow" && hasWildcard(server)) return this.drop(native, "Claude Code ignores it too");
    if (spec && !this.draft.widenOrDrop(action, native, `pdp cannot test "${spec}"`, "it holds for every call"))
      return [];
    const pattern = rest.length === 0 && hasWildcard(server) ? server : `${server}:${rest.join("__") || "*"}`;
    return rulesOn(["mcp"], [pattern], { action, native });
  }

  private toolGlob({ tool, action, native }: ClaudeRule): DraftRule[] {
    if (action === "allow") return this.drop(native, "Claude Code ignores it too");
    const known = [...SURFACES].filter(([name]) => matches(tool, name)).flatMap(([, surfaces]) => surfaces);
    const mcp =
      tool !== "*" && tool.startsWith("*") ? rulesOn(["mcp"], [tool.replace("__", ":")], { action, native }) : [];
    const everyServer = matches(tool, "mcp__") ? ["mcp"] : [];
    return [...mcp, ...rulesOn([tool, ...known, ...everyServer], ["*"], { action, native })];
  }

  private drop(native: NativeRule, why: string): DraftRule[] {
    this.draft.report("dropped", native, why);
    return [];
  }
}

/** Puts what no prefix allows after the allows with a wildcard, and before the exact ones. */
function guardPrefixes(allows: readonly DraftRule[]): readonly DraftRule[] {
  const prefixes = allows.filter(({ surface, pattern }) => surface === "bash" && hasWildcard(pattern));
  if (prefixes.length === 0 || prefixes.some(({ pattern }) => pattern === "*")) return allows;
  const allowsFind = prefixes.some(({ pattern }) => pattern.startsWith("find") || covers(pattern, "find *"));
  const guarded = [...NEVER_BY_PREFIX.wrappers, ...(allowsFind ? NEVER_BY_PREFIX.find : [])];
  const guards = rulesOn(["bash"], guarded, { action: "ask", comment: "no prefix allows this in Claude Code" });
  return [...prefixes, ...guards, ...allows.filter((rule) => !prefixes.includes(rule))];
}

/** Claude Code's settings, in whose `permissions` deny beats ask and ask beats allow. */
function readSettings(source: RuleSource): Draft {
  const settings = jsonTree(source.text, source.file);
  const settingsBase = source.location === `${source.home}/.claude/settings.json` ? "~/.claude/" : "";
  const importer = new ClaudeImporter(source, settingsBase);
  const { draft } = importer;
  importer.read(childOf(settings, "permissions"));
  draft.rules.push(...sandboxRules(draft, childOf(settings, "sandbox"), settingsBase));
  draft.reportUnread(settings, /^(?:permissions|sandbox)$/);
  draft.report(
    "note",
    undefined,
    "commands that Claude Code passes as read-only, such as ls, ask until a rule allows them",
  );
  return draft;
}

export const ruleImporter: RuleImporter = {
  files: { user: ["settings.json"], project: [".claude/settings.json"], local: [".claude/settings.local.json"] },
  recognises({ text, file, location, syntax }) {
    if (syntax !== "json") return undefined;
    const settings = jsonTree(text, file);
    const permissions = childOf(settings, "permissions");
    // Another host keeps a list under the same key.
    if (permissions) return permissions.kind === "list" ? undefined : "certain";
    if (childOf(settings, "permission")) return undefined;
    return childOf(settings, "sandbox") || location.includes(".claude/") ? "certain" : undefined;
  },
  read: readSettings,
};
