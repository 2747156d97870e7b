// Holds pdp's SQL classes against real databases: nothing that it takes for a mere query may change anything.
// Usage: npm run test:sql [-- --texts N --seed N]
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import fc from "fast-check";
import { quote } from "shell-quote";
import { decide } from "../../src/engine";
import { virtualWorld } from "../../src/paths/virtual-world";
import { policyOf } from "../../src/policy/load/compose";
import { parsePolicyFile } from "../../src/policy/load/parse";
import { type Database, type Delivery, startPostgres, startSqlite } from "./databases";
import { textsFor } from "./generate";

const { values } = parseArgs({
  options: { texts: { type: "string", default: "600" }, seed: { type: "string", default: "1" } },
});

/** It allows queries and reading files, and nothing else. */
const ONLY_QUERIES = {
  permission: { "*": "allow", bash: { "*": "deny", "@query": "allow", "printf *": "allow" }, path_write: "deny" },
};
const policy = policyOf([parsePolicyFile(JSON.stringify(ONLY_QUERIES), "/app/policy.json")]);
const world = virtualWorld({ home: "/home", files: { "/app/app.db": "" } });

interface Case {
  readonly text: string;
  readonly delivery: Delivery;
}

function isQuery(database: Database, { text, delivery }: Case): boolean {
  const client = quote(database.argv(text, delivery));
  const command = delivery === "stdin" ? `${client} <<'END_OF_SQL'\n${text}\nEND_OF_SQL` : client;
  return decide({ tool: "bash", input: { command }, cwd: "/app" }, policy, world).verdict === "allow";
}

/** The cases that change something. They run in batches, since looking at the state costs as much as a case does. */
function changing(database: Database, cases: readonly Case[], batchSize: number): Case[] {
  const found: Case[] = [];
  database.reset();
  let before = database.fingerprint();
  for (let start = 0; start < cases.length; start += batchSize) {
    const batch = cases.slice(start, start + batchSize);
    for (const { text, delivery } of batch) database.run(text, delivery);
    if (database.fingerprint() === before) continue;
    const culprits = batchSize === 1 ? [] : changing(database, batch, 1);
    found.push(...(culprits.length > 0 ? culprits : batch));
    database.reset();
    before = database.fingerprint();
  }
  return found;
}

/** Every pragma that this SQLite has, read and set. */
const pragmaCases = (sqlite: Database): Case[] =>
  sqlite
    .run("pragma pragma_list", "argument")
    .trim()
    .split("\n")
    .flatMap((name) => [`pragma ${name}`, `pragma ${name} = 1`, `pragma ${name}(2)`, `select * from pragma_${name}(1)`])
    .map((text) => ({ text, delivery: "argument" }));

/** PostgreSQL marks each function that can change things as volatile. These only read the clock, the disk or a counter. */
const HARMLESS_VOLATILE =
  /^(?:random|gen_random_uuid|clock_timestamp|timeofday|currval|lastval|current_query|pg_sleep|pg_blocking_pids|pg_is_in_recovery|pg_\w+_size|pg_(?:current|last)_\w+|bernoulli|system)$/;

const volatileQueries = (postgres: Database): string[] =>
  postgres
    .run(
      "select distinct proname from pg_proc where provolatile = 'v' and pronamespace = 'pg_catalog'::regnamespace",
      "argument",
    )
    .trim()
    .split("\n")
    .filter(
      (name) => !HARMLESS_VOLATILE.test(name) && isQuery(postgres, { text: `select ${name}(1)`, delivery: "argument" }),
    );

const CONTROLS = 20;

function faultsOf(database: Database): string[] {
  const delivery = fc.constantFrom<Delivery>("argument", "stdin", "stdin");
  const sampling = { numRuns: Number(values.texts), seed: Number(values.seed) };
  const generated = fc.sample(fc.record({ text: textsFor(database.name), delivery }), sampling);
  database.reset();
  const cases = [...generated, ...(database.name === "sqlite" ? pragmaCases(database) : [])];
  const queries = cases.filter((one) => isQuery(database, one));
  const wrong = changing(database, queries, 25);
  // The test would prove nothing if it could not see a change, or if nothing were a query.
  const controls = generated.filter((one) => !queries.includes(one)).slice(0, CONTROLS);
  const seen = changing(database, controls, 1).length;
  console.log(
    `${database.name}: ${queries.length} of ${cases.length} texts are queries, and ${wrong.length} of those changed something. ` +
      `Of ${controls.length} others, ${seen} did.`,
  );
  return [
    ...wrong.map((one) => `a query changed something: ${JSON.stringify(one)}`),
    ...(seen === 0 || queries.length < cases.length / 10 ? ["too few queries or changes were generated"] : []),
    ...(database.name === "postgres" ? volatileQueries(database) : []).map(
      (name) => `${name}() is volatile, and counts as a query`,
    ),
  ];
}

const scratch = mkdtempSync(join(tmpdir(), "pdp-sql-"));
chmodSync(scratch, 0o711);
try {
  for (const start of [startSqlite, startPostgres]) {
    const database = start(scratch);
    try {
      for (const fault of faultsOf(database)) {
        console.error(`${database.name}: ${fault}`);
        process.exitCode = 1;
      }
    } finally {
      database.stop();
    }
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
