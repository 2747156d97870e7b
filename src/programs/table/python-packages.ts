import type { Use } from "../../model/use";
import { type Value, value } from "../../model/value";
import { isSystemProgram } from "../../paths/system-program";
import type { CommandLine } from "../command-line";
import { classesOfTool, FETCHES_TOOL, toolCommand } from "../grammars/launchers";
import {
  CHANGES_SETTINGS,
  CLEARS_CACHE,
  GETS_SETTING,
  INSPECTS,
  INSTALLS,
  mostlyChanges,
  namesCredential,
  PRINTS_REGISTRY_TOKEN,
  PRINTS_SHELL_SETUP,
  PUBLISHES,
  QUERIES_REGISTRY,
  REMOVES,
  type RowFields,
  RUNS_COMMAND,
  SKIPS_VERIFICATION,
} from "../grammars/packages";
import { reveals, verbs } from "../grammars/verbs";
import { ALL_TEXT, type Classes, each, type Options, type ProgramRow, type Row } from "../row";
import { classesOfTasks } from "../tasks/names";
import { isInToolFolder } from "../tool-folders";
import { addsClass, contacts, isUrl, runs } from "../uses";

const INDEXES = "-i --index-url, --extra-index-url, --index, --default-index, --proxy";

const PIP_OPTIONS: Options = {
  flag: "-U --upgrade, --dry-run, --user, --break-system-packages, -y --yes, --no-deps, --pre",
  text: "--trusted-host, --platform, --python-version, --only-binary, --no-binary",
  host: INDEXES,
  source: "-r --requirement --requirements, -c --constraint --constraints",
  target: "-e --editable, -f --find-links",
  write: "-t --target, -d --dest, -w --wheel-dir, -o --output-file, --prefix, --root, --report, --log",
};

/** pip starts itself again under the interpreter that `--python` names. */
const isKnownPython = ({ text }: Value): boolean =>
  /(?:^|\/)python[\d.]*$/.test(text) && (!text.includes("/") || isSystemProgram(text) || isInToolFolder(text));

const pipUses = (line: CommandLine): Use[] => [
  ...line.values("-e -f").flatMap((word) => (isUrl(word) && !/^file:/i.test(word.text) ? contacts(word) : [])),
  ...(line.has("--trusted-host") ? addsClass("bypass", SKIPS_VERIFICATION.says) : []),
  ...(line.has("--break-system-packages") ? addsClass("system", "changes the system's own Python") : []),
  ...(INSTALLS.uses?.(line) ?? []),
];

const PIP_COMMANDS: readonly Row[] = [
  ...each("install, download, wheel, sync, lock", { ...INSTALLS, options: PIP_OPTIONS, uses: pipUses }),
  { names: ["uninstall"], ...REMOVES, options: PIP_OPTIONS },
  { names: ["compile"], class: "build", options: PIP_OPTIONS, operands: ["read..."] },
  { names: ["list"], ...INSPECTS, options: { host: INDEXES }, classWith: { "-o --outdated -u --uptodate": "query" } },
  ...each("show, freeze, check, tree, inspect, debug, help, completion", INSPECTS),
  ...each("index, search", { ...QUERIES_REGISTRY, options: { host: INDEXES } }),
  { names: ["hash"], ...INSPECTS, operands: ["read..."] },
  ...mostlyChanges("cache", CLEARS_CACHE, "dir, info, list"),
  ...mostlyChanges("config", CHANGES_SETTINGS, "list, get, debug"),
];

/** Runs a tool in an environment of its own, which it downloads unless it is cached. */
const RUNS_FETCHED_TOOL: RowFields = {
  class: (line) => [...classesOfTool(line, line.operands), FETCHES_TOOL],
  syntax: "exact",
  options: {
    flag: "-q --quiet, -v --verbose, --isolated, --refresh, --offline, -n --no-cache",
    text: "--from, -w --with, --spec, -p --python, --pip-args",
    host: INDEXES,
    use: "--env-file",
  },
  stopsAt: 1,
  operands: ["tool"],
  writesWorkingFolder: true,
  equivalents: ({ operands }) => [[value("uvx"), ...toolCommand(operands)]],
};

/** `uv run a.py` and `uv run -m pytest` start Python; anything else is a program of the environment. */
function uvCommand(line: CommandLine): readonly Value[] {
  const { operands } = line;
  if (line.has("-m")) return [value("python"), value("-m"), ...operands];
  const isScript = line.has("-s") || /^-$|\.py[wc]?$/.test(operands[0]?.text ?? "");
  return isScript ? [value("python"), ...operands] : operands;
}

const UV_COMMANDS: readonly Row[] = [
  {
    names: ["run"],
    ...RUNS_COMMAND,
    operands: ["text..."],
    alsoWith: { "--with --with-editable --with-requirements": FETCHES_TOOL },
    otherOptionsAreText: true,
    options: {
      flag: `-m --module, -s --script --gui-script, --frozen, --locked, --no-sync, --all-extras, --all-groups, --dev,
        --all-packages, --isolated, --active, --exact, --only-dev, --refresh`,
      text: `-w --with, --with-editable, --with-requirements, --extra, --no-extra, --group, --no-group, --only-group,
        --package, --resolution, --prerelease, --exclude-newer, --link-mode, -P --upgrade-package, --reinstall-package`,
      use: "--env-file",
    },
    uses: (line) => [
      ...(line.operands[0] && isUrl(line.operands[0])
        ? [...contacts(line.operands[0]), ...addsClass("untrusted", "runs a script from the network")]
        : []),
      ...runs(uvCommand(line)),
    ],
  },
  { names: ["pip"], commands: PIP_COMMANDS },
  {
    names: ["tool"],
    ...INSTALLS,
    commands: [{ names: ["run", "uvx"], ...RUNS_FETCHED_TOOL }, ...each("list ls, dir", INSPECTS)],
  },
  ...each("add, sync", { ...INSTALLS, dryRun: "--dry-run --check" }),
  { names: ["remove"], ...REMOVES },
  { names: ["lock"], class: "build", classWith: { "--check --locked --check-exists --dry-run": "query" } },
  { names: ["export"], ...INSPECTS, options: { write: "-o --output-file" } },
  { names: ["build"], class: "build", options: { write: "-o --out-dir" } },
  ...verbs("format, check", "build"),
  ...each("venv v virtualenv, init", { class: "edit", operands: ["write"], otherOptionsAreText: true }),
  {
    names: ["publish"],
    ...PUBLISHES,
    options: { host: "--publish-url, --check-url", text: "-t --token, -u, --password" },
  },
  {
    names: ["version"],
    ...ALL_TEXT,
    class: "edit",
    classAlone: "inspect",
    classWith: { "--bump": "edit" },
    dryRun: "--dry-run",
  },
  ...each("tree, help, generate-shell-completion, workspace", INSPECTS),
  { names: ["audit"], ...QUERIES_REGISTRY },
  {
    names: ["python"],
    ...INSTALLS,
    commands: [
      ...each("list ls, find, dir", INSPECTS),
      ...verbs("pin", "edit", { classWith: { "--global": "system" } }),
    ],
  },
  ...mostlyChanges("cache", CLEARS_CACHE, "dir, size"),
  ...mostlyChanges("self", "install", "version"),
  { names: ["auth"], class: CHANGES_SETTINGS, commands: verbs("token", reveals("prints a registry's token")) },
];

/** `config` lists, `config NAME` prints, and `config NAME VALUE` sets. */
function classOfConfig(line: CommandLine): Classes {
  if (line.operands.length > 1 || line.has("--unset -d --delete -e --edit --migrate")) return CHANGES_SETTINGS;
  return line.operands.some(namesCredential) ? PRINTS_REGISTRY_TOKEN : "inspect";
}

const CONDA_LOOKS = "list, info, export, compare, notices, activate, deactivate, help";

export const PYTHON_PACKAGE_ROWS: readonly ProgramRow[] = [
  {
    names: ["pip"],
    options: {
      flag: "-q --quiet, -v --verbose, -h --help, -V --version, --isolated, --disable-pip-version-check",
      write: "--log",
      text: "--python",
    },
    uses: (line) => (line.values("--python").every(isKnownPython) ? [] : addsClass("execute")),
    harmless: "-q -v",
    help: "-h",
    commands: PIP_COMMANDS,
    class: "install",
    classAlone: "inspect",
    writesWorkingFolder: true,
    examples: {
      "pip3 install -r a requests -e .": ["read a", "read ."],
      "pip install -i https://example.invalid/simple a": ["contact https://example.invalid/simple"],
      "pip install git+https://example.invalid/a.git": ["contact https://example.invalid/a.git"],
    },
    classExamples: {
      "pip install a": "install",
      "pip install --trusted-host example.invalid a": "bypass install",
      "pip list --outdated": "query",
      "pip --python .venv/bin/python list": "inspect",
      "pip list --python ./a": "execute inspect",
      "pip cache purge": "system",
      "pip config list": "inspect",
      "pip config set a b": "system",
    },
  },
  {
    names: ["uv"],
    syntax: "exact",
    options: {
      flag: "-q --quiet, -v --verbose, --offline, -h --help, -V --version, -n --no-cache, --native-tls",
      text: "-p --python, --color",
      host: INDEXES,
      read: "--project, --config-file",
      write: "--cache-dir",
      folder: "--directory",
    },
    harmless: "-q --offline --directory",
    help: "-h",
    class: "install",
    classAlone: "inspect",
    writesWorkingFolder: true,
    commands: UV_COMMANDS,
    examples: {
      "uv run --env-file a pytest -q": ["use a", "run pytest -q"],
      "uv run -m pytest": ["run python -m pytest"],
      "uv run a.py b": ["run python a.py b"],
      "uv pip install -r a": ["read a"],
    },
    classExamples: {
      "uv run pytest": "",
      "uv run --with a pytest": "install",
      "uv lock --check": "query",
      "uv version": "inspect",
      "uv version --bump minor": "edit",
      "uv publish": "publish",
      "uv tool run ruff": "install build",
    },
  },
  { names: ["uvx"], ...RUNS_FETCHED_TOOL, examples: { "uvx black==24.1 a": ["run black a"] } },
  {
    names: ["pipx"],
    ...INSTALLS,
    help: "-h --help",
    commands: [{ names: ["run"], ...RUNS_FETCHED_TOOL }, ...each("list, environment, completions", INSPECTS)],
    examples: { "pipx run black a": ["run black a"] },
  },
  {
    names: ["poetry", "pipenv", "pdm", "hatch", "rye", "pixi", "flit"],
    syntax: "exact",
    options: {
      flag: "-q --quiet, -v --verbose, -h --help, -V --version",
      folder: "-C --directory",
      text: "-e --env --environment, -P --project",
      read: "--manifest-path",
    },
    harmless: "-C",
    help: "-h",
    writesWorkingFolder: true,
    class: (line) => (line.has("--venv --where --py") && line.operands.length === 0 ? "inspect" : "execute"),
    commands: [
      { names: ["run"], ...RUNS_COMMAND },
      { names: ["exec"], ...RUNS_FETCHED_TOOL },
      ...each("add, install, sync, update, upgrade, global, python, tools, toolchain, fetch", INSTALLS),
      ...each("remove, uninstall", REMOVES),
      ...each("show, list, tree, graph, info, about, status, requirements, verify, debug, dep, help", INSPECTS),
      ...each("search, outdated", QUERIES_REGISTRY),
      ...verbs("check, lock, test, fmt, lint, clean", "build"),
      { names: ["build"], class: "build", alsoWith: { "--publish": "publish" }, options: { write: "-o --output" } },
      { names: ["export"], ...INSPECTS, options: { write: "-o --output" } },
      { names: ["publish"], ...PUBLISHES },
      ...each("new, init", { class: "edit", operands: ["write"] }),
      { names: ["version"], ...ALL_TEXT, class: "edit", classAlone: "inspect" },
      { names: ["config"], ...ALL_TEXT, class: classOfConfig },
      ...mostlyChanges("env, venv, source, task, self, cache", "system", "info, list, show, find, activate"),
    ],
    examples: { "poetry run pytest -q": ["run pytest -q"] },
    classExamples: {
      "poetry show --tree": "inspect",
      "poetry build": "build",
      "poetry config pypi-token.pypi": "reveal",
      "poetry config a b": "system",
      "pdm publish": "publish",
    },
  },
  {
    names: ["conda", "mamba", "micromamba"],
    options: {
      flag: "-h --help, -V --version",
      text: "-n --name, -c --channel",
      read: "-f --file, -p --prefix",
      folder: "--cwd",
    },
    class: "install",
    otherOptionsAreText: true,
    help: "-h",
    uses: (line) => line.values("-c").flatMap((channel) => (isUrl(channel) ? contacts(channel) : [])),
    commands: [
      { names: ["run"], ...RUNS_COMMAND },
      ...each("install, create, update upgrade", { ...INSTALLS, dryRun: "--dry-run" }),
      { names: ["remove", "uninstall"], ...REMOVES, dryRun: "--dry-run" },
      ...each(CONDA_LOOKS, INSPECTS),
      { names: ["shell.bash", "shell.zsh"], class: "install", commands: [{ names: ["hook"], ...PRINTS_SHELL_SETUP }] },
      ...each("search, repoquery", QUERIES_REGISTRY),
      ...mostlyChanges("env", "install", "list, export"),
      ...verbs("init, shell", CHANGES_SETTINGS),
      { names: ["clean"], class: CLEARS_CACHE, dryRun: "--dry-run" },
      { names: ["doctor"], ...INSPECTS, classWith: { "--fix": "install" } },
      {
        names: ["config"],
        ...ALL_TEXT,
        options: { flag: "--show, --show-sources, --get, --describe, --json" },
        commands: each("list, sources, describe, get", GETS_SETTING),
        class: (line) =>
          line.operands[0] === undefined || line.has("--show --get --describe")
            ? line.hasOnly("--show --show-sources --get --describe --json")
              ? "inspect"
              : CHANGES_SETTINGS
            : CHANGES_SETTINGS,
      },
    ],
    examples: { "conda run -n dev pytest -q": ["run pytest -q"] },
    classExamples: {
      "conda env list": "inspect",
      "conda config --show channels": "inspect",
      "conda config --add channels a": "system",
      "conda install -c conda-forge jq": "install",
    },
  },
  {
    names: ["twine"],
    options: { host: "--repository-url", text: "-r --repository, -u --username, -p --password" },
    class: "publish",
    commands: [{ names: ["check"], class: "build", operands: ["read..."] }],
    examples: {},
    classExamples: { "twine check a": "build", "twine upload a": "publish" },
  },
  {
    names: ["maturin"],
    class: "install",
    commands: [...verbs("build, sdist, develop", "build"), ...each("publish, upload", PUBLISHES)],
    examples: {},
    classExamples: { "maturin build": "build", "maturin publish": "publish" },
  },
  {
    names: ["setup.py"],
    shipsInProject: true,
    ...ALL_TEXT,
    class: ({ operands }) =>
      classesOfTasks(operands.map((word) => (word.text === "develop" ? value("install") : word))),
    examples: {},
    classExamples: { "setup.py sdist upload": "publish build", "setup.py develop": "install build" },
  },
  {
    names: ["venv", "virtualenv"],
    options: { text: "-p --python, --prompt" },
    operands: ["write..."],
    class: "edit",
    examples: { "venv .venv": ["write .venv"] },
  },
  { names: ["ensurepip", "pip-sync", "easy_install"], ...INSTALLS, examples: { "pip-sync ./a": ["read ./a"] } },
  { names: ["pipdeptree", "pip-licenses"], ...INSPECTS, examples: { pipdeptree: [] } },
  {
    names: ["pip-audit", "pip_audit"],
    class: "query",
    classWith: { "--fix": "install" },
    examples: { "pip-audit": [] },
  },
];
