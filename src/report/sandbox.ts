import type { Mismatch } from "../hosts/shared/sandbox/target";
import type { Rule } from "../model/policy";
import { printable } from "../util/printable";
import { remember } from "../util/remember";
import type { FileNamer } from "./lint";

const HEADINGS = { looser: "cannot enforce these rules in full", stricter: "is stricter than these rules" } as const;

/** One line for each file and surface: `path in preset:secrets: "*.env", "*.pem"`. */
function ruleLines(rules: readonly Rule[], name: FileNamer): string[] {
  const groups = new Map<string, Set<string>>();
  for (const { surface, pattern, source } of rules)
    remember(groups, `${surface} in ${name(source.file)}`, () => new Set()).add(`"${pattern}"`);
  return [...groups].map(([place, patterns]) => printable(`    ${place}: ${[...patterns].join(", ")}`));
}

/** Names every rule that the sandbox does not apply as the hook does, under the reason. */
export const mismatchesText = (title: string, mismatches: readonly Mismatch[], name: FileNamer): string =>
  Object.entries(HEADINGS)
    .flatMap(([effect, heading]) => {
      const lines = mismatches
        .filter((mismatch) => mismatch.effect === effect)
        .flatMap(({ why, rules }) => [`  ${why}:`, ...ruleLines(rules, name)]);
      return lines.length > 0 ? [`pdp: ${title} ${heading}`, ...lines] : [];
    })
    .map((line) => `${line}\n`)
    .join("");
