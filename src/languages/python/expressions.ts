// Translates Python's expressions. The parser gives flat lists of nodes and punctuation, which are split here.
import type { SyntaxNode } from "@lezer/common";
import { ANY, DIGITS } from "../../model/value";
import {
  after,
  assign,
  constant,
  discard,
  either,
  elementOf,
  type FunctionNode,
  member,
  type Name,
  type Node,
  operation,
  Scope,
  temporary,
  text,
  UNKNOWN_DATA,
  unsupported,
} from "../inline/tree";
import { decode, literalOf } from "./strings";

export type Nodes = readonly SyntaxNode[];

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling)
    if (child.name !== "Comment") children.push(child);
  return children;
}

/** The stretches between separators, without an empty last one. */
export function splitAt(nodes: Nodes, ...separators: string[]): SyntaxNode[][] {
  const groups: SyntaxNode[][] = [[]];
  for (const node of nodes) {
    if (separators.includes(node.name)) groups.push([]);
    else groups.at(-1)?.push(node);
  }
  return groups.at(-1)?.length === 0 ? groups.slice(0, -1) : groups;
}

const isTest = (operator: string): boolean => /^(?:==|!=|in|not|is)$/.test(operator);
const has = (nodes: Nodes, name: string): boolean => nodes.some((node) => node.name === name);

export class ExpressionTranslator {
  constructor(
    protected readonly source: string,
    protected readonly scope: Scope,
    /** The names that an assignment here leaves to an outer scope. Undefined at the top level, where all are global. */
    protected readonly outerNames: Set<string> | undefined,
    /** Where `:=` assigns, which inside a comprehension is the code around it. */
    private readonly enclosing?: ExpressionTranslator,
  ) {}

  protected sourceOf(node: SyntaxNode | undefined): string {
    return node ? this.source.slice(node.from, node.to) : "";
  }

  protected variable(name: string): Name {
    return { kind: "name", name, scope: this.scope };
  }

  /** A variable that is assigned here. */
  bind(name: string): Name {
    if (this.outerNames && !this.outerNames.has(name)) this.scope.declare(name);
    return this.variable(name);
  }

  /** Assigns to one target, or unpacks into several. */
  protected assignTo(targets: Nodes, value: Node): Node {
    const [only] = targets;
    if (!only || targets.length > 1) return this.unpack(targets, value);
    if (only.name === "VariableName") return assign(this.bind(this.sourceOf(only)), value);
    if (only.name === "ParenthesizedExpression") return this.assignTo(childrenOf(only).slice(1, -1), value);
    if (only.name === "TupleExpression" || only.name === "ArrayExpression")
      return this.unpack(childrenOf(only).slice(1, -1), value);
    return assign(this.expression(only), value);
  }

  private unpack(targets: Nodes, value: Node): Node {
    const whole = temporary();
    const parts = splitAt(targets, ",").map((group, position) => {
      if (group[0]?.name === "*") return this.assignTo(group.slice(1), operation(whole));
      // Unpacking a dictionary gives its keys, which indexing does not.
      const item: Node = { kind: "element", of: whole, position: has(targets, "*") ? undefined : position };
      return this.assignTo(group, item);
    });
    return discard([assign(whole, value), ...parts]);
  }

  /** One expression, or several with commas, which make a tuple. */
  protected expressions(nodes: Nodes): Node {
    const [only] = nodes;
    if (!only) return constant("None");
    return nodes.length === 1 ? this.expression(only) : this.list(nodes, true);
  }

  private list(nodes: Nodes, isOrdered: boolean): Node {
    const groups = splitAt(nodes, ",");
    const items = groups.map((group) => {
      const [first, second] = group;
      if (first?.name === "*" && second && group.length === 2) return elementOf(this.expression(second));
      return first && group.length === 1 ? this.expression(first) : this.unknown(group);
    });
    return { kind: "list", items, exact: isOrdered && !has(nodes, "*") };
  }

  protected unknown(nodes: Nodes, what = "has syntax that pdp does not follow"): Node {
    const parts = nodes.filter(({ name }) => /^[A-Z]/.test(name) && !name.endsWith("Op"));
    const inner = parts.map((node) => (/Expression$|String$/.test(node.name) ? this.expression(node) : UNKNOWN_DATA));
    return unsupported(what, inner);
  }

  protected expression(node: SyntaxNode): Node {
    const children = childrenOf(node);
    const inner = children.slice(1, -1);
    const [first, second] = children;
    const last = children.at(-1);
    const source = this.sourceOf(node);
    switch (node.name) {
      case "VariableName":
        // A number that the shell puts into the code is read as a name.
        if (source.includes(DIGITS)) return /^[\d\ufdd1]+$/.test(source) ? UNKNOWN_DATA : this.unknown([]);
        return this.variable(source);
      case "Number":
        return /^(?:0|[1-9]\d*)$/.test(source) ? constant(source) : discard([]);
      case "Boolean":
      case "None":
        return constant(source);
      case "Ellipsis":
        return UNKNOWN_DATA;
      case "String":
      case "FormatString":
        return this.string(node);
      case "ContinuedString":
        return { kind: "template", parts: children.map((child) => this.expression(child)) };
      case "ParenthesizedExpression":
        return this.expressions(inner);
      case "TupleExpression":
      case "ArrayExpression":
      case "SetExpression":
        return this.list(inner, node.name !== "SetExpression");
      case "DictionaryExpression":
        return { kind: "record", entries: splitAt(inner, ",").map((group) => this.entry(group)) };
      case "ComprehensionExpression":
      case "ArrayComprehensionExpression":
      case "SetComprehensionExpression":
      case "DictionaryComprehensionExpression":
        return this.comprehension(inner, node.name.startsWith("Dictionary"));
      case "MemberExpression":
        if (!first || !second) break;
        if (last?.name === "PropertyName") return member(this.expression(first), this.sourceOf(last));
        return this.subscript(this.expression(first), childrenOf(second).slice(1, -1));
      case "CallExpression":
        if (first && second) return this.call(this.expression(first), childrenOf(second).slice(1, -1));
        break;
      case "UnaryExpression":
        if (!second) break;
        return first?.name === "not" ? discard([this.expression(second)]) : operation(this.expression(second));
      case "BinaryExpression":
        if (first && last) return this.binary(this.sourceOf(second), this.expression(first), this.expression(last));
        break;
      case "ConditionalExpression": {
        const [chosen = [], condition = [], other = []] = splitAt(children, "if", "else");
        return after([this.expressions(condition)], either(this.expressions(chosen), this.expressions(other)));
      }
      case "NamedExpression":
        if (last) return assign(this.namedTarget(this.sourceOf(first)), this.expression(last));
        break;
      case "LambdaExpression":
        if (!last) break;
        return this.function(second, (scope, result) =>
          assign(result, new ExpressionTranslator(this.source, scope, new Set()).expression(last)),
        );
    }
    return this.unknown(children);
  }

  private namedTarget(name: string): Name {
    return this.enclosing ? this.enclosing.namedTarget(name) : this.bind(name);
  }

  protected binary(operator: string, left: Node, right: Node): Node {
    if (operator === "and" || operator === "or") return either(left, right);
    if (operator === "+" || operator === "/") return { kind: operator === "+" ? "add" : "divide", left, right };
    return isTest(operator) ? discard([left, right]) : operation(left, right);
  }

  private string(node: SyntaxNode): Node {
    const literal = literalOf(this.sourceOf(node));
    const parts: Node[] = [];
    let done = node.from + literal.opening;
    for (const field of node.getChildren("FormatReplacement")) {
      parts.push(text(decode(this.source.slice(done, field.from), literal)), this.replacementField(field));
      done = field.to;
    }
    const end = text(decode(this.source.slice(done, node.to - literal.closing), literal));
    if (parts.length > 0) return { kind: "template", parts: [...parts, end] };
    // Bytes print with their prefix and quotes, so as text they may be either.
    return literal.prefix.includes("b") ? text(ANY) : end;
  }

  private replacementField(field: SyntaxNode): Node {
    const inner = childrenOf(field).slice(1, -1);
    const formats = inner.filter(({ name }) => /^Format(?:Conversion|Spec|SelfDoc)$/.test(name));
    const value = this.expressions(inner.filter((node) => !formats.includes(node)));
    if (formats.length === 0) return value;
    const nested = formats.flatMap((format) => format.getChildren("FormatReplacement"));
    return { kind: "template", parts: [text(ANY), value, ...nested.map((each) => this.replacementField(each))] };
  }

  private entry(group: Nodes): readonly [Node, Node] {
    if (group[0]?.name === "**") return [UNKNOWN_DATA, operation(this.expressions(group.slice(1)))];
    const [key = [], value = []] = splitAt(group, ":");
    return [this.expressions(key), this.expressions(value)];
  }

  private subscript(object: Node, keys: Nodes): Node {
    const [only] = keys;
    if (only?.name !== "Slice" || keys.length > 1) {
      const key = has(keys, "Slice") ? this.unknown(keys) : this.expressions(keys);
      return { kind: "index", object, key };
    }
    const bounds = childrenOf(only).flatMap((bound) => (bound.name === ":" ? [] : this.expression(bound)));
    const start = /^(\d+):$/.exec(this.sourceOf(only))?.[1];
    return after(bounds, { kind: "slice", object, start: start === undefined ? start : Number(start) });
  }

  private comprehension(nodes: Nodes, isDictionary: boolean): Node {
    const inner = new ExpressionTranslator(this.source, new Scope(this.scope), new Set(), this);
    const [item = [], ...loops] = splitAt(nodes, "for");
    const clauses = loops.flatMap((loop, position) => {
      const [head = [], ...conditions] = splitAt(loop, "if");
      const [targets = [], iterable = []] = splitAt(head, "in");
      // The first iterable is evaluated outside the comprehension.
      const elements = elementOf((position === 0 ? this : inner).expressions(iterable));
      return [inner.assignTo(targets, elements), ...conditions.map((condition) => inner.expressions(condition))];
    });
    if (isDictionary) return after(clauses, { kind: "record", entries: [inner.entry(item)] });
    return after(clauses, { kind: "list", items: [inner.expressions(item)], exact: false });
  }

  private call(callee: Node, nodes: Nodes): Node {
    if (has(nodes, "for")) {
      const args = [this.comprehension(nodes, false)];
      return { kind: "call", callee, args, named: [], spreads: false };
    }
    const args: Node[] = [];
    const named: [string, Node][] = [];
    for (const group of splitAt(nodes, ",")) {
      const [first, second] = group;
      if (first?.name === "*" || first?.name === "**") args.push(this.expressions(group.slice(1)));
      else if (second?.name !== "AssignOp") args.push(this.expressions(group));
      else if (this.sourceOf(second) === "=") named.push([this.sourceOf(first), this.expressions(group.slice(2))]);
      else args.push(assign(this.namedTarget(this.sourceOf(first)), this.expressions(group.slice(2))));
    }
    return { kind: "call", callee, args, named, spreads: has(nodes, "*") || has(nodes, "**") };
  }

  protected function(list: SyntaxNode | undefined, bodyIn: (scope: Scope, result: Name) => Node): FunctionNode {
    const scope = new Scope(this.scope);
    const nodes = list?.name === "ParamList" ? childrenOf(list).filter(({ name }) => name !== "(" && name !== ")") : [];
    const parameters: Name[] = [];
    const otherParameters: Name[] = [];
    const defaults: Node[] = [];
    let isPositional = true;
    for (const group of splitAt(nodes, ",")) {
      isPositional &&= !has(group, "*") && !has(group, "**");
      const name = this.sourceOf(group.find((node) => node.name === "VariableName"));
      const parameter: Name = { kind: "name", name, scope };
      if (name === "") continue;
      scope.declare(name);
      (isPositional ? parameters : otherParameters).push(parameter);
      const [, initial] = splitAt(group, "AssignOp");
      if (initial) defaults.push(assign(parameter, this.expressions(initial)));
      defaults.push(...this.annotations(group));
    }
    const result = temporary();
    return {
      kind: "function",
      parameters,
      otherParameters,
      result,
      body: discard([...defaults, bodyIn(scope, result)]),
    };
  }

  /** An annotation is an expression, which runs like any other. */
  protected annotations(nodes: Nodes): Node[] {
    const types = nodes.filter(({ name }) => name === "TypeDef").flatMap((type) => childrenOf(type).slice(-1));
    return types.map((type) => this.expression(type));
  }
}
