import type { Policy } from "../../model/policy";
import { progressBar } from "../../report/progress";
import { maskSecrets } from "../../report/secrets";
import type { Workspace } from "../../setup/policy-changes";
import { worldOf } from "../../system/world";
import { readCalls } from "../../transcripts/files";
import { findHistory, madeInProject, RECENT_DAYS } from "../../transcripts/project-history";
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
  const isOwn = madeInProject(root, caller);
  const bar = progressBar(process.stderr);
  try {
    const calls = readCalls(files, { onProgress: ({ bytes, totalBytes }) => bar.update(bytes, totalBytes) });
    for await (const { call } of calls) {
      if (isOwn(call)) suggester.add(call, world, protectedPaths);
    }
  } finally {
    bar.clear();
  }
  return { suggester, source };
}
