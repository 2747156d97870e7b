import type { Policy, Rule } from "../../model/policy";
import type { Suggestion } from "../../model/verdict";
import { expandHome, nameOf } from "../../paths/spelling";
import { compose } from "../../policy/load/compose";
import { mayOverlap } from "../../policy/load/edit";
import { classIn, isBareClass, parseCommandPattern } from "../../policy/match/command-pattern";
import { firstWord, fromFileOn } from "../../policy/match/command-rule";
import { fixedWords, sampleOf } from "../../policy/match/pattern-syntax";
import { fromLastCatchAll, hasWildcard, isCatchAll, matches } from "../../policy/match/wildcard";
import { otherNamesOf } from "../../programs/respellings";
import { isInterpreter } from "../../programs/script-files";
import { readWords } from "../capabilities";
import { alwaysNeedsApproval } from "./commands";

/** The folders that `~` and a relative path stand for. */
export interface PatternBase {
  readonly home: string;
  readonly root: string;
}

/** A restriction on a command holds for options in any order, so only a different subcommand sets the two apart. */
function wordsOverlap(pattern: string, restriction: string): boolean {
  const words = fixedWords(pattern);
  const [program = "", ...rest] = restriction.trim().split(/ +/);
  if (mayOverlap(pattern, restriction)) return true;
  const name = nameOf(words[0] ?? "");
  if (![name, ...otherNamesOf(name)].some((each) => matches(program, each))) return false;
  const end = rest.findIndex((word) => word.startsWith("-") || hasWildcard(word));
  const subcommands = rest.slice(0, end < 0 ? undefined : end);
  const { arguments: given, otherOperands = [] } = readWords(words);
  const spellings = [given.operands, ...otherOperands].map((operands) => operands.map(({ text }) => text));
  return [words.slice(1), ...spellings].some((own) =>
    subcommands.every((word, index) => (own[index] ?? word) === word),
  );
}

/** A restriction on a file holds under each of its paths, and for an interpreter that is given it. */
function filesOverlap(pattern: string, restriction: string): boolean {
  const [offered, held] = [fromFileOn(pattern), fromFileOn(restriction)];
  if (held === undefined) return false;
  if (offered === undefined) return isInterpreter(firstWord(pattern));
  const withoutFolder = (words: string): string => words.replace(/^\S*\//, "");
  return wordsOverlap(withoutFolder(offered), withoutFolder(held));
}

function commandsOverlap(pattern: string, restriction: Rule): boolean {
  const [offered, held] = [parseCommandPattern(pattern), parseCommandPattern(restriction.pattern)];
  if (held.class && held.class !== offered.class) return false;
  // What is restricted there has a worse class too, for which the restriction goes on holding.
  const { consequences } = readWords(sampleOf(held.words).split(" "));
  if (consequences.some((one) => !one.uncertain && alwaysNeedsApproval(one.class))) return false;
  return wordsOverlap(offered.words, held.words) || filesOverlap(offered.words, held.words);
}

function textsOverlap(pattern: string, restriction: string, { home, root }: PatternBase): boolean {
  const spellings = (text: string): string[] => {
    const whole = expandHome(text, home).replace(/^\.\//, "");
    return (/^[/*]/.test(whole) ? [whole] : [whole, `${root}/${whole}`]).map((one) => one.toLowerCase());
  };
  return spellings(pattern).some((own) => spellings(restriction).some((other) => mayOverlap(own, other)));
}

/** An ask that stands for "everything not yet allowed", which is what new rules are for. */
export const isGeneralAsk = ({ action, pattern }: Rule): boolean =>
  action === "ask" && (isCatchAll(pattern) || isBareClass(pattern));

/** The denies and the deliberate asks on a surface, for any agent. */
function restrictionsOn(surface: string, policy: Policy): Rule[] {
  return policy.layers
    .filter(({ holds }) => holds === "all")
    .flatMap((layer) =>
      [undefined, ...layer.files.flatMap((file) => [...file.agents.keys()])].flatMap((agent) =>
        fromLastCatchAll(compose(layer, agent).rulesFor(surface)),
      ),
    )
    .filter((rule) => rule.action !== "allow" && !isGeneralAsk(rule));
}

/** Whether an allow that is wider than the call could lift a written deny or ask, for some other call. */
export function mayLiftRestriction({ surface, pattern }: Suggestion, policy: Policy, base: PatternBase): boolean {
  if (!hasWildcard(pattern) && !classIn(pattern)) return false;
  return restrictionsOn(surface, policy).some((rule) => {
    if (isCatchAll(rule.pattern)) return true;
    return surface === "bash" ? commandsOverlap(pattern, rule) : textsOverlap(pattern, rule.pattern, base);
  });
}
