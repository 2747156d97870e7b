export type SqlDialect =
  "postgres" | "mysql" | "sqlite" | "duckdb" | "clickhouse" | "bigquery" | "sqlserver" | "standard";

/** Where a dialect's strings, quoted names and comments end. Reading them as another dialect does would hide statements. */
export interface Lexicon {
  readonly stringQuotes: string;
  readonly nameQuotes: string;
  /** The quotes inside which a backslash escapes the next character. */
  readonly escapesIn: string;
  /** `E'…'` has escapes, whatever `escapesIn` says. */
  readonly hasEscapeStrings?: boolean;
  readonly hasDollarQuotes?: boolean;
  readonly hasTripleQuotes?: boolean;
  readonly nestsComments?: boolean;
  /** The server runs what stands in a comment that starts with `!`. */
  readonly runsComments?: boolean;
  /** A sticky pattern for a comment that ends with its line. */
  readonly lineComment: RegExp;
}

const STANDARD: Lexicon = { stringQuotes: "'", nameQuotes: '"', escapesIn: "", lineComment: /--[^\r\n]*/y };
const POSTGRES: Lexicon = { ...STANDARD, hasEscapeStrings: true, hasDollarQuotes: true, nestsComments: true };
const MYSQL: Lexicon = {
  stringQuotes: `'"`,
  nameQuotes: "`",
  escapesIn: `'"`,
  runsComments: true,
  lineComment: /(?:#|--(?=[ \t\r\n]|$))[^\n]*/y,
};
const BACKSLASHES = "'\"`";

/** A server's settings can change what a backslash means, so some dialects have several readings. All of them count. */
export const LEXICONS: Readonly<Record<SqlDialect, readonly Lexicon[]>> = {
  postgres: [POSTGRES, { ...POSTGRES, escapesIn: "'" }],
  mysql: [MYSQL, { ...MYSQL, escapesIn: "" }, { ...MYSQL, escapesIn: "'" }],
  sqlite: [{ ...STANDARD, nameQuotes: '"`[', lineComment: /--[^\n]*/y }],
  duckdb: [POSTGRES],
  clickhouse: [{ ...POSTGRES, nameQuotes: '"`', escapesIn: BACKSLASHES, lineComment: /(?:--|\/\/|#[ !])[^\n]*/y }],
  bigquery: [
    {
      stringQuotes: `'"`,
      nameQuotes: "`",
      escapesIn: BACKSLASHES,
      hasTripleQuotes: true,
      lineComment: /(?:--|#)[^\r\n]*/y,
    },
  ],
  sqlserver: [{ ...STANDARD, nameQuotes: '"[', nestsComments: true }],
  // For a service whose engine the command does not tell.
  standard: [STANDARD, POSTGRES, MYSQL],
};
