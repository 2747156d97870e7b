import type { Policy } from "../../model/policy";
import { progressBar } from "../../report/progress";
import { maskSecrets } from "../../report/secrets";
import type { Workspace } from "../../setup/policy-changes";
import { worldOf } from "../../system/world";
import { readCalls } from "../../transcripts/files";
import { findHistory, isInProject, RECENT_DAYS } from "../../transcripts/project-history";
import { remember } from "../../util/remember";
import { Suggester } from "../../workflows/suggest";

export const NO_HISTORY: string = `found no calls in this project, in the decision log or in agents' transcripts of the last ${RECENT_DAYS} days`;

/** Judges this project's recent calls again. They were made on this machine, so its real disk and settings count. */
export async function learnFromHistory(
  policy: Policy,
  { root, caller }: Workspace,
): Promise<{ suggester: Suggester; source: string }> {
  const { files, source } = await findHistory(root, caller);
  const suggester = new Suggester(policy, maskSecrets);
  const world = worldOf(caller);
  const { protectedPaths } = policy;
  const ownFolders = new Map<string, boolean>();
  const bar = progressBar(process.stderr);
  try {
    const calls = readCalls(files, { onProgress: ({ bytes, totalBytes }) => bar.update(bytes, totalBytes) });
    for await (const { call } of calls) {
      const isOwn = remember(ownFolders, `${call.project}\0${call.cwd}`, () => isInProject(root, call));
      if (isOwn) suggester.add(call, world, protectedPaths);
    }
  } finally {
    bar.clear();
  }
  return { suggester, source };
}
