import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { PdpError } from "../../model/errors";
import type { Source } from "../../model/policy";

export interface JsoncDocument {
  readonly root: Node;
  sourceOf(node: Pick<Node, "offset">): Source;
}

export interface Property {
  readonly key: string;
  readonly keyNode: Node;
  readonly node: Node;
}

const SYNTAX_ERRORS: Readonly<Record<string, string>> = {
  InvalidSymbol: "unexpected text; keys and strings need double quotes",
  InvalidEscapeCharacter: "invalid escape; write a backslash as \\\\",
  EndOfFileExpected: "unexpected text after the end",
};

function describe({ error }: ParseError): string {
  const code = printParseErrorCode(error);
  return SYNTAX_ERRORS[code] ?? code.replace(/\B[A-Z]/g, " $&").toLowerCase();
}

/** Finds the line and column of an offset, by binary search among the starts of lines. */
function locator(text: string, file: string): JsoncDocument["sourceOf"] {
  const starts = [0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  return ({ offset }) => {
    let low = 0;
    for (let high = starts.length; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { file, line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  };
}

/** JSON with comments and trailing commas, keeping positions and key order. */
export function parseJsonc(text: string, file: string): JsoncDocument {
  const sourceOf = locator(text, file);
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new PdpError("nested too deeply", sourceOf({ offset: 0 }));
  }
  if (errors[0]) throw new PdpError(describe(errors[0]), sourceOf(errors[0]));
  if (!root) throw new PdpError("the file is empty", sourceOf({ offset: 0 }));
  return { root, sourceOf };
}

/** An object's properties in the file's order, repeated keys included. */
export function propertiesOf(object: Node): Property[] {
  const properties: Property[] = [];
  for (const { children } of object.children ?? []) {
    const keyNode = children?.[0];
    const node = children?.[1];
    if (keyNode && node) properties.push({ key: keyNode.value, keyNode, node });
  }
  return properties;
}
