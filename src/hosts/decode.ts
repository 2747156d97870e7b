import type { Call, Shell } from "../model/call";
import { PdpError } from "../model/errors";
import { isObject, type JsonObject } from "../util/json";
import { folderFrom, optionalString } from "./fields";
import type { CallDefaults, HookHost, Host, HostName, HostRequest } from "./host";
import { HOOK_HOSTS, HOSTS } from "./registry";
import { SHELLS } from "./shared/shells";
import { toCall } from "./tools";

export function payloadObject(payload: unknown): JsonObject {
  if (!isObject(payload)) throw new PdpError("a tool call must be a JSON object");
  return payload;
}

/** The host that `pdp hook` is talking to. */
export function hookHostOf(payload: JsonObject, name?: HostName): HookHost {
  const host = HOOK_HOSTS.findLast((each) => (name ? each.name === name : each.recognises(payload)));
  if (!host) throw new PdpError("the payload is not from a host that pdp knows; name one with --host");
  return host;
}

/** Makes entering a command's folder part of the call, as it is on hosts that pass the folder in the tool's input. */
function startingInProject(call: Call): Call {
  const { project, cwd, input } = call;
  if (call.tool !== "bash" || project === undefined) return call;
  const workdir = folderFrom(cwd, optionalString(input, "workdir"));
  return workdir === project ? call : { ...call, cwd: project, input: { ...input, workdir } };
}

/** A host's payload, as a question about a call in pdp's vocabulary. */
export function readRequest(host: Host, payload: JsonObject, defaults: CallDefaults): HostRequest {
  const request = host.read(payload, defaults);
  const { tool, input, ...context } = request.call;
  const env = defaults.process?.env;
  const project = context.project ?? ((host.projectVariable && env?.[host.projectVariable]) || undefined);
  const call = toCall(tool, input, { ...context, project, host: host.name, env, shells: defaults.shells });
  return { ...request, call: host.reportsWorkdirAsCwd ? startingInProject(call) : call };
}

/** Checks a list of shells that a user wrote. `field` names its place, for the message. */
export function shellsFrom(data: unknown, field: string): readonly Shell[] | undefined {
  if (data === undefined) return undefined;
  const given = [data].flat();
  const shells = SHELLS.filter((shell) => given.includes(shell));
  if (shells.length === 0 || shells.length < new Set(given).size)
    throw new PdpError(`${field} takes ${SHELLS.join(", ")}, not ${JSON.stringify(given.join(", "))}`);
  return shells;
}

function plainCall(payload: JsonObject, defaults: CallDefaults): Call {
  const isBareCommand = payload.tool === undefined && payload.input === undefined && payload.command !== undefined;
  const tool = isBareCommand ? "bash" : optionalString(payload, "tool");
  if (tool === undefined)
    throw new PdpError('the call names no tool: expected {"tool": …, "input": {…}} or {"command": …}');
  const cwd = folderFrom(defaults.cwd, optionalString(payload, "cwd"));
  const project = optionalString(payload, "project");
  return toCall(tool, isBareCommand ? { ...payload, cwd: undefined } : payload.input, {
    cwd,
    project: project && folderFrom(cwd, project),
    agent: optionalString(payload, "agent"),
    shells: defaults.shells ?? shellsFrom(payload.shells, '"shells"'),
    leavesSandbox: payload.leavesSandbox === true,
  });
}

/** A plain `{"tool", "input", "cwd"}` call, a `{"command", "cwd"}` line, or any host's payload. */
export function decodeCall(data: unknown, defaults: CallDefaults): Call {
  const payload = payloadObject(data);
  const host = HOSTS.findLast((each) => each.recognises(payload));
  return host ? readRequest(host, payload, defaults).call : plainCall(payload, defaults);
}
