import { asObject, asString, isObject, type JsonObject } from "../../util/json";
import { absoluteFolder } from "../fields";
import {
  type CallOutcome,
  objectsIn,
  openingOf,
  PDP_REFUSAL,
  type TranscriptFormat,
} from "../shared/transcript/format";

/** Pi stores a refusal like any other error, so most errors say nothing either way. */
function outcomeOf({ isError, content }: JsonObject): CallOutcome | undefined {
  if (isError !== true) return "ran";
  if (/Command exited with code \d+\s*$/.test(asString(objectsIn(content).at(-1)?.text)?.slice(-60) ?? ""))
    return "ran";
  return PDP_REFUSAL.test(openingOf(content)) ? "blocked" : undefined;
}

export const transcriptFormat: TranscriptFormat = {
  sessionsFolder: "sessions",
  recognises: (record) =>
    record.type === "session" ? typeof record.id === "string" : record.type === "message" && isObject(record.message),

  open(_source, sink) {
    let session: string | undefined;
    let cwd: string | undefined;

    return (record) => {
      const message = asObject(record.message);
      const { id: turn, timestamp: time } = record;
      if (record.type === "session") {
        session = asString(record.id);
        cwd = absoluteFolder(record.cwd);
      } else if (message.role === "assistant") {
        for (const { type, id, name, arguments: input } of objectsIn(message.content)) {
          if (type === "toolCall")
            sink.addCall({ tool: name, input, cwd, session, id: asString(id), turn, time, open: true });
        }
      } else if (message.role === "toolResult") {
        sink.setOutcome(session, message.toolCallId, outcomeOf(message));
        const nested = asObject(message.nestedCalls);
        for (const { id, name, arguments: input, status } of objectsIn(nested.calls)) {
          const outcome = status === "ok" ? "ran" : status === "blocked" ? "blocked" : undefined;
          sink.addCall({ tool: name, input, cwd, session, id: asString(id), turn, time, outcome });
        }
        if (nested.complete === false) sink.reportGap("Pi recorded only some of the calls in this script");
      }
    };
  },
};
