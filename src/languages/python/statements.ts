import type { SyntaxNode, Tree } from "@lezer/common";
import { parser } from "@lezer/python";
import {
  assign,
  constant,
  discard,
  elementOf,
  member,
  type Name,
  type Node,
  operation,
  Scope,
  temporary,
  UNKNOWN_DATA,
  unsupported,
} from "../inline/tree";
import { childrenOf, ExpressionTranslator, type Nodes, splitAt } from "./expressions";

/** Python reads these in ways that the parser does not: a lone CR, a form feed, and another encoding than UTF-8. */
const READ_DIFFERENTLY = /\r(?!\n)|\f|^(?:.*\n)?[ \t]*#.*?coding[:=](?![ \t]*utf-?8\b(?!-))/i;
const LONGEST_WITH_ERRORS = 8000;
const KEYWORD = /^(?:[a-z]+|[(),:;])$/;

class StatementTranslator extends ExpressionTranslator {
  constructor(
    source: string,
    scope: Scope,
    outerNames: Set<string> | undefined,
    /** The result of the function that these statements are in. */
    private readonly result: Name,
  ) {
    super(source, scope, outerNames);
  }

  statement(node: SyntaxNode): Node {
    const children = childrenOf(node);
    const rest = children.slice(1);
    switch (node.name) {
      case "Script":
      case "Body":
      case "StatementGroup":
      case "IfStatement":
      case "WhileStatement":
      case "PassStatement":
      case "BreakStatement":
      case "ContinueStatement":
      case "ExpressionStatement":
        return discard(this.parts(children));
      case "AssertStatement":
        return discard(splitAt(rest, ",").map((part, index) => this.shownIf(index > 0, part)));
      case "RaiseStatement":
      case "DeleteStatement":
      case "PrintStatement":
        return operation(...this.parts(rest), ...(node.name === "DeleteStatement" ? this.deleted(rest) : []));
      case "AssignStatement":
        return this.assignment(children);
      case "UpdateStatement":
        return this.update(children);
      case "ImportStatement":
        return this.import(children);
      case "ForStatement": {
        const [targets = [], others = []] = splitAt(rest, "in");
        const body = others.findIndex(({ name }) => name === "Body");
        const loop = this.assignTo(targets, elementOf(this.expressions(others.slice(0, body))));
        return children[0]?.name === "for" ? discard([loop, ...this.parts(others.slice(body))]) : this.other(node);
      }
      case "WithStatement":
      case "TryStatement":
        return discard(this.withAliases(children));
      case "FunctionDefinition":
        return this.definition(children);
      case "ReturnStatement":
        return assign(this.result, this.expressions(rest));
      case "YieldStatement":
        return assign(this.result, operation(...this.parts(rest)));
      case "ScopeStatement":
        return this.scopeDeclaration(children);
      default:
        return this.other(node);
    }
  }

  /** Statements and expressions, without keywords and punctuation. */
  private parts(nodes: Nodes): Node[] {
    return nodes
      .filter(({ name }) => !KEYWORD.test(name))
      .map((node) =>
        /Statement|^Body$|Definition$/.test(node.name) || node.type.isError
          ? this.statement(node)
          : this.expression(node),
      );
  }

  private other(node: SyntaxNode): Node {
    const inner = childrenOf(node).filter(({ name }) => /Statement|Body$|Definition$|Expression$|Clause$/.test(name));
    const parts = inner.map((child) =>
      /Expression$/.test(child.name) ? this.expression(child) : this.statement(child),
    );
    return unsupported(
      node.name === "ClassDefinition" ? "defines a class" : "has syntax that pdp does not follow",
      parts,
    );
  }

  private shownIf(isShown: boolean, nodes: Nodes): Node {
    return isShown ? operation(this.expressions(nodes)) : this.expressions(nodes);
  }

  /** Deleting an item moves the others, as storing one does. */
  private deleted(targets: Nodes): Node[] {
    return splitAt(targets, ",").map((target) => this.assignTo(target, constant("None")));
  }

  private assignment(children: Nodes): Node {
    const groups = splitAt(
      children.filter(({ name }) => name !== "TypeDef"),
      "AssignOp",
    );
    const value = temporary();
    const targets = groups.slice(0, -1).map((target) => this.assignTo(target, value));
    const whole = groups.length > 1 ? assign(value, this.expressions(groups.at(-1) ?? [])) : UNKNOWN_DATA;
    return discard([whole, ...targets, ...this.annotations(children)]);
  }

  private update([target, operator, ...value]: Nodes): Node {
    if (!target) return this.unknown([]);
    const symbol = this.sourceOf(operator).slice(0, -1);
    return this.assignTo([target], this.binary(symbol, this.expression(target), this.expressions(value)));
  }

  private import(children: Nodes): Node {
    const dotted = (nodes: Nodes): string => nodes.map((node) => this.sourceOf(node)).join("");
    const [from = [], names = []] = splitAt(
      children.filter(({ name }) => !/^(?:from|[()])$/.test(name)),
      "import",
    );
    const imports = splitAt(names, ",").map((group) => {
      const [path = [], alias] = splitAt(group, "as");
      const name = dotted(path);
      if (name === "*") return unsupported(`imports everything from ${dotted(from)}`);
      const module: Node = { kind: "import", module: dotted(from) || name };
      if (from.length > 0) return assign(this.bind(dotted(alias ?? path)), member(module, name));
      if (alias) return assign(this.bind(dotted(alias)), module);
      const top = this.sourceOf(path[0]);
      return discard([module, assign(this.bind(top), { kind: "import", module: top })]);
    });
    return discard(imports);
  }

  /** `with` and `except` give unknown data to the name after `as`. */
  private withAliases(children: Nodes): Node[] {
    return children.flatMap((node, index) => {
      if (children[index - 1]?.name === "as") return this.assignTo([node], UNKNOWN_DATA);
      return this.parts([node]).map((part) => (node.name === "Body" ? part : operation(part)));
    });
  }

  private definition(children: Nodes): Node {
    const named = (name: string): SyntaxNode | undefined => children.find((child) => child.name === name);
    const body = named("Body");
    if (!body || children[0]?.name !== "def" || named("TypeParamList")) return this.unknown(children);
    const definition = this.function(named("ParamList"), (scope, result) => {
      const statements = new StatementTranslator(this.source, scope, new Set(), result).statement(body);
      return discard([statements, assign(result, constant("None"))]);
    });
    return discard([
      assign(this.bind(this.sourceOf(named("VariableName"))), definition),
      ...this.annotations(children),
    ]);
  }

  private scopeDeclaration([keyword, ...names]: Nodes): Node {
    for (const name of names) this.outerNames?.add(this.sourceOf(name));
    // Names are looked up from the inside out, so `global` could not pass over a function around this one.
    return keyword?.name === "global" && this.scope.parent?.parent ? this.unknown([]) : discard([]);
  }
}

/** Going on past a syntax error finds more effects, but is slow, so only short code gets that. */
function parsed(code: string): Tree | undefined {
  try {
    return parser.configure({ strict: code.length > LONGEST_WITH_ERRORS }).parse(code);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function translatePython(code: string): Node {
  const tree = parsed(code);
  if (!tree) return unsupported("does not parse");
  let problem = READ_DIFFERENTLY.test(code) ? "has characters that pdp cannot read as Python does" : undefined;
  tree.iterate({
    enter({ type, name, from, to }) {
      if (type.isError) problem ??= "does not parse";
      // Python folds the many Unicode spellings of a letter in a name into one.
      if (name.endsWith("Name") && /[^\w\ufdd1]/.test(code.slice(from, to))) problem ??= "has a name outside ASCII";
    },
  });
  const program = new StatementTranslator(code, new Scope(), undefined, temporary()).statement(tree.topNode);
  return problem ? unsupported(problem, [program]) : program;
}
