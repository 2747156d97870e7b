import { asObject } from "../../util/json";
import { editJson, parseJson, printJson } from "../shared/sandbox/json-settings";
import { runtimeSettings } from "../shared/sandbox/runtime";
import type { SandboxTarget } from "../shared/sandbox/target";

export const sandbox: SandboxTarget = {
  title: "Claude Code's sandbox",
  // In a project's settings, `./` is the project. In the user's it would be `~/.claude`.
  file: ".claude/settings.json",
  compile(plan) {
    const { settings, mismatches } = runtimeSettings(plan);
    // Without `failIfUnavailable`, a machine that lacks bubblewrap runs every command unsandboxed.
    return { settings: { sandbox: { enabled: true, failIfUnavailable: true, ...settings } }, mismatches };
  },
  print: printJson,
  parse: parseJson,
  edit: editJson,
  sharedLists: [
    ...["denyRead", "allowRead", "allowWrite", "denyWrite"].map((list) => `sandbox.filesystem.${list}`),
    ...["allowedDomains", "deniedDomains"].map((list) => `sandbox.network.${list}`),
  ],
  switches: ["settings.json", "settings.local.json", "managed-settings.json"],
  isOn(settings) {
    const { enabled } = asObject(settings.sandbox);
    return typeof enabled === "boolean" ? enabled : undefined;
  },
  nextSteps: "Restart Claude Code in the project's own folder.",
};
