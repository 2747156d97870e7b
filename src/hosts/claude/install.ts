import { forShell } from "../shared/install/command";
import {
  allHooksDisabled,
  commandEntry,
  preToolUseDecision,
  preToolUsePayload,
  type SettingsInstaller,
} from "../shared/install/settings";

export const installer: SettingsInstaller = {
  kind: "settings",
  files: ["settings.json", "settings.local.json"],
  managedFile: "managed-settings.json",
  rejects: ["comments", "trailing commas"],
  grouped: true,
  grants: true,
  failClosed: "onFailure",
  events: () => ["PreToolUse"],
  // On Windows a command line runs in Git Bash or, without that, in PowerShell. A program with `args` needs neither.
  entry: (argv, blocks, windows) => ({
    ...commandEntry(windows ? (argv[0] ?? "") : forShell(argv), blocks),
    args: windows ? argv.slice(1) : undefined,
  }),
  probePayload: preToolUsePayload,
  decision: preToolUseDecision,
  switchedOff: allHooksDisabled,
  nextSteps: (project) =>
    project
      ? "Start Claude Code in the project's own folder: from below it, it skips this file."
      : "Restart Claude Code.",
};
