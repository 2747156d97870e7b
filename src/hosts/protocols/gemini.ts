import { asObject, asString } from "../../util/json";
import type { HookHost } from "../host";
import { callOf, sessionOf, variable } from "./common";

export const gemini: HookHost = {
  name: "gemini",
  recognises: (payload) => payload.hook_event_name === "BeforeTool",
  read(payload, defaults) {
    const context = asObject(payload.mcp_context);
    const tool = asString(context.tool_name);
    return {
      call: callOf(payload, defaults, {
        host: "gemini",
        project: variable(defaults, "GEMINI_PROJECT_DIR"),
        mcp: tool === undefined ? undefined : { server: asString(context.server_name), tool },
      }),
      session: sessionOf(payload),
      // An ask hangs a headless run, and the payload does not say whether this is one.
      canAsk: false,
    };
  },
  encode: (action, message) =>
    action === "ask"
      ? { decision: action, reason: message, systemMessage: message }
      : { decision: action, reason: message },
};
