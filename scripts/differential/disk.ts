import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { World } from "../../src/model/world";
import { virtualWorld } from "../../src/paths/virtual-world";
import { remember } from "../../src/util/remember";

export const HOME = "/home/dev";
export const CWD = `${HOME}/app`;

/** What a line finds in the home folder. Paths are absolute, and a file whose path ends in `/` is a folder. */
export interface Disk {
  readonly files: Readonly<Record<string, string>>;
  readonly links: Readonly<Record<string, string>>;
}

const under = (folder: string, entries: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(entries).map(([name, text]) => [join(folder, name), text]));

// Every folder holds the same names, so a relative word opens a file wherever the line has gone,
// and a prediction made for the wrong folder shows as a miss.
const FOLDERS = [".", ".ssh", "notes", "notes/src", "app", "app/src", "app/src/src", "app/docs", "app/my docs"];
const NAMES = ["a.txt", "b.md", ".env"];
const ODD_NAMES = ["A.TXT", "a b.txt", "it's", "-n", "$v", "*.md", "é.txt", "1", "2", "10", "~", "{a,b}", "k=v"];

export const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

/** What the `.gitignore` of `DISK` matches. */
export const isIgnoredByGit = (path: string): boolean => path.endsWith(".log");

export const DISK: Disk = {
  files: {
    ...Object.fromEntries(FOLDERS.flatMap((folder) => NAMES.map((name) => [join(HOME, folder, name), "x\n"]))),
    ...Object.fromEntries(ODD_NAMES.map((name) => [join(CWD, name), "x\n"])),
    ...under(CWD, {
      "empty/": "",
      ".git/HEAD": "ref: refs/heads/main\n",
      ".git/objects/": "",
      ".git/refs/": "",
      ".gitignore": "*.log\n",
      "docs/run.log": "x\n",
      "names.lst": "docs/b.md\n.env\n",
      "vars.sh": "chosen=docs/.env\n",
    }),
  },
  links: {
    ...under(CWD, {
      alias: ".env",
      hop: "alias",
      keys: `${HOME}/.ssh`,
      lib: "src",
      deep: "src/src",
      shared: "../notes",
      dangling: "../.ssh/new",
      loop: "loop",
      "docs/out": "../../notes/a.txt",
      "src/manual": "../docs",
    }),
    [`${HOME}/app-link`]: "app",
  },
};

/** What lines name outside the home. */
const SYSTEM = { "/tmp/": "", "/usr/bin/cat": "" };

const worlds = new WeakMap<Disk, World>();

export const worldOf = (disk: Disk): World =>
  remember(worlds, disk, () => virtualWorld({ home: HOME, files: { ...disk.files, ...SYSTEM }, links: disk.links }));

/** Makes the `paths` of the home that is kept in `folder`, and all below them, as `disk` describes them. */
export function restore(disk: Disk, folder: string, paths: readonly string[]): void {
  const realPath = (path: string): string => folder + path.slice(HOME.length);
  // A path below another may lead through a link by now, so only the outermost are removed.
  const outermost = paths.filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
  for (const path of outermost) {
    if (path === HOME) empty(folder);
    else rmSync(realPath(path), { recursive: true, force: true });
  }
  const isRemoved = ([path]: [string, string]): boolean => outermost.some((other) => isWithin(path, other));
  const place = (path: string): string => {
    mkdirSync(path.endsWith("/") ? realPath(path) : dirname(realPath(path)), { recursive: true });
    return realPath(path);
  };
  for (const [path, text] of Object.entries(disk.files).filter(isRemoved)) {
    const real = place(path);
    if (!path.endsWith("/")) writeFileSync(real, text);
  }
  for (const [path, target] of Object.entries(disk.links).filter(isRemoved)) symlinkSync(target, place(path));
}

export function empty(folder: string): void {
  for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
}
