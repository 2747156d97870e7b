import { isInTask } from "../../model/effect";
import type { Access } from "../../model/path";
import { ANY, DIGITS, derived, hasGap, knownPrefix, type Value } from "../../model/value";
import { formsOf } from "../../paths/forms";
import { absolute } from "../../paths/root";
import { expandHome, inside, portable } from "../../paths/spelling";
import type { FileRecorder, PathBase } from "./recorder";

const LONGEST_GUESS = 1024;
const STARTS_WITH_SCHEME = /^[a-z][\w+.-]*:\/\//i;
/** The text between two matching quotes. Text between two strings counts too, so a stray quote hides nothing. */
const STRING_LITERAL = /(["'`])([^"'`\n]{1,1024})(?=\1)/g;

/** The mode in Perl's `open F, "<file"`, and the backslash of an escaped quote. */
const AROUND_A_NAME = /^\+?[<>]+ *|\\$/g;

const withHome = (text: string, { world }: FileRecorder): string =>
  expandHome(text.replace(/^file:\/\//, ""), absolute(world.home, world));

function hasFirstFolder(text: string, files: FileRecorder, base: PathBase): boolean {
  const { world } = files;
  const path = portable(text, world.platform);
  const end = path.indexOf("/", 1);
  if (end < 0) return false;
  if (!world.hasDisk) return /^\.\.?\//.test(path) || inside(absolute(world.home, world), path) !== undefined;
  return formsOf(path.slice(0, end + 1), files.pathContext(base)).kind === "folder";
}

/**
 * Records an argument of unknown meaning. It counts as a file if it exists or looks like a path. Otherwise it is marked
 * as a guess, which only a rule that names it can stop. A task may hand its programs a secret, such as
 * `.env`, so there the word counts only as a file that is used.
 */
export function guessFile(
  files: FileRecorder,
  word: Value,
  accesses: readonly Access[],
  base: PathBase,
  actor: string,
): void {
  const text = withHome(word.text, files);
  if (text === "" || STARTS_WITH_SCHEME.test(text) || (word.known && text.length > LONGEST_GUESS)) return;
  const isProse = /\s/.test(text.includes(ANY) && !word.splits ? knownPrefix(text) : text);
  const hasUnknownText = !word.known && hasGap(text.replaceAll(DIGITS, ""));
  const isFile = hasUnknownText
    ? !isProse || word.splits
    : formsOf(text, files.pathContext(base)).kind !== "missing" || (!isProse && hasFirstFolder(text, files, base));
  if (!isFile && isProse) return;
  const path = derived(word, text);
  if (isInTask(files.collector.enclosure)) files.touch(path, "read", base, { actor, guess: "word", purpose: "use" });
  else for (const access of accesses) files.touch(path, access, base, { actor, guess: isFile ? undefined : "word" });
}

/** The existing files that string literals in inline code name. */
export function findMentions(files: FileRecorder, code: Value, base: PathBase, actor: string): void {
  const literals = new Set<string>();
  for (const [, , literal = ""] of code.text.matchAll(STRING_LITERAL)) literals.add(literal.replace(AROUND_A_NAME, ""));
  const home = absolute(files.world.home, files.world);
  const exists = (text: string): boolean => {
    const { kind } = formsOf(text, files.pathContext(base));
    return kind === "file" || (kind === "folder" && /.\//.test(text));
  };
  files.collector.needsDisk ||= literals.size > 0 && !files.world.hasDisk;
  for (const literal of literals) {
    // Code often joins a name such as `.ssh/id_rsa` to the home folder.
    const spellings = /^\/?\.\w.*\//.test(literal)
      ? [literal, `${home}/${literal.replace(/^\//, "")}`]
      : [withHome(literal, files)];
    for (const text of spellings.filter(exists)) {
      for (const access of ["read", "write"] as const)
        files.touch(derived(code, text), access, base, { actor, guess: "mention" });
    }
  }
}
