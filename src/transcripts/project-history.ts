import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { loadTranscriptFormat } from "../hosts/load";
import { HOSTS } from "../hosts/registry";
import { otherCheckoutsOf } from "../paths/checkouts";
import { absolute } from "../paths/root";
import { inside } from "../paths/spelling";
import type { Caller } from "../system/caller";
import { readLog, storedLogFiles } from "../system/decision-log";
import { userFolder } from "../system/locations";
import { worldOf } from "../system/world";
import { remember } from "../util/remember";
import { findFiles } from "./search";

export const RECENT_DAYS = 30;

export interface HistoryFiles {
  readonly files: readonly string[];
  /** Where they come from, for messages. */
  readonly source: "the decision log" | "transcripts";
}

const realPath = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

type CallFolders = { readonly project?: string; readonly cwd?: string };

/** A test of whether a call or a log entry was made in the project at `root`, or in one of its worktrees. */
export function madeInProject(root: string, caller: Caller): (call: CallFolders) => boolean {
  const world = worldOf(caller);
  const roots = [realPath(root), ...otherCheckoutsOf(absolute(realPath(root), world), world)];
  const known = new Map<string, boolean>();
  const isInside = (folder: string | undefined): boolean =>
    folder !== undefined &&
    remember(known, folder, () => roots.some((top) => inside(top, realPath(folder)) !== undefined));
  return ({ project, cwd }) => isInside(project) || isInside(cwd);
}

async function recentTranscripts(caller: Caller): Promise<string[]> {
  const oldest = Date.now() - RECENT_DAYS * 24 * 60 * 60 * 1000;
  const perHost = HOSTS.map(async (host) => {
    const { sessionsFolder } = await loadTranscriptFormat(host);
    const folder = sessionsFolder && join(userFolder(host.folders, caller), sessionsFolder);
    if (!folder || !existsSync(folder)) return [];
    const ignore = (): false => false;
    return findFiles([folder], ignore, ignore).map(({ path }) => path);
  });
  return (await Promise.all(perHost))
    .flat()
    .filter((file) => /\.jsonl?$/.test(file) && statSync(file).mtimeMs > oldest);
}

/** The files that may hold this project's recent calls: pdp's own log if it has any, or else the agents' transcripts. */
export async function findHistory(root: string, caller: Caller): Promise<HistoryFiles> {
  return readLog(caller).entries.some(madeInProject(root, caller))
    ? { files: storedLogFiles(caller), source: "the decision log" }
    : { files: await recentTranscripts(caller), source: "transcripts" };
}
