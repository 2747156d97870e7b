import { asObject, asString, isObject, type JsonObject } from "../../util/json";
import { absoluteFolder } from "../fields";
import {
  type CallOutcome,
  objectsIn,
  openingOf,
  PDP_REFUSAL,
  type TranscriptFormat,
} from "../shared/transcript/format";

const REFUSAL = /^(?:Error: )?The user (?:rejected permission|has specified a rule which prevents)/;

function outcomeOf({ status, error }: JsonObject): CallOutcome | undefined {
  if (status === "completed") return "ran";
  const text = openingOf(error);
  return REFUSAL.test(text) || PDP_REFUSAL.test(text) ? "blocked" : undefined;
}

/** What `opencode export` prints. */
export const transcriptFormat: TranscriptFormat = {
  recognises: (record) => isObject(record.info) && typeof record.info.id === "string" && Array.isArray(record.messages),

  open: (_source, sink) => (record) => {
    const { id: session, directory } = asObject(record.info);
    for (const message of objectsIn(record.messages)) {
      const { path, agent, time } = asObject(message.info);
      const { cwd, root } = asObject(path);
      for (const part of objectsIn(message.parts)) {
        if (part.type !== "tool") continue;
        const state = asObject(part.state);
        // The input of a pending call has not arrived yet.
        if (state.status === "pending" && Object.keys(asObject(state.input)).length === 0) continue;
        sink.addCall({
          tool: part.tool,
          input: state.input,
          cwd: absoluteFolder(cwd) ?? absoluteFolder(directory),
          // Outside a repository, the root is given as `/`.
          project: (root === "/" ? undefined : absoluteFolder(root)) ?? absoluteFolder(directory),
          agent: asString(agent),
          session: asString(session),
          id: asString(part.callID),
          turn: part.id,
          time: asObject(state.time).start ?? asObject(time).created,
          outcome: outcomeOf(state),
          open: state.status === "running",
        });
      }
    }
  },

  unreadableStore: { name: /opencode\.db$/, advice: "a database: audit what `opencode export SESSION` prints instead" },
};
