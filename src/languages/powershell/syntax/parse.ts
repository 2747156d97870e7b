import { readParameterBlock, readScriptBlock } from "./blocks";
import { Cursor, ParseError } from "./cursor";
import { readStatement, readStatements } from "./statements";
import type { Parameter, ScriptBlock, Statement } from "./tree";

export interface ParsedScript {
  /** With a `problem`, it holds the statements before that. */
  readonly script: ScriptBlock;
  readonly problem: string | undefined;
  /** How much of it is not in string literals. */
  readonly codeLength: number;
}

export function parseScript(source: string): ParsedScript {
  const cursor = new Cursor(source, {
    statement: readStatement,
    statements: readStatements,
    scriptBlock: readScriptBlock,
  });
  const body: Statement[] = [];
  let parameters: readonly Parameter[] = [];
  // This comment is an instruction, which can load a module.
  let problem = /^[ \t]*#requires +(?!-version +[\d.]+\s*$)/im.test(source) ? '"#Requires" is not followed' : undefined;
  try {
    if (source.includes("\0")) cursor.fail("it holds a NUL");
    cursor.take("\ufeff");
    parameters = readParameterBlock(cursor);
    readStatements(cursor, "", body);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    problem = error.message;
  }
  return {
    script: { kind: "block", parameters, first: [], each: [], body, source, start: 0, end: cursor.at },
    problem,
    codeLength: cursor.at - cursor.literalLength,
  };
}
