import { asObject } from "../../../util/json";
import { absoluteFolder } from "../../fields";

const PATH_IN_TEXT = /(?<![\w.~/\\:-])(?:\/|[A-Za-z]:[/\\])[^\s"'`;|&<>()]+/g;
const LONGEST_SEARCHED = 2000;

/** A folder as hosts spell it in the name of the place where they keep its transcripts. */
export const slugOf = (folder: string): string => folder.replace(/[^A-Za-z0-9]/g, "-");

/** `path` itself or its nearest ancestor that passes `test`. */
export function ancestorWhere(path: string, test: (folder: string) => boolean): string | undefined {
  for (let end = path.length; end > 1; end--) {
    const endsName = end === path.length || path[end] === "/" || path[end] === "\\";
    if (endsName && test(path.slice(0, end))) return path.slice(0, end);
  }
  return undefined;
}

/** Where a host stores only a slug or a hash of the project, the paths in a call can be tried against that. */
export function projectNamedIn(input: unknown, isProject: (folder: string) => boolean): string | undefined {
  for (const field of typeof input === "string" ? [input] : Object.values(asObject(input))) {
    if (typeof field !== "string") continue;
    const text = field.slice(0, LONGEST_SEARCHED);
    for (const path of [absoluteFolder(text) ?? "", ...(text.match(PATH_IN_TEXT) ?? [])]) {
      const project = ancestorWhere(path, isProject);
      if (project) return project;
    }
  }
  return undefined;
}
