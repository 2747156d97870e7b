import { edit, find, grep, list, patch, read, write } from "./files";
import type { HostTools } from "./mapper";
import { mcpProxy } from "./mcp";
import { fetchUrls, skill, task, webSearch } from "./named";
import { powerShell, shell } from "./shell";

/** pdp's own names for tools, which several hosts use too, and which mean the same on every host. */
export const COMMON_TOOLS: HostTools["mappers"] = {
  bash: shell,
  powershell: powerShell,
  read,
  write,
  edit,
  apply_patch: patch,
  grep,
  find,
  glob: find,
  ls: list,
  webfetch: fetchUrls,
  websearch: webSearch,
  skill,
  task,
  mcp: mcpProxy,
};
