import { PdpError } from "../../model/errors";
import { asString, type JsonObject } from "../../util/json";
import { oneOrList, soleString, stringsAt } from "../fields";
import type { HostName } from "../host";
import { type Reader, type Readers, takingText } from "./reader";
import { WORKDIR_KEYS } from "./shell";

const PATH_KEYS = [
  "path",
  "paths",
  "file_path",
  "file_paths",
  "filePath",
  "absolute_path",
  "notebook_path",
  "target_file",
  "target_notebook",
  "dir_path",
  "target_directory",
  "target_directories",
];
const PATCH_KEYS = ["patch", "patchText", "command", "input"];
const GLOB_SYNTAX = /[*?[{(]/;

const pathsOf = (input: JsonObject): string[] => stringsAt(input, PATH_KEYS);

const onPath =
  (tool: string, extra?: JsonObject): Reader =>
  (input) => ({ tool, input: { path: oneOrList(pathsOf(input)), ...extra } });

const read: Reader = (input, host) => onPath("read", { glob: oneOrList(stringsAt(input, ["glob"])) })(input, host);

/** A plain name may be a folder, and then all below it is read. */
const readMany: Reader = (input) => {
  const names = stringsAt(input, ["include", "paths"]);
  return {
    tool: "read",
    input: {
      path: oneOrList(names.filter((name) => !GLOB_SYNTAX.test(name))),
      glob: oneOrList(
        names.map((name) => (GLOB_SYNTAX.test(name) ? name : `${name === "" ? "." : name.replace(/\/$/, "")}/**`)),
      ),
    },
  };
};

const hasPatchHeader = (text: string): boolean => text.includes("*** ");
const isWholePatch = (text: string): boolean => text.includes("*** Begin Patch");

const patch = takingText(hasPatchHeader, (input) => {
  const texts = stringsAt(input, PATCH_KEYS);
  if (texts.length === 0) throw new PdpError("an apply_patch call needs the text of a patch");
  return { tool: "apply_patch", input: { patch: texts.join("\n"), workdir: soleString(input, WORKDIR_KEYS) } };
});

/** Copilot reports its patch tool as `Edit` to hooks written for Claude Code. */
const edit = takingText(isWholePatch, (input, host) => {
  const paths = pathsOf(input);
  const patches = stringsAt(input, PATCH_KEYS).filter(isWholePatch);
  if (patches.length === 0) return onPath("edit", input.removes === true ? { removes: true } : {})(input, host);
  if (paths.length > 0) throw new PdpError("an edit call takes a path or a patch, not both");
  return patch(input, host);
});

const editor: Reader = (input, host) =>
  onPath(input.command === "view" ? "read" : input.command === "create" ? "write" : "edit")(input, host);

/** A filter narrows a search, so only the spelling that the host acts on counts. */
const GLOB_KEYS: Partial<Record<HostName, readonly string[]>> = {
  gemini: ["include_pattern"],
  opencode: ["include"],
};

/** The most used of ripgrep's `--type` names. Any other leaves the search unfiltered. */
const FILE_TYPES = new Map(
  Object.entries({
    css: "*.{css,scss}",
    go: "*.go",
    html: "*.{htm,html,ejs}",
    java: "*.{java,jsp,jspx,properties}",
    js: "*.{js,jsx,cjs,mjs,vue}",
    json: "{*.json,*.sarif,composer.lock}",
    md: "*.{md,markdown,mdown,mdwn,mdx,mkd,mkdn}",
    py: "*.{py,pyi}",
    rust: "*.rs",
    ts: "*.{ts,tsx,cts,mts}",
    yaml: "*.{yaml,yml}",
  }),
);

/** Claude Code takes several globs in one string, apart from those with braces. */
const splitGlobs = (text: string): string[] =>
  text.split(/\s+/).flatMap((part) => (part.includes("{") ? part : part.split(",")));

const grep: Reader = (input, host) => {
  const written = stringsAt(input, host ? (GLOB_KEYS[host] ?? ["glob"]) : ["glob", "include", "include_pattern"]);
  const filters = (host === "claude" ? written.flatMap(splitGlobs) : written).filter((glob) => glob !== "");
  const globs = filters.filter((glob) => !glob.startsWith("!"));
  const negated = filters.filter((glob) => glob.startsWith("!"));
  // A later glob takes back what an earlier negation left out.
  const lastGlob = filters.findLastIndex((glob) => !glob.startsWith("!"));
  const excluded = negated.filter((glob) => filters.lastIndexOf(glob) > lastGlob).map((glob) => glob.slice(1));
  const ofType = host === "claude" || host === "copilot" ? FILE_TYPES.get(asString(input.type) ?? "") : undefined;
  return onPath("grep", {
    pattern: asString(input.pattern),
    glob: oneOrList(globs) ?? ofType,
    exclude: oneOrList([...excluded, ...(host ? [] : stringsAt(input, ["exclude"]))]),
  })(input, host);
};

const find: Reader = (input, host) =>
  onPath("find", { pattern: soleString(input, ["pattern", "glob_pattern"]) })(input, host);

export const FILE_TOOLS: Readers = {
  "read Read ReadFile read_file view view_image NotebookRead ReadLints LSP lsp": read,
  read_many_files: readMany,
  "write Write write_file create": onPath("write"),
  "edit Edit MultiEdit multiedit NotebookEdit EditNotebook StrReplace replace str_replace edit_file": edit,
  "Delete delete_file": onPath("edit", { removes: true }),
  "str_replace_editor str_replace_based_edit_tool": editor,
  "apply_patch ApplyPatch patch": patch,
  "grep Grep rg grep_search search_file_content": grep,
  "find glob Glob": find,
  "ls LS list List list_dir list_directory": onPath("ls"),
};

/** Fields that name files under spellings pdp does not look for, in tools that keep their own name. */
export const FILE_FIELDS: ReadonlyMap<string, readonly string[]> = new Map([
  ["Artifact", ["out_dir"]],
  ["RecordScreen", ["save_as_filename"]],
  ["SendUserFile", ["file", "files"]],
  ["Workflow", ["scriptPath"]],
]);
