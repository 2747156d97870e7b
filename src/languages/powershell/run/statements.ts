import { ANY_OBJECT, type Data, dataOf, NULL } from "../data";
import { assign, evaluate } from "../evaluate/expressions";
import { applyOperator } from "../evaluate/operators";
import { writeVariable } from "../evaluate/variables";
import type { Interpreter } from "../interpreter";
import { functionKey } from "../state";
import { anyElement, collect, enumerate, NOTHING, type Stream, sequence, someOf } from "../stream";
import type { Assignment, Branch, Loop, Statement, Switch, Try } from "../syntax/tree";
import { forEachObject, runAsJob, withCurrentObject } from "./blocks";
import { runPipeline } from "./pipelines";

export function runStatements(shell: Interpreter, statements: readonly Statement[]): Stream {
  const jumps = shell.jumps.length;
  const outputs = statements.map((statement) => {
    const mayBeSkipped = shell.jumps.length > jumps;
    const output = runStatement(shell, statement);
    return mayBeSkipped ? someOf(output) : output;
  });
  return sequence(outputs);
}

/** A statement where a value is wanted. An array that is only named stays whole there. */
export function evaluateStatement(shell: Interpreter, statement: Statement): Data {
  if (statement.kind === "assignment") return runAssignment(shell, statement, true);
  const [stage, next] = statement.kind === "pipeline" ? statement.stages : [];
  if (stage?.kind === "expression" && !next && stage.redirections.length === 0) return evaluate(shell, stage.value);
  return collect(runStatement(shell, statement));
}

/** One that `isNested` in an expression is skipped by an error in any earlier part of that. */
function runAssignment(shell: Interpreter, node: Assignment, isNested: boolean): Data {
  const { failures } = shell;
  const given = evaluateStatement(shell, node.value);
  return shell.at(node, () => {
    const data = node.operator ? applyOperator(shell, node.operator, evaluate(shell, node.target), given) : given;
    assign(shell, node.target, data, isNested || shell.failures > failures);
    return data;
  });
}

/** An error in the head of a statement skips all of it. */
function afterHead(shell: Interpreter, head: Statement, walk: (value: Data) => Stream): Stream {
  const { failures } = shell;
  const value = evaluateStatement(shell, head);
  const [afterwards, mayFail] = [shell.state, shell.failures > failures];
  const output = walk(value);
  if (mayFail) shell.joinSkipped(afterwards);
  return output;
}

function runIf(shell: Interpreter, [branch, ...others]: readonly Branch[], otherwise: readonly Statement[]): Stream {
  if (!branch) return runStatements(shell, otherwise);
  return afterHead(shell, branch.test, () =>
    shell.either([() => runStatements(shell, branch.body), () => runIf(shell, others, otherwise)]),
  );
}

const runRound = (shell: Interpreter, body: readonly Statement[]): Stream =>
  shell.landing(["continue"], () => runStatements(shell, body));

function runLoop(shell: Interpreter, { setup, test, step, body, testsLast }: Loop): Stream {
  const perform = (statement: Statement | undefined): Stream => (statement ? runStatement(shell, statement) : NOTHING);
  const round = (): Stream => {
    const output = sequence([runRound(shell, body), perform(step)]);
    perform(test);
    return output;
  };
  const first = testsLast ? round() : perform(setup);
  if (!testsLast) perform(test);
  return sequence([first, shell.repeat(round)]);
}

function runSwitch(shell: Interpreter, { cases }: Switch, subject: Data): Stream {
  return forEachObject(shell, enumerate(subject), (object) =>
    withCurrentObject(shell, object, () => {
      const outputs = cases.map(({ pattern, body }) => {
        if (pattern.kind === "block") runStatements(shell, pattern.body);
        else applyOperator(shell, "match", object, evaluate(shell, pattern));
        return shell.either([() => runRound(shell, body), () => NOTHING]);
      });
      return sequence(outputs);
    }),
  );
}

function runTry(shell: Interpreter, { body, handlers, cleanup }: Try): Stream {
  const start = shell.state;
  const jumps = shell.jumps.length;
  const [output, accesses] = shell.watch(() => runStatements(shell, body));
  const handle = (handler: readonly Statement[]) => (): Stream => {
    shell.joinInterrupted(start, accesses);
    const handled = withCurrentObject(shell, dataOf(ANY_OBJECT), () => runStatements(shell, handler));
    return sequence([someOf(output), handled]);
  };
  const [result, handlerAccesses] = shell.watch(() => shell.either([() => output, ...handlers.map(handle)]));
  if (cleanup.length === 0) return result;
  // The last part also runs after an error that nothing caught, and PowerShell may go on from there.
  shell.joinInterrupted(start, accesses);
  shell.joinInterrupted(start, handlerAccesses);
  const last = runStatements(shell, cleanup);
  for (const { jump } of shell.jumps.splice(jumps)) shell.jumps.push({ jump, state: shell.state });
  return sequence([result, last]);
}

function runForeach(shell: Interpreter, name: string, items: Data, body: readonly Statement[]): Stream {
  const stream = enumerate(items);
  // `$null` is no round at all.
  return forEachObject(shell, anyElement(stream).includes(NULL) ? someOf(stream) : stream, (object) => {
    writeVariable(shell, name, object);
    return runRound(shell, body);
  });
}

/** A loop that a jump may leave puts out only some of what its rounds would. */
function breakable(shell: Interpreter, step: string, walk: () => Stream): Stream {
  const jumps = shell.jumps.length;
  return shell.landing(["break"], () => {
    const output = shell.runtime.via(step, walk);
    return shell.jumps.length > jumps ? someOf(output) : output;
  });
}

function runStatement(shell: Interpreter, statement: Statement): Stream {
  shell.runtime.spend(1);
  switch (statement.kind) {
    case "pipeline":
      return runPipeline(shell, statement.stages);
    case "chain":
      return sequence(
        statement.links.map((link, index) =>
          index === 0 ? runStatement(shell, link) : shell.either([() => runStatement(shell, link), () => NOTHING]),
        ),
      );
    case "job":
      return runAsJob(shell, () => runStatement(shell, statement.statement));
    case "assignment":
      runAssignment(shell, statement, false);
      return NOTHING;
    case "if":
      return runIf(shell, statement.branches, statement.otherwise);
    case "foreach":
      return afterHead(shell, statement.items, (items) =>
        breakable(shell, "foreach loop", () => runForeach(shell, statement.name, items, statement.body)),
      );
    case "loop":
      return breakable(shell, "loop", () => runLoop(shell, statement));
    case "switch":
      return afterHead(shell, statement.subject, (subject) =>
        breakable(shell, "switch", () => runSwitch(shell, statement, subject)),
      );
    case "try":
      return runTry(shell, statement);
    case "function":
      if (statement.name.includes(":")) shell.unresolved("defines a function for later use", statement.name);
      shell.set(functionKey(statement.name), dataOf({ kind: "block", node: statement.block }));
      return NOTHING;
    case "jump": {
      const output = statement.value ? runStatement(shell, statement.value) : NOTHING;
      shell.jumps.push({ jump: statement.jump, state: shell.state });
      if (statement.jump === "return") return output;
      shell.failures++;
      shell.runtime.show(output.taint);
      return NOTHING;
    }
  }
}
