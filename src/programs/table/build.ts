import type { Use } from "../../model/use";
import { derived } from "../../model/value";
import type { CommandLine } from "../command-line";
import { changesCode } from "../environment";
import { ALL_TEXT, each, type Options, type ProgramRow } from "../row";
import { classesOfTasks } from "../tasks/names";
import { inlineCode, isOpen, isStdin, reads, runsScript, splitAssignments, unresolved } from "../uses";

/** A variable on make's command line can replace the shell or a compiler, or run a command as it is expanded. */
function makeUses(line: CommandLine): Use[] {
  const overrides = line.operands.flatMap((word) => {
    const [name, given] = [...splitAssignments([word]).environment][0] ?? [];
    if (name === undefined || given === undefined) return [];
    if (name.endsWith("!")) return runsScript(given, { via: "make" });
    const runsCode = /\$[({]|[;`|&]/.test(given.text) || /^\.SHELLFLAGS|^MAKE$/.test(name);
    return runsCode || changesCode(name.replace(/[:+?]+$/, ""), given) ? unresolved(`is given code in ${name}`) : [];
  });
  return [...overrides, ...(line.values("-f").some(isStdin) ? unresolved("runs a makefile that it is fed") : [])];
}

const GO_OPTIONS: Options = {
  flag: "-v, -x, -a, -n, -race, -cover, -short, -json, -failfast, -trimpath, -benchmem, -args, -w, -u",
  text: `-run, -skip, -bench, -fuzz, -list, -count, -timeout, -tags, -p, -parallel, -cpu, -benchtime, -fuzztime, -mod,
    -ldflags, -gcflags, -covermode, -coverpkg, -shuffle, -buildmode, -f`,
  read: "-modfile, -overlay, -pgo",
  write: "-o, -coverprofile, -cpuprofile, -memprofile, -blockprofile, -mutexprofile, -trace, -outputdir",
  folder: "-C",
  script: "-exec, -toolexec, -vettool",
};

const externalLinker = (line: CommandLine): Use[] =>
  line.values("-ldflags").some((flags) => /-extld[= ]/.test(flags.text)) ? unresolved("runs a linker of its own") : [];

/** A test's name follows its file: `a.py::test_x`, `a_spec.rb:12`. */
const testFiles = (line: CommandLine): Use[] =>
  line.operands.flatMap((word) => {
    const path = word.text.replace(/(::.*|:\d+)$/s, "");
    return isOpen(word) || line.scan.doubtful.includes(word)
      ? []
      : reads(path === word.text ? word : derived(word, path));
  });

export const BUILD_ROWS: readonly ProgramRow[] = [
  {
    names: ["make"],
    options: {
      flag: "-s --silent --quiet, -k --keep-going, -n --dry-run, -B --always-make, --no-print-directory",
      "text?": "-j --jobs, -l --load-average, -O --output-sync",
      text: "-o --old-file, -W --what-if",
      read: "-f --file --makefile, -I --include-dir",
      folder: "-C --directory",
      opaque: "-E --eval",
    },
    harmless: "-C -s --no-print-directory",
    ...ALL_TEXT,
    writesWorkingFolder: true,
    uses: makeUses,
    class: (line) => classesOfTasks(line.operands.filter(({ text }) => !/^[\w.]+[:+?!]*=/.test(text))),
    classExamples: {
      "make -j4 V=deploy": "build",
      "make build deploy": "publish build",
      "make install": "install build",
    },
    examples: {
      "make -j4 -C src test V=1": ["cd src"],
      "make -f a": ["read a"],
      "make --eval 'x:;date' x": ["unresolved"],
      "make SHELL=./a": ["unresolved"],
    },
  },
  {
    names: ["just", "task"],
    syntax: "exact",
    options: {
      read: "-f --justfile, -t --taskfile",
      folder: "-d --working-directory --dir",
      program: "--shell",
      opaque: "-c --command",
    },
    stopsAt: 1,
    operands: ["text", "guess..."],
    writesWorkingFolder: true,
    class: (line) => classesOfTasks(line.operands),
    examples: { "just -f a test b": ["read a", "guess b"] },
  },
  {
    names: ["cmake"],
    syntax: "exact",
    options: {
      flag: "-E",
      text: "-D, -G, -j --parallel, -t --target, --config, --preset",
      read: "-S, -C, -P, --install",
      write: "-B, --build, --prefix",
    },
    lastOptions: "-E",
    operands: ["target..."],
    operandsWith: { "-E": ["tool"] },
    writesWorkingFolder: true,
    class: "build",
    classWith: { "-E -P": "execute", "--install": "install" },
    examples: { "cmake -S . -B out -DX=/usr": ["read .", "write out"], "cmake -E cat a": ["run cat a"] },
  },
  {
    names: ["ninja", "meson"],
    options: { text: "-j, -t", read: "-f", folder: "-C" },
    harmless: "-C",
    operands: ["target..."],
    writesWorkingFolder: true,
    class: (line) => classesOfTasks(line.operands),
    examples: { "ninja -C out all": ["cd out"] },
  },
  {
    names: ["ctest"],
    options: {
      text: "-R, -E, -L, -j, -C",
      folder: "--test-dir",
      read: "-S --script",
      write: "-O --output-log, --output-junit",
    },
    ...ALL_TEXT,
    writesWorkingFolder: true,
    class: "build",
    examples: { "ctest --test-dir out -R a": ["cd out"] },
  },
  {
    names: ["go"],
    syntax: "words",
    options: { folder: "-C" },
    stopsAt: 1,
    harmless: "-C",
    writesWorkingFolder: true,
    commands: [
      ...each("build, test, vet, install, get, generate, fmt, fix, clean", {
        options: GO_OPTIONS,
        operands: ["target..."],
        uses: externalLinker,
      }),
      ...each("list, doc, env, version", {
        options: GO_OPTIONS,
        operands: ["target..."],
        otherOptionsAreText: true,
        writesWorkingFolder: false,
      }),
      { names: ["run"], options: GO_OPTIONS, stopsAt: 1, operands: ["target", "guess..."], uses: externalLinker },
      ...each("mod, work", { operands: ["target..."] }),
      { names: ["tool"], options: { read: "-func, -html", write: "-o" }, operands: ["text", "guess..."] },
    ],
    class: (line) => {
      const verb = line.scan.subcommands[0]?.text ?? "";
      if (/^(install|get)$/.test(verb) || (verb === "run" && line.operands[0]?.text.includes("@"))) return "install";
      if (verb === "env" && line.has("-w -u")) return "system";
      return verb === "" || (verb === "tool" && line.operands[0]?.text !== "cover") ? "execute" : "build";
    },
    examples: {
      "go test -run 'A/b' ./src/... -coverprofile=b": ["write b", "read ./src"],
      "go -C src build -o b example.invalid/x": ["cd src", "write b"],
      "go test -exec ./a": ["shell ./a"],
    },
  },
  {
    names: ["gofmt", "goimports", "gofumpt", "shfmt"],
    syntax: "words",
    options: { flag: "-w, -l, -d, -s, -e", text: "-r, -local, -i" },
    operands: ["read..."],
    operandsWith: { "-w": ["edit..."] },
    class: "build",
    examples: { "gofmt -l src": ["read src"], "gofmt -s -w a": ["read a", "write a"] },
  },
  {
    names: ["golangci-lint", "staticcheck", "govulncheck", "gotestsum"],
    syntax: "exact",
    options: { text: "-E --enable, -D --disable, --timeout, --new-from-rev, --build-tags", read: "-c --config" },
    operands: ["target..."],
    writesWorkingFolder: true,
    class: "build",
    examples: { "golangci-lint run -c a ./...": ["read a", "read ."] },
  },
  {
    names: ["cargo"],
    syntax: "exact",
    options: {
      flag: "-q --quiet, -v --verbose, -r --release, --locked, --offline, --frozen, --workspace, --all-features, --all-targets",
      text: "-p --package, -F --features, -j --jobs, -Z, --bin, --test, --example, --target, --profile, --color, --config",
      read: "--manifest-path, --path",
      write: "--target-dir, --root",
      folder: "-C",
    },
    harmless: "-q -v -C --locked --offline --frozen --color",
    ...ALL_TEXT,
    writesWorkingFolder: true,
    commands: [
      { names: ["run", "r"], class: "build", operands: ["guess..."] },
      ...each("new, init", { operands: ["write"] }),
      ...each("build b, check c, test t, doc d, clippy, fmt, nextest, bench, tree, metadata", {
        ...ALL_TEXT,
        class: "build",
      }),
      { names: ["publish"], ...ALL_TEXT, class: "publish" },
      ...each("remove rm, install", { ...ALL_TEXT, class: "install" }),
    ],
    uses: (line) => {
      const settings = line.values("--config");
      const runsCode = settings.some(
        (setting) => !setting.known || /runner|linker|rustc|rustdoc|alias|^[^=]*$/.test(setting.text),
      );
      // `cargo +nightly publish` is `cargo publish` with another toolchain.
      const inner =
        line.argv[1]?.text[0] === "+" ? [{ kind: "command", argv: line.argv.toSpliced(1, 1) } as const] : [];
      return [...inner, ...(runsCode ? unresolved("is given a program to run by --config") : [])];
    },
    class: "execute",
    help: "-V -h --help",
    examples: {
      "cargo test -p app a.env --manifest-path a": ["read a"],
      "cargo +nightly fmt": ["run cargo fmt"],
      "cargo test --config target.x.runner=./a": ["unresolved"],
    },
  },
  {
    names: ["cc", "gcc", "g++", "c++", "clang", "clang++", "cpp", "rustc", "as", "ld"],
    options: {
      flag: "-c, -E, -S, -g, -shared, -static, -pthread, -pedantic",
      text: "-D, -U, -l, -x, -I, -L, -isystem, -std, -arch, -framework, --target, --edition, --crate-type",
      "text?": "-W, -O, -f, -m",
      read: "-include, -imacros",
      write: "-o, -MF, --out-dir",
      opaque: "-wrapper",
    },
    operands: ["read..."],
    writesWorkingFolder: true,
    class: "build",
    examples: { "gcc -Wall -O2 -I/usr/include -o b a": ["write b", "read a"] },
  },
  {
    names: ["objdump", "readelf", "nm", "ldd", "size", "otool"],
    operands: ["read..."],
    class: "inspect",
    examples: { "nm -D a": ["read a"] },
  },
  {
    names: ["gdb", "lldb"],
    syntax: "words",
    options: { flag: "--args, -batch", opaque: "-ex --eval-command, -iex, -o --one-line", read: "-x --command" },
    lastOptions: "--args",
    operandsWith: { "--args": ["command"] },
    writesWorkingFolder: true,
    examples: { "gdb -batch -ex run --args ls -l": ["unresolved", "run ls -l"] },
  },
  {
    names: ["mvn", "mvnw", "gradle", "gradlew", "sbt", "ant"],
    syntax: "exact",
    options: {
      flag: "-q --quiet, -B --batch-mode",
      text: "-D, -P, -pl, -x, -T, --tests",
      read: "-f --file, -s --settings, -I --init-script",
      folder: "-p --project-dir",
    },
    harmless: "-q -B",
    ...ALL_TEXT,
    writesWorkingFolder: true,
    class: (line) => classesOfTasks(line.operands),
    shipsInProject: true,
    examples: { "mvn -q -f a test -Dtest=A": ["read a"] },
  },
  {
    names: ["bazel", "bazelisk", "turbo", "nx", "swift", "xcodebuild", "zig", "mix", "rake", "tox", "nox"],
    syntax: "exact",
    operands: ["target..."],
    writesWorkingFolder: true,
    class: (line) => classesOfTasks(line.operands),
    examples: { "bazel test //src:all": [] },
  },
  {
    names: ["dotnet", "msbuild"],
    syntax: "exact",
    options: {
      text: "-c --configuration, -f --framework, -r --runtime, -v --verbosity, --filter, -p",
      write: "-o --output",
      read: "--project",
    },
    operands: ["text..."],
    writesWorkingFolder: true,
    // `/p:Name=value` is an option.
    uses: (line) =>
      line.operands.flatMap((word) => (/^\/\w+(:|$)/.test(word.text) || !/[./]/.test(word.text) ? [] : reads(word))),
    class: ({ operands }) => (/^(build|test)$/.test(operands[0]?.text ?? "") ? "build" : "execute"),
    examples: { "dotnet build src/a.csproj /p:Configuration=Release": ["read src/a.csproj"] },
  },
  {
    names: ["tsc", "tsgo", "vue-tsc"],
    syntax: "words",
    options: {
      flag: "--noEmit, -b --build, -w --watch",
      text: "-t --target, -m --module, --lib, --types",
      read: "-p --project",
      write: "--outDir, --outFile",
    },
    operands: ["read..."],
    writesWorkingFolder: true,
    class: "build",
    examples: { "tsc --noEmit -p a": ["read a"] },
  },
  {
    names: ["jest", "vitest", "mocha", "playwright", "ava"],
    syntax: "exact",
    options: {
      text: "-t --testNamePattern, -g --grep, --reporter, --project, --testPathPattern, --timeout, --workers",
      read: "-c --config",
      write: "--outputFile",
    },
    operands: ["target..."],
    writesWorkingFolder: true,
    class: "build",
    examples: { "vitest run -t a.env ./src": ["read ./src"] },
  },
  {
    names: ["pytest", "py.test", "rspec"],
    syntax: "exact",
    options: {
      flag: "-q --quiet, -v --verbose, -x --exitfirst, -s, -l",
      text: "-k, -m, -n, -p, -o, -W, -r, -e, --tb, --maxfail, --ignore, --deselect, --durations, --cov-report, --timeout",
      read: "-c, --rootdir",
      write: "--junitxml --junit-xml, --basetemp, --log-file",
    },
    operands: ["text..."],
    writesWorkingFolder: true,
    uses: testFiles,
    class: "build",
    examples: { "pytest -q -k b a::test_x": ["read a"] },
  },
  {
    names: ["unittest"],
    options: { text: "-k, -p", read: "-s, -t" },
    operands: ["target..."],
    writesWorkingFolder: true,
    class: "build",
    examples: { "unittest discover -s src": ["read src"] },
  },
  {
    names: ["timeit"],
    options: { text: "-n, -r", code: "-s" },
    ...ALL_TEXT,
    writesWorkingFolder: true,
    uses: (line) => line.operands.flatMap(inlineCode),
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
    names: ["eslint", "prettier", "biome", "stylelint", "oxlint", "markdownlint", "ruff", "rubocop"],
    syntax: "exact",
    options: {
      flag: "-w --write, --fix, -a -A --autocorrect, --check, -c, -l",
      text: "--ext, --rule, --max-warnings, -f --format, --parser, --select, --ignore, --ignore-pattern, --exclude, --reporter",
      read: "--config, --ignore-path",
      write: "-o --output-file",
    },
    commands: [
      ...each("check, lint, ci", { operands: ["read..."], operandsWith: { "-w --fix": ["edit..."] } }),
      { names: ["format"], operands: ["edit..."], operandsWith: { "--check": ["read..."] } },
    ],
    operands: ["read..."],
    operandsWith: { "-w --fix -a": ["edit..."] },
    writesWorkingFolder: true,
    class: "build",
    examples: { "prettier --check a": ["read a"], "biome check --write a": ["read a", "write a"] },
  },
  {
    names: ["black", "isort", "rustfmt"],
    options: { flag: "--check, --diff", text: "-l --line-length, --edition, --exclude", read: "--config" },
    operands: ["edit..."],
    operandsWith: { "--check --diff": ["read..."] },
    class: "build",
    examples: { "black a": ["read a", "write a"] },
  },
  {
    names: ["clang-format"],
    syntax: "words",
    options: { flag: "-i" },
    operands: ["read..."],
    operandsWith: { "-i": ["edit..."] },
    class: "build",
    examples: { "clang-format -i a": ["read a", "write a"] },
  },
  {
    names: ["mypy", "pyright", "flake8", "pylint", "shellcheck", "yamllint", "actionlint", "hadolint"],
    options: { text: "-e --exclude, -s --shell, -f --format, -S --severity, --select, --ignore, --python-version" },
    operands: ["read..."],
    class: "build",
    examples: { "shellcheck -e SC2086 a": ["read a"] },
  },
];
