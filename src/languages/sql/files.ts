// The files, URLs and commands that a statement names. A server on this machine reaches the same files as its client.
import type { Access } from "../../model/path";
import { ANY } from "../../model/value";
import type { SqlDialect } from "./dialects";
import { unknownCalls } from "./functions";
import { bare, type Statement } from "./statements";

export interface NamedResource {
  /** A path or a URL, or shell code for `program`. It is `ANY` when the statement computes it. */
  readonly text: string;
  readonly use: Access | "both" | "program";
}

/** DuckDB's and SQLite's functions that only read the file which they are given. */
export const READS_FILE =
  /^(?:readfile|read_(?:csv|json|ndjson|json_objects)(?:_auto)?|read_(?:parquet|text|blob|xlsx)|parquet_(?:scan|schema|metadata)|sniff_csv)$/;
const READS_SERVER_FILE = /^(?:pg_read_(?:binary_)?file|load_file|lo_import|fsdir|zipfile|sqlite_scan|file|url|s3)$/;

/** The string at a position, unless it is only the start of an expression. */
function literalAt(statement: Statement, at: number): string {
  const [token, next] = [statement[at], statement[at + 1]];
  const continues = next?.kind === "string" || (next?.kind === "symbol" && !/^[,()\]]$/.test(next.text));
  return token?.kind === "string" && !continues ? token.text : ANY;
}

/** One string, or those of a list: `['a.csv', 'b.csv']`. */
function literalsAt(statement: Statement, at: number): string[] {
  if (bare(statement[at]) !== "[") return [literalAt(statement, at)];
  const texts = [literalAt(statement, at + 1)];
  for (let next = at + 2; bare(statement[next]) === ","; next += 2) texts.push(literalAt(statement, next + 1));
  return texts;
}

function inCalls(statement: Statement): NamedResource[] {
  return unknownCalls(statement).flatMap(({ name, at }): NamedResource[] => {
    if (name === "writefile") return [{ text: literalAt(statement, at + 2), use: "write" }];
    if (name === "lo_export") return [{ text: literalAt(statement, at + 4), use: "write" }];
    if (name === "edit") return [{ text: literalAt(statement, at + 4), use: "program" }];
    const reads = READS_FILE.test(name) || READS_SERVER_FILE.test(name);
    return reads ? literalsAt(statement, at + 2).map((text) => ({ text, use: "read" })) : [];
  });
}

/** How the token after a keyword is used, given the statement's first word. */
function useAfter(keyword: string, verb: string): NamedResource["use"] | undefined {
  if (keyword === "outfile" || keyword === "dumpfile" || (keyword === "into" && verb === "vacuum")) return "write";
  if (keyword === "infile") return "read";
  if (keyword === "database") return ({ attach: "both", export: "write", import: "read" } as const)[verb];
  if (verb === "copy") return ({ to: "write", from: "read", program: "program" } as const)[keyword];
  return keyword === "attach" && verb === "attach" ? "both" : undefined;
}

function afterKeywords(statement: Statement): NamedResource[] {
  const verb = bare(statement[0]);
  return statement.flatMap((token, at) => {
    const use = token.kind === "word" ? useAfter(token.text, verb) : undefined;
    const next = statement[at + 1];
    // After `from` in a `copy`, a word is a table or the standard input.
    const isOther = verb === "copy" ? next?.kind !== "string" : bare(next) === "database";
    const text = literalAt(statement, at + 1);
    return typeof use !== "string" || isOther || text === ":memory:" ? [] : { text, use };
  });
}

/** DuckDB reads a table that it does not have from the file of that name: `from 'a.csv'`, `from a.csv`. */
function asTables(statement: Statement): NamedResource[] {
  const inFrom = [false];
  return statement.flatMap((token, at) => {
    const word = bare(token);
    if (word === "(") inFrom.push(inFrom.at(-1) === true && /^(?:from|join|,|\()$/.test(bare(statement[at - 1])));
    else if (word === ")" && inFrom.length > 1) inFrom.pop();
    else if (/^(?:from|table|describe|desc|show|summarize|pivot|unpivot)$/.test(word)) inFrom[inFrom.length - 1] = true;
    else if (/^(?:select|where|group|order|having|limit|values)$/.test(word)) inFrom[inFrom.length - 1] = false;
    const startsTable = /^(?:from|join|table|describe|desc|show|summarize|pivot|unpivot|[,(:])$/.test(
      bare(statement[at - 1]),
    );
    if (!inFrom.at(-1) || !startsTable || token.kind === "symbol") return [];
    let { text } = token;
    for (let next = at + 1; bare(statement[next]) === "."; next += 2) text += `.${statement[next + 1]?.text}`;
    const isFile = token.kind === "string" || /\/|\.(?:[ct]sv|(?:nd)?jsonl?|parquet|xlsx|gz|zst|db)$/i.test(text);
    return isFile ? { text, use: "read" } : [];
  });
}

export const resourcesIn = (statement: Statement, dialect: SqlDialect): NamedResource[] => [
  ...inCalls(statement),
  ...afterKeywords(statement),
  ...(dialect === "duckdb" ? asTables(statement) : []),
];
