import { asString, type JsonObject } from "../../util/json";
import { embeddedObject, oneOrList, soleString, stringsAt } from "../fields";
import type { HostName } from "../host";
import type { Mapped, Reader, Readers } from "./reader";

/** OpenCode's own tools whose names look like `server_tool`. */
const OPENCODE_TOOLS = /^(?:plan_(?:enter|exit)|list_mcp_resource(?:s|_templates))$/;

export const mcpCall = (server: string | undefined, tool: string | undefined, input: JsonObject): Mapped => ({
  tool: "mcp",
  input: { server, tool, arguments: input },
});

/** The MCP call that a tool's name stands for, if any. Where the name does not say where the server ends, it stays whole. */
export function mcpByName(name: string, input: JsonObject, host: HostName | undefined): Mapped | undefined {
  if (name.startsWith("mcp__")) {
    const [server, ...rest] = name.slice("mcp__".length).split("__");
    return rest.length > 0 ? mcpCall(server, rest.join("__"), input) : mcpCall(undefined, server, input);
  }
  if (name.startsWith("MCP:") || (name.startsWith("mcp_") && (host ?? "gemini") === "gemini"))
    return mcpCall(undefined, name.slice("mcp_".length), input);
  const joined =
    (host === "copilot" && name.includes("-")) ||
    (host === "opencode" && name.includes("_") && !OPENCODE_TOOLS.test(name));
  return joined ? mcpCall(undefined, name, input) : undefined;
}

/** Pi's proxy tool, which takes the real tool's arguments as JSON text in `args`. */
const proxy: Reader = (input) => ({
  tool: "mcp",
  input: { ...input, arguments: embeddedObject(input.arguments) ?? embeddedObject(input.args) },
});

const indirect: Reader = (input) =>
  mcpCall(
    soleString(input, ["server", "namespace"]),
    soleString(input, ["toolName", "tool"]),
    embeddedObject(input.arguments) ?? {},
  );

const readResource: Reader = (input) => {
  const uri = asString(input.uri);
  const paths = [...(uri?.startsWith("file://") ? [uri] : []), ...stringsAt(input, ["download_path", "downloadPath"])];
  return mcpCall(soleString(input, ["server", "serverName"]), "read_mcp_resource", { uri, path: oneOrList(paths) });
};

const listResources: Reader = (input) => {
  const server = soleString(input, ["server", "serverName"]);
  return server === undefined ? undefined : mcpCall(server, "list_mcp_resources", {});
};

export const MCP_TOOLS: Readers = {
  mcp: proxy,
  "CallMcpTool CallDynamicTool": indirect,
  "ReadMcpResourceTool FetchMcpResource read_mcp_resource": readResource,
  "ListMcpResourcesTool ListMcpResources list_mcp_resources list_mcp_resource_templates": listResources,
};
