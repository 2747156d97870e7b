import type { Case, CommandNode, CompoundList, If, TestExpression } from "unbash";
import { DIGITS, hasGap } from "../../../model/value";
import type { Evaluation } from "../expand/evaluation";
import { testVariable } from "../expand/variables";
import { hasOption, type Outcome, type State, type Status, withDescriptor, withVariable } from "../state";
import type { Interpreter } from "./interpreter";
import { runArithmeticFor, runFor, runWhile } from "./loops";
import { merge } from "./merge";
import { after, ending, jumps, type Outcomes, withStatus } from "./outcomes";
import { applyRedirections, undoRedirections } from "./redirect";
import { statusOfComparison } from "./script-file";

const COMPARES_NUMBERS = /^-(?:eq|ne|lt|le|gt|ge)$/;

function runIf(shell: Interpreter, node: If, state: State): Outcomes {
  const ends: Outcome[] = [];
  let untaken = ending(state);
  for (const branch of [node, ...node.elif]) {
    const tested = shell.asCondition(() => after(untaken, (current) => shell.runList(branch.clause.commands, current)));
    ends.push(
      ...jumps(tested),
      ...after(withStatus(tested, "success"), (current) => shell.runList(branch.then.commands, current)),
    );
    untaken = withStatus(tested, "failure");
  }
  return merge([...ends, ...after(untaken, (current) => shell.runList(node.else?.commands ?? [], current))]);
}

/**
 * Only the arms that can be taken lead on. In the line itself the others are still walked for what they would do. In a
 * script file they are not, since its arguments choose what it does.
 */
function runCase(shell: Interpreter, node: Case, start: State): Outcomes {
  const tested = shell.evaluate(start, (run) => {
    const subject = run.expandText(node.word);
    return node.items.map((item) =>
      item.pattern.map((word) => {
        const pattern = run.conditionally(() => shell.dialect.expandPattern(run, word));
        return word.text === "*" || (hasGap(subject) || subject.length > 4096 ? undefined : pattern?.matches(subject));
      }),
    );
  });
  return tested.flatMap(({ state, result }) => {
    const ends: Outcome[] = [];
    let searching = ending(state, "success");
    let falling: Outcomes = [];
    node.items.forEach((item, index) => {
      const matches = result[index] ?? [];
      const entering = [...falling, ...(matches.every((match) => match === false) ? [] : searching)];
      if (matches.includes(true)) searching = [];
      const walked = after(entering.length > 0 || shell.code.file ? entering : ending(state), (current) =>
        shell.runList(item.body.commands, current),
      );
      const taken = entering.length > 0 ? walked : [];
      const goingOn = taken.filter(({ jump }) => !jump);
      falling = item.terminator === ";&" ? goingOn : [];
      if (item.terminator === ";;&") searching = [...searching, ...goingOn];
      ends.push(...(item.terminator === ";&" || item.terminator === ";;&" ? jumps(taken) : taken));
    });
    return merge([...ends, ...falling, ...searching]);
  });
}

function expandTest(run: Evaluation, node: TestExpression): void {
  switch (node.type) {
    case "TestUnary": {
      const text = run.expandText(node.operand);
      if (node.operator === "-v") testVariable(run, text);
      break;
    }
    case "TestBinary":
      for (const text of [run.expandText(node.left), run.expandText(node.right)]) {
        if (COMPARES_NUMBERS.test(node.operator)) run.arithmetic(text);
      }
      break;
    case "TestLogical":
      for (const operand of node.operands) run.conditionally(() => expandTest(run, operand));
      break;
    default:
      expandTest(run, node.type === "TestNot" ? node.operand : node.expression);
  }
}

function runTest(shell: Interpreter, run: Evaluation, node: TestExpression): Status {
  if (node.type === "TestBinary" && !COMPARES_NUMBERS.test(node.operator))
    return statusOfComparison(shell, run.state, run.expandText(node.left), node.operator, run.expandText(node.right));
  expandTest(run, node);
  return "either";
}

export function runCompound(
  shell: Interpreter,
  node: Exclude<CommandNode, { type: "Command" }> | CompoundList,
  state: State,
): Outcomes {
  switch (node.type) {
    case "CompoundList":
      return shell.runList(node.commands, state);
    case "BraceGroup":
      return shell.runList(node.body.commands, state);
    case "Subshell":
      return shell.via("subshell", () => shell.inSubshell(state, (inner) => shell.runList(node.body.commands, inner)));
    case "If":
      return runIf(shell, node, state);
    case "Case":
      return runCase(shell, node, state);
    case "For":
    case "Select":
      return runFor(shell, node, state);
    case "ArithmeticFor":
      return runArithmeticFor(shell, node, state);
    case "While":
      return runWhile(shell, node, state);
    case "TestCommand":
    case "ArithmeticCommand":
      return shell.perform(state, (run) => {
        if (node.type === "TestCommand") return runTest(shell, run, node.expression);
        run.arithmetic(run.expandSource(node.body));
        return "either";
      });
    case "Redirected":
      return shell
        .evaluate(state, (run) => applyRedirections(run, node.redirects))
        .flatMap(({ state: redirected, result }) =>
          undoRedirections(shell, shell.dialect.runCompound(shell, node.command, redirected), result, state),
        );
    case "Function": {
      const name = node.name.value;
      const exported = hasOption(state, "allexport") || (state.functions.get(name)?.exported ?? false);
      // Bash refuses a quoted name, and other shells refuse more.
      const isSure = /^\w+$/.test(node.name.text) || (/^[\w:.-]+$/.test(node.name.text) && !hasOption(state, "posix"));
      const definition = {
        body: node.body,
        code: shell.code,
        originSpan: shell.runtime.provenance.originSpan,
        exported,
      };
      return [
        ...ending({ ...state, functions: state.functions.with(name, definition) }, "success"),
        ...(isSure ? [] : ending(state)),
      ];
    }
    case "Coproc": {
      const { body } = node;
      const name = node.name
        ? shell.evaluate(state, (run) => node.name && run.expandText(node.name))[0]?.result
        : undefined;
      const piped = withDescriptor(withDescriptor(state, "0", {}), "1", {});
      shell.inSubshell(piped, (inner) =>
        body.type === "CompoundList" ? shell.runList(body.commands, inner) : shell.runNode(body, inner),
      );
      return ending(withVariable(state, name ?? "COPROC", { flags: "a", elements: [], rest: DIGITS }));
    }
  }
}
