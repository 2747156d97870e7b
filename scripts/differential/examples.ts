import { existsSync } from "node:fs";
import { join } from "node:path";
import { allRows } from "../../src/programs/table/families";
import { CWD, type Disk, HOME, isWithin } from "./disk";

/** Programs that only work on local files, need no privilege and no terminal, and end by themselves. */
const HARMLESS = new Set(
  `[ ar awk b2sum base32 base64 basename basenc bash bunzip2 bzcat bzip2 cat chmod chrt cksum cmp col colrm column comm
  command cp csplit cut dash date dd diff diff3 dir dirname du echo egrep env expand expr fallocate false fdfind fgrep
  file find flock fmt fold gawk git grep gunzip gzip hd head hexdump iconv install ionice join jq link ln look ls mawk
  md5sum mkdir mktemp mv nice nl nm nohup numfmt objcopy objdump od paste patch pr printenv printf ptx pwd readelf
  readlink realpath rev rg rm rmdir sdiff sed seq setsid sh sha1sum sha224sum sha256sum sha384sum sha512sum shred shuf
  size sort split stat stdbuf strings strip sum tac tail tar taskset tee test time timeout touch tr tree true truncate
  tsort unexpand uniq unlink unxz unzip unzstd wc xargs xxd xz xzcat zcat zdiff zgrep zip zipinfo zstd zstdcat`.split(
    /\s+/,
  ),
);
const ELSEWHERE = /:\/\/|\w@\w|\bhost\b|^tail .*-[fF]\b|\bgit\b.* (clone|fetch|pull|push|remote|ls-remote|submodule)\b/;
const FOLDER_NAMES = ["src", "docs", "dir"];

export interface Example {
  readonly line: string;
  readonly disk: Disk;
}

const isInstalled = (program: string): boolean => existsSync(join("/usr/bin", program));
const wordsOf = (text: string): string[] => text.match(/(?<![\w./~-])[\w./~][\w./~-]*/g) ?? [];

function diskWith(names: readonly string[], folders: readonly string[]): Disk {
  const place = (name: string): string => (name.startsWith("~") ? join(HOME, name.slice(1)) : join(CWD, name));
  const local = names.filter((name) => !name.startsWith("/"));
  const inFolders = folders.flatMap((folder) =>
    [...local, "f.ts", ".env", "sub/g.md"].map((name) => `${folder}/${name}`),
  );
  const paths = [...local, ...inFolders, "f.ts"].map((name) => place(name).replace(/\/$/, ""));
  const isFile = (path: string): boolean =>
    isWithin(path, HOME) && !paths.some((other) => other.startsWith(`${path}/`));
  return { files: Object.fromEntries(paths.filter(isFile).map((path) => [path, "f.ts\n"])), links: {} };
}

/**
 * Each example runs twice. First every word of it is a file, which shows a word wrongly taken for text.
 * Then only what it is said to read is there, as many programs will not replace a file.
 */
function examplesOf(line: string, uses: readonly string[]): Example[] {
  const namesIn = (kind: RegExp): string[] =>
    uses.filter((use) => kind.test(use)).flatMap((use) => wordsOf(use).slice(1));
  const [, ...words] = wordsOf(line);
  const folders = [...words.filter((word) => FOLDER_NAMES.includes(word)), ...namesIn(/^(folder|cd) /)];
  const inputs = namesIn(/^(read|remove|both) /);
  return [[...words, ...inputs], inputs].map((names) => ({ line, disk: diskWith(names, folders) }));
}

/** The program table's examples that can run here. */
export function runnableExamples(): Example[] {
  const others = new Set(
    allRows()
      .flatMap(({ names }) => names)
      .filter((name) => !HARMLESS.has(name) && isInstalled(name)),
  );
  return allRows()
    .flatMap(({ examples }) => Object.entries(examples))
    .flatMap(([example, uses]) => {
      const line = example.replaceAll("$X", "x");
      const [program = ""] = line.split(" ", 1);
      const isHarmless =
        HARMLESS.has(program) && !ELSEWHERE.test(line) && !wordsOf(line).some((word) => others.has(word));
      return isHarmless && isInstalled(program) ? examplesOf(line, uses) : [];
    });
}
