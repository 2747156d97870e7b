import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import { baseName, edits, HERE, writes } from "../uses";

const HEADER = /^(?:\+\+\+|---|\*\*\*|Index:) "?(?!\/dev\/null|\d+(?:,\d+)? [-*]{4})([^\t\n\r"]+)/gm;
/** Git writes these names without its `a/` and `b/`. */
const MOVE = /^(?:rename|copy) (?:from|to) (.+)/gm;

/** A patch changes its folder and, as far as its text is known, the files in its headers. `strip` is `-p`. */
export function patchedFiles(patch: Value, strip: number | undefined): Use[] {
  const namesIn = (lines: RegExp): string[] => [...patch.text.matchAll(lines)].map(([, name = ""]) => name);
  const stripped = (name: string): string =>
    strip === undefined ? baseName(name) : name.split("/").slice(strip).join("/");
  const names = new Set([...namesIn(HEADER).map(stripped), ...namesIn(MOVE)]);
  return [...writes(HERE), ...[...names].flatMap((name) => edits(derived(patch, name)))];
}
