import type { Policy, Rule } from "../../model/policy";
import type { Suggestion } from "../../model/verdict";
import { expandHome, nameOf } from "../../paths/spelling";
import { compose, withRules } from "../../policy/load/compose";
import { mayOverlap } from "../../policy/load/edit";
import { fixedWords } from "../../policy/match/pattern-syntax";
import { hasWildcard, isCatchAll, matches } from "../../policy/match/wildcard";
import { remember } from "../../util/remember";
import { readWords } from "../powers";

/** The home folder and project root of a recorded call. */
export interface Place {
  readonly home: string;
  readonly root: string;
}

/** A restriction on a command holds for options in any order, so only a different subcommand sets the two apart. */
function commandsOverlap(pattern: string, { pattern: restriction, action }: Rule): boolean {
  const words = fixedWords(pattern);
  const [program = "", ...rest] = restriction.trim().split(/ +/);
  // An ask such as `*gradle* publish*` is about that program, though its stars could reach into any line.
  const namesProgram = action === "ask" && rest.length > 0 && /^\*[\w.]+\*?$/.test(program);
  if (!namesProgram && mayOverlap(pattern, restriction)) return true;
  if (!matches(program, nameOf(words[0] ?? ""))) return false;
  const end = rest.findIndex((word) => word.startsWith("-") || hasWildcard(word));
  const subcommands = rest.slice(0, end < 0 ? undefined : end);
  const mainNames = readWords(words).arguments.operands.map(({ text }) => text);
  return [words.slice(1), mainNames].some((own) => subcommands.every((word, index) => (own[index] ?? word) === word));
}

function textsOverlap(pattern: string, restriction: string, { home, root }: Place): boolean {
  const spellings = (text: string): string[] => {
    const whole = expandHome(text, home).replace(/^\.\//, "");
    return (/^[/*]/.test(whole) ? [whole] : [whole, `${root}/${whole}`]).map((one) => one.toLowerCase());
  };
  return spellings(pattern).some((own) => spellings(restriction).some((other) => mayOverlap(own, other)));
}

/** Tells whether a new allow could override a written deny or ask, for any call and any agent. */
export class Restrictions {
  private readonly bySurface = new Map<string, readonly Rule[]>();

  constructor(private readonly policy: Policy) {}

  areOverriddenBy({ surface, pattern }: Suggestion, place: Place): boolean {
    return this.on(surface).some((rule) => {
      if (isCatchAll(rule.pattern)) return true;
      // An exact command was seen to meet no rule but the catch-all.
      if (surface === "bash") return hasWildcard(pattern) && commandsOverlap(pattern, rule);
      return textsOverlap(pattern, rule.pattern, place);
    });
  }

  /** The restrictions that would come before a new rule. A catch-all that asks is what new rules are for. */
  private on(surface: string): readonly Rule[] {
    return remember(this.bySurface, surface, () => {
      const marker = { surface, pattern: "\0" };
      const rules = withRules(this.policy, [marker]).layers.flatMap((layer) => {
        const agents = [undefined, ...layer.files.flatMap((file) => [...file.agents.keys()])];
        return agents.flatMap((agent) => {
          const all = compose(layer, agent).rulesFor(surface);
          const lastCatchAll = all.findLastIndex((rule) => isCatchAll(rule.pattern));
          const added = all.findIndex((rule) => rule.pattern === marker.pattern);
          return all.filter((_, place) => place >= lastCatchAll && place < added);
        });
      });
      return [...new Set(rules)].filter(
        ({ action, pattern }) => action === "deny" || (action === "ask" && !isCatchAll(pattern)),
      );
    });
  }
}
