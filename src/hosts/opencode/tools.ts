import { edit, list, patch, read } from "../shared/tools/files";
import type { HostTools } from "../shared/tools/mapper";

/** OpenCode's own tools whose names look like `server_tool`. */
const OWN_TOOL = /^(?:plan_(?:enter|exit)|list_mcp_resource(?:s|_templates))$/;

export const tools: HostTools = {
  mappers: { lsp: read, multiedit: edit, patch, list },
  exclusive: ["list", "patch"],
  search: { globField: "include" },
  // Nothing but the underscore in `server_tool` marks a tool as MCP.
  mcpName: (tool) => (tool.includes("_") && !OWN_TOOL.test(tool) ? tool : undefined),
};
