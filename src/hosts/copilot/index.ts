import type { HookHost } from "../host";
import { callOf, hookSpecificOutput, sessionOf } from "../shared/payload";
import { tools } from "./tools";

export const copilot: HookHost = {
  name: "copilot",
  title: "Copilot CLI",
  recognises: (payload) =>
    "toolName" in payload ||
    ("timestamp" in payload &&
      "tool_name" in payload &&
      payload.hook_event_name !== "BeforeTool" &&
      !("transcript_path" in payload || "turn_id" in payload)),
  read: (payload, defaults) => ({
    call: callOf(payload, defaults),
    session: sessionOf(payload),
    canAsk: true,
  }),
  dropsStderr: true,
  // Each spelling of the event has its own reply, and ignores the other's.
  encode: (action, message, payload) =>
    "toolName" in payload
      ? { permissionDecision: action, permissionDecisionReason: message }
      : hookSpecificOutput(action, message, payload),
  projectVariable: "COPILOT_PROJECT_DIR",
  tools,
  // Its own name for the tool tells the shell, but under the `PreToolUse` event either one is reported as `Bash`.
  shells: ({ isWindows, tool }) => [isWindows && !tool?.endsWith("bash") ? "powershell" : "bash"],
  folders: {
    user: { variable: "COPILOT_HOME", fromHome: ".copilot" },
    project: ".github",
    system: { linux: "github-copilot", elsewhere: "GitHubCopilot" },
    hookFiles: ["hooks", "settings.json", "config.json"],
    projectFiles: [".github/copilot/settings.json", ".github/copilot/settings.local.json"],
  },
};
