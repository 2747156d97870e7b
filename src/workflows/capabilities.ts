import type { CommandAnalysis, CommandContext, Use } from "../model/use";
import { UNKNOWN, value } from "../model/value";
import { readCommand } from "../programs";
import type { ProgramTable } from "../programs/row";
import { BUILT_IN_PROGRAMS } from "../programs/table";

/**
 * What a command can be made to do by adding arguments.
 * - `interpreter`: run code that pdp does not judge, given inline, in a file, as a package or on another machine.
 * - `wrapper`: run another command, which is judged by itself.
 */
export type Capability = "privileged" | "interpreter" | "wrapper";

const EMPTY_CONTEXT: CommandContext = {
  stdin: value(""),
  captured: false,
  piped: false,
  cwd: UNKNOWN,
  home: "/home/dev",
  temp: "/tmp",
  exists: () => false,
  namesIn: () => [],
  variable: () => undefined,
  resolved: () => UNKNOWN,
  repository: () => UNKNOWN,
  possibleTexts: () => [UNKNOWN],
  nameFrom: () => UNKNOWN,
};

const MOST_WORDS = 6;
const PAYLOAD = "payload";
/** What may stand before the thing to run: nothing, or an operand such as a host or a duration. */
const OPERANDS = [[], ["1"]];
const CODE_OPTIONS = [["-c"], ["-e"], ["-r"], ["eval"]];
/** The shell runs these itself, so the program table has no rows for them. */
const BUILT_IN = new Map<string, Capability>([
  ["eval", "wrapper"],
  ["source", "interpreter"],
  [".", "interpreter"],
]);

export const readWords = (words: readonly string[], programs: ProgramTable = BUILT_IN_PROGRAMS): CommandAnalysis =>
  readCommand(words.map(value), EMPTY_CONTEXT, programs);

function capabilityIn(use: Use, words: number): Capability | undefined {
  if (use.kind === "code") return use.code.text === PAYLOAD ? "interpreter" : undefined;
  if (use.kind === "scriptFile") return use.path.text === PAYLOAD ? "interpreter" : undefined;
  if (use.kind !== "command" && use.kind !== "script") return undefined;
  const inner = use.kind === "command" ? use.argv.map(({ text }) => text) : [use.code.text];
  // The arguments go on to a named command, as in `npx tsx`, which may be an interpreter in its turn.
  const named = inner.length > 1 && inner.at(-1) === PAYLOAD ? inner.slice(0, -1) : [];
  if (named.length > 0 && named.length < words)
    return capabilityOf(named) === "interpreter" ? "interpreter" : undefined;
  if (inner[0] !== PAYLOAD) return undefined;
  return use.remote || use.covered ? "interpreter" : "wrapper";
}

/** Asks the program table, by trying the usual ways to hand a program something to run. */
export function capabilityOf(words: readonly string[]): Capability | undefined {
  if (words.length === 0 || words.length > MOST_WORDS) return undefined;
  if (words.length === 1 && BUILT_IN.has(words.join())) return BUILT_IN.get(words.join());
  const capabilitiesAfter = (way: readonly string[]): Capability[] => {
    const { uses, role } = readWords([...words, ...way, PAYLOAD]);
    return uses
      .flatMap((use) => capabilityIn(use, words.length) ?? [])
      .map((capability) => (role === "privileged" ? role : capability));
  };
  // A subcommand or a long option, as in `node --test`, has chosen what the program does.
  const isOpen = words.slice(1).every((word) => /^-\w+$/.test(word));
  const throughOptions = isOpen
    ? CODE_OPTIONS.flatMap(capabilitiesAfter).filter((capability) => capability !== "wrapper")
    : [];
  return [...OPERANDS.flatMap(capabilitiesAfter), ...throughOptions][0];
}
