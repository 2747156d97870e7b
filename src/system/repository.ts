import type { FileStatus, Repository, Selection, StatusEntry } from "../model/repository";
import type { World } from "../model/world";
import { portable } from "../paths/spelling";
import { remember } from "../util/remember";
import type { Caller } from "./caller";
import { GitRunner } from "./git-runner";

/** Looking into a submodule would run git under that repository's settings. */
const STATUS =
  "status --porcelain -z --untracked-files=all --ignored=matching --ignore-submodules=all --find-renames=100%";

/** A line of `ls-files -v --stage` for a submodule, or for a file that git was told not to look at. */
const UNSEEN = /^(?:. (160000)|[a-zS] \d+) [^\t]*\t(.*)$/s;

/** Text that git could take for an option, a range or a pattern is not passed to it as a revision or a ref. */
const isRevision = (text: string): boolean => /^[^-^:\s]\S*$/.test(text) && !/\.\.|\^[-!@]/.test(text);
const isRef = (text: string): boolean => /^(HEAD$|refs\/)/.test(text) && !/[\s*?[\\~^:]|@\{|\/[-@]$/.test(text);

/** The statuses behind the two letters of `git status --porcelain`: the index's, then the file's. */
function statusesOf(letters: string, path: string): FileStatus[] {
  if (letters === "!!") return ["ignored"];
  if (letters === "??") return [path.endsWith("/") ? "repository" : "untracked"];
  if (/U|AA|DD/.test(letters)) return ["conflicted"];
  const statuses: FileStatus[] = [];
  // A file that was only renamed or copied has the content that the last commit has.
  if (/^[^ DRC]/.test(letters)) statuses.push("staged");
  if (/[^ D]$/.test(letters)) statuses.push("unstaged");
  if (letters.endsWith("D")) statuses.push("deleted");
  return statuses;
}

/** The entries of `git status -z`, in which a renamed or copied file's old name follows as a record of its own. */
function statusEntries(records: readonly string[]): StatusEntry[] {
  const entries: StatusEntry[] = [];
  for (let index = 0; index < records.length; index++) {
    const record = records[index] ?? "";
    const letters = record.slice(0, 2);
    for (const status of statusesOf(letters, record)) entries.push({ path: record.slice(3), status });
    if (/[RC]/.test(letters)) index++;
  }
  return entries;
}

/** A checkout on this machine, as the user's git sees it. */
export function repositoryAt(top: string, caller: Caller, world: World): Repository {
  const git = new GitRunner(top, caller, world);
  const answers = new Map<string, readonly string[] | null>();
  const spelled = (path: string): string => portable(path.endsWith("/") ? path.slice(0, -1) : path, world.platform);

  function records(command: readonly string[], { folder, pathspecs }: Selection = { folder: top, pathspecs: [] }) {
    const where = pathspecs.length > 0 ? folder : top;
    const args = [...command, "--", ...pathspecs];
    const ask = () => git.run(where, args)?.split("\0").filter(Boolean) ?? null;
    return remember(answers, [where, ...args].join("\0"), ask) ?? undefined;
  }

  const files = (options: string, selection: Selection) =>
    records(["ls-files", "-z", "--full-name", ...options.split(" ")], selection);

  function count(args: readonly string[]): number | undefined {
    const output = records(["rev-list", "--count", ...args])?.[0];
    return output === undefined ? undefined : Number(output);
  }

  return {
    status(selection) {
      const listed = records(STATUS.split(" "), selection);
      const changed = listed && statusEntries(listed).map(({ path, status }) => ({ path: spelled(path), status }));
      const unseen = files("-v --stage", selection)?.flatMap((record): StatusEntry[] => {
        const [, submodule, path] = UNSEEN.exec(record) ?? [];
        return path ? [{ path: spelled(path), status: submodule ? "repository" : "unwatched" }] : [];
      });
      return changed && unseen && [...changed, ...unseen];
    },
    tracked: (selection) => files("--cached", selection)?.map(spelled),
    // As walks do, this leaves out installed packages.
    untracked: (selection, withIgnored) =>
      files(`--others --exclude=node_modules${withIgnored ? "" : " --exclude-standard"}`, selection)?.map(spelled),
    onlyIn(revision, selection) {
      if (!isRevision(revision)) return undefined;
      const command = "diff-index --cached -z --name-only --no-renames --diff-filter=D --ignore-submodules=all";
      return records([...command.split(" "), revision], selection)?.map(spelled);
    },
    commitsOnlyOn(refs, kept) {
      if (!refs.every(isRef) || !kept.every(isRevision)) return undefined;
      const others = [...refs.map((ref) => `--exclude=${ref}`), "--glob=refs/*"];
      return count(["--ignore-missing", ...refs, "--not", ...kept, ...others]);
    },
    stashCount: () => count(["--ignore-missing", "--walk-reflogs", "refs/stash"]),
  };
}
