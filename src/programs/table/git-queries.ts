import type { Use } from "../../model/use";
import { type Value, value } from "../../model/value";
import { GIT_IGNORE_FILES } from "../../model/walk";
import type { CommandLine } from "../command-line";
import { IS_FOLDER, not } from "../filters";
import { pathOperands, pathspecs, printsBranch, repositoryOf, revisionsAndPaths, trackedFiles } from "../grammars/git";
import { printsDigits, printsNames } from "../output";
import { listedIn } from "../roles";
import { ALL_TEXT, each, type Options, type Row } from "../row";
import { afterPrefix, inFolder, reads } from "../uses";

/** For a subcommand that changes nothing. */
export const LOOKS = {
  ...ALL_TEXT,
  options: { write: "--output" },
  writesWorkingFolder: false,
  class: "inspect",
} as const;

const HISTORY_OPTIONS: Options = {
  flag: "-p -u --patch, -z, --name-only, --no-index, --cached --staged, --stat, --oneline, --all, --reverse, --count",
  text: `-n --max-count, --skip, --since --after, --until --before, --author, --committer, --grep, -S, -G, -L, -I, --date,
    --format, --diff-filter, --exclude, --glob, --src-prefix, --dst-prefix`,
  "text?": "--pretty, -U --unified, -M --find-renames, -C --find-copies, -B --break-rewrites, -l",
  read: "-O",
  write: "--output",
};

/** With only these, `git log` shows commits and names, and nothing that a file holds. */
const SELECTING = `-C --no-pager -n --skip --since --until --author --grep --all --reverse --count --format --pretty \
-1 -2 -3 -5 -10 -20 --first-parent --merges --no-merges --max-parents --diff-filter --follow --full-history`;
const NAMING = "--oneline --stat --name-only --name-status --graph --decorate --date";

function historyUses(line: CommandLine): Use[] {
  const traced = line.values("-L").flatMap((range) => reads(afterPrefix(range, /^.+:(?=[^:]+$)/s)));
  // Two paths outside a repository are compared as files, with or without the option.
  const isOutside = line.operands.length === 2 && line.operands.some((word) => /^(\/|\.\.\/)/.test(word.text));
  if (line.scan.subcommands[0]?.text === "log" && line.hasOnly(`${SELECTING} ${NAMING}`)) return [];
  const comparesFiles = line.has("--no-index") || (isOutside && line.scan.subcommands[0]?.text === "diff");
  return comparesFiles ? line.operands.flatMap((path) => reads(path, {})) : [...traced, ...revisionsAndPaths(line)];
}

function historyPrints(line: CommandLine): Value | undefined {
  const command = line.scan.subcommands[0]?.text ?? "";
  if (command.startsWith("diff") && line.has("--name-only") && !line.has("--no-index")) {
    const files = trackedFiles(line, line.scan.dashesAt === undefined ? [] : pathOperands(line));
    return printsNames(line, files, line.has("-z") ? "\0" : "\n");
  }
  const isCommitId = /^(t?format:)?%[HhTt]$/.test(line.last("--format --pretty")?.text ?? "");
  const listsIds = line.has("--format --pretty") ? command === "log" && isCommitId : command === "rev-list";
  return listsIds && line.hasOnly(`${SELECTING} -S -G`) ? printsDigits() : undefined;
}

function grepUses(line: CommandLine): Use[] {
  const skipped = line.has("-e -f") ? 0 : 1;
  if (!line.has("--no-index --untracked")) return revisionsAndPaths(line, skipped);
  const honoursIgnores = line.has("--untracked --exclude-standard") && !line.has("--no-exclude-standard");
  const { folders, walk } = trackedFiles(line, pathspecs(line, line.operands.slice(skipped)), {
    ignoreFiles: honoursIgnores ? GIT_IGNORE_FILES : [],
  });
  return folders.flatMap((folder) => reads(folder, walk));
}

/** Git's subcommands that look at a repository. */
export const QUERIES: readonly Row[] = [
  ...each("log, show, diff, whatchanged, rev-list, diff-tree, diff-index, diff-files, range-diff", {
    ...LOOKS,
    options: HISTORY_OPTIONS,
    uses: historyUses,
    prints: historyPrints,
  }),
  { names: ["shortlog"], ...LOOKS, uses: (line) => revisionsAndPaths(line) },
  {
    names: ["cat-file"],
    ...LOOKS,
    uses: (line) => revisionsAndPaths(line.has("--batch") ? line.withOperands(listedIn(value("-"), line)) : line),
  },
  ...each("blame, annotate", {
    ...LOOKS,
    options: {
      text: "-L, --since, --date, --ignore-rev",
      read: "-S, --contents, --ignore-revs-file",
      write: "--output",
    },
    uses: (line) => revisionsAndPaths(line),
  }),
  {
    names: ["difftool", "mergetool"],
    ...ALL_TEXT,
    options: { text: "-t --tool", flag: "--no-index", script: "-x --extcmd" },
    class: "execute",
    says: "runs a tool that git's settings choose",
    uses: historyUses,
  },
  {
    names: ["grep"],
    ...LOOKS,
    options: {
      flag: "-l --files-with-matches --name-only, -z --null, --no-index, --untracked, --exclude-standard, --or, --and",
      text: "-e, -A --after-context, -B --before-context, -C --context, -m --max-count, --max-depth, --threads",
      read: "-f",
      "script?": "-O --open-files-in-pager",
    },
    uses: grepUses,
    prints: (line) => {
      const paths = line.scan.dashesAt === undefined ? [] : pathOperands(line);
      const listsNames = line.has("-l") && !line.has("--no-index --no-exclude-standard");
      return listsNames ? printsNames(line, trackedFiles(line, paths), line.has("-z") ? "\0" : "\n") : undefined;
    },
  },
  {
    names: ["ls-files"],
    ...LOOKS,
    options: {
      flag: "-z, -c --cached, -m --modified, -d --deleted, -o --others, -i --ignored, --exclude-standard",
      text: "-x --exclude",
      read: "-X --exclude-from",
    },
    prints: (line) => {
      if (!line.hasOnly("-C --no-pager -z -c -m -d -o -i -x --exclude-standard")) return undefined;
      const listsIgnored = line.has("-i") || (line.has("-o") && !line.has("--exclude-standard"));
      const files = trackedFiles(line, pathspecs(line), listsIgnored ? { ignoreFiles: [] } : {});
      const select = files.walk.select ?? not(IS_FOLDER);
      return printsNames(line, { ...files, walk: { ...files.walk, select } }, line.has("-z") ? "\0" : "\n");
    },
  },
  {
    names: ["rev-parse"],
    ...LOOKS,
    prints: (line) => {
      if (line.has("--show-toplevel") && line.operands.length === 0 && line.hasOnly("--show-toplevel")) {
        return value(`${repositoryOf(line).text}\n`);
      }
      if (
        line.has("--abbrev-ref") &&
        line.hasOnly("-C --abbrev-ref") &&
        line.operands.map(({ text }) => text).join() === "HEAD"
      )
        return printsBranch(line);
      // A word that is no revision is printed back as it is.
      const isRevision = (word: Value): boolean =>
        line.has("--verify") || /^((HEAD|main|master|[\da-f]{7,})([~^]\d*)*|origin\/[\w/-]+)$/.test(word.text);
      const resolves = line.hasOnly("-C --short --verify -q --quiet") && line.operands.every(isRevision);
      return resolves ? printsDigits() : undefined;
    },
  },
  {
    names: ["fast-export"],
    ...LOOKS,
    options: { read: "--import-marks, --import-marks-if-exists", write: "--export-marks" },
  },
  { names: ["merge-base"], ...LOOKS, prints: printsDigits },
  ...each(
    `status, ls-tree, describe, show-ref, show-branch, for-each-ref, name-rev, cherry, check-ignore, \
check-attr, check-ref-format, count-objects, fsck, verify-commit, verify-tag, var, version, help, merge-tree, \
patch-id, verify-pack, show-index, stripspace, column, check-mailmap, get-tar-commit-id`,
    LOOKS,
  ),
  {
    names: ["hash-object"],
    options: { flag: "-w, --stdin, --stdin-paths", text: "-t, --path" },
    operands: ["read..."],
    class: "inspect",
    classWith: { "-w": "edit" },
    // Git reads these paths from the top of the checkout, and outside one from the working folder.
    uses: (line) =>
      (line.has("--stdin-paths") ? listedIn(value("-"), line) : [])
        .flatMap((path) => [path, inFolder(line.context.repository(), path)])
        .flatMap((path) => reads(path)),
    prints: printsDigits,
  },
];
