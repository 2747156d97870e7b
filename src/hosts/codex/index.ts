import { optionalString } from "../fields";
import type { HookHost } from "../host";
import { callOf, hookSpecificOutput, isPermissionRequest, sessionOf } from "../shared/payload";
import { BASH_OR_ZSH } from "../shared/shells";
import { tools } from "./tools";

export const codex: HookHost = {
  name: "codex",
  title: "Codex",
  recognises: (payload) => "turn_id" in payload,
  read(payload, defaults) {
    // Codex starts its hooks in the folder it was launched from.
    const project = optionalString(payload, "workspace_cwd") ?? defaults.process?.cwd;
    return {
      call: callOf(payload, defaults, { project }),
      session: sessionOf(payload),
      canAsk: isPermissionRequest(payload),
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
    system: { linux: "codex", elsewhere: "OpenAI/Codex" },
    hookFiles: ["hooks.json", "config.toml"],
  },
  importsRules: true,
};
