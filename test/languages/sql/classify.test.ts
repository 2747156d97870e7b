import { describe, expect, test } from "vitest";
import { analyseSql } from "../../../src/languages/sql";
import { ANY, DIGITS } from "../../../src/model/value";
import { bash, policyFrom, worldWith } from "../../support";

const worstOf = (text, dialect) => {
  const [worst] = analyseSql(text, dialect).consequences;
  return worst.class + (worst.uncertain ? "?" : "");
};

test.each([
  ["postgres", "SELECT date_trunc('day', at), count(*) FILTER (WHERE ok) FROM a GROUP BY 1", "query"],
  [
    "postgres",
    "with recursive t(n) as (values (1)), u(m) as (select 2) select * from t, generate_series(1, 2) g(x)",
    "query",
  ],
  ["postgres", "select 'drop table a', \"delete\", a::numeric(3) from a for update -- ; truncate a", "query"],
  ["postgres", "explain delete from a", "query"],
  ["postgres", `select * from a limit ${DIGITS}`, "query"],
  ["postgres", "begin; set statement_timeout = 5; show all; commit", "query"],
  ["postgres", "select refresh_totals()", "change"],
  ["postgres", "select app.count(1)", "change"],
  ["postgres", "select * into b from a", "change"],
  ["postgres", "update a set b = 1 where id = 2", "change"],
  ["postgres", "insert into a values (1) on conflict (id) do update set b = 1", "change"],
  ["postgres", "create table a (b int references c on delete cascade)", "change"],
  ["postgres", "alter table a alter b drop not null", "change"],
  ["postgres", "grant delete, truncate on a to b", "change"],
  ["postgres", "frobnicate a", "change"],
  ["postgres", "update a set b = (select 1 where true)", "destroy"],
  ["postgres", "alter table a drop column b", "destroy"],
  ["postgres", "explain analyze delete from a", "destroy"],
  ["postgres", "do $$ begin drop table a; end $$", "destroy"],
  ["postgres", "select passwd from pg_shadow", "reveal"],
  ["postgres", `select * from a where b = '${ANY}'`, "destroy?"],
  ["mysql", "select `drop`, truncate(1.5, 0), 'it\\'s' from a # ; drop table a", "query"],
  ["mysql", "select 1--1; drop table a", "destroy"],
  ["mysql", "select 1 /* /* */; drop table a; -- */", "destroy"],
  ["mysql", "/*!50000 drop table a */", "destroy"],
  ["mysql", "select 1 into outfile '/tmp/a'", "change"],
  ["mysql", "set global read_only = 0", "change"],
  ["mysql", "set names utf8, global read_only = 0", "change"],
  ["sqlite", "select 1 as [a']; drop table a; --'", "destroy"],
  ["bigquery", "select '''a'; drop table b''' from `p.d.t`", "query"],
  ["bigquery", "create or replace table a as select 1", "destroy"],
  ["sqlserver", "select 1 exec('drop table a')", "destroy"],
  ["standard", "select 1 # 2; drop table a", "destroy"],
])("%s: %s is %s", (dialect, text, worst) => {
  expect(worstOf(text, dialect)).toBe(worst);
});

describe("a client's statements, wherever they come from", () => {
  const files = {
    "app/read.sql": "-- totals\r\nSELECT count(*) FROM a;\r\n",
    "app/drop.sql": "DROP TABLE a;",
    "app/outer.sql": "\\i drop.sql\n",
    "app/loop.sql": "\\i loop.sql\n\\i loop.sql\n",
    "app/dump.sql": "COPY a (b) FROM stdin;\ndrop it's\n\\.\nSELECT 1;\n",
  };
  const world = worldWith({ files });
  const [balanced, guard, readonly] = ["balanced", "guard", "readonly"].map((name) => policyFrom({ extends: name }));

  test.each([
    ["psql -f read.sql", "allow allow allow"],
    ["psql < read.sql", "allow allow allow"],
    ["psql <<'E'\n\\x\nselect 1;\nE", "allow allow allow"],
    ['psql "$DATABASE_URL" -c "select 1"', "allow allow allow"],
    ["sqlite3 app.db '.read read.sql'", "allow allow allow"],
    ["printf 'get a\\nttl a\\n' | redis-cli", "allow allow allow"],
    ["echo 'select 1' > new.sql; psql -f new.sql", "allow allow deny"],
    ["psql -h db.example -c 'select 1'", "ask allow ask"],
    ["PGHOST=db.example psql -c 'select 1'", "ask allow ask"],
    ["PGOPTIONS='-c search_path=other' psql -c 'select 1'", "ask allow ask"],
    ["psql -f dump.sql", "ask allow deny"],
    ["psql -f drop.sql", "ask ask deny"],
    ["psql -f outer.sql", "ask ask deny"],
    ["psql -f loop.sql", "ask ask deny"],
    ["psql -f missing.sql", "ask ask deny"],
    ["mysql app < drop.sql", "ask ask deny"],
    ["echo 'drop table a' >> read.sql; psql -f read.sql", "ask ask deny"],
    ["sed -i s/SELECT/DELETE/ read.sql; psql -f read.sql", "ask ask deny"],
    ["cp drop.sql read.sql; psql -f read.sql", "ask ask deny"],
    ["tar xf a.tar; psql -f read.sql", "ask ask deny"],
    ["printf 'get a\\n2 flushall\\n' | redis-cli", "ask ask deny"],
    ["psql -c '\\! cat .env'", "deny deny deny"],
    ["psql -c \"select pg_read_file('/home/dev/app/.env')\"", "deny deny deny"],
    ["mysql -e 'system cat .env'", "deny deny deny"],
    ["sqlite3 :memory: '.import .env a'", "deny deny deny"],
    ["duckdb -c \"from read_text('.env')\"", "deny deny deny"],
  ])("%s is %s", (line, verdicts) => {
    expect([balanced, guard, readonly].map((policy) => bash(line, policy, world).verdict).join(" ")).toBe(verdicts);
  });
});
