import type { Command, Redirect } from "unbash";
import { ANY, type Value } from "../../../model/value";
import type { Evaluation } from "../expand/evaluation";
import { expandWord, wordsOfSource } from "../expand/expand";
import { expandPrompt } from "../expand/rewrite";
import { resolveNameref } from "../expand/variables";
import { hasOption, textOf, withOption } from "../state";
import { assignmentWords, performAssignment } from "./assignment";
import { assignForCommand, assignmentsOf, type ExpandedCommand } from "./command";
import type { Dialect } from "./dialect";
import type { Interpreter } from "./interpreter";
import { applyRedirections } from "./redirect";

/** With `set -x`, bash expands `PS4` before each command. */
function trace(run: Evaluation): void {
  if (!hasOption(run.state, "xtrace") || !run.state.variables.get("PS4")) return;
  run.state = withOption(run.state, "xtrace", false);
  expandPrompt(run, textOf(run.state, "PS4") ?? "");
  run.state = withOption(run.state, "xtrace", true);
}

/** Expands a simple command in bash's order: its words, then its redirections, then its assignments. */
export function expandCommand(run: Evaluation<Interpreter>, node: Command): ExpandedCommand {
  const argv: Value[] = node.name ? expandWord(run, node.name) : [];
  for (const word of node.args) {
    for (const each of word.type === "Word" ? expandWord(run, word) : assignmentWords(run, word)) argv.push(each);
  }
  run.shell.runtime.spend(argv.length / 4);
  // The parser takes `{name[subscript]}>file` for a word, though bash evaluates the subscript.
  if (node.redirects.length > 0 && /^\{\w+\[.*\]\}$/s.test(node.name?.text ?? "")) {
    run.shell.unresolved("meets a redirection that pdp does not know", node.name?.text);
  }

  if (argv.length === 0) {
    for (const assignment of assignmentsOf(node)) performAssignment(run, assignment);
    trace(run);
    return { argv, redirections: applyRedirections(run, node.redirects), replaced: [] };
  }
  const redirections = applyRedirections(run, node.redirects, argv[0]?.text);
  const replaced = assignmentsOf(node).map((assignment) => {
    const name = resolveNameref(run, { name: assignment.name })?.name ?? assignment.name;
    return assignForCommand(run, name, () => performAssignment(run, assignment));
  });
  trace(run);
  return { argv, redirections, replaced };
}

/** Bash expands the file name after `>&` twice, substitutions and all. */
function expandedAgain(run: Evaluation, { text }: Value): Value[] {
  if (text.includes(ANY) && run.shell.hasComputedText) run.shell.unresolved("expands computed text after >&");
  return /[$`'"\\~*?[{]/.test(text) ? wordsOfSource(run, text) : [];
}

export function redirectionTargets(
  run: Evaluation,
  { operator, target }: Redirect,
): ReturnType<Dialect["redirectionTargets"]> {
  const words = target ? run.conditionally(() => expandWord(run, target)) : [];
  const targets = operator === ">&" ? words.flatMap((word) => [word, ...expandedAgain(run, word)]) : words;
  // Bash refuses anything but one word. Other shells open them all.
  return { targets, mayFail: words.length !== 1 };
}
