import { asString, type JsonObject } from "../../util/json";

const MOST_SEPARATORS = 16;

const namesOf = (server: string, tool: string): string[] => [`${server}:${tool}`, server, `${server}_${tool}`, tool];

/** Where one name holds both the server's and the tool's, every way to split it. */
function splits(name: string): string[] {
  const separators = [...name.matchAll(name.includes(":") ? /:/g : /[-_]/g)].slice(0, MOST_SEPARATORS);
  return separators.flatMap(({ index }) => namesOf(name.slice(0, index), name.slice(index + 1)));
}

function proxyOperation(input: JsonObject, server: string | undefined): string {
  if (input.describe) return "mcp_describe";
  if (input.search) return "mcp_search";
  return server ? "mcp_list" : "mcp_status";
}

/** The names by which `mcp` rules know a call, which may also be one to Pi's proxy tool. */
export function mcpSubjects(input: JsonObject): string[] {
  const [server, tool, connect] = [input.server, input.tool, input.connect].map(asString);
  if (tool) return [...new Set([...(server ? namesOf(server, tool) : [tool, ...splits(tool)]), "mcp_call"])];
  if (connect) return [connect, "mcp_connect"];
  const operation = proxyOperation(input, server);
  return server ? [operation, server] : [operation];
}

/** A URL as the browser would resolve it, so that case, credentials or `..` cannot disguise where it leads. */
export function urlSubjects(given: string): string[] {
  if (!URL.canParse(given)) return [given];
  const url = new URL(given);
  url.username = url.password = "";
  url.hostname = url.hostname.replace(/\.$/, "");
  return url.href === `${url.origin}/` ? [url.href, url.origin] : [url.href];
}
