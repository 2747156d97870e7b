import { PdpError } from "../../model/errors";
import { asObject, asString } from "../../util/json";
import { isSwitchedOn, stringsAt } from "../fields";
import { edit, read, withFilesIn } from "../shared/tools/files";
import type { HostTools, ToolMapper } from "../shared/tools/mapper";
import { listResources, readResource } from "../shared/tools/mcp";
import { task, webSearch } from "../shared/tools/named";
import { powerShell, shellCall } from "../shared/tools/shell";

/** It watches either a command or a WebSocket. */
const monitor: ToolMapper = (input) => {
  const url = asString(asObject(input.ws).url);
  if (url === undefined) return shellCall(input);
  if (input.command) throw new PdpError('a Monitor call takes "command" or "ws", not both');
  return { tool: "webfetch", input: { url } };
};

/** Its `path` names a document on the service, and only `local_path` is a file here, which it uploads. */
const projects: ToolMapper = (input) => ({
  tool: "Projects",
  input: { method: input.method, uploads: stringsAt(input, ["local_path", "uploads"]) },
});

export const tools: HostTools = {
  mappers: {
    PowerShell: powerShell,
    Monitor: monitor,
    NotebookRead: read,
    LSP: read,
    MultiEdit: edit,
    NotebookEdit: edit,
    WebSearch: webSearch,
    Agent: task,
    Artifact: withFilesIn("Artifact", ["out_dir"]),
    SendUserFile: withFilesIn("SendUserFile", ["file", "files"]),
    Workflow: withFilesIn("Workflow", ["scriptPath"]),
    Projects: projects,
    ReadMcpResourceTool: readResource,
    ReadMcpResourceDirTool: readResource,
    ListMcpResourcesTool: listResources,
  },
  search: { splitsGlobs: true, takesFileType: true },
  leavesSandbox: (_tool, input) => isSwitchedOn(input.dangerouslyDisableSandbox),
};
