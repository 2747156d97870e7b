import type { Use } from "../../model/use";
import type { CommandLine } from "../command-line";
import { addsClass, edits, reads } from "../uses";

const SUBSTITUTION = /^\s*s([/|#!,])(?:\\.|(?!\1)[^\\])*\1(?:\\.|(?!\1)[^\\])*\1[gimsx]*\s*(?:;|$)/s;
/** A variable's subscript is code, and so is `(?{…})`. A group (`$1`, `${1}`) and the anchor `$` are all that may stand. */
const INTERPOLATES = /@|\([?*]+\{|\\[pPN]\{|\$(?!(?:\d+|\{\d+\}|[/|)])(?![[{]|->))/;

function onlySubstitutes(code: string): boolean {
  let rest = code;
  for (let found = SUBSTITUTION.exec(rest); found; found = SUBSTITUTION.exec(rest)) rest = rest.slice(found[0].length);
  return rest.trim() === "" && !INTERPOLATES.test(code.replace(/\\[^pPN]/gs, "x"));
}

/** `perl -pi -e 's/a/b/' FILE` is an edit, and without `-i` it only reads. Undefined for any other Perl. */
export function perlSubstitutionUses(line: CommandLine): Use[] | undefined {
  const [code, ...more] = line.values("-e");
  const isPlain = line.hasOnly("-p -i -e -0 -7 -l -w") && !line.last("-i") && more.length === 0;
  if (!isPlain || !code?.known || code.text.length > 10_000 || !onlySubstitutes(code.text)) return undefined;
  if (line.has("-i")) return [...line.operands.flatMap((path) => edits(path)), ...addsClass("edit")];
  // Without `-i`, Perl opens a name such as `cmd|` or `>file` as a command or for writing.
  const areFiles = line.operands.every(({ text }) => /^[\w./-]+$/.test(text));
  return areFiles ? [...line.operands.flatMap((path) => reads(path)), ...addsClass("inspect")] : undefined;
}
