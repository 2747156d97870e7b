// Hands the code in `python -c`, `node -e` and their heredocs to its reader, which loads only then.

import type { Use } from "../../model/use";
import { UNKNOWN, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { readsCodeFromStdin } from "../roles";
import { guesses } from "../uses";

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

/** Undefined when there is none, or when another option may load or run more code than this. */
function pythonCode(line: CommandLine): InlineCode | undefined {
  if (line.program === "ipython" || !line.hasOnly("-c -u -B -E -I -O -S -s -q -b")) return undefined;
  const code = line.last("-c");
  return code ? { code, args: line.operands, leading: ["-c"] } : stdinCode(line, []);
}

function javaScriptCode(line: CommandLine): InlineCode | undefined {
  // Bun loads what its settings name before any code.
  if (line.program === "bun" && line.context.exists("bunfig.toml")) return undefined;
  if (!line.hasOnly("-e -p --input-type") || line.values("-e -p").length > 1) return undefined;
  const leading = [UNKNOWN.text];
  const given = line.last("-e -p");
  if (given) return { code: given, args: line.operands, leading };
  const [code, ...args] = line.operands;
  if (line.has("-p")) return code && { code, args, leading };
  return line.program === "bun" ? undefined : stdinCode(line, leading);
}

const programArguments = ({ leading, args }: InlineCode): string[] | undefined =>
  args.some(({ splits }) => splits) ? undefined : [...leading, ...args.map(({ text }) => text)];

/** Code that is not understood may take any of its arguments for a file. */
const withGuesses = (uses: readonly Use[], { args }: InlineCode): Use[] => [
  ...uses,
  ...(uses.some(({ kind }) => kind === "code") ? args.flatMap(guesses) : []),
];

export function pythonCodeUses(line: CommandLine): Use[] | undefined {
  const inline = pythonCode(line);
  if (!inline) return undefined;
  const { pythonUses }: typeof import("../../languages/python") = require("../../languages/python");
  return withGuesses(pythonUses(inline.code, programArguments(inline), line.context), inline);
}

export function javaScriptCodeUses(line: CommandLine): Use[] | undefined {
  const inline = javaScriptCode(line);
  if (!inline) return undefined;
  const { javaScriptUses }: typeof import("../../languages/javascript") = require("../../languages/javascript");
  return withGuesses(javaScriptUses(inline.code, programArguments(inline), line.context, line.has("-p")), inline);
}
