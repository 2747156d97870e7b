import { asObject, isObject } from "../../util/json";
import { folderFrom, optionalString } from "../fields";
import type { Host } from "../host";
import { toolNameOf } from "../shared/payload";
import { usersShell } from "../shared/shells";
import { tools } from "./tools";

/** The payload is the two arguments of `tool.execute.before`, and the plugin's `directory`. */
export const opencode: Host = {
  name: "opencode",
  title: "OpenCode",
  recognises: (payload) => !("tool" in payload) && isObject(payload.input) && isObject(payload.output),
  read(payload, defaults) {
    const input = asObject(payload.input);
    const cwd = folderFrom(defaults.cwd, optionalString(payload, "directory") ?? optionalString(payload, "cwd"));
    return {
      call: { tool: toolNameOf(input), input: asObject(payload.output).args, cwd },
      session: optionalString(input, "sessionID"),
      canAsk: false,
    };
  },
  tools,
  shells: usersShell,
  folders: {
    user: { variable: "XDG_CONFIG_HOME", fromHome: ".config", subfolder: "opencode" },
    project: ".opencode",
    system: { linux: "opencode", elsewhere: "opencode" },
    hookFiles: ["plugin", "plugins", "opencode.json", "opencode.jsonc"],
    projectFiles: ["opencode.json", "opencode.jsonc"],
    variables: ["OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"],
  },
  importsRules: true,
};
