import type { Call } from "../model/call";
import { PdpError } from "../model/errors";
import { isObject, type JsonObject } from "../util/json";
import { folderFrom, optionalString } from "./fields";
import type { Defaults, HookHost, HookHostName, Host } from "./host";
import { claude } from "./protocols/claude";
import { codex } from "./protocols/codex";
import { copilot } from "./protocols/copilot";
import { cursor } from "./protocols/cursor";
import { gemini } from "./protocols/gemini";
import { opencode } from "./protocols/opencode";
import { pi } from "./protocols/pi";
import { toCall } from "./tools";

/** Other hosts copy Claude Code's payload and add to it, so it comes last. */
const HOOKS: readonly HookHost[] = [cursor, copilot, gemini, codex, claude];
const HOSTS: readonly Host[] = [pi, opencode, ...HOOKS];

export function payloadObject(payload: unknown): JsonObject {
  if (!isObject(payload)) throw new PdpError("a tool call must be a JSON object");
  return payload;
}

/** The host that `pdp hook` is talking to. */
export function hookHostOf(payload: JsonObject, name?: HookHostName): HookHost {
  const host = HOOKS.find((each) => (name ? each.name === name : each.recognises(payload)));
  if (!host) throw new PdpError("the payload is not from a host that pdp knows; name one with --host");
  return host;
}

function plainCall(payload: JsonObject, defaults: Defaults): Call {
  const tool = optionalString(payload, "tool");
  if (tool === undefined) throw new PdpError('the call names no tool: expected {"tool": …, "input": {…}}');
  const cwd = folderFrom(defaults.cwd, optionalString(payload, "cwd"));
  const project = optionalString(payload, "project");
  return toCall(tool, payload.input, {
    cwd,
    project: project && folderFrom(cwd, project),
    agent: optionalString(payload, "agent"),
  });
}

/** A plain `{"tool", "input", "cwd"}` call, or any host's payload. */
export function decodeCall(data: unknown, defaults: Defaults): Call {
  const payload = payloadObject(data);
  const host = HOSTS.find((each) => each.recognises(payload));
  return host ? host.read(payload, defaults).call : plainCall(payload, defaults);
}
