import { asObject, asString, type JsonObject } from "../../util/json";
import type { CallContext, HookHost } from "../host";
import { callOf, hookSpecificOutput, sessionOf, toolNameOf } from "../shared/payload";
import { usersBashOrZsh } from "../shared/shells";
import { ruleSyntax } from "./rule-syntax";
import { tools } from "./tools";

/** The tool's name holds the server's with its punctuation replaced, letter for letter. */
function mcpOf(payload: JsonObject): CallContext["mcp"] {
  const server = asString(asObject(payload.mcp_server).name);
  if (server === undefined) return undefined;
  const prefix = `mcp__${server.replace(/[^\w-]/g, "_")}__`;
  const name = toolNameOf(payload);
  return name.startsWith(prefix) ? { server, tool: name.slice(prefix.length) } : undefined;
}

export const claude: HookHost = {
  name: "claude",
  title: "Claude Code",
  recognises: (payload) => "hook_event_name" in payload || "tool_name" in payload,
  read: (payload, defaults) => ({
    call: callOf(payload, defaults, { mcp: mcpOf(payload) }),
    session: sessionOf(payload),
    canAsk: true,
  }),
  encode: hookSpecificOutput,
  projectVariable: "CLAUDE_PROJECT_DIR",
  tools,
  // On Windows its Bash tool is Git Bash, and PowerShell is a tool of its own.
  shells: ({ isWindows, env }) => (isWindows ? ["bash"] : usersBashOrZsh(env.CLAUDE_CODE_SHELL || env.SHELL)),
  folders: {
    user: { variable: "CLAUDE_CONFIG_DIR", fromHome: ".claude" },
    project: ".claude",
    system: { linux: "claude-code", elsewhere: "ClaudeCode", inProgramFiles: true },
    hookFiles: ["settings.json", "settings.local.json"],
    workspaceSetting: {
      files: ["settings.json", "settings.local.json"],
      section: "permissions",
      key: "additionalDirectories",
    },
    protectedInAnyProject: ["settings.json", "settings.local.json"],
  },
  importsRules: true,
  hasSandbox: true,
  ruleSyntax,
};
