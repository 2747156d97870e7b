// The parts of Python's library that pdp knows. Each name is listed, since a module also holds the modules it imports.
import { hasGap } from "../../model/value";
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
  open,
  PROGRAM_ARGUMENTS,
  runOnPaths,
  touch,
} from "../inline/system";
import { DATA, textValues, type Values } from "../inline/values";
import { baseName, expandUser, folderName, joinParts, pathValues, realPath } from "./paths";

type Entry = (call: Invocation) => Values;

/** Keyword arguments that change neither which file is reached nor which program runs. */
const HARMLESS_KEYWORDS = new Set(
  wordsOf(`encoding errors newline buffering mode exist_ok ignore_errors dirs_exist_ok recursive topdown strict timeout
    capture_output text universal_newlines check stdin stdout stderr input headers params`),
);

/** A function with effects, which is followed only when pdp knows what each of its arguments means. */
const checked =
  (entry: Entry): Entry =>
  (call) => {
    const result = entry(call);
    const unknown = call.spreads ? "unpacked arguments" : call.otherNames.find((name) => !HARMLESS_KEYWORDS.has(name));
    if (unknown) call.recorder.doubt(`gives ${unknown} to a function with effects`);
    return result;
  };

const onPath = (command: string, name = "path"): Entry =>
  checked((call) => runOnPaths(call, command, call.paths(0, name)));
const onTwoPaths = (command: string): Entry =>
  checked((call) => runOnPaths(call, command, call.paths(0, "src"), call.paths(1, "dst")));
const ofPath = (rewrite: (call: Invocation, path: string) => string): Entry =>
  checked((call) => textValues(call.texts(0).map((path) => rewrite(call, path))));
const opens = (name: string): Entry => checked((call) => open(call, call.paths(0, name), call.texts(1, "mode", "r")));
const copyOfList: Entry = (call) => call.listOf(call.evaluator.elementsOf(call.take(0) ?? []));

function runProcess(call: Invocation): Values {
  const { recorder, evaluator } = call;
  const shell = call.texts(-1, "shell", "False");
  const command = call.take(0, "args") ?? DATA;
  // The further positional arguments include `executable` and `shell`.
  if (call.args.length > 1 || shell.some(hasGap)) recorder.doubt("starts a process in a way that pdp does not follow");
  const usesShell = shell.some((flag) => !/^(?:False|None|0)$/.test(flag));
  for (const each of command) {
    const argvs = each.kind === "list" ? call.argvs([each]) : evaluator.textsOf([each]).map((text) => [text]);
    for (const argv of argvs) {
      if (usesShell) recorder.script(argv[0] ?? "");
      if (!usesShell || shell.length > 1) recorder.command(argv);
    }
  }
  return DATA;
}

function runShell(call: Invocation): Values {
  for (const code of call.texts(0)) call.recorder.script(code);
  return DATA;
}

const requests =
  (sends: (call: Invocation) => boolean): Entry =>
  (call) => {
    for (const url of call.texts(0, "url")) call.recorder.request(url, sends(call) ? "write" : "read");
    return DATA;
  };

function importsByName(call: Invocation): Values {
  const { evaluator, recorder } = call;
  recorder.doubt("imports a module by a name in a string");
  return call.texts(0).flatMap((module) => evaluator.language.import(module, evaluator));
}

function getAttribute(call: Invocation): Values {
  call.recorder.doubt("looks up an attribute by a name in a string");
  const names = call.texts(1);
  return (call.take(0) ?? []).flatMap((object) => names.flatMap((name) => call.evaluator.member(object, name)));
}

export function getVariable(call: Invocation): Values {
  const variables = call.texts(0, "key").map((name) => ({ kind: "variable", name }) as const);
  return [...variables, ...(call.take(1, "default") ?? [])];
}

/** Stands for the class of some value. Calling one could open a file, so it may only be printed or compared. */
export const SOME_CLASS = "type.instance";

const ERRORS = `BaseException Exception ArithmeticError AssertionError AttributeError EOFError FileExistsError
  FileNotFoundError ImportError IndexError IOError IsADirectoryError KeyboardInterrupt KeyError LookupError
  ModuleNotFoundError NameError NotADirectoryError NotImplementedError OSError OverflowError PermissionError
  RecursionError RuntimeError StopIteration SyntaxError SystemExit TimeoutError TypeError UnicodeDecodeError
  UnicodeEncodeError UnicodeError ValueError ZeroDivisionError BrokenPipeError`;

/** By module, the functions and classes that have no effects. */
const PURE: Readonly<Record<string, string>> = {
  "": `${ERRORS} abs all any bin bytearray bytes chr complex dict divmod exit filter float format frozenset hash hex
    input int iter map max min next oct ord pow quit range round slice sum zip`,
  ast: "parse literal_eval dump walk unparse",
  base64: "b64encode b64decode urlsafe_b64encode urlsafe_b64decode b32encode b32decode b16encode b16decode",
  binascii: "hexlify unhexlify crc32",
  bisect: "bisect bisect_left bisect_right insort",
  collections: "Counter defaultdict OrderedDict deque",
  copy: "copy deepcopy",
  csv: "reader writer DictReader DictWriter field_size_limit",
  datetime: "datetime date time timedelta timezone UTC",
  decimal: "Decimal",
  difflib: "unified_diff ndiff SequenceMatcher get_close_matches",
  fnmatch: "fnmatch fnmatchcase filter",
  fractions: "Fraction",
  functools: "reduce partial cmp_to_key",
  gzip: "compress decompress",
  hashlib: "md5 sha1 sha224 sha256 sha384 sha512 sha3_256 blake2b blake2s new",
  heapq: "nlargest nsmallest heappush heappop heapify",
  hmac: "new compare_digest",
  html: "escape unescape",
  io: "StringIO BytesIO TextIOWrapper",
  itertools: `accumulate batched chain combinations count cycle dropwhile groupby islice pairwise permutations product
    repeat takewhile zip_longest`,
  json: "load loads JSONDecodeError JSONDecoder",
  "json.decoder": "JSONDecodeError",
  math: `ceil floor sqrt pow exp log log2 log10 sin cos tan atan atan2 hypot pi e inf nan isnan isinf isclose isfinite
    fabs fsum prod gcd comb factorial radians degrees trunc`,
  operator: "itemgetter",
  os: "getpid cpu_count urandom",
  "os.path": "splitext split relpath normpath isabs commonpath commonprefix",
  platform: "system machine platform python_version release",
  random: "random randint randrange choice choices sample shuffle seed uniform gauss",
  re: `compile search match fullmatch findall finditer sub subn split escape error I IGNORECASE M MULTILINE S DOTALL X
    VERBOSE A ASCII U UNICODE`,
  secrets: "token_hex token_bytes token_urlsafe choice",
  shlex: "quote split join",
  statistics: "mean median mode stdev pstdev variance quantiles",
  struct: "pack unpack unpack_from calcsize",
  subprocess: "CalledProcessError TimeoutExpired",
  sys: "exit setrecursionlimit",
  textwrap: "dedent indent fill wrap shorten",
  time: "time time_ns sleep strftime strptime gmtime localtime mktime ctime monotonic perf_counter",
  tomllib: "load loads TOMLDecodeError",
  unicodedata: "normalize name category east_asian_width",
  "urllib.error": "HTTPError URLError",
  "urllib.parse": "quote quote_plus unquote unquote_plus urlencode urlparse urlsplit urljoin parse_qs parse_qsl",
  uuid: "uuid4 uuid5 UUID",
  "xml.etree.ElementTree": "fromstring tostring",
  yaml: "safe_load safe_load_all YAMLError",
  zlib: "compress decompress crc32",
};

export const LIBRARY: ReadonlyMap<string, LibraryEntry> = new Map<string, LibraryEntry>([
  ...Object.entries(PURE).flatMap(([module, names]) => entries(module, names, "pure")),
  ...entries("", "print repr ascii pprint.pprint pprint.pformat json.dump json.dumps", "renders"),
  ...entries("yaml", "dump safe_dump", "renders"),
  ...entries("", "len bool isinstance hasattr", "measures"),
  ...entries("sys", "stdin stdout stderr version version_info platform maxsize executable prefix", PLAIN_DATA),
  ...entries("subprocess", "PIPE DEVNULL STDOUT", PLAIN_DATA),
  ...entries(
    "string",
    "ascii_letters ascii_lowercase ascii_uppercase digits hexdigits printable punctuation",
    PLAIN_DATA,
  ),
  ...entries("", `__name__ os.name os.linesep os.pathsep ${SOME_CLASS}.__name__`, PLAIN_DATA),
  ...entries("", "os.sep os.path.sep", { value: () => textValues(["/"]) }),
  ["sys.argv", PROGRAM_ARGUMENTS],
  ["os.environ", ENVIRONMENT],
  ["os.getenv", getVariable],

  ["str", (call) => (call.args.length === 1 && !call.spreads ? textValues(call.texts(0)) : DATA)],
  ...entries("str", "lower upper strip split isdigit maketrans join", "pure"),
  ...entries("", "list tuple set sorted reversed", (call) => (call.spreads ? DATA : sortedCopy(call))),
  [
    "enumerate",
    (call) => call.listOfPairs(DATA, call.spreads ? DATA : call.evaluator.elementsOf(call.take(0) ?? DATA)),
  ],
  ["type", (call) => (call.args.length === 1 && !call.spreads ? classOf(call) : evaluates(call))],

  ["open", opens("file")],
  ["io.open", opens("file")],
  ["gzip.open", opens("filename")],
  ...entries(
    "os.path",
    "exists lexists isfile isdir islink getsize getmtime",
    checked((call) => touch(call, call.paths(0), "read", "list")),
  ),
  ...entries(
    "os",
    "stat lstat",
    checked((call) => touch(call, call.paths(0), "read", "list")),
  ),
  [
    "os.listdir",
    checked((call) =>
      call.listOf(
        textValues(namesBelow(call, call.paths(0, "path", "."), { walk: { minDepth: 1, maxDepth: 1 }, bare: true })),
      ),
    ),
  ],
  ["os.walk", checked((call) => touch(call, call.paths(0, "top"), "read", "list"))],
  ...entries(
    "glob",
    "glob iglob",
    checked((call) =>
      call.listOf(textValues(call.texts(0, "pathname").flatMap((pattern) => matchesOf(call, pattern)))),
    ),
  ),
  ...entries("os", "remove unlink", onPath("rm")),
  ["os.rmdir", onPath("rmdir")],
  ["os.mkdir", onPath("mkdir")],
  ["os.makedirs", onPath("mkdir -p", "name")],
  ["shutil.rmtree", onPath("rm -rf")],
  ...entries("os", "rename replace", onTwoPaths("mv -T")),
  ["shutil.move", onTwoPaths("mv")],
  ...entries("shutil", "copy copy2 copyfile", onTwoPaths("cp")),
  ["shutil.copytree", onTwoPaths("cp -RLT")],
  ["os.chdir", changesFolder],

  ["os.path.join", (call) => textValues(call.joined(joinParts))],
  ["os.path.basename", (call) => textValues(ifKnown(call.texts(0), baseName))],
  ["os.path.dirname", (call) => textValues(ifKnown(call.texts(0), folderName))],
  ["os.path.expanduser", ofPath(expandUser)],
  ["os.path.abspath", ofPath(absolutePath)],
  ["os.path.realpath", ofPath(realPath)],
  ["os.getcwd", (call) => textValues([realPath(call, ".")])],
  ["tempfile.gettempdir", (call) => textValues([call.recorder.context.temp])],
  ["pathlib.Path", (call) => pathValues(call.joined(joinParts))],
  ["pathlib.Path.home", (call) => pathValues([call.recorder.context.home])],
  ["pathlib.Path.cwd", (call) => pathValues([realPath(call, ".")])],

  ...entries("subprocess", "run call check_call check_output Popen", checked(runProcess)),
  ...entries("", "os.system os.popen subprocess.getoutput subprocess.getstatusoutput", checked(runShell)),
  ["urllib.request.urlopen", checked(requests((call) => call.args.length > 1 || call.take(-1, "data") !== undefined))],
  ...entries(
    "requests",
    "get head",
    requests((call) => call.args.length > 1 || call.otherNames.some((name) => name !== "timeout")),
  ),
  ...entries(
    "requests",
    "post put patch delete",
    requests(() => true),
  ),

  ...entries("", "eval exec compile", evaluates),
  ...entries("", "__import__ importlib.import_module", importsByName),
  ["getattr", getAttribute],
]);

/** A `key` function sees the items, and may change those that are lists. */
function sortedCopy(call: Invocation): Values {
  const copy = copyOfList(call);
  if (call.named.has("key")) call.evaluator.escape(call.evaluator.elementsOf(copy));
  return copy;
}

function classOf(call: Invocation): Values {
  call.take(0);
  return [{ kind: "library", name: SOME_CLASS }];
}
