// Shell scripts on the disk. One that pdp can read has no class of its own, since its commands are judged as if typed.
import type { Consequence } from "../model/classes";
import type { CommandContext, ScriptFileUse, ScriptTexts } from "../model/use";
import { ANY, type Value } from "../model/value";

/** A first line that surely hands the file to a shell, and no code besides. */
const SHELL_SHEBANG =
  /^#! ?(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/bin\/(?:env +(?:-S +)?)?(ba|da|k|z)?sh((?: +-[euxv]*(?:o pipefail)?)*)[ \t\r]*(?:\n|$)/;
const ANY_SHEBANG_OF_SHELL = /^#!.*\b(?:ba|da|k|z)?sh\b/;

/** Tools write these to set up a shell. They are long, and are trusted like the tools themselves. */
const SETS_UP_TOOL =
  /(?:^|\/)(?:(?:bin|Scripts)\/activate|\.cargo\/env|\.?nvm\/nvm\.sh|\.asdf\/asdf\.sh|bin\/sdkman-init\.sh|profile\.d\/conda\.sh)$/;

/** Whether a program's first operand is usually a script, so that a rule for the two is a rule for that script. */
export const isInterpreter = (program: string): boolean =>
  /^(?:(?:ba|z)?sh|source|\.|python[\d.]*|node|tsx|ts-node|ruby|perl|php)$/.test(program);

export const isShellScript = (text: string): boolean => SHELL_SHEBANG.test(text);

/** `possible` are the texts that the file may hold. An empty file counts as unread, as in a World with no contents. */
export function scriptTexts(path: Value, possible: readonly string[]): ScriptTexts {
  if (SETS_UP_TOOL.test(path.text) && possible.length === 1) return { texts: [], isComplete: false };
  // A shell refuses a file with a NUL in its first line, as a binary has, and skips any later one.
  const texts = possible.filter((text) => text !== ANY && text !== "" && !/^.*\0/.test(text));
  const isComplete = texts.length > 0 && texts.length === possible.length;
  return { texts: texts.map((text) => text.replaceAll("\0", "")), isComplete };
}

const readScript = (path: Value, context: CommandContext): ScriptTexts =>
  scriptTexts(
    path,
    context.possibleTexts(path).map(({ text }) => text),
  );

export const READ_SCRIPT: Consequence = {
  class: "inspect",
  says: "runs a script whose commands are judged one by one",
};

/** The class of giving a file to a shell, as `bash FILE` and `source FILE` do. */
export function classOfScriptFile(path: Value | undefined, context: CommandContext): Consequence {
  if (path?.known && SETS_UP_TOOL.test(path.text)) return { class: "build", says: "sets up a tool's environment" };
  return path && readScript(path, context).isComplete ? READ_SCRIPT : { class: "execute" };
}

/** The script that a command word such as `./check.sh` names. `isSure` when it can be nothing else. */
export function scriptStartedBy(
  [path, ...args]: readonly Value[],
  context: CommandContext,
): { use: ScriptFileUse; isSure: boolean } | undefined {
  if (!path?.known) return undefined;
  const { texts, isComplete } = readScript(path, context);
  // The shell itself runs a file that has no first line to say otherwise.
  const isPlain = (text: string): boolean => !text.startsWith("#!") && /(?:\.(?:ba|z)?sh|\/[^./]+)$/.test(path.text);
  const isNamedAsScript = /\.(?:ba|z)?sh$/.test(path.text);
  if (!isNamedAsScript && !texts.some((text) => ANY_SHEBANG_OF_SHELL.test(text) || isPlain(text))) return undefined;
  const isSure = isComplete && texts.every((text) => isShellScript(text) || isPlain(text));
  return { use: { kind: "scriptFile", path, args, isProgram: true }, isSure };
}
