import type * as Syntax from "acorn";
import { parse } from "acorn";
import { ANY } from "../../model/value";
import {
  after,
  assign,
  constant,
  discard,
  either,
  elementOf,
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

type AnyNode = Syntax.AnyNode;

const UNDEFINED = constant("undefined");
const isTest = (operator: string): boolean => /^(?:[=!]==?|in|instanceof|!|typeof|void)$/.test(operator);

const childrenOf = (node: AnyNode): AnyNode[] =>
  Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");

function binary(operator: string, left: Node, right: Node): Node {
  if (operator === "+") return { kind: "add", left, right };
  if (/^(?:&&|\|\||\?\?)$/.test(operator)) return either(left, right);
  // Every other operator gives a number or a boolean. Rendering the operands covers what converting them may run.
  return discard(isTest(operator) ? [left, right] : [{ kind: "template", parts: [left, right] }]);
}

class Translator {
  constructor(
    private readonly scope: Scope,
    /** Where `var` declares. Undefined at the top level, where it assigns a global. */
    private readonly functionScope: Scope | undefined,
    /** What the function returns. At the top level, the values of the statements. */
    private readonly result: Name,
  ) {}

  node(node: AnyNode | null | undefined): Node {
    if (!node) return UNDEFINED;
    switch (node.type) {
      case "Program":
      case "BlockStatement":
      case "ForStatement":
      case "SwitchStatement":
        return discard(this.block().children(node));
      case "ExpressionStatement":
        return this.functionScope ? this.node(node.expression) : assign(this.result, this.node(node.expression));
      case "EmptyStatement":
      case "IfStatement":
      case "WhileStatement":
      case "DoWhileStatement":
      case "SwitchCase":
      case "TryStatement":
        return discard(this.children(node));
      case "BreakStatement":
      case "ContinueStatement":
        return UNDEFINED;
      case "LabeledStatement":
        return this.node(node.body);
      case "ThrowStatement":
        return operation(this.node(node.argument));
      case "ReturnStatement":
        return assign(this.result, this.node(node.argument));
      case "CatchClause": {
        const inner = this.block();
        return discard([
          node.param ? inner.pattern(node.param, UNKNOWN_DATA, inner.scope) : UNDEFINED,
          inner.node(node.body),
        ]);
      }
      case "ForInStatement":
      case "ForOfStatement":
        return this.block().loop(node);
      case "VariableDeclaration":
        return this.declaration(node, (declarator) => this.node(declarator.init));
      case "FunctionDeclaration":
        // A function in a block is also visible outside it, as a `var` is.
        return node.id ? this.pattern(node.id, this.function(node), this.functionScope) : this.function(node);
      case "ImportDeclaration":
        return this.import(node);
      default:
        return this.expression(node);
    }
  }

  private expression(node: AnyNode): Node {
    switch (node.type) {
      case "Identifier":
        return this.variable(node.name);
      case "Literal":
        if (typeof node.value === "string") return text(node.value);
        return node.regex || node.bigint ? UNKNOWN_DATA : constant(String(node.value));
      case "TemplateLiteral": {
        const parts = node.quasis.flatMap(({ value }, index) => [
          text(value.cooked ?? ANY),
          ...(index < node.expressions.length ? [this.node(node.expressions[index])] : []),
        ]);
        return { kind: "template", parts };
      }
      case "ArrayExpression": {
        const exact = node.elements.every((item) => item?.type !== "SpreadElement");
        return { kind: "list", items: node.elements.map((item) => this.node(item)), exact };
      }
      case "SpreadElement":
        return elementOf(this.node(node.argument));
      case "ObjectExpression":
        return { kind: "record", entries: node.properties.map((property) => this.entry(property)) };
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        return this.function(node);
      case "MemberExpression":
        return this.access(this.node(node.object), node.property, node.computed);
      case "CallExpression":
      case "NewExpression": {
        const spreads = node.arguments.some(({ type }) => type === "SpreadElement");
        const args = node.arguments.map((argument) => this.node(argument));
        return { kind: "call", callee: this.node(node.callee), args, named: [], spreads };
      }
      case "ImportExpression":
        return {
          kind: "call",
          callee: { kind: "import", module: "import()" },
          args: this.children(node),
          named: [],
          spreads: false,
        };
      case "ChainExpression":
        return either(this.node(node.expression), UNDEFINED);
      case "AwaitExpression":
        return this.node(node.argument);
      case "SequenceExpression":
        return after(
          node.expressions.slice(0, -1).map((each) => this.node(each)),
          this.node(node.expressions.at(-1)),
        );
      case "ConditionalExpression":
        return after([this.node(node.test)], either(this.node(node.consequent), this.node(node.alternate)));
      case "UnaryExpression":
        if (node.operator === "delete") return this.pattern(node.argument, UNDEFINED);
        return binary(node.operator === "+" ? "-" : node.operator, this.node(node.argument), UNDEFINED);
      case "UpdateExpression": {
        const target = this.node(node.argument);
        return assign(target, binary("-", target, UNDEFINED));
      }
      case "BinaryExpression":
      case "LogicalExpression":
        return binary(node.operator, this.node(node.left), this.node(node.right));
      case "AssignmentExpression": {
        const right = this.node(node.right);
        if (node.operator === "=") return this.pattern(node.left, right);
        const left = this.node(node.left);
        // `||=` stores nothing new unless it stores its right side.
        if (/^[&|?]{2}=/.test(node.operator)) return either(left, assign(left, right));
        return assign(left, binary(node.operator.slice(0, -1), left, right));
      }
      default:
        return unsupported(
          node.type.startsWith("Class") ? "defines a class" : "has syntax that pdp does not follow",
          this.children(node),
        );
    }
  }

  private block(): Translator {
    return new Translator(new Scope(this.scope), this.functionScope, this.result);
  }

  private children(node: AnyNode): Node[] {
    return childrenOf(node).map((child) => this.node(child));
  }

  private variable(name: string): Name {
    return { kind: "name", name, scope: this.scope };
  }

  private access(object: Node, key: AnyNode, computed: boolean): Node {
    return !computed && key.type === "Identifier"
      ? member(object, key.name)
      : { kind: "index", object, key: this.node(key) };
  }

  private entry(property: Syntax.Property | Syntax.SpreadElement): readonly [Node, Node] {
    if (property.type === "SpreadElement") return [UNKNOWN_DATA, operation(this.node(property.argument))];
    const { key, computed, kind, value } = property;
    const name = !computed && key.type === "Identifier" ? text(key.name) : this.node(key);
    return [name, kind === "init" ? this.node(value) : unsupported("defines a getter or a setter", [this.node(value)])];
  }

  /** Assigns to a name, a member or a destructuring pattern. With `declaresIn`, its names are declared there. */
  private pattern(target: AnyNode, value: Node, declaresIn?: Scope): Node {
    const whole = temporary();
    const parts = (nodes: Node[]): Node => after([assign(whole, value), ...nodes], whole);
    switch (target.type) {
      case "Identifier":
        declaresIn?.declare(target.name);
        return assign(this.variable(target.name), value);
      case "AssignmentPattern":
        return this.pattern(target.left, either(value, this.node(target.right)), declaresIn);
      case "RestElement":
        return this.pattern(target.argument, operation(value), declaresIn);
      case "ArrayPattern":
        return parts(
          target.elements.flatMap((item, position) => {
            const element =
              item?.type === "RestElement" ? whole : either({ kind: "element", of: whole, position }, UNDEFINED);
            return item ? this.pattern(item, element, declaresIn) : [];
          }),
        );
      case "ObjectPattern":
        return parts(
          target.properties.map((property) =>
            property.type === "RestElement"
              ? this.pattern(property, whole, declaresIn)
              : this.pattern(property.value, this.access(whole, property.key, property.computed), declaresIn),
          ),
        );
      default:
        return assign(this.node(target), value);
    }
  }

  private declaration(
    node: Syntax.VariableDeclaration,
    initial: (declarator: Syntax.VariableDeclarator) => Node,
  ): Node {
    const scope = node.kind === "var" ? this.functionScope : this.scope;
    const assignments = node.declarations.map((declarator) => this.pattern(declarator.id, initial(declarator), scope));
    return node.kind.endsWith("using")
      ? unsupported("has syntax that pdp does not follow", assignments)
      : discard(assignments);
  }

  private loop({ type, left, right, body }: Syntax.ForInStatement | Syntax.ForOfStatement): Node {
    const subject = this.node(right);
    const keys: Node = {
      kind: "call",
      callee: member({ kind: "import", module: "Object" }, "keys"),
      args: [subject],
      named: [],
      spreads: false,
    };
    const item = elementOf(type === "ForOfStatement" ? subject : keys);
    const head = left.type === "VariableDeclaration" ? this.declaration(left, () => item) : this.pattern(left, item);
    return discard([head, this.node(body)]);
  }

  private import({ source, specifiers }: Syntax.ImportDeclaration): Node {
    const module: Node = { kind: "import", module: `node:${String(source.value).replace(/^node:/, "")}` };
    const bindings = specifiers.map((specifier) => {
      const imported = specifier.type === "ImportSpecifier" ? this.access(module, specifier.imported, false) : module;
      return this.pattern(specifier.local, imported, this.scope);
    });
    return discard([module, ...bindings]);
  }

  private function(node: Syntax.Function & AnyNode): Node {
    const scope = new Scope(this.scope);
    const result = temporary();
    const inner = new Translator(scope, scope, result);
    const parameters: Name[] = [];
    const otherParameters: Name[] = [];
    const bindings = node.params.map((pattern) => {
      const parameter = temporary();
      (pattern.type === "RestElement" ? otherParameters : parameters).push(parameter);
      return inner.pattern(pattern, parameter, scope);
    });
    const returned = node.expression ? inner.node(node.body) : after([inner.node(node.body)], UNDEFINED);
    const body = discard([...bindings, assign(result, returned)]);
    const definition: Node = { kind: "function", parameters, otherParameters, result, body };
    if (node.generator) return unsupported("defines a generator", [definition]);
    // A function expression's own name is visible only inside it.
    return node.type === "FunctionExpression" && node.id ? inner.pattern(node.id, definition, scope) : definition;
  }
}

function parsed(code: string, sourceType: "script" | "module"): Syntax.Program | undefined {
  try {
    return parse(code, { ecmaVersion: "latest", sourceType, allowHashBang: true });
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** With `printsResult`, as under `node -p`, the value of any statement may be shown. */
export function translateJavaScript(code: string, printsResult = false): Node {
  const program = parsed(code, "script") ?? parsed(code, "module");
  if (!program) return unsupported("does not parse");
  const result = temporary();
  const statements = new Translator(new Scope(), undefined, result).node(program);
  const translated = after([statements], printsResult ? { kind: "template", parts: [result] } : UNDEFINED);
  // These open a comment in a script, and are operators in a module.
  return /<!--|-->/.test(code) && !parsed(code, "module")
    ? unsupported("has an HTML comment", [translated])
    : translated;
}
