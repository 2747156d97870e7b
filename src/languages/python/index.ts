import type { CommandContext, Use } from "../../model/use";
import type { Value } from "../../model/value";
import { usesOfCode } from "../inline";
import type { Evaluator } from "../inline/evaluator";
import { type Language, wordsOf } from "../inline/language";
import { LIBRARY, SOME_CLASS } from "./library";
import { index, method, property } from "./methods";
import { joinPaths } from "./paths";
import { translatePython } from "./statements";

const HARMFUL_BUILTINS = new Set(
  wordsOf(`open eval exec compile getattr setattr delattr globals locals vars breakpoint help type super memoryview
    license classmethod staticmethod property`),
);

/** The modules that importing the known ones can load. Python looks for each in the working folder first. */
const LOADED_MODULES = new Set(
  wordsOf(`abc annotationlib array ast base64 binascii bisect bz2 calendar codecs collections compression contextlib copy
    copyreg csv dataclasses datetime decimal difflib dis email encodings enum fcntl fnmatch fractions functools
    genericpath gettext glob grp gzip hashlib heapq hmac html http importlib inspect io ipaddress json keyword linecache
    locale lzma math msvcrt nt ntpath nturl2path numbers opcode operator org os pathlib platform posixpath pprint pyexpat
    quopri random re reprlib secrets select selectors shlex shutil signal socket sre_compile sre_constants sre_parse ssl
    stat statistics string stringprep struct subprocess sysconfig tempfile textwrap threading token tokenize tomllib
    traceback types typing unicodedata urllib uu uuid warnings weakref winreg xml yaml zlib`),
);

/** A module with a leading underscore may be the compiled half of one in the library. */
function shadowsLibrary(path: string, context: CommandContext): boolean {
  const [, name = "", extension] =
    /(?:^|\/)(\w+)(?:\/__init__)?(\.(?:[^/]*\.)?(?:py|pyc|pyw|so|pyd))?$/i.exec(path) ?? [];
  if (!LOADED_MODULES.has(name.toLowerCase()) && !/^(?:_[a-z]|(?:site|user)customize$)/.test(name)) return false;
  return extension !== undefined || context.namesIn(path, "file").some((file) => file.startsWith("__init__."));
}

function finish({ notes, recorder }: Evaluator): void {
  const { context } = recorder;
  const modulePath = context.variable("PYTHONPATH")?.text;
  if (!notes.has("imports") && modulePath === undefined) return;
  const written = recorder.uses.flatMap((use) => {
    if (use.kind === "command") return use.covered ? use.argv.slice(-1) : [];
    return use.kind === "file" && use.access === "write" ? [use.path] : [];
  });
  const folders = [".", ...(modulePath?.split(":") ?? [])];
  const names = folders.flatMap((folder) => {
    if (!context.resolved(folder || ".").known) recorder.doubt("imports modules from a folder that pdp cannot see");
    const entries = [...context.namesIn(folder || ".", "file"), ...context.namesIn(folder || ".", "folder")];
    return entries.map((entry) => (folder === "." || folder === "" ? entry : `${folder}/${entry}`));
  });
  const own = [...names, ...written.map(({ text }) => text)].find((path) => shadowsLibrary(path, context));
  if (own !== undefined) recorder.doubt(`may import ${own} in place of Python's own module`);
}

const PYTHON: Language = {
  name: "Python",
  translate: translatePython,
  library: LIBRARY,
  nothing: "None",
  mayCallData: true,
  addsLists: true,
  isPredefined: (name) => HARMFUL_BUILTINS.has(name) || name.startsWith("__"),
  global(name, evaluator) {
    if (LIBRARY.has(name)) return evaluator.libraryValue(name);
    evaluator.recorder.doubt(`uses ${name}`);
    return [];
  },
  import(module, evaluator) {
    const [top = ""] = module.split(".");
    evaluator.notes.add("imports");
    if (!LOADED_MODULES.has(top) && top !== "sys" && top !== "time" && top !== "itertools")
      evaluator.recorder.doubt(`imports ${module}`);
    return evaluator.libraryValue(module);
  },
  property,
  index,
  method,
  checkStore(key, isAttribute, _values, { recorder }) {
    if (isAttribute) recorder.doubt(`sets the attribute ${key}`);
  },
  mayPassOn: (name, isCalled) =>
    /^(?:str|list|tuple|set|sorted|reversed|enumerate|os\.path\.(?:join|basename|dirname))$/.test(name) ||
    (!isCalled && (name === SOME_CLASS || name === "type")),
  finish,
  joinPaths,
};

export const pythonUses = (
  code: Value,
  programArguments: readonly string[] | undefined,
  context: CommandContext,
): Use[] => usesOfCode(PYTHON, code, programArguments, context);
