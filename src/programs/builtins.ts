import type { CommandClass, Consequence } from "../model/classes";
import type { Value } from "../model/value";

/** The shell's own commands only look, or change the shell itself, apart from these. */
const BUILTIN_CLASSES: ReadonlyMap<string, CommandClass> = new Map([
  ["source", "execute"],
  [".", "execute"],
  ["enable", "execute"],
  ["fc", "execute"],
  ["kill", "system"],
  ["suspend", "system"],
]);

/** The classes of a shell builtin, which the interpreter runs without a row of the table. */
export function builtinConsequences([name, first]: readonly Value[]): Consequence[] {
  const sendsNoSignal = name?.text === "kill" && /^-[0lL]$/.test(first?.text ?? "");
  return [{ class: sendsNoSignal ? "inspect" : (BUILTIN_CLASSES.get(name?.text ?? "") ?? "inspect") }];
}
