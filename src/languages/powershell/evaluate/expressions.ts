import { joinTaints, taintOfAll } from "../../../model/taint";
import { ANY } from "../../../model/value";
import {
  ANY_NUMBER,
  ANY_OBJECT,
  type Choices,
  type Data,
  dataOf,
  joinData,
  leavesOf,
  listOf,
  NULL,
  text,
  weightOf,
} from "../data";
import type { Interpreter } from "../interpreter";
import { typeKey } from "../state";
import { anyElement, asArray, collect, enumerate } from "../stream";
import type { Expression, Member, Table } from "../syntax/tree";
import { callStatic, convert, isConsoleSetting, staticProperty } from "./dotnet";
import { callMethod, readIndex, readProperty, writeMember } from "./members";
import { applyOperator, applyUnary } from "./operators";
import { tableAt } from "./tables";
import { asTexts, combine, knownText, textsOf } from "./text";
import { readVariable, writeVariable } from "./variables";

const nameOf = (shell: Interpreter, { name }: Member): string =>
  knownText(evaluate(shell, name).items)?.toLowerCase() ?? ANY;

/** Evaluates what may be skipped, as the right side of `-and` is. */
function mayEvaluate(shell: Interpreter, node: Expression): Data {
  const before = shell.state;
  const data = evaluate(shell, node);
  shell.join(before);
  return data;
}

function evaluateMember(shell: Interpreter, node: Member): Data {
  const target = evaluate(shell, node.target);
  const name = nameOf(shell, node);
  const args = node.args?.map((argument) => evaluate(shell, argument));
  if (!node.isStatic) return args ? callMethod(shell, target, name, args) : readProperty(shell, target, name);
  const type = node.target.kind === "type" ? node.target.name : ANY;
  if (!args) return dataOf(staticProperty(type));
  shell.failures++;
  const result = callStatic(
    shell,
    type,
    name,
    args.map(({ items }) => items),
  );
  if (!result) shell.unresolved("calls a .NET method that pdp does not know", `[${type}]::${name}()`);
  const isTest = name.startsWith("isnullor");
  return {
    items: result?.items ?? [ANY_OBJECT],
    taint: isTest ? undefined : joinTaints(result?.taint, taintOfAll(args)),
  };
}

function evaluateTable(shell: Interpreter, node: Table): Data {
  const evaluated = node.entries.map(([key, value]) => ({
    key: knownText(evaluate(shell, key).items) ?? ANY,
    ...shell.evaluateStatement(value),
  }));
  const entries = evaluated.map(({ key, items }): [string, Choices] => [key, items]);
  return { items: [tableAt(shell, node, entries)], taint: taintOfAll(evaluated) };
}

function evaluateBinary(shell: Interpreter, { operator, left, right }: Extract<Expression, { kind: "binary" }>): Data {
  const first = evaluate(shell, left);
  if (operator === "as")
    return { ...first, items: [...convert(shell, right.kind === "type" ? right.name : ANY, first.items), NULL] };
  const second = /^(?:and|or|\?\?)$/.test(operator) ? mayEvaluate(shell, right) : evaluate(shell, right);
  return applyOperator(shell, operator, first, second);
}

function evaluateNode(shell: Interpreter, node: Expression): Data {
  switch (node.kind) {
    case "text":
      return dataOf(text(node.text));
    case "number":
      return dataOf(Number.isSafeInteger(node.value) ? { kind: "number", text: String(node.value) } : ANY_NUMBER);
    case "template": {
      const parts = node.parts.map((part) => evaluate(shell, part));
      return { items: asTexts(combine(parts.map(({ items }) => textsOf(items)))), taint: taintOfAll(parts) };
    }
    case "variable":
      return readVariable(shell, node.name);
    case "list": {
      const elements = node.elements.map((element) => evaluate(shell, element));
      return { items: [listOf(elements.map(({ items }) => items))], taint: taintOfAll(elements) };
    }
    case "table":
      return evaluateTable(shell, node);
    case "block":
      return dataOf({ kind: "block", node });
    case "group":
      return shell.evaluateStatement(node.statement);
    case "statements":
      return (node.isArray ? asArray : collect)(shell.runStatements(node.statements));
    case "type":
      return dataOf(ANY_OBJECT);
    case "cast": {
      const { items, taint } = evaluate(shell, node.operand);
      if (node.type === "void") return dataOf(listOf([]));
      return { items: convert(shell, node.type, items), taint: node.type.startsWith("bool") ? undefined : taint };
    }
    case "unary":
      return applyUnary(node.operator, evaluate(shell, node.operand));
    case "increment":
      assign(shell, node.target, dataOf(ANY_NUMBER), true);
      return dataOf(ANY_NUMBER);
    case "binary":
      return evaluateBinary(shell, node);
    case "ternary":
      evaluate(shell, node.test);
      return joinData(mayEvaluate(shell, node.yes), mayEvaluate(shell, node.no));
    case "member":
      return evaluateMember(shell, node);
    case "index": {
      const { items, taint } = evaluate(shell, node.target);
      shell.failures++;
      return { items: readIndex(items, evaluate(shell, node.index).items), taint };
    }
  }
}

export function evaluate(shell: Interpreter, node: Expression): Data {
  const data = evaluateNode(shell, node);
  shell.runtime.spend(1 + weightOf(data) / 2);
  return data;
}

/** `$a, $b = …` gives each target one element, and the last one all that remain. */
function assignEach(shell: Interpreter, targets: readonly Expression[], data: Data, mayFail: boolean): void {
  const stream = enumerate(data);
  targets.forEach((target, index) => {
    const isLast = index === targets.length - 1;
    const share = stream.isExact
      ? collect({ ...stream, elements: stream.elements.slice(index, isLast ? undefined : index + 1) })
      : isLast
        ? asArray(stream)
        : { items: [...anyElement(stream), NULL], taint: data.taint };
    assign(shell, target, share, mayFail);
  });
}

/** With `mayFail`, an error may skip the assignment. */
export function assign(shell: Interpreter, target: Expression, data: Data, mayFail: boolean): void {
  if (target.kind === "variable") writeVariable(shell, target.name, data, mayFail);
  else if (target.kind === "list") assignEach(shell, target.elements, data, mayFail);
  else if (target.kind === "cast" && target.operand.kind === "variable") {
    shell.set(typeKey(target.operand.name), dataOf(text(target.type)));
    assign(shell, target.operand, data, mayFail);
  } else if (target.kind === "index") {
    const container = evaluate(shell, target.target).items;
    writeMember(shell, container, textsOf(leavesOf(evaluate(shell, target.index).items)), data);
  } else if (target.kind !== "member") shell.unresolved("assigns to something that is no variable");
  else if (target.target.kind !== "type")
    writeMember(shell, evaluate(shell, target.target).items, [nameOf(shell, target)], data);
  else if (!isConsoleSetting(target.target.name, nameOf(shell, target)))
    shell.unresolved("changes a .NET setting", `[${target.target.name}]`);
}
