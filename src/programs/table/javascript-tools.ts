import { value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { INSPECTS, INSTALLS, PUBLISHES_PACKAGE, WITHDRAWS_PACKAGE } from "../grammars/packages";
import { publishes, verbs } from "../grammars/verbs";
import { ALL_TEXT, each, type ProgramRow } from "../row";
import { classesOfTasks } from "../tasks/names";
import { contacts, isUrl, runs, runsScript } from "../uses";

const addresses = ({ operands }: CommandLine) => operands.flatMap((word) => (isUrl(word) ? contacts(word) : []));

export const JAVASCRIPT_TOOL_ROWS: readonly ProgramRow[] = [
  {
    names: ["tsc", "tsgo", "vue-tsc"],
    syntax: "words",
    options: {
      flag: "--noEmit, -b --build, -w --watch, -v --version",
      text: "-t --target, -m --module, --lib, --types, --moduleResolution, --jsx",
      read: "-p --project",
      write: "--outDir, --outFile, --declarationDir, --tsBuildInfoFile, --generateTrace, --generateCpuProfile",
    },
    operands: ["read..."],
    writesWorkingFolder: true,
    class: "build",
    examples: { "tsc --noEmit -p a": ["read a"] },
  },
  {
    names: "jest vitest mocha ava jasmine karma tap uvu tsd wdio stryker bats".split(" "),
    syntax: "exact",
    options: {
      text: "-t --testNamePattern, -g --grep, --reporter, --project, --testPathPattern --testPathPatterns, --timeout",
      read: "-c --config",
      write: "--outputFile, --coverageDirectory",
    },
    operands: ["target..."],
    writesWorkingFolder: true,
    class: "build",
    examples: { "vitest run -t a.env ./src": ["read ./src"] },
  },
  {
    names: ["playwright", "cypress"],
    syntax: "exact",
    options: {
      text: "-g --grep, --reporter, --project, --timeout, -j --workers, --spec",
      read: "-c --config",
      write: "--output",
    },
    operands: ["target..."],
    writesWorkingFolder: true,
    class: "build",
    commands: [
      ...each("install, install-deps, uninstall", { ...INSTALLS, dryRun: "--dry-run --list" }),
      ...each("screenshot, pdf", { operands: ["url", "write"], uses: addresses }),
      ...each("open, codegen, cr, ff, wk", { operands: ["url"], uses: addresses }),
    ],
    examples: { "playwright screenshot https://example.invalid b": ["write b", "contact https://example.invalid"] },
    classExamples: { "playwright test": "build", "playwright install chromium": "install" },
  },
  {
    names: ["c8", "nyc"],
    syntax: "exact",
    options: {
      flag: "--all, --check-coverage, --100",
      text: "-r --reporter, -x --exclude, -n --include, --lines, --branches, --functions",
    },
    stopsAt: 1,
    operands: ["command"],
    commands: verbs("report, check-coverage, merge", "build"),
    class: "build",
    examples: { "c8 -r text mocha": ["run mocha"] },
  },
  {
    names:
      `vite next nuxt nuxi astro remix react-router svelte-kit gatsby docusaurus vitepress eleventy storybook ng nest
      vue-cli-service react-scripts craco expo react-native tauri electron-vite rsbuild rspack webpack parcel hugo zola
      gulp grunt`.split(/\s+/),
    syntax: "exact",
    options: { text: "-p --port, --host, -m --mode", read: "-c --config", write: "--outDir --out-dir --output-path" },
    writesWorkingFolder: true,
    class: (line) => classesOfTasks(line.operands.slice(0, 1)),
    commands: [
      ...each("add, install, update, upgrade, new, init, create", INSTALLS),
      ...each("info, version", INSPECTS),
      ...verbs("login, logout, telemetry, analytics", "system"),
    ],
    examples: { "vite build --outDir out": ["write out", "guess build"] },
    classExamples: { "next dev": "build", "astro add react": "install", "docusaurus deploy": "publish build" },
  },
  {
    names:
      `esbuild rollup rolldown tsup tsdown unbuild swc babel terser postcss sass lessc tailwindcss tsc-alias typedoc jsdoc
      api-extractor graphql-codegen openapi-typescript orval svgo`.split(/\s+/),
    syntax: "exact",
    options: {
      text: "--format, --target, --platform, --external",
      read: "--config, -i --input",
      write: "-o --outfile --out-file --output, -d --outdir --out-dir",
      script: "--onSuccess",
    },
    writesWorkingFolder: true,
    class: "build",
    examples: { "esbuild a --outfile=b": ["write b", "guess a"] },
  },
  {
    names: `knip depcheck madge depcruise ts-prune publint attw size-limit svelte-check syncpack manypkg sherif jscpd
      type-coverage commitlint lint-staged license-checker flow`.split(/\s+/),
    syntax: "exact",
    writesWorkingFolder: true,
    class: "build",
    examples: {},
    classExamples: { "knip --production": "build" },
  },
  {
    names: ["serve", "http-server", "live-server", "http.server"],
    options: { text: "-p --port, -l --listen, -a, -b --bind", read: "-d --directory" },
    operands: ["guess..."],
    class: { class: "execute", says: "serves a folder's files to the network" },
    examples: { "http.server -d src 8000": ["read src", "guess 8000"] },
  },
  {
    names: ["nodemon"],
    syntax: "exact",
    options: { text: "-x --exec, -w --watch, -e --ext, -i --ignore, -d --delay", read: "--config" },
    stopsAt: 1,
    operands: ["text..."],
    uses: (line) => {
      const command = line.last("-x");
      if (!command) return line.operands.length > 0 ? runs([value("node"), ...line.operands]) : [];
      return runsScript({ ...command, text: `${command.text} "$@"` }, { args: [command, ...line.operands] });
    },
    class: "build",
    examples: { "nodemon -w src a.js": ["run node a.js"], "nodemon -x tsx a.ts": ['shell tsx "$@"'] },
  },
  {
    names: ["wait-on"],
    ...ALL_TEXT,
    uses: addresses,
    class: "request",
    examples: { "wait-on http://localhost:1": ["contact http://localhost:1"] },
  },
  { names: ["husky", "simple-git-hooks"], class: "install", says: "installs git hooks", examples: { husky: [] } },
  {
    names: ["changeset"],
    class: "edit",
    commands: [...each("status", INSPECTS), ...verbs("publish", PUBLISHES_PACKAGE)],
    examples: {},
    classExamples: { "changeset version": "edit", "changeset publish": "publish" },
  },
  {
    names: ["semantic-release", "release-it", "np", "gh-pages", "surge", "chromatic"],
    class: publishes("releases or deploys the project"),
    dryRun: "--dry-run",
    examples: {},
    classExamples: { "release-it": "publish", "semantic-release --dry-run": "inspect" },
  },
  {
    names: ["vsce", "ovsx", "jsr"],
    class: "install",
    commands: [
      ...verbs("package, ls", "build"),
      ...verbs("publish", PUBLISHES_PACKAGE, { dryRun: "--dry-run" }),
      ...verbs("unpublish", WITHDRAWS_PACKAGE),
    ],
    examples: {},
    classExamples: { "vsce publish": "publish" },
  },
  {
    names: ["electron-builder"],
    options: { text: "-p --publish" },
    class: (line) => (line.values("-p").some(({ text }) => text !== "never") ? PUBLISHES_PACKAGE : "build"),
    examples: {},
    classExamples: { "electron-builder -p always": "publish", "electron-builder --mac": "build" },
  },
];
