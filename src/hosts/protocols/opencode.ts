import { asObject, isObject } from "../../util/json";
import { folderFrom, optionalString } from "../fields";
import type { Host } from "../host";
import { toCall } from "../tools";
import { toolNameOf } from "./common";

/** The payload is the two arguments of `tool.execute.before`, and the plugin's `directory`. */
export const opencode: Host = {
  name: "opencode",
  recognises: (payload) => !("tool" in payload) && isObject(payload.input) && isObject(payload.output),
  read(payload, defaults) {
    const input = asObject(payload.input);
    const cwd = folderFrom(defaults.cwd, optionalString(payload, "directory") ?? optionalString(payload, "cwd"));
    return {
      call: toCall(toolNameOf(input), asObject(payload.output).args, { host: "opencode", cwd }),
      session: optionalString(input, "sessionID"),
      canAsk: false,
    };
  },
};
