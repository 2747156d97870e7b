import type { Use } from "../../model/use";
import { type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import {
  DELETE,
  FORCE,
  FROM_FILE,
  pathOperands,
  pathspecs,
  printsBranch,
  revisionsAndPaths,
  SKIPS_HOOKS,
  untrackedFiles,
} from "../grammars/git";
import {
  abortLosses,
  branchLosses,
  changes,
  checkoutLosses,
  cleanLosses,
  commitChange,
  loses,
  overwritesChanges,
  removeLosses,
  resetBranchLosses,
  resetLosses,
  restoreLosses,
  reversedPatchLosses,
  stageChange,
  stashChange,
  switchLosses,
  tagLosses,
  UNKNOWN_CHANGE,
  unwatchedLosses,
  updateRefLosses,
} from "../grammars/git-losses";
import { repositoryUses } from "../grammars/git-remotes";
import { changesSetting, configUses } from "../grammars/git-settings";
import { patchedFiles } from "../grammars/patch";
import { orHere } from "../output";
import { listedIn } from "../roles";
import { ALL_TEXT, each, type Row } from "../row";
import { edits, HERE, reads, removes, writes } from "../uses";
import { LOOKS } from "./git-queries";

const EDITS = { ...ALL_TEXT, class: "edit" } as const;
const NO_VERIFY = { "--no-verify": SKIPS_HOOKS };

/** With these, or with no name, `git branch` and `git tag` only list. */
const LISTING = "-l --contains --no-contains --merged --no-merged --points-at --show-current --verify";
const listsOrEdits = (changing: string) => (line: CommandLine) =>
  !line.has(changing) && !line.scan.openOptions && (line.operands.length === 0 || line.has(LISTING))
    ? "inspect"
    : "edit";

const MESSAGE = { text: "-m --message", read: "-F --file" } as const;

const unlessDryRun =
  (uses: (line: CommandLine) => readonly Use[]) =>
  (line: CommandLine): readonly Use[] =>
    line.has("--dry-run") && line.hasOnly("-C -n -f -d -x -X -q -e -r -A -u -v --cached") ? [] : uses(line);

function addUses(line: CommandLine): Use[] {
  const withIgnored = line.has("-f");
  const selectsMore = line.has("-A") || line.operands.length > 0;
  return [
    ...pathspecs(line).flatMap((path) => reads(path)),
    ...(selectsMore && !line.has("-u -n")
      ? untrackedFiles(line, line.operands, { accesses: ["read"], withIgnored })
      : []),
    ...stageChange(line),
  ];
}

function stashUses(line: CommandLine, words: readonly Value[]): Use[] {
  const how = { accesses: ["read" as const, "write" as const], withIgnored: line.has("-a") };
  return [
    ...pathspecs(line, words).flatMap((path) => edits(path)),
    ...(line.has("-u -a") ? untrackedFiles(line, words, how) : []),
    ...unwatchedLosses(line, words),
    ...stashChange(line, words),
  ];
}

const onlyChecksPatch = (line: CommandLine): boolean =>
  line.has("--check --stat --numstat --summary") && !line.has("--apply");

function patchUses(line: CommandLine): Use[] {
  if (onlyChecksPatch(line)) return [];
  const { stdin } = line.context;
  const patched = line.operands.length === 0 && stdin.known ? patchedFiles(stdin, line.count("-p") ?? 1) : [];
  return [...patched, ...reversedPatchLosses(line), ...abortLosses(line)];
}

/** Git's subcommands that change the repository or its files. */
export const LOCAL_COMMANDS: readonly Row[] = [
  {
    names: ["add", "stage"],
    ...EDITS,
    options: { flag: "-A --all, -u --update, -f --force, -p --patch, -n --dry-run, -v --verbose", list: FROM_FILE },
    uses: addUses,
    dryRun: "-n",
  },
  {
    names: ["commit"],
    ...EDITS,
    options: {
      flag: "-a --all, -n --no-verify, -q --quiet, -s --signoff, -e --edit, -o --only, -v, --amend, --allow-empty, --dry-run",
      text: "-m --message, -C --reuse-message, -c --reedit-message, --author, --date, --fixup, --squash, --trailer, --cleanup",
      "text?": "-S --gpg-sign, -u --untracked-files",
      read: "-F --file, -t --template",
      list: FROM_FILE,
    },
    uses: (line) => [...pathspecs(line).flatMap((path) => reads(path)), ...commitChange(line)],
    alsoWith: NO_VERIFY,
    dryRun: "--dry-run",
  },
  {
    names: ["rm"],
    ...EDITS,
    options: { flag: "-f --force, -r, -n --dry-run, --cached", list: FROM_FILE },
    uses: unlessDryRun((line) => [
      ...(line.has("--cached") ? [] : pathspecs(line))
        .flatMap((path) => removes(path))
        .map((use) => ({ ...use, recoverable: true })),
      ...removeLosses(line),
    ]),
    dryRun: "-n",
  },
  {
    names: ["mv"],
    ...EDITS,
    options: { flag: "-f --force" },
    uses: (line) => line.read([value("mv"), value("--"), ...line.operands]).uses,
  },
  {
    names: ["checkout"],
    ...EDITS,
    options: {
      flag: "-f --force, -p --patch, -q --quiet, -m --merge, -t --track, -d --detach, --ours, --theirs",
      text: "-b, -B, --orphan",
      list: FROM_FILE,
    },
    uses: (line) => {
      const [first] = line.operands;
      const mayBePath =
        first?.known && line.scan.dashesAt === undefined && !line.has("-b -B --orphan") && first.text !== "-";
      const paths = pathOperands(line, line.scan.dashesAt === undefined ? 1 : 0).flatMap((path) => writes(path));
      return mayBePath
        ? [{ kind: "guess", word: first }, ...paths, ...checkoutLosses(line)]
        : [...paths, ...checkoutLosses(line)];
    },
    // Checking a path out throws its changes away, as `--force` does.
    impliedOptions: (line) =>
      !line.has("-b -B --orphan") && line.operands.some(({ text }) => line.context.exists(text)) ? [FORCE] : [],
  },
  {
    names: ["restore"],
    ...EDITS,
    options: {
      flag: "-S --staged, -W --worktree, -p --patch",
      text: "-s --source, -U --unified, --inter-hunk-context, --conflict",
      list: FROM_FILE,
    },
    uses: (line) => [
      ...(line.has("-S") && !line.has("-W") ? [] : pathspecs(line).flatMap((path) => writes(path))),
      ...restoreLosses(line),
    ],
  },
  {
    names: ["switch"],
    ...EDITS,
    options: {
      flag: "-f --force --discard-changes, -d --detach, -t --track",
      text: "-c --create, -C --force-create, --orphan",
    },
    uses: switchLosses,
  },
  {
    names: ["reset"],
    ...EDITS,
    options: { flag: "--hard, --soft, --mixed, --merge, --keep, -q --quiet", read: FROM_FILE },
    uses: resetLosses,
  },
  {
    names: ["clean"],
    ...EDITS,
    options: { flag: "-f --force, -d, -x, -X, -n --dry-run, -q --quiet", text: "-e --exclude" },
    uses: unlessDryRun((line) => [
      ...orHere(pathspecs(line)).flatMap((path) => writes(path)),
      ...untrackedFiles(line, orHere(line.operands), { accesses: ["write"], withIgnored: line.has("-x -X") }),
      ...cleanLosses(line),
    ]),
    dryRun: "-n",
  },
  {
    names: ["branch"],
    ...EDITS,
    options: {
      flag: `-d --delete, -D, -f --force, -m --move, -M, -c --copy, -C, -a --all, -r --remotes, -l --list, -v --verbose,
        --show-current, --merged, --no-merged, --contains, --no-contains, --unset-upstream, --edit-description`,
      text: "-u --set-upstream-to, --sort, --format, --points-at",
    },
    impliedOptions: (line) => [
      ...(line.has("-D -M") || line.given("-C").some((option) => !option.value) ? [FORCE] : []),
      ...(line.has("-D") ? [DELETE] : []),
      ...(line.has("-d") && line.has("-f") ? [{ spellings: ["-D"] }] : []),
    ],
    class: listsOrEdits("-d -D -m -M -c -C -u --unset-upstream --edit-description"),
    uses: branchLosses,
    prints: (line) => (line.has("--show-current") ? printsBranch(line) : undefined),
  },
  {
    names: ["tag"],
    ...EDITS,
    options: {
      ...MESSAGE,
      flag: "-d --delete, -f --force, -a --annotate, -s --sign, -l --list, -v --verify",
      text: "-m --message, -u --local-user, --sort, --format, --points-at",
    },
    class: listsOrEdits("-d"),
    uses: tagLosses,
  },
  {
    names: ["stash"],
    ...EDITS,
    options: {
      flag: "-u --include-untracked, -a --all, -k --keep-index, -q --quiet",
      text: "-m --message",
      list: FROM_FILE,
    },
    // With no subcommand it is `stash push`.
    uses: (line) => (line.scan.subcommands.length === 1 ? stashUses(line, line.operands) : []),
    commands: [
      { names: ["push"], ...ALL_TEXT, uses: (line) => stashUses(line, line.operands) },
      { names: ["save"], ...ALL_TEXT, uses: (line) => stashUses(line, []) },
      ...each("list, show", LOOKS),
      ...each("drop, clear", {
        ...ALL_TEXT,
        uses: (line) => loses(line, { of: "stashes", namesOne: line.scan.subcommands[1]?.text === "drop" }),
      }),
      { names: ["pop"], ...ALL_TEXT, uses: (line) => changes(line, { does: "uncommit" }) },
      { names: ["branch"], ...ALL_TEXT, uses: () => UNKNOWN_CHANGE },
      ...each("apply, create, store", ALL_TEXT),
    ],
  },
  ...each("merge, commit-tree, fmt-merge-msg", {
    ...EDITS,
    options: { ...MESSAGE, flag: "--no-verify, --abort", text: "-m --message, -s --strategy, -X, -p" },
    alsoWith: NO_VERIFY,
  }),
  {
    names: ["notes"],
    ...EDITS,
    options: { ...MESSAGE, text: "-m --message, --ref" },
    classAlone: "inspect",
    commands: [
      ...each("list, show, get-ref", LOOKS),
      ...each("add, append, copy, edit, merge, remove, prune", ALL_TEXT),
    ],
  },
  ...each("cherry-pick, revert", {
    ...EDITS,
    options: { flag: "-n --no-commit, --abort, --skip", text: "-m --mainline, -X" },
  }),
  {
    names: ["rebase"],
    ...EDITS,
    options: {
      flag: "-i --interactive, --no-verify, --abort, --skip",
      text: "--onto, -s --strategy, -X --strategy-option",
      script: "-x --exec",
    },
    uses: abortLosses,
    alsoWith: NO_VERIFY,
  },
  {
    names: ["bisect"],
    ...EDITS,
    commands: [
      { names: ["run"], stopsAt: 1, operands: ["command"] },
      { names: ["replay"], operands: ["read"] },
      { names: ["visualize", "view"], stopsAt: 1, operands: ["command"] },
    ],
  },
  {
    names: ["filter-branch"],
    ...EDITS,
    options: {
      flag: "-f --force",
      script: `--setup, --env-filter, --tree-filter, --index-filter, --parent-filter, --msg-filter, --commit-filter,
        --tag-name-filter`,
    },
    class: "discard",
    says: "rewrites the history",
  },
  {
    names: ["init", "init-db"],
    class: "edit",
    alsoWith: { "--template": { class: "execute", says: "installs hooks and settings from a template" } },
    options: {
      flag: "-q --quiet, --bare",
      text: "-b --initial-branch",
      read: "--template",
      write: "--separate-git-dir",
    },
    operands: ["write"],
    uses: (line) => (line.has("--bare") ? [] : [{ kind: "checkout", path: line.operands[0] ?? HERE }]),
  },
  {
    names: ["worktree"],
    ...EDITS,
    options: { flag: "-f --force", text: "-b, -B, --reason" },
    commands: [
      {
        names: ["add"],
        ...ALL_TEXT,
        uses: (line) => [
          ...line.operands.slice(0, 1).map((path): Use => ({ kind: "checkout", path, isWorktree: true })),
          ...resetBranchLosses(line, line.last("-B"), line.operands[1]),
        ],
      },
      // Even unforced, it takes the ignored files with it.
      {
        names: ["remove"],
        ...ALL_TEXT,
        uses: (line) =>
          line.operands
            .flatMap((path) => removes(path, { maxDepth: 0 }))
            .map((use) => ({ ...use, removesWorktree: true })),
      },
      { names: ["move"], operands: ["write..."] },
      { names: ["list"], ...LOOKS },
    ],
  },
  {
    names: ["config"],
    ...EDITS,
    options: {
      flag: `--get --get-all --get-regexp --get-urlmatch, -l --list, -e --edit, --global, --system, --local,
        --unset --unset-all --remove-section --rename-section`,
      text: "-f --file, --type, --default",
    },
    class: (line) => (!changesSetting(line) ? "inspect" : line.has("--global --system") ? "system" : "edit"),
    uses: configUses,
  },
  {
    names: ["apply", "am"],
    options: {
      flag: "--check, --stat, --numstat, --summary, --apply, -R --reverse, -3 --3way, --no-verify, --abort, --skip, --cached",
      text: "-p, --exclude, --include",
      write: "--directory, --build-fake-ancestor",
    },
    operands: ["read..."],
    uses: patchUses,
    class: (line) => (onlyChecksPatch(line) ? "inspect" : "edit"),
    alsoWith: {
      ...NO_VERIFY,
      "--unsafe-paths": { class: "bypass", says: "lets a patch write outside the repository" },
    },
  },
  ...each("archive, format-patch", {
    ...EDITS,
    options: {
      text: "--format, --prefix, --remote",
      read: "--add-file, --signature-file, --description-file, -O",
      write: "-o --output --output-directory",
      script: "--exec",
    },
    class: (line) =>
      line.has("-o") || (line.scan.subcommands[0]?.text === "format-patch" && !line.has("--stdout"))
        ? "edit"
        : "inspect",
    uses: (line) => [...revisionsAndPaths(line), ...repositoryUses(line.last("--remote"), "read")],
  }),
  {
    names: ["bundle"],
    ...EDITS,
    commands: [
      { names: ["create"], operands: ["write", "text..."] },
      { names: ["unbundle"], operands: ["read", "text..."] },
      ...each("verify, list-heads", { operands: ["read", "text..."], class: "inspect" }),
    ],
  },
  {
    names: ["reflog"],
    ...LOOKS,
    writesWorkingFolder: true,
    commands: each("expire, delete, drop", {
      ...ALL_TEXT,
      options: { flag: "-n --dry-run" },
      class: "discard",
      says: "drops the log that keeps abandoned commits",
      dryRun: "-n",
    }),
  },
  {
    names: ["gc"],
    ...EDITS,
    options: { "text?": "--prune" },
    class: (line) => (line.values("--prune").some(({ text }) => text !== "never") ? "discard" : "edit"),
  },
  { names: ["prune"], ...ALL_TEXT, options: { flag: "-n --dry-run" }, class: "discard", dryRun: "-n" },
  {
    names: ["filter-repo"],
    options: { flag: "--dry-run, --analyze" },
    class: "discard",
    says: "rewrites the history",
    dryRun: "--dry-run --analyze",
  },
  { names: ["update-ref"], ...EDITS, options: { flag: "-d, --stdin", text: "-m" }, uses: updateRefLosses },
  {
    names: ["symbolic-ref"],
    ...ALL_TEXT,
    options: { flag: "-d --delete, -q --quiet, --short", text: "-m" },
    class: (line) => (line.operands.length > 1 || line.has("-d") || line.scan.openOptions ? "edit" : "inspect"),
    uses: (line) => (line.operands.length > 1 ? UNKNOWN_CHANGE : []),
  },
  {
    names: ["read-tree"],
    ...EDITS,
    options: { flag: "-u, --reset", write: "--index-output" },
    uses: (line) => [...(line.has("-u") ? overwritesChanges(line, line.operands.at(-1)) : []), ...UNKNOWN_CHANGE],
  },
  {
    names: ["checkout-index"],
    ...EDITS,
    options: { flag: "-f --force, -a --all", write: "--prefix" },
    operands: ["write..."],
    uses: (line) => (line.has("-f") ? overwritesChanges(line) : []),
  },
  {
    names: ["update-index"],
    ...EDITS,
    options: { flag: "--add, --stdin" },
    operandsWith: { "--add": ["read..."] },
    uses: (line) => [
      ...(line.has("--stdin") ? listedIn(value("-"), line).flatMap((path) => reads(path)) : []),
      ...changes(line, { does: "stage", force: true }),
      ...changes(line, { does: "unstage" }),
    ],
  },
  {
    names: ["merge-file"],
    class: "edit",
    options: { flag: "-p --stdout", text: "-L, --marker-size" },
    operands: ["edit", "read..."],
    operandsWith: { "-p": ["read..."] },
    classWith: { "-p": "inspect" },
  },
  {
    names: ["interpret-trailers"],
    class: "inspect",
    options: { flag: "--in-place", text: "--trailer" },
    operands: ["read..."],
    operandsWith: { "--in-place": ["edit..."] },
    classWith: { "--in-place": "edit" },
  },
  { names: ["sparse-checkout"], ...EDITS, commands: [{ names: ["list"], ...LOOKS }] },
  { names: ["rerere"], ...EDITS, commands: each("status, diff, remaining", LOOKS) },
  {
    names: ["maintenance"],
    ...ALL_TEXT,
    class: "system",
    says: "schedules background jobs",
    commands: [{ names: ["run"], ...EDITS }],
  },
  ...each("bugreport, diagnose", { ...EDITS, options: { write: "-o --output-directory" } }),
  ...each("repack, commit-graph, multi-pack-index", { ...EDITS, options: { write: "--expire-to, --object-dir" } }),
  ...each("write-tree, mktree, mktag, pack-refs, prune-packed, replace, update-server-info", EDITS),
];
