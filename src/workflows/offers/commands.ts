import { type CommandClass, isWorseClass } from "../../model/classes";
import type { RunEffect } from "../../model/effect";
import { value } from "../../model/value";
import { classOfTaskName } from "../../programs/tasks/names";
import { capabilityOf, readWords } from "../capabilities";
import { type Candidates, exactly, isFitToKeep } from "./patterns";

const MOST_LEADING_WORDS = 5;
/** A subcommand, a task's name or the like, as opposed to a file, a number or free text. */
const NAME = /^[a-z][a-z\d]*(?:[-_:][a-z\d]+)*$/;
/** A word that is no code and no prose. */
const SIMPLE_WORD = /^[\w@./:,+=~-]+$/;

/** Harm that deserves a fresh look every time, so that no lasting rule is offered for it. */
export const alwaysNeedsApproval = (name: CommandClass): boolean => isWorseClass(name, "publish");

/** For a program that pdp does not know, its name and its verb, unless the verb says that it does lasting harm. */
function unlistedWords([program = "", verb = ""]: readonly string[]): string[] | undefined {
  if (!NAME.test(verb)) return [program];
  return alwaysNeedsApproval(classOfTaskName(value(verb)).class) ? undefined : [program, verb];
}

/** The fewest words that settle which code runs: `python3 tools/gen.py`, `npx cowsay`, but never `python3 -c`. */
function wordsThatNameTheCode(words: readonly string[], name: CommandClass): string[] | undefined {
  for (let length = 2; length <= Math.min(words.length, MOST_LEADING_WORDS); length++) {
    const prefix = words.slice(0, length);
    const last = prefix.at(-1) ?? "";
    if (!SIMPLE_WORD.test(last)) return undefined;
    if (last.startsWith("-") || capabilityOf(prefix) !== undefined) continue;
    const { consequences, uses } = readWords(prefix);
    if (uses.some((use) => use.kind === "code")) return undefined;
    if (consequences.some((one) => one.class === name)) return prefix;
  }
  return undefined;
}

/** The program and the subcommands that say which service or which part of it is meant: `git push`, `gh pr`. */
function wordsThatNameTheArea(program: string, run: RunEffect, name: CommandClass): string[] {
  const { operands, subcommandCount } = run.arguments;
  const subcommands = operands.slice(0, subcommandCount).map(({ text }) => text);
  const firstOperand = [operands[subcommandCount]?.text ?? ""].filter((word) => NAME.test(word));
  if (isWorseClass(name, "system")) return [program, ...subcommands, ...(name === "publish" ? firstOperand : [])];
  if (subcommands.length > 0) return [program, ...subcommands.slice(0, Math.max(1, subcommands.length - 1))];
  return isWorseClass(name, "install") ? [program, ...firstOperand] : [program];
}

/** What else the call shows about a command. */
export interface CommandCircumstances {
  /** It runs another command, as `npx` runs its tool. */
  readonly launches: boolean;
  /** The policy stops hosts that it does not know, so allowing a kind of request admits no new host. */
  readonly limitsHosts: boolean;
}

function leadingWords(
  run: RunEffect,
  name: CommandClass,
  { launches, limitsHosts }: CommandCircumstances,
): string[] | undefined {
  const words = run.argv.map(({ text }) => text);
  const [program = ""] = words;
  // A plain spelling that starts otherwise has a variable before it that changes which code runs.
  if (!`${run.plain} `.startsWith(`${program} `)) return undefined;
  if (run.role === "unlisted") return words.some((word) => /[\n;(]/.test(word)) ? undefined : unlistedWords(words);
  if (name === "execute" || (name === "install" && launches))
    return wordsThatNameTheCode(
      readWords(words).plain.map(({ text }) => text),
      name,
    );
  // With no operand it installs what the project's manifest lists. Any other package is offered only by its name.
  if (name === "install")
    return run.arguments.operands.length === run.arguments.subcommandCount ? [program] : undefined;
  return name === "request" && !limitsHosts ? undefined : wordsThatNameTheArea(program, run, name);
}

/** The rule for a command's class under its leading words, or else the command exactly as it is. */
export function commandCandidates(
  run: RunEffect,
  name: CommandClass | undefined,
  circumstances: CommandCircumstances,
): Candidates {
  const exact = exactly(run.plain);
  const isHarmful = run.consequences.some((one) => !one.uncertain && alwaysNeedsApproval(one.class));
  if (isHarmful || !name || alwaysNeedsApproval(name) || run.role === "privileged")
    return { lasting: [], session: exact };
  const leading = leadingWords(run, name, circumstances);
  const byClass = leading?.every((word) => SIMPLE_WORD.test(word) && isFitToKeep(word))
    ? [`${leading.join(" ")} @${name}`]
    : [];
  // Spelled out, a command that runs unknown code could stand for other code tomorrow: `python3` reads it from a pipe.
  const canKeepExact =
    name !== "execute" && isFitToKeep(run.plain) && run.argv.every(({ text }) => SIMPLE_WORD.test(text));
  const readsCodeFromInput = name === "execute" && (run.argv.length === 1 || run.argv.some(({ text }) => text === "-"));
  return {
    lasting: [...byClass, ...(canKeepExact ? exact : [])],
    session: [...byClass, ...(readsCodeFromInput ? [] : exact)],
  };
}
