import { forPowerShell, forShell } from "../shared/install/command";
import { allHooksDisabled, type SettingsInstaller, TIMEOUT_SECONDS } from "../shared/install/settings";

export const installer: SettingsInstaller = {
  kind: "settings",
  rejects: ["a byte order mark", "comments", "trailing commas"],
  files: ["hooks/pdp.json", "settings.json", "copilot/settings.json", "copilot/settings.local.json"],
  managedFile: "policy.d/pdp.json",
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
  probePayload: ({ command, cwd }) => ({
    sessionId: "pdp-doctor",
    timestamp: 0,
    cwd,
    toolName: "bash",
    toolArgs: { command },
  }),
  decision: (reply) => reply.permissionDecision,
  switchedOff: allHooksDisabled,
  nextSteps: (project) =>
    `Restart Copilot CLI${project ? ", and trust the folder: it skips the hooks of one it does not trust" : ""}.`,
};
