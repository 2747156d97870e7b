// Follows the values of inherited variables through a command, to tell which would be shown, stored or sent.
import type { Interpreter } from "../languages/bash/run/interpreter";
import { descriptorIn } from "../languages/bash/run/redirect";
import { hasOption, type State, taintOfVariable } from "../languages/bash/state";
import type { RunEffect } from "../model/effect";
import { joinTaints, type Taint, taintOfAll, variablesIn, WHOLE_ENVIRONMENT } from "../model/taint";
import type { CommandAnalysis, Use } from "../model/use";
import { ANY, type Value, value } from "../model/value";
import { credentialsOf, readsCredentialFromStdin } from "../programs/credentials";
import type { EffectCollector } from "./collector";

/** The words that a use hands on to another command, which is followed in its turn. */
function wordsHandedOn(use: Use): readonly Value[] {
  if (use.kind === "command") return [...use.argv, ...(use.environment?.values() ?? [])];
  if (use.kind === "script") return [...(use.args ?? []), ...(use.environment?.values() ?? [])];
  return use.kind === "scriptFile" ? use.args : [];
}

/** What `printenv NAME` and the like print. */
const shownBy = (uses: readonly Use[], state: State): Taint | undefined =>
  uses.reduce<Taint | undefined>((all, use) => {
    if (use.kind !== "variable") return all;
    const { text, known } = use.name;
    return joinTaints(all, known ? taintOfVariable(state, text) : text === ANY ? WHOLE_ENVIRONMENT : [text]);
  }, undefined);

/** Its input can go nowhere but to its output. */
const isFilter = ({ consequences, uses }: CommandAnalysis): boolean =>
  consequences.every((consequence) => consequence.class === "inspect") &&
  uses.every((use) => use.kind === "variable" || (use.kind === "file" && use.access === "read"));

export class VariableFlow {
  constructor(
    private readonly collector: EffectCollector,
    private readonly shell: Interpreter,
  ) {}

  /** A program may put any of its words in an error message, so only credentials count as unseen. */
  followProgram(run: RunEffect, analysis: CommandAnalysis, state: State): void {
    const { uses, role, prints } = analysis;
    this.print(shownBy(uses, state), run, state);
    if (run.argv.some(({ taint }) => taint)) {
      // The parts of one word share its list, so the list tells which word a part was cut from.
      const unseen = [...credentialsOf(run.argv, analysis), ...uses.flatMap(wordsHandedOn)].map(({ taint }) => taint);
      const seen = hasOption(state, "xtrace") ? run.argv : run.argv.filter(({ taint }) => !unseen.includes(taint));
      this.expose(taintOfAll(seen), run);
    }
    // `cat <(echo "$TOKEN")` reads another descriptor than its standard input.
    let input = state.descriptors.get("0")?.taint;
    for (const { text } of run.argv) {
      const opened = descriptorIn(text);
      if (opened) input = joinTaints(input, state.descriptors.get(opened.number)?.taint);
    }
    if (!input || (role === "wrapper" && !uses.some(hasOwnInput)) || readsCredentialFromStdin(analysis)) return;
    if (!isFilter(analysis)) this.expose(input, run);
    // A count or a checksum shows nothing of the input.
    else if (!prints || prints.text.includes(ANY)) this.print(input, run, state);
  }

  /** `words` says what the builtin does with its words. */
  followBuiltin(run: RunEffect, words: "prints" | "keeps" | "reports", uses: readonly Use[], state: State): void {
    const taint = taintOfAll(run.argv);
    this.print(shownBy(uses, state), run, state);
    if (words === "reports" || hasOption(state, "xtrace")) this.expose(taint, run);
    else if (words === "prints") this.print(taint, run, state);
  }

  private print(taint: Taint | undefined, run: RunEffect, state: State): void {
    if (!taint) return;
    const output = state.descriptors.get("1");
    if (output?.captured && output.path === undefined) this.shell.notePrinted(taint);
    else if (!output?.discards) this.expose(taint, run);
  }

  private expose(taint: Taint | undefined, run: RunEffect): void {
    for (const name of variablesIn(taint)) this.collector.addVariable(value(name), run.program, run);
  }
}

/** The wrapper reads the input itself, as `xargs` does, rather than leave it to its command. */
const hasOwnInput = (use: Use): boolean => (use.kind === "command" || use.kind === "script") && use.stdin !== undefined;
