import { decodeCall } from "../hosts/decode";
import type { TranscriptFormat } from "../hosts/shared/transcript/format";
import { asObject, asString, type JsonObject } from "../util/json";

const isPayload = (record: JsonObject): boolean =>
  "tool_name" in record ||
  "toolName" in record ||
  "hook_event_name" in record ||
  asObject(record.event).type === "tool_call" ||
  ("tool" in asObject(record.input) && "args" in asObject(record.output));

const isCommand = (record: JsonObject): boolean => "command" in record && !("tool" in record) && !isPayload(record);

/** One call a line: `{"tool", "input"}`, `{"command"}`, or a host's hook payload. */
export const plainCalls: TranscriptFormat = {
  recognises: (record) => record.type === undefined && ("tool" in record || "command" in record || isPayload(record)),

  open: (source, sink) => (record) => {
    const plain = isCommand(record) ? { ...record, tool: "bash", input: { command: record.command } } : record;
    const [event, context, input] = [record.event, record.ctx, record.output && record.input].map(asObject);
    sink.addDecodedCall(decodeCall(plain, { cwd: source.assumedFolder }), {
      session: asString(
        record.session_id ?? record.sessionId ?? record.session ?? context?.sessionId ?? input?.sessionID,
      ),
      id: asString(record.tool_use_id ?? event?.toolCallId ?? input?.callID),
      time: record.timestamp ?? record.time,
    });
  },
};
