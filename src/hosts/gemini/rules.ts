import { parse, TomlError } from "smol-toml";
import { PdpError } from "../../model/errors";
import { type Action, STRICTNESS } from "../../model/policy";
import { hasWildcard, matches } from "../../policy/match/wildcard";
import { asObject, asString, asStrings, type JsonObject } from "../../util/json";
import { commandRules, guardRedirections } from "../shared/rules/commands";
import { catchAllRule, Draft, type DraftRule, type NativeRule, READING_TOOLS, rulesOn } from "../shared/rules/draft";
import type { RuleImporter, RuleSource } from "../shared/rules/importer";
import { surfaceOf as sharedSurface } from "../tools";
import { translateRegex } from "./regex";

const DECISIONS = new Map<unknown, Action>([
  ["allow", "allow"],
  ["ask_user", "ask"],
  ["deny", "deny"],
]);
const SHELL = "run_shell_command";
const TOOLS = [SHELL, "read_file", "write_file", "replace", "list_directory", "glob", "grep_search", "web_fetch"];
const UNDERSTOOD =
  /^(?:toolName|mcpName|subagent|commandPrefix|commandRegex|decision|priority|name|description|deny_?[mM]essage|allow_?[rR]edirection|allow_?[cC]ommand_?[sS]ubstitution)$/;
const COMMAND_ARGUMENT = /^"command":"(?!.*")/;

interface GeminiRule {
  readonly fields: JsonObject;
  readonly action: Action;
  readonly priority: number;
  readonly native: NativeRule;
}

/** `read_many_files` keeps its own name, so that its rules cannot override those of `read_file`. */
const surfaceOf = (tool: string): string => (tool === "read_many_files" ? tool : sharedSurface(tool, "gemini"));

function readToml(text: string, file: string): JsonObject {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n", 1).join().replace("Invalid TOML document: ", "");
    throw new PdpError(cause, { file, line: error.line, column: error.column });
  }
}

function readRules(draft: Draft, text: string, file: string): GeminiRule[] {
  const { rule: tables = [], ...others } = readToml(text, file);
  for (const key of Object.keys(others)) draft.report("dropped", undefined, `"${key}" holds no rules`);
  const lines = text.split("\n").flatMap((line, index) => (/^\s*\[\[\s*rule\s*]]/.test(line) ? [index + 1] : []));
  return [tables].flat().map((table, index) => {
    const line = lines[index] ?? 1;
    const fields = asObject(table);
    const { decision, priority = 0, mcpName, toolName, commandPrefix, commandRegex, argsPattern } = fields;
    const action = DECISIONS.get(decision);
    const source = { file, line, column: 1 };
    if (!action) throw new PdpError('"decision" must be "allow", "ask_user" or "deny"', source);
    if (typeof priority !== "number") throw new PdpError('"priority" must be a number', source);
    for (const [key, given] of Object.entries({ mcpName, toolName, commandPrefix, commandRegex, argsPattern })) {
      if (given === undefined || asStrings(given).length === [given].flat().length) continue;
      throw new PdpError(`"${key}" must be text`, source);
    }
    const subject = [mcpName, commandPrefix ?? commandRegex ?? toolName, argsPattern].flatMap(asStrings).join(", ");
    const native = { text: `${subject}: ${decision}, priority ${priority}`, line };
    if (fields.priority === undefined) draft.report("note", native, "it has no priority, so it ranks lowest");
    return { fields, action, priority, native };
  });
}

/** `argsPattern` is a regular expression on the command when it starts with that argument. */
const commandRegexOf = ({ commandRegex, argsPattern }: JsonObject): string | undefined =>
  asString(commandRegex) ??
  (COMMAND_ARGUMENT.test(asString(argsPattern) ?? "") ? String(argsPattern).replace(COMMAND_ARGUMENT, "") : undefined);

/** The fields that limit a rule in a way that pdp cannot test. */
function conditionsOf({ fields }: GeminiRule): string[] {
  return Object.keys(fields).filter((key) => {
    if (key === "modes") return !asStrings(fields.modes).includes("default");
    if (key === "argsPattern") return fields.commandRegex !== undefined || commandRegexOf(fields) === undefined;
    return !UNDERSTOOD.test(key);
  });
}

function shellRules(draft: Draft, { fields, action, native }: GeminiRule): DraftRule[] {
  const regex = commandRegexOf(fields);
  if (fields.commandPrefix !== undefined) {
    return asStrings(fields.commandPrefix).flatMap((prefix) => {
      const widened = hasWildcard(prefix);
      const why = `the * or ? in "${prefix}" would be a wildcard in pdp`;
      if (widened && !draft.widenOrDrop(action, native, why, "it is kept as one")) return [];
      return commandRules(draft, { pattern: `${prefix.trim()} *`, action, native, widened });
    });
  }
  if (regex === undefined) return rulesOn(["bash"], ["*"], { action, native });
  const { patterns, exact } = translateRegex(regex, action);
  if (!exact || patterns.length === 0) {
    const change = patterns.length === 0 ? "dropped" : action === "allow" ? "narrowed" : "widened";
    draft.report(change, native, "wildcards cannot say exactly what this regular expression does");
  }
  return patterns.flatMap((pattern) => commandRules(draft, { pattern, action, native, widened: !exact }));
}

function toolRules(draft: Draft, rule: GeminiRule, tool: string): DraftRule[] {
  const { fields, action, native } = rule;
  const server = asString(fields.mcpName);
  const isAboutCommands = fields.commandPrefix !== undefined || commandRegexOf(fields) !== undefined;
  if (server !== undefined) return rulesOn(["mcp"], [`${server}:${tool}`], { action, native });
  if (isAboutCommands || tool === SHELL) {
    if (matches(tool, SHELL)) return shellRules(draft, rule);
    const kept = draft.widenOrDrop(action, native, `pdp sees no command in ${tool}`, "it holds for every call");
    return kept ? rulesOn([tool], ["*"], { action, native, widened: true }) : [];
  }
  if (tool.startsWith("mcp_")) return rulesOn(["mcp"], [mcpPattern(tool.slice("mcp_".length))], { action, native });
  if (tool === "*") return [{ ...catchAllRule(tool, action), native }];
  if (hasWildcard(tool)) {
    if (!draft.widenOrDrop(action, native, "Gemini takes no such wildcard", "it is applied")) return [];
    const known = TOOLS.filter((name) => matches(tool, name)).map(surfaceOf);
    return rulesOn([tool, ...known], ["*"], { action, native, widened: true });
  }
  // Any name that is no tool's may be a subagent's.
  const subagent = surfaceOf(tool) === tool ? rulesOn(["task"], [tool], { action, native }) : [];
  return [...rulesOn([surfaceOf(tool)], ["*"], { action, native }), ...subagent];
}

/** Gemini takes the server's name to end at the first `_`. */
const mcpPattern = (name: string): string => name.replace("_", ":");

function convert(draft: Draft, rule: GeminiRule): DraftRule[] {
  const { fields, action, native } = rule;
  const conditions = conditionsOf(rule);
  const namesNoTool = [fields.toolName, fields.mcpName, fields.commandPrefix, fields.commandRegex].every((one) => !one);
  if (namesNoTool && !draft.widenOrDrop(action, native, "it names no tool", "it holds for all")) return [];
  const why = `pdp cannot test ${conditions.join(" or ")}`;
  if (conditions.length > 0 && !draft.widenOrDrop(action, native, why, "it holds regardless")) return [];
  if (fields.modes && conditions.length === 0)
    draft.report("note", native, "pdp has no modes: it is taken as in default");
  const reason = asString(fields.denyMessage ?? fields.deny_message);
  return asStrings(fields.toolName || "*")
    .flatMap((tool) => toolRules(draft, rule, tool))
    .map((made) => ({ ...made, reason, widened: made.widened || namesNoTool || conditions.length > 0 }));
}

/** Gemini CLI's policy files, in which the highest priority wins. A tie goes to the stricter rule. */
function readPolicy(source: RuleSource): Draft {
  const { text, file } = source;
  const draft = new Draft();
  const ranked = readRules(draft, text, file)
    .sort((a, b) => a.priority - b.priority || STRICTNESS[a.action] - STRICTNESS[b.action])
    .map((rule) => ({ agent: asString(rule.fields.subagent), rules: convert(draft, rule), fields: rule.fields }));
  const unasked = [...READING_TOOLS, surfaceOf("google_web_search")];
  draft.rules.push(
    catchAllRule("*", "ask"),
    ...unasked.map((surface) => catchAllRule(surface, "allow", "Gemini's default")),
    ...ranked.flatMap(({ agent, rules }) => (agent === undefined ? rules : [])),
  );
  for (const [first, { agent }] of ranked.entries()) {
    if (agent === undefined || draft.agents.has(agent)) continue;
    // Shared rules that outrank the subagent's are said again after them.
    const outranking = ranked.slice(first).filter((other) => other.agent === undefined || other.agent === agent);
    draft.agents.set(
      agent,
      outranking.flatMap(({ rules }) => rules),
    );
  }
  const allowsEverything = draft.rules.some(({ surface, action }) => surface === "*" && action === "allow");
  const redirects = ranked.every(
    ({ rules, fields }) =>
      (fields.allowRedirection ?? fields.allow_redirection) === true ||
      !rules.some(({ surface, action }) => surface === "bash" && action === "allow"),
  );
  if (!redirects && !allowsEverything) guardRedirections(draft, source);
  return draft;
}

export const ruleImporter: RuleImporter = {
  files: { user: ["policies/*.toml"] },
  recognises: ({ text, file, syntax }) =>
    syntax === "other" && (file.endsWith(".toml") || /^\s*\[\[\s*rule\s*]]/m.test(text)) ? "certain" : undefined,
  read: readPolicy,
};
