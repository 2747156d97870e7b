import { asObject, asString, isObject, type JsonObject } from "../../util/json";
import { absoluteFolder } from "../fields";
import { projectNamedIn } from "../shared/transcript/folders";
import { type CallOutcome, objectsIn, openingOf, type TranscriptFormat } from "../shared/transcript/format";

const ENDINGS = new Set<unknown>(["success", "error", "cancelled"]);
const REFUSAL = /^Tool execution (?:blocked|(?:for .* )?denied)|User (?:denied|did not allow)/;

function outcomeOf({ status, result }: JsonObject): CallOutcome | undefined {
  if (status === "success") return "ran";
  const { error } = asObject(asObject(objectsIn(result)[0]?.functionResponse).response);
  return REFUSAL.test(openingOf(error)) ? "blocked" : undefined;
}

const isSession = (record: JsonObject): boolean =>
  typeof record.sessionId === "string" &&
  record.type === undefined &&
  ("projectHash" in record || "startTime" in record || Array.isArray(record.messages));

export const transcriptFormat: TranscriptFormat = {
  sessionsFolder: "tmp",
  recognises: (record) =>
    record.type === "gemini" ||
    isObject(record.$set) ||
    isSession(record) ||
    objectsIn(record.messages).some((message) => message.type === "gemini"),

  open(source, sink) {
    // A subagent's file is one folder deeper than its session's.
    const stored = absoluteFolder(
      (source.readNearby("../.project_root") ?? source.readNearby("../../.project_root"))?.trim(),
    );
    let project = stored;
    let session: string | undefined;
    let projectHash: string | undefined;

    function read(message: JsonObject): void {
      for (const call of objectsIn(message.toolCalls)) {
        if (projectHash) project ??= projectNamedIn(call.args, (folder) => source.sha256(folder) === projectHash);
        sink.addCall({
          tool: call.name,
          input: call.args,
          cwd: project,
          session,
          id: asString(call.id),
          time: message.timestamp ?? call.timestamp,
          outcome: outcomeOf(call),
          open: !ENDINGS.has(call.status),
          revises: true,
        });
      }
    }

    return (record) => {
      if (isSession(record)) {
        session = asString(record.sessionId);
        projectHash = /^[0-9a-f]{64}$/.exec(String(record.projectHash))?.[0];
        project = stored;
      }
      read(record);
      objectsIn(record.messages ?? asObject(record.$set).messages).forEach(read);
    };
  },

  companionFiles: /^\.project_root$/,
};
