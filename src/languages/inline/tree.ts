// The small language that Python and JavaScript are both translated to. It says where values can flow, and nothing
// of order or of control flow.
import { ANY } from "../../model/value";

/** A set of variable names. Names are looked up once the whole program is translated, so declarations are hoisted. */
export class Scope {
  private readonly names = new Set<string>();

  constructor(readonly parent?: Scope) {}

  declare(name: string): void {
    this.names.add(name);
  }

  /** The innermost scope that declares the name. Undefined for a global. */
  owner(name: string): Scope | undefined {
    return this.names.has(name) ? this : this.parent?.owner(name);
  }
}

export interface Name {
  readonly kind: "name";
  readonly name: string;
  readonly scope: Scope;
}

export interface FunctionNode {
  readonly kind: "function";
  readonly parameters: readonly Name[];
  /** Parameters that gather further arguments, or that can only be given by name. They hold unknown data. */
  readonly otherParameters: readonly Name[];
  /** The variable that its `return` statements assign to. */
  readonly result: Name;
  readonly body: Node;
}

export interface CallNode {
  readonly kind: "call";
  readonly callee: Node;
  readonly args: readonly Node[];
  readonly named: readonly (readonly [name: string, value: Node])[];
  /** Some arguments are unpacked from a list or a dictionary, so their positions are not known. */
  readonly spreads: boolean;
}

export type Node =
  | Name
  | FunctionNode
  | CallNode
  | { readonly kind: "text"; readonly text: string }
  /** A number, a boolean or a null, as the language prints it. */
  | { readonly kind: "constant"; readonly text: string }
  | { readonly kind: "import"; readonly module: string }
  | { readonly kind: "member"; readonly object: Node; readonly name: string }
  | { readonly kind: "index"; readonly object: Node; readonly key: Node }
  /** Any one of the values that looping over `of` gives, or the one at `position`. */
  | { readonly kind: "element"; readonly of: Node; readonly position?: number }
  /** Some of the items of a list or a text. With `start`, all from that position on. */
  | { readonly kind: "slice"; readonly object: Node; readonly start?: number }
  /** Unless it is `exact`, it holds any number of each item, in any order. */
  | { readonly kind: "list"; readonly items: readonly Node[]; readonly exact: boolean }
  | { readonly kind: "record"; readonly entries: readonly (readonly [key: Node, value: Node])[] }
  /** The parts as text, one after the other. */
  | { readonly kind: "template"; readonly parts: readonly Node[] }
  | { readonly kind: "add" | "divide"; readonly left: Node; readonly right: Node }
  /** Any other operator, whose result is unknown data made from the operands. */
  | { readonly kind: "operation"; readonly operands: readonly Node[] }
  /** The value of `value`, once `nodes` are evaluated for their effects. */
  | { readonly kind: "after"; readonly nodes: readonly Node[]; readonly value: Node }
  | { readonly kind: "either"; readonly options: readonly Node[] }
  | { readonly kind: "assign"; readonly target: Node; readonly value: Node }
  /** `what` completes a sentence that starts with the code: `defines a class`. Its parts are still followed. */
  | { readonly kind: "unsupported"; readonly what: string; readonly nodes: readonly Node[] };

export const text = (value: string): Node => ({ kind: "text", text: value });
export const constant = (value: string): Node => ({ kind: "constant", text: value });
export const member = (object: Node, name: string): Node => ({ kind: "member", object, name });
export const elementOf = (of: Node): Node => ({ kind: "element", of });
export const operation = (...operands: Node[]): Node => ({ kind: "operation", operands });
export const after = (nodes: readonly Node[], value: Node): Node => ({ kind: "after", nodes, value });
/** For statements, conditions and comparisons: the values of the nodes go nowhere, and the result is a plain unknown. */
export const discard = (nodes: readonly Node[]): Node => after(nodes, text(ANY));
export const either = (...options: Node[]): Node => ({ kind: "either", options });
export const assign = (target: Node, value: Node): Node => ({ kind: "assign", target, value });
export const unsupported = (what: string, nodes: readonly Node[] = []): Node => ({ kind: "unsupported", what, nodes });

export const UNKNOWN_DATA: Node = operation();

/** A variable that the source cannot name, for a function's result or a value that is being unpacked. */
export function temporary(): Name {
  const scope = new Scope();
  scope.declare("");
  return { kind: "name", name: "", scope };
}
