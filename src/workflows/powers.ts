import type { Reading, Surroundings, Use } from "../model/use";
import { UNKNOWN, value } from "../model/value";
import { ROWS, readCommand } from "../programs";
import type { Row } from "../programs/row";

/**
 * What a command can be made to do by adding arguments.
 * - `interpreter`: run code that pdp does not judge, given inline, in a file, as a package or on another machine.
 * - `wrapper`: run another command, which is judged by itself.
 */
export type Power = "privileged" | "interpreter" | "wrapper";

const NOWHERE: Surroundings = {
  stdin: value(""),
  cwd: UNKNOWN,
  home: "/home/dev",
  temp: "/tmp",
  repository: () => UNKNOWN,
  nameFrom: () => UNKNOWN,
};

const PAYLOAD = "payload";
const WAYS_IN = [[], ["-c"], ["-e"], ["-r"], ["1"]];
/** The shell runs these itself, so the program table has no rows for them. */
const BUILT_IN = new Map<string, Power>([
  ["eval", "wrapper"],
  ["source", "interpreter"],
  [".", "interpreter"],
]);

export const readWords = (words: readonly string[]): Reading => readCommand(words.map(value), NOWHERE);

function powerIn(use: Use): Power | undefined {
  if (use.kind === "code") return use.code.text === PAYLOAD ? "interpreter" : undefined;
  if (use.kind === "scriptFile") return use.path.text === PAYLOAD ? "interpreter" : undefined;
  if (use.kind !== "command" && use.kind !== "script") return undefined;
  if ((use.kind === "command" ? use.argv[0] : use.code)?.text !== PAYLOAD) return undefined;
  return use.remote || ("covered" in use && use.covered) ? "interpreter" : "wrapper";
}

/** Asks the program table, by trying the usual ways to hand a program something to run. */
export function powerOf(words: readonly string[]): Power | undefined {
  if (words.length === 0) return undefined;
  if (words.length === 1 && BUILT_IN.has(words.join())) return BUILT_IN.get(words.join());
  for (const way of WAYS_IN) {
    const { uses, role } = readWords([...words, ...way, PAYLOAD]);
    const [power] = uses.flatMap((use) => powerIn(use) ?? []);
    if (power) return role === "privileged" ? role : power;
  }
  return undefined;
}

/** Whether the table knows of subcommands below these words. */
export function hasSubcommands(words: readonly string[]): boolean {
  let rows: readonly Row[] | undefined = ROWS;
  for (const word of words) rows = rows?.find(({ names }) => names.includes(word))?.commands;
  return rows !== undefined;
}
