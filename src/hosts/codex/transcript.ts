import { PdpError } from "../../model/errors";
import { asObject, asString, isObject, type JsonObject } from "../../util/json";
import { absoluteFolder } from "../fields";
import { FingerprintSet } from "../shared/transcript/fingerprints";
import { type CallRecord, mcpOf, type Outcome, openingOf, type TranscriptFormat } from "../shared/transcript/format";

const WRAPPERS = new Set<unknown>(["session_meta", "turn_context", "response_item", "event_msg"]);
/** The first versions wrote these with no wrapper. */
const BARE_ITEMS = new Set<unknown>(["function_call", "function_call_output", "local_shell_call"]);

const REFUSAL =
  /^(?:Script error:\n)?(?:[\w ]+ blocked by PreToolUse hook|\w+ failed\b.*Rejected\(|(?:exec command|patch) rejected|MCP tool call cancelled)/;
const OUTPUT_LABEL = /^(?:Script \w+\n)?Wall time.*\nOutput:\n+/;
const UNSURE = /^(?:aborted|failed to parse|unsupported call|\w+ (?:verification )?failed)/;

function outcomeOf(output: unknown): Outcome | undefined {
  const opening = openingOf(output);
  // Only in a list of parts does the host's own word follow the label. In plain text, the program's does.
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

/** The call that an event reports as done. In code mode, that is the only record of it. */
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

function outcomeOfCompleted(item: JsonObject): Outcome | undefined {
  if (item.status === "declined") return "blocked";
  return item.status === "failed" && typeof item.exit_code !== "number" ? undefined : "ran";
}

export const transcriptFormat: TranscriptFormat = {
  recognises: (record) => (WRAPPERS.has(record.type) && isObject(record.payload)) || BARE_ITEMS.has(record.type),

  open(_source, sink) {
    let session: string | undefined;
    let project: string | undefined;
    let cwd: string | undefined;
    let requestedIds = new FingerprintSet();
    /** Code-mode scripts that use tools and have not ended, and whether any of their calls was recorded. */
    const scripts = new Map<string, { recorded: boolean }>();

    function request(item: JsonObject, time: unknown): void {
      const id = asString(item.call_id ?? item.id);
      if (item.type === "custom_tool_call" && item.name === "exec") {
        if (id && /\btools\b/.test(String(item.input))) scripts.set(id, { recorded: false });
        return;
      }
      const { tool, input } = requested(item);
      if (id) requestedIds.add(id);
      sink.addCall({ tool, input, cwd, project, session, id, time, open: true });
    }

    function answer(item: JsonObject): void {
      const id = String(item.call_id);
      const outcome = outcomeOf(item.output);
      const script = scripts.get(id);
      scripts.delete(id);
      if (!script) sink.setOutcome(session, id, outcome);
      else if (outcome === "blocked")
        sink.reportGap("a call in this script was blocked, and Codex does not record which");
      else if (!script.recorded) sink.reportGap("Codex recorded none of the calls in this script");
    }

    function complete(item: JsonObject, time: unknown): void {
      const id = asString(item.call_id ?? item.id);
      // What the user types after `!` is not the agent's doing.
      if ((id && requestedIds.has(id)) || item.source === "user_shell") return;
      const use = completed(item);
      if (!use) return;
      if (id) requestedIds.add(id);
      for (const script of scripts.values()) script.recorded = true;
      sink.addCall({ ...use, cwd, project, session, id, time, outcome: outcomeOfCompleted(item) });
    }

    return (record) => {
      const item = isObject(record.payload) ? record.payload : record;
      if (record.type === "session_meta") {
        session = asString(item.id);
        cwd = project = absoluteFolder(item.cwd);
        requestedIds = new FingerprintSet();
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
