// Translates between PowerShell's objects and what a program gets and prints.
import { ANY, isOnlyNameGap } from "../../../model/value";
import { joinTexts, movedTo, scalar, UNSET, withDescriptor, withVariable } from "../../bash/state";
import { ANY_TEXT, text } from "../data";
import { readEnvironment } from "../evaluate/environment";
import { textsOf } from "../evaluate/text";
import { locationOf } from "../evaluate/variables";
import type { Interpreter } from "../interpreter";
import type { Printed, ProcessState } from "../runtime";
import { ENVIRONMENT_PREFIX } from "../state";
import { anyElement, oneOf, type Stream, several, withTaint } from "../stream";

const GAP_LINE = /^[\ufdd1-\ufdef]\n$/;

/** A stream as the text that a program or a file gets. */
export function inputText(stream: Stream): string {
  const choices = anyElement(stream);
  const [only = "", other] = textsOf(choices);
  // Other objects are laid out as tables first.
  if (!choices.every(({ kind }) => kind === "text" || kind === "number")) return ANY;
  if (!stream.isExact) return other === undefined && isOnlyNameGap(only) ? `${only}\n` : ANY;
  return stream.elements.every(({ length }) => length === 1)
    ? stream.elements.map((line) => `${textsOf(line)[0]}\n`).join("")
    : ANY;
}

function linesOf(printed: string): Stream {
  if (printed.includes(ANY)) return several(ANY_TEXT);
  const lines = printed.split("\n").slice(0, printed === "" || printed.endsWith("\n") ? -1 : undefined);
  if (lines.some((line) => GAP_LINE.test(`${line}\n`))) return several(...lines.map(text));
  return { elements: lines.map((line) => [text(line)]), isExact: true };
}

/** What a program prints, as the lines that PowerShell makes of it. */
export const outputOf = ({ texts, taint }: Printed): Stream =>
  withTaint(texts.length > 0 ? oneOf(texts.map(linesOf)) : several(ANY_TEXT), taint);

function withEnvironment(shell: Interpreter): ProcessState {
  let { process } = shell;
  shell.get(ENVIRONMENT_PREFIX);
  shell.runtime.spend(shell.state.size / 8);
  for (const [key] of shell.state.entries()) {
    if (!key.startsWith(ENVIRONMENT_PREFIX)) continue;
    const name = key.slice(ENVIRONMENT_PREFIX.length);
    const own = shell.get(key);
    // What the call inherited is no setting of its own, so it does not count beside one that the call may have made.
    const assigned = own?.items.filter(({ kind }) => kind === "text") ?? [];
    const [first, ...others] = textsOf(assigned);
    const { taint } = readEnvironment(shell, name);
    process = withVariable(
      process,
      name,
      first === undefined ? UNSET : { ...scalar(others.reduce(joinTexts, first), "x"), taint },
    );
  }
  return process;
}

export interface ProcessOptions {
  readonly input?: Stream;
  /** It heeds the variables that the script has set. */
  readonly hasEnvironment?: boolean;
}

/** The state that a command would start in, for each folder that PowerShell could be in. */
export function processesOf(shell: Interpreter, { input, hasEnvironment }: ProcessOptions = {}): ProcessState[] {
  const inherited = hasEnvironment ? withEnvironment(shell) : shell.process;
  const process = input ? withDescriptor(inherited, "0", { input: inputText(input), taint: input.taint }) : inherited;
  return textsOf(locationOf(shell)).map((folder) => {
    const cwd = folder.includes(ANY) ? undefined : folder;
    return cwd === process.cwd ? process : movedTo(process, cwd, `Set-Location ${folder}`);
  });
}
