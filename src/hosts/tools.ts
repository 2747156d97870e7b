import type { Call } from "../model/call";
import { PdpError } from "../model/errors";
import type { JsonObject } from "../util/json";
import { embeddedObject, stringsAt, withoutUndefined } from "./fields";
import type { HostName } from "./host";
import { FILE_FIELDS, FILE_TOOLS } from "./tools/files";
import { MCP_TOOLS, mcpByName, mcpCall } from "./tools/mcp";
import { NAMED_TOOLS } from "./tools/named";
import type { Mapped, Reader } from "./tools/reader";
import { SHELL_TOOLS } from "./tools/shell";

export interface ToolContext {
  readonly cwd: string;
  readonly project?: string;
  readonly agent?: string;
  /** Settles what a name or a field means where hosts disagree. */
  readonly host?: HostName;
  /** Set when the host says apart from the tool's name that this is an MCP call. */
  readonly mcp?: { readonly server?: string; readonly tool: string };
}

const READERS = Object.entries({ ...SHELL_TOOLS, ...FILE_TOOLS, ...NAMED_TOOLS, ...MCP_TOOLS });

/** Everyday words that are one host's own tool. On another, an extension may have given them any meaning. */
const OWNERS: ReadonlyMap<string, HostName> = new Map([
  ["create", "copilot"],
  ["view", "copilot"],
  ["replace", "gemini"],
  ["list", "opencode"],
  ["patch", "opencode"],
]);

const SURFACE_TOOL = /^(?:bash|read|write|edit|grep|find|glob|ls|mcp|webfetch|skill|task)$/i;

function readerOf(tool: string, host: HostName | undefined): Reader | undefined {
  if (host && (OWNERS.get(tool) ?? host) !== host) return undefined;
  const reader = tool.includes(" ") ? undefined : READERS.find((entry) => ` ${entry[0]} `.includes(` ${tool} `))?.[1];
  // Rules ignore case, so `BASH` meets the `bash` rules, and must be read as a shell too.
  return (
    reader ?? (tool !== tool.toLowerCase() && SURFACE_TOOL.test(tool) ? readerOf(tool.toLowerCase(), host) : undefined)
  );
}

/** Free text is kept under `input`. A tool that pdp does not know may take any, but broken JSON is never free text. */
function inputOf(tool: string, data: unknown, reader: Reader | undefined): JsonObject {
  const input = embeddedObject(data ?? {});
  if (input) return input;
  if (typeof data === "string" && !/^\s*\{/.test(data) && (!reader || reader.takesText?.(data))) return { input: data };
  throw new PdpError(`the input of ${tool} must be a JSON object`);
}

function unchanged(tool: string, input: JsonObject): Mapped {
  const fields = FILE_FIELDS.get(tool);
  return { tool, input: fields ? { ...input, paths: stringsAt(input, ["paths", ...fields]) } : input };
}

/** Any host's tool, under its name in hooks or in transcripts, as a call in pdp's vocabulary. */
export function toCall(tool: string, data: unknown, { cwd, project, agent, host, mcp }: ToolContext): Call {
  const reader = mcp ? undefined : readerOf(tool, host);
  const input = inputOf(tool, data, reader);
  const mapped = mcp
    ? mcpCall(mcp.server, mcp.tool, input)
    : ((reader ? reader(input, host) : mcpByName(tool, input, host)) ?? unchanged(tool, input));
  return { tool: mapped.tool, input: withoutUndefined(mapped.input), cwd, project, agent, sent: { tool, input } };
}

/** The surface that judges a host's tool. */
export const surfaceOf = (tool: string, host?: HostName): string =>
  toCall(tool, { command: "" }, { cwd: "/", host }).tool;
