import { isSwitchedOn } from "../fields";
import { edit, grep, onPath, read, write } from "../shared/tools/files";
import type { HostTools, ToolMapper } from "../shared/tools/mapper";
import { typedInto } from "../shared/tools/shell";

/** One tool that reads, creates or edits a file, as its `command` says. */
const editor: ToolMapper = (input, hostTools) =>
  onPath(input.command === "view" ? "read" : input.command === "create" ? "write" : "edit")(input, hostTools);

/** These tools only look at or stop a shell that is running. They go by the names of the same tools for bash. */
const renamedTo =
  (tool: string): ToolMapper =>
  (input) => ({ tool, input });

export const tools: HostTools = {
  mappers: {
    write_bash: typedInto(),
    write_powershell: typedInto("powershell"),
    read_powershell: renamedTo("read_bash"),
    list_powershell: renamedTo("list_bash"),
    stop_powershell: renamedTo("stop_bash"),
    view: read,
    create: write,
    str_replace: edit,
    str_replace_editor: editor,
    str_replace_based_edit_tool: editor,
    rg: grep,
  },
  exclusive: ["create", "view"],
  search: { takesFileType: true },
  // Nothing but the hyphen in `server-tool` marks a tool as MCP.
  mcpName: (tool) => (tool.includes("-") ? tool : undefined),
  leavesSandbox: (_tool, input) => isSwitchedOn(input.requestSandboxBypass),
};
