import { value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { DELETE, FORCE, pathOperands, pathspecs, revisionsAndPaths, SKIPS_HOOKS } from "../grammars/git";
import { repositoryUses } from "../grammars/git-remotes";
import { changesSetting, configUses } from "../grammars/git-settings";
import { patchedFiles } from "../grammars/patch";
import { orHere } from "../output";
import { listedIn } from "../roles";
import { ALL_TEXT, each, type Row } from "../row";
import { edits, reads, removes, writes } from "../uses";
import { LOOKS } from "./git-queries";

const FROM_FILE = "--pathspec-from-file";
const EDITS = { ...ALL_TEXT, class: "edit" } as const;
const NO_VERIFY = { "--no-verify": SKIPS_HOOKS };

/** With these, or with no name, `git branch` and `git tag` only list. */
const LISTING = "-l --contains --no-contains --merged --no-merged --points-at --show-current --verify";
const listsOrEdits = (changing: string) => (line: CommandLine) =>
  !line.has(changing) && !line.scan.openOptions && (line.operands.length === 0 || line.has(LISTING))
    ? "inspect"
    : "edit";

const MESSAGE = { text: "-m --message", read: "-F --file" } as const;

/** Git's subcommands that change the repository or its files. */
export const LOCAL_COMMANDS: readonly Row[] = [
  {
    names: ["add", "stage"],
    ...EDITS,
    options: { flag: "-A --all, -u --update, -f --force, -p --patch, -n --dry-run", list: FROM_FILE },
    uses: (line) => pathspecs(line).flatMap((path) => reads(path)),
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
    uses: (line) => pathspecs(line).flatMap((path) => reads(path)),
    alsoWith: NO_VERIFY,
    dryRun: "--dry-run",
  },
  {
    names: ["rm"],
    ...EDITS,
    options: { flag: "-f --force, -r, -n --dry-run, --cached", list: FROM_FILE },
    uses: (line) => (line.has("--cached -n") ? [] : pathspecs(line).flatMap((path) => removes(path))),
    alsoWith: { "-f": "discard" },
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
      return mayBePath ? [{ kind: "guess", word: first }, ...paths] : paths;
    },
    // Checking a path out throws its changes away, as `--force` does.
    impliedOptions: (line) =>
      !line.has("-b -B --orphan") && line.operands.some(({ text }) => line.context.exists(text)) ? [FORCE] : [],
    class: (line) =>
      line.has("-f -B -p -m --ours --theirs --pathspec-from-file") ||
      (!line.has("-b --orphan") &&
        (line.operands.length > 1 ||
          line.scan.dashesAt !== undefined ||
          line.operands.some(({ text }) => /[*?:[]/.test(text) || line.context.exists(text))))
        ? "discard"
        : "edit",
  },
  {
    names: ["restore"],
    ...EDITS,
    options: { flag: "-S --staged, -W --worktree, -p --patch", text: "-s --source", list: FROM_FILE },
    uses: (line) => (line.has("-S") && !line.has("-W") ? [] : pathspecs(line).flatMap((path) => writes(path))),
    class: (line) => (line.has("-S") && !line.has("-W") ? "edit" : "discard"),
  },
  {
    names: ["switch"],
    ...EDITS,
    options: { flag: "-f --force --discard-changes, -d --detach", text: "-c --create, -C --force-create, --orphan" },
    alsoWith: { "-f -C": "discard" },
  },
  {
    names: ["reset"],
    ...EDITS,
    options: { flag: "--hard, --soft, --mixed, --merge, --keep, -q --quiet", read: FROM_FILE },
    alsoWith: { "--hard --merge": "discard" },
  },
  {
    names: ["clean"],
    ...EDITS,
    options: { flag: "-f --force, -d, -x, -X, -n --dry-run, -q --quiet", text: "-e --exclude" },
    // Ignored files, which these also remove, are where secrets are kept.
    walk: "-x -X",
    uses: (line) => (line.has("-n") ? [] : orHere(pathspecs(line)).flatMap((path) => writes(path, line.walk))),
    class: "discard",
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
    alsoWith: { "-D -M -f": "discard" },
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
    alsoWith: { "-d -f": "discard" },
  },
  {
    names: ["stash"],
    ...EDITS,
    options: { flag: "-u --include-untracked, -a --all, -k --keep-index", text: "-m --message", list: FROM_FILE },
    commands: [
      { names: ["push"], ...ALL_TEXT, uses: (line) => pathspecs(line).flatMap((path) => edits(path)) },
      ...each("list, show", LOOKS),
      ...each("drop, clear", { ...ALL_TEXT, class: "discard" }),
      ...each("pop, apply, save, branch, create, store", ALL_TEXT),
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
  },
  {
    names: ["worktree"],
    ...EDITS,
    options: { flag: "-f --force", text: "-b, -B, --reason" },
    commands: [
      { names: ["add"], operands: ["write", "text..."] },
      { names: ["remove"], operands: ["write..."], alsoWith: { "-f": "discard" } },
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
    uses: (line) =>
      line.operands.length === 0 && line.context.stdin.known && (!line.has("--check --stat") || line.has("--apply"))
        ? patchedFiles(line.context.stdin, line.count("-p") ?? 1)
        : [],
    class: (line) =>
      line.has("--check --stat --numstat --summary") && !line.has("--apply")
        ? "inspect"
        : line.has("-R")
          ? "discard"
          : "edit",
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
  { names: ["update-ref"], ...ALL_TEXT, options: { flag: "-d, --stdin", text: "-m" }, class: "discard" },
  {
    names: ["symbolic-ref"],
    ...ALL_TEXT,
    options: { flag: "-d --delete, -q --quiet, --short", text: "-m" },
    class: (line) => (line.operands.length > 1 || line.has("-d") || line.scan.openOptions ? "edit" : "inspect"),
  },
  {
    names: ["read-tree"],
    ...EDITS,
    options: { flag: "-u, --reset", write: "--index-output" },
    alsoWith: { "-u": "discard" },
  },
  {
    names: ["checkout-index"],
    ...EDITS,
    options: { flag: "-f --force, -a --all", write: "--prefix" },
    operands: ["write..."],
    alsoWith: { "-f": "discard" },
  },
  {
    names: ["update-index"],
    ...EDITS,
    options: { flag: "--add, --stdin" },
    operandsWith: { "--add": ["read..."] },
    uses: (line) => (line.has("--stdin") ? listedIn(value("-"), line).flatMap((path) => reads(path)) : []),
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
