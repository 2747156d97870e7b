import { BLANKS, type Cursor, DASHES, DOUBLE_QUOTES, SINGLE_QUOTES, token, WORD_ENDS } from "./cursor";
import { readList, readPostfix, readPrimary } from "./expressions";
import { readBareWord, readString } from "./strings";
import type { Argument, Command, Expression, Redirection } from "./tree";

const QUOTES = SINGLE_QUOTES + DOUBLE_QUOTES;
const QUOTE = token(`@?[${QUOTES}]`);
const COMMAND_END = /$|[\r\n;|&)}]/y;
const CALL_OPERATOR = token(`&|\\.(?=[${WORD_ENDS}${QUOTES}$])`);
const MERGE = /[1-6*]>&[12]/y;
const REDIRECTION = /([1-6*]?)>>?/y;
/** A name ends at a dot, so `-n.env` is two arguments. With a quote in it, the word is no parameter. */
const PARAMETER = token(`[${DASHES}]([\\p{L}_?][^${WORD_ENDS}${QUOTES}.\\[:]*)(?:(:)|(?=$|[${WORD_ENDS}.\\[]))`);
const SPLAT = token(`@([\\p{L}\\p{Nd}_:]+)(?=$|[${WORD_ENDS}])`);
const VERBATIM = token(`--%(?=$|[${BLANKS}])((?:[^\\r\\n|&"]|&(?!&)|"[^"\\r\\n]*"?)*)`);
/** A variable that other text follows is part of a word: `$dir/file`. Before `.` or `[` it is an expression. */
const WHOLE_VARIABLE = token(
  `\\$(?:\\{[^}]*\\}|[$^?]|[\\p{L}\\p{Nd}_](?:[\\p{L}\\p{Nd}_?]|:(?!:))*)(?=$|[${WORD_ENDS}.\\[]|::)`,
);

function readWord(cursor: Cursor): Expression {
  if (cursor.sees(WHOLE_VARIABLE) || cursor.sees(/[$@]?\(|@?\{/y)) return readPostfix(cursor, readPrimary(cursor));
  const quoted = readString(cursor);
  if (quoted) return readPostfix(cursor, quoted);
  return cursor.sees(/[<>@]/y) ? cursor.fail() : readBareWord(cursor);
}

/** Where the last word before the cursor ends. */
function endOfWord(cursor: Cursor): number {
  let end = cursor.at;
  while (cursor.source[end - 1] === " ") end--;
  return end;
}

function readArgument(cursor: Cursor): Argument {
  const start = cursor.at;
  const verbatim = cursor.match(VERBATIM);
  if (verbatim) return { kind: "verbatim", text: verbatim[1] ?? "", start, end: cursor.at };
  const splatted = cursor.match(SPLAT)?.[1];
  if (splatted) return { kind: "splat", variable: { kind: "variable", name: splatted }, start, end: cursor.at };
  const [, name, colon] = cursor.match(PARAMETER) ?? [];
  if (name) {
    const value = colon ? readList(cursor, readWord) : undefined;
    return { kind: "parameter", name, value, start, end: endOfWord(cursor) };
  }
  const isQuoted = cursor.sees(QUOTE);
  const value = readList(cursor, readWord);
  const isOneString = isQuoted && (value.kind === "text" || value.kind === "template");
  return { kind: "value", value, isQuoted: isOneString, start, end: endOfWord(cursor) };
}

/** Adds the redirections at the cursor. Merging one stream into another touches no file, and is left out. */
export function readRedirections(cursor: Cursor, redirections: Redirection[] = []): Redirection[] {
  for (;;) {
    cursor.skipSpace();
    if (cursor.match(MERGE)) continue;
    const stream = cursor.match(REDIRECTION)?.[1];
    if (stream === undefined) return redirections;
    cursor.skipSpace();
    const start = cursor.at;
    const target = readWord(cursor);
    redirections.push({ takesOutput: /^[1*]?$/.test(stream), target, start, end: cursor.at });
  }
}

export function readCommand(cursor: Cursor): Command {
  const start = cursor.at;
  const operator = cursor.match(CALL_OPERATOR)?.[0];
  if (operator) cursor.skipLines();
  const name = readWord(cursor);
  const args: Argument[] = [];
  const redirections = readRedirections(cursor);
  while (!cursor.sees(COMMAND_END)) {
    args.push(readArgument(cursor));
    readRedirections(cursor, redirections);
  }
  return { kind: "command", isDotted: operator === ".", name, args, redirections, start, end: endOfWord(cursor) };
}
