import { asObject } from "../../util/json";
import { optionalString } from "../fields";
import type { HookHost } from "../host";
import { callOf, hookSpecificOutput, isPermissionRequest, sessionOf, toolNameOf } from "../shared/payload";
import { BASH_OR_ZSH } from "../shared/shells";
import { tools } from "./tools";

export const codex: HookHost = {
  name: "codex",
  title: "Codex",
  recognises: (payload) => "turn_id" in payload,
  read(payload, defaults) {
    // Codex starts its hooks in the folder it was launched from.
    const project = optionalString(payload, "workspace_cwd") ?? defaults.process?.cwd;
    // Codex also prompts when a command or a patch is to run outside its sandbox, and it drops the field that says so.
    // Only a justification, which the model may leave out, tells such a prompt from any other.
    const mayLeaveSandbox = isPermissionRequest(payload) && !toolNameOf(payload).startsWith("mcp__");
    const leavesSandbox = mayLeaveSandbox && Boolean(asObject(payload.tool_input).description);
    return {
      call: callOf(payload, defaults, { project, leavesSandbox }),
      session: sessionOf(payload),
      canAsk: isPermissionRequest(payload),
      mayLeaveSandbox,
    };
  },
  // Before a tool, Codex counts an allow as a failed hook.
  encode: (action, message, payload) =>
    action === "allow" && !isPermissionRequest(payload) ? {} : hookSpecificOutput(action, message, payload),
  reportsWorkdirAsCwd: true,
  tools,
  // The model may pick a shell for each command, and the hook is not told which. So `$SHELL` settles nothing.
  shells: ({ isWindows }) => (isWindows ? ["powershell"] : BASH_OR_ZSH),
  folders: {
    user: { variable: "CODEX_HOME", fromHome: ".codex" },
    project: ".codex",
    system: { linux: "codex", elsewhere: "OpenAI/Codex", inEtcOnMac: true },
    hookFiles: ["hooks.json", "config.toml"],
    protectedInAnyProject: ["hooks.json"],
  },
  importsRules: true,
  hasSandbox: true,
};
