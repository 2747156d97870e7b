// The globals and Node modules that pdp knows. Modules are named `node:fs`, to keep them apart from globals.
import { posix } from "node:path";
import { ANY, hasGap } from "../../model/value";
import { contentsOf, itemAt, keysOf } from "../inline/heap";
import type { Invocation } from "../inline/invocation";
import { entries, type LibraryEntry, PLAIN_DATA, wordsOf } from "../inline/language";
import {
  absolutePath,
  changesFolder,
  ENVIRONMENT,
  evaluates,
  ifKnown,
  matchesOf,
  namesBelow,
  PROGRAM_ARGUMENTS,
  runOnPaths,
  touch,
} from "../inline/system";
import { DATA, isContainer, textValues, UNKNOWN_TEXT, type Values } from "../inline/values";
import { callBack, NOTES } from "./callbacks";

type Entry = (call: Invocation) => Values;

/** Options that change neither which file is reached nor which program runs. */
const HARMLESS_OPTIONS = new Set(
  wordsOf(
    "encoding recursive force withFileTypes throwIfNoEntry mode stdio timeout maxBuffer input method headers body",
  ),
);

/** A function with effects, whose arguments from `first` on may only be an encoding, known options or a callback. */
const checked =
  (first: number, entry: Entry): Entry =>
  (call) => {
    const result = entry(call);
    const isHarmless = call.args
      .slice(first)
      .flat()
      .every((option) => {
        if (option.kind !== "record") return /^(?:text|constant|function)$/.test(option.kind);
        return option.others.isEmpty && [...option.slots.keys()].every((key) => HARMLESS_OPTIONS.has(key));
      });
    for (let position = first; position < call.args.length; position++)
      call.evaluator.render(call.take(position) ?? []);
    if (call.spreads || !isHarmless)
      call.recorder.doubt("gives options that pdp does not know to a function with effects");
    return result;
  };

/** Whether an option may be switched on. */
const mayHave = (call: Invocation, position: number, option: string): boolean =>
  (call.args[position] ?? []).some(
    (options) => options.kind === "data" || (options.kind === "record" && itemAt(options, option).length > 0),
  );

function readFolder(call: Invocation): Values {
  const walk = { minDepth: 1, maxDepth: mayHave(call, 1, "recursive") ? undefined : 1 };
  const names = namesBelow(call, call.paths(0), { walk, bare: true });
  return mayHave(call, 1, "withFileTypes") ? DATA : call.listOf(textValues(names));
}

const reads = checked(1, (call) => touch(call, call.paths(0), "read"));
const stats = checked(1, (call) => touch(call, call.paths(0), "read", "list"));
const onPath = (command: string): Entry => checked(1, (call) => runOnPaths(call, command, call.paths(0)));
const onTwoPaths = (command: string): Entry =>
  checked(2, (call) => runOnPaths(call, command, call.paths(0), call.paths(1)));
const removes =
  (plain: string): Entry =>
  (call) =>
    onPath(mayHave(call, 1, "recursive") ? "rm -rf" : plain)(call);

const FILE_FUNCTIONS: Readonly<Record<string, Entry>> = {
  readFile: reads,
  writeFile: checked(2, (call) => touch(call, call.paths(0), "write")),
  appendFile: checked(2, (call) => touch(call, call.paths(0), "write")),
  exists: stats,
  access: stats,
  stat: stats,
  lstat: stats,
  readdir: checked(1, readFolder),
  glob: checked(1, (call) => call.listOf(textValues(call.texts(0).flatMap((pattern) => matchesOf(call, pattern))))),
  mkdir: onPath("mkdir -p"),
  unlink: onPath("rm"),
  rm: removes("rm"),
  rmdir: removes("rmdir"),
  rename: onTwoPaths("mv -T"),
  copyFile: onTwoPaths("cp -T"),
  cp: onTwoPaths("cp -RT"),
};

function runShell(call: Invocation): Values {
  for (const code of call.texts(0)) call.recorder.script(code);
  return DATA;
}

function runProgram(call: Invocation): Values {
  const hasWords = call.args[1]?.some(({ kind }) => kind === "list" || kind === "data");
  const lists = hasWords ? call.argvs(call.take(1) ?? []) : [[]];
  const usesShell = mayHave(call, 1, "shell") || mayHave(call, 2, "shell");
  if (lists.some(([first]) => first === ANY)) call.recorder.doubt("runs a command that it computes");
  for (const argv of call.texts(0).flatMap((program) => lists.map((words) => [program, ...words]))) {
    if (usesShell && !hasGap(argv.join(""))) call.recorder.script(argv.join(" "));
    call.recorder.command(argv);
  }
  return checked(hasWords ? 2 : 1, () => DATA)(call);
}

function fetches(call: Invocation): Values {
  const sends = mayHave(call, 1, "method") || mayHave(call, 1, "body");
  for (const url of call.texts(0)) call.recorder.request(url, sends ? "write" : "read");
  return DATA;
}

/** Only JSON is data. Node goes by the real file's name, and tries other endings when there is none. */
function requires(call: Invocation): Values {
  const { evaluator, recorder } = call;
  return call.texts(0).flatMap((name) => {
    if (!/^\.{0,2}\//.test(name)) return evaluator.language.import(`node:${name.replace(/^node:/, "")}`, evaluator);
    const path = hasGap(name) ? name : absolutePath(call, name);
    const isData = !hasGap(path) && recorder.context.resolved(path).text.endsWith(".json");
    const hasOtherEnding = ["js", "node"].some((ending) => recorder.context.exists(`${path}.${ending}`));
    if (!isData || hasOtherEnding || recorder.context.namesIn(path, "file").length > 0) recorder.doubt(`loads ${name}`);
    return touch(call, [path], "read");
  });
}

const joinedPath = (parts: readonly string[]): string =>
  parts.some(hasGap) ? (parts.join("/").includes("..") ? ANY : parts.join("/")) : posix.join(...parts);

function resolvedPath(call: Invocation, parts: readonly string[]): string {
  const start = Math.max(
    0,
    parts.findLastIndex((part) => part.startsWith("/")),
  );
  return parts.slice(1).some(hasGap) ? ANY : absolutePath(call, joinedPath(parts.slice(start)));
}

const ofObject =
  (pick: (keys: Values, values: Values, call: Invocation) => Values, showsValues = true): Entry =>
  (call) =>
    (call.take(0) ?? []).flatMap((object) => {
      if (object.kind === "record") return pick(keysOf(object), contentsOf(object), call);
      if (object.kind === "variable" && !showsValues) return pick(UNKNOWN_TEXT, DATA, call);
      return pick(UNKNOWN_TEXT, isContainer(object) ? contentsOf(object) : call.evaluator.escape([object]), call);
    });

/** A function with no effects whose argument at `position` is a function that it calls. */
const withCallback =
  (position: number, result: "renders" | "pure" = "pure"): Entry =>
  (call) => {
    callBack(call, position, [DATA, DATA]);
    return result === "renders" ? call.evaluator.render(call.takeAll()) : DATA;
  };

function storesUnderAnyKey(call: Invocation): Values {
  call.evaluator.notes.add(NOTES.storesAsMethod);
  return DATA;
}

const PURE: Readonly<Record<string, string>> = {
  "": `Array Buffer Date Error TypeError RangeError SyntaxError Map Set RegExp URL URLSearchParams TextDecoder
    TextEncoder Uint8Array Object BigInt Number structuredClone atob btoa encodeURI encodeURIComponent decodeURI
    decodeURIComponent parseFloat parseInt isFinite isNaN clearTimeout`,
  Array: "isArray of",
  Buffer: "from alloc concat byteLength isBuffer",
  Date: "now parse UTC",
  Math: "abs ceil floor round trunc sign min max pow sqrt exp log log2 log10 sin cos tan atan2 hypot random",
  Number: "isFinite isInteger isNaN parseFloat parseInt",
  Object: "freeze hasOwn",
  Promise: "all allSettled resolve",
  String: "fromCharCode fromCodePoint",
  performance: "now",
  process: "exit uptime memoryUsage",
  "node:assert": "ok equal strictEqual notStrictEqual deepEqual deepStrictEqual match",
  "node:crypto": "createHash createHmac randomBytes randomUUID randomInt",
  "node:os": "platform arch cpus totalmem freemem release type",
  "node:path": "extname relative parse isAbsolute",
  "node:url": "URL URLSearchParams",
  "node:util": "isDeepStrictEqual",
  "node:zlib": "gzipSync gunzipSync deflateSync inflateSync brotliCompressSync brotliDecompressSync",
};

export const LIBRARY: ReadonlyMap<string, LibraryEntry> = new Map<string, LibraryEntry>([
  ...Object.entries(PURE).flatMap(([module, names]) => entries(module, names, "pure")),
  ...entries("console", "log error warn info debug table dir", "renders"),
  ...entries("", "process.stdout.write process.stderr.write node:util.inspect node:util.format", "renders"),
  ["Boolean", "measures"],
  ["undefined", { value: (evaluator) => evaluator.nothing }],
  ...entries("", "NaN Infinity Math.PI Math.E Number.MAX_SAFE_INTEGER node:os.EOL", PLAIN_DATA),
  ...entries("process", "stdin version versions platform arch pid execPath exitCode", PLAIN_DATA),
  ["node:path.sep", { value: () => textValues(["/"]) }],
  ["process.argv", PROGRAM_ARGUMENTS],
  ["process.env", ENVIRONMENT],

  ["String", (call) => (call.args.length === 1 && !call.spreads ? textValues(call.texts(0)) : UNKNOWN_TEXT)],
  ["JSON.parse", withCallback(1)],
  ["JSON.stringify", withCallback(1, "renders")],
  ["Array.from", withCallback(1)],
  ...entries("", "setTimeout Promise", withCallback(0)),
  ["Object.keys", ofObject((keys, _, call) => call.listOf(keys), false)],
  ["Object.values", ofObject((_, values, call) => call.listOf(values))],
  ["Object.entries", ofObject((keys, values, call) => call.listOfPairs(keys, values))],
  ...entries("Object", "assign fromEntries", storesUnderAnyKey),

  ...Object.entries(FILE_FUNCTIONS).flatMap(([name, entry]) =>
    entries("node:fs", `${name} ${name}Sync promises.${name}`, entry),
  ),
  ["node:fs.createReadStream", reads],
  ["node:readline.createInterface", "pure"],
  ["node:path.join", (call) => textValues(call.joined(joinedPath))],
  ["node:path.resolve", (call) => textValues(call.joined((parts) => resolvedPath(call, parts)))],
  ["node:path.dirname", (call) => textValues(ifKnown(call.texts(0), posix.dirname))],
  [
    "node:path.basename",
    (call) => textValues(call.args.length > 1 ? [ANY] : ifKnown(call.texts(0), (path) => posix.basename(path))),
  ],
  ["node:os.homedir", (call) => textValues([call.recorder.context.home])],
  ["node:os.tmpdir", (call) => textValues([call.recorder.context.temp])],
  ["process.cwd", (call) => textValues([call.recorder.context.resolved(".").text])],
  ["process.chdir", changesFolder],

  ...entries("node:child_process", "exec execSync", checked(1, runShell)),
  ...entries("node:child_process", "execFile execFileSync spawn spawnSync", runProgram),
  ["fetch", checked(1, fetches)],

  ...entries("", "require import()", requires),
  ["require.resolve", "renders"],
  ...entries("", "eval Function", evaluates),
]);
