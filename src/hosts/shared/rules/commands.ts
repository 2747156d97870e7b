import { fixedWords, operatorsIn } from "../../../policy/match/pattern-syntax";
import { catchAllRule, type Draft, type DraftRule, EDITING_TOOLS, type NativeRule, rulesOn } from "./draft";
import type { RuleSource } from "./importer";

type CommandRule = Omit<DraftRule, "surface"> & { readonly native: NativeRule };

/** A pattern over a whole command line, as a rule on the commands or files in it. */
export function commandRules(draft: Draft, rule: CommandRule): DraftRule[] {
  const operator = operatorsIn(rule.pattern).at(-1);
  if (!operator) return [{ ...rule, surface: "bash" }];
  const { text, kind, before, after } = operator;
  const isFile = kind === "redirection" && !text.endsWith("&") && /[^*\s]/.test(after) && after !== "/dev/null";
  const parts = kind === "chain" ? [after, before] : [before];
  const command = parts.find((part) => /[^*\s]/.test(part)) ?? "*";
  const pattern = isFile ? after : command.replace(/^\* +/, "*");
  const surface = !isFile ? "bash" : text.includes("<") ? "path_read" : "path_write";
  const why = `pdp judges each command and file of a line by itself, so no pattern sees "${text}"`;
  if (!draft.widenOrDrop(rule.action, rule.native, why, `it now holds for ${surface} "${pattern}"`)) return [];
  const wider = { ...rule, pattern, widened: true };
  return isFile ? [{ ...wider, surface }] : commandRules(draft, wider);
}

/**
 * For tools that ask before an allowed command writes through `>`. pdp sees only that a file is written, so writes
 * ask unless editing that file is allowed. That would undo an allow for `mkdir` or `cp`, so then it is left out.
 */
export function guardRedirections(draft: Draft, { writesItsArguments }: RuleSource): void {
  const allowsCommand = ({ surface, action }: DraftRule): boolean => surface === "bash" && action === "allow";
  const edits = draft.rules.filter(({ surface }) => EDITING_TOOLS.includes(surface));
  const allowsAll = ({ pattern, action }: DraftRule): boolean => pattern === "*" && action === "allow";
  if (!draft.allRules.some(allowsCommand) || edits.some(allowsAll)) return;
  const writer = draft.rules
    .filter(allowsCommand)
    .find(({ pattern }) => pattern === "*" || writesItsArguments(fixedWords(pattern)));
  if (writer) {
    draft.report(
      "note",
      writer.native,
      "this lets commands write in the project, so any allowed one may write through >",
    );
    return;
  }
  draft.rules.unshift(
    catchAllRule("path_write", "ask", "so that an allowed command cannot write through > unasked"),
    ...rulesOn(["path_write"], ["/dev/null", "/dev/std*"], { action: "allow" }),
    { surface: "path_write", pattern: "*/", action: "allow", comment: "folders that commands run in" },
    ...edits.filter(({ pattern }) => pattern !== "*").map((rule) => ({ ...rule, surface: "path_write" })),
  );
  draft.report("narrowed", undefined, "an allowed command asks when it names a file to write, not only when it uses >");
}
