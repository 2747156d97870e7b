import type { Use } from "../../model/use";
import { derived, type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { javaScriptCodeUses } from "../grammars/inline-code";
import { FETCHES_PACKAGE, RUNS_PACKAGE, runsScriptOrTool, withOrWithoutRun } from "../grammars/javascript-launchers";
import { classesOfTool, toolCommand } from "../grammars/launchers";
import {
  CHANGES_SETTINGS,
  CLEARS_CACHE,
  GETS_SETTING,
  INSPECTS,
  INSTALLS,
  mostlyChanges,
  PRINTS_REGISTRY_TOKEN,
  PUBLISHES,
  PUBLISHES_PACKAGE,
  QUERIES_REGISTRY,
  REMOVES,
  type RowFields,
  RUNS_COMMAND,
  WITHDRAWS_PACKAGE,
} from "../grammars/packages";
import { destroys, publishes, reveals, verbs } from "../grammars/verbs";
import { ALL_TEXT, each, type ProgramRow, type Row } from "../row";
import { classesOfTasks } from "../tasks/names";
import {
  lifecycleScripts,
  nearestManifests,
  type PackageSelection,
  runsPackageScript,
  selectedManifests,
} from "../tasks/package-scripts";
import { task } from "../tasks/task";
import { addsClass, afterPrefix, contacts, guesses, isUrl, runs, runsScript } from "../uses";

const INSTALLS_PROJECT: RowFields = {
  ...INSTALLS,
  dryRun: "--dry-run",
  uses: (line) => [
    ...(INSTALLS.uses?.(line) ?? []),
    ...(line.operands.length === 0 && !line.has("--dry-run")
      ? lifecycleScripts("preinstall install postinstall prepare")(line)
      : []),
  ],
};

/** With no operand it packs the project, and with one it downloads a package. */
const PACKS: RowFields = { ...INSTALLS, classAlone: "build", uses: lifecycleScripts("prepack prepare postpack") };

const PUBLISHES_PROJECT: RowFields = {
  ...PUBLISHES,
  uses: lifecycleScripts("prepublishOnly prepack prepare postpack publish postpublish"),
};

/** It edits package.json, and makes a commit and a tag. */
const SETS_VERSION: RowFields = {
  ...ALL_TEXT,
  class: "edit",
  classAlone: "inspect",
  uses: (line) => (line.operands.length > 0 ? lifecycleScripts("preversion version postversion")(line) : []),
};

const CHANGES_PACKAGE = publishes("changes a published package");

/** A script that is set now is judged now, since the file does not show it yet. */
const newScripts = ({ operands }: CommandLine): Use[] =>
  operands.flatMap((word) => task(value(""), runsScript(afterPrefix(word, /^scripts[.[][^=]*=/))));

/** The commands that all the managers take over from npm. */
const REGISTRY_COMMANDS: readonly Row[] = [
  ...each(
    "view v info show, search find s se, outdated, whoami, ping, stars, docs home, repo, bugs issues",
    QUERIES_REGISTRY,
  ),
  {
    names: ["audit"],
    ...QUERIES_REGISTRY,
    classWith: { "--fix": "install" },
    commands: each("fix", { ...INSTALLS, dryRun: "--dry-run" }),
  },
  { names: ["publish", "pu", "pub", "publ", "publi", "publis"], ...PUBLISHES_PROJECT },
  ...verbs("unpublish unp unpu unpub unpubl unpubli unpublis", WITHDRAWS_PACKAGE, { dryRun: "--dry-run" }),
  ...verbs("deprecate, undeprecate", CHANGES_PACKAGE),
  ...each("owner author, dist-tag dist-tags tag, access", {
    ...ALL_TEXT,
    class: CHANGES_PACKAGE,
    commands: each("ls list, get, ls-packages, ls-collaborators", QUERIES_REGISTRY),
  }),
  ...verbs("login adduser add-user, logout, set", CHANGES_SETTINGS),
  { names: ["get"], ...GETS_SETTING },
  {
    names: ["config", "c"],
    ...ALL_TEXT,
    class: CHANGES_SETTINGS,
    commands: [
      { names: ["get"], ...GETS_SETTING },
      // Only npm hides the tokens among its settings.
      {
        names: ["list", "ls"],
        ...INSPECTS,
        class: ({ program }) => (program === "npm" ? "inspect" : PRINTS_REGISTRY_TOKEN),
      },
    ],
  },
  {
    names: ["token"],
    ...ALL_TEXT,
    class: reveals("makes and prints a registry's token"),
    classAlone: "query",
    commands: [
      ...each("list ls", QUERIES_REGISTRY),
      ...verbs("revoke rm delete remove", destroys("revokes a registry's token")),
    ],
  },
  { names: ["pkg"], ...ALL_TEXT, class: "edit", commands: each("get", INSPECTS), uses: newScripts },
  { names: ["version", "verison"], ...SETS_VERSION },
  { names: ["pack"], ...PACKS },
  ...each("init create innit", { ...INSTALLS, classAlone: "edit" }),
  ...mostlyChanges("cache, store", CLEARS_CACHE, "ls list, dir, path, status, verify, view"),
  ...each("ls list la ll, explain why, root, prefix, bin, licenses, help, completion", INSPECTS),
];

/** `npm test` is `npm run test`. */
const scriptWords = ({ scan: { subcommands }, operands }: CommandLine): readonly Value[] =>
  subcommands[0] && subcommands[0].text !== "run" ? [subcommands[0], ...operands] : operands;

/** What follows a script's name goes to a program that pdp may not see. */
const argumentGuesses = (line: CommandLine): Use[] => scriptWords(line).slice(1).flatMap(guesses);

function npmScript(line: CommandLine): Use[] {
  const words = scriptWords(line);
  const selection = { all: line.has("-ws"), filters: line.values("-w"), root: line.has("--include-workspace-root") };
  const manifests = selectedManifests(line, selection);
  const lacks = (name: string): boolean =>
    manifests.length === 0 || manifests.some((manifest) => !manifest.script(name));
  // npm has a script of its own by this name, which runs `env` with the words that follow.
  const builtIn = words[0]?.text === "env" && lacks("env") ? runs(words) : [];
  const restart =
    words[0]?.text === "restart" && lacks("restart") ? ["stop", "start"].map((name) => [value(name)]) : [];
  const scripts = [words, ...restart].flatMap((each) =>
    runsPackageScript(line, manifests, each, !line.has("--ignore-scripts")),
  );
  return [...(builtIn.length > 0 ? builtIn : argumentGuesses(line)), ...scripts];
}

const scriptOrTool =
  (selectionOf: (line: CommandLine) => PackageSelection) =>
  (line: CommandLine): Use[] => [
    ...argumentGuesses(line),
    ...runsScriptOrTool(line, selectedManifests(line, selectionOf(line)), scriptWords(line)),
  ];

const pnpmSelection = (line: CommandLine): PackageSelection => ({
  all: line.has("-r"),
  filters: line.values("-F"),
  root: line.has("-w --include-workspace-root"),
});
const pnpmScript = scriptOrTool(pnpmSelection);
const pnpmTest = (line: CommandLine): Use[] => [
  ...argumentGuesses(line),
  ...runsPackageScript(line, selectedManifests(line, pnpmSelection(line)), scriptWords(line)),
];
const bunScript = scriptOrTool((line) => ({ all: line.has("--workspaces"), filters: line.values("-F") }));
const yarnScript = scriptOrTool((line) => ({ root: line.has("-T") }));

/** With no subcommand, the first operand names a script or a tool, and the words after it are its own. */
const runsFirstOperand = (uses: (line: CommandLine) => Use[]): RowFields => ({
  class: "build",
  operands: ["text..."],
  uses: (line) => (line.scan.subcommands.length > 0 || line.has("-e -p") ? [] : uses(line)),
  stopsAtOperand: true,
  otherOperands: withOrWithoutRun,
});

const runsNamedScript = (uses: (line: CommandLine) => Use[]): RowFields => ({
  class: "build",
  stopsAt: 1,
  operands: ["text..."],
  uses,
});

/** `yarn workspace web test` is `yarn test` in the folder of `web`. */
function inWorkspaces(line: CommandLine, selection: PackageSelection, words: readonly Value[]): Use[] {
  const folders = new Set(selectedManifests(line, selection).map(({ file }) => file.folder));
  const command = runs([value(line.program), ...words]);
  if (words.length === 0 || folders.size === 0) return words.length === 0 ? [] : command;
  return [...folders].flatMap((folder): Use[] => [{ kind: "folder", path: value(folder) }, ...command]);
}

/** Tools that run the scripts of that name in every package of the workspace. */
const scriptsEverywhere = (line: CommandLine, names: readonly Value[], filters: string): Use[] => {
  const manifests = selectedManifests(line, { all: true, filters: line.values(filters) });
  return names.flatMap((name) => runsPackageScript(line, manifests, [derived(name, name.text.replace(/^.*#/, ""))]));
};

function denoTask(line: CommandLine): Use[] {
  if (line.has("--eval")) return line.operands.flatMap((code) => runsScript(code));
  return runsPackageScript(
    line,
    [...nearestManifests(line, "deno.json deno.jsonc"), ...nearestManifests(line)],
    line.operands,
  );
}

export const JAVASCRIPT_PACKAGE_ROWS: readonly ProgramRow[] = [
  {
    names: ["npm"],
    otherOperands: withOrWithoutRun,
    options: {
      flag: `-s --silent, -q --quiet, -g --global, -f --force, -D --save-dev, -y --yes, -v --version, -ws --workspaces,
        -h --help, --include-workspace-root, --if-present, --json, --dry-run, --ignore-scripts`,
      text: "-w --workspace, --loglevel, --tag, --access, --otp, --omit, --include, --depth",
      host: "--registry",
      folder: "-C --prefix",
      use: "--userconfig, --globalconfig",
      write: "--pack-destination, --cache, --logs-dir",
      program: "--script-shell, --git, --editor, --browser, --viewer",
      opaque: "--node-options",
    },
    harmless: "-s -q -w -ws --prefix --loglevel --if-present",
    help: "-h",
    writesWorkingFolder: true,
    // npm takes any unique start of a command's name, so an unlisted word may be one of the worst.
    class: ({ operands: [verb] }) =>
      /^(dep|un[dp]|ow|acc|dis|tok)/.test(verb?.text ?? "") ? CHANGES_PACKAGE : "install",
    classAlone: "inspect",
    commands: [
      ...each(
        "install i in ins inst insta instal isnt isnta isntal isntall add, ci clean-install ic install-clean",
        INSTALLS_PROJECT,
      ),
      ...each("update up upgrade udpate, link ln, dedupe ddp, prune, rebuild rb", { ...INSTALLS, dryRun: "--dry-run" }),
      {
        names: [
          "uninstall",
          "un",
          "unlink",
          "remove",
          "rm",
          "r",
          "uni",
          "unin",
          "unins",
          "uninst",
          "uninsta",
          "uninstal",
        ],
        ...REMOVES,
      },
      {
        names: ["run", "run-script", "rum", "urn"],
        class: "build",
        classAlone: "inspect",
        operands: ["text..."],
        uses: npmScript,
      },
      ...each("test t tst, start, stop, restart", { class: "build", operands: ["text..."], uses: npmScript }),
      { names: ["exec", "x"], ...RUNS_PACKAGE },
      { names: ["explore"], class: "execute", operands: ["text", "joinedScript"] },
      ...each("fund, query, sbom, find-dupes, help-search", INSPECTS),
      ...each("doctor, diff", QUERIES_REGISTRY),
      ...each("profile, team, org, hook, star, unstar", {
        ...ALL_TEXT,
        class: "change",
        commands: each("ls list, get", QUERIES_REGISTRY),
      }),
      ...REGISTRY_COMMANDS,
    ],
    examples: {
      "npm --prefix src i lodash ../lib": ["cd src", "read ../lib"],
      "npm run build -- a": ["guess a"],
      "npm run env -- ls -l": ["run env ls -l"],
      "npm exec -- prettier@3 -c a": ["run prettier -c a"],
      "npm view a.env --registry https://example.invalid": ["contact https://example.invalid"],
    },
    classExamples: {
      "npm run": "inspect",
      "npm run db:reset": "destroy build",
      "npm view a version": "query",
      "npm config get registry": "inspect",
      "npm config get //example.invalid/:_authToken": "reveal",
      "npm owner ls a": "query",
      "npm owner add dev a": "publish",
      "npm audit fix": "install",
      "npm pack": "build",
      "npm publish --dry-run": "inspect",
      "npm unpublish a@1": "destroy",
    },
  },
  {
    names: ["npx", "bunx"],
    syntax: "exact",
    ...RUNS_PACKAGE,
    harmless: "--no --no-install --bun",
    examples: { "npx -y tsc -p a": ["run tsc -p a"], "npx -c 'ls src'": ["shell ls src"] },
    classExamples: { "npx tsc": "build", "npx prettier@3 a": "install build", "npx cowsay": "install execute" },
  },
  { names: ["pnpx"], syntax: "exact", ...FETCHES_PACKAGE, examples: { "pnpx tsc": ["run tsc"] } },
  {
    names: ["pnpm"],
    syntax: "exact",
    options: {
      flag: `-r --recursive, -w --workspace-root, -s --silent, -g --global, -D --save-dev, -v --version, --parallel, --stream,
        --if-present, --include-workspace-root, --ignore-scripts, --dry-run, --aggregate-output`,
      text: "-F --filter --filter-prod, --reporter, --loglevel, --tag, --access, --workspace-concurrency",
      host: "--registry",
      folder: "-C --dir",
      write: "--lockfile-dir, --modules-dir, --store-dir, --virtual-store-dir, --pack-destination",
      program: "--script-shell --config.script-shell --config.scriptShell",
      opaque: "--node-options --config.node-options --config.nodeOptions, --pnpmfile --global-pnpmfile",
    },
    harmless: "-r -w -s -F -C --parallel --stream --if-present --reporter --loglevel",
    writesWorkingFolder: true,
    ...runsFirstOperand(pnpmScript),
    classAlone: "inspect",
    commands: [
      { names: ["install", "i", "ci"], ...INSTALLS_PROJECT },
      ...each(
        "add, update up upgrade, link ln, unlink, dedupe, prune, rebuild rb, fetch, import, install-test it",
        INSTALLS,
      ),
      ...each("patch, patch-commit, patch-remove, approve-builds, deploy, env, self-update, setup", INSTALLS),
      { names: ["remove", "rm", "uninstall", "un", "uni"], ...REMOVES },
      { names: ["run", "run-script"], ...runsNamedScript(pnpmScript), classAlone: "inspect" },
      ...each("test t tst, start", runsNamedScript(pnpmTest)),
      {
        names: ["exec"],
        ...RUNS_COMMAND,
        options: { flag: "-c --shell-mode" },
        operandsWith: { "-c": ["joinedScript"] },
      },
      { names: ["dlx"], ...FETCHES_PACKAGE },
      {
        names: ["recursive", "multi", "m"],
        ...RUNS_COMMAND,
        operands: ["text..."],
        uses: ({ operands }) => runs([value("pnpm"), value("-r"), ...operands]),
      },
      ...REGISTRY_COMMANDS,
    ],
    examples: {
      "pnpm tsc -p a": ["guess -p", "guess a", "run tsc -p a"],
      "pnpm -F web exec tsc -p a": ["run tsc -p a"],
      "pnpm -C src add lodash": ["cd src"],
    },
    classExamples: {
      "pnpm dev": "build",
      "pnpm release": "publish build",
      "pnpm dlx tsc": "install build",
      "pnpm why a": "inspect",
    },
  },
  {
    names: ["yarn", "yarnpkg"],
    syntax: "exact",
    options: {
      flag: "-s --silent, -D --dev, -v --version, -h --help, -T --top-level, --ignore-scripts",
      host: "--registry",
      folder: "--cwd",
    },
    harmless: "-s --cwd",
    help: "-h",
    writesWorkingFolder: true,
    ...runsFirstOperand(yarnScript),
    classAlone: "install",
    commands: [
      { names: ["install"], ...INSTALLS_PROJECT },
      ...each(
        "add, upgrade up, upgrade-interactive, link, unlink, dedupe, rebuild, import, patch, patch-commit, unplug, autoclean, policies",
        INSTALLS,
      ),
      { names: ["remove"], ...REMOVES },
      ...mostlyChanges("global, plugin", "install", "list, bin, dir, runtime"),
      { names: ["run"], ...runsNamedScript(yarnScript), classAlone: "inspect" },
      {
        names: ["node"],
        ...RUNS_COMMAND,
        operands: ["text..."],
        uses: (line) => runs(line.argv.slice(line.argv.findIndex(({ text }) => text === "node"))),
      },
      { names: ["exec"], role: "wrapper", stopsAt: 1, operands: ["joinedScript"] },
      { names: ["dlx"], ...FETCHES_PACKAGE },
      { names: ["npm"], class: CHANGES_PACKAGE, commands: REGISTRY_COMMANDS },
      {
        names: ["workspace"],
        ...RUNS_COMMAND,
        operands: ["text..."],
        uses: (line) => inWorkspaces(line, { filters: line.operands.slice(0, 1) }, line.operands.slice(1)),
      },
      {
        names: ["workspaces"],
        class: "install",
        commands: [
          ...each("list, info", INSPECTS),
          ...each("foreach, run", {
            ...RUNS_COMMAND,
            options: {
              flag: "-A --all, -R --recursive, -W --worktree, -p --parallel, -t --topological, -v, -i, --topological-dev, --since",
              text: "--include, --exclude, --from, -j --jobs",
            },
            operands: ["text..."],
            uses: (line) => inWorkspaces(line, { all: true, filters: line.values("--include") }, line.operands),
          }),
        ],
      },
      ...REGISTRY_COMMANDS,
    ],
    examples: { "yarn workspace web test": ["run yarn test"], "yarn dlx tsc": ["run tsc"] },
    classExamples: {
      yarn: "install",
      "yarn test": "build",
      "yarn npm publish": "publish",
      "yarn config list": "reveal",
    },
  },
  {
    names: ["bun"],
    syntax: "exact",
    options: {
      flag: "--silent, -b --bun, --watch, --hot, -v --version, -g --global, --workspaces, --if-present, --ignore-scripts, --dry-run",
      text: "-F --filter",
      code: "-e --eval, -p --print",
      host: "--registry",
      use: "--env-file",
      read: "-c --config",
      target: "-r --preload",
      write:
        "--cache-dir, --coverage-dir, --reporter-outfile, --cpu-prof-dir, --cpu-prof-name, --heap-prof-dir, --heap-prof-name",
      folder: "--cwd",
    },
    harmless: "--silent --cwd -F",
    writesWorkingFolder: true,
    ...runsFirstOperand(bunScript),
    inlineCode: javaScriptCodeUses,
    class: (line) => (line.has("-e -p") || line.operands.length === 0 ? "execute" : "build"),
    commands: [
      { names: ["install", "i", "ci"], ...INSTALLS_PROJECT },
      ...each("add a, update, link, unlink, patch, upgrade, create c", INSTALLS),
      { names: ["remove", "rm", "uninstall", "r"], ...REMOVES },
      { names: ["run"], ...runsNamedScript(bunScript), classAlone: "inspect" },
      { names: ["test"], class: "build", options: { text: "-t --test-name-pattern, --timeout" } },
      {
        names: ["build"],
        class: "build",
        options: { text: "--target, --format, -e --external", write: "--outdir, --outfile" },
        operands: ["read..."],
      },
      { names: ["x"], ...RUNS_PACKAGE },
      { names: ["exec"], role: "wrapper", operands: ["joinedScript"] },
      {
        names: ["pm"],
        class: "install",
        commands: [
          ...each("hash, untrusted, default-trusted", INSPECTS),
          ...verbs("cache", CLEARS_CACHE, { classAlone: "inspect" }),
          ...REGISTRY_COMMANDS,
        ],
      },
      ...REGISTRY_COMMANDS.filter(({ names: [name = ""] }) => /^(audit|publish|init)$/.test(name)),
      ...each("info, outdated", QUERIES_REGISTRY),
      ...each("why, list", INSPECTS),
      ...verbs("repl", "execute"),
    ],
    examples: {
      "bun -e x": ["code x"],
      "bun test -t b a": ["guess a"],
      "bun x tsc": ["run tsc"],
      "bun a.ts": ["run node a.ts"],
    },
    classExamples: { "bun run css:build": "build", "bun run a.ts": "execute build", "bun pm ls": "inspect" },
  },
  {
    names: ["deno"],
    syntax: "exact",
    options: {
      read: "-c --config, --import-map",
      "use?": "--env-file",
      flag: "-A --allow-all, -V --version, -q --quiet",
      folder: "--cwd",
    },
    writesWorkingFolder: true,
    class: "execute",
    commands: [
      ...each("test, check, lint, fmt, bench, compile, coverage, doc, bundle", { class: "build" }),
      ...each("info, types, help", INSPECTS),
      { names: ["outdated"], ...QUERIES_REGISTRY, classWith: { "-u --update": "install" } },
      ...each("add, install i, cache, update, upgrade", INSTALLS),
      ...each("remove, uninstall", REMOVES),
      { names: ["publish"], ...PUBLISHES },
      ...verbs("deploy", publishes("deploys to the hosting service")),
      { names: ["task"], ...runsNamedScript(denoTask), options: { flag: "--eval" }, classAlone: "inspect" },
      { names: ["eval"], operands: ["code", "guess..."] },
      { names: ["run", "serve"], stopsAt: 1, operands: ["source", "guess..."], runsScriptUnless: "" },
    ],
    uses: ({ operands: [script], scan }) => {
      if (!script || !/^(run|serve|)$/.test(scan.subcommands[0]?.text ?? "")) return [];
      if (/^(npm|jsr):/.test(script.text)) return addsClass("install", "downloads the tool that it runs");
      return isUrl(script) && !/^file:/i.test(script.text) ? [...contacts(script), ...addsClass("untrusted")] : [];
    },
    examples: { "deno run -A a": ["read a"], "deno eval 1+1": ["code 1+1"] },
    classExamples: { "deno task test": "build", "deno run https://example.invalid/a.ts": "untrusted execute" },
  },
  {
    names: ["corepack"],
    stopsAt: 1,
    operands: ["tool"],
    class: (line) => {
      const isManager = /^(npm|npx|pnpm|pnpx|yarn|yarnpkg)$/.test(toolCommand(line.operands)[0]?.text ?? "");
      return isManager ? classesOfTool(line, line.operands) : "install";
    },
    examples: { "corepack pnpm@9 publish": ["run pnpm publish"] },
    classExamples: { "corepack pnpm test": "build", "corepack enable": "install" },
  },
  {
    names: ["npm-run-all", "npm-run-all2", "run-s", "run-p"],
    syntax: "exact",
    options: { flag: "-p --parallel, -s --sequential --serial, -c, -l, -n, -r", text: "--max-parallel" },
    ...ALL_TEXT,
    class: "build",
    uses: (line) =>
      line.operands.slice(0, line.scan.dashesAt).flatMap(({ text }) =>
        runsPackageScript(
          line,
          nearestManifests(line),
          text
            .split(" ")
            .filter((word) => word !== "--")
            .map(value),
        ),
      ),
    examples: {},
    classExamples: { "run-s build deploy": "publish build" },
  },
  {
    names: ["turbo"],
    syntax: "exact",
    options: { text: "-F --filter, --concurrency, --output-logs, --log-order, --ui, --cache", folder: "--cwd" },
    ...ALL_TEXT,
    writesWorkingFolder: true,
    class: "build",
    commands: [
      ...verbs("run, watch", "build"),
      ...each("ls, info, query", INSPECTS),
      ...verbs("login, logout, link, unlink, telemetry", CHANGES_SETTINGS),
    ],
    uses: (line) =>
      /^(run|watch|)$/.test(line.scan.subcommands[0]?.text ?? "") && !line.has("--dry --dry-run")
        ? scriptsEverywhere(line, line.operands.slice(0, line.scan.dashesAt), "-F")
        : [],
    examples: {},
    classExamples: { "turbo run lint test": "build", "turbo deploy": "publish build" },
  },
  {
    names: ["lerna"],
    syntax: "exact",
    options: { text: "--scope, --ignore, --concurrency" },
    ...ALL_TEXT,
    class: "install",
    commands: [
      ...verbs("run", "build", { uses: (line) => scriptsEverywhere(line, line.operands.slice(0, 1), "--scope") }),
      { names: ["exec"], class: "build", operands: ["joinedScript"] },
      ...each("list ls, changed, diff, info", INSPECTS),
      ...verbs("publish, version", PUBLISHES_PACKAGE),
    ],
    examples: { "lerna exec -- ls -l": ["shell ls -l"] },
  },
  {
    names: ["nx"],
    syntax: "exact",
    options: { text: "-t --target --targets, -p --projects, -c --configuration, --base, --head" },
    operands: ["target..."],
    writesWorkingFolder: true,
    class: (line) => classesOfTasks([...line.values("-t"), ...line.operands.slice(0, line.has("-t") ? undefined : 1)]),
    commands: [
      { names: ["run"], operands: ["text..."] },
      { names: ["exec"], operands: ["joinedScript"] },
      ...each("show, list, report, graph", INSPECTS),
      ...each("add, migrate, init", INSTALLS),
    ],
    examples: {},
    classExamples: { "nx run-many -t test": "build", "nx run web:deploy": "publish build" },
  },
];
