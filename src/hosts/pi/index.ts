import { asObject, isObject, type JsonObject } from "../../util/json";
import { folderFrom, optionalString } from "../fields";
import type { Host } from "../host";
import { toolNameOf } from "../shared/payload";

const eventOf = (payload: JsonObject): JsonObject => (isObject(payload.event) ? payload.event : payload);

/** The payload is the two arguments of a `tool_call` handler, `event` and `ctx`, or the event alone. */
export const pi: Host = {
  name: "pi",
  title: "Pi",
  recognises: (payload) => isObject(payload.event) || payload.type === "tool_call",
  read(payload, defaults) {
    const event = eventOf(payload);
    const context = asObject(payload.ctx);
    const cwd = folderFrom(defaults.cwd, optionalString(context, "cwd"));
    return {
      call: { tool: toolNameOf(event), input: event.input, cwd },
      session: optionalString(context, "sessionId"),
      canAsk: context.hasUI === true,
    };
  },
  // Its tools have pdp's own names.
  tools: { mappers: {} },
  shells: () => ["bash"],
  folders: {
    user: { variable: "PI_CODING_AGENT_DIR", fromHome: ".pi/agent" },
    project: ".pi",
    hookFiles: ["extensions", "settings.json"],
    policyFile: "extensions/pi-permission-system/config.json",
  },
  importsRules: true,
};
