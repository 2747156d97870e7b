import {
  commandEntry,
  forPlatformShell,
  preToolUseDecision,
  preToolUsePayload,
  type SettingsInstaller,
} from "../shared/install/settings";
import { whyUntrusted } from "./trust";

export const installer: SettingsInstaller = {
  kind: "settings",
  rejects: ["a byte order mark", "comments", "trailing commas"],
  files: ["hooks.json"],
  managedFile: "hooks.json",
  grouped: true,
  grants: true,
  failClosed: "onFailure",
  events: ({ grant }) => (grant ? ["PreToolUse", "PermissionRequest"] : ["PreToolUse"]),
  entry: (argv, blocks, windows) => commandEntry(forPlatformShell(argv, windows), blocks),
  probePayload: (probe) => ({ ...preToolUsePayload(probe), turn_id: "pdp-doctor" }),
  decision: preToolUseDecision,
  whySkipped: whyUntrusted,
  nextSteps: (project) =>
    `Start Codex${project ? ", trust the project," : ""} and trust the hook with /hooks. Until then Codex skips it silently.`,
};
