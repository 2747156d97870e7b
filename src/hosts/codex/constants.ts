// Works out the JavaScript expressions whose value is written in the source. Nothing is run.
import type { AnyNode, CallExpression, MemberExpression, ObjectExpression, Pattern, TemplateLiteral } from "acorn";

/** The value of an expression that is only known when the script runs. It may stand inside an array or an object. */
export const NOT_CONSTANT: unique symbol = Symbol("unknown");

/** The variables in scope. A name that is absent is unknown. */
export type ConstantScope = Map<string, unknown>;

/** Doubling a string on each line would otherwise use up the memory. */
const LONGEST_TEXT = 4 * 1024 * 1024;

const isPrintable = (data: unknown): boolean => typeof data === "string" || typeof data === "number";

function joined(parts: readonly unknown[], separator = ""): unknown {
  if (!parts.every(isPrintable)) return NOT_CONSTANT;
  const length = parts.reduce<number>((sum, part) => sum + String(part).length + separator.length, 0);
  return length > LONGEST_TEXT ? NOT_CONSTANT : parts.join(separator);
}

const template = ({ quasis, expressions }: TemplateLiteral, form: "raw" | "cooked", scope: ConstantScope): unknown =>
  joined(
    quasis.flatMap(({ value }, at) => [value[form], expressions[at] ? evaluateConstant(expressions[at], scope) : ""]),
  );

function keyOf(key: AnyNode, computed: boolean, scope: ConstantScope): string | undefined {
  const name = !computed && key.type === "Identifier" ? key.name : evaluateConstant(key, scope);
  return isPrintable(name) ? String(name) : undefined;
}

/** The `b` of `a.b` or `a["b"]`. */
export const memberName = ({ property, computed }: MemberExpression, scope: ConstantScope): string | undefined =>
  keyOf(property, computed, scope);

const member = (owner: unknown, key: string | undefined): unknown =>
  typeof owner === "object" && owner !== null && key !== undefined && Object.hasOwn(owner, key)
    ? Reflect.get(owner, key)
    : NOT_CONSTANT;

function object({ properties }: ObjectExpression, scope: ConstantScope): unknown {
  const entries: [string, unknown][] = [];
  for (const property of properties) {
    if (property.type === "SpreadElement") {
      const spread = evaluateConstant(property.argument, scope);
      if (typeof spread !== "object" || spread === null) return NOT_CONSTANT;
      entries.push(...Object.entries(spread));
    } else {
      const key = keyOf(property.key, property.computed, scope);
      if (key === undefined) return NOT_CONSTANT;
      entries.push([key, evaluateConstant(property.value, scope)]);
    }
  }
  return Object.fromEntries(entries);
}

/** Of all calls, only `[…].join(…)` is worked out. Scripts use it to write a patch or a long command. */
function call({ callee, arguments: [given] }: CallExpression, scope: ConstantScope): unknown {
  if (callee.type !== "MemberExpression" || memberName(callee, scope) !== "join") return NOT_CONSTANT;
  const items = evaluateConstant(callee.object, scope);
  const separator = given ? evaluateConstant(given, scope) : ",";
  return Array.isArray(items) && typeof separator === "string" ? joined(items, separator) : NOT_CONSTANT;
}

const isStringRaw = (tag: AnyNode, scope: ConstantScope): boolean =>
  tag.type === "MemberExpression" &&
  tag.object.type === "Identifier" &&
  tag.object.name === "String" &&
  memberName(tag, scope) === "raw";

export function evaluateConstant(node: AnyNode, scope: ConstantScope): unknown {
  switch (node.type) {
    case "Literal":
      return node.regex || node.bigint ? NOT_CONSTANT : node.value;
    case "Identifier":
      return scope.has(node.name) ? scope.get(node.name) : NOT_CONSTANT;
    case "TemplateLiteral":
      return template(node, "cooked", scope);
    case "TaggedTemplateExpression":
      return isStringRaw(node.tag, scope) ? template(node.quasi, "raw", scope) : NOT_CONSTANT;
    case "BinaryExpression": {
      const sides =
        node.operator === "+" ? [evaluateConstant(node.left, scope), evaluateConstant(node.right, scope)] : [];
      return sides.some((side) => typeof side === "string") ? joined(sides) : NOT_CONSTANT;
    }
    case "ArrayExpression":
      if (node.elements.some((element) => element?.type === "SpreadElement")) return NOT_CONSTANT;
      return node.elements.map((element) => (element ? evaluateConstant(element, scope) : NOT_CONSTANT));
    case "ObjectExpression":
      return object(node, scope);
    case "MemberExpression":
      return member(evaluateConstant(node.object, scope), memberName(node, scope));
    case "CallExpression":
      return call(node, scope);
    default:
      return NOT_CONSTANT;
  }
}

/** The name and the value of each variable that `pattern` declares when it is given `data`. */
export function bindings(pattern: Pattern | null, data: unknown, scope: ConstantScope): [string, unknown][] {
  switch (pattern?.type) {
    case "Identifier":
      return [[pattern.name, data]];
    case "AssignmentPattern":
      return bindings(pattern.left, data, scope);
    case "RestElement":
      return bindings(pattern.argument, NOT_CONSTANT, scope);
    case "ArrayPattern":
      return pattern.elements.flatMap((element, at) => bindings(element, member(data, String(at)), scope));
    case "ObjectPattern":
      return pattern.properties.flatMap((property) =>
        property.type === "RestElement"
          ? bindings(property, NOT_CONSTANT, scope)
          : bindings(property.value, member(data, keyOf(property.key, property.computed, scope)), scope),
      );
    default:
      return [];
  }
}
