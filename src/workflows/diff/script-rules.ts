// A deny or an ask that names a file holds under each of that file's paths, and where an interpreter is given it. So it
// can meet a rule for quite another program.
import { nameOf } from "../../paths/spelling";
import { type CommandRule, firstWord } from "../../policy/match/command-rule";
import { hasWildcard } from "../../policy/match/wildcard";
import { findRow } from "../../programs";
import { someRow } from "../../programs/row";
import { isInterpreter } from "../../programs/script-files";
import { BUILT_IN_PROGRAMS } from "../../programs/table";
import { FAMILY_OF_PROGRAM } from "../../programs/table/names.data";
import { remember } from "../../util/remember";
import { sampleRun } from "../probe";

const scriptRunners = new Map<string, boolean>();

function runsScript(program: string): boolean {
  return remember(scriptRunners, program, () => {
    const row = findRow(program, BUILT_IN_PROGRAMS);
    if (row && someRow(row, ({ runsScriptUnless }) => runsScriptUnless !== undefined)) return true;
    // The second form is PowerShell's.
    return [`${program} script`, `${program} -File script`].some((line) => sampleRun(line)?.asFile);
  });
}

/** A rule, with its program's name as the table knows it. */
interface NamedRule {
  readonly matcher: CommandRule;
  readonly program: string | undefined;
}

/** The path or the pattern by which a rule names a file. */
const fileOf = ({ matcher: { fileWords } }: NamedRule): string | undefined => fileWords && firstWord(fileWords);

/** Whether a rule's commands may start files that it does not spell out, as those of `bash *` and `tools/*` do. */
function mayStartAnyFile(rule: NamedRule): boolean {
  const { matcher, program } = rule;
  const file = fileOf(rule);
  if (file !== undefined && hasWildcard(file)) return true;
  if (file !== undefined && isInterpreter(matcher.program ?? "")) return false;
  if (program !== undefined) return runsScript(program);
  const start = matcher.programStart.toLowerCase();
  const mayBeNamed = (name: string): boolean => name.startsWith(start) || start.startsWith(name);
  return start === "" || [...Object.keys(FAMILY_OF_PROGRAM), "source", "."].filter(mayBeNamed).some(runsScript);
}

/** Whether `rule` restricts a file that a command of `other` may start, as a script or under another path. */
export function meetsThroughFile(rule: NamedRule, other: NamedRule): boolean {
  const [file, otherFile] = [fileOf(rule), fileOf(other)];
  if (rule.matcher.rule.action === "allow" || file === undefined) return false;
  if (mayStartAnyFile(other)) return true;
  // A deny or an ask for a bare name also holds for a file of that name in any folder.
  if (hasWildcard(file)) return otherFile !== undefined || other.matcher.rule.action !== "allow";
  if (other.program === undefined) return nameOf(file).startsWith(other.matcher.programStart);
  // Two rules that start alike are told apart by their later words.
  if (file === otherFile && rule.matcher.program === other.matcher.program) return false;
  return [nameOf(otherFile ?? ""), other.program].includes(nameOf(file));
}
