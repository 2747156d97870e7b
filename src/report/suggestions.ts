import { classIn } from "../policy/match/command-pattern";
import { counted } from "../util/counted";
import { printable, shorten } from "../util/printable";
import type { Reason, Suggestions } from "../workflows/suggest";
import type { Colors } from "./terminal";

const REASONS: Readonly<Record<Reason, string>> = {
  askRule: "an ask rule names them",
  doubt: "they are computed, privileged, protected, or walk over restricted files",
  unsafe: "no rule for them would be safe",
  rare: "their rules would save too little; see --limit and --min",
};
const WIDEST_RULE = 48;

function ruleLines({ rules }: Suggestions, colors: Colors): string[] {
  const texts = rules.map(({ surface, pattern }) => printable(`${surface} ${JSON.stringify(pattern)}`));
  const width = Math.min(Math.max(...texts.map(({ length }) => length)), WIDEST_RULE);
  const rows = rules.map(({ saves, pattern, example }, index) => {
    const instance =
      (pattern.endsWith("*") && pattern !== "*") || classIn(pattern) ? colors.dim(printable(shorten(example, 50))) : "";
    return `${String(saves).padStart(5)}  ${texts[index]?.padEnd(width)}  ${instance}`.trimEnd();
  });
  return [colors.bold("saves  allow"), ...rows, ""];
}

export function suggestionsText(result: Suggestions, colors: Colors): string {
  const { calls, prompts, saved, rules, left } = result;
  if (prompts === 0) return `No prompts in ${counted(calls, "call")}: there is nothing to suggest.`;
  const share = Math.floor((100 * saved) / prompts);
  const headline =
    rules.length === 0
      ? `No rule to suggest for the ${counted(prompts, "prompt")} in ${counted(calls, "call")}.`
      : `${counted(rules.length, "rule")} would save ${saved} of ${counted(prompts, "prompt")} (${share}%) in ${counted(calls, "call")}.`;
  const staying = Object.entries(REASONS).flatMap(([reason, text]) => {
    const count = left[reason as Reason];
    return count > 0 ? `${String(count).padStart(5)} left: ${text}` : [];
  });
  return [...(rules.length > 0 ? ruleLines(result, colors) : []), headline, ...staying].join("\n");
}

export function suggestionsData(
  { calls, prompts, saved, left, rules }: Suggestions,
  written: string | undefined,
): object {
  return { version: 1, summary: { calls, prompts, saved, left }, rules, written: written ?? null };
}
