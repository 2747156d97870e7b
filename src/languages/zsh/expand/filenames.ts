import { ANY, hasGap } from "../../../model/value";
import type { Evaluation } from "../../bash/expand/evaluation";
import { tildeFolder } from "../../bash/expand/tilde";
import { textOf } from "../../bash/state";
import { unescapePattern } from "../../bash/syntax/pattern";
import { quotePattern } from "./fields";

/** Where `=name` finds a program depends on `PATH`. This stands for the usual answer. */
const PROGRAM_FOLDER = "/usr/bin";

/** What `~prefix` stands for. Undefined when zsh leaves it as it is, or fails. */
function folderOf(run: Evaluation, prefix: string): string | undefined {
  if (prefix === "+") return run.state.cwd ?? ANY;
  if (prefix.startsWith("[")) return ANY;
  // Any variable that holds an absolute path names a folder, and comes before a user of that name.
  const isName = /^[A-Za-z_]\w*$/.test(prefix);
  const text = isName && run.state.variables.get(prefix) ? textOf(run.state, prefix) : undefined;
  if (text !== undefined && (text.startsWith("/") || hasGap(text.charAt(0)))) return text;
  const folder = tildeFolder(run, prefix);
  if (prefix === "" || /^[-+]?\d*$/.test(prefix) || !isName) return folder;
  run.mayFail("abandon");
  // An inherited variable or a named folder of the user's may have this name. Otherwise an unknown name is an error.
  return folder === undefined || folder.startsWith("~") || /^[A-Z_]+$/.test(prefix) ? ANY : folder;
}

/** What `=name` stands for. */
function programPath(run: Evaluation, name: string): string {
  // Without `nomatch`, the word stays as it is when no program is there.
  if (name.includes("/")) return run.oneOf([name, `=${name}`]);
  if (hasGap(name.charAt(0))) return ANY;
  run.mayFail("abandon");
  if (!/^\w[\w.+-]*$/.test(name) && !hasGap(name)) return `=${name}`;
  return `${run.state.variables.get("PATH") ? ANY : PROGRAM_FOLDER}/${name}`;
}

/** Expands a `~` or an `=` at the start of a word. The word is given and returned as a pattern. */
export function expandFilename(run: Evaluation, pattern: string): string {
  const [whole, tilde, program] = /^(?:~([^/(]*)|=([^(].*))/s.exec(pattern) ?? [];
  if (whole === undefined) return pattern;
  const path =
    program === undefined ? folderOf(run, unescapePattern(tilde ?? "")) : programPath(run, unescapePattern(program));
  return path === undefined ? pattern : quotePattern(path) + pattern.slice(whole.length);
}
