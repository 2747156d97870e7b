// A rule may name a program by its file, as `./deploy.sh *` does. That file has many paths, and need not be the command
// word: `cd tools && bash ../deploy.sh` starts it too.
import type { RunEffect } from "../model/effect";
import type { Use } from "../model/use";
import { knownPrefix, type Value } from "../model/value";
import { formsOf, matchSet, type PathContext } from "../paths/forms";
import { inside, isAbsolute, nameOf } from "../paths/spelling";
import { withProgram } from "./equivalents";

/** The path and the arguments of each file that a command starts: its own, and any script that it is given. */
export function startedFiles(
  argv: readonly Value[],
  uses: readonly Use[],
  script: readonly Value[] = [],
): (readonly Value[])[] {
  const started: (readonly Value[])[] = argv[0]?.text.includes("/") ? [argv] : [];
  for (const use of uses) if (use.kind === "scriptFile" && !use.isProgram) started.push([use.path, ...use.args]);
  if (script.length > 0) started.push(script);
  return started;
}

/** Each way in which a rule could name a file: by its name, whole, or from the root or the working folder. */
function spellingsOf(typed: string, context: PathContext): Set<string> {
  const { base, disk } = context;
  const path = formsOf(typed, knownPrefix(typed) === "" ? { ...context, base: undefined } : context);
  const fromBase = base === undefined ? undefined : inside(base, path.lexical ?? "");
  const forms = [...matchSet(path), fromBase ?? path.literal].map((form) => form.replace(/^(?:\.\/+)+/, ""));
  const dotted = forms.filter((form) => !isAbsolute(form, disk.platform)).map((form) => `./${form}`);
  return new Set([nameOf(path.literal), ...forms, ...dotted]);
}

/** A command whose command word is a file, once for each way to name that file. */
export function underEachPath(run: RunEffect, context: PathContext): RunEffect[] {
  return [...spellingsOf(run.argv[0]?.text ?? "", context)].map((path) => withProgram(run, path));
}
