import { embeddedObject, isSwitchedOn, soleString } from "../fields";
import { edit, find, grep, list, patch, read, remove, withFilesIn } from "../shared/tools/files";
import type { HostTools, ToolMapper } from "../shared/tools/mapper";
import { listResources, mcpCall, readResource } from "../shared/tools/mcp";
import { fetchUrls } from "../shared/tools/named";
import { shell, typedInto } from "../shared/tools/shell";

/** Cursor has no hook for its glob tool, and reports it as a search for nothing that prints only the files' names. */
const search: ToolMapper = (input, hostTools) =>
  input.pattern === "" && input.output_mode === "files_with_matches"
    ? find({ ...input, pattern: input.glob }, hostTools)
    : grep(input, hostTools);

/** Without a path it reports on the whole workspace. */
const readLints: ToolMapper = (input, hostTools) => ({
  tool: "read",
  input: { path: read(input, hostTools)?.input.path || "." },
});

const callMcpTool: ToolMapper = (input) =>
  mcpCall(
    soleString(input, ["server", "namespace"]),
    soleString(input, ["toolName", "tool"]),
    embeddedObject(input.arguments) ?? {},
  );

export const tools: HostTools = {
  mappers: {
    Shell: shell,
    run_terminal_cmd: shell,
    WriteShellStdin: typedInto(),
    ReadFile: read,
    ReadLints: readLints,
    StrReplace: edit,
    EditNotebook: edit,
    edit_file: edit,
    Delete: remove,
    delete_file: remove,
    ApplyPatch: patch,
    Grep: search,
    List: list,
    list_dir: list,
    Fetch: fetchUrls,
    RecordScreen: withFilesIn("RecordScreen", ["save_as_filename"]),
    CallMcpTool: callMcpTool,
    CallDynamicTool: callMcpTool,
    FetchMcpResource: readResource,
    ListMcpResources: listResources,
  },
  // On other hosts, `Grep` with an empty pattern reads the files.
  exclusive: ["Grep"],
  leavesSandbox: (_tool, input) => isSwitchedOn(input.required_permissions),
};
