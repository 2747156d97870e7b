import { type Cursor, DASHES, NUMBER, token } from "./cursor";
import { readString, readVariable } from "./strings";
import type { Expression, Statement, Table } from "./tree";

/** From the loosest to the tightest. */
const BINARY_LEVELS: readonly RegExp[] = [
  `[${DASHES}](and|or|xor)\\b`,
  `[${DASHES}](band|bor|bxor)\\b`,
  `[${DASHES}]([ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)|join|is|isnot|as|shl|shr)(?![a-z])`,
  "(\\?\\?)(?!=)",
  `([+${DASHES}])(?![=a-z+${DASHES}])`,
  "(\\*(?!>)|[/%])(?!=)",
  `[${DASHES}](f)(?![a-z])`,
  "(\\.\\.)",
].map(token);

const INCREMENT = token(`\\+\\+|[${DASHES}]{2}`);
const UNARY = token(`[${DASHES}](not|bnot|[ci]?split|join)(?![a-z])|([!+,${DASHES}])`);
const NAME = /[\p{L}_][\p{L}\p{Nd}_]*/uy;
const KEY = /[\p{L}_][\p{L}\p{Nd}_]*(?=\s*=)/uy;
const STARTS_OPERAND = token(`[$@(\\[{"'\\u2018-\\u201e\\d!+${DASHES}]`);

/** Inside a method's parentheses, a comma separates arguments rather than making an array. */
export function readExpression(cursor: Cursor, takesCommas = true): Expression {
  const test = readBinary(cursor, 0, takesCommas);
  if (!cursor.take("?")) return test;
  return cursor.nested(() => {
    const yes = readExpression(cursor, takesCommas);
    cursor.expect(":");
    return { kind: "ternary", test, yes, no: readExpression(cursor, takesCommas) };
  });
}

function readBinary(cursor: Cursor, level: number, takesCommas: boolean): Expression {
  const pattern = BINARY_LEVELS[level];
  if (!pattern) return takesCommas ? readList(cursor, readUnary) : readSpaced(cursor, readUnary);
  let left = readBinary(cursor, level + 1, takesCommas);
  for (let found = cursor.match(pattern); found; found = cursor.match(pattern)) {
    const operator = plainOperator(found[1]);
    left = { kind: "binary", operator, left, right: readBinary(cursor, level + 1, takesCommas) };
  }
  return left;
}

const plainOperator = (written = ""): string => written.toLowerCase().replace(/[\u2013-\u2015]/, "-");

function readSpaced(cursor: Cursor, read: (cursor: Cursor) => Expression): Expression {
  cursor.skipLines();
  const expression = read(cursor);
  cursor.skipSpace();
  return expression;
}

/** One element, or several with commas between them. */
export function readList(cursor: Cursor, readElement: (cursor: Cursor) => Expression): Expression {
  const first = readSpaced(cursor, readElement);
  const elements = [first];
  while (cursor.take(",")) elements.push(readSpaced(cursor, readElement));
  return elements.length === 1 ? first : { kind: "list", elements };
}

/** A type's name in brackets, in lower case and without `System.`. */
export function readType(cursor: Cursor): string {
  const start = cursor.at;
  let depth = 0;
  do {
    const bracket = cursor.match(/[\w.+`, ]*([[\]])/y)?.[1] ?? cursor.fail("a type's name is not closed");
    depth += bracket === "[" ? 1 : -1;
  } while (depth > 0);
  return typeName(cursor.source.slice(start + 1, cursor.at - 1));
}

export const typeName = (written: string): string => written.toLowerCase().replace(/ |(?<![\w.])system\./g, "");

function readUnary(cursor: Cursor): Expression {
  const readOperand = (): Expression => cursor.nested(() => readSpaced(cursor, readUnary));
  if (cursor.match(INCREMENT)) return { kind: "increment", target: readOperand() };
  const [, named, sign] = cursor.match(UNARY) ?? [];
  if (sign === ",") return { kind: "list", elements: [readOperand()] };
  if (named ?? sign) return { kind: "unary", operator: plainOperator(named ?? sign), operand: readOperand() };
  if (cursor.next !== "[") {
    const operand = readPostfix(cursor, readPrimary(cursor));
    cursor.skipSpace();
    return cursor.match(INCREMENT) ? { kind: "increment", target: operand } : operand;
  }
  const name = readType(cursor);
  if (cursor.sees(/::|\./y)) return readPostfix(cursor, { kind: "type", name });
  cursor.skipSpace();
  const isCast = cursor.sees(STARTS_OPERAND) && !cursor.sees(token(`[${DASHES}][a-z]`));
  return isCast ? { kind: "cast", type: name, operand: readOperand() } : { kind: "type", name };
}

/** The members, method calls and indexes that follow a value with no space before them. */
export function readPostfix(cursor: Cursor, value: Expression): Expression {
  let target = value;
  for (;;) {
    cursor.checkLength();
    const access = cursor.match(/\??\[|::|\??\.(?!\.)/y)?.[0];
    if (access === undefined) return target;
    if (access.endsWith("[")) {
      target = { kind: "index", target, index: cursor.nested(() => readExpression(cursor)) };
      cursor.expect("]");
    } else {
      const written = cursor.match(NAME)?.[0];
      const name: Expression = written ? { kind: "text", text: written } : readPrimary(cursor);
      target = { kind: "member", target, name, isStatic: access === "::", args: readArguments(cursor) };
    }
  }
}

function readArguments(cursor: Cursor): Expression[] | undefined {
  if (cursor.next === "{") return [readPrimary(cursor)];
  if (!cursor.take("(")) return undefined;
  const args: Expression[] = [];
  if (cursor.matchAhead(/\)/y)) return args;
  do args.push(cursor.nested(() => readExpression(cursor, false)));
  while (cursor.matchAhead(/,/y));
  cursor.expect(")");
  return args;
}

export function readPrimary(cursor: Cursor): Expression {
  if (cursor.take("$("))
    return { kind: "statements", statements: cursor.outer.statements(cursor, ")"), isArray: false };
  if (cursor.take("@(")) return { kind: "statements", statements: cursor.outer.statements(cursor, ")"), isArray: true };
  if (cursor.take("@{")) return readTable(cursor);
  if (cursor.next === "$") return readVariable(cursor);
  if (cursor.next === "{") return cursor.outer.scriptBlock(cursor);
  if (cursor.next === "(") return { kind: "group", statement: readCondition(cursor) };
  const [, digits, unit] = cursor.match(NUMBER) ?? [];
  if (digits === undefined) return readString(cursor) ?? cursor.fail();
  return { kind: "number", value: Number(digits) * 1024 ** (unit ? "kmgtp".indexOf(unit.toLowerCase()) + 1 : 0) };
}

/** A statement in parentheses. */
export function readCondition(cursor: Cursor): Statement {
  cursor.expect("(");
  const statement = cursor.outer.statement(cursor);
  cursor.expect(")");
  return statement;
}

function readTable(cursor: Cursor): Table {
  const entries: Table["entries"][number][] = [];
  for (;;) {
    while (cursor.matchAhead(/;/y));
    if (cursor.matchAhead(/\}/y)) return { kind: "table", entries };
    const name = cursor.matchAhead(KEY)?.[0];
    const key: Expression = name ? { kind: "text", text: name } : cursor.nested(() => readSpaced(cursor, readUnary));
    cursor.expect("=");
    entries.push([key, cursor.outer.statement(cursor)]);
  }
}
