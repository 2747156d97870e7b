import { RUNS_PROJECT_PROGRAM } from "../../model/classes";
import type { Use } from "../../model/use";
import { derived } from "../../model/value";
import type { CommandLine } from "../command-line";
import {
  CHANGES_SETTINGS,
  INSPECTS,
  INSTALLS,
  mostlyChanges,
  PUBLISHES,
  QUERIES_REGISTRY,
  REMOVES,
  RUNS_COMMAND,
  WITHDRAWS_PACKAGE,
} from "../grammars/packages";
import { verbs } from "../grammars/verbs";
import { ALL_TEXT, each, type ProgramRow } from "../row";
import { classesOfTasks } from "../tasks/names";
import { runs, runsScript, unresolved } from "../uses";

/** `cargo +nightly publish` is `cargo publish` with another toolchain. */
const withoutToolchain = ({ argv }: CommandLine) => (argv[1]?.text[0] === "+" ? argv.toSpliced(1, 1) : []);

function cargoUses(line: CommandLine): Use[] {
  const runsCode = line
    .values("--config")
    .some((setting) => !setting.known || /runner|linker|rustc|rustdoc|alias|provider|^[^=]*$/.test(setting.text));
  return [...runs(withoutToolchain(line)), ...(runsCode ? unresolved("is given a program to run by --config") : [])];
}

export const RUST_ROWS: readonly ProgramRow[] = [
  {
    names: ["cargo", "cross"],
    syntax: "exact",
    options: {
      flag: `-q --quiet, -v --verbose, -r --release, --locked, --offline, --frozen, --workspace, --all-features,
        --all-targets, -h --help, -V --version, --list`,
      text: `-p --package, -F --features, -j --jobs, -Z, --bin, --test, --example, --target, --profile, --color, --config,
        --explain, --registry, --token`,
      host: "--index, --git",
      read: "--manifest-path, --path",
      write: "--target-dir, --root, --artifact-dir, --lockfile-path",
      folder: "-C",
    },
    harmless: "-q -v -C --locked --offline --frozen --color",
    ...ALL_TEXT,
    help: "-h",
    writesWorkingFolder: true,
    class: (line) => (withoutToolchain(line).length > 0 ? "inspect" : "execute"),
    classAlone: "inspect",
    commands: [
      { names: ["run", "r"], class: RUNS_PROJECT_PROGRAM, operands: ["guess..."] },
      ...each("new, init", { class: "edit", operands: ["write"] }),
      ...verbs(
        `build b, check c, test t, doc d, clippy, fmt, nextest, bench, fix, clean, package, rustc, rustdoc, generate-lockfile, fetch, vendor, expand, miri, llvm-cov, tarpaulin, insta, machete, udeps, deny, hack, sort, mutants, fuzz, bloat, semver-checks, msrv, zigbuild`,
        "build",
      ),
      ...each("tree, metadata, pkgid, locate-project, verify-project, read-manifest, report, version, help", INSPECTS),
      ...each("search, info, outdated", QUERIES_REGISTRY),
      { names: ["audit"], ...QUERIES_REGISTRY, commands: verbs("fix", "install") },
      ...each("add, update, upgrade, binstall", { ...INSTALLS, dryRun: "--dry-run" }),
      { names: ["install"], ...INSTALLS, classWith: { "--list": "inspect" } },
      ...each("remove rm, uninstall", REMOVES),
      { names: ["publish"], ...PUBLISHES, dryRun: "-n --dry-run" },
      { names: ["release"], class: "build", classWith: { "-x --execute": "publish" } },
      ...verbs("yank", WITHDRAWS_PACKAGE),
      ...verbs("owner", "query", { classWith: { "-a --add -r --remove": "publish" } }),
      ...verbs("login, logout", CHANGES_SETTINGS),
      ...each("xtask, make", { class: (line) => classesOfTasks(line.operands.slice(0, 1)) }),
      {
        names: ["watch"],
        class: "build",
        options: { text: "-x --exec, -w --watch, -i --ignore", script: "-s --shell" },
        operands: ["command"],
        stopsAt: 1,
        uses: (line) => line.values("-x").flatMap((words) => runsScript(derived(words, `cargo ${words.text}`))),
      },
    ],
    uses: cargoUses,
    examples: {
      "cargo test -p app a.env --manifest-path a": ["read a"],
      "cargo +nightly fmt": ["run cargo fmt"],
      "cargo test --config target.x.runner=./a": ["unresolved"],
      "cargo watch -x test": ["shell cargo test"],
    },
    classExamples: {
      "cargo tree": "inspect",
      "cargo add serde": "install",
      "cargo publish --dry-run": "inspect",
      "cargo yank --version 1.0.0": "destroy",
      "cargo mine": "execute",
    },
  },
  {
    names: ["rustup"],
    ...ALL_TEXT,
    class: "install",
    help: "-h --help",
    commands: [
      { names: ["run"], ...RUNS_COMMAND, operands: ["text", "command"] },
      ...each("show, which, doc, man, completions, help", INSPECTS),
      { names: ["check"], ...QUERIES_REGISTRY },
      ...mostlyChanges("toolchain, target, component, override", "install", "list"),
      ...verbs("default", CHANGES_SETTINGS, { classAlone: "inspect" }),
    ],
    examples: { "rustup run stable cargo test": ["run cargo test"] },
    classExamples: { "rustup target list": "inspect", "rustup target add a": "install" },
  },
  {
    names: ["rustfmt"],
    options: { flag: "--check", text: "--edition, --config, --emit", read: "--config-path" },
    operands: ["edit..."],
    operandsWith: { "--check": ["read..."] },
    class: "build",
    examples: { "rustfmt a": ["read a", "write a"] },
  },
  {
    names: ["wasm-pack", "trunk", "mdbook", "bacon", "rust-analyzer", "rustdoc"],
    operands: ["target..."],
    writesWorkingFolder: true,
    class: (line) => classesOfTasks(line.operands.slice(0, 1)),
    examples: {},
    classExamples: { "wasm-pack build": "build", "wasm-pack publish": "publish build" },
  },
];
