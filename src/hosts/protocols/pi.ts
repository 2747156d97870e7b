import { asObject, isObject, type JsonObject } from "../../util/json";
import { folderFrom, optionalString } from "../fields";
import type { Host } from "../host";
import { toCall } from "../tools";
import { toolNameOf } from "./common";

const eventOf = (payload: JsonObject): JsonObject => (isObject(payload.event) ? payload.event : payload);

/** The payload is the two arguments of a `tool_call` handler, `event` and `ctx`, or the event alone. */
export const pi: Host = {
  name: "pi",
  recognises: (payload) => isObject(payload.event) || payload.type === "tool_call",
  read(payload, defaults) {
    const event = eventOf(payload);
    const context = asObject(payload.ctx);
    const cwd = folderFrom(defaults.cwd, optionalString(context, "cwd"));
    return {
      call: toCall(toolNameOf(event), event.input, { host: "pi", cwd }),
      session: optionalString(context, "sessionId"),
      canAsk: context.hasUI === true,
    };
  },
};
