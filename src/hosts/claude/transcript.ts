import { asObject, asString, isObject, type JsonObject } from "../../util/json";
import { absoluteFolder } from "../fields";
import { ancestorWhere, slugOf } from "../shared/transcript/folders";
import {
  type CallOutcome,
  objectsIn,
  openingOf,
  type TranscriptFile,
  type TranscriptFormat,
} from "../shared/transcript/format";

/** Older versions mark a refusal only by its wording. */
const REFUSAL = new RegExp(
  [
    "^(?:Error: )?(?:PreToolUse:|Hook PreToolUse:|Blocked by hook|\\S+ operation blocked by hook)",
    "^(?:Error: )?(?:Permission (?:to use|for this) |Claude requested permissions|This command requires approval)",
    "^The user doesn't want to (?:proceed|take this action)",
    "^<tool_use_error>.*denied by your permission settings",
  ].join("|"),
);

function outcomeOf(result: JsonObject, record: JsonObject, alone: boolean): CallOutcome | undefined {
  if (result.is_error !== true) return "ran";
  const text = openingOf(result.content);
  if (/^(?:Error: )?Exit code \d/.test(text)) return "ran";
  if (REFUSAL.test(text)) return "blocked";
  // A record's own marks do not say which of several results they are about.
  if (!alone) return undefined;
  const { decision } = asObject(record.permissionDecision);
  if (record.toolDenialKind || decision === "reject") return "blocked";
  return decision === "accept" ? "ran" : undefined;
}

/** A subagent's transcript has its type in a file beside it. */
function agentOf(source: TranscriptFile): string | undefined {
  const name = source.names.at(-1);
  if (!name?.startsWith("agent-")) return undefined;
  return /"agentType"\s*:\s*"([^"]+)"/.exec(source.readNearby(name.replace(/\.jsonl$/, ".meta.json")) ?? "")?.[1];
}

/** `claude -p --output-format stream-json` spells it the second way. */
const sessionOf = (record: JsonObject): string | undefined => asString(record.sessionId ?? record.session_id);

export const transcriptFormat: TranscriptFormat = {
  sessionsFolder: "projects",
  recognises: (record) =>
    record.type === "assistant" || record.type === "user"
      ? isObject(record.message)
      : typeof record.type === "string" && sessionOf(record) !== undefined,

  open(source, sink) {
    const fileAgent = agentOf(source);
    const projects = new Map<string, string>();
    const agentsByCall = new Map<unknown, string>();
    let cwd: string | undefined;

    /** The folder the session was started in, which stays the project when `cd` moves the cwd. */
    function projectOf(session: string, record: JsonObject): string | undefined {
      if (cwd === undefined || projects.has(session)) return projects.get(session);
      const project =
        ancestorWhere(cwd, (folder) => source.names.includes(slugOf(folder))) ??
        (record.isSidechain === true ? source.projects.get(session) : undefined) ??
        cwd;
      projects.set(session, project);
      source.projects.set(session, project);
      return project;
    }

    return (record) => {
      const session = sessionOf(record);
      const recorded = absoluteFolder(record.cwd);
      cwd = recorded ?? cwd;
      const project = recorded || record.type === "assistant" ? projectOf(session ?? "", record) : undefined;

      const turn = record.type === "progress" ? asObject(asObject(record.data).message) : record;
      const blocks = objectsIn(asObject(turn.message).content);
      if (turn.type === "user") {
        const results = blocks.filter((block) => block.type === "tool_result");
        for (const result of results) {
          sink.setOutcome(session, result.tool_use_id, outcomeOf(result, turn, results.length === 1));
          agentsByCall.delete(result.tool_use_id);
        }
      } else if (turn.type === "assistant") {
        const agent = agentsByCall.get(record.parentToolUseID ?? record.parent_tool_use_id) ?? fileAgent;
        const time = turn.timestamp ?? record.timestamp;
        for (const { type, id, name, input } of blocks) {
          if (type !== "tool_use") continue;
          const started = asString(asObject(input).subagent_type);
          if (started && id) agentsByCall.set(id, started);
          sink.addCall({ tool: name, input, cwd, project, agent, session, id: asString(id), time, open: true });
        }
      }
    };
  },

  companionFiles: /^agent-.*\.meta\.json$/,
};
