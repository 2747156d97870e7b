import { forPowerShellWithoutOperator, forShell } from "../shared/install/command";
import { type SettingsInstaller, TIMEOUT_SECONDS } from "../shared/install/settings";

export const installer: SettingsInstaller = {
  kind: "settings",
  rejects: [],
  files: ["hooks.json"],
  managedFile: "hooks.json",
  grouped: false,
  required: { version: 1 },
  grants: false,
  failClosed: "failClosed",
  events: () => ["preToolUse", "beforeShellExecution", "beforeMCPExecution", "beforeReadFile"],
  eventFlags: { preToolUse: ["--paired"] },
  entry: (argv, blocks, windows) => ({
    // On Windows, Cursor may put `| &` before the line, after which a second `&` is a syntax error.
    command: windows ? forPowerShellWithoutOperator(argv) : forShell(argv),
    timeout: TIMEOUT_SECONDS,
    failClosed: blocks || undefined,
    matcher: undefined,
  }),
  probePayload: ({ command, cwd }) => ({
    hook_event_name: "preToolUse",
    conversation_id: "pdp-doctor",
    cursor_version: "0",
    workspace_roots: [cwd],
    cwd,
    tool_name: "Shell",
    tool_input: { command, cwd },
  }),
  decision: (reply) => reply.permission,
  nextSteps: (project) => `Restart Cursor${project ? ", and trust the workspace" : ""}.`,
};
