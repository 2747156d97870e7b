import { asObject, asString, type JsonObject } from "../../util/json";
import type { HookHost } from "../host";
import type { ToolContext } from "../tools";
import { callOf, hookSpecificOutput, sessionOf, toolNameOf, variable } from "./common";

/** The tool's name holds the server's with its punctuation replaced, letter for letter. */
function mcpOf(payload: JsonObject): ToolContext["mcp"] {
  const server = asString(asObject(payload.mcp_server).name);
  if (server === undefined) return undefined;
  const prefix = `mcp__${server.replace(/[^\w-]/g, "_")}__`;
  const name = toolNameOf(payload);
  return name.startsWith(prefix) ? { server, tool: name.slice(prefix.length) } : undefined;
}

export const claude: HookHost = {
  name: "claude",
  recognises: (payload) => "hook_event_name" in payload || "tool_name" in payload,
  read: (payload, defaults) => ({
    call: callOf(payload, defaults, {
      host: "claude",
      project: variable(defaults, "CLAUDE_PROJECT_DIR"),
      mcp: mcpOf(payload),
    }),
    session: sessionOf(payload),
    canAsk: true,
  }),
  encode: hookSpecificOutput,
};
