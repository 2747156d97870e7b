import { PdpError } from "../../model/errors";
import type { Action } from "../../model/policy";
import type { JsonObject } from "../../util/json";
import { folderFrom, optionalString, soleString } from "../fields";
import type { CallContext, CallDefaults, NativeCall } from "../host";

const EVENTS_BEFORE_A_TOOL = ["PreToolUse", "preToolUse", "PermissionRequest", "BeforeTool", "beforeMCPExecution"];

export function toolNameOf(payload: JsonObject): string {
  const event = optionalString(payload, "hook_event_name");
  if (event !== undefined && !EVENTS_BEFORE_A_TOOL.includes(event))
    throw new PdpError(`${event} is not an event that comes before a tool call`);
  const tool = soleString(payload, ["tool_name", "toolName", "tool"]);
  if (tool === undefined) throw new PdpError("the payload names no tool");
  return tool;
}

export const sessionOf = (payload: JsonObject): string | undefined =>
  optionalString(payload, "conversation_id") ??
  optionalString(payload, "session_id") ??
  optionalString(payload, "sessionId");

/** The call in a payload with the usual fields for a tool's name and input. */
export function callOf(payload: JsonObject, defaults: CallDefaults, context: Partial<CallContext> = {}): NativeCall {
  const inputs = [payload.tool_input, payload.toolArgs, payload.input].filter((input) => input !== undefined);
  if (inputs.length > 1 && new Set(inputs.map((input) => JSON.stringify(input))).size > 1)
    throw new PdpError("the payload gives two different inputs for its tool");
  return {
    tool: toolNameOf(payload),
    input: inputs[0],
    cwd: folderFrom(defaults.cwd, optionalString(payload, "cwd")),
    agent: optionalString(payload, "agent_type"),
    ...context,
  };
}

/** The host is about to prompt, so an ask is what it does anyway. */
export const isPermissionRequest = (payload: JsonObject): boolean => payload.hook_event_name === "PermissionRequest";

export function hookSpecificOutput(action: Action, message: string, payload: JsonObject): JsonObject {
  if (!isPermissionRequest(payload)) {
    return {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: action,
        permissionDecisionReason: message,
      },
    };
  }
  if (action === "ask") return {};
  const decision = action === "allow" ? { behavior: action } : { behavior: action, message };
  return { hookSpecificOutput: { hookEventName: "PermissionRequest", decision } };
}
