import type { CommandContext, Use } from "../../model/use";
import { ANY, DIGITS, hasGap, type Value } from "../../model/value";
import { Evaluator } from "./evaluator";
import type { Language } from "./language";
import { UseRecorder } from "./recorder";

/** Longer code is not parsed, so that no input can hold up a call. */
const LONGEST_CODE = 64_000;

/**
 * What the code does. A `code` use is among the results when some of it was not understood.
 * `programArguments` is undefined when they are not known one by one.
 */
export function usesOfCode(
  language: Language,
  code: Value,
  programArguments: readonly string[] | undefined,
  context: CommandContext,
): Use[] {
  const recorder = new UseRecorder(code, context);
  // Text that the shell puts into the code could be more code.
  if (hasGap(code.text.replaceAll(DIGITS, ""))) recorder.doubt("holds text that the shell computes");
  if (code.text.length > LONGEST_CODE) recorder.doubt("is too long to read");
  else if (code.text !== ANY) {
    const evaluator = new Evaluator(language, recorder, programArguments);
    evaluator.run(code.text);
    language.finish(evaluator);
  }

  const { uses, firstDoubt, evaluatesData } = recorder;
  if (firstDoubt === undefined) return uses;
  const says = `runs ${language.name} code that ${firstDoubt}`;
  const own: Use[] = [
    { kind: "code", code },
    { kind: "class", consequence: { class: "execute", says } },
  ];
  if (evaluatesData && context.piped) own.push({ kind: "code", code: context.stdin });
  if (evaluatesData && uses.some(({ kind }) => kind === "network"))
    own.push({ kind: "class", consequence: { class: "untrusted" } });
  return [...own, ...uses];
}
