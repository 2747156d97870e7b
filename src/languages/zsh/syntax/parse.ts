import type { Statement } from "unbash";
import { LimitExceeded } from "../../../model/limits";
import type { ParsedCode } from "../../bash/syntax/parse";
import { Parser } from "./parser";
import { ZshSyntaxError } from "./source-reader";
import type { Segment } from "./tree";

function parseWith(source: string, read: (parser: Parser, statements: Statement[]) => void): ParsedCode {
  const commands: Statement[] = [];
  let problem: string | undefined;
  try {
    read(new Parser(source, { depth: 0, steps: 0 }), commands);
  } catch (error) {
    if (!(error instanceof ZshSyntaxError)) throw error;
    problem = error.message;
  }
  return {
    script: { type: "Script", pos: 0, end: source.length, shebang: undefined, commands },
    problem,
    source,
    bodyOf: (heredoc) => heredoc.body.text,
    spanOf: ({ pos, end }) => ({ start: pos, end }),
  };
}

/** Parses zsh code within the limits. Broken code still gives the statements before the error. */
export function parseZsh(source: string): ParsedCode {
  if (source.includes("\0")) throw new LimitExceeded("holds a NUL byte");
  return parseWith(source, (parser, statements) => parser.parseInto(statements));
}

/** Parses text in which only expansions and backslashes are special. `segments` is undefined after a syntax error. */
export function parseExpandedText(source: string): { code: ParsedCode; segments: readonly Segment[] | undefined } {
  let segments: Segment[] | undefined;
  const code = parseWith(source, (parser) => {
    segments = parser.heredocText();
  });
  return { code, segments };
}
