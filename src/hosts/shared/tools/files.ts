import { PdpError } from "../../../model/errors";
import { asString, type JsonObject } from "../../../util/json";
import { oneOrList, soleString, stringsAt } from "../../fields";
import { type ToolMapper, takingText } from "./mapper";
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
const PATH_LIKE_KEY = /(?:path|file(?:_?name)?|dir|director(?:y|ie)|folder)s?$/i;

const pathsOf = (input: JsonObject): string[] => stringsAt(input, PATH_KEYS);

const likelyPathsOf = (input: JsonObject): string[] =>
  stringsAt(
    input,
    Object.keys(input).filter((key) => PATH_LIKE_KEY.test(key)),
  );

export const onPath =
  (tool: string, extra?: JsonObject): ToolMapper =>
  (input) => {
    const paths = pathsOf(input);
    // An empty path beside a filled field that pdp does not know counts as no path, which blocks the call.
    const isElsewhere = !paths.some(Boolean) && likelyPathsOf(input).some(Boolean);
    return { tool, input: { path: isElsewhere ? undefined : oneOrList(paths), ...extra } };
  };

/**
 * For tools that work on the current folder when they are given no path. A host may have renamed the path's field, so
 * without a known one, any field whose name suggests a path is judged along with the current folder.
 */
const onOptionalPath =
  (tool: string, extra?: JsonObject): ToolMapper =>
  (input) => {
    const known = pathsOf(input);
    const likely = likelyPathsOf(input);
    const paths = known.length > 0 || likely.length === 0 ? known : [".", ...likely];
    return { tool, input: { path: oneOrList(paths), ...extra } };
  };

export const read: ToolMapper = (input, hostTools) =>
  onPath("read", { glob: oneOrList(stringsAt(input, ["glob"])) })(input, hostTools);

export const write: ToolMapper = onPath("write");
export const remove: ToolMapper = onPath("edit", { removes: true });
export const list: ToolMapper = onOptionalPath("ls");

/** For a tool that keeps its own name, and that names files in fields that pdp would not otherwise look at. */
export const withFilesIn =
  (tool: string, keys: readonly string[]): ToolMapper =>
  (input) => ({ tool, input: { ...input, paths: stringsAt(input, ["paths", ...keys]) } });

const hasPatchHeader = (text: string): boolean => text.includes("*** ");
const isWholePatch = (text: string): boolean => text.includes("*** Begin Patch");

export const patch: ToolMapper = takingText(hasPatchHeader, (input) => {
  const texts = stringsAt(input, PATCH_KEYS);
  if (texts.length === 0) throw new PdpError("an apply_patch call needs the text of a patch");
  return { tool: "apply_patch", input: { patch: texts.join("\n"), workdir: soleString(input, WORKDIR_KEYS) } };
});

/** It takes a patch too, because a host may report its patch tool as `Edit` to hooks written for another. */
export const edit: ToolMapper = takingText(isWholePatch, (input, hostTools) => {
  const paths = pathsOf(input);
  const patches = stringsAt(input, PATCH_KEYS).filter(isWholePatch);
  if (patches.length === 0) {
    const flags = { removes: input.removes === true || undefined, searches: input.searches === true || undefined };
    return onPath("edit", flags)(input, hostTools);
  }
  if (paths.length > 0) throw new PdpError("an edit call takes a path or a patch, not both");
  return patch(input, hostTools);
});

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

/** A comma inside braces belongs to the glob. */
const splitGlobs = (text: string): string[] =>
  text.split(/\s+/).flatMap((part) => (part.includes("{") ? part : part.split(",")));

export const grep: ToolMapper = (input, hostTools) => {
  // A filter narrows a search, so only the spelling that the host acts on counts.
  const { globField = "glob", splitsGlobs, takesFileType } = hostTools?.search ?? {};
  const written = stringsAt(input, hostTools ? [globField] : ["glob", "include", "include_pattern"]);
  const filters = (splitsGlobs ? written.flatMap(splitGlobs) : written).filter((glob) => glob !== "");
  const globs = filters.filter((glob) => !glob.startsWith("!"));
  const negated = filters.filter((glob) => glob.startsWith("!"));
  // A later glob takes back what an earlier negation left out.
  const lastGlob = filters.findLastIndex((glob) => !glob.startsWith("!"));
  const excluded = negated.filter((glob) => filters.lastIndexOf(glob) > lastGlob).map((glob) => glob.slice(1));
  const ofType = takesFileType ? FILE_TYPES.get(asString(input.type) ?? "") : undefined;
  return onOptionalPath("grep", {
    pattern: asString(input.pattern),
    glob: oneOrList(globs) ?? ofType,
    exclude: oneOrList([...excluded, ...(hostTools ? [] : stringsAt(input, ["exclude"]))]),
  })(input, hostTools);
};

export const find: ToolMapper = (input, hostTools) =>
  onOptionalPath("find", { pattern: soleString(input, ["pattern", "glob_pattern"]) })(input, hostTools);
