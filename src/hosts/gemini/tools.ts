import { isSwitchedOn, oneOrList, stringsAt } from "../fields";
import { edit, grep, list, read, write } from "../shared/tools/files";
import type { HostTools, ToolMapper } from "../shared/tools/mapper";
import { fetchPrompt, skill, task, webSearch } from "../shared/tools/named";
import { shell } from "../shared/tools/shell";
import { pathVariants } from "./paths";

const GLOB_SYNTAX = /[*?[{(]/;

/** A plain name may be a folder, and then all below it is read. */
const readMany: ToolMapper = (input) => {
  const names = stringsAt(input, ["include", "paths"]);
  const asGlob = (name: string): string =>
    GLOB_SYNTAX.test(name) ? name : `${name === "" ? "." : name.replace(/\/$/, "")}/**`;
  return {
    tool: "read",
    input: { path: oneOrList(names.filter((name) => !GLOB_SYNTAX.test(name))), glob: oneOrList(names.map(asGlob)) },
  };
};

/** When a relative path is missing, Gemini searches the workspace for it. An empty `old_string` creates it instead. */
const replace: ToolMapper = (input, hostTools) => edit({ ...input, searches: input.old_string !== "" }, hostTools);

export const tools: HostTools = {
  mappers: {
    run_shell_command: shell,
    read_file: read,
    read_many_files: readMany,
    write_file: write,
    replace,
    grep_search: grep,
    search_file_content: grep,
    list_directory: list,
    web_fetch: fetchPrompt,
    google_web_search: webSearch,
    activate_skill: skill,
    invoke_agent: task,
  },
  exclusive: ["replace"],
  search: { globField: "include_pattern" },
  mcpName: (tool) => /^mcp_(.*)/s.exec(tool)?.[1],
  pathVariants,
  leavesSandbox: (_tool, input) => isSwitchedOn(input.additional_permissions),
};
