/** A rule of the form `Tool(parameter:value)`, which tests one field of the tool's input. */
export interface ParameterRule {
  readonly value: string;
  /** The field is the one that `Tool(value)` tests too, so pdp's rules can see it. */
  readonly isSubject: boolean;
}

const SUBJECT_FIELDS: ReadonlyMap<string, RegExp> = new Map([
  ["Bash", /^command$/],
  ["Agent", /^subagent_type$/],
  ["Task", /^subagent_type$/],
  ["Skill", /^skill$/],
]);
const PATH_FIELD = /^(?:file_path|notebook_path|path)$/;

/**
 * For these tools a colon is also ordinary text, as in `Bash(git:*)` or `Skill(plugin:deploy)`, so only the names of
 * their real fields count. A subagent's field is also told by its `_` or its capital letter.
 */
const AGENT_FIELD = /^(?:description|prompt|model|effort|isolation|name|mode|cwd|resume|\w*[_A-Z]\w*)$/;
const OTHER_FIELDS: ReadonlyMap<string, RegExp> = new Map([
  ["Bash", /^(?:run_in_background|dangerouslyDisableSandbox|timeout|description)$/],
  ["Agent", AGENT_FIELD],
  ["Task", AGENT_FIELD],
  ["Skill", /^args$/],
]);

export function parameterOf(tool: string, spec: string): ParameterRule | undefined {
  // A name of one letter is a Windows drive.
  const [, name, value = ""] = /^\s*([\w-]{2,})\s*:\s*(.*)$/s.exec(spec) ?? [];
  if (name === undefined || (tool === "WebFetch" && name === "domain")) return undefined;
  // `command` is a builtin too, and `:*` is the usual way to write a prefix.
  if (tool === "Bash" && value === "*" && name === "command") return undefined;
  if ((SUBJECT_FIELDS.get(tool) ?? PATH_FIELD).test(name)) return { value, isSubject: true };
  return (OTHER_FIELDS.get(tool)?.test(name) ?? true) ? { value, isSubject: false } : undefined;
}
