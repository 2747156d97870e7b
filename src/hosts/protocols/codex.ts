import { optionalString } from "../fields";
import type { HookHost } from "../host";
import { callOf, enteredFromProject, hookSpecificOutput, isPermissionRequest, sessionOf } from "./common";

export const codex: HookHost = {
  name: "codex",
  recognises: (payload) => "turn_id" in payload,
  read(payload, defaults) {
    // Codex starts its hooks in the folder it was launched from.
    const project = optionalString(payload, "workspace_cwd") ?? defaults.process?.cwd;
    return {
      call: enteredFromProject(callOf(payload, defaults, { host: "codex", project })),
      session: sessionOf(payload),
      canAsk: isPermissionRequest(payload),
    };
  },
  // Before a tool, Codex counts an allow as a failed hook.
  encode: (action, message, payload) =>
    action === "allow" && !isPermissionRequest(payload) ? {} : hookSpecificOutput(action, message, payload),
};
