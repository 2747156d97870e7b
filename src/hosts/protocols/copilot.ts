import type { HookHost } from "../host";
import { callOf, hookSpecificOutput, sessionOf, variable } from "./common";

export const copilot: HookHost = {
  name: "copilot",
  recognises: (payload) =>
    "toolName" in payload ||
    ("timestamp" in payload &&
      "tool_name" in payload &&
      payload.hook_event_name !== "BeforeTool" &&
      !("transcript_path" in payload || "turn_id" in payload)),
  read: (payload, defaults) => ({
    call: callOf(payload, defaults, { host: "copilot", project: variable(defaults, "COPILOT_PROJECT_DIR") }),
    session: sessionOf(payload),
    canAsk: true,
  }),
  dropsStderr: true,
  // Each spelling of the event has its own reply, and ignores the other's.
  encode: (action, message, payload) =>
    "toolName" in payload
      ? { permissionDecision: action, permissionDecisionReason: message }
      : hookSpecificOutput(action, message, payload),
};
