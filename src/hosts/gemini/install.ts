import { asObject, asStrings } from "../../util/json";
import { OR_BLOCK } from "../shared/install/command";
import {
  forPlatformShell,
  preToolUsePayload,
  type SettingsInstaller,
  TIMEOUT_SECONDS,
} from "../shared/install/settings";

export const installer: SettingsInstaller = {
  kind: "settings",
  rejects: ["a byte order mark", "trailing commas"],
  files: ["settings.json"],
  managedFile: "settings.json",
  grouped: true,
  grants: false,
  events: () => ["BeforeTool"],
  entry: (argv, blocks, windows) => ({
    name: "pdp",
    type: "command",
    // Gemini has no fail-closed option, and Node exits 1, which lets the call run, when its script is gone.
    command: forPlatformShell(argv, windows) + (blocks && !windows ? OR_BLOCK : ""),
    timeout: TIMEOUT_SECONDS * 1000,
  }),
  probePayload: (probe) => ({
    ...preToolUsePayload(probe),
    hook_event_name: "BeforeTool",
    tool_name: "run_shell_command",
  }),
  decision: (reply) => reply.decision,
  switchedOff(settings) {
    const { enabled, disabled } = asObject(settings.hooksConfig);
    if (enabled === false) return '"hooksConfig.enabled" is false';
    return asStrings(disabled).includes("pdp") ? '"hooksConfig.disabled" lists pdp' : undefined;
  },
  nextSteps: () => "Restart Gemini CLI, and trust the folder you work in: it runs no hooks in one it does not trust.",
};
