import type { Cursor } from "./cursor";
import { readExpression, readType } from "./expressions";
import { readVariable } from "./strings";
import type { Parameter, ScriptBlock, Statement } from "./tree";

/** Attributes that only describe a parameter. Others can run code, or change which argument it gets. */
const PLAIN_ATTRIBUTE =
  /\[(?:CmdletBinding\(\)|Parameter\((?:Mandatory(?: *= *\$(?:true|false))?)?\)|Validate(?:Set|NotNull\w*|Range)\([\w'", .-]*\))\]/iy;
const NAMED_PART = /(begin|process|end)\s*(?=\{)/iy;

function readParameter(cursor: Cursor): Parameter {
  while (cursor.matchAhead(PLAIN_ATTRIBUTE));
  cursor.skipLines();
  const type = cursor.next === "[" ? readType(cursor) : undefined;
  cursor.skipLines();
  const { name } = readVariable(cursor);
  const fallback = cursor.matchAhead(/=/y) ? cursor.nested(() => readExpression(cursor, false)) : undefined;
  return { name, type, fallback };
}

/** The parameters after an opening parenthesis, with the closing one. */
export function readParameters(cursor: Cursor): Parameter[] {
  const parameters: Parameter[] = [];
  if (cursor.matchAhead(/\)/y)) return parameters;
  do parameters.push(readParameter(cursor));
  while (cursor.matchAhead(/,/y));
  cursor.expect(")");
  return parameters;
}

/** The `param( … )` that a script or a block may start with. */
export function readParameterBlock(cursor: Cursor): Parameter[] {
  cursor.matchAhead(PLAIN_ATTRIBUTE);
  return cursor.matchAhead(/param\s*\(/iy) ? readParameters(cursor) : [];
}

export function readBody(cursor: Cursor): Statement[] {
  cursor.expect("{");
  return cursor.outer.statements(cursor, "}");
}

export function readScriptBlock(cursor: Cursor): ScriptBlock {
  cursor.expect("{");
  const start = cursor.at;
  const parameters = readParameterBlock(cursor);
  const parts = new Map<string, readonly Statement[]>();
  for (let part = cursor.matchAhead(NAMED_PART); part; part = cursor.matchAhead(NAMED_PART))
    parts.set(part[1]?.toLowerCase() ?? "", readBody(cursor));
  const body = [...(parts.get("end") ?? []), ...cursor.outer.statements(cursor, "}")];
  const [first = [], each = []] = [parts.get("begin"), parts.get("process")];
  return { kind: "block", parameters, first, each, body, source: cursor.source, start, end: cursor.at - 1 };
}
