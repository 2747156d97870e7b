import { RUNS_PROJECT_PROGRAM } from "../../model/classes";
import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { classesOfTool, FETCHES_TOOL, runsTool } from "../grammars/launchers";
import { CHANGES_SETTINGS, CLEARS_CACHE, INSPECTS, INSTALLS } from "../grammars/packages";
import { publishes, verbs } from "../grammars/verbs";
import { ALL_TEXT, each, type Options, type ProgramRow } from "../row";
import { baseName, unresolved } from "../uses";

const GO_OPTIONS: Options = {
  flag: "-v, -x, -a, -n, -race, -cover, -short, -json, -failfast, -trimpath, -benchmem, -args, -w, -u, -modcache",
  text: `-run, -skip, -bench, -fuzz, -list, -count, -timeout, -tags, -p, -parallel, -cpu, -benchtime, -fuzztime, -mod,
    -ldflags, -gcflags, -asmflags, -covermode, -coverpkg, -shuffle, -buildmode, -f, -vet`,
  read: "-modfile, -overlay, -pgo",
  write: `-o, -coverprofile, -cpuprofile, -memprofile, -blockprofile, -mutexprofile, -trace, -outputdir, -pkgdir,
    -debug-trace, -debug-actiongraph`,
  folder: "-C",
  script: "-exec, -toolexec, -vettool, -fixtool",
};

const externalLinker = (line: CommandLine): Use[] =>
  line.values("-ldflags").some((flags) => /-extld[= ]/.test(flags.text)) ? unresolved("runs a linker of its own") : [];

/** `example.com/x/cmd/lint/v2@latest` builds the program `lint`. */
const programIn = (word: Value): Value => derived(word, baseName(word.text.replace(/(\/v\d+)?(@.*)?$/s, "")));

/** The command that `go run` or `go tool` runs, when that is another module's program. */
const moduleCommand = ({ operands: [module, ...args] }: CommandLine): Value[] =>
  module && /^[\w-]+\.[\w.-]+\//.test(module.text) ? [programIn(module), ...args] : [];

const toolOf = (line: CommandLine): readonly Value[] =>
  moduleCommand(line).length > 0 ? moduleCommand(line) : line.operands;

export const GO_ROWS: readonly ProgramRow[] = [
  {
    names: ["go"],
    syntax: "words",
    options: { folder: "-C" },
    stopsAt: 1,
    harmless: "-C",
    writesWorkingFolder: true,
    class: "execute",
    classAlone: "inspect",
    commands: [
      ...each("build, test, vet, generate, fmt, fix, clean", {
        class: "build",
        classWith: { "-modcache": CLEARS_CACHE },
        options: GO_OPTIONS,
        operands: ["target..."],
        uses: externalLinker,
      }),
      ...each("install, get", {
        ...INSTALLS,
        options: GO_OPTIONS,
        otherOptionsAreText: false,
        uses: externalLinker,
      }),
      ...each("list, doc, version, help", { ...INSPECTS, options: GO_OPTIONS, operands: ["target..."] }),
      { names: ["env"], ...INSPECTS, options: { flag: "-w, -u" }, classWith: { "-w -u": CHANGES_SETTINGS } },
      {
        names: ["run"],
        options: GO_OPTIONS,
        stopsAt: 1,
        operands: ["target", "guess..."],
        class: ({ operands }) => (operands[0]?.text.includes("@") ? FETCHES_TOOL : RUNS_PROJECT_PROGRAM),
        uses: (line) => [...externalLinker(line), ...runsTool(moduleCommand(line), "go run")],
      },
      ...each("mod, work", { class: "build", operands: ["target..."], commands: each("graph, why, verify", INSPECTS) }),
      {
        names: ["tool"],
        stopsAt: 1,
        operands: ["text..."],
        commands: each(
          "cover, covdata, pprof, trace, test2json, nm, objdump, vet, compile, link, dist, buildid, addr2line",
          {
            class: "build",
            options: { read: "-func, -html", write: "-o, -output" },
            operands: ["guess..."],
          },
        ),
        classAlone: "inspect",
        class: (line) => (line.scan.subcommands.length > 1 ? undefined : classesOfTool(line, toolOf(line))),
        uses: (line) => (line.scan.subcommands.length > 1 ? [] : runsTool(toolOf(line), "go tool")),
      },
      ...verbs("telemetry", CHANGES_SETTINGS, { classAlone: "inspect" }),
    ],
    examples: {
      "go test -run 'A/b' ./src/... -coverprofile=b": ["write b", "read ./src"],
      "go -C src build -o b example.invalid/x": ["cd src", "write b"],
      "go test -exec ./a": ["shell ./a"],
      "go tool golangci-lint run": ["run golangci-lint run"],
      "go tool cover -html a -o b": ["read a", "write b"],
      "go run example.invalid/cmd/lint/v2@latest -v": ["guess -v", "run lint -v"],
    },
    classExamples: {
      "go env GOPATH": "inspect",
      "go env -w A=1": "system",
      "go mod tidy": "build",
      "go tool staticcheck": "build",
      "go tool mine": "execute",
      "go run example.invalid/x@v1": "install",
      "go clean -modcache": "system",
    },
  },
  {
    names: ["gofmt", "goimports", "gofumpt", "golines"],
    syntax: "words",
    options: { flag: "-w, -l, -d, -s, -e", text: "-r, -local, -m", write: "-cpuprofile" },
    operands: ["read..."],
    operandsWith: { "-w": ["edit..."] },
    class: "build",
    examples: { "gofmt -l src": ["read src"], "gofmt -s -w a": ["read a", "write a"] },
  },
  {
    names:
      `golangci-lint staticcheck govulncheck golint revive errcheck gosec deadcode ineffassign gocyclo gocognit dupl
      nilaway gopls gci benchstat mockgen mockery stringer wire swag sqlc templ oapi-codegen controller-gen ginkgo
      air`.split(/\s+/),
    syntax: "words",
    options: { text: "-E --enable, -D --disable, --timeout, --new-from-rev, --build-tags", read: "-c --config" },
    operands: ["target..."],
    writesWorkingFolder: true,
    class: "build",
    examples: { "golangci-lint run -c a ./...": ["read a", "read ."] },
  },
  {
    names: ["gotestsum"],
    syntax: "exact",
    options: {
      flag: "--raw-command",
      text: "-f --format",
      write: "--junitfile, --jsonfile",
      script: "--post-run-command",
    },
    operands: ["target..."],
    operandsWith: { "--raw-command": ["command"] },
    writesWorkingFolder: true,
    class: "build",
    examples: { "gotestsum --raw-command -- ls -l": ["run ls -l"] },
  },
  {
    names: ["goreleaser"],
    ...ALL_TEXT,
    options: { read: "-f --config" },
    class: publishes("publishes a release"),
    classWith: { "--snapshot": "build" },
    commands: verbs("check, build, healthcheck", "build"),
    examples: {},
    classExamples: { "goreleaser release --clean": "publish", "goreleaser release --snapshot": "build" },
  },
];
