import type { Assignment, Command, Redirect } from "unbash";
import { DIGITS, derived, type Value, value } from "../../../model/value";
import type { Evaluation } from "../../bash/expand/evaluation";
import { assignForCommand, assignmentsOf, type ExpandedCommand } from "../../bash/run/command";
import type { Dialect } from "../../bash/run/dialect";
import type { Interpreter } from "../../bash/run/interpreter";
import { applyRedirections } from "../../bash/run/redirect";
import { textOf } from "../../bash/state";
import { storedName } from "../expand/variables";
import { expandWord, finishWord, type PendingWord, pendingWords } from "../expand/words";
import type { ZshCommand } from "../syntax/tree";
import { assignmentWord, performAssignment } from "./assignments";

const PRECOMMAND_MODIFIER = /^(?:-.*|builtin|command|exec|noglob)$/;

const isPending = (word: PendingWord | Value): word is PendingWord => !("known" in word);

function expandWords(run: Evaluation<Interpreter>, node: Command): Value[] {
  const words: (PendingWord | Value)[] = node.name ? pendingWords(run, node.name) : [];
  for (const word of node.args)
    for (const each of word.type === "Word" ? pendingWords(run, word) : [assignmentWord(run, word)]) words.push(each);
  const command = words.findIndex(({ text }) => !PRECOMMAND_MODIFIER.test(text));
  const modifiers = words.slice(0, Math.max(0, command)).map(({ text }) => text);
  const globs = !modifiers.includes("noglob") || modifiers.some((text) => run.state.functions.get(text));
  const name = words[command]?.text ?? "";
  const isForProgram = !Object.hasOwn(run.shell.dialect.builtins, name) && !run.state.functions.get(name);
  const argv: Value[] = [];
  for (const word of words)
    for (const each of isPending(word) ? finishWord(run, word, { globs, isForProgram }) : [word]) argv.push(each);
  return argv;
}

/** The command that zsh runs when a line has redirections and nothing else. */
function nullCommand({ state }: Evaluation, { redirects, isFileSubstitution }: ZshCommand): Value[] {
  if (isFileSubstitution) return [];
  const named = (variable: string, usual: string): string | undefined =>
    state.variables.get(variable) ? textOf(state, variable) : usual;
  const readsOneFile = redirects.length === 1 && redirects[0]?.operator === "<";
  const name = (readsOneFile && named("READNULLCMD", "more")) || named("NULLCMD", "cat");
  return name ? [value(name)] : [];
}

/** Before a program, zsh assigns in the child process, so that what the value's expansion sets may not last. */
function performForCommand(run: Evaluation, name: string, assignment: Assignment): void {
  const before = run.state.variables;
  performAssignment(run, assignment);
  const { variables } = run.state;
  if (
    !variables.everyDifference(before, (_now, _before, other) => other === name) &&
    run.choose([true, false]) === false
  )
    run.state = { ...run.state, variables: before.with(name, variables.get(name)) };
}

/** Expands a simple command in zsh's order: its words, then its redirections, then its assignments. */
export function expandCommand(run: Evaluation<Interpreter>, node: Command): ExpandedCommand {
  const assignments = assignmentsOf(node);
  const words = expandWords(run, node);
  const isNull = words.length === 0 && assignments.length === 0 && node.redirects.length > 0;
  const argv = isNull ? nullCommand(run, node) : words;
  run.shell.runtime.spend(argv.length / 4);
  const redirections = applyRedirections(run, node.redirects, words[0]?.text);
  if (argv.length === 0) {
    for (const assignment of assignments) performAssignment(run, assignment);
    return { argv, redirections, replaced: [] };
  }
  const replaced = assignments.map((assignment) => {
    const name = storedName(assignment.name);
    return assignForCommand(run, name, () => performForCommand(run, name, assignment));
  });
  return { argv, redirections, replaced };
}

/** With MULTIOS, a word that expands to several names opens them all. */
export function redirectionTargets(
  run: Evaluation,
  { operator, target }: Redirect,
): ReturnType<Dialect["redirectionTargets"]> {
  const words = target ? run.conditionally(() => expandWord(run, target)) : [];
  const targets = words.map((word) => {
    if (!operator.endsWith("&")) return word;
    // `p` is the coprocess. Zsh does not move descriptors as bash does with `3-`, which is a file's name here.
    return word.text === "p"
      ? derived(word, DIGITS)
      : /^\d+-$/.test(word.text)
        ? derived(word, `./${word.text}`)
        : word;
  });
  return { targets, mayFail: words.length !== 1 };
}
