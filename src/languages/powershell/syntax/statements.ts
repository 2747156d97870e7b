import { readBody, readParameters, readScriptBlock } from "./blocks";
import { readCommand, readRedirections } from "./commands";
import { type Cursor, DASHES, DOUBLE_QUOTES, NUMBER, SINGLE_QUOTES, token, WORD_ENDS } from "./cursor";
import { readCondition, readExpression, readPrimary, readType } from "./expressions";
import { readBareWord, readVariable } from "./strings";
import type { Branch, Expression, Jump, Stage, Statement, Switch } from "./tree";

const keyword = (names: string): RegExp => token(`(${names})(?=$|[${WORD_ENDS}])`);

const KEYWORD = keyword("if|foreach|for|while|do|switch|try|function|filter|return|throw|exit|break|continue");
const UNREAD_KEYWORD = keyword("trap|class|enum|using|data|workflow|configuration|dynamicparam|clean|param|:\\w+");
const [ELSEIF, ELSE, IN, FINALLY] = [keyword("elseif"), keyword("else"), /in\b/iy, keyword("finally")];
const CATCH = /catch(?=[\s[{])/iy;
const STATEMENT_END = /$|[\r\n;)}]/y;
const ASSIGNMENT = token(`([+*/%${DASHES}]|\\?\\?)?=`);
/** A word that starts with digits is a number only if it ends there: `7z` is a command. */
const STARTS_EXPRESSION = token(
  `[$@(\\[{!,+${DASHES}${SINGLE_QUOTES}${DOUBLE_QUOTES}]|${NUMBER.source}(?=$|[${WORD_ENDS}+*/%>${DASHES}]|\\.\\.)`,
);

/** Adds statements up to `closer`, and takes that too. An empty `closer` is the end of the code. */
export function readStatements(cursor: Cursor, closer: string, statements: Statement[] = []): Statement[] {
  for (;;) {
    do cursor.skipLines();
    while (cursor.take(";"));
    if (closer === "" ? cursor.isAtEnd : cursor.take(closer)) return statements;
    const statement = readStatement(cursor);
    statements.push(statement);
    cursor.skipSpace();
    const needsEnd = statement.kind === "pipeline" || statement.kind === "chain";
    if (needsEnd && !cursor.sees(STATEMENT_END)) cursor.fail();
  }
}

export function readStatement(cursor: Cursor): Statement {
  cursor.skipLines();
  const unread = cursor.match(UNREAD_KEYWORD)?.[0];
  if (unread) cursor.fail(`"${unread}" is not followed`);
  const word = cursor.match(KEYWORD)?.[0].toLowerCase();
  return cursor.nested(() => (word ? readKeywordStatement(cursor, word) : readChain(cursor)));
}

function readKeywordStatement(cursor: Cursor, word: string): Statement {
  const loop = { kind: "loop", setup: undefined, step: undefined, testsLast: false } as const;
  switch (word) {
    case "if":
      return readIf(cursor);
    case "foreach":
      return readForeach(cursor);
    case "for": {
      cursor.expect("(");
      const [setup, test, step] = [";", ";", ")"].map((closer) => readOptional(cursor, closer));
      return { ...loop, setup, test, step, body: readBody(cursor) };
    }
    case "while":
      return { ...loop, test: readCondition(cursor), body: readBody(cursor) };
    case "do": {
      const body = readBody(cursor);
      if (!cursor.matchAhead(/while|until/iy)) cursor.fail();
      return { ...loop, body, test: readCondition(cursor), testsLast: true };
    }
    case "switch":
      return readSwitch(cursor);
    case "try":
      return readTry(cursor);
    case "function":
    case "filter":
      return readFunction(cursor, word === "filter");
    default:
      return readJump(cursor, word as Jump);
  }
}

function readOptional(cursor: Cursor, closer: string): Statement | undefined {
  cursor.skipLines();
  const statement = cursor.next === closer ? undefined : readStatement(cursor);
  cursor.expect(closer);
  return statement;
}

function readIf(cursor: Cursor): Statement {
  const branches: Branch[] = [];
  do branches.push({ test: readCondition(cursor), body: readBody(cursor) });
  while (cursor.matchAhead(ELSEIF));
  return { kind: "if", branches, otherwise: cursor.matchAhead(ELSE) ? readBody(cursor) : [] };
}

function readForeach(cursor: Cursor): Statement {
  cursor.expect("(");
  cursor.skipLines();
  const { name } = readVariable(cursor);
  if (!cursor.matchAhead(IN)) cursor.fail('"in" is missing');
  const items = readStatement(cursor);
  cursor.expect(")");
  return { kind: "foreach", name, items, body: readBody(cursor) };
}

function readSwitch(cursor: Cursor): Switch {
  while (cursor.matchAhead(/-(?:regex|wildcard|exact|casesensitive)\b/iy));
  const subject = readCondition(cursor);
  const cases: Switch["cases"][number][] = [];
  cursor.expect("{");
  for (;;) {
    while (cursor.matchAhead(/;/y));
    cursor.skipLines();
    if (cursor.take("}")) return { kind: "switch", subject, cases };
    const pattern: Expression = cursor.sees(/[$({]/y) ? readPrimary(cursor) : readBareWord(cursor);
    cases.push({ pattern, body: readBody(cursor) });
  }
}

function readTry(cursor: Cursor): Statement {
  const body = readBody(cursor);
  const handlers: Statement[][] = [];
  while (cursor.matchAhead(CATCH)) {
    while (cursor.matchAhead(/,?\s*(?=\[)/y)) readType(cursor);
    handlers.push(readBody(cursor));
  }
  return { kind: "try", body, handlers, cleanup: cursor.matchAhead(FINALLY) ? readBody(cursor) : [] };
}

function readFunction(cursor: Cursor, isFilter: boolean): Statement {
  const name = cursor.matchAhead(/[\p{L}\d_:.-]+/uy)?.[0] ?? cursor.fail("a function has no name");
  const declared = cursor.matchAhead(/\(/y) ? readParameters(cursor) : [];
  const read = readScriptBlock(cursor);
  const block = { ...read, parameters: [...declared, ...read.parameters] };
  return { kind: "function", name, block: isFilter ? { ...block, each: block.body, body: [] } : block };
}

function readJump(cursor: Cursor, jump: Jump): Statement {
  cursor.skipSpace();
  if (cursor.sees(STATEMENT_END)) return { kind: "jump", jump, value: undefined };
  if (jump === "break" || jump === "continue") cursor.fail("labels are not followed");
  return { kind: "jump", jump, value: readStatement(cursor) };
}

function readChain(cursor: Cursor): Statement {
  const first = readPipeline(cursor);
  const links = [first];
  while (cursor.match(/&&|\|\|/y)) {
    cursor.skipLines();
    links.push(readPipeline(cursor));
  }
  const statement: Statement = links.length === 1 ? first : { kind: "chain", links };
  return cursor.take("&") ? { kind: "job", statement } : statement;
}

function readPipeline(cursor: Cursor): Statement {
  const start = cursor.at;
  const stages: Stage[] = [];
  if (cursor.sees(STARTS_EXPRESSION)) {
    const value = readExpression(cursor);
    const assignment = cursor.match(ASSIGNMENT);
    if (assignment) {
      const operator = assignment[1] ?? "";
      return { kind: "assignment", target: value, operator, value: readStatement(cursor), start, end: cursor.at };
    }
    stages.push({ kind: "expression", value, redirections: readRedirections(cursor), start, end: cursor.at });
  } else stages.push(readCommand(cursor));
  while (cursor.matchAhead(/\|(?!\|)/y)) {
    cursor.skipLines();
    stages.push(readCommand(cursor));
  }
  return { kind: "pipeline", stages };
}
