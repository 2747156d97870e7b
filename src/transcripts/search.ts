import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { PdpError } from "../model/errors";
import { causeOf } from "../system/files";
import type { ReadProblem } from "./reader";

export const STANDARD_INPUT = "-";

export interface FoundFile {
  readonly path: string;
  /** Unknown for a pipe. */
  readonly bytes: number | undefined;
}

const UNSEARCHED_FOLDERS = new Set([".git", "node_modules"]);

/**
 * The files at or below `paths`, each once, in an order that is the same on every machine. In a folder, the files
 * that a host keeps beside its transcripts are passed over.
 */
export function findFiles(
  paths: readonly string[],
  isCompanion: (name: string) => boolean,
  report: (problem: ReadProblem) => void,
): FoundFile[] {
  const candidates: FoundFile[] = [];
  const visited = new Set<string>();

  function visit(path: string, named: boolean): void {
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isDirectory()) {
      // Opening a pipe that merely lies in a folder would wait forever.
      if (named) candidates.push({ path, bytes: undefined });
      return;
    }
    const real = realpathSync.native(path);
    if (visited.has(real)) return;
    visited.add(real);
    if (stats.isFile()) candidates.push({ path, bytes: stats.size });
    else search(path);
  }

  function search(folder: string): void {
    const entries = readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !UNSEARCHED_FOLDERS.has(name) && !isCompanion(name))
      // Files first, so that a session is read before its subagents; links last, so that files go by their own names.
      .map((entry) => ({ name: entry.name, rank: entry.isFile() ? 0 : entry.isDirectory() ? 1 : 2 }))
      .sort((a, b) => a.rank - b.rank || (a.name < b.name ? -1 : 1));
    for (const { name } of entries) {
      try {
        visit(join(folder, name), false);
      } catch (error) {
        report({ kind: "file", file: join(folder, name), message: `cannot be read: ${causeOf(error)}` });
      }
    }
  }

  for (const path of new Set(paths)) {
    try {
      if (path === STANDARD_INPUT) candidates.push({ path, bytes: undefined });
      else visit(path, true);
    } catch (error) {
      throw new PdpError(`cannot read ${path}: ${causeOf(error)}`);
    }
  }
  return candidates;
}
