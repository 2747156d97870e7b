import type { Consequence } from "../../model/classes";
import type { Option } from "../../model/effect";
import type { Access } from "../../model/path";
import type { Use } from "../../model/use";
import { derived, isNameGap, UNKNOWN, type Value, value } from "../../model/value";
import { type FileSet, GIT_IGNORE_FILES, type Walk } from "../../model/walk";
import type { CommandLine } from "../command-line";
import { anyOf, matching } from "../filters";
import { afterPrefix, HERE, inFolder, mayRead, reads } from "../uses";

export const FORCE: Option = { spellings: ["-f", "--force"] };
export const DELETE: Option = { spellings: ["-d", "--delete"] };
export const SKIPS_HOOKS: Consequence = { class: "bypass", says: "skips the repository's hooks" };

const changedFolders = (line: CommandLine): Value[] =>
  line.given("-C").flatMap((option) => (option.roles?.[0] === "folder" ? (option.value ?? []) : []));

/** The folder that `git -C` changes to. */
export const changedFolder = (line: CommandLine): Value | undefined =>
  changedFolders(line).reduce<Value | undefined>(inFolder, undefined);

/** Whether options point git at other files, or other ignore rules, than those of the checkout that it runs in. */
export const usesOtherRepository = (line: CommandLine): boolean =>
  line.values("--git-dir --work-tree").length > 0 ||
  line.values("-c").some(({ text }) => /^(core\.(excludesfile|worktree)|submodule\.recurse)/i.test(text));

/** The branches that may be checked out. An unknown one is a gap. */
export const currentBranches = (line: CommandLine): readonly Value[] =>
  (!usesOtherRepository(line) && line.context.branches?.(changedFolder(line))) || [UNKNOWN];

export function printsBranch(line: CommandLine): Value | undefined {
  const [branch, ...others] = currentBranches(line);
  return branch?.known && others.length === 0 ? value(`${branch.text}\n`) : undefined;
}

/** Unknown when git changes folder first. */
export const repositoryOf = (line: CommandLine): Value =>
  changedFolders(line).length > 0 || line.has("--git-dir --work-tree") ? UNKNOWN : line.context.repository();

function fromTop(line: CommandLine, path: Value): Value {
  const top = repositoryOf(line);
  return !top.known || top.text === line.context.cwd.text || /^\.\.?\//.test(path.text) ? path : inFolder(top, path);
}

/** A pathspec without its magic, or nothing if it only excludes. */
function pathOf(line: CommandLine, pathspec: Value): Value | undefined {
  if (/^:([!^]|\([^)]*exclude)/.test(pathspec.text)) return undefined;
  const rest = afterPrefix(pathspec, /^:(\([^)]*\)|\/)/);
  if (!rest) return pathspec;
  // Magic alone, as in `:/`, selects everything.
  const path = rest.text === "" ? derived(rest, ".") : rest;
  return /^:(\/|\([^)]*top)/.test(pathspec.text) ? fromTop(line, path) : path;
}

export const pathspecs = (line: CommandLine, words: readonly Value[] = line.operands): Value[] =>
  words.flatMap((word) => pathOf(line, word) ?? []);

/** `REV:path` reads that path. Any other word is a revision unless it turns out to be a file. */
function revisionUses(line: CommandLine, word: Value): Use[] {
  if (/^:[!^(/]/.test(word.text)) return pathspecs(line, [word]).flatMap(mayRead);
  const path = afterPrefix(word, /^(:[0-3]:|([^:{]|\{[^}]*\})*:)/);
  if (path) return path.text === "" ? [] : reads(fromTop(line, path));
  if (word.known) return mayRead(word);
  return [...word.text].some(isNameGap) ? reads(word) : [];
}

/** Revisions or paths, and after `--` only paths. */
export function revisionsAndPaths(line: CommandLine, skipped = 0): Use[] {
  const end = Math.max(line.scan.dashesAt ?? line.operands.length, skipped);
  return [
    ...line.operands.slice(skipped, end).flatMap((word) => revisionUses(line, word)),
    ...pathspecs(line, line.operands.slice(end)).flatMap((path) => reads(path)),
  ];
}

/** The operands after `--`, or else all from `start` on. */
export const pathOperands = (line: CommandLine, start = 0): Value[] =>
  pathspecs(line, line.operands.slice(Math.max(line.scan.dashesAt ?? start, start)));

/** The files that pathspecs select, taking those that git does not ignore for the ones it tracks. */
export function trackedFiles(line: CommandLine, paths: readonly Value[], walk: Walk = {}): FileSet {
  const hasPattern = paths.some((path) => /[*?[]/.test(path.text));
  const below = (path: Value): Value[] => ["", "/*"].map((tail) => derived(path, `*${path.text}${tail}`));
  return {
    folders: hasPattern || paths.length === 0 ? [HERE] : paths,
    walk: {
      ignoreFiles: GIT_IGNORE_FILES,
      prune: { on: "name", pattern: ".git" },
      select: hasPattern ? anyOf(...paths.flatMap(below).map((pattern) => matching("path", pattern))) : undefined,
      ...walk,
    },
    from: changedFolder(line),
  };
}

export const FROM_FILE = "--pathspec-from-file";

/** The pathspecs as git is to be asked about them. None stands for the whole checkout. */
export const selected = (line: CommandLine, words: readonly Value[]): readonly Value[] =>
  line.has(`${FROM_FILE} --icase-pathspecs --glob-pathspecs --noglob-pathspecs --literal-pathspecs`) ? [] : words;

/** The untracked files that these pathspecs select. `exclusion` says how the command leaves one out. */
export function untrackedFiles(
  line: CommandLine,
  words: readonly Value[],
  { accesses, withIgnored, exclusion = "':!*%s'" }: { accesses: Access[]; withIgnored: boolean; exclusion?: string },
): Use[] {
  const files = trackedFiles(line, pathspecs(line, words), { exclusion });
  return [{ kind: "untracked", pathspecs: selected(line, words), files, withIgnored, accesses }];
}
