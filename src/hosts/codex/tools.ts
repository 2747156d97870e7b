import { asObject, type JsonObject } from "../../util/json";
import { isSwitchedOn } from "../fields";
import { read } from "../shared/tools/files";
import { type HostTools, type ToolMapper, takingText } from "../shared/tools/mapper";
import { listResources, readResource } from "../shared/tools/mcp";
import { task, webSearch } from "../shared/tools/named";
import { shell, shellCall, typedInto } from "../shared/tools/shell";

const localShell: ToolMapper = (input) => shellCall({ ...input, ...asObject(input.action) });

/** In Codex it takes JavaScript, whose own tool calls are hooked. Elsewhere the name means a shell. */
const exec: ToolMapper = takingText(
  () => true,
  (input) => ((input.command ?? input.cmd) === undefined ? undefined : shellCall(input)),
);

/** Older versions take a flag, and newer ones a mode or a list of further permissions. */
const asksForEscalation = (input: JsonObject): boolean =>
  isSwitchedOn(input.with_escalated_permissions) ||
  isSwitchedOn(input.additional_permissions) ||
  (isSwitchedOn(input.sandbox_permissions) && input.sandbox_permissions !== "use_default");

export const tools: HostTools = {
  mappers: {
    shell,
    shell_command: shell,
    exec_command: shell,
    "container.exec": shell,
    local_shell: localShell,
    local_shell_call: localShell,
    write_stdin: typedInto(),
    exec,
    view_image: read,
    web_search: webSearch,
    web_search_call: webSearch,
    spawn_agent: task,
    read_mcp_resource: readResource,
    list_mcp_resources: listResources,
    list_mcp_resource_templates: listResources,
  },
  leavesSandbox: (tool, input) => tool === "request_permissions" || asksForEscalation(input),
};
