// Tools that change a database's schema, and the frameworks' commands that hold them.
import type { Use } from "../../model/use";
import type { CommandLine } from "../command-line";
import { connectionUses } from "../grammars/databases/connections";
import { fileTexts, inputTexts, scriptUses, sqlClasses, sqlUses } from "../grammars/databases/input";
import { type ClassesByPattern, destroys, executes, firstMatch, groups, reveals, verbs } from "../grammars/verbs";
import type { Classes, ProgramRow } from "../row";
import { classOfTaskName } from "../tasks/names";
import { hasUnknownText, inlineCode } from "../uses";

const MIGRATES = { class: "change", says: "changes a database's schema or data" } as const;
const ERASES = destroys("erases a database");
const ROLLS_BACK = destroys("undoes migrations, which drops what they made");
const CONSOLE = executes("runs any code against the application's data");
/** It reads a database's state, and to do so it runs the project's own settings or models. */
const REPORTS: Classes = ["query", "build"];

const urlUses = (line: CommandLine): Use[] => line.values("--url").flatMap(connectionUses);
const TOOL = { class: MIGRATES, help: "--help", writesWorkingFolder: true, syntax: "exact", uses: urlUses } as const;
const ANY_COMMAND: Classes = [MIGRATES, { ...ERASES, uncertain: true }];

/**
 * For a tool whose command is a single word. Each operand counts, since a tool may take several commands, or words
 * before its command. If no operand is known, the command is a migration.
 */
const byAnyWord =
  (table: ClassesByPattern) =>
  (line: CommandLine): Classes => {
    const known = line.operands.flatMap(({ text }) => firstMatch(table, text.toLowerCase(), line) ?? []);
    if (known.length === 0 && line.operands.some(hasUnknownText)) return ANY_COMMAND;
    return known.length > 0 ? known : MIGRATES;
  };

/** For a framework, whose first operand is one of its own commands or one that the project has added. */
const byFirstWord =
  (table: ClassesByPattern) =>
  (line: CommandLine): Classes => {
    const [command] = line.operands;
    if (!command) return "build";
    if (hasUnknownText(command) || line.scan.possibleValues.includes(command)) return ANY_COMMAND;
    return (
      firstMatch(table, command.text, line) ?? [
        executes("runs a command that the project defines"),
        classOfTaskName(command),
      ]
    );
  };

const RAILS: ClassesByPattern = {
  "db:(drop|reset|purge|truncate_all|setup)(|:*), db:(migrate:reset|schema:load|structure:load|seed:replant|fixtures:load)(|:*)":
    ERASES,
  "db:(rollback|migrate:down|migrate:redo)(|:*)": ROLLS_BACK,
  "db:(migrate:status|version|schema:dump|structure:dump|schema:cache:dump)(|:*)": REPORTS,
  "db:test:*": "build",
  "db:*": MIGRATES,
  "credentials:(show|fetch|diff), secrets:show, encrypted:show": reveals("prints the application's credentials"),
  "c, console, db, dbconsole, r, runner, (credentials|encrypted):edit": CONSOLE,
  "new, app:template, *:install, importmap:*": "install",
  [`t, test, test:*, spec, spec:*, s, server, g, generate, d, destroy, routes, about, stats, notes, middleware, initializers,
    version, help, secret, assets:*, zeitwerk:check, (tmp|log):*, time:zones*, (tailwindcss|css|javascript):*`]:
    "build",
};

/** Rails hands its words to Rake, which runs each as a task, unless the first is a command that takes arguments. */
function railsClasses(line: CommandLine): Classes {
  const takesArguments = /^(?:t|test|s|server|g|generate|d|destroy|r|runner|c|console|new|routes|help)$/;
  const tasks = line.operands.filter(({ text }) => !/^\w+=/.test(text));
  const first = byFirstWord(RAILS);
  if (tasks.length < 2 || takesArguments.test(tasks[0]?.text ?? "")) return first(line.withOperands(tasks));
  return tasks.flatMap((task) => first(line.withOperands([task])));
}

const DJANGO: ClassesByPattern = {
  "flush, reset_db, reset_schema, drop_test_database": ERASES,
  migrate: (line) => {
    if (line.has("--plan --check")) return REPORTS;
    return line.operands[2]?.text === "zero" ? ROLLS_BACK : MIGRATES;
  },
  "loaddata, createsuperuser, changepassword, createcachetable, clearsessions, remove_stale_contenttypes, sendtestemail":
    "change",
  "showmigrations, dumpdata, inspectdb, sqlmigrate, sqlflush, sqlsequencereset": REPORTS,
  "diffsettings, print_settings": reveals("prints the application's settings, with its secrets"),
  "shell, shell_plus, dbshell": CONSOLE,
  [`test, check, runserver, runserver_plus, testserver, makemigrations, squashmigrations, optimizemigration, collectstatic,
    findstatic, makemessages, compilemessages, startapp, startproject, show_urls, spectacular, help, version`]: "build",
};

const ARTISAN: ClassesByPattern = {
  "migrate:(fresh|refresh|reset), db:wipe": ERASES,
  "migrate:rollback": ROLLS_BACK,
  "queue:(clear|flush|forget|prune-*), model:prune": destroys("deletes queued jobs or stored records"),
  "migrate:status, db:(show|table|monitor), model:show, queue:(failed|monitor), schedule:list": REPORTS,
  migrate: (line) => (line.has("--pretend") ? REPORTS : MIGRATES),
  "migrate:install, db:seed, cache:*, queue:*, schedule:*, key:generate, down, up": "change",
  "config:show, env:decrypt": reveals("prints the application's settings, with its secrets"),
  "tinker, db": CONSOLE,
  "install:*, *:install": "install",
  [`test, dusk, serve, list, help, about, env, inspire, make:*, route:*, view:*, event:*, config:(cache|clear), optimize(|:clear),
    clear-compiled, storage:link, vendor:publish, package:discover, ide-helper:*, schema:dump, lang:publish, stub:publish`]:
    "build",
};

/** `prisma db execute` takes SQL from a file or its standard input. */
const executeUses = (line: CommandLine): Use[] =>
  scriptUses(
    line,
    [...line.values("--file").flatMap((path) => fileTexts(line, path)), ...inputTexts(line)],
    (_line, code) => sqlUses(line, code, "standard"),
  );

export const MIGRATION_ROWS: readonly ProgramRow[] = [
  {
    names: ["prisma"],
    ...TOOL,
    options: {
      flag: "-f --force, --force-reset, --accept-data-loss, --create-only, --stdin, --script, --skip-seed, --skip-generate, -h --help",
      text: "-n --name, --url, --shadow-database-url, -p --port",
      read: "--schema, --config, --file",
      write: "-o --output",
    },
    commands: [
      ...verbs("generate, validate, format, studio, init", "build"),
      ...verbs("version, debug", "inspect"),
      ...groups("migrate", [
        ...verbs("reset", ERASES),
        ...verbs("status", REPORTS),
        // It empties the shadow database before it uses it.
        ...verbs("diff", REPORTS, { classWith: { "--shadow-database-url": ERASES } }),
      ]),
      ...groups("db", [
        ...verbs("push", MIGRATES, { classWith: { "--force-reset --accept-data-loss": ERASES } }),
        ...verbs("pull", REPORTS),
        ...verbs("drop", ERASES),
        ...verbs("execute", REPORTS, { uses: executeUses }),
      ]),
    ],
    examples: {},
    classExamples: {
      "prisma generate": "build",
      "prisma migrate dev --name reset": "change",
      "prisma migrate reset --force": "destroy",
      "prisma db push --accept-data-loss": "destroy",
    },
  },
  {
    names: ["drizzle-kit"],
    ...TOOL,
    options: { flag: "--force", text: "--url, --name, --dialect", read: "--config, --schema", write: "--out" },
    commands: [
      ...verbs("generate generate:pg generate:mysql generate:sqlite, check, up, export, studio, drop", "build"),
      ...verbs("pull introspect", REPORTS),
      ...verbs("push", MIGRATES, { classWith: { "--force": destroys("changes a schema even where that loses data") } }),
    ],
    examples: {},
    classExamples: {
      "drizzle-kit generate": "build",
      "drizzle-kit push": "change",
      "drizzle-kit push --force": "destroy",
    },
  },
  {
    names: ["rails"],
    shipsInProject: true,
    writesWorkingFolder: true,
    goals: ({ operands }) => (operands[0]?.text.includes(":") ? operands : []),
    class: railsClasses,
    options: {
      flag: "-t --trace, -T --tasks, -d, -v",
      text: "-e --environment, -p --port, -b --binding, -n --name, -g --grep, -c",
    },
    uses: ({ operands: [command, code] }) => (/^(?:r|runner)$/.test(command?.text ?? "") ? inlineCode(code) : []),
    examples: {},
    classExamples: {
      "rails test test/a.rb": "build",
      "rails g migration db:drop": "build",
      "rails db:migrate RAILS_ENV=test": "change",
      "rails db:create db:schema:load": "destroy change",
      "rails db:migrate:status": "query build",
      "rails credentials:show": "reveal",
    },
  },
  {
    names: ["manage.py", "django-admin"],
    shipsInProject: true,
    writesWorkingFolder: true,
    help: "--help",
    class: byFirstWord(DJANGO),
    options: {
      flag: "--plan, --check, --noinput --no-input, --help",
      text: "--settings, --database, -v --verbosity, -k, -n --name",
      code: "-c --command",
      write: "-o --output",
    },
    examples: {},
    classExamples: {
      "manage.py test flush": "build",
      "manage.py migrate": "change",
      "manage.py migrate shop zero": "destroy",
      "manage.py flush --noinput": "destroy",
      "manage.py import_orders": "execute build",
    },
  },
  {
    names: ["artisan"],
    shipsInProject: true,
    writesWorkingFolder: true,
    help: "--help",
    syntax: "exact",
    class: byFirstWord(ARTISAN),
    options: {
      flag: "--pretend, --force, --seed, -n --no-interaction, -q, -v, --no-ansi, --help",
      text: "--env, --filter",
      code: "--execute",
    },
    examples: {},
    classExamples: {
      "artisan route:list": "build",
      "artisan migrate": "change",
      "artisan migrate:fresh --seed": "destroy",
    },
  },
  {
    names: ["alembic"],
    ...TOOL,
    options: {
      flag: "--sql, --autogenerate, -v --verbose, -h --help",
      text: "-m --message, -n --name, -x",
      read: "-c --config",
    },
    commands: [
      ...verbs("revision, merge, init, history, heads, branches, show, list_templates", "build"),
      ...verbs("current, check", REPORTS),
      ...verbs("upgrade, stamp", MIGRATES, { classWith: { "--sql": "build" } }),
      ...verbs("downgrade", ROLLS_BACK, { classWith: { "--sql": "build" } }),
    ],
    examples: {},
    classExamples: {
      "alembic revision -m downgrade": "build",
      "alembic upgrade head": "change",
      "alembic downgrade base": "destroy",
    },
  },
  {
    names: ["knex"],
    ...TOOL,
    options: { text: "--env, --client, --connection, -x", read: "--knexfile", folder: "--cwd" },
    uses: (line) => line.values("--connection").flatMap(connectionUses),
    commands: [
      ...verbs("init, migrate:make, seed:make", "build"),
      ...verbs("migrate:list migrate:status, migrate:currentVersion", REPORTS),
      ...verbs("migrate:rollback, migrate:down", ROLLS_BACK),
    ],
    examples: {},
    classExamples: { "knex migrate:latest": "change", "knex migrate:rollback --all": "destroy" },
  },
  {
    names: ["sequelize", "sequelize-cli"],
    ...TOOL,
    options: { text: "--env, --url, --name, --to, --attributes", read: "--config" },
    commands: [
      ...verbs(
        "init, migration:generate migration:create, model:generate model:create, seed:generate seed:create",
        "build",
      ),
      ...verbs("db:migrate:status", REPORTS),
      ...verbs("db:migrate:undo, db:migrate:undo:all, db:seed:undo, db:seed:undo:all", ROLLS_BACK),
      ...verbs("db:drop", ERASES),
    ],
    examples: {},
    classExamples: { "sequelize db:migrate": "change", "sequelize db:drop": "destroy" },
  },
  {
    names: ["typeorm", "typeorm-ts-node-commonjs", "typeorm-ts-node-esm", "mikro-orm"],
    ...TOOL,
    options: { flag: "--run, --dump", read: "-d --dataSource, --config" },
    commands: [
      ...verbs("migration:create, entity:create, subscriber:create, version", "build", { operands: ["guess..."] }),
      ...verbs(
        "migration:show, migration:list, migration:pending, migration:check, migration:generate, schema:log",
        REPORTS,
        { operands: ["guess..."] },
      ),
      ...verbs("migration:revert, migration:down", ROLLS_BACK),
      ...verbs("schema:drop, schema:fresh, migration:fresh", ERASES),
      ...verbs("query", ({ operands }) => [...sqlClasses(operands, "standard"), "build"]),
    ],
    examples: {},
    classExamples: { "typeorm schema:drop": "destroy", "typeorm query 'select 1'": "query build" },
  },
  {
    names: ["flyway"],
    ...TOOL,
    syntax: "words",
    options: {
      "text?": "-url, -user, -locations, -schemas, -target",
      "credential?": "-password",
      "use?": "-configFiles",
    },
    operands: ["text..."],
    uses: (line) => line.values("-url").flatMap(connectionUses),
    class: byAnyWord({ clean: ERASES, undo: ROLLS_BACK, "info, validate": REPORTS, version: "inspect", "*": MIGRATES }),
    examples: { "flyway -url=jdbc:postgresql://a.invalid/app info": ["contact a.invalid"] },
    classExamples: { "flyway info": "query build", "flyway clean migrate": "destroy change" },
  },
  {
    names: ["liquibase"],
    ...TOOL,
    options: {
      text: "--url, --username, --tag, --count, --sql",
      credential: "--password",
      read: "--changelog-file --changeLogFile, --sql-file",
      use: "--defaults-file",
      write: "--output-file",
    },
    class: byAnyWord({
      "drop-all, dropall": ERASES,
      "execute-sql, executesql": (line) => [...sqlClasses(line.values("--sql"), "standard"), MIGRATES],
      "status, history, validate, diff, snapshot, list-locks, (update|rollback|future-rollback)*sql": REPORTS,
      "rollback*": ROLLS_BACK,
      "*": MIGRATES,
    }),
    examples: {},
    classExamples: {
      "liquibase status": "query build",
      "liquibase dropAll": "destroy",
      "liquibase rollback-sql --tag a": "query build",
    },
  },
  {
    // Its command may come after a driver and a connection string.
    names: ["goose"],
    ...TOOL,
    syntax: "words",
    options: { text: "-table", read: "-dir", use: "-env" },
    operands: ["text..."],
    uses: (line) => line.operands.flatMap(connectionUses),
    class: byAnyWord({
      "down, down-to, redo, reset": ROLLS_BACK,
      "up, up-*": MIGRATES,
      "status, version": REPORTS,
      "create, fix, validate": "build",
      // An agent has this name too.
      "run, session": "execute",
    }),
    examples: { "goose postgres 'host=a.invalid' up": ["send to a.invalid"] },
    classExamples: { "goose sqlite3 db status": "query build", "goose sqlite3 db reset": "destroy" },
  },
  {
    names: ["dbmate"],
    ...TOOL,
    options: { text: "-u --url, -e --env", read: "-d --migrations-dir", use: "--env-file", edit: "-s --schema-file" },
    commands: [
      ...verbs("new n", "edit"),
      ...verbs("status, dump, wait", REPORTS),
      ...verbs("rollback down", ROLLS_BACK),
      ...verbs("drop", ERASES),
    ],
    examples: {},
    classExamples: { "dbmate up": "change", "dbmate drop": "destroy" },
  },
  {
    names: ["migrate"],
    ...TOOL,
    syntax: "words",
    options: { flag: "-verbose, -all, -f, -seq", text: "-database, -ext, -source", read: "-path", write: "-dir" },
    uses: (line) => line.values("-database").flatMap(connectionUses),
    commands: [
      ...verbs("create", "edit"),
      ...verbs("version", "query"),
      ...verbs("down", ROLLS_BACK),
      ...verbs("drop", ERASES),
    ],
    examples: {},
    classExamples: { "migrate -path db down 1": "destroy" },
  },
  {
    names: ["sqlx", "diesel"],
    ...TOOL,
    options: { flag: "-y, -f, -r", text: "-D --database-url", read: "--source, --migration-dir, --config-file" },
    uses: (line) => line.values("-D").flatMap(connectionUses),
    commands: [
      ...verbs("prepare, print-schema", REPORTS),
      ...groups("database db", verbs("drop, reset", ERASES)),
      ...groups("migrate migration", [
        ...verbs("add, generate, build-script", "build"),
        ...verbs("info, list, pending", REPORTS),
        ...verbs("revert, redo", ROLLS_BACK),
      ]),
    ],
    examples: {},
    classExamples: { "sqlx migrate run": "change", "sqlx db reset -y": "destroy", "diesel migration redo": "destroy" },
  },
  {
    names: ["atlas"],
    ...TOOL,
    options: {
      flag: "--auto-approve, --dry-run",
      text: "-u --url, --env, --dev-url, --to, --from, --dir",
      read: "-c --config",
    },
    commands: [
      ...groups("migrate", [
        ...verbs("status, diff, lint, validate, hash, new", REPORTS),
        ...verbs("down", ROLLS_BACK),
      ]),
      ...groups("schema", [...verbs("inspect, diff, fmt", REPORTS), ...verbs("clean", ERASES)]),
      // MongoDB's cloud has a tool of this name too.
      ...groups("clusters cluster, dbusers, projects", [
        ...verbs("list ls, describe", "query"),
        ...verbs("delete rm", ERASES),
      ]),
    ],
    examples: {},
    classExamples: { "atlas schema clean": "destroy", "atlas migrate apply": "change" },
  },
  {
    names: ["dbt"],
    ...TOOL,
    options: {
      flag: "-f --full-refresh",
      text: "-s --select, -t --target, --vars",
      use: "--profiles-dir",
      folder: "--project-dir",
    },
    classWith: { "--full-refresh": destroys("drops and rebuilds tables") },
    commands: [
      ...verbs("parse, ls list, clean", "build"),
      ...verbs("compile, test, debug, docs", REPORTS),
      ...verbs("deps", "install"),
    ],
    examples: {},
    classExamples: { "dbt compile": "query build", "dbt run": "change", "dbt run --full-refresh": "destroy" },
  },
];
