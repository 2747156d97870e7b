import { derived, type Value, value } from "../../../model/value";
import { portable } from "../../../paths/spelling";
import type { Invocation } from "./invocation";

/** A drive's top stands for `/`, so that a rule for `rm -r /` holds for `C:\`. */
function asPosixPath({ shell }: Invocation, path: Value): Value {
  if (!shell.isWindows) return path;
  const spell = (text: string): string =>
    portable(text, "win32")
      .replace(/^[a-z]:(?=\/(?:\*|users\/?)?$)/, "")
      .replace(/^\/users/, "/Users");
  return { ...derived(path, spell(path.text)), glob: path.glob && spell(path.glob) };
}

/** The POSIX command that starts with these words, and then has the paths. */
export const posixCommand = (call: Invocation, words: string, paths: readonly Value[]): Value[][] => [
  [...words.split(" ").filter(Boolean).map(value), ...paths.map((path) => asPosixPath(call, path))],
];
