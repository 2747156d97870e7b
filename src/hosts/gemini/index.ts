import { asObject, asString } from "../../util/json";
import type { HookHost } from "../host";
import { callOf, sessionOf } from "../shared/payload";
import { tools } from "./tools";

export const gemini: HookHost = {
  name: "gemini",
  title: "Gemini CLI",
  recognises: (payload) => payload.hook_event_name === "BeforeTool",
  read(payload, defaults) {
    const context = asObject(payload.mcp_context);
    const tool = asString(context.tool_name);
    return {
      call: callOf(payload, defaults, {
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
  projectVariable: "GEMINI_PROJECT_DIR",
  tools,
  shells: ({ isWindows }) => [isWindows ? "powershell" : "bash"],
  folders: {
    user: { variable: "GEMINI_CLI_HOME", fromHome: "", subfolder: ".gemini" },
    project: ".gemini",
    system: { linux: "gemini-cli", elsewhere: "GeminiCli" },
    hookFiles: ["settings.json", "trustedFolders.json"],
    workspaceSetting: { files: ["settings.json"], section: "context", key: "includeDirectories" },
    protectedInAnyProject: ["settings.json"],
    variables: ["GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"],
  },
  importsRules: true,
};
