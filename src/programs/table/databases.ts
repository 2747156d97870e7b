import type { SqlDialect } from "../../languages/sql/dialects";
import type { Use } from "../../model/use";
import { derived } from "../../model/value";
import type { CommandLine } from "../command-line";
import { connectionUses, serverUses } from "../grammars/databases/connections";
import { givenTexts, orInput, scriptUses, sqlUses } from "../grammars/databases/input";
import { mysqlUses } from "../grammars/databases/mysql";
import { psqlUses } from "../grammars/databases/psql";
import { sqliteUses } from "../grammars/databases/sqlite";
import { destroys, groups, verbs } from "../grammars/verbs";
import { ALL_TEXT, type ProgramRow } from "../row";
import { addsClass, contacts } from "../uses";

/** A client's statements add their own classes to this one. */
const CLIENT = { class: "query", ...ALL_TEXT } as const;

/** Lines such as `!!ls`, `:r file` and `\! ls`, which these clients take for themselves. */
const OWN_COMMAND = /(?:^|[\n;])\s*(?:[!:\\]|(?:source|capture|system|ed)\s)|\$\(|\\[!a-z]/i;

/** For a client whose own commands pdp does not read. `text` and `file` list the options that give it statements. */
const statementUses =
  (dialect: SqlDialect, text: string, file = "") =>
  (line: CommandLine): Use[] => {
    return [
      ...serverUses(line, "--host", "--port"),
      ...scriptUses(line, orInput(line, givenTexts(line, text, file)), (_line, code) => [
        ...sqlUses(line, code, dialect),
        ...(OWN_COMMAND.test(code.text) ? addsClass("execute", "runs a client's command that pdp does not read") : []),
      ]),
    ];
  };

const CLICKHOUSE_CLIENT = {
  ...CLIENT,
  options: {
    flag: "-n --multiquery, -m --multiline, -s --secure, -t --time",
    text: "-q --query, -h --host, --port, -d --database, -u --user, -f --format",
    credential: "--password",
    read: "--queries-file, --file",
    settings: "-C --config-file --config",
  },
  uses: (line: CommandLine) => [
    ...line.operands.flatMap(connectionUses),
    ...statementUses("clickhouse", "-q", "--queries-file")(line),
  ],
} as const;

const SQLITE_FLAGS = `-readonly, -header, -noheader, -json, -csv, -column, -line, -list, -box, -table, -markdown, -html, -quote,
  -ascii, -tabs, -batch, -bail, -echo, -safe, -stats, -version, -help`;

export const DATABASE_ROWS: readonly ProgramRow[] = [
  {
    names: ["sqlite3", "sqlite"],
    ...CLIENT,
    syntax: "words",
    alsoWith: { "-A": "execute" },
    options: {
      flag: `${SQLITE_FLAGS}, -A`,
      text: "-cmd, -separator, -nullvalue, -newline, -vfs, -mmap, -maxsize, -nonce",
      "text text": "-lookaside, -pagecache",
      read: "-init",
    },
    uses: sqliteUses("sqlite"),
    examples: {
      "sqlite3 db 'select 1'": ["read db"],
      "sqlite3 db 'vacuum into \"b\"'": ["read db", "write db", "write …"],
      "sqlite3 :memory: '.shell date' '.once b' \"select readfile('a')\"": ["shell date", "write b", "read a"],
    },
    classExamples: {
      "sqlite3 db .tables": "query",
      "sqlite3 db 'delete from a'": "destroy change query",
      "sqlite3 -cmd 'drop table a' db 'select 1'": "destroy change query",
      "sqlite3 db": "execute query",
    },
  },
  {
    names: ["duckdb"],
    ...CLIENT,
    syntax: "words",
    alsoWith: { "-ui -unsigned": "execute" },
    options: {
      flag: `${SQLITE_FLAGS}, -ui, -unsigned`,
      text: "-cmd, -c -s, -separator, -nullvalue, -newline",
      read: "-init, -f",
    },
    uses: sqliteUses("duckdb"),
    examples: {
      "duckdb -c \"from t, 'a.csv' join read_text('b') on x = 'c'\"": ["read b", "read a.csv"],
      "duckdb -c \"select * from 'https://a.invalid/a.csv'\"": ["contact https://a.invalid/a.csv"],
      "duckdb -c \"copy (from 'src/*.csv') to 'b'\"": ["read src//**", "write b"],
    },
  },
  {
    names: ["psql"],
    ...CLIENT,
    help: "--help -V",
    options: {
      flag: `-l --list, -V --version, -X --no-psqlrc, -1 --single-transaction, -a --echo-all, -b --echo-errors,
        -e --echo-queries, -E --echo-hidden, -n --no-readline, -q --quiet, -s --single-step, -S --single-line, -A --no-align,
        --csv, -H --html, -t --tuples-only, -x --expanded, -z --field-separator-zero, -0 --record-separator-zero,
        -w --no-password, -W --password, --help`,
      text: `-c --command, -d --dbname, -h --host, -p --port, -U --username, -v --set --variable, -F --field-separator,
        -P --pset, -R --record-separator, -T --table-attr, -o --output`,
      read: "-f --file",
      write: "-L --log-file",
    },
    uses: psqlUses,
    examples: {
      "psql -d app -f a -o b": ["read a", "write b"],
      "psql -c '\\! date'": ["shell date"],
      "psql -h a.invalid -p 1 -c 'insert into a values (1)'": ["send to a.invalid:1"],
      "psql postgres://me@localhost/app?host=a.invalid -l": ["contact localhost", "contact a.invalid"],
      "psql -c '\\copy a to b csv'": ["write b"],
    },
    classExamples: { "psql -l": "query", "psql -c '\\dt+'": "query", 'psql -c "$X"': "destroy? change query" },
  },
  {
    names: ["mysql", "mariadb"],
    ...CLIENT,
    help: "--help -V",
    options: {
      flag: `-B --batch, -N --skip-column-names, -s --silent, -t --table, -E --vertical, -H --html, -X --xml, -r --raw,
        -v --verbose, -f --force, -A --no-auto-rehash, -G --named-commands, -V --version, --help`,
      text: "-e --execute, -h --host, -u --user, -P --port, -D --database, -S --socket, --init-command, --init-command-add, --delimiter",
      "credential?": "-p --password",
      "script?": "--pager",
      use: "--defaults-file, --defaults-extra-file, --ssl-ca, --ssl-cert, --ssl-key",
      write: "--tee",
      opaque: "--plugin-dir",
    },
    uses: mysqlUses,
    examples: {
      "mysql -e 'source a'": ["read a"],
      "mysql -h a.invalid -e 'select 1; \\! date'": ["contact a.invalid", "shell date"],
    },
    classExamples: {
      "mysql -uroot -psecret app -e 'show create table a\\G'": "query",
      "mysql --init-command='drop table a' -e 'select 1'": "destroy change query",
    },
  },
  {
    names: ["clickhouse-client", "clickhouse-local"],
    ...CLICKHOUSE_CLIENT,
    examples: { "clickhouse-client -h a.invalid -q 'select 1'": ["contact a.invalid"] },
  },
  {
    names: ["clickhouse"],
    class: "execute",
    commands: groups("client, local", [], CLICKHOUSE_CLIENT),
    examples: {},
    classExamples: { "clickhouse client -q 'alter table a delete where 1'": "destroy change query" },
  },
  {
    names: ["sqlcmd"],
    ...CLIENT,
    options: {
      flag: "-C, -E, -b, -W, -I, -N",
      text: "-Q --query, -q --initial-query, -S --server, -d, -U, -h, -s, -l, -t, -v, -c",
      credential: "-P",
      read: "-i --input-file",
      write: "-o --output-file",
    },
    alsoWith: { "-q -c -Z -z": "execute" },
    uses: (line) => [
      ...line
        .values("-S")
        .flatMap((server) => contacts(derived(server, server.text.replace(/^tcp:|\\[^,]*/g, "").replace(",", ":")))),
      ...(line.operands.length > 0 ? addsClass("execute") : []),
      ...statementUses("sqlserver", "-Q -q", "-i")(line),
    ],
    examples: { "sqlcmd -S tcp:a.invalid,1 -Q 'select 1'": ["contact a.invalid:1"] },
    classExamples: { "sqlcmd -Q 'select 1 drop table a'": "destroy change query" },
  },
  {
    names: ["cqlsh"],
    ...CLIENT,
    options: { text: "-e --execute, -k --keyspace, -u --username", credential: "-p --password", read: "-f --file" },
    operands: ["host", "text"],
    uses: statementUses("standard", "-e", "-f"),
    examples: { "cqlsh a.invalid -e 'describe tables'": ["contact a.invalid"] },
  },
  {
    names: ["trino", "presto", "snowsql", "usql", "pgcli", "mycli", "litecli"],
    ...CLIENT,
    // They have functions and commands of their own, so nothing that they run is known to be harmless.
    class: "execute",
    options: {
      text: "-e --execute, -q --query, -c --command, -h --host, --port",
      host: "--server",
      read: "-f --file --filename",
    },
    operands: ["guess..."],
    uses: (line) => [...line.operands.flatMap(connectionUses), ...statementUses("standard", "-e -q -c", "-f")(line)],
    examples: {},
    classExamples: { "trino --execute 'drop table a'": "destroy change execute" },
  },
  {
    names: ["cockroach"],
    class: "change",
    options: {
      text: "-e --execute, --host, --port, -d --database, -u --user, --url",
      read: "-f --file",
      use: "--certs-dir",
    },
    uses: (line) => line.values("--url").flatMap(connectionUses),
    commands: [
      ...verbs("sql", "query", { uses: statementUses("postgres", "-e", "-f") }),
      ...verbs("version", "inspect"),
      ...groups("node", verbs("decommission", destroys("removes a node from a cluster"))),
    ],
    examples: {},
    classExamples: { "cockroach sql -e 'show tables'": "query" },
  },
];
