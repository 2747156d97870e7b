// Hands the code in `python -c`, `node -e` and their heredocs to its reader, which loads only then.

import type { Use } from "../../model/use";
import { UNKNOWN, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { usesOf } from "../reading";
import { readsCodeFromStdin } from "../roles";
import { addsClass, guesses } from "../uses";

interface InlineCode {
  readonly code: Value;
  readonly args: readonly Value[];
  /** What stands before the arguments in `sys.argv` or `process.argv`. */
  readonly leading: readonly string[];
}

/** The code on standard input, when there is no script, or the script is `-`. */
function stdinCode(line: CommandLine, leading: readonly string[]): InlineCode | undefined {
  const [script, ...args] = line.operands;
  if (!readsCodeFromStdin(line)) return undefined;
  return { code: line.context.stdin, args, leading: [...leading, script?.text ?? ""] };
}

function pythonCode(line: CommandLine): InlineCode | undefined {
  if (line.has("-m -V -h")) return undefined;
  const code = line.last("-c");
  return code ? { code, args: line.operands, leading: ["-c"] } : stdinCode(line, []);
}

function javaScriptCode(line: CommandLine): InlineCode | undefined {
  const leading = [UNKNOWN.text];
  const given = line.last("-e -p");
  if (given) return { code: given, args: line.operands, leading };
  const [code, ...args] = line.operands;
  if (line.has("-p")) return code && { code, args, leading };
  return line.program === "bun" || !line.hasOnly("--input-type") ? undefined : stdinCode(line, leading);
}

const programArguments = ({ leading, args }: InlineCode): string[] | undefined =>
  args.some(({ splits }) => splits) ? undefined : [...leading, ...args.map(({ text }) => text)];

/** Unless the code `isAllThatRuns`, an option may load more, and what the row says of the command counts too. */
function withRestOfLine(uses: readonly Use[], { args }: InlineCode, line: CommandLine, isAllThatRuns: boolean): Use[] {
  if (!isAllThatRuns) return [...uses, ...usesOf(line), ...addsClass("execute")];
  // Code that is not understood may take any of its arguments for a file.
  return [...uses, ...(uses.some(({ kind }) => kind === "code") ? args.flatMap(guesses) : [])];
}

export function pythonCodeUses(line: CommandLine): Use[] | undefined {
  const inline = pythonCode(line);
  if (!inline) return undefined;
  const { pythonUses }: typeof import("../../languages/python") = require("../../languages/python");
  const isAllThatRuns = line.program !== "ipython" && line.hasOnly("-c -u -B -E -I -O -S -s -q -b");
  return withRestOfLine(pythonUses(inline.code, programArguments(inline), line.context), inline, line, isAllThatRuns);
}

export function javaScriptCodeUses(line: CommandLine): Use[] | undefined {
  const inline = javaScriptCode(line);
  if (!inline) return undefined;
  const { javaScriptUses }: typeof import("../../languages/javascript") = require("../../languages/javascript");
  const uses = javaScriptUses(inline.code, programArguments(inline), line.context, line.has("-p"));
  // Bun loads what its settings name before any code.
  const preloads = line.program === "bun" && line.context.exists("bunfig.toml");
  const isAllThatRuns = !preloads && line.hasOnly("-e -p --input-type") && line.values("-e -p").length <= 1;
  return withRestOfLine(uses, inline, line, isAllThatRuns);
}
