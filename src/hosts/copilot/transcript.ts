import { asObject, asString, isObject, type JsonObject } from "../../util/json";
import { absoluteFolder } from "../fields";
import { type CallOutcome, mcpOf, type TranscriptFormat } from "../shared/transcript/format";

const EVENT = /^(?:session|tool|assistant|user)\.\w+$/;

function outcomeOf({ success, error }: JsonObject): CallOutcome | undefined {
  if (success === true) return "ran";
  const { code } = asObject(error);
  return code === "denied" || code === "rejected" ? "blocked" : undefined;
}

export const transcriptFormat: TranscriptFormat = {
  sessionsFolder: "session-state",
  recognises: (record) => typeof record.type === "string" && isObject(record.data) && EVENT.test(record.type),

  open(_source, sink) {
    let session: string | undefined;
    let project: string | undefined;
    let cwd: string | undefined;

    function move(context: JsonObject): void {
      cwd = absoluteFolder(context.cwd) ?? cwd;
      project ??= absoluteFolder(context.gitRoot) ?? cwd;
    }

    return ({ type, data, timestamp: time }) => {
      const event = asObject(data);
      if (type === "session.start") {
        session = asString(event.sessionId);
        cwd = project = undefined;
      }
      if (type === "session.start" || type === "session.resume" || type === "session.context_changed") {
        move(isObject(event.context) ? event.context : event);
      } else if (type === "tool.execution_start") {
        // `assistant.message` and `hook.start` repeat the call. This record is written even for one that is refused.
        const mcp = mcpOf(event.mcpServerName, event.mcpToolName);
        const id = asString(event.toolCallId);
        sink.addCall({
          tool: event.toolName,
          input: event.arguments,
          mcp,
          cwd,
          project,
          session,
          id,
          time,
          open: true,
        });
      } else if (type === "tool.execution_complete") {
        sink.setOutcome(session, event.toolCallId, outcomeOf(event));
      }
    };
  },

  companionFiles: /^workspace\.yaml$/,
};
