import type { Use } from "../../model/use";
import type { Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { changesCode } from "../environment";
import {
  CHANGES_SETTINGS,
  CLEARS_CACHE,
  INSPECTS,
  INSTALLS,
  mostlyChanges,
  PRINTS_SHELL_SETUP,
  QUERIES_REGISTRY,
} from "../grammars/packages";
import { verbs } from "../grammars/verbs";
import { ALL_TEXT, each, OPERANDS_ARE_GOALS, type Options, type ProgramRow } from "../row";
import { guesses, isStdin, runs, runsScript, showsEnvironment, splitAssignments, unresolved } from "../uses";

const fedTasks = (line: CommandLine, option: string): Use[] =>
  line.values(option).some((path) => isStdin(path) || /^\/(dev|proc)\//.test(path.text))
    ? unresolved("runs tasks that it is fed")
    : [];

/** A variable on make's command line can replace the shell or a compiler, or run a command as it is expanded. */
function makeUses(line: CommandLine): Use[] {
  const overrides = line.operands.flatMap((word) => {
    const [name, given] = [...splitAssignments([word]).environment][0] ?? [];
    if (name === undefined || given === undefined) return [];
    if (name.endsWith("!")) return runsScript(given, { via: "make" });
    const runsCode = /\$[({]|[;`|&]/.test(given.text) || /^\.SHELLFLAGS|^MAKE$/.test(name);
    return runsCode || changesCode(name.replace(/[:+?]+$/, ""), given) ? unresolved(`is given code in ${name}`) : [];
  });
  const { makeTasks }: typeof import("../tasks/make") = require("../tasks/make");
  const database = line.has("-p") ? showsEnvironment() : [];
  return [...overrides, ...database, ...fedTasks(line, "-f"), ...makeTasks(line)];
}

/** The words after it may be its arguments. The task file tells which are further tasks. */
const firstOperand = ({ operands }: CommandLine): Value[] => operands.slice(0, 1);

const JUST_LOOKS = "-l -s --summary --dump --variables --groups -h --version";

/** A task's arguments are pasted into its shell code, so one that holds code is a command that the line chose. */
const codeInArguments = (line: CommandLine): Use[] =>
  line.operands.some(({ text }) => /\$\(|[;`]|&&|\|\||\| /.test(text))
    ? unresolved("is given code in an argument")
    : [];

function justUses(line: CommandLine): Use[] {
  if (line.has("-c")) return runs(line.operands);
  if (line.has(`${JUST_LOOKS} -n --fmt --init`)) return [];
  const { justTasks }: typeof import("../tasks/just") = require("../tasks/just");
  return [
    ...line.operands.slice(1).flatMap(guesses),
    ...codeInArguments(line),
    ...fedTasks(line, "-f"),
    ...justTasks(line),
  ];
}

function taskfileUses(line: CommandLine): Use[] {
  if (line.has("-l -a --summary -n -h --version")) return [];
  const { taskfileTasks }: typeof import("../tasks/taskfile") = require("../tasks/taskfile");
  return [
    ...line.operands.slice(1).flatMap(guesses),
    ...codeInArguments(line),
    ...fedTasks(line, "-t"),
    ...taskfileTasks(line),
  ];
}

function miseTaskUses(line: CommandLine): Use[] {
  if (line.has("-n")) return [];
  const { miseTasks }: typeof import("../tasks/mise") = require("../tasks/mise");
  return [...line.operands.slice(1).flatMap(guesses), ...miseTasks(line, line.operands)];
}

/** Tools come before `--`, and the command after it. */
const miseCommand = (line: CommandLine): Use[] => [
  ...runsScript(line.last("-c")),
  ...runs(line.operands.slice(line.scan.dashesAt ?? line.operands.length)),
];

const MISE_OPTIONS: Options = {
  flag: "-q --quiet, -v --verbose, -y --yes, -f --force, -n --dry-run, -h --help, -V --version, -r --raw, -S --silent",
  text: "-E --env, -j --jobs, -o --output, -t --tool",
  folder: "-C --cd",
  script: "-s --shell",
};

const RUNS_MISE_TASK = {
  class: "build",
  stopsAt: 1,
  operands: ["text..."],
  goals: firstOperand,
  uses: miseTaskUses,
} as const;

export const TASK_RUNNER_ROWS: readonly ProgramRow[] = [
  {
    names: ["make"],
    options: {
      flag: `-s --silent --quiet, -k --keep-going, -n --dry-run --just-print --recon, -q --question, -B --always-make,
        -i --ignore-errors, -e --environment-overrides, -r, -R, -w, -p --print-data-base, -t --touch, -v --version,
        --no-print-directory`,
      "text?": "-j --jobs, -l --load-average, -O --output-sync",
      text: "-o --old-file, -W --what-if",
      read: "-f --file --makefile, -I --include-dir",
      folder: "-C --directory",
      opaque: "-E --eval",
    },
    harmless: "-C -s --no-print-directory",
    ...ALL_TEXT,
    writesWorkingFolder: true,
    ...OPERANDS_ARE_GOALS,
    uses: makeUses,
    class: "build",
    classExamples: {
      "make -j4 V=deploy": "build",
      "make build deploy": "publish build",
      "make install": "install build",
      "make -n deploy": "build",
    },
    examples: {
      "make -j4 -C src test V=1": ["cd src"],
      "make -f a": ["read a"],
      "make --eval 'x:;date' x": ["unresolved"],
      "make SHELL=./a": ["unresolved"],
    },
  },
  {
    names: ["just"],
    syntax: "exact",
    options: {
      flag: `-l --list, --summary, --dump, --variables, --groups, -h --help, -V --version, -n --dry-run, --fmt, --init,
        -c --command, -q --quiet, -v --verbose, -u --unsorted, --unstable, --yes, --check`,
      text: "-s --show, --color",
      "text text": "--set",
      read: "-f --justfile",
      use: "-E --dotenv-path, --dotenv-filename",
      folder: "-d --working-directory",
      write: "--tempdir",
      program: "--shell, --chooser, --cygpath",
      opaque: "--shell-arg",
    },
    stopsAt: 1,
    operands: ["text..."],
    writesWorkingFolder: true,
    goals: firstOperand,
    uses: justUses,
    class: "build",
    classWith: { [JUST_LOOKS]: "inspect" },
    examples: { "just -f a test b": ["read a", "guess b"], "just -c ls -l": ["run ls -l"] },
    classExamples: { "just --list": "inspect", "just build deploy": "publish build" },
  },
  {
    names: ["task"],
    syntax: "exact",
    options: {
      flag: "-l --list, -a --list-all, --summary, -n --dry, -h --help, --version, -f --force, -p --parallel, -s --silent",
      read: "-t --taskfile",
      folder: "-d --dir",
    },
    operands: ["text..."],
    writesWorkingFolder: true,
    ...OPERANDS_ARE_GOALS,
    uses: taskfileUses,
    class: "build",
    classWith: { "-l -a --summary": "inspect" },
    examples: {},
    classExamples: { "task db:reset": "destroy build" },
  },
  {
    names: ["mise"],
    syntax: "exact",
    options: MISE_OPTIONS,
    harmless: "-q -C",
    help: "-h",
    writesWorkingFolder: true,
    // A word that is none of its commands names a task.
    class: "build",
    classAlone: "inspect",
    stopsAtOperand: true,
    operands: ["text..."],
    uses: (line) => (line.scan.subcommands.length === 0 && line.operands.length > 0 ? miseTaskUses(line) : []),
    commands: [
      {
        names: ["exec", "x"],
        role: "wrapper",
        ...ALL_TEXT,
        class: "install",
        options: { text: "-c --command" },
        uses: miseCommand,
      },
      ...each("run r, watch w", RUNS_MISE_TASK),
      {
        names: ["tasks", "t", "task"],
        ...INSPECTS,
        commands: [{ names: ["run", "r"], ...RUNS_MISE_TASK }, ...verbs("add, edit", "execute")],
      },
      ...each(
        "install i, install-into, use u, upgrade up, uninstall, unuse rm remove, prune, self-update, link, sync, prepare, lock",
        INSTALLS,
      ),
      ...each(
        "ls list, current, which, where, doctor dr, version v, bin-paths, tool, deactivate, completion, help",
        INSPECTS,
      ),
      { names: ["activate"], ...PRINTS_SHELL_SETUP },
      ...each("ls-remote list-all, latest, outdated, search, registry", QUERIES_REGISTRY),
      { names: ["env", "e"], ...INSPECTS, uses: showsEnvironment },
      ...mostlyChanges("plugins p plugin, backends b", "install", "ls list, ls-remote", { classAlone: "inspect" }),
      ...mostlyChanges("config cfg, settings, alias a", CHANGES_SETTINGS, "ls list, get", { classAlone: "inspect" }),
      ...verbs("trust, untrust, set, unset, implode, generate gen g, token", CHANGES_SETTINGS),
      ...verbs("cache", CLEARS_CACHE, { classAlone: "inspect" }),
      ...verbs("fmt, reshim", "edit"),
      ...verbs("en, shell sh, tool-stub, test-tool, mcp, edit", "execute"),
    ],
    examples: { "mise exec node@20 -- node -v": ["run node -v"], "mise run test a": ["guess a"] },
    classExamples: {
      "mise tasks": "inspect",
      "mise deploy": "publish build",
      "mise use node@22": "install",
      "mise trust": "system",
    },
  },
];
