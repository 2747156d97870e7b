import { asObject, asStrings, type JsonObject } from "../../util/json";
import type { HookHostName } from "../host";
import { forPowerShell, forShell, type HookOptions, hookArguments, OR_BLOCK } from "./command";

const TIMEOUT_SECONDS = 10;

/** A tool call that `pdp doctor` sends. */
export interface Probe {
  readonly command: string;
  readonly cwd: string;
}

/** What people save in a JSON file that is not JSON. */
export type Laxity = "a byte order mark" | "comments" | "trailing commas";

/** A host that runs a command named in a JSON settings file. */
export interface SettingsHost {
  readonly title: string;
  /** In the host's folder; `pdp install` writes the first, and the host reads them all. */
  readonly files: readonly [string, ...string[]];
  /** Entries stand in groups, each with a matcher. */
  readonly grouped: boolean;
  /** What the host was seen not to read. All but Gemini then skip the file's hooks without a word. */
  readonly rejects: readonly Laxity[];
  /** Top-level keys that the file must have. */
  readonly required?: JsonObject;
  /** The host has a way to skip its own prompt. */
  readonly grants: boolean;
  /** The entry's key that makes a failed hook block. */
  readonly failClosed?: string;
  events(options: HookOptions): readonly [string, ...string[]];
  /** Flags that the hook takes for one event only. */
  readonly eventFlags?: Readonly<Record<string, readonly string[]>>;
  /** A key whose value is undefined must be absent. */
  entry(argv: readonly string[], blocks: boolean, windows: boolean): JsonObject;
  payload(probe: Probe): JsonObject;
  decision(reply: JsonObject): unknown;
  /** The setting, if any, by which this file stops pdp's hook from running. */
  switchedOff?(settings: JsonObject): string | undefined;
  /** What the user has still to do. */
  remaining(project: boolean): string;
}

const claudeEntry = (command: string, blocks: boolean): JsonObject => ({
  type: "command",
  command,
  timeout: TIMEOUT_SECONDS,
  onFailure: blocks ? "block" : undefined,
  async: undefined,
});

const claudePayload = ({ command, cwd }: Probe): JsonObject => ({
  session_id: "pdp-doctor",
  transcript_path: "",
  cwd,
  hook_event_name: "PreToolUse",
  tool_name: "Bash",
  tool_input: { command },
});

const claudeDecision = (reply: JsonObject): unknown => asObject(reply.hookSpecificOutput).permissionDecision;
const native = (argv: readonly string[], windows: boolean): string => (windows ? forPowerShell(argv) : forShell(argv));
const disablesAll = (settings: JsonObject): string | undefined =>
  settings.disableAllHooks === true ? '"disableAllHooks" is true' : undefined;

export const SETTINGS_HOSTS = {
  claude: {
    title: "Claude Code",
    files: ["settings.json", "settings.local.json", "managed-settings.json"],
    rejects: ["comments", "trailing commas"],
    grouped: true,
    grants: true,
    failClosed: "onFailure",
    events: () => ["PreToolUse"],
    // On Windows too its hooks run in bash.
    entry: (argv, blocks) => claudeEntry(forShell(argv), blocks),
    payload: claudePayload,
    decision: claudeDecision,
    switchedOff: disablesAll,
    remaining: (project) =>
      project
        ? "Start Claude Code in the project's own folder: from below it, it skips this file."
        : "Restart Claude Code.",
  },
  codex: {
    title: "Codex",
    rejects: ["a byte order mark", "comments", "trailing commas"],
    files: ["hooks.json"],
    grouped: true,
    grants: true,
    failClosed: "onFailure",
    events: ({ grant }) => (grant ? ["PreToolUse", "PermissionRequest"] : ["PreToolUse"]),
    entry: (argv, blocks, windows) => claudeEntry(native(argv, windows), blocks),
    payload: (probe) => ({ ...claudePayload(probe), turn_id: "pdp-doctor" }),
    decision: claudeDecision,
    remaining: (project) =>
      `Start Codex${project ? ", trust the project," : ""} and trust the hook with /hooks. Until then Codex skips it silently.`,
  },
  gemini: {
    title: "Gemini CLI",
    rejects: ["a byte order mark", "trailing commas"],
    files: ["settings.json"],
    grouped: true,
    grants: false,
    events: () => ["BeforeTool"],
    entry: (argv, blocks, windows) => ({
      name: "pdp",
      type: "command",
      // Gemini has no fail-closed option, and Node exits 1, which lets the call run, when its script is gone.
      command: native(argv, windows) + (blocks && !windows ? OR_BLOCK : ""),
      timeout: TIMEOUT_SECONDS * 1000,
    }),
    payload: (probe) => ({ ...claudePayload(probe), hook_event_name: "BeforeTool", tool_name: "run_shell_command" }),
    decision: (reply) => reply.decision,
    switchedOff(settings) {
      const { enabled, disabled } = asObject(settings.hooksConfig);
      if (enabled === false) return '"hooksConfig.enabled" is false';
      return asStrings(disabled).includes("pdp") ? '"hooksConfig.disabled" lists pdp' : undefined;
    },
    remaining: () => "Restart Gemini CLI, and trust the folder you work in: it runs no hooks in one it does not trust.",
  },
  copilot: {
    title: "Copilot CLI",
    rejects: ["a byte order mark", "comments", "trailing commas"],
    files: ["hooks/pdp.json", "settings.json", "copilot/settings.json", "copilot/settings.local.json"],
    grouped: false,
    required: { version: 1 },
    grants: true,
    events: () => ["preToolUse"],
    entry: (argv) => ({
      type: "command",
      bash: forShell(argv),
      powershell: forPowerShell(argv),
      timeoutSec: TIMEOUT_SECONDS,
      matcher: undefined,
    }),
    payload: ({ command, cwd }) => ({
      sessionId: "pdp-doctor",
      timestamp: 0,
      cwd,
      toolName: "bash",
      toolArgs: { command },
    }),
    decision: (reply) => reply.permissionDecision,
    switchedOff: disablesAll,
    remaining: (project) =>
      `Restart Copilot CLI${project ? ", and trust the folder: it skips the hooks of one it does not trust" : ""}.`,
  },
  cursor: {
    title: "Cursor",
    rejects: [],
    files: ["hooks.json"],
    grouped: false,
    required: { version: 1 },
    grants: false,
    failClosed: "failClosed",
    events: () => ["preToolUse", "beforeShellExecution", "beforeMCPExecution", "beforeReadFile"],
    eventFlags: { preToolUse: ["--paired"] },
    entry: (argv, blocks, windows) => ({
      command: native(argv, windows),
      timeout: TIMEOUT_SECONDS,
      failClosed: blocks || undefined,
      matcher: undefined,
    }),
    payload: ({ command, cwd }) => ({
      hook_event_name: "preToolUse",
      conversation_id: "pdp-doctor",
      cursor_version: "0",
      workspace_roots: [cwd],
      cwd,
      tool_name: "Shell",
      tool_input: { command, cwd },
    }),
    decision: (reply) => reply.permission,
    remaining: (project) => `Restart Cursor${project ? ", and trust the workspace" : ""}.`,
  },
} as const satisfies Record<HookHostName, SettingsHost>;

/** The entry for each of the host's events. `program` is the words that start pdp. */
export function entriesFor(
  host: SettingsHost,
  program: readonly string[],
  options: HookOptions,
  windows: boolean,
): Map<string, JsonObject> {
  const words = [...program.map((path) => (windows ? path.replaceAll("\\", "/") : path)), ...hookArguments(options)];
  const entry = (event: string): JsonObject =>
    host.entry([...words, ...(host.eventFlags?.[event] ?? [])], !options.observe, windows);
  return new Map(host.events(options).map((event) => [event, entry(event)]));
}
