// What git's subcommands take away, and what they change for the commands that follow. The effects layer checks both
// against the repository.
import type { FileLoss, FileStatus, Loss, RepositoryChange } from "../../model/repository";
import type { Use } from "../../model/use";
import { derived, type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { orHere } from "../output";
import { inFolder } from "../uses";
import { changedFolder, FROM_FILE, selected, usesOtherRepository } from "./git";

const HEAD = value("HEAD");
const UNSTAGED: readonly FileStatus[] = ["unstaged", "conflicted"];
const CHANGED: readonly FileStatus[] = [...UNSTAGED, "staged"];

/** `isCertain` is false when it takes an unknown word for the command to lose anything. */
export function loses(line: CommandLine, loss: Loss, isCertain = true): Use[] {
  if (!isCertain && !line.scan.openOptions) return [];
  const isUnknown = usesOtherRepository(line) || line.has("--recurse-submodules");
  return [{ kind: "loss", loss: isUnknown ? { of: "unknown" } : loss, uncertain: !isCertain }];
}

export const UNKNOWN_CHANGE: readonly Use[] = [
  { kind: "repository", change: { does: "uncommit" } },
  { kind: "repository", change: { does: "moveRefs" } },
];

export const changes = (line: CommandLine, change: RepositoryChange): readonly Use[] =>
  usesOtherRepository(line) ? UNKNOWN_CHANGE : [{ kind: "repository", change }];

const files = (statuses: readonly FileStatus[], pathspecs?: readonly Value[], source?: Value): FileLoss => ({
  of: "files",
  statuses,
  pathspecs,
  source,
});

const branchRef = (name: Value): Value => derived(name, `refs/heads/${name.text}`);

/** `--ours` and `--theirs` are how a conflict is resolved, so the file with git's markers is not counted as work. */
function overwrittenPaths(
  line: CommandLine,
  paths: readonly Value[],
  source: Value | undefined,
  index: boolean,
): Use[] {
  const statuses = index ? CHANGED : line.has("--ours --theirs") ? (["unstaged"] as const) : UNSTAGED;
  return loses(line, files(statuses, selected(line, paths), source));
}

export const resetBranchLosses = (line: CommandLine, branch: Value | undefined, start: Value = HEAD): Use[] =>
  branch ? loses(line, { of: "commits", ref: branchRef(branch), target: start }) : [];

/** Git refuses to replace an untracked file with a revision's, but replaces an ignored one without a word. */
const ignoredLosses = (line: CommandLine, source: Value | undefined): Use[] =>
  source?.known && !usesOtherRepository(line) ? [{ kind: "loss", loss: { of: "ignored", source } }] : [];

/** `resets` and `creates` are the options that name a branch to start anew, or a new one. */
function switchUses(line: CommandLine, resets: string, creates: string): Use[] {
  const [start] = line.operands;
  const [reset, created] = [line.last(resets), line.last(`${creates} --orphan`)];
  const named = reset ?? created;
  const staysPut = !start && !named && !line.has("--detach");
  const branch = named ?? (line.has("--detach") || !start ? undefined : trackingName(line, start));
  const keepsHead = !start && !line.has("--orphan");
  return [
    ...loses(line, files(CHANGED, [], start ?? HEAD), line.has("-f")),
    ...ignoredLosses(line, start),
    ...resetBranchLosses(line, reset, start),
    ...(staysPut ? [] : changes(line, { does: "switch", branch, keepsHead })),
  ];
}

const trackingName = (line: CommandLine, start: Value): Value =>
  line.has("--track") ? derived(start, start.text.replace(/^[^/]*\//, "")) : start;

export const switchLosses = (line: CommandLine): Use[] => switchUses(line, "--force-create", "--create");

/** Without `--`, git takes the first operand for a revision if it is one, and else for a path. */
export function checkoutLosses(line: CommandLine): Use[] {
  const { operands, scan } = line;
  const [first] = operands;
  const hasPaths = operands.length > (scan.dashesAt ?? 1) || line.has(`${FROM_FILE} --patch`);
  if (line.has("-b -B --orphan") || (!hasPaths && (!first || scan.dashesAt !== undefined)))
    return switchUses(line, "-B", "-b");
  const mayBePath = (word: Value): boolean => !word.known || /[*?:[]/.test(word.text) || isFile(line, word);
  if (!hasPaths) {
    const asPath = first && mayBePath(first) ? overwrittenPaths(line, operands, undefined, false) : [];
    return [...asPath, ...switchUses(line, "-B", "-b")];
  }
  const hasSource = first !== undefined && (scan.dashesAt === undefined ? !mayBePath(first) : scan.dashesAt > 0);
  const paths = operands.slice(hasSource ? 1 : 0);
  return overwrittenPaths(line, paths, hasSource ? first : undefined, hasSource || scan.dashesAt === undefined);
}

export function restoreLosses(line: CommandLine): Use[] {
  const source = line.last("--source") ?? (line.has("--staged") ? HEAD : undefined);
  const onlyIndex = line.has("--staged") && !line.has("--worktree --no-staged") && !line.scan.openOptions;
  return [
    ...(onlyIndex ? [] : overwrittenPaths(line, line.operands, source, source !== undefined)),
    ...(line.has("--staged") ? changes(line, { does: "unstage" }) : []),
  ];
}

export function resetLosses(line: CommandLine): Use[] {
  const [target] = line.scan.dashesAt === 0 ? [] : line.operands;
  const moves = target !== undefined && !/^(HEAD|@)$/.test(target.text);
  const replacesFiles = line.has("--hard --merge --keep");
  const isPath = line.operands.length > 1 || (target !== undefined && /[/.]/.test(target.text) && isFile(line, target));
  return [
    ...loses(line, files(CHANGED, [], target ?? HEAD), line.has("--hard")),
    ...(line.has("--merge") ? loses(line, files(["staged"])) : []),
    ...(replacesFiles ? ignoredLosses(line, target) : []),
    ...(moves ? loses(line, { of: "commits", target }, replacesFiles) : []),
    ...(line.has("--hard") ? [] : changes(line, { does: "unstage" })),
    ...(moves && !replacesFiles && !isPath ? UNKNOWN_CHANGE : []),
  ];
}

const isFile = (line: CommandLine, word: Value): boolean =>
  line.context.exists(inFolder(changedFolder(line), word).text);

export function cleanLosses(line: CommandLine): Use[] {
  const { openOptions } = line.scan;
  // With `-X`, a pattern given to `-e` adds to what is removed.
  const statuses: FileStatus[] = line.has("-X") && !line.has("-e") && !openOptions ? [] : ["untracked"];
  if (line.has("-x -X") || openOptions) statuses.push("ignored");
  if (line.given("-f").length > 1 || openOptions) statuses.push("repository");
  const skipsUntrackedFolders = line.operands.length === 0 && line.hasOnly("-C -f -q");
  return loses(line, { ...files(statuses, selected(line, orHere(line.operands))), skipsUntrackedFolders });
}

/** Unless it is forced, `git rm` refuses a file that it sees to have changes. */
export const removeLosses = (line: CommandLine): readonly Use[] =>
  line.has("--cached")
    ? changes(line, { does: "unstage" })
    : [
        ...loses(line, files([...CHANGED, "repository"], selected(line, line.operands)), line.has("-f")),
        ...unwatchedLosses(line, line.operands),
      ];

/** Git neither stashes a file that is marked `--assume-unchanged` nor refuses to remove it, so its changes are lost. */
export const unwatchedLosses = (line: CommandLine, pathspecs: readonly Value[]): Use[] =>
  usesOtherRepository(line) ? [] : [{ kind: "loss", loss: { of: "unwatched", pathspecs } }];

export const reversedPatchLosses = (line: CommandLine): Use[] =>
  line.has("--cached") ? [] : loses(line, files(CHANGED), line.has("-R"));

/** Giving up on a rebase resets the files. Its conflicts are not work, but edits to other files are. */
export const abortLosses = (line: CommandLine): Use[] =>
  line.has("--abort --skip") ? loses(line, files(["unstaged"])) : [];

export const overwritesChanges = (line: CommandLine, source?: Value): Use[] =>
  loses(line, files(source ? CHANGED : UNSTAGED, [], source));

export function branchLosses(line: CommandLine): readonly Use[] {
  const { operands } = line;
  const [first, second] = operands;
  const renames = line.has("--move -M --copy") || line.given("-C").some((option) => !option.value);
  if (line.has("--delete -D")) {
    const ref = (name: Value) => (line.has("--remotes") ? derived(name, `refs/remotes/${name.text}`) : branchRef(name));
    return operands.flatMap((name) => [
      ...loses(line, { of: "commits", ref: ref(name) }, line.has("-D -f")),
      ...changes(line, { does: "deleteMerged", ref: ref(name) }),
    ]);
  }
  if (!first) return [];
  if (renames) {
    const forces = line.has("-M -f") || !line.has("--move --copy");
    const target = second ? first : HEAD;
    return [
      ...loses(line, { of: "commits", ref: branchRef(second ?? first), target }, forces),
      ...changes(line, { does: "moveRefs" }),
    ];
  }
  return createdRef(line, branchRef(first), second);
}

function createdRef(line: CommandLine, ref: Value, target: Value | undefined): Use[] {
  const marksHead = !target && line.hasOnly("-C -f -a -m");
  return [
    ...(line.has("--list") ? [] : loses(line, { of: "commits", ref, target: target ?? HEAD }, line.has("-f"))),
    ...(marksHead ? changes(line, { does: "mark" }) : []),
  ];
}

export function tagLosses(line: CommandLine): Use[] {
  const refs = line.operands.map((name) => derived(name, `refs/tags/${name.text}`));
  if (line.has("--delete")) return refs.flatMap((ref) => loses(line, { of: "commits", ref }));
  return refs[0] ? createdRef(line, refs[0], line.operands[1]) : [];
}

export function updateRefLosses(line: CommandLine): Use[] {
  const [ref, target] = line.operands;
  const isFollowed = ref !== undefined && /^refs\/(?!stash)/.test(ref.text) && !line.has("--stdin");
  const loss: Loss = isFollowed
    ? { of: "commits", ref, target: line.has("-d") ? undefined : target }
    : { of: "unknown" };
  return [...loses(line, loss), ...UNKNOWN_CHANGE];
}

/** A forced `SOURCE:BRANCH` overwrites a local branch. */
export const fetchLosses = (line: CommandLine): Use[] =>
  line.operands.slice(1).flatMap((refspec) => {
    const [, plus, name] = /^(\+?)[^:]*:(?:refs\/heads\/|(?!refs\/))(.+)$/s.exec(refspec.text) ?? [];
    return name && (plus || line.has("-f"))
      ? loses(line, { of: "commits", ref: branchRef(derived(refspec, name)) })
      : [];
  });

export function stageChange(line: CommandLine): readonly Use[] {
  const pathspec = line.operands.length > 1 ? undefined : (line.operands[0]?.text ?? (line.has("-A -u") ? ":/" : ""));
  const isWhole = /^(\.\/?|:\/)$/.test(pathspec ?? "") && line.hasOnly("-C -A -u -f -v");
  const covers = isWhole ? (line.has("-u") ? "tracked" : "all") : undefined;
  const force = line.has("-f") || line.scan.openOptions;
  return changes(line, { does: "stage", covers, onlyHere: pathspec !== ":/", force });
}

export function commitChange(line: CommandLine): readonly Use[] {
  const options = "-C -c -a -m -F -n -q -s -S -v --amend --no-edit --allow-empty --author --date --fixup --no-gpg-sign";
  const isWhole = line.operands.length === 0 && line.hasOnly(options);
  return changes(line, { does: "commit", covers: isWhole ? (line.has("-a") ? "tracked" : "index") : undefined });
}

export function stashChange(line: CommandLine, pathspecs: readonly Value[]): readonly Use[] {
  const isWhole = pathspecs.length === 0 && line.hasOnly("-C -u -a -k -m -q");
  return changes(line, { does: "stash", covers: isWhole ? (line.has("-u -a") ? "all" : "tracked") : undefined });
}
