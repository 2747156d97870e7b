import { decide } from "../engine";
import type { Effect, RunEffect } from "../model/effect";
import { virtualWorld } from "../paths/virtual-world";
import { policyOf } from "../policy/load/compose";
import { PLAIN_WORDS } from "../policy/match/pattern-syntax";

const world = virtualWorld({ home: "/home/dev" });
const NO_RULES = policyOf([]);

/** What the engine makes of a made-up command, which is how these workflows learn what a pattern stands for. */
export const sampleEffects = (command: string | readonly string[]): readonly Effect[] =>
  decide({ tool: "bash", input: { command }, cwd: "/home/dev/app" }, NO_RULES, world).effects;

export const sampleRun = (command: string | readonly string[]): RunEffect | undefined =>
  sampleEffects(command).find((effect): effect is RunEffect => effect.kind === "run" && !effect.outer);

const FILLER = "_any_";

/** The pattern as allows must spell it, when it has words that the plain spelling leaves out, such as `git -C dir`. */
export function withoutHarmlessWords(pattern: string): string | undefined {
  if (!PLAIN_WORDS.test(pattern) || !/^\w+=|^\S+ -/.test(pattern)) return undefined;
  const sample = pattern.replace(/\*+/g, FILLER);
  const plain = sampleRun(sample)?.plain;
  const isShorter = plain !== undefined && plain.split(" ").length < sample.split(" ").length;
  return isShorter ? plain.replaceAll(FILLER, "*") : undefined;
}

const ARGUMENTS = ["first-argument", "second-argument"];

/** How the command uses further arguments as files. */
export function accessToArguments(words: readonly string[]): "read" | "write" | undefined {
  if (words.length === 0) return undefined;
  const files = sampleEffects([...words, ...ARGUMENTS]).flatMap((effect) =>
    effect.kind === "file" && !effect.guess && ARGUMENTS.includes(effect.path.literal) ? effect.access : [],
  );
  return files.includes("write") ? "write" : files[0];
}

export const writesItsArguments = (words: readonly string[]): boolean => accessToArguments(words) === "write";
