import type { Option } from "../../model/effect";
import type { Use } from "../../model/use";
import { derived, type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { configuredUses, pathOperands, pathspecs, revisionsAndPaths, storedUses } from "../grammars/git";
import { patchedFiles } from "../grammars/patch";
import { orHere } from "../output";
import { ALL_TEXT, each, type ProgramRow, type Row } from "../row";
import { baseName, edits, HERE, isUrl, localUrl, reads, removes, runs, writes } from "../uses";
import { LOOKS, QUERIES } from "./git-queries";

const FORCE: Option = { spellings: ["-f", "--force"] };
const DELETE: Option = { spellings: ["-d", "--delete"] };
const FROM_FILE = "--pathspec-from-file";

function configUses(line: CommandLine): Use[] {
  const [verb] = line.operands;
  const onlyReads = line.has("--get --list") || /^(get|list)$/.test(verb?.text ?? "");
  const changes = line.has("--unset --edit") || (!onlyReads && line.operands.length > 1);
  const file = line.last("--file");
  if (!changes) return reads(file);
  if (line.has("--global")) return writes(value(`${line.context.home}/.gitconfig`));
  return line.has("--system") ? writes(value("/etc/gitconfig")) : edits(file);
}

/** A repository that is named by a path rather than by a remote's name or a URL. */
const localRepository = (word: Value | undefined, access: "read" | "write"): Use[] => {
  if (!word || isUrl(word)) return word ? localUrl(word, access) : [];
  return /^\.{0,2}\//.test(word.text) ? [{ kind: "file", path: word, access }] : [];
};

function cloneUses(line: CommandLine): Use[] {
  const [source, folder] = line.operands;
  const implied = source && derived(source, baseName(source.text).replace(/\.git$/, ""));
  return [...localRepository(source, "read"), ...writes(folder ?? (implied?.known ? implied : HERE))];
}

const MESSAGE = { text: "-m --message", read: "-F --file" } as const;

const COMMANDS: readonly Row[] = [
  ...QUERIES,
  {
    names: ["add", "stage"],
    ...ALL_TEXT,
    options: { flag: "-A --all, -u --update, -f --force, -p --patch, -n --dry-run", list: FROM_FILE },
    uses: (line) => pathspecs(line).flatMap((path) => reads(path)),
  },
  {
    names: ["commit"],
    ...ALL_TEXT,
    options: {
      flag: "-a --all, -n --no-verify, -q --quiet, -s --signoff, -e --edit, -o --only, -v, --amend, --allow-empty",
      text: "-m --message, -C --reuse-message, -c --reedit-message, --author, --date, --fixup, --squash, --trailer, --cleanup",
      "text?": "-S --gpg-sign, -u --untracked-files",
      read: "-F --file, -t --template",
      list: FROM_FILE,
    },
    uses: (line) => pathspecs(line).flatMap((path) => reads(path)),
  },
  {
    names: ["rm"],
    ...ALL_TEXT,
    options: { flag: "-f --force, -r, -n --dry-run, --cached", list: FROM_FILE },
    uses: (line) => (line.has("--cached -n") ? [] : pathspecs(line).flatMap((path) => removes(path))),
  },
  {
    names: ["mv"],
    ...ALL_TEXT,
    options: { flag: "-f --force" },
    uses: (line) => line.read([value("mv"), value("--"), ...line.operands]).uses,
  },
  {
    names: ["checkout"],
    ...ALL_TEXT,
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
  },
  {
    names: ["restore"],
    ...ALL_TEXT,
    options: { flag: "-S --staged, -W --worktree, -p --patch", text: "-s --source", list: FROM_FILE },
    uses: (line) => (line.has("-S") && !line.has("-W") ? [] : pathspecs(line).flatMap((path) => writes(path))),
  },
  {
    names: ["switch"],
    ...ALL_TEXT,
    options: { flag: "-f --force --discard-changes, -d --detach", text: "-c --create, -C --force-create, --orphan" },
  },
  {
    names: ["reset"],
    ...ALL_TEXT,
    options: { flag: "--hard, --soft, --mixed, --merge, --keep, -q --quiet", read: FROM_FILE },
  },
  {
    names: ["clean"],
    ...ALL_TEXT,
    options: { flag: "-f --force, -d, -x, -X, -n --dry-run, -q --quiet", text: "-e --exclude" },
    // Ignored files, which these also remove, are where secrets are kept.
    walk: "-x -X",
    uses: (line) => (line.has("-n") ? [] : orHere(pathspecs(line)).flatMap((path) => writes(path, line.walk))),
  },
  {
    names: ["branch"],
    ...ALL_TEXT,
    options: {
      flag: `-d --delete, -D, -f --force, -m --move, -M, -c --copy, -C, -a --all, -r --remotes, -l --list, -v --verbose,
        --show-current, --merged, --contains`,
      text: "-u --set-upstream-to, --sort, --format, --points-at",
    },
    impliedOptions: (line) => [
      ...(line.has("-D -M") || line.given("-C").some((option) => !option.value) ? [FORCE] : []),
      ...(line.has("-D") ? [DELETE] : []),
      ...(line.has("-d") && line.has("-f") ? [{ spellings: ["-D"] }] : []),
    ],
  },
  {
    names: ["tag"],
    ...ALL_TEXT,
    options: {
      ...MESSAGE,
      flag: "-d --delete, -f --force, -a --annotate, -s --sign, -l --list",
      text: "-m --message, -u --local-user, --sort, --format, --points-at",
    },
  },
  {
    names: ["stash"],
    ...ALL_TEXT,
    options: { flag: "-u --include-untracked, -a --all, -k --keep-index", text: "-m --message", list: FROM_FILE },
    commands: [
      { names: ["push"], ...ALL_TEXT, uses: (line) => pathspecs(line).flatMap((path) => edits(path)) },
      ...each("list, show", LOOKS),
      ...each("pop, apply, drop, clear, save, branch", ALL_TEXT),
    ],
  },
  ...each("merge, notes, commit-tree", {
    ...ALL_TEXT,
    options: { ...MESSAGE, text: "-m --message, -s --strategy, -X, -p" },
  }),
  ...each("cherry-pick, revert", { ...ALL_TEXT, options: { flag: "-n --no-commit", text: "-m --mainline, -X" } }),
  {
    names: ["rebase"],
    ...ALL_TEXT,
    options: { flag: "-i --interactive", text: "--onto, -s --strategy, -X --strategy-option", script: "-x --exec" },
  },
  {
    names: ["bisect"],
    ...ALL_TEXT,
    commands: [
      { names: ["run"], stopsAt: 1, operands: ["command"] },
      { names: ["replay"], operands: ["read"] },
      { names: ["visualize", "view"], stopsAt: 1, operands: ["command"] },
    ],
  },
  {
    names: ["submodule"],
    ...ALL_TEXT,
    commands: [
      { names: ["foreach"], stopsAt: 1, operands: ["joinedScript"] },
      { names: ["add"], options: { text: "-b --branch, --name, --depth" }, operands: ["target", "write"] },
    ],
  },
  {
    names: ["filter-branch"],
    ...ALL_TEXT,
    options: {
      flag: "-f --force",
      script: `--setup, --env-filter, --tree-filter, --index-filter, --parent-filter, --msg-filter, --commit-filter,
        --tag-name-filter`,
    },
  },
  {
    names: ["push"],
    ...ALL_TEXT,
    options: {
      flag: `-f --force, -d --delete, -u --set-upstream, -n --dry-run, -q --quiet, -v --verbose, --force-with-lease,
        --force-if-includes, --mirror, --all, --tags, --follow-tags, --prune, --no-verify`,
      text: "-o --push-option, --repo",
      script: "--receive-pack --exec",
    },
    uses: (line) => localRepository(line.operands[0], "write"),
    impliedOptions: (line) => [
      ...(line.has("--mirror") || line.operands.some((ref) => ref.text[0] === "+") ? [FORCE] : []),
      ...(line.operands.some((ref) => /^\+?:./.test(ref.text)) ? [DELETE] : []),
    ],
  },
  ...each("fetch, pull, ls-remote", {
    ...ALL_TEXT,
    options: {
      flag: "-f --force, -p --prune, -q --quiet, -t --tags, -r --rebase, --all",
      text: "--depth, --deepen, --filter, -j --jobs, --refmap, -s --strategy, -X",
      script: "--upload-pack --exec",
    },
    uses: (line) => localRepository(line.operands[0], "read"),
  }),
  {
    names: ["clone"],
    ...ALL_TEXT,
    options: {
      text: "-b --branch, -o --origin, --depth, --filter, -j --jobs, --shallow-since, -c --config",
      read: "--reference, --template",
      write: "--separate-git-dir",
      script: "-u --upload-pack",
    },
    uses: cloneUses,
  },
  {
    names: ["init"],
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
    ...ALL_TEXT,
    options: { flag: "-f --force", text: "-b, -B, --reason" },
    commands: [
      { names: ["add"], operands: ["write", "text..."] },
      ...each("remove, move", { operands: ["write..."] }),
      { names: ["list"], ...LOOKS },
    ],
  },
  {
    names: ["config"],
    ...ALL_TEXT,
    options: {
      flag: `--get --get-all --get-regexp --get-urlmatch, -l --list, -e --edit, --global, --system, --local,
        --unset --unset-all --remove-section --rename-section`,
      text: "-f --file, --type, --default",
    },
    uses: (line) => [...configUses(line), ...(line.has("--get --unset") ? [] : storedUses(line))],
  },
  {
    names: ["apply", "am"],
    options: {
      flag: "--check, --stat, -R --reverse, -3 --3way",
      text: "-p, --exclude, --include",
      write: "--directory",
    },
    operands: ["read..."],
    uses: (line) =>
      line.operands.length === 0 && line.context.stdin.known && !line.has("--check --stat")
        ? patchedFiles(line.context.stdin, line.count("-p") ?? 1)
        : [],
  },
  {
    names: ["archive", "format-patch"],
    ...ALL_TEXT,
    options: {
      text: "--format, --prefix",
      read: "--add-file",
      write: "-o --output --output-directory",
      script: "--exec",
    },
    uses: (line) => revisionsAndPaths(line),
  },
  { names: ["bundle"], ...ALL_TEXT, commands: [{ names: ["create"], operands: ["write", "text..."] }] },
  { names: ["remote"], ...ALL_TEXT, commands: each("remove rm, add, set-url, get-url, show", ALL_TEXT) },
  { names: ["reflog"], ...LOOKS, writesWorkingFolder: true },
  {
    names: ["subtree"],
    options: { text: "-P --prefix, -m --message, -b --branch" },
    ...ALL_TEXT,
    commands: each("push, pull", {
      ...ALL_TEXT,
      uses: (line) => runs([value("git"), ...line.scan.subcommands.slice(1), ...line.operands], { covered: true }),
    }),
  },
  ...each("update-ref, symbolic-ref, gc, prune, maintenance, read-tree, write-tree, sparse-checkout", ALL_TEXT),
];

export const GIT_ROWS: readonly ProgramRow[] = [
  {
    names: ["git"],
    stopsAt: 1,
    options: {
      flag: "-P --no-pager, -p --paginate, --no-optional-locks, --literal-pathspecs, --no-replace-objects, --version",
      text: "-c, --namespace",
      folder: "-C",
      read: "--git-dir, --work-tree",
      opaque: "--config-env",
      "opaque?": "--exec-path",
    },
    harmless: "-C --no-pager --no-optional-locks --literal-pathspecs --no-replace-objects",
    commands: COMMANDS,
    writesWorkingFolder: true,
    uses: (line) => [
      ...configuredUses(line),
      ...(line.scan.optionTable.writesWorkingFolder
        ? line.values("--git-dir --work-tree").flatMap((path) => writes(path))
        : []),
    ],
    examples: {
      "git -C src status": ["cd src"],
      "git log --grep b -n 3 $X": [],
      "git diff main -- a": ["guess main", "read a"],
      "git diff --no-index a src": ["read a/**", "read src/**"],
      "git log -L 1,2:a --output=b": ["write b", "read a"],
      "git show HEAD~1:a": ["read a"],
      "git add a ':!b'": ["read a"],
      "git commit -am b -F a": ["read a"],
      "git checkout main -- a": ["write a"],
      "git restore --staged a": [],
      "git rm --cached a": [],
      "git grep -e b --untracked": ["read ./**"],
      "git grep -Oless x": ["shell less"],
      "git config --global user.name dev": ["write /home/dev/.gitconfig"],
      "git -c core.pager=less log": ["shell less"],
      "git -c alias.up=push up origin": ["guess up", "guess origin", "run git push origin"],
      "git rebase -x 'make test' main": ["shell make test"],
      "git bisect run make -j2": ["run make -j2"],
      "git submodule foreach git pull": ["shell git pull"],
      "git fetch --upload-pack=id .": ["shell id"],
      "git subtree push -P src origin main": ["run git push origin main"],
    },
  },
  {
    // Git installs each subcommand as a program of its own too.
    names: "add branch checkout clean commit config diff log push rebase reset restore rm show stash"
      .split(" ")
      .map((name) => `git-${name}`),
    role: "wrapper",
    ...ALL_TEXT,
    uses: (line) => runs([value("git"), value(line.program.slice("git-".length)), ...line.argv.slice(1)]),
    examples: { "git-push -f": ["run git push -f"] },
  },
];
