import type { Access } from "../model/path";
import { ANY, DIGITS, derived, hasGap, knownPrefix, type Value } from "../model/value";
import { formsOf } from "../paths/forms";
import { absolute } from "../paths/root";
import { expandHome, inside, portable } from "../paths/spelling";
import type { Files, Site } from "./files";

const LONGEST_GUESS = 1024;
const URL = /^[a-z][\w+.-]*:\/\//i;
/** What stands between two quotes of a kind. Text between two strings counts too, so a stray quote hides nothing. */
const STRING_LITERAL = /(["'`])([^"'`\n]{1,1024})(?=\1)/g;

/** The mode in Perl's `open F, "<file"`, and the backslash of an escaped quote. */
const AROUND_A_NAME = /^\+?[<>]+ *|\\$/g;

const withHome = (text: string, { world }: Files): string =>
  expandHome(text.replace(/^file:\/\//, ""), absolute(world.home, world));

function hasFirstFolder(text: string, files: Files, site: Site): boolean {
  const { world } = files;
  const path = portable(text, world.platform);
  const end = path.indexOf("/", 1);
  if (end < 0) return false;
  if (!world.hasDisk) return /^\.\.?\//.test(path) || inside(absolute(world.home, world), path) !== undefined;
  return formsOf(path.slice(0, end + 1), files.place(site)).kind === "folder";
}

/** An argument of unknown meaning is a file if it exists or looks like a path, and otherwise if a rule names it. */
export function guessFile(files: Files, word: Value, accesses: readonly Access[], site: Site, actor: string): void {
  const text = withHome(word.text, files);
  if (text === "" || URL.test(text) || (word.known && text.length > LONGEST_GUESS)) return;
  const isProse = /\s/.test(text.includes(ANY) && !word.splits ? knownPrefix(text) : text);
  const isOpen = !word.known && hasGap(text.replaceAll(DIGITS, ""));
  const isFile = isOpen
    ? !isProse || word.splits
    : formsOf(text, files.place(site)).kind !== "missing" || (!isProse && hasFirstFolder(text, files, site));
  if (!isFile && isProse) return;
  const path = derived(word, text);
  for (const access of accesses) files.touch(path, access, site, { actor, guess: isFile ? undefined : "word" });
}

/** The existing files that string literals in inline code name. */
export function findMentions(files: Files, code: Value, site: Site, actor: string): void {
  const literals = new Set<string>();
  for (const [, , literal = ""] of code.text.matchAll(STRING_LITERAL)) literals.add(literal.replace(AROUND_A_NAME, ""));
  const home = absolute(files.world.home, files.world);
  const exists = (text: string): boolean => {
    const { kind } = formsOf(text, files.place(site));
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
        files.touch(derived(code, text), access, site, { actor, guess: "mention" });
    }
  }
}
