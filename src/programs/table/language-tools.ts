// The package managers and build tools of the JVM, .NET, Ruby, PHP, Elixir, Dart and Haskell.
import type { Consequence } from "../../model/classes";
import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { classesOfTool } from "../grammars/launchers";
import {
  CHANGES_SETTINGS,
  CLEARS_CACHE,
  GETS_SETTING,
  INSPECTS,
  INSTALLS,
  mostlyChanges,
  namesCredential,
  PRINTS_REGISTRY_TOKEN,
  PUBLISHES,
  PUBLISHES_PACKAGE,
  QUERIES_REGISTRY,
  REMOVES,
  RUNS_COMMAND,
  WITHDRAWS_PACKAGE,
} from "../grammars/packages";
import { destroys, groups, reveals, verbs } from "../grammars/verbs";
import { ALL_TEXT, type Classes, each, OPERANDS_ARE_GOALS, type ProgramRow, type Row } from "../row";
import { classesOfTasks, classOfTaskName } from "../tasks/names";
import { afterPrefix, reads, unresolved } from "../uses";

const MAVEN_GOALS: readonly (readonly [RegExp, Classes])[] = [
  // Both stop at this machine's own repository.
  [/^(install|installDist|publish\w*ToMavenLocal)$/, "build"],
  [/^(exec:exec|antrun:run|groovy:execute)$/, "execute"],
  [/^(dependency:(get|copy)|archetype:generate)$/, "install"],
  [/^help:effective-settings$/, PRINTS_REGISTRY_TOKEN],
  [/^(jib|jib:build|closeAndRelease\w*)$/, PUBLISHES_PACKAGE],
];

/** Gradle's `:app:test` is the task `test`, whatever the project is called. */
const plainGoals = ({ operands, program }: CommandLine): Value[] =>
  operands.map((word) => (program.startsWith("gradle") ? derived(word, word.text.replace(/^.*:/, "")) : word));

function classesOfGoals(line: CommandLine): Classes {
  const known = plainGoals(line).map(
    (goal) => MAVEN_GOALS.find(([pattern]) => pattern.test(goal.text))?.[1] ?? classOfTaskName(goal),
  );
  return ["build" as const, ...known].flat();
}

const mavenUses = (line: CommandLine): Use[] =>
  line.values("-D").some(({ text }) => /^(exec\.executable|maven\.ext\.class\.path)=/.test(text))
    ? unresolved("is given a program to run by a property")
    : [];

const CHANGES_DATABASE: Consequence = { class: "change", says: "changes a database" };

const ENTITY_FRAMEWORK: readonly Row[] = [
  ...groups("database", [
    ...verbs("drop", destroys("drops a database"), { dryRun: "--dry-run" }),
    ...verbs("update", ({ operands }) => (operands[0]?.text === "0" ? destroys("reverts every migration") : undefined)),
  ]),
  ...groups("migrations", [
    ...verbs("add, script, bundle, has-pending-model-changes", "build"),
    ...verbs("remove", "build", { classWith: { "--force": CHANGES_DATABASE } }),
    ...verbs("list", ["query", "build"]),
  ]),
  ...verbs("dbcontext", "build"),
];

/** `/p:Name=value` is an option. */
const projectFiles = ({ operands }: CommandLine): Use[] =>
  operands.flatMap((word) => (/^\/\w+(:|$)/.test(word.text) || !/[./]/.test(word.text) ? [] : reads(word)));

/** `config NAME` prints, and `config NAME VALUE` sets. */
function classOfConfig(line: CommandLine): Classes {
  if (line.operands.length > 1 || line.has("--unset -e --editor --delete")) return CHANGES_SETTINGS;
  return line.operands.some(namesCredential) ? PRINTS_REGISTRY_TOKEN : "inspect";
}

/** Mix tasks that do other than build. The rest go by their names. */
const MIX_TASKS: readonly (readonly [RegExp, Classes])[] = [
  [/^(help|deps|deps\.tree|app\.tree|phx\.routes)$/, "inspect"],
  [/^(hex\.(info|search|outdated|audit)|ecto\.migrations)$/, "query"],
  [/^(deps\.(get|update)|local\.\w+|(archive|escript)\.\w+|setup)$/, "install"],
  [/^hex\.(retire|owner|user|organization|config|repo)$/, "change"],
  [/^ecto\.gen\.\w+$|^release$|^assets\.deploy$/, "build"],
  [/^(run|eval|cmd|do)$/, "execute"],
];

function classOfMixTask(line: CommandLine): Classes {
  const [task] = line.operands;
  if (task?.text === "hex.publish" && line.argv.some(({ text }) => text === "--revert")) return WITHDRAWS_PACKAGE;
  const known = MIX_TASKS.find(([pattern]) => pattern.test(task?.text ?? ""))?.[1];
  return task?.text === "do"
    ? [classesOfTasks(line.operands), "execute" as const].flat()
    : (known ?? classesOfTasks(line.operands.slice(0, 1)));
}

const PUB_COMMANDS: readonly Row[] = [
  ...each("get, add, upgrade, downgrade, global", INSTALLS),
  { names: ["remove"], ...REMOVES },
  { names: ["deps"], ...INSPECTS },
  { names: ["outdated"], ...QUERIES_REGISTRY },
  { names: ["publish"], ...PUBLISHES, dryRun: "-n --dry-run" },
  ...verbs("run", "build"),
  ...verbs("login, logout, token, cache", CHANGES_SETTINGS),
];

export const LANGUAGE_TOOL_ROWS: readonly ProgramRow[] = [
  {
    names: ["mvn", "mvnw", "mvnd", "gradle", "gradlew", "sbt", "ant", "mill", "lein"],
    syntax: "exact",
    options: {
      flag: "-q --quiet, -B --batch-mode, -h --help, -v --version, -am, -ntp, -U",
      text: "-D --define, -P, -pl --projects, -x --exclude-task, -T, --tests, --args, --console, --configuration",
      read: "-f --file, -s --settings, -I --init-script, -b --build-file",
      write: "-l --log-file",
      folder: "-p --project-dir",
    },
    harmless: "-q -B",
    ...ALL_TEXT,
    help: "-h",
    writesWorkingFolder: true,
    goals: (line) => [...line.operands, ...plainGoals(line)],
    class: classesOfGoals,
    alsoWith: { "-I": "execute", "--scan": { class: "change", says: "publishes a build scan" } },
    uses: mavenUses,
    shipsInProject: true,
    examples: { "mvn -q -f a test -Dtest=A": ["read a"], "mvn exec:exec -Dexec.executable=id": ["unresolved"] },
    classExamples: {
      "./mvnw clean install": "build",
      "mvn deploy": "publish build",
      "./gradlew :deploy:test assembleRelease": "build",
      "./gradlew publishToMavenLocal": "build",
      "gradle flywayClean": "destroy build",
    },
  },
  {
    names: "javac javadoc javap kotlinc scalac ktlint ktfmt detekt scalafmt checkstyle google-java-format".split(" "),
    syntax: "words",
    options: { text: "-cp -classpath --class-path, --release, -source, -target", write: "-d" },
    operands: ["guess..."],
    uses: ({ operands }) => operands.flatMap((word) => reads(afterPrefix(word, "@"))),
    writesWorkingFolder: true,
    class: "build",
    examples: { "javac -d out A.java": ["write out", "guess A.java"] },
  },
  { names: ["jps", "jstack", "jdeps"], ...INSPECTS, examples: { "jps -l": [] } },
  {
    names: ["dotnet", "msbuild", "nuget"],
    syntax: "exact",
    options: {
      flag: "-h --help, --info, --list-sdks, --list-runtimes",
      text: "-c --configuration, -f --framework, -r --runtime, -v --verbosity, --filter, -p, -k --api-key, -s --source",
      write: "-o --output, --results-directory",
      read: "--project",
    },
    operands: ["text..."],
    help: "-h",
    writesWorkingFolder: true,
    uses: projectFiles,
    class: ({ program }) => (program === "msbuild" ? "build" : "execute"),
    classWith: { "--info --list-sdks --list-runtimes": "inspect" },
    commands: [
      // `dotnet publish` only writes a folder.
      ...verbs(
        "build, test, run, watch, clean, format, pack, publish, restore, msbuild, vstest, csharpier, build-server",
        "build",
      ),
      ...verbs("sln solution, reference", "edit", { commands: each("list", INSPECTS) }),
      {
        names: ["new"],
        class: "edit",
        commands: [...each("list, search", QUERIES_REGISTRY), ...each("install, update, uninstall", INSTALLS)],
      },
      ...each("add, remove, install, update", { ...INSTALLS, operands: ["text..."] }),
      ...each("list, search, help, sdk", QUERIES_REGISTRY),
      ...mostlyChanges("tool, workload, package", "install", "list, search"),
      ...verbs("push", PUBLISHES_PACKAGE),
      ...verbs("delete", WITHDRAWS_PACKAGE),
      {
        names: ["nuget"],
        class: CHANGES_SETTINGS,
        commands: [
          ...verbs("push", PUBLISHES_PACKAGE),
          ...verbs("delete", WITHDRAWS_PACKAGE),
          ...each("list, why", INSPECTS),
        ],
      },
      { names: ["ef"], class: CHANGES_DATABASE, commands: ENTITY_FRAMEWORK },
      {
        names: ["user-secrets"],
        class: CHANGES_SETTINGS,
        commands: verbs("list", reveals("prints the project's secrets")),
      },
      ...verbs("dev-certs", "system"),
    ],
    examples: { "dotnet build src/a.csproj /p:Configuration=Release": ["read src/a.csproj"] },
    classExamples: {
      "dotnet publish -c Release": "build",
      "dotnet nuget push a.nupkg": "publish",
      "dotnet ef database drop": "destroy",
      "dotnet ef database update": "change",
      "dotnet user-secrets list": "reveal",
      "dotnet a.dll -h": "execute",
    },
  },
  {
    names: ["bundle", "bundler"],
    ...INSTALLS,
    options: { flag: "-h --help, -v --version" },
    help: "-h",
    writesWorkingFolder: true,
    commands: [
      { names: ["exec", "e", "ex", "exe"], ...RUNS_COMMAND },
      ...each("list, show, info, check, platform, env, doctor, licenses, version, help", INSPECTS),
      ...each("outdated, audit", QUERIES_REGISTRY),
      ...verbs("lock, binstubs, init, gem", "build"),
      ...verbs("console, open", "execute"),
      {
        names: ["config"],
        ...ALL_TEXT,
        class: classOfConfig,
        commands: [...each("list, get", GETS_SETTING), ...verbs("set, unset", CHANGES_SETTINGS)],
      },
    ],
    examples: { "bundle exec rspec -f d": ["run rspec -f d"] },
    classExamples: { bundle: "install", "bundle outdated": "query", "bundle config set a b": "system" },
  },
  {
    names: ["gem"],
    ...INSTALLS,
    options: { flag: "-h --help, -V --verbose", text: "-v --version", host: "-s --source, --host" },
    help: "-h",
    classAlone: "inspect",
    commands: [
      ...each("list, info, which, contents, dependency, environment env, specification, stale, help", INSPECTS),
      ...each("search, outdated", QUERIES_REGISTRY),
      ...verbs("build", "build"),
      ...verbs("push pu pus", PUBLISHES_PACKAGE),
      ...verbs("yank y ya yan", WITHDRAWS_PACKAGE),
      ...verbs("owner", "query", { classWith: { "-a --add -r --remove": "publish" } }),
      ...verbs("signin, signout, cert", CHANGES_SETTINGS),
      ...verbs("sources", "inspect", {
        classWith: { "-a --add -r --remove -c --clear-all --append --prepend": CHANGES_SETTINGS },
      }),
    ],
    examples: {},
    classExamples: {
      "gem list": "inspect",
      "gem install a": "install",
      "gem push a.gem": "publish",
      "gem yank a -v 1": "destroy",
    },
  },
  {
    names: ["rake"],
    options: {
      flag: "-T --tasks, -D --describe, -P --prereqs, -n --dry-run, -t --trace",
      code: "-e --execute, -p --execute-print, -E --execute-continue",
      read: "-f --rakefile",
      folder: "-C --directory",
    },
    ...ALL_TEXT,
    shipsInProject: true,
    writesWorkingFolder: true,
    ...OPERANDS_ARE_GOALS,
    class: ({ operands }) => classesOfTasks(operands.filter(({ text }) => !/^\w+=/.test(text))),
    classWith: { "-e -p -E": "execute", "-T -D -P": "build" },
    examples: {},
    classExamples: {
      "bin/rake test": "build",
      "rake db:drop": "destroy build",
      "rake db:migrate:status": "query build",
    },
  },
  {
    names: "rspec cucumber brakeman reek srb steep erb_lint haml-lint yard jekyll".split(" "),
    syntax: "exact",
    options: { text: "-e --example, -t --tag, -f --format, --seed", write: "-o --out --output" },
    operands: ["target..."],
    shipsInProject: true,
    writesWorkingFolder: true,
    class: "build",
    examples: { "rspec -f json -o b ./spec": ["write b", "read ./spec"] },
  },
  {
    names: ["composer", "composer.phar"],
    syntax: "exact",
    options: { flag: "-h --help, -V --version, -q --quiet, -n --no-interaction", folder: "-d --working-dir" },
    help: "-h",
    operands: ["text", "guess..."],
    writesWorkingFolder: true,
    class: (line) => classesOfTasks(line.operands.slice(0, 1)),
    commands: [
      ...each("install i, update u upgrade, require r req, reinstall, create-project, global, self-update selfupdate", {
        ...INSTALLS,
        dryRun: "--dry-run",
      }),
      { names: ["remove", "rm", "uninstall"], ...REMOVES },
      ...each(
        "show info, depends why, prohibits why-not, licenses, validate, status, check-platform-reqs, suggests, fund, about, list, help",
        INSPECTS,
      ),
      ...each("outdated, search, audit, diagnose", QUERIES_REGISTRY),
      { names: ["exec"], operands: ["tool"], class: (line) => classesOfTool(line, line.operands) },
      { names: ["run-script", "run"], operands: ["text", "guess..."] },
      { names: ["config"], ...ALL_TEXT, class: classOfConfig, classWith: { "-l --list": PRINTS_REGISTRY_TOKEN } },
      ...verbs("clear-cache clearcache cc", CLEARS_CACHE),
    ],
    examples: { "composer exec phpunit": ["run phpunit"] },
    classExamples: { "composer test": "build", "composer require a/b": "install", "composer show": "inspect" },
  },
  {
    names: "phpunit pest paratest behat codecept phpstan psalm phpcs phpcbf php-cs-fixer pint rector phpmd".split(" "),
    syntax: "exact",
    options: {
      text: "--filter, --testsuite, --group, -l --level, --memory-limit",
      read: "-c --configuration --config",
    },
    writesWorkingFolder: true,
    class: "build",
    examples: {},
    classExamples: { "vendor/bin/phpunit --filter A": "build" },
  },
  {
    names: ["mix"],
    stopsAt: 1,
    operands: ["text", "guess..."],
    writesWorkingFolder: true,
    class: classOfMixTask,
    examples: {},
    classExamples: {
      "mix test": "build",
      "mix deps.get": "install",
      "mix ecto.reset": "destroy build",
      "mix hex.publish": "publish build",
    },
  },
  {
    names: ["dart", "flutter"],
    syntax: "exact",
    options: { flag: "-h --help, -v --verbose", text: "-d --device-id" },
    help: "-h",
    writesWorkingFolder: true,
    class: "execute",
    commands: [
      ...each("analyze, format, fix, test, build, compile, run, doc, clean, gen-l10n, drive", { class: "build" }),
      ...each("doctor, devices, info, logs, help", INSPECTS),
      { names: ["create"], class: "edit", operands: ["write"] },
      { names: ["pub", "packages"], class: "install", commands: PUB_COMMANDS },
      ...each("upgrade, downgrade, precache, install", INSTALLS),
      ...verbs("config, channel", CHANGES_SETTINGS),
    ],
    examples: {},
    classExamples: {
      "flutter test": "build",
      "dart pub get": "install",
      "dart pub publish": "publish",
      "dart a.dart": "execute",
    },
  },
  {
    names: ["cabal", "stack", "rebar3", "gleam", "opam", "luarocks", "shards", "nimble", "cpan", "cpanm"],
    ...INSTALLS,
    writesWorkingFolder: true,
    commands: [
      ...verbs(
        "build, test, bench, run, check, clean, compile, format, haddock, eunit, ct, dialyzer, xref, sdist",
        "build",
      ),
      ...each("list ls, info, show, path, tree, env, version, help", INSPECTS),
      ...each("search, outdated", QUERIES_REGISTRY),
      { names: ["exec"], ...RUNS_COMMAND },
      ...verbs("repl, ghci, shell", "execute"),
      ...verbs("upload, publish, hex", PUBLISHES_PACKAGE),
    ],
    examples: { "stack exec -- ls": ["run ls"] },
    classExamples: { "cabal test": "build", "cabal upload a": "publish", "cpanm A::B": "install" },
  },
];
