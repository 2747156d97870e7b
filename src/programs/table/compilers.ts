import { derived } from "../../model/value";
import type { CommandLine } from "../command-line";
import { INSPECTS, INSTALLS, QUERIES_REGISTRY } from "../grammars/packages";
import { verbs } from "../grammars/verbs";
import { ALL_TEXT, each, type ProgramRow } from "../row";
import { classesOfTasks } from "../tasks/names";
import { afterPrefix, reads, runs } from "../uses";

/** Everything after `--test-command` is the command. */
function testCommand({ argv }: CommandLine) {
  const at = argv.findIndex(({ text }) => text === "--test-command");
  return at < 0 ? [] : runs(argv.slice(at + 1), { via: "ctest --test-command" });
}

/** The tools of `cmake -E` that do what a usual program does, under another name. */
const CMAKE_TOOLS: ReadonlyMap<string, string> = new Map([
  ["copy", "cp"],
  ["copy_if_different", "cp"],
  ["copy_directory", "cp -r"],
  ["make_directory", "mkdir -p"],
  ["remove", "rm"],
  ["remove_directory", "rm -r"],
  ["rename", "mv"],
  ["create_symlink", "ln -s"],
  ["environment", "env"],
]);

function cmakeTool(line: CommandLine) {
  const [tool, ...args] = line.has("-E") ? line.operands : [];
  const words = tool ? (CMAKE_TOOLS.get(tool.text) ?? tool.text).split(" ").map((text) => derived(tool, text)) : [];
  return runs([...words, ...args], { via: "cmake -E", covered: true });
}

export const COMPILER_ROWS: readonly ProgramRow[] = [
  {
    names:
      "cc gcc g++ c++ clang clang++ cpp rustc as ld gfortran nvcc nasm emcc swiftc ghc ocamlopt erlc elixirc".split(
        " ",
      ),
    options: {
      flag: "-c, -E, -S, -g, -shared, -static, -pthread, -pedantic",
      text: "-D, -U, -l, -x, -I, -L, -isystem, -std, -arch, -framework, --target, --edition, --crate-type",
      "text?": "-W, -O, -f, -m",
      read: "-include, -imacros",
      write: "-o, -MF, --out-dir",
      opaque: "-wrapper",
    },
    operands: ["read..."],
    uses: ({ operands }) => operands.flatMap((word) => reads(afterPrefix(word, "@"))),
    writesWorkingFolder: true,
    class: "build",
    examples: { "gcc -Wall -O2 -I/usr/include -o b a": ["write b", "read a"], "gcc @a": ["read @a", "read a"] },
  },
  {
    names: "objdump readelf nm ldd size otool dwarfdump addr2line c++filt".split(" "),
    options: { read: "--plugin" },
    operands: ["read..."],
    class: "inspect",
    classWith: { "--plugin": "execute" },
    examples: { "nm -D a": ["read a"] },
    classExamples: { "nm --plugin ./b a": "execute" },
  },
  {
    names: ["strip", "ranlib"],
    options: { write: "-o" },
    operands: ["edit..."],
    class: "build",
    examples: { "strip a": ["read a", "write a"] },
  },
  { names: ["pkg-config", "pkgconf", "llvm-config"], ...INSPECTS, examples: { "pkg-config --libs a": [] } },
  {
    names: ["gdb", "lldb"],
    syntax: "words",
    options: { flag: "--args, -batch", opaque: "-ex --eval-command, -iex, -o --one-line", read: "-x --command" },
    lastOptions: "--args",
    operandsWith: { "--args": ["command"] },
    writesWorkingFolder: true,
    class: "execute",
    examples: { "gdb -batch -ex run --args ls -l": ["unresolved", "run ls -l"] },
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
    operandsWith: { "-E": ["text..."] },
    uses: cmakeTool,
    writesWorkingFolder: true,
    class: (line) => classesOfTasks(line.values("-t")),
    classWith: { "-P": "execute", "--install": "install" },
    examples: {
      "cmake -S . -B out -DX=/usr": ["read .", "write out"],
      "cmake -E cat a": ["run cat a"],
      "cmake -E remove_directory out": ["run rm -r out"],
    },
    classExamples: { "cmake --build out --target install": "install build" },
  },
  {
    names: ["ninja", "meson", "scons", "xmake", "cpack"],
    options: { text: "-j, -t", read: "-f", folder: "-C" },
    harmless: "-C",
    operands: ["target..."],
    writesWorkingFolder: true,
    class: (line) => classesOfTasks(line.operands),
    examples: { "ninja -C out all": ["cd out"] },
  },
  {
    names: ["ctest"],
    syntax: "exact",
    options: {
      flag: "--test-command",
      text: "-R --tests-regex, -E --exclude-regex, -L --label-regex, -j --parallel, -C --build-config, -D --dashboard, -T",
      folder: "--test-dir",
      read: "-S --script, -SP --script-new-process, -A --add-notes, --extra-submit, --resource-spec-file",
      write: "-O --output-log, --output-junit",
      program: "--build-makeprogram",
    },
    lastOptions: "--test-command",
    ...ALL_TEXT,
    uses: testCommand,
    writesWorkingFolder: true,
    class: "build",
    classWith: { "-S -SP": "execute" },
    examples: {
      "ctest --test-dir out -R a": ["cd out"],
      "ctest --build-and-test a b --test-command ls -l": ["run ls -l"],
    },
  },
  {
    names:
      "configure autogen.sh autoreconf autoconf automake aclocal libtoolize qmake gcov lcov genhtml gcovr doxygen".split(
        " ",
      ),
    shipsInProject: true,
    writesWorkingFolder: true,
    class: "build",
    examples: {},
    classExamples: { "./configure --enable-a": "build" },
  },
  {
    names: ["bazel", "bazelisk", "buck2", "pants"],
    syntax: "exact",
    options: { script: "--run_under, --workspace_status_command" },
    operands: ["target..."],
    writesWorkingFolder: true,
    class: (line) => classesOfTasks(line.operands.slice(0, 1)),
    commands: [
      ...each("query, cquery, aquery, info, version, help", INSPECTS),
      { names: ["run"], class: (line) => classesOfTasks(line.operands.slice(0, 1)) },
    ],
    examples: { "bazel test //src:all": [] },
    classExamples: { "bazel test //deploy:all": "build", "bazel run //web:deploy": "publish build" },
  },
  {
    names: ["zig", "nim", "crystal", "odin", "dune"],
    syntax: "exact",
    operands: ["target..."],
    writesWorkingFolder: true,
    class: "build",
    commands: [
      ...each("version, env, help", INSPECTS),
      ...each("fetch, install", INSTALLS),
      ...verbs("eval, e", "execute"),
    ],
    examples: {},
    classExamples: { "zig build test": "build", "zig fetch a": "install" },
  },
  {
    names: ["protoc", "flatc", "thrift"],
    syntax: "exact",
    options: { text: "-I --proto_path", opaque: "--plugin" },
    writesWorkingFolder: true,
    class: "build",
    examples: { "protoc -I src a.proto": ["guess a.proto"] },
  },
  {
    names: ["conan", "vcpkg"],
    ...INSTALLS,
    commands: [
      ...each("list, inspect, version, help", INSPECTS),
      { names: ["search"], ...QUERIES_REGISTRY },
      ...verbs("build", "build"),
      ...verbs("upload", "publish"),
    ],
    examples: {},
    classExamples: { "conan install .": "install", "conan upload a": "publish" },
  },
];
