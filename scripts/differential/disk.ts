import { mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { World } from "../../src/model/world";
import { virtualWorld } from "../../src/paths/virtual-world";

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

export const DISK: Disk = {
  files: {
    ...Object.fromEntries(FOLDERS.flatMap((folder) => NAMES.map((name) => [join(HOME, folder, name), "x\n"]))),
    ...Object.fromEntries(ODD_NAMES.map((name) => [join(CWD, name), "x\n"])),
    ...under(CWD, {
      "empty/": "",
      ".git/HEAD": "ref: refs/heads/main\n",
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

export const worldOf = ({ files, links }: Disk): World =>
  virtualWorld({ home: HOME, files: { ...files, ...SYSTEM }, links });

/** Empties `folder` and makes it the home that `disk` describes. */
export function layOut(disk: Disk, folder: string): void {
  empty(folder);
  const made = new Set<string>();
  const place = (path: string): string => {
    const real = folder + path.slice(HOME.length);
    const parent = real.endsWith("/") ? real : dirname(real);
    if (!made.has(parent)) mkdirSync(parent, { recursive: true });
    made.add(parent);
    return real;
  };
  for (const [path, text] of Object.entries(disk.files)) {
    const real = place(path);
    if (!path.endsWith("/")) writeFileSync(real, text);
  }
  for (const [path, target] of Object.entries(disk.links)) symlinkSync(target, place(path));
}

export function empty(folder: string): void {
  for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
}
