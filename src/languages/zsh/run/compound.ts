import type { CompoundList } from "unbash";
import { runCompound as runSharedCompound } from "../../bash/run/compound";
import type { Dialect } from "../../bash/run/dialect";
import type { Interpreter } from "../../bash/run/interpreter";
import { runFor } from "../../bash/run/loops";
import { after, forEach, type Outcomes } from "../../bash/run/outcomes";
import type { State } from "../../bash/state";
import { forgetMatches } from "../expand/variables";
import type { ZshBraceGroup, ZshFor } from "../syntax/tree";

/** Zsh calls functions with these names by itself. */
const HOOK_FUNCTION = /^(?:TRAP[A-Z0-9]+|chpwd|zshexit|command_not_found_handler|zsh_directory_name)$/;

/** The `always` block runs however the first block ended, and may cancel its error. */
function runAlways(shell: Interpreter, body: CompoundList, always: CompoundList, state: State): Outcomes {
  const ends = shell.runList(body.commands, state);
  shell.chargeForMerging(ends);
  return forEach(ends, (tried) =>
    shell.runList(always.commands, tried.state).flatMap((outcome) => {
      const resumed = { state: outcome.state, status: "either" } as const;
      if (outcome.jump) return outcome;
      return tried.jump ? [resumed, { ...tried, state: outcome.state }] : resumed;
    }),
  );
}

export const runCompound: Dialect["runCompound"] = (shell, node, state) => {
  if (node.type === "For") return runFor(shell, node, state, (node as ZshFor).names);
  if (node.type === "BraceGroup") {
    const { always } = node as ZshBraceGroup;
    if (always) return runAlways(shell, node.body, always, state);
  }
  if (node.type === "Function") {
    const name = node.name.value;
    if (HOOK_FUNCTION.test(name)) shell.unresolved("defines a function that it calls by itself", name);
    const definition = {
      body: node.body,
      code: shell.code,
      originSpan: shell.runtime.provenance.originSpan,
      exported: false,
    };
    return [{ state: { ...state, functions: state.functions.with(name, definition) }, status: "success" }];
  }
  const outcomes = runSharedCompound(shell, node, state);
  if (node.type !== "TestCommand" || !/=~|\(#|-(?:regex|pcre)/.test(shell.code.source.slice(node.pos, node.end)))
    return outcomes;
  return after(outcomes, (tested) =>
    shell.perform(tested, (run) => {
      forgetMatches(run);
      return "either";
    }),
  );
};
