import { asObject, asStrings, type JsonObject } from "../../util/json";
import { folderFrom, optionalString, stringsAt } from "../fields";
import type { CallContext, CallDefaults, HookHost, HostRequest, NativeCall } from "../host";
import { callOf, sessionOf, toolNameOf } from "../shared/payload";
import { usersShell } from "../shared/shells";
import { WORKDIR_KEYS } from "../shared/tools/shell";
import { tools } from "./tools";

const PROJECT_VARIABLE = "CURSOR_PROJECT_DIR";

/** On Windows they are spelled `/c:/x`. */
const workspaceOf = (payload: JsonObject): string[] =>
  asStrings(payload.workspace_roots).map((root) => root.replace(/^\/(?=[a-z]:)/i, ""));

/** Of a workspace's folders, the one that the call is about. */
function projectOf(payload: JsonObject, defaults: CallDefaults): string | undefined {
  const roots = workspaceOf(payload);
  const places = [payload, asObject(payload.tool_input)].flatMap((fields) => stringsAt(fields, ["file_path", "cwd"]));
  const holding = roots.find((root) => places.some((place) => `${place}/`.startsWith(`${root}/`)));
  return holding ?? roots[0] ?? (defaults.process?.env[PROJECT_VARIABLE] || undefined);
}

function eventCall(payload: JsonObject, defaults: CallDefaults, context: CallContext): NativeCall {
  switch (payload.hook_event_name) {
    case "beforeShellExecution":
      return { ...context, tool: "Shell", input: { command: payload.command } };
    case "beforeReadFile":
    case "beforeTabFileRead":
      return { ...context, tool: "Read", input: { file_path: payload.file_path } };
    case "beforeMCPExecution": {
      // This payload's `command` starts the server. It is not something the agent runs.
      const mcp = { server: optionalString(payload, "mcp_server_name"), tool: toolNameOf(payload) };
      return callOf(payload, defaults, { ...context, mcp });
    }
    default:
      return callOf(payload, defaults, context);
  }
}

function repeatedTo({ hook_event_name: event, tool_name: tool }: JsonObject): HostRequest["repeatedTo"] {
  if (event !== "preToolUse" || typeof tool !== "string") return undefined;
  return tool === "Shell" ? "ask" : tool.startsWith("MCP:") ? "name" : undefined;
}

export const cursor: HookHost = {
  name: "cursor",
  title: "Cursor",
  recognises: (payload) => "cursor_version" in payload || "workspace_roots" in payload,
  read(payload, defaults) {
    const project = projectOf(payload, defaults);
    const others = workspaceOf(payload).filter((folder) => folder !== project && /^(\/|[a-z]:)/i.test(folder));
    // A user's hooks run from ~/.cursor, so the process's own folder says nothing about the call.
    const cwd = folderFrom(project ?? defaults.cwd, optionalString(payload, "cwd"));
    return {
      call: eventCall(payload, defaults, { cwd, project, workspace: others.length > 0 ? others : undefined }),
      session: sessionOf(payload),
      canAsk: payload.hook_event_name === "beforeShellExecution",
      repeatedTo: repeatedTo(payload),
      namesFolder: [payload, asObject(payload.tool_input)].some((fields) =>
        stringsAt(fields, WORKDIR_KEYS).some(Boolean),
      ),
    };
  },
  encode: (action, message) =>
    action === "allow" ? { permission: action } : { permission: action, user_message: message, agent_message: message },
  projectVariable: PROJECT_VARIABLE,
  reportsWorkdirAsCwd: true,
  tools,
  shells: (context) => (context.isWindows && !context.env.SHELL ? ["powershell"] : usersShell(context)),
  hasLastingShell: true,
  folders: {
    user: { fromHome: ".cursor" },
    project: ".cursor",
    system: { linux: "cursor", elsewhere: "Cursor" },
    hookFiles: ["hooks.json"],
    protectedInAnyProject: ["hooks.json"],
  },
};
