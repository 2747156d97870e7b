import type { Shell } from "../../model/call";
import { PdpError } from "../../model/errors";
import { asObject, asString, isObject, type JsonObject } from "../../util/json";
import { absoluteFolder } from "../fields";
import { shellOfProgram } from "../shared/shells";
import { FingerprintSet } from "../shared/transcript/fingerprints";
import {
  type CallOutcome,
  type CallRecord,
  mcpOf,
  openingOf,
  type TranscriptFormat,
} from "../shared/transcript/format";
import { ScriptCallTracker } from "./script-calls";

const WRAPPERS = new Set<unknown>(["session_meta", "turn_context", "world_state", "response_item", "event_msg"]);
/** The first versions wrote these with no wrapper. */
const BARE_ITEMS = new Set<unknown>(["function_call", "function_call_output", "local_shell_call"]);

const REFUSAL =
  /^(?:Script error:\n)?(?:[\w ]+ blocked by PreToolUse hook|\w+ failed\b.*Rejected\(|(?:exec command|patch) rejected|MCP tool call cancelled)/;
const OUTPUT_LABEL = /^(?:Script \w+\n)?Wall time.*\nOutput:\n+/;
const UNSURE = /^(?:aborted|failed to parse|unsupported call|\w+ (?:verification )?failed)/;

function outcomeOf(output: unknown): CallOutcome | undefined {
  const opening = openingOf(output);
  // In a list of parts, the text after the label is Codex's own message. In plain text it is the program's output.
  const text = Array.isArray(output) ? opening.replace(OUTPUT_LABEL, "") : opening;
  return REFUSAL.test(text) ? "blocked" : UNSURE.test(text) ? undefined : "ran";
}

function argumentsOf(item: JsonObject): unknown {
  if (typeof item.arguments !== "string") return item.arguments;
  try {
    return JSON.parse(item.arguments || "{}");
  } catch {
    throw new PdpError(`the arguments of ${asString(item.name) ?? "a call"} are not valid JSON`);
  }
}

function folderAt(url: unknown): string | undefined {
  if (typeof url !== "string" || !url.startsWith("file://")) return absoluteFolder(url);
  return decodeURIComponent(new URL(url).pathname).replace(/^\/(?=[A-Za-z]:)/, "");
}

const PATCH_VERBS: Readonly<Record<string, string>> = { add: "Add", delete: "Delete" };

/** A finished patch is stored as its changes, from which the lines that name files can be written again. */
function patchOf(changes: unknown): string {
  const lines = Object.entries(asObject(changes)).flatMap(([path, change]) => {
    const { type, move_path: destination } = asObject(change);
    const header = `*** ${PATCH_VERBS[String(type)] ?? "Update"} File: ${path}`;
    return typeof destination === "string" ? [header, `*** Move to: ${destination}`] : [header];
  });
  return ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
}

type ToolUse = Pick<CallRecord, "tool" | "input" | "mcp">;

/** The call that the model asked for. */
function requested(item: JsonObject): ToolUse {
  if (item.type === "custom_tool_call") return { tool: item.name, input: item.input };
  if (item.type === "local_shell_call") {
    const { command, working_directory: workdir } = asObject(item.action);
    return { tool: "shell", input: { command, workdir } };
  }
  const server = asString(item.namespace);
  const tool = server?.startsWith("mcp__") ? `${server.replace(/__$/, "")}__${item.name}` : item.name;
  return { tool, input: argumentsOf(item) };
}

/** The JavaScript of a call to the `exec` tool, which comes as free text or, from some providers, in a field. */
function scriptIn(item: JsonObject): string | undefined {
  if (item.name !== "exec") return undefined;
  if (item.type === "custom_tool_call") return String(item.input);
  const { code, input } = asObject(argumentsOf(item));
  return asString(code ?? input);
}

/** The session's default shell, which newer versions record for each place where commands can run. */
function shellsIn({ state }: JsonObject): readonly Shell[] | undefined {
  const environments = Object.values(asObject(asObject(asObject(state).environments).environments));
  const shells = environments.map((environment) => shellOfProgram(asString(asObject(environment).shell)));
  return shells.length > 0 && shells.every((shell) => shell !== undefined) ? [...new Set(shells)] : undefined;
}

/** The call that an event reports as done. For a call that a script computes, that is the only record of it. */
function completed(item: JsonObject): ToolUse | undefined {
  switch (item.type) {
    case "CommandExecution":
    case "exec_command_end":
      return { tool: "shell", input: { command: item.command, workdir: folderAt(item.cwd) } };
    case "FileChange":
    case "patch_apply_end":
      return { tool: "apply_patch", input: patchOf(item.changes) };
    case "McpToolCall":
      // Codex reports some tools of its own in this form.
      if (item.server === "codex") return { tool: item.tool, input: item.arguments };
      return { tool: `mcp__${item.server}__${item.tool}`, input: item.arguments, mcp: mcpOf(item.server, item.tool) };
    case "ImageView":
      return { tool: "view_image", input: { path: folderAt(item.path) ?? item.path } };
    default:
      return undefined;
  }
}

function outcomeOfCompleted(item: JsonObject): CallOutcome | undefined {
  if (item.status === "declined") return "blocked";
  return item.status === "failed" && typeof item.exit_code !== "number" ? undefined : "ran";
}

export const transcriptFormat: TranscriptFormat = {
  sessionsFolder: "sessions",
  recognises: (record) => (WRAPPERS.has(record.type) && isObject(record.payload)) || BARE_ITEMS.has(record.type),

  open(_source, sink) {
    let session: string | undefined;
    let project: string | undefined;
    let cwd: string | undefined;
    let requestedIds = new FingerprintSet();
    let shells: readonly Shell[] | undefined;
    let scripts = new ScriptCallTracker(sink, session);
    sink.atEnd(() => scripts.endAll());

    function request(item: JsonObject, time: unknown): void {
      const id = asString(item.call_id ?? item.id);
      const context = { cwd, project, session, shells, time };
      const script = scriptIn(item);
      if (script !== undefined) {
        scripts.start(String(id), script, context);
        return;
      }
      if (id) requestedIds.add(id);
      sink.addCall({ ...requested(item), ...context, id, open: true });
    }

    function answer(item: JsonObject): void {
      const id = String(item.call_id);
      const outcome = outcomeOf(item.output);
      if (!scripts.end(id, outcome)) sink.setOutcome(session, id, outcome);
    }

    function complete(item: JsonObject, time: unknown): void {
      const id = asString(item.call_id ?? item.id);
      // What the user types after `!` is not the agent's doing.
      if ((id && requestedIds.has(id)) || item.source === "user_shell") return;
      const use = completed(item);
      if (!use) return;
      if (id) requestedIds.add(id);
      const record = { ...use, cwd, project, session, shells, id, time, outcome: outcomeOfCompleted(item) };
      if (!scripts.complete(record)) sink.addCall(record);
    }

    return (record) => {
      const item = isObject(record.payload) ? record.payload : record;
      if (record.type === "session_meta") {
        session = asString(item.id);
        cwd = project = absoluteFolder(item.cwd);
        requestedIds = new FingerprintSet();
        shells = undefined;
        scripts.endAll();
        scripts = new ScriptCallTracker(sink, session);
      } else if (record.type === "world_state") {
        shells = shellsIn(item) ?? shells;
      } else if (record.type === "turn_context") {
        cwd = absoluteFolder(item.cwd) ?? cwd;
        project ??= cwd;
      } else if (record.type === "event_msg") {
        complete(item.type === "item_completed" ? asObject(item.item) : item, record.timestamp);
      } else if (
        item.type === "function_call" ||
        item.type === "custom_tool_call" ||
        item.type === "local_shell_call"
      ) {
        request(item, record.timestamp);
      } else if (item.type === "function_call_output" || item.type === "custom_tool_call_output") {
        answer(item);
      }
    };
  },
};
