import type { Call, Shell } from "../model/call";
import { PdpError } from "../model/errors";
import { FRESH_SHELL } from "../model/lasting-shell";
import { asString, asStrings, type JsonObject } from "../util/json";
import { embeddedObject, isWindowsFolder, oneOrList, withoutUndefined } from "./fields";
import type { CallContext, HostName } from "./host";
import { HOSTS, hostNamed } from "./registry";
import { type ShellContext, shellOfProgram } from "./shared/shells";
import type { HostTools, MappedCall, ToolMapper } from "./shared/tools/mapper";
import { mcpByName, mcpCall } from "./shared/tools/mcp";
import { COMMON_TOOLS } from "./shared/tools/vocabulary";

export interface ToolContext extends CallContext {
  /** Settles what a name or a field means where hosts disagree, and which shell runs a command. */
  readonly host?: HostName;
  /** The host's environment, where it is known. */
  readonly env?: ShellContext["env"];
  /** The shells that may run a command, where something other than the host's usual choice says so. */
  readonly shells?: readonly Shell[];
}

const SURFACE_TOOL = /^(?:bash|read|write|edit|grep|find|glob|ls|mcp|webfetch|skill|task)$/i;
const FILE_TOOL = /^(?:read|write|edit|grep|find|ls)$/;

const ownMapper = (mappers: HostTools["mappers"], tool: string): ToolMapper | undefined =>
  Object.hasOwn(mappers, tool) ? mappers[tool] : undefined;

/** The tools of a host that has this one. Hosts adopt each other's tools, so every host's names count on any other. */
function toolsWith(tool: string, hostTools: HostTools | undefined): HostTools | undefined {
  if (hostTools && ownMapper(hostTools.mappers, tool)) return hostTools;
  return HOSTS.find(({ tools }) => ownMapper(tools.mappers, tool) && !(hostTools && tools.exclusive?.includes(tool)))
    ?.tools;
}

function mapperOf(tool: string, owner: HostTools | undefined): ToolMapper | undefined {
  if (owner) return ownMapper(owner.mappers, tool);
  // Rules ignore case, so `BASH` meets the `bash` rules, and must be read as a shell too.
  return ownMapper(COMMON_TOOLS, SURFACE_TOOL.test(tool) ? tool.toLowerCase() : tool);
}

/** Free text is kept under `input`. A tool that pdp does not know may take any, but broken JSON is never free text. */
function inputOf(tool: string, data: unknown, mapper: ToolMapper | undefined): JsonObject {
  const input = embeddedObject(data ?? {});
  if (input) return input;
  if (typeof data === "string" && !/^\s*\{/.test(data) && (!mapper || mapper.takesText?.(data))) return { input: data };
  throw new PdpError(`the input of ${tool} must be a JSON object`);
}

/** Adds each other path that the host may make of the paths that a file tool was given. */
function withPathVariants(mapped: MappedCall, tools: HostTools | undefined, cwd: string): MappedCall {
  const variantsOf = tools?.pathVariants;
  if (!variantsOf || !FILE_TOOL.test(mapped.tool)) return mapped;
  const paths = asStrings(mapped.input.path).flatMap((path) => variantsOf(path, cwd));
  return { ...mapped, input: { ...mapped.input, path: oneOrList([...new Set(paths)]) } };
}

function shellsOf(tool: string, mapped: MappedCall, context: ToolContext): readonly Shell[] | undefined {
  const { host, env = {}, cwd, project = cwd } = context;
  const named = mapped.tool === "bash" ? shellOfProgram(asString(mapped.input.shell)) : undefined;
  if (named) return [named];
  if (context.shells || host === undefined) return context.shells;
  return hostNamed(host).shells({ isWindows: isWindowsFolder(project) || isWindowsFolder(cwd), env, tool });
}

/** Any host's tool, under its name in hooks or in transcripts, as a call in pdp's vocabulary. */
export function toCall(tool: string, data: unknown, context: ToolContext): Call {
  const { cwd, project, agent, host, mcp } = context;
  const hostTools = host === undefined ? undefined : hostNamed(host).tools;
  const owner = toolsWith(tool, hostTools);
  const mapper = mcp ? undefined : mapperOf(tool, owner);
  const input = inputOf(tool, data, mapper);
  const mapByName = () => (mapper ? mapper(input, hostTools) : mcpByName(tool, input, hostTools));
  const known = mcp ? mcpCall(mcp.server, mcp.tool, input) : mapByName();
  const mapped = withPathVariants(known ?? { tool, input }, hostTools ?? owner, cwd);
  const leavesSandbox =
    context.leavesSandbox || (!mcp && HOSTS.some(({ tools }) => tools.leavesSandbox?.(tool, input)));
  return {
    tool: mapped.tool,
    input: withoutUndefined(mapped.input),
    cwd,
    project,
    workspace: context.workspace,
    agent,
    shells: shellsOf(tool, mapped, context),
    lastingShell: mapped.tool === "bash" && host && hostNamed(host).hasLastingShell ? FRESH_SHELL : undefined,
    leavesSandbox: leavesSandbox || undefined,
    sent: { tool, input },
  };
}

/** The surface that judges a host's tool. */
export const surfaceOf = (tool: string, host?: HostName): string =>
  toCall(tool, { command: "" }, { cwd: "/", host }).tool;
