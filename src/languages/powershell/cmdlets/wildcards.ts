import { ANY, type Value } from "../../../model/value";
import type { Filter } from "../../../model/walk";
import { isAbsolute, portable } from "../../../paths/spelling";
import { MAYBE } from "../../../programs/filters";
import { glob } from "../../bash/expand/glob";
import { escapePattern } from "../../bash/syntax/pattern";
import type { Interpreter } from "../interpreter";
import type { ProcessState } from "../runtime";

const PIECE = /`[\s\S]|\[(?:`[\s\S]|[^\]`]){1,256}\]|[\s\S]/g;

export const hasWildcard = (path: string): boolean => /[*?[]/.test(path);

/** What a path with no wildcard in force names: a backtick keeps `[` or `*` from being one. */
export const withoutEscapes = (path: string): string => path.replace(/`([*?[\]`])/g, "$1");

/** A wildcard as a shell pattern. PowerShell's brackets have ranges, but no negation and no classes. */
export function asShellPattern(wildcard: string): string {
  return wildcard.replace(PIECE, (piece) => {
    if (piece === "*" || piece === "?") return piece;
    if (piece[0] !== "[" || piece.length === 1) return escapePattern(piece.slice(-1));
    return `[${piece.slice(1, -1).replace(/`([\s\S])|[\\!^[]/g, (all, escaped?: string) => `\\${escaped ?? all}`)}]`;
  });
}

export const nameMatches = ({ text, known }: Pick<Value, "text" | "known">): Filter =>
  known && !/[\\/]/.test(text) ? { on: "name", pattern: asShellPattern(text), ignoreCase: true } : MAYBE;

/** The existing paths that a wildcard matches. Outside Windows, a name that starts with a dot is hidden. */
export function matchesOf(
  shell: Interpreter,
  { cwd }: ProcessState,
  wildcard: string,
  matchesHidden: boolean,
): string[] {
  const { runtime } = shell;
  const { platform } = runtime.world;
  if (cwd === undefined && !isAbsolute(portable(wildcard, platform), platform)) return [ANY];
  const options = {
    hidden: matchesHidden || shell.isWindows,
    ignoreCase: true,
    recursion: () => undefined,
    dots: false,
  };
  const pattern = asShellPattern(wildcard.replace(/\*+/g, "*"));
  const found = [...new Set(runtime.disks().flatMap((disk) => glob(pattern, cwd ?? "/", disk, options)))];
  runtime.spend(5 + found.length);
  return found;
}
