import { classIn } from "../policy/match/command-pattern";
import { counted } from "../util/counted";
import { printable, shorten } from "../util/printable";
import type { PromptReason, Suggestions } from "../workflows/suggest";
import type { Colors } from "./terminal";

const REASONS: Readonly<Record<PromptReason, string>> = {
  askRule: "an ask rule names them",
  doubt: "they are computed, privileged, protected, or walk over restricted files",
  unsafe: "no rule for them would be safe",
  personal: "their rules would name one person's own paths",
  rare: "their rules would save too little; see --limit and --min",
};
const WIDEST_RULE = 48;

function ruleLines({ rules }: Suggestions, colors: Colors): string[] {
  const texts = rules.map(({ surface, pattern }) => printable(`${surface} ${JSON.stringify(pattern)}`));
  const width = Math.min(Math.max(...texts.map(({ length }) => length)), WIDEST_RULE);
  const rows = rules.map(({ saves, pattern, examples: [example = ""], personal }, index) => {
    const instance =
      (pattern.endsWith("*") && pattern !== "*") || classIn(pattern) ? colors.dim(printable(shorten(example, 50))) : "";
    return `${String(saves).padStart(5)}  ${texts[index]?.padEnd(width)}  ${personal ? "(personal) " : ""}${instance}`.trimEnd();
  });
  return [colors.bold("saves  allow"), ...rows, ""];
}

/** The prompts that no rule would end, by reason. */
export const leftLines = ({ left }: Suggestions): string[] =>
  Object.entries(REASONS).flatMap(([reason, text]) => {
    const count = left[reason as PromptReason];
    return count > 0 ? `${String(count).padStart(5)} left: ${text}` : [];
  });

export function suggestionsText(result: Suggestions, colors: Colors): string {
  const { calls, prompts, saved, rules } = result;
  if (prompts === 0) return `No prompts in ${counted(calls, "call")}: there is nothing to suggest.`;
  const share = Math.floor((100 * saved) / prompts);
  const headline =
    rules.length === 0
      ? `No rule to suggest for the ${counted(prompts, "prompt")} in ${counted(calls, "call")}.`
      : `${counted(rules.length, "rule")} would save ${saved} of ${counted(prompts, "prompt")} (${share}%) in ${counted(calls, "call")}.`;
  return [...(rules.length > 0 ? ruleLines(result, colors) : []), headline, ...leftLines(result)].join("\n");
}

export function suggestionsData(
  { calls, prompts, saved, left, rules }: Suggestions,
  written: string | undefined,
): object {
  const listed = rules.map(({ surface, pattern, saves, examples, personal }) => ({
    surface,
    pattern,
    saves,
    example: examples[0],
    personal,
  }));
  return { version: 1, summary: { calls, prompts, saved, left }, rules: listed, written: written ?? null };
}
