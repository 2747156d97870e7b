// The programs that come with PostgreSQL and MySQL, other than their SQL clients.
import type { Consequence } from "../../model/classes";
import type { CommandLine } from "../command-line";
import { mysqlServerUses } from "../grammars/databases/mysql";
import { postgresServerUses } from "../grammars/databases/psql";
import { destroys, verbs } from "../grammars/verbs";
import { ALL_TEXT, type Classes, type ProgramRow } from "../row";
import { hasUnknownText } from "../uses";

const POSTGRES_SERVER = "-h --host, -p --port, -U --username";
const POSTGRES_TOOL = { ...ALL_TEXT, help: "--help", uses: (line: CommandLine) => postgresServerUses(line) } as const;
const ON_DATABASE = {
  ...POSTGRES_TOOL,
  uses: (line: CommandLine) => postgresServerUses(line, line.operands[0]),
} as const;

const MYSQL_SERVER = "-h --host, -P --port, -u --user, -S --socket, --init-command";
const MYSQL_LOGIN = { "credential?": "-p --password", use: "--defaults-file, --defaults-extra-file" } as const;
const MYSQL_TOOL = { ...ALL_TEXT, help: "--help", uses: mysqlServerUses } as const;

const DROPS_DATABASE = destroys("drops a database");

/** mysqladmin takes any number of commands, each by any start of its name. */
function mysqladminClasses({ operands }: CommandLine): Classes {
  return operands
    .map((word): Consequence => {
      const isOneOf = (names: string): boolean =>
        names.split(" ").some((name) => name.startsWith(word.text.toLowerCase()));
      if (hasUnknownText(word) || isOneOf("drop")) return { ...DROPS_DATABASE, uncertain: hasUnknownText(word) };
      const reads = word.text.length > 3 && isOneOf("ping status extended-status processlist variables version");
      return { class: reads ? "query" : "change" };
    })
    .concat({ class: "query" });
}

export const DATABASE_TOOL_ROWS: readonly ProgramRow[] = [
  {
    names: ["pg_dump"],
    class: "query",
    ...ON_DATABASE,
    options: {
      text: `${POSTGRES_SERVER}, -d --dbname, -F --format, -j --jobs, -Z --compress, -t --table, -T --exclude-table,
        -n --schema, -N --exclude-schema, -E --encoding, -e --extension, -S --superuser, --role, --exclude-table-data`,
      write: "-f --file",
    },
    examples: { "pg_dump -f b -h a.invalid app": ["write b", "contact a.invalid"] },
  },
  {
    names: ["pg_dumpall"],
    class: { class: "reveal", says: "prints the password hashes of a database's roles" },
    classWith: { "--no-role-passwords -a": "query" },
    ...POSTGRES_TOOL,
    options: {
      flag: "--no-role-passwords, -a --data-only",
      text: `${POSTGRES_SERVER}, -d --dbname, -l --database`,
      write: "-f --file",
    },
    examples: { "pg_dumpall -f b": ["write b"] },
  },
  {
    names: ["pg_restore"],
    // With no database named, it only turns an archive into SQL.
    class: (line) =>
      !line.has("-d") && !line.scan.openOptions
        ? "inspect"
        : line.has("-c")
          ? destroys("drops what a database holds before it restores")
          : "change",
    ...POSTGRES_TOOL,
    options: {
      flag: "-c --clean, -C --create, -l --list, -O --no-owner, -x --no-privileges --no-acl, -v --verbose, -1, -a, -s, -e, -w, --if-exists",
      text: `${POSTGRES_SERVER}, -d --dbname, -F --format, -j --jobs, -t --table, -n --schema, -N, -I, -P, -T, -S, --role`,
      read: "-L --use-list",
      write: "-f --file",
    },
    operands: ["read"],
    examples: { "pg_restore -d app a": ["read a"] },
    classExamples: { "pg_restore -l a": "inspect", "pg_restore -d app a": "change", "pg_restore -cd app a": "destroy" },
  },
  {
    names: ["pg_isready"],
    class: "query",
    ...POSTGRES_TOOL,
    options: { text: `${POSTGRES_SERVER}, -d --dbname, -t --timeout` },
    examples: { "pg_isready -h localhost -p 1": ["contact localhost:1"] },
  },
  {
    names: ["dropdb", "dropuser"],
    class: destroys("drops a database or a role"),
    ...POSTGRES_TOOL,
    options: { text: `${POSTGRES_SERVER}, --maintenance-db` },
    examples: { "dropdb -h a.invalid app": ["send to a.invalid"] },
  },
  {
    names: ["createdb", "createuser", "vacuumdb", "reindexdb", "clusterdb"],
    class: "change",
    ...ON_DATABASE,
    options: { text: `${POSTGRES_SERVER}, --dbname, --maintenance-db, -O --owner, -T --template` },
    examples: {},
    classExamples: { "createdb app": "change" },
  },
  {
    names: ["pgbench"],
    class: "change",
    classWith: { "-i": destroys("drops and recreates its tables") },
    alsoWith: { "-f": "execute" },
    ...ON_DATABASE,
    options: { flag: "-i --initialize", text: `${POSTGRES_SERVER}, --dbname, -c, -j, -t, -T, -s`, read: "-f --file" },
    examples: {},
    classExamples: { "pgbench -i app": "destroy" },
  },
  {
    names: ["pg_basebackup"],
    class: "change",
    ...POSTGRES_TOOL,
    options: { text: `${POSTGRES_SERVER}, -d --dbname`, write: "-D --pgdata" },
    examples: { "pg_basebackup -D out": ["write out"] },
  },
  {
    names: [
      "pg_ctl",
      "initdb",
      "postgres",
      "pg_ctlcluster",
      "pg_createcluster",
      "pg_upgrade",
      "mysqld",
      "mysqld_safe",
      "mysql.server",
    ],
    class: "system",
    options: { edit: "-D --pgdata, --datadir", write: "-l --log" },
    commands: verbs("status", "inspect", { operands: [] }),
    examples: {},
    classExamples: { "pg_ctl -D data stop": "system" },
  },
  {
    names: ["pg_dropcluster", "pg_resetwal"],
    class: destroys("deletes what a database server holds"),
    examples: {},
    classExamples: { "pg_dropcluster 15 main": "destroy" },
  },
  {
    names: ["pg_config", "pg_lsclusters", "mysql_config"],
    class: "inspect",
    ...ALL_TEXT,
    examples: { "pg_config --bindir": [] },
  },
  {
    names: ["mysqldump", "mariadb-dump", "mysqlshow", "mariadb-show"],
    class: "query",
    classWith: { "--delete-master-logs --delete-source-logs": destroys("deletes a server's binary logs") },
    alsoWith: { "-F --dump-slave --dump-replica": "change" },
    ...MYSQL_TOOL,
    options: {
      ...MYSQL_LOGIN,
      flag: "--delete-master-logs, --delete-source-logs, -F --flush-logs, --dump-slave, --dump-replica",
      text: `${MYSQL_SERVER}, -w --where`,
      write: "-r --result-file, -T --tab, --log-error",
      opaque: "--plugin-dir",
    },
    examples: { "mysqldump -r b app": ["write b"] },
  },
  {
    names: ["mysqladmin", "mariadb-admin"],
    class: mysqladminClasses,
    ...MYSQL_TOOL,
    options: { ...MYSQL_LOGIN, text: `${MYSQL_SERVER}, -i --sleep, -c --count`, opaque: "--plugin-dir" },
    examples: {},
    classExamples: { "mysqladmin -uroot ping": "query", "mysqladmin -f status dr app": "destroy change query" },
  },
  {
    names: ["mysqlimport", "mariadb-import", "mysqlcheck", "mariadb-check"],
    class: "change",
    classWith: { "--delete": destroys("empties a table before it imports") },
    ...MYSQL_TOOL,
    options: { ...MYSQL_LOGIN, flag: "-d --delete", text: MYSQL_SERVER },
    operands: ["text", "guess..."],
    examples: {},
    classExamples: { "mysqlimport --delete app a": "destroy" },
  },
];
