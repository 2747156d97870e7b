import type { Use } from "../../model/use";
import type { CommandLine } from "../command-line";
import { classesOfTool, runsTool } from "../grammars/launchers";
import { codeFromStdin } from "../roles";
import { ALL_TEXT, each, type ProgramRow, type Row } from "../row";
import { classesOfTasks } from "../tasks/names";
import { runs, runsScript } from "../uses";

type Description = Omit<Row, "names">;

const PACKAGES: Description = {
  class: (line) => (/^(un)?publish$/.test(line.scan.subcommands[0]?.text ?? "") ? "publish" : "install"),
  operands: ["target..."],
  otherOptionsAreText: true,
};
const LOOKS: Description = { class: "inspect", ...ALL_TEXT, writesWorkingFolder: false };
/** A task's name is text; what follows it goes to an unknown program. */
const TASK: Description = {
  class: (line) => classesOfTasks(line.operands.slice(0, 1)),
  operands: ["text", "guess..."],
};
/** Runs a command that is already installed, in the project's environment. */
const TRANSPARENT: Description = { role: "wrapper", stopsAt: 1, operands: ["command"] };
/** May download the tool first, so it needs a rule of its own. */
const FETCHES_TOOL: Description = {
  class: (line) => {
    const classes = classesOfTool(line, line.operands);
    return classes.every((one) => one.class === "build") && !line.has("-p --from --with --spec")
      ? classes
      : [...classes, "install"];
  },
  options: {
    flag: "-y --yes, --no, -q --quiet, --bun, --no-install",
    text: "-p --package, --from, --with, --spec, --python",
    script: "-c --call",
  },
  stopsAt: 1,
  operands: ["tool"],
  writesWorkingFolder: true,
};

/** Where a project has no script of that name, pnpm, Yarn and Bun run the program. */
function scriptOrTool(line: CommandLine): Use[] {
  const [name] = line.operands;
  const isScript = !name?.known || line.scan.subcommands.some(({ text }) => text !== "run");
  return isScript ? [] : runsTool(line.argv.slice(line.argv.indexOf(name)));
}

/** Tools come before `--`, and the command after it. */
const afterDashes = (line: CommandLine): Use[] => [
  ...runsScript(line.last("-c")),
  ...runs(line.operands.slice(line.scan.dashesAt ?? line.operands.length)),
];

export const JAVASCRIPT_PACKAGE_ROWS: readonly ProgramRow[] = [
  {
    names: ["npm"],
    options: {
      flag: `-s --silent, -q --quiet, -g --global, -f --force, -D --save-dev, -y --yes, -v --version, -ws --workspaces,
        --if-present, --json, --dry-run, --ignore-scripts`,
      text: "-w --workspace, --loglevel, --registry, --tag, --access, --otp, --omit, --include, --depth",
      folder: "-C --prefix",
      read: "--userconfig, --globalconfig",
      write: "--pack-destination, --cache",
      program: "--script-shell",
      opaque: "--node-options",
    },
    harmless: "-s -q -w -ws --prefix --loglevel --if-present",
    writesWorkingFolder: true,
    commands: [
      ...each(
        "install i in ins inst insta instal isnt isnta isntal isntall add, ci clean-install ic install-clean",
        PACKAGES,
      ),
      ...each("uninstall un unlink remove rm r, update up upgrade udpate, link ln, pack", PACKAGES),
      ...each("publish pu pub publ publi publis, unpublish", PACKAGES),
      { names: ["run", "run-script", "rum", "urn"], ...TASK },
      ...each("test t tst, start", { class: "build" }),
      { names: ["exec", "x"], ...FETCHES_TOOL },
      { names: ["explore"], operands: ["text", "joinedScript"] },
      ...each("ls list, view v info show, explain why, search find s se, outdated, root, prefix, whoami", LOOKS),
      ...each("config c, version, audit, owner author, access, dist-tag, deprecate, token, pkg, init create", ALL_TEXT),
    ],
    examples: {
      "npm --prefix src i lodash ../lib": ["cd src", "read ../lib"],
      "npm run build -- a": ["guess a"],
      "npm exec -- prettier@3 -c a": ["run prettier -c a"],
      "npm view a.env": [],
    },
  },
  {
    names: ["npx", "pnpx", "bunx"],
    syntax: "exact",
    ...FETCHES_TOOL,
    harmless: "--no --no-install --bun",
    examples: { "npx -y tsc -p a": ["run tsc -p a"], "npx -c 'ls src'": ["shell ls src"] },
  },
  {
    names: ["pnpm"],
    syntax: "exact",
    options: {
      flag: "-r --recursive, -w --workspace-root, -s --silent, -g --global, -D --save-dev, --parallel, --stream, --if-present",
      text: "-F --filter, --reporter, --loglevel, --registry, --tag, --access",
      folder: "-C --dir",
    },
    harmless: "-r -w -s -F -C --parallel --stream --if-present --reporter --loglevel",
    writesWorkingFolder: true,
    commands: [
      ...each("install i, add, remove rm uninstall un, update up upgrade, link ln, pack, publish", PACKAGES),
      { names: ["run", "run-script"], ...TASK },
      { names: ["test", "t", "tst"], class: "build" },
      {
        names: ["exec"],
        ...TRANSPARENT,
        options: { flag: "-c --shell-mode" },
        operandsWith: { "-c": ["joinedScript"] },
      },
      { names: ["dlx"], ...FETCHES_TOOL },
      ...each("ls list, why, outdated, view info", LOOKS),
    ],
    uses: (line) => (line.scan.subcommands.length > 0 ? [] : scriptOrTool(line)),
    class: ({ operands }) =>
      /^(test|build|lint|typecheck|check|format|tsc|vitest|jest)/.test(operands[0]?.text ?? "") ? "build" : "execute",
    examples: {
      "pnpm tsc -b": ["guess tsc", "run tsc -b"],
      "pnpm -F web exec tsc -p a": ["run tsc -p a"],
      "pnpm -C src add lodash": ["cd src"],
    },
  },
  {
    names: ["yarn"],
    syntax: "exact",
    options: { flag: "-s --silent, -D --dev", folder: "--cwd" },
    harmless: "-s --cwd",
    writesWorkingFolder: true,
    commands: [
      ...each("install, add, remove, upgrade up, publish", PACKAGES),
      { names: ["run"], ...TASK },
      { names: ["exec"], role: "wrapper", stopsAt: 1, operands: ["joinedScript"] },
      { names: ["dlx"], ...FETCHES_TOOL },
      {
        names: ["workspace"],
        role: "wrapper",
        stopsAt: 1,
        operands: ["text..."],
        uses: (line) => (line.operands.length > 1 ? runs([...line.argv.slice(0, 1), ...line.operands.slice(1)]) : []),
      },
      ...each("why, info, list", LOOKS),
    ],
    uses: scriptOrTool,
    class: ({ operands }) =>
      /^(test|build|lint|typecheck|check|format|tsc|vitest|jest)/.test(operands[0]?.text ?? "") ? "build" : "execute",
    examples: {
      "yarn run tsc -b": ["run tsc -b"],
      "yarn workspace web test": ["run yarn test"],
      "yarn dlx tsc": ["run tsc"],
    },
  },
  {
    names: ["bun"],
    syntax: "exact",
    options: {
      flag: "--silent, -b --bun, --watch, --hot, -v --version",
      text: "-F --filter",
      code: "-e --eval, -p --print",
      read: "--env-file, -c --config",
      target: "-r --preload",
      folder: "--cwd",
    },
    harmless: "--silent --cwd -F",
    writesWorkingFolder: true,
    commands: [
      ...each("install i, add a, remove rm, update, link, publish, pm", PACKAGES),
      { names: ["run"], stopsAt: 1, uses: (line) => (line.operands.length > 0 ? codeFromStdin("-e")(line) : []) },
      { names: ["test"], class: "build", options: { text: "-t --test-name-pattern, --timeout" } },
      {
        names: ["build"],
        class: "build",
        options: { text: "--target, --format, -e --external", write: "--outdir, --outfile" },
        operands: ["read..."],
      },
      { names: ["x"], ...FETCHES_TOOL },
      { names: ["exec"], operands: ["joinedScript"] },
    ],
    uses: (line) => (line.has("-e -p") ? [] : scriptOrTool(line)),
    class: ({ operands }) =>
      /^(test|build|lint|typecheck|check|format|tsc|vitest|jest)/.test(operands[0]?.text ?? "") ? "build" : "execute",
    examples: { "bun -e 1+1": ["code 1+1"], "bun test -t b a": ["guess a"], "bun x tsc": ["run tsc"] },
  },
  {
    names: ["corepack"],
    stopsAt: 1,
    commands: each("enable, disable, prepare, install, use", ALL_TEXT),
    operands: ["tool"],
    examples: { "corepack pnpm publish": ["run pnpm publish"] },
  },
  {
    names: ["mise"],
    syntax: "exact",
    options: { flag: "-q --quiet", text: "-E --env, -j --jobs", folder: "-C --cd" },
    harmless: "-q -C",
    writesWorkingFolder: true,
    commands: [
      { names: ["exec", "x"], role: "wrapper", ...ALL_TEXT, options: { text: "-c --command" }, uses: afterDashes },
      { names: ["run", "r"], stopsAt: 1, ...TASK },
      ...each("install i, uninstall, use u, ls list, tasks, which, where, trust", PACKAGES),
    ],
    examples: { "mise exec node@20 -- node -v": ["run node -v"], "mise run test a": ["guess a"] },
  },
];
