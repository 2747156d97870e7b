// The clients of databases that do not speak SQL.
import { redisClasses, redisScriptClasses, scriptClasses, UNREADABLE_COMMANDS } from "../../languages/redis/classify";
import type { Use } from "../../model/use";
import { value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { connectionUses, serverUses } from "../grammars/databases/connections";
import { asUses, fileTexts, inputTexts, orInput, SESSION, scriptUses } from "../grammars/databases/input";
import { readMongo } from "../grammars/databases/mongo";
import { destroys, groups, verbs } from "../grammars/verbs";
import { ALL_TEXT, type ProgramRow } from "../row";
import { addsClass, contacts, reads, writes } from "../uses";

/** With these, redis-cli sends reading commands of its own. */
const REDIS_REPORTS =
  "--scan --bigkeys --memkeys --hotkeys --stat --latency --latency-history --latency-dist --rdb --intrinsic-latency";

function redisCommandUses(line: CommandLine): Use[] {
  const script = line.last("--eval");
  const [name] = line.operands;
  if (script) return fileTexts(line, script).flatMap(({ text }) => asUses(scriptClasses(text)));
  if (line.has("--cluster")) return addsClass("change");
  if (name && line.has("--quoted-input -X")) return asUses(UNREADABLE_COMMANDS);
  const words = line.operands.map(({ text }) => text);
  // With `-x`, the standard input is the last word.
  if (name && !line.has("--pipe"))
    return asUses(redisClasses(line.has("-x") ? [...words, line.context.stdin.text] : words));
  if (line.has(REDIS_REPORTS)) return [];
  const texts = inputTexts(line);
  return asUses(texts.length === 0 ? [SESSION] : texts.flatMap(({ text }) => redisScriptClasses(text)));
}

const isScript = ({ text }: { text: string }): boolean => /\.(?:[cm]?js|mongodb)$/.test(text);

const mongoServerUses = (line: CommandLine): Use[] => [
  ...serverUses(line, "--host", "--port"),
  ...line.values("--uri").flatMap(connectionUses),
  ...line.operands.filter(({ text }) => text.startsWith("mongodb")).flatMap(connectionUses),
];

function mongoshUses(line: CommandLine): Use[] {
  const [first, ...others] = line.operands;
  const address = first && !isScript(first) ? first : undefined;
  const files = [...line.values("-f"), ...(address ? others : line.operands)];
  const given = [...line.values("--eval"), ...files.flatMap((path) => fileTexts(line, path))];
  // `host/database` and `host:port` need no scheme.
  const isHost = address && /^[^/:]*[/:.](?!\/)/.test(address.text);
  return [
    ...serverUses(line, "--host", "--port"),
    ...(isHost ? contacts(address) : connectionUses(address)),
    ...files.flatMap((path) => reads(path)),
    ...(line.has("--shell") ? asUses([SESSION]) : []),
    ...scriptUses(line, orInput(line, given), readMongo),
  ];
}

const MONGO_SERVER = "-h --host, --port, -u --username, --uri, -d --db, -c --collection, --authenticationDatabase";
const MONGO_TOOL = { help: "--help", syntax: "exact", uses: mongoServerUses } as const;

export const DATA_STORE_ROWS: readonly ProgramRow[] = [
  {
    names: ["redis-cli", "valkey-cli", "keydb-cli"],
    class: "query",
    alsoWith: { "--lru-test --replica --slave --ldb --ldb-sync-mode": "change" },
    syntax: "exact",
    stopsAt: 1,
    options: {
      flag: `-x, -c, -e, -2, -3, -4, -6, --raw, --no-raw, --csv, --json, --quoted-json, --tls, --insecure, --no-auth-warning,
        --askpass, --verbose, --pipe, --quoted-input, --scan, --bigkeys, --memkeys, --hotkeys, --stat, --latency,
        --latency-history, --latency-dist, --replica, --slave, --ldb, --ldb-sync-mode, --help`,
      text: `-h, -p, -s, -u, -r, -i, -n, -t, -d, -D, -X, --user, --sni, --pattern, --count, --cluster, --lru-test,
        --intrinsic-latency, --pipe-timeout, --memkeys-samples`,
      credential: "-a --pass",
      read: "--eval",
      use: "--cacert, --cacertdir, --cert, --key",
      write: "--rdb, --functions-rdb",
    },
    ...ALL_TEXT,
    uses: (line) => [
      ...serverUses(line, "-h", "-p"),
      ...line.values("-u").flatMap(connectionUses),
      ...redisCommandUses(line),
      // An option that is not listed may take the first word as its value.
      ...(line.scan.possibleValues.length > 0 ? asUses(UNREADABLE_COMMANDS) : []),
    ],
    examples: { "redis-cli get /a": [], "redis-cli -h a.invalid -p 1 set a b": ["send to a.invalid:1"] },
    classExamples: {
      "redis-cli -n 2 GET flushall": "query",
      "redis-cli -a get FlushAll": "destroy query",
      "redis-cli config get maxmemory": "query",
      "redis-cli config get '*'": "reveal query",
      "redis-cli config set dir /a": "change query",
      "redis-cli eval \"redis.call('flushdb')\" 0": "destroy change query",
      "redis-cli --scan --pattern 'a*'": "query",
      "redis-cli $X": "destroy? change query",
    },
  },
  {
    names: ["redis-server", "valkey-server", "mongod", "memcached"],
    class: "system",
    examples: {},
    classExamples: { "redis-server --port 1": "system" },
  },
  {
    names: ["mongosh", "mongo"],
    class: "query",
    syntax: "exact",
    options: {
      flag: "--quiet, --norc, --nodb, --tls, --shell, --json, --verbose, -h --help",
      text: "--eval, --host, --port, -u --username, --authenticationDatabase, --apiVersion, -f --file",
      credential: "-p --password",
      use: "--tlsCAFile, --tlsCertificateKeyFile",
    },
    operands: ["text..."],
    uses: mongoshUses,
    examples: {
      "mongosh --eval 1+1": ["code 1+1"],
      "mongosh mongodb://a.invalid/app --eval db.a.count()": ["contact a.invalid"],
    },
    classExamples: {
      "mongosh app --eval 'db.a.find({ b: { $gt: 1 }, c: /^d/i }).limit(5)'": "query",
      "mongosh --eval 'show dbs'": "query",
      "mongosh --eval 'db.a.insertOne({ b: 1 })'": "change query",
      "mongosh --eval 'db.a.deleteMany({})'": "destroy query",
      "mongosh --eval 'db.a.aggregate([{ $out: \"b\" }])'": "destroy query",
      "mongosh --eval 'process.env'": "change execute query",
    },
  },
  {
    names: ["mongodump", "mongoexport", "mongostat", "mongotop"],
    class: "query",
    ...MONGO_TOOL,
    options: {
      text: `${MONGO_SERVER}, -q --query, -f --fields`,
      credential: "-p --password",
      write: "-o --out",
      "write?": "--archive",
      settings: "--config",
    },
    operands: ["text..."],
    uses: (line) => [
      ...mongoServerUses(line),
      ...(line.program === "mongodump" && !line.has("-o --archive") ? writes(value("dump")) : []),
    ],
    examples: { "mongoexport -d app -c a -o b": ["write b"], mongodump: ["write dump"] },
  },
  {
    names: ["mongorestore", "mongoimport"],
    class: "change",
    classWith: { "--drop": destroys("drops collections before it imports") },
    dryRun: "--dryRun",
    ...MONGO_TOOL,
    options: {
      flag: "--drop, --dryRun",
      text: MONGO_SERVER,
      credential: "-p --password",
      read: "--file, --dir",
      "read?": "--archive",
      settings: "--config",
    },
    examples: {},
    classExamples: { "mongorestore dump": "change", "mongorestore --drop dump": "destroy" },
  },
  {
    names: ["etcdctl"],
    class: "change",
    syntax: "exact",
    help: "--help",
    options: {
      flag: "--prefix, --keys-only, --help",
      text: "-w --write-out, --endpoints",
      credential: "--user",
      use: "--cacert, --cert, --key",
    },
    uses: (line) => serverUses(line, "--endpoints", ""),
    commands: [
      ...verbs("get, version", "query"),
      ...verbs("del, compaction", destroys("deletes what etcd holds")),
      ...groups("member, endpoint, user, role, lease, alarm", [
        ...verbs("list, status, health, get", "query"),
        ...verbs("remove, delete, revoke", destroys("deletes what etcd holds")),
      ]),
    ],
    examples: {},
    classExamples: { "etcdctl get a": "query", "etcdctl del --prefix a": "destroy" },
  },
  {
    names: ["kafka-topics", "kafka-topics.sh", "kafka-consumer-groups", "kafka-consumer-groups.sh"],
    class: "change",
    classWith: {
      "--delete --delete-offsets": destroys("deletes a topic or a group"),
      "--create --alter --reset-offsets": "change",
      "--list --describe": "query",
    },
    options: {
      flag: "--list, --describe, --delete, --delete-offsets, --create, --alter, --reset-offsets",
      text: "--topic, --group, --bootstrap-server",
      use: "--command-config",
    },
    uses: (line) => serverUses(line, "--bootstrap-server", ""),
    examples: {},
    classExamples: { "kafka-topics --list": "query", "kafka-topics --delete --topic a": "destroy" },
  },
];
