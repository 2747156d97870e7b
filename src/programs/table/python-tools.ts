import type { Use } from "../../model/use";
import { derived, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { INSPECTS } from "../grammars/packages";
import { publishes, verbs } from "../grammars/verbs";
import { ALL_TEXT, each, type ProgramRow } from "../row";
import { classesOfTasks } from "../tasks/names";
import { hasUnknownText, inlineCode, reads, runs } from "../uses";

/** A test's name follows its file: `a.py::test_x`. */
const testFiles = (line: CommandLine): Use[] =>
  line.operands.flatMap((word) => {
    const path = word.text.replace(/::.*$/s, "");
    return hasUnknownText(word) || line.scan.possibleValues.includes(word)
      ? []
      : reads(path === word.text ? word : derived(word, path));
  });

const runsPython = (line: CommandLine): Use[] =>
  runs([value("python"), ...(line.has("-m") ? [value("-m")] : []), ...line.operands]);

export const PYTHON_TOOL_ROWS: readonly ProgramRow[] = [
  {
    names: ["pytest", "py.test"],
    syntax: "exact",
    options: {
      flag: "-q --quiet, -v --verbose, -x --exitfirst, -s, -l",
      text: "-k, -m, -n, -p, -o, -W, -r, --tb, --maxfail, --ignore, --deselect, --durations, --cov-report, --timeout",
      read: "-c, --rootdir",
      // pytest empties this folder before it starts.
      remove: "--basetemp",
      write: "--junitxml --junit-xml, --log-file",
    },
    operands: ["text..."],
    writesWorkingFolder: true,
    uses: testFiles,
    class: "build",
    alsoWith: { "--pastebin": { class: "change", says: "uploads its report to a public site" } },
    examples: { "pytest -q -k b a::test_x": ["read a"], "pytest --basetemp out": ["remove out"] },
  },
  {
    names: ["unittest", "nose2", "behave", "doctest"],
    options: { text: "-k, -p", read: "-s, -t" },
    operands: ["target..."],
    writesWorkingFolder: true,
    class: "build",
    examples: { "unittest discover -s src": ["read src"] },
  },
  {
    names: ["coverage"],
    class: "build",
    options: { write: "-o, -d --directory", read: "--rcfile", text: "--source, --include, --omit, --fail-under" },
    writesWorkingFolder: true,
    commands: [
      {
        names: ["run"],
        options: { flag: "-m --module, -a --append, --branch, -p" },
        stopsAt: 1,
        operands: ["text..."],
        uses: runsPython,
      },
    ],
    examples: { "coverage run -m pytest -q": ["run python -m pytest -q"] },
  },
  {
    names: ["tox", "nox", "invoke", "inv", "poe"],
    syntax: "exact",
    options: { text: "-e, -s --session --sessions, -k, -t", read: "-c, -f" },
    writesWorkingFolder: true,
    commands: [{ names: ["exec", "e"], class: "execute", operands: ["command"] }],
    class: (line) => classesOfTasks([...line.values("-e -s"), ...line.operands.slice(0, line.scan.dashesAt)]),
    examples: {},
    classExamples: { "tox -e py312": "build", "nox -s publish": "publish build" },
  },
  {
    names: "py_compile compileall sphinx-build sphinx-autobuild pdoc cython pyinstaller pip-compile".split(" "),
    writesWorkingFolder: true,
    class: "build",
    examples: { "py_compile a.py": ["guess a.py"] },
  },
  {
    names: ["mkdocs"],
    class: "build",
    options: { read: "-f --config-file", write: "-d --site-dir" },
    commands: verbs("gh-deploy", publishes("deploys the site")),
    examples: {},
    classExamples: { "mkdocs serve": "build", "mkdocs gh-deploy": "publish" },
  },
  {
    names: ["uvicorn", "gunicorn", "hypercorn", "daphne", "fastapi", "streamlit"],
    syntax: "exact",
    options: { text: "--host, --port, -b --bind, -w --workers, --log-level", use: "--env-file" },
    writesWorkingFolder: true,
    class: ({ operands }) =>
      operands.some(({ text }) => text.includes("://"))
        ? "untrusted"
        : classesOfTasks(operands.filter(({ text }) => text === "deploy")),
    examples: { "uvicorn app:api --env-file a": ["use a", "guess app:api"] },
    classExamples: { "fastapi dev": "build", "fastapi deploy": "publish build" },
  },
  {
    names: ["flask"],
    syntax: "exact",
    options: { text: "-A --app, -h --host, -p --port", use: "-e --env-file", flag: "--debug" },
    writesWorkingFolder: true,
    class: (line) => ["execute", ...classesOfTasks(line.operands.slice(0, 1))],
    commands: [
      ...verbs("run, routes", "build"),
      {
        names: ["db"],
        class: "change",
        commands: [
          ...verbs("current, history, heads, show, branches, check", "query"),
          ...verbs("init, migrate, revision, merge", "build"),
          ...verbs("downgrade", { class: "destroy", says: "reverts migrations, and drops what they made" }),
        ],
      },
    ],
    examples: {},
    classExamples: { "flask --app a run": "build", "flask db upgrade": "change", "flask db downgrade": "destroy" },
  },
  {
    names: ["timeit"],
    options: { text: "-n, -r", code: "-s" },
    ...ALL_TEXT,
    writesWorkingFolder: true,
    uses: (line) => line.operands.flatMap(inlineCode),
    class: "execute",
    examples: { "timeit 1+1": ["code 1+1"] },
  },
  {
    names: ["json.tool"],
    options: { text: "--indent" },
    operands: ["read", "write"],
    class: "inspect",
    examples: { "json.tool a b": ["read a", "write b"] },
  },
  {
    names: ["jupyter"],
    class: "execute",
    commands: [
      { names: ["nbconvert"], class: "build", classWith: { "--execute": "execute" }, options: { text: "--to" } },
      { names: ["kernelspec"], class: "system", commands: each("list", INSPECTS) },
    ],
    examples: {},
    classExamples: { "jupyter nbconvert --to html a": "build" },
  },
];
