// PowerShell and cmd as programs, and the tools that come with Windows. Their options start with a slash.
import type { Use } from "../../model/use";
import { derived, foreign, type Value } from "../../model/value";
import type { Walk } from "../../model/walk";
import type { CommandLine } from "../command-line";
import { splitWindowsCommandLine } from "../grammars/windows-command-line";
import { ALL_TEXT, type Classes, each, type ProgramRow } from "../row";
import { classOfScriptFile } from "../script-files";
import { HERE, hasUnknownText, joinWords, reads, removes, runs, unresolved, writes } from "../uses";

/** PowerShell's own options in the order in which it tries them, each with the shortest prefix that it takes. */
const POWERSHELL_OPTIONS = {
  info: "version:v help:h ?:?",
  flag: "login:l noexit:noe noprofile:nop nologo:nol noninteractive:noni noprofileloadtime:noprofilel interactive:i sta:sta mta:mta",
  command: "commandwithargs:commandwithargs cwa:cwa command:c",
  file: "file:f",
  encoded: "encodedcommand:e ec:ec",
  folder: "workingdirectory:wo wd:wd",
  text: "windowstyle:w outputformat:o of:of inputformat:inp if:if executionpolicy:ex ep:ep",
};

function powerShellOption(word: string): string | undefined {
  const name = /^(?:--?|\/|[\u2013-\u2015])([a-z?]+)$/i.exec(word)?.[1]?.toLowerCase() ?? "";
  const fits = (entry: string): boolean => {
    const [whole = "", shortest = ""] = entry.split(":");
    return whole.startsWith(name) && name.startsWith(shortest);
  };
  return Object.entries(POWERSHELL_OPTIONS).find(([, entries]) => entries.split(" ").some(fits))?.[0];
}

const decoded = (word: Value): Value =>
  word.known ? derived(word, foreign(Buffer.from(word.text, "base64").toString("utf16le"))) : word;

function powerShellUses({ argv, program, context }: CommandLine): Use[] {
  const uses: Use[] = [];
  const script = (code: Value | undefined, args?: readonly Value[]): Use[] =>
    code
      ? [
          ...uses,
          {
            kind: "script",
            code: code.text === "-" ? context.stdin : code,
            args,
            shell: "powershell",
            via: `${program} -Command`,
          },
        ]
      : uses;
  const file = ([path, ...args]: readonly Value[]): Use[] =>
    !path || path.text === "-"
      ? script(path)
      : [
          ...uses,
          { kind: "scriptFile", path: derived(path, path.text.replaceAll("\\", "/")), args, shell: "powershell" },
        ];
  let encoded: Value | undefined;
  for (let at = 1, word = argv[at]; word; word = argv[++at]) {
    const rest = argv.slice(at + 1);
    const kind = powerShellOption(word.text);
    if (kind === "info" && argv.length === 2) return [];
    // PowerShell hands a script block on with this option of its own.
    if (kind === "command" && powerShellOption(rest[0]?.text ?? "") === "command") continue;
    if (kind === "command")
      return /cwa|args$/i.test(word.text) ? script(rest[0], rest.slice(1)) : script(joinWords(rest));
    if (kind === "file") return file(rest);
    if (kind === "encoded" && rest[0]) encoded = decoded(rest[0]);
    if (kind === "folder" && rest[0]) uses.push({ kind: "folder", path: rest[0] });
    if (kind === "encoded" || kind === "folder" || kind === "text") at++;
    else if (kind === "flag") continue;
    else if (hasUnknownText(word) || kind || /^-./.test(word.text))
      return [...uses, ...unresolved("is given options that pdp does not know")];
    // Windows PowerShell 5.1 takes its operands for a command, and PowerShell 7 for a script file.
    else
      return [
        ...(encoded ? script(encoded) : []),
        ...(program === "powershell" ? script(joinWords([word, ...rest])) : file([word, ...rest])),
      ];
  }
  return !encoded && context.stdinFile ? file([context.stdinFile]) : script(encoded ?? context.stdin);
}

function classOfPowerShell(line: CommandLine): Classes {
  const uses = powerShellUses(line);
  if (uses.some(({ kind }) => kind === "unresolved")) return "execute";
  const files = uses.flatMap((use) => (use.kind === "scriptFile" ? classOfScriptFile(use.path, line.context) : []));
  return files.length > 0 ? files : "inspect";
}

const isSwitch = ({ text }: Value): boolean => /^\/[a-z?][\w-]*(?::.*)?$/i.test(text);
const hasSwitch = (words: readonly Value[], pattern: RegExp): boolean =>
  words.some((word) => isSwitch(word) && pattern.test(word.text));
const operandsOf = (words: readonly Value[]): Value[] => words.filter((word) => !isSwitch(word));

const CMD_BUILTIN =
  /^@|^(?:assoc|call|cd|chdir|copy|date|del|dir|echo|erase|for|ftype|goto|if|md|mkdir|mklink|move|path|popd|pushd|rd|ren|rename|rmdir|set|start|time|type)(?![\w-])/i;

/** A drive's top stands for `/`, so that a rule for `rm -r /` holds for it. */
const asPosixPath = (path: Value): Value => derived(path, path.text.replaceAll("\\", "/").replace(/^[a-z]:\/$/i, "/"));

/** pdp has no reader for cmd. It follows one program with plain words, and looks for the worst in the rest. */
function cmdUses({ argv }: CommandLine): Use[] {
  const start = argv.findIndex(({ text }) => /^\/\/?[ck]$/i.test(text));
  const line =
    start > 0 && argv.slice(1, start).every(({ text }) => /^\/\/?[dsq]$/i.test(text))
      ? joinWords(argv.slice(start + 1))
      : undefined;
  const unread = unresolved("runs another shell language");
  if (!line) return unread;
  const text = line.text.replace(/ 2>&1(?= |$)/g, "");
  const commands = text.split(/[&|]+/).map((part) => splitWindowsCommandLine(part).map((word) => derived(line, word)));
  const hasBlankInWord = argv.length > start + 2 && argv.slice(start + 1).some(({ text }) => /\s/.test(text));
  const isPlain =
    line.known &&
    !hasBlankInWord &&
    !/[%!^&|<>()"\r\n]/.test(text) &&
    /^[\w.:\\-]+(?: |$)/.test(line.text) &&
    !CMD_BUILTIN.test(line.text);
  const found = commands.flatMap(([name, ...args]): Use[] => {
    if (!name) return [];
    const files = operandsOf(args);
    if (/^(?:rd|rmdir|del|erase)$/i.test(name.text))
      return runs([
        derived(name, "rm"),
        derived(name, hasSwitch(args, /^\/s/i) ? "-rf" : "-f"),
        ...files.map(asPosixPath),
      ]);
    if (/^type$/i.test(name.text)) return files.flatMap((path) => reads(path));
    return CMD_BUILTIN.test(name.text) ? [] : runs([name, ...args]);
  });
  return isPlain ? found : [...found, ...unread];
}

function findstrUses({ argv }: CommandLine): Use[] {
  const words = argv.slice(1);
  const walk: Walk | undefined = hasSwitch(words, /^\/[a-z]*s[a-z]*$/i) ? {} : undefined;
  const files = operandsOf(words).slice(hasSwitch(words, /^\/c:/i) ? 0 : 1);
  const takesMore = hasSwitch(words, /^\/[fgd]:/i) || words.some(({ text }) => text[0] === "-");
  return [
    ...(walk ? reads(HERE, walk) : []),
    ...files.flatMap((path) => reads(path, walk)),
    ...(takesMore ? unresolved("reads files that are named elsewhere", "read") : []),
  ];
}

function copyUses({ argv, program }: CommandLine): Use[] {
  const words = argv.slice(1);
  const [source, destination = HERE] = operandsOf(words);
  if (!source) return [];
  const walk = {};
  return [
    ...reads(source, walk),
    { kind: "copy", source, destination, walk, into: program === "robocopy" ? "never" : undefined },
    ...(hasSwitch(words, /^\/(?:mir|purge)$/i) ? removes(destination, walk) : []),
    ...(hasSwitch(words, /^\/move?$/i) ? removes(source, walk) : []),
    ...(hasSwitch(words, /^\/(?:(?:uni)?log|job|save|exclude)\b/i) ||
    words.some(({ text }) => /^\/(?:uni)?log\+/i.test(text))
      ? unresolved("uses files that its options name")
      : []),
    ...writes(destination),
  ];
}

export const WINDOWS_ROWS: readonly ProgramRow[] = [
  {
    names: ["pwsh", "powershell", "pwsh-preview"],
    role: "wrapper",
    syntax: "words",
    ...ALL_TEXT,
    writesWorkingFolder: true,
    uses: powerShellUses,
    class: classOfPowerShell,
    examples: {
      "pwsh -NoProfile -c gc a": ["shell gc a"],
      "powershell.exe /nop -ExecutionPolicy Bypass gc a": ["shell gc a"],
      "pwsh -enc ZwBjACAAYQA=": ["shell gc a"],
      "pwsh -wd src -File a.ps1 -Name b": ["cd src", "source a.ps1"],
      "pwsh -ConfigurationFile a -c b": ["unresolved"],
      "pwsh --version": [],
    },
    classExamples: { "pwsh a.ps1": "execute", "pwsh -v": "inspect" },
  },
  {
    names: ["cmd"],
    role: "wrapper",
    ...ALL_TEXT,
    class: "execute",
    writesWorkingFolder: true,
    uses: cmdUses,
    examples: {
      "cmd /c npm test": ["run npm test"],
      "cmd /c 'npm test & type a'": ["run npm test", "read a", "unresolved"],
      "cmd /c rd /s /q a": ["run rm -rf a", "unresolved"],
      cmd: ["unresolved"],
    },
  },
  {
    names: ["findstr"],
    ...ALL_TEXT,
    class: "inspect",
    uses: findstrUses,
    examples: { "findstr /i /n x a": ["read a"], "findstr /c:x a": ["read a"], "findstr :3000": [] },
  },
  {
    names: ["robocopy", "xcopy"],
    ...ALL_TEXT,
    class: "edit",
    uses: copyUses,
    examples: { "robocopy a b /MIR": ["read a/**", "copy a to b", "remove b/**", "write b"] },
  },
  {
    names: ["tasklist", "systeminfo", "ipconfig", "chcp", "getmac"],
    ...ALL_TEXT,
    class: ({ argv }) =>
      hasSwitch(argv.slice(1), /^\/(?:s$|release|renew|flush|register|set)/i) ? "system" : "inspect",
    examples: {},
    classExamples: { "tasklist /fi x": "inspect", "ipconfig /release": "system" },
  },
  {
    names: ["taskkill", "setx", "schtasks", "netsh", "bcdedit"],
    class: "system",
    examples: {},
    classExamples: { "taskkill /F /PID 1": "system" },
  },
  {
    names: ["reg"],
    class: "system",
    commands: each("query", { ...ALL_TEXT, class: "inspect" }),
    examples: {},
    classExamples: { "reg query HKCU": "inspect", "reg add HKCU": "system" },
  },
  {
    names: ["diskpart", "vssadmin", "format"],
    class: "destroy",
    says: "can erase a disk or its backups",
    examples: {},
    classExamples: { "format D:": "destroy" },
  },
];
