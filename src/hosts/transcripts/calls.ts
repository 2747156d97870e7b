import { asObject, asString, type JsonObject } from "../../util/json";
import { decodeCall } from "../decode";
import type { Format } from "./format";

const isPayload = (record: JsonObject): boolean =>
  "tool_name" in record ||
  "toolName" in record ||
  "hook_event_name" in record ||
  asObject(record.event).type === "tool_call" ||
  ("tool" in asObject(record.input) && "args" in asObject(record.output));

const isCommand = (record: JsonObject): boolean => "command" in record && !("tool" in record) && !isPayload(record);

/** One call a line: `{"tool", "input"}`, `{"command"}`, or a host's hook payload. */
export const calls: Format = {
  name: "calls",

  recognises: (record) => record.type === undefined && ("tool" in record || "command" in record || isPayload(record)),

  open: (place, sink) => (record) => {
    const plain = isCommand(record) ? { ...record, tool: "bash", input: { command: record.command } } : record;
    const [event, context, input] = [record.event, record.ctx, record.output && record.input].map(asObject);
    sink.decoded(decodeCall(plain, { cwd: place.assumedFolder }), {
      session: asString(
        record.session_id ?? record.sessionId ?? record.session ?? context?.sessionId ?? input?.sessionID,
      ),
      id: asString(record.tool_use_id ?? event?.toolCallId ?? input?.callID),
      time: record.timestamp ?? record.time,
    });
  },
};
