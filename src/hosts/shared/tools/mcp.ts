import { asString, type JsonObject } from "../../../util/json";
import { embeddedObject, oneOrList, soleString, stringsAt } from "../../fields";
import type { HostTools, MappedCall, ToolMapper } from "./mapper";

export const mcpCall = (server: string | undefined, tool: string | undefined, input: JsonObject): MappedCall => ({
  tool: "mcp",
  input: { server, tool, arguments: input },
});

/** The MCP call that a tool's name stands for, if any. Where the name does not say where the server ends, it stays whole. */
export function mcpByName(name: string, input: JsonObject, hostTools: HostTools | undefined): MappedCall | undefined {
  if (name.startsWith("mcp__")) {
    const [server, ...rest] = name.slice("mcp__".length).split("__");
    return rest.length > 0 ? mcpCall(server, rest.join("__"), input) : mcpCall(undefined, server, input);
  }
  const joined = (hostTools ? /^MCP:(.*)/s : /^(?:MCP:|mcp_)(.*)/s).exec(name)?.[1] ?? hostTools?.mcpName?.(name);
  return joined === undefined ? undefined : mcpCall(undefined, joined, input);
}

/** One tool that stands for all MCP tools. It may take the real arguments as JSON text in `args`. */
export const mcpProxy: ToolMapper = (input) => ({
  tool: "mcp",
  input: { ...input, arguments: embeddedObject(input.arguments) ?? embeddedObject(input.args) },
});

export const readResource: ToolMapper = (input) => {
  const uri = asString(input.uri);
  const paths = [...(uri?.startsWith("file://") ? [uri] : []), ...stringsAt(input, ["download_path", "downloadPath"])];
  return mcpCall(soleString(input, ["server", "serverName"]), "read_mcp_resource", { uri, path: oneOrList(paths) });
};

export const listResources: ToolMapper = (input) => {
  const server = soleString(input, ["server", "serverName"]);
  return server === undefined ? undefined : mcpCall(server, "list_mcp_resources", {});
};
