import { joinTaints, type Taint } from "./taint";
import { ANY } from "./value";

export interface ExportedVariable {
  readonly name: string;
  /** It may hold gaps. */
  readonly text: string;
  readonly taint?: Taint;
}

/** What may be left in a shell that lasts from one call to the next. */
export interface LastingShell {
  /** The folders that it may be in. Null stands for an unknown one, and with none it is in the call's own folder. */
  readonly folders: readonly (string | null)[];
  readonly exports: readonly ExportedVariable[];
}

export const FRESH_SHELL: LastingShell = { folders: [], exports: [] };

/** Each folder costs one more reading of every line. */
const MOST_FOLDERS = 16;

/** A shell that may be as any of these is. A variable that they disagree on is unknown. */
export function joinLastingShells(shells: readonly LastingShell[]): LastingShell {
  const folders = [...new Set(shells.flatMap((shell) => shell.folders))];
  const exports = new Map<string, ExportedVariable>();
  for (const { name, text, taint } of shells.flatMap((shell) => shell.exports)) {
    const earlier = exports.get(name) ?? { text, taint };
    exports.set(name, { name, text: earlier.text === text ? text : ANY, taint: joinTaints(earlier.taint, taint) });
  }
  return { folders: folders.length > MOST_FOLDERS ? [null] : folders, exports: [...exports.values()] };
}
