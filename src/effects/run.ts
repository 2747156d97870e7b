import type { Origin, RunEffect } from "../model/effect";
import type { Reading } from "../model/use";
import { ANY, type Value } from "../model/value";
import type { Platform } from "../model/world";
import { foldCase, join, nameOf } from "../paths/spelling";
import type { Trail } from "../shell/machine";

const unquoted = (text: string): string => text.replace(/['"\\]/g, "");

/** Quotes stay as written, but never an expansion, whose text could borrow an allow. */
const withQuotes = ({ text, written }: Value): string =>
  written !== undefined && written !== text && unquoted(written) === unquoted(text) ? written : text;

export function programOf({ text }: Value, platform: Platform): string {
  if (platform === "linux") return nameOf(text);
  return platform === "win32"
    ? nameOf(foldCase(text).replaceAll("\\", "/")).replace(/\.(?:exe|cmd|bat)$/, "")
    : foldCase(nameOf(text));
}

export interface Launch {
  readonly argv: readonly Value[];
  readonly reading: Pick<Reading, "plain" | "arguments" | "uses" | "role">;
  /** `NAME=value` for each variable that changes which code runs. */
  readonly settings: readonly string[];
  readonly cwd: string | undefined;
  readonly tail?: RunEffect["tail"];
}

export function runEffect({ argv, reading, settings, cwd, tail }: Launch, origin: Origin, trail: Trail): RunEffect {
  const before = settings.map((setting) => `${setting} `).join("");
  const files = new Map<Value, string>();
  for (const use of reading.uses) if (use.kind === "file") files.set(use.path, join(cwd ?? ANY, use.path.text));
  return {
    kind: "run",
    ...origin,
    argv,
    program: origin.actor,
    plain: before + reading.plain.map(({ text }) => text).join(" "),
    written: before + reading.plain.map(withQuotes).join(" "),
    arguments: reading.arguments,
    files,
    // A wrapper that a variable may have swapped for other code is a program like any other.
    role: reading.role === "wrapper" && settings.length > 0 ? "program" : reading.role,
    remote: trail.remote,
    covered: trail.covered,
    outer: trail.outer,
    tail,
  };
}
