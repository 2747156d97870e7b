// In code mode the model calls Codex's tools from JavaScript, such as `await tools.exec_command({cmd: "ls"})`.
import { type AnyNode, type CallExpression, type Function as FunctionNode, type Pattern, parse } from "acorn";
import { base, full, type RecursiveVisitors, recursive } from "acorn-walk";
import { isObject } from "../../util/json";
import { bindings, type ConstantScope, evaluateConstant, memberName, NOT_CONSTANT } from "./constants";

export interface ScriptCall {
  readonly tool: string;
  readonly input: unknown;
}

export interface ScriptCalls {
  /** Every call that is written out, whether or not the script got as far as making it. */
  readonly calls: ScriptCall[];
  /** The number of places where the script may use a tool in a way that cannot be worked out. */
  unreadable: number;
}

/** Fields that have no bearing on a verdict, so a call can be judged without their values. */
const INCIDENTAL_FIELD = /^(?:session_id|yield_time_ms|timeout_ms|max_output_tokens|tty|login|justification)$/;
/** Names through which a script can reach the tools. */
const WAY_TO_TOOLS = /^(?:tools|globalThis|eval|Function)$/;
const MUTATING_METHOD = /^(?:push|pop|shift|unshift|splice|sort|reverse|fill|copyWithin|assign|set|define\w+)$/;
const ITERATING_METHOD = /^(?:map|flatMap|forEach)$/;
/** Nested loops multiply, so the passes through all loops are counted together. */
const MOST_PASSES = 2000;

/** Returns a test for the variables whose first value may not last, and that therefore count as unknown. */
function findChanges(program: AnyNode): (name: string, data: unknown) => boolean {
  const changed = new Set<string>();
  const emptyLists = new Set<string>();
  const mutated: AnyNode[] = [];
  const assign = (target: AnyNode): void => {
    if (target.type === "MemberExpression") mutated.push(target.object);
    else for (const [name] of bindings(target as Pattern, NOT_CONSTANT, new Map())) changed.add(name);
  };
  full(program, (node) => {
    if (node.type === "AssignmentExpression" || node.type === "ForOfStatement" || node.type === "ForInStatement")
      assign(node.left);
    else if (node.type === "UpdateExpression" || (node.type === "UnaryExpression" && node.operator === "delete"))
      assign(node.argument);
    else if (node.type === "MemberExpression" && MUTATING_METHOD.test(memberName(node, new Map()) ?? ""))
      mutated.push(node.object);
    else if (node.type === "VariableDeclaration" && node.kind === "var")
      for (const { id } of node.declarations) assign(id);
    else if (
      node.type === "VariableDeclarator" &&
      node.id.type === "Identifier" &&
      node.init?.type === "ArrayExpression" &&
      node.init.elements.length === 0
    )
      emptyLists.add(node.id.name);
  });
  // An object may be changed through any other name for it. A list that starts empty is only where results are kept.
  const mutatesAnyObject = mutated.some((node) => node.type !== "Identifier" || !emptyLists.has(node.name));
  return (name, data) => changed.has(name) || (typeof data === "object" && (mutatesAnyObject || emptyLists.has(name)));
}

/** Lists that hold the same list twice grow without bound, so a value with more parts than this counts as unknown. */
const MOST_PARTS = 10_000;

function isKnown(data: unknown): boolean {
  const parts = [data];
  for (const part of parts) {
    if (part === NOT_CONSTANT || parts.length > MOST_PARTS) return false;
    if (typeof part === "object" && part !== null) parts.push(...Object.values(part));
  }
  return true;
}

const withoutIncidentals = (data: unknown): unknown =>
  isObject(data)
    ? Object.fromEntries(Object.entries(data).filter(([key, field]) => isKnown(field) || !INCIDENTAL_FIELD.test(key)))
    : data;

function findCalls(program: AnyNode, found: ScriptCalls): void {
  const mayChange = findChanges(program);
  let passes = 0;

  function declare(pattern: Pattern, data: unknown, scope: ConstantScope): void {
    for (const [name, bound] of bindings(pattern, data, scope))
      scope.set(name, mayChange(name, bound) ? NOT_CONSTANT : bound);
  }

  /** The items of a list that a loop goes through, or one unknown item. */
  function itemsOf(list: AnyNode, scope: ConstantScope): readonly unknown[] {
    const items = evaluateConstant(list, scope);
    if (!Array.isArray(items) || passes + items.length > MOST_PASSES) return [NOT_CONSTANT];
    passes += items.length;
    return items;
  }

  function visitFunction({ params, body }: FunctionNode, outer: ConstantScope, firstArgument: unknown): void {
    const scope = new Map(outer);
    for (const [at, param] of params.entries()) {
      visit(param, scope);
      declare(param, at === 0 ? firstArgument : NOT_CONSTANT, scope);
    }
    visit(body, scope);
  }

  function addCall(tool: string | undefined, [argument]: CallExpression["arguments"], scope: ConstantScope): void {
    const input = argument ? withoutIncidentals(evaluateConstant(argument, scope)) : {};
    if (tool !== undefined && isKnown(input)) found.calls.push({ tool, input });
    else found.unreadable++;
  }

  const visitors: RecursiveVisitors<ConstantScope> = {
    Identifier({ name }) {
      if (WAY_TO_TOOLS.test(name)) found.unreadable++;
    },
    Function: (node, scope) => visitFunction(node, scope, NOT_CONSTANT),
    BlockStatement({ body }, outer) {
      const scope = new Map(outer);
      for (const statement of body) {
        if (statement.type === "VariableDeclaration")
          for (const { id } of statement.declarations) declare(id, NOT_CONSTANT, scope);
      }
      for (const statement of body) visit(statement, scope);
    },
    CatchClause({ param, body }, outer) {
      const scope = new Map(outer);
      if (param) declare(param, NOT_CONSTANT, scope);
      visit(body, scope);
    },
    VariableDeclarator({ id, init }, scope) {
      visit(id, scope);
      if (init) visit(init, scope);
      declare(id, init ? evaluateConstant(init, scope) : NOT_CONSTANT, scope);
    },
    ForOfStatement({ left, right, body }, outer) {
      visit(right, outer);
      for (const item of itemsOf(right, outer)) {
        const scope = new Map(outer);
        if (left.type === "VariableDeclaration") for (const { id } of left.declarations) declare(id, item, scope);
        visit(body, scope);
      }
    },
    CallExpression(node, scope, next) {
      const { callee, arguments: given } = node;
      const [first] = given;
      const owner = callee.type === "MemberExpression" ? callee.object : undefined;
      const method = callee.type === "MemberExpression" ? memberName(callee, scope) : undefined;
      if (owner?.type === "Identifier" && owner.name === "tools") {
        for (const argument of given) visit(argument, scope);
        addCall(method, given, scope);
      } else if (
        owner &&
        ITERATING_METHOD.test(method ?? "") &&
        given.length === 1 &&
        first?.type === "ArrowFunctionExpression"
      ) {
        visit(owner, scope);
        for (const item of itemsOf(owner, scope)) visitFunction(first, scope, item);
      } else base.CallExpression?.(node, scope, next);
    },
  };

  const visit = (node: AnyNode, scope: ConstantScope): void => recursive(node, scope, visitors);
  visit(program, new Map());
}

/** The tool calls that a code-mode script makes, as far as its text shows them. */
export function callsInScript(source: string): ScriptCalls {
  const found: ScriptCalls = { calls: [], unreadable: 0 };
  try {
    const options = {
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
      allowImportExportEverywhere: true,
    };
    findCalls(parse(source, { ecmaVersion: "latest", ...options }), found);
  } catch {
    // The script is not JavaScript that acorn knows, or it is nested too deeply to walk.
    found.unreadable++;
  }
  return found;
}
