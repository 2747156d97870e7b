import { readFileSync } from "node:fs";

/** The texts for 0 to `count` - 1, joined. */
export const times = (count: number, text: (index: number) => string, separator = ""): string =>
  Array.from({ length: count }, (_, index) => text(index)).join(separator);

/** The commands in a file that has a `{"command"}` on each line. */
export const readCommands = (file: string): string[] =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => String(JSON.parse(line).command));

/** In a recorded command, `{CWD}` and `{HOME}` stand for those folders. `${HOME}` is the shell's own. */
export const withFolders = (command: string, cwd: string, home: string): string =>
  command.replace(/(?<!\$)\{(HOME|CWD)\}/g, (_, name) => (name === "HOME" ? home : cwd));
