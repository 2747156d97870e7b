// What the paths that cmdlets are given name: files, or items on another drive such as `Env:`.
import { LimitExceeded } from "../../../model/limits";
import { ANY, derived, hasGap, knownPrefix, type Value } from "../../../model/value";
import { expandHome, fold, portable, topOf } from "../../../paths/spelling";
import { homeOf, readEnvironment } from "../evaluate/environment";
import { rewrite, soleNameGap, textsOf } from "../evaluate/text";
import type { Interpreter } from "../interpreter";
import type { ProcessState } from "../runtime";
import { hasWildcard, matchesOf, withoutEscapes } from "./wildcards";

export interface DriveItem {
  readonly drive: "environment" | "registry" | "commands" | "other";
  /** The path on the drive. */
  readonly word: Value;
}

export interface ResolvedPaths {
  readonly files: readonly Value[];
  readonly others: readonly DriveItem[];
}

export interface PathOptions {
  /** Wildcards mean themselves, as in `-LiteralPath`. */
  readonly isLiteral?: boolean;
  readonly matchesHidden?: boolean;
  /** A wildcard also counts as the name that it spells, as it does for a file that is to be made. */
  readonly keepsPatterns?: boolean;
  readonly isAbsolute?: boolean;
}

const LONGEST_PATH = 8192;
const FILE_SYSTEM = /^(?:Microsoft\.PowerShell\.Core\/)?FileSystem::/i;
const DRIVE = /^([^/:]+)::?\/?(.*)$/s;

function driveOf(name: string): DriveItem["drive"] {
  if (/^env(?:ironment)?$/i.test(name)) return "environment";
  if (/^(?:hklm|hkcu|registry|cert)$/i.test(name)) return "registry";
  return /^(?:alias|function)$/i.test(name) ? "commands" : "other";
}

/** Windows drops the dots and blanks at the end of a name, and reads a stream after a colon as part of its file. */
function asWindowsReads(path: string, cwd: string | undefined): string {
  // A short name such as `ENV~1` can stand for any long one, and `C:name` for a name in another folder.
  if (/~\d/.test(path) || /^[a-z]:(?!\/)/i.test(path)) return ANY;
  // A share such as `\\host\c$` is a whole drive, perhaps of this machine.
  if (/^\/\/[^/]+\/[a-z]+\$/i.test(path)) return ANY;
  const isOnThisDrive = path[0] === "/" && path[1] !== "/";
  const whole = isOnThisDrive && cwd?.[1] === ":" ? cwd.slice(0, 2) + path : path;
  return whole.replace(/(?<=[^/]{2}):[^/]*$/, "").replace(/(?<=[^/. ])[. ]+(?=\/|$)/g, "");
}

/** PowerShell folds `..` as text before it opens anything, so `link/../a` is `a`. */
function located(shell: Interpreter, path: string, cwd: string | undefined, needsWhole: boolean): string {
  const hasParentStep = /(?:^|\/)\.\.(?:\/|$)/.test(path);
  if ((!hasParentStep && !needsWhole) || path.startsWith(ANY) || path.startsWith("//")) return path;
  const whole = (known: string): string => {
    const spelled = shell.isWindows ? portable(known, "win32") : known;
    return topOf(spelled) ? fold(spelled) : cwd === undefined ? known : fold(`${cwd}/${spelled}`);
  };
  if (!hasGap(path)) return whole(path);
  if (soleNameGap(path)) return rewrite(shell, path, `in ${cwd}`, whole);
  return hasParentStep ? `${whole(knownPrefix(path).replace(/[^/]*$/, "") || ".")}/${ANY}` : whole(path);
}

function expand(shell: Interpreter, process: ProcessState, word: Value, options: PathOptions): Value[] {
  const { text } = word;
  const hidden = options.matchesHidden === true;
  const gap = soleNameGap(text);
  if (gap) {
    // A name from the disk, such as `[id].tsx`, is read as a wildcard too.
    const matching = (path: string): string[] => [
      path,
      ...(hasWildcard(path) ? matchesOf(shell, process, path, hidden) : []),
    ];
    const key = `matching ${hidden} ${process.cwd} ${text}`;
    return [
      derived(
        word,
        shell.runtime.rewriteNames(gap, key, (name) => matching(text.replaceAll(gap, () => name))),
      ),
    ];
  }
  if (!hasWildcard(text))
    return [word, ...(withoutEscapes(text) === text ? [] : [derived(word, withoutEscapes(text))])];
  if (hasGap(text)) return [derived(word, text.replace(/[*?[].*/s, ANY))];
  // A cmdlet that makes files may remove the escapes, and then read the result as a wildcard again.
  const found = [...new Set(options.keepsPatterns ? [text, withoutEscapes(text)] : [text])]
    .flatMap((wildcard) => matchesOf(shell, process, wildcard, hidden))
    .map((name) => ({ ...derived(word, name), glob: text }));
  return found.length === 0 || options.keepsPatterns
    ? [...found, { ...derived(word, withoutEscapes(text)), glob: text }]
    : found;
}

export function resolvePaths(
  shell: Interpreter,
  process: ProcessState,
  words: readonly Value[],
  options: PathOptions = {},
): ResolvedPaths {
  const files: Value[] = [];
  const others: DriveItem[] = [];
  for (const word of words) {
    shell.runtime.spend(1 + word.text.length / 100);
    if (word.text.length > LONGEST_PATH) throw new LimitExceeded("names a path that is too long");
    const slashed = word.text.replaceAll("\\", "/").replace(FILE_SYSTEM, "");
    const [, drive = "", rest = ""] = DRIVE.exec(slashed) ?? [];
    const isTemp = /^temp$/i.test(drive);
    // On Windows, `name:stream` is a file unless there is such a drive.
    const isFile = drive === "" || hasGap(drive) || (shell.isWindows && (drive.length === 1 || drive.includes(".")));
    if (!isFile && !isTemp) {
      others.push({ drive: driveOf(drive), word: derived(word, rest) });
      continue;
    }
    const temp = (): string => textsOf(readEnvironment(shell, shell.isWindows ? "TEMP" : "TMPDIR").items)[0] || "/tmp";
    const typed = isTemp ? `${temp()}/${rest}` : slashed[0] === "~" ? expandHome(slashed, homeOf(shell)) : slashed;
    const plain = shell.isWindows ? asWindowsReads(typed.replaceAll("\\", "/"), process.cwd) : typed;
    // To the table, `-` is a standard stream.
    const text = located(shell, plain === "-" ? "./-" : plain, process.cwd, options.isAbsolute === true);
    const path = text === word.text ? word : derived(word, text);
    if (text !== "")
      for (const file of options.isLiteral ? [path] : expand(shell, process, path, options)) files.push(file);
  }
  return { files, others };
}
