import type { Use } from "../../model/use";
import { derived, isNameGap, UNKNOWN, type Value, value } from "../../model/value";
import type { FileSet, Walk } from "../../model/walk";
import type { CommandLine } from "../command-line";
import { anyOf, matching } from "../filters";
import { after, HERE, inside, isOpen, mayRead, reads, runs, runsScript, unresolved } from "../uses";
import { blankSeparated } from "./xargs";

const COMMAND_KEY =
  /^(core\.(pager|editor|sshcommand|askpass|fsmonitor|gitproxy|alternaterefscommand)|pager\..*|sequence\.editor|diff\.external|interactive\.difffilter|gpg\.(.*\.)?program|uploadpack\.packobjectshook|.*\.(textconv|command|cmd|driver|clean|smudge|process|uploadpack|receivepack))$/;
const FILE_KEY = /^(include(if\..*)?\.path|core\.(hookspath|excludesfile|attributesfile)|commit\.template)$/;

/** What one `-c key=value` makes git run or read. */
function settingUses(setting: Value, line: CommandLine): Use[] {
  const equals = setting.text.indexOf("=");
  const key = setting.text.slice(0, equals < 0 ? undefined : equals).toLowerCase();
  if (isOpen(value(key))) return unresolved("is given a computed setting");
  const given = derived(setting, equals < 0 ? "" : setting.text.slice(equals + 1));
  const how = { via: `git -c ${key}`, stdin: UNKNOWN };
  const [command, ...args] = line.operands;
  const isCalledAlias = key === `alias.${command?.text.toLowerCase()}`;
  const shellCode = after(given, "!");
  if (shellCode && isCalledAlias) {
    return runsScript(derived(given, `${shellCode.text} "$@"`), { ...how, args: [value("git"), ...args] });
  }
  if (shellCode) return runsScript(shellCode, how);
  if (isCalledAlias && isOpen(given)) return unresolved("runs a computed alias");
  if (isCalledAlias) {
    const others = line.values("-c").flatMap((other) => (other === setting ? [] : [value("-c"), other]));
    const words = blankSeparated(given.text).map((text) => derived(given, text));
    return runs([value("git"), ...others, ...words, ...args], how);
  }
  if (FILE_KEY.test(key)) return given.text === "/dev/null" ? [] : reads(given);
  return COMMAND_KEY.test(key) && !/^(true|false|cat|:)$/.test(given.text) ? runsScript(given, how) : [];
}

/** A subcommand's own `-c` has a long spelling too, or no value. */
export const configuredUses = (line: CommandLine): Use[] =>
  line.given("-c").flatMap(({ spellings, value }) => (value && spellings.length === 1 ? settingUses(value, line) : []));

const changedFolders = (line: CommandLine): Value[] =>
  line.given("-C").flatMap((option) => (option.roles?.[0] === "folder" ? (option.value ?? []) : []));

/** Unknown when git changes folder first. */
export const repositoryOf = (line: CommandLine): Value =>
  changedFolders(line).length > 0 || line.has("--git-dir --work-tree") ? UNKNOWN : line.context.repository();

function fromTop(line: CommandLine, path: Value): Value {
  const top = repositoryOf(line);
  return !top.known || top.text === line.context.cwd.text || /^\.\.?\//.test(path.text) ? path : inside(top, path);
}

/** A pathspec without its magic, or nothing if it only excludes. */
function pathOf(line: CommandLine, pathspec: Value): Value | undefined {
  if (/^:([!^]|\([^)]*exclude)/.test(pathspec.text)) return undefined;
  const path = after(pathspec, /^:(\([^)]*\)|\/)/);
  if (!path) return pathspec;
  return /^:(\/|\([^)]*top)/.test(pathspec.text) ? fromTop(line, path) : path;
}

export const pathspecs = (line: CommandLine, words: readonly Value[] = line.operands): Value[] =>
  words.flatMap((word) => pathOf(line, word) ?? []);

/** `REV:path` reads that path. Any other word is a revision unless it turns out to be a file. */
function revisionUses(line: CommandLine, word: Value): Use[] {
  if (/^:[!^(/]/.test(word.text)) return pathspecs(line, [word]).flatMap(mayRead);
  const path = after(word, /^(:[0-3]:|([^:{]|\{[^}]*\})*:)/);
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
      ignoreFiles: [".gitignore"],
      select: hasPattern ? anyOf(...paths.flatMap(below).map((pattern) => matching("path", pattern))) : undefined,
      ...walk,
    },
    from: changedFolders(line).reduce<Value | undefined>(inside, undefined),
  };
}

/** A setting that `git config` stores is judged by what it will run, as a later call no longer shows that. */
export function storedUses(line: CommandLine): Use[] {
  const [key, given] = line.operands.slice(line.operands[0]?.text === "set" ? 1 : 0);
  if (!key?.known || !given) return [];
  const name = key.text.toLowerCase();
  if (!name.startsWith("alias.") || given.text.startsWith("!"))
    return settingUses(derived(given, `${name}=${given.text}`), line);
  const words = blankSeparated(given.text).map((text) => derived(given, text));
  return runs([value("git"), ...words], { via: `git config ${name}`, covered: true });
}
