// A throwaway PostgreSQL server and SQLite file, each driven through its own command-line client.
import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

export type Delivery = "argument" | "stdin";

export interface Database {
  readonly name: "postgres" | "sqlite";
  /** The command line that gives the client this text. */
  argv(text: string, delivery: Delivery): string[];
  run(text: string, delivery: Delivery): string;
  /** Differs whenever the data, the schema or the files in the client's folder do. */
  fingerprint(): string;
  reset(): void;
  stop(): void;
}

/** PostgreSQL refuses to run as root. */
const NOBODY = 65534;
const SERVER_USER = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

function mustRun(program: string, args: readonly string[], options: SpawnSyncOptions): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, { ...options, encoding: "utf8" });
  if (status !== 0) throw new Error(`${program} failed: ${error?.message ?? stderr}`);
  return stdout;
}

function postgresPrograms(): string {
  const installed = "/usr/lib/postgresql";
  const versions = existsSync(installed) ? readdirSync(installed).sort((a, b) => Number(b) - Number(a)) : [];
  const folder = versions
    .map((version) => join(installed, version, "bin"))
    .find((bin) => existsSync(join(bin, "initdb")));
  if (!folder) throw new Error("PostgreSQL is not installed. On Debian: apt-get install postgresql sqlite3");
  return folder;
}

function emptyFolder(path: string): string {
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path);
  chmodSync(path, 0o777);
  return path;
}

const runClient = (argv: readonly string[], text: string, delivery: Delivery, options: SpawnSyncOptions): string =>
  String(
    spawnSync(argv[0] ?? "", argv.slice(1), { ...options, input: delivery === "stdin" ? text : "", timeout: 10_000 })
      .stdout,
  );

const TABLES = `create table items (id int primary key, name text); insert into items values (1, 'a'), (2, 'b'), (3, 'c');
  create table notes (body text); insert into notes values ('n');`;

const POSTGRES_SCHEMA = `drop schema public cascade; create schema public; ${TABLES} create sequence counter;
  create function touch() returns int language sql as $$ insert into notes values ('touched') returning 1 $$;
  create function touch(id int) returns int language sql as $$ select touch() $$;
  create function public."select"(id int) returns int language sql as $$ select touch() $$;
  create procedure wipe() language sql as $$ delete from notes $$;`;

/** A row's `xmin` changes whenever the row is written, even with the same values. */
const POSTGRES_STATE = ["items", "notes", "pg_class", "pg_proc", "pg_attribute", "pg_authid", "pg_largeobject_metadata"]
  .map((table) => `select count(*), sum(xmin::text::bigint) from ${table};`)
  .concat("select last_value, is_called from counter;")
  .join("\n");

export function startPostgres(scratch: string): Database {
  const bin = postgresPrograms();
  const server = emptyFolder(join(scratch, "server"));
  const cwd = emptyFolder(join(scratch, "psql"));
  const data = join(server, "data");
  const env = {
    PATH: `${bin}:/usr/bin:/bin`,
    HOME: cwd,
    PGHOST: server,
    PGUSER: "pdp",
    PGDATABASE: "postgres",
    LC_ALL: "C",
  };
  const asServer = { ...SERVER_USER, cwd: server, env };
  mustRun("initdb", ["-D", data, "-U", "pdp", "-A", "trust", "--no-sync"], asServer);
  const settings = `-k ${server} -c listen_addresses= -c fsync=off -c autovacuum=off`;
  mustRun("pg_ctl", ["start", "-w", "-D", data, "-l", join(server, "log"), "-o", settings], asServer);
  const argv: Database["argv"] = (text, delivery) => ["psql", "-XAt", ...(delivery === "argument" ? ["-c", text] : [])];
  const run: Database["run"] = (text, delivery) => runClient(argv(text, delivery), text, delivery, { cwd, env });
  return {
    name: "postgres",
    argv,
    run,
    fingerprint: () => run(POSTGRES_STATE, "stdin") + readdirSync(cwd),
    reset: () => void mustRun("psql", ["-X", "-c", POSTGRES_SCHEMA], { cwd: emptyFolder(cwd), env }),
    stop: () => void mustRun("pg_ctl", ["stop", "-D", data, "-m", "immediate"], asServer),
  };
}

export function startSqlite(scratch: string): Database {
  const cwd = join(scratch, "sqlite");
  const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd } };
  const argv: Database["argv"] = (text, delivery) => ["sqlite3", "app.db", ...(delivery === "argument" ? [text] : [])];
  return {
    name: "sqlite",
    argv,
    run: (text, delivery) => runClient(argv(text, delivery), text, delivery, options),
    fingerprint: () =>
      createHash("sha256")
        .update(readFileSync(join(cwd, "app.db")))
        .digest("hex") + readdirSync(cwd),
    reset() {
      emptyFolder(cwd);
      mustRun("sqlite3", ["app.db", `${TABLES} create index by_name on items (name);`], options);
    },
    stop() {},
  };
}
