import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { javaScriptCodeUses, pythonCodeUses } from "../grammars/inline-code";
import { perlSubstitutionUses } from "../grammars/perl";
import {
  classOfPythonModule,
  classOfScript,
  pythonModuleUses,
  scriptSpellings,
  toolScriptUses,
} from "../grammars/scripts";
import { codeFromStdin } from "../roles";
import type { ProgramRow } from "../row";
import { afterPrefix, edits, guesses, inlineCode, reads, runsScript, showsEnvironment, unresolved } from "../uses";

/** Perl and Ruby: with `-n` or `-p` the arguments are input files, which `-i` also rewrites. */
function lineLoopUses(line: CommandLine): Use[] {
  const args = line.operands.slice(line.has("-e") ? 0 : 1);
  const script = line.has("-e") ? [] : reads(line.operands[0]);
  const use = line.has("-i") ? edits : line.has("-n -p -a -F") ? reads : guesses;
  return [...script, ...codeFromStdin("-e -v -V")(line), ...args.flatMap((word) => use(word))];
}

function vimCommand(command: Value): Use[] {
  const shell = afterPrefix(command, /^[\s:%\d,.$]*(sil(ent)?!? +|r(ead)? *|w(rite)? +)?!/);
  if (shell) return runsScript(shell, { via: "vim", inUsersShell: true });
  const isHarmless = /^:?(\d*|\$|\/[^/|]*|(w?q|x|w)a?(ll)?!?|%?s\/[^/|\\]*\/[^/|\\]*\/[gi]*)$/.test(command.text);
  return isHarmless ? [] : [...inlineCode(command), ...unresolved("runs an editor command")];
}

function vimUses(line: CommandLine): Use[] {
  const commands = [...line.values("-c"), ...line.operands.flatMap((word) => afterPrefix(word, "+") ?? [])];
  const isScripted = line.program === "ex" || line.has("-e -E");
  const { stdin } = line.context;
  const fed = isScripted && line.context.piped ? stdin.text.split("\n").map((text) => derived(stdin, text)) : [];
  const files = line.operands.filter((word) => word.text[0] !== "+");
  const use = line.program === "view" || line.has("-R") ? reads : edits;
  return [...[...commands, ...fed].flatMap(vimCommand), ...files.flatMap((path) => use(path))];
}

/** ed reads its commands from the standard input, where `!` starts a shell command. */
function edUses({ context: { stdin } }: CommandLine): Use[] {
  const commands = stdin.text.split("\n").flatMap((text) => {
    const command = derived(stdin, text);
    const shell = afterPrefix(command, /^[\d,.$]*([rwe] +)?!/);
    return shell ? runsScript(shell, { via: "ed" }) : edits(afterPrefix(command, /^[\d,.$]*[rwWeEf]q? +/));
  });
  return stdin.known ? commands : [...commands, ...unresolved("runs editor commands")];
}

/** `node --run` runs no `pre` or `post` script. */
function packageScript(line: CommandLine): Use[] {
  if (!line.has("--run")) return [];
  const {
    nearestManifests,
    runsPackageScript,
  }: typeof import("../tasks/package-scripts") = require("../tasks/package-scripts");
  return runsPackageScript(line, nearestManifests(line), [...line.values("--run"), ...line.operands], false);
}

const SCRIPT_AND_ARGUMENTS = {
  stopsAt: 1,
  operands: ["read", "guess..."],
  writesWorkingFolder: true,
  equivalents: scriptSpellings,
  runsScriptUnless: "",
} as const;

export const INTERPRETER_ROWS: readonly ProgramRow[] = [
  {
    names: ["python", "pypy", "py", "ipython"],
    options: {
      flag: "-u, -B, -E, -I, -O, -S, -s, -q, -i, -b, -V --version, -h --help",
      text: "-m, -W, -X",
      code: "-c",
    },
    ...SCRIPT_AND_ARGUMENTS,
    runsScriptUnless: "-c -m",
    lastOptions: "-c -m",
    operandsWith: { "-c": ["guess..."], "-m": ["text..."] },
    uses: (line) => (line.has("-m") ? pythonModuleUses(line) : [...codeFromStdin("-c")(line), ...toolScriptUses(line)]),
    class: (line) => (line.has("-m") ? classOfPythonModule(line) : classOfScript(line)),
    inlineCode: pythonCodeUses,
    help: "-V -h",
    classExamples: {
      "python3 -m pytest": "build",
      "python3 -m mine": "execute",
      "python3 -V": "inspect",
      "python3 a -V": "execute",
    },
    examples: {
      "python3 -u a --out b": ["read a", "guess --out", "guess b"],
      "python3.12 -c 'print(1)' a": [],
      "python3 -m pip install -r a": ["run pip install -r a"],
      "python3 -": ["code …"],
      "python3 -V": [],
    },
  },
  {
    names: ["node", "nodejs", "tsx", "ts-node", "vite-node"],
    syntax: "exact",
    options: {
      flag: "-v --version, -h --help, -c --check, -p --print, --test, --watch, --inspect, --enable-source-maps, --experimental-strip-types",
      text: "--input-type, -C --conditions, --test-name-pattern, --max-old-space-size, --run",
      code: "-e --eval",
      target: "-r --require, --import, --loader --experimental-loader, --test-reporter",
      use: "--env-file, --env-file-if-exists",
      read: "--tsconfig, -P --project",
      write: `--test-reporter-destination, --redirect-warnings, --tls-keylog, --cpu-prof-dir, --cpu-prof-name, --heap-prof-dir,
        --heap-prof-name, --diagnostic-dir, --report-filename, --report-directory, --trace-event-file-pattern`,
    },
    ...SCRIPT_AND_ARGUMENTS,
    runsScriptUnless: "-e -p -c --run",
    operandsWith: { "-e --test --run": ["guess..."], "-p": ["code", "guess..."] },
    uses: (line) => [...codeFromStdin("-e -p --test --run")(line), ...toolScriptUses(line), ...packageScript(line)],
    class: (line) => {
      if (line.has("-e -p")) return "execute";
      // A module may be given as its own code.
      if (
        line.values("-r --import --loader --test-reporter").some(({ text, known }) => !known || /^\s*data:/i.test(text))
      )
        return "execute";
      if (line.has("--run")) return "build";
      return line.has("--test") || (line.has("-c") && line.hasOnly("-c")) ? "build" : classOfScript(line);
    },
    inlineCode: javaScriptCodeUses,
    help: "-v -h",
    classExamples: {
      "node --test": "build",
      "node --test --import data:text/javascript,1": "execute",
      "node --test -e 1": "execute",
      "node -c -r ./b a": "execute",
      "node -v": "inspect",
      "node node_modules/typescript/bin/tsc": "build",
      "node ./node_modules/vitest/vitest.mjs run": "build",
      "node node_modules/prisma/build/index.js migrate reset": "destroy build",
      "node node_modules/other/bin/vitest.js": "execute",
    },
    examples: {
      "node --env-file=b a": ["use b", "read a"],
      "node -pe x": ["code x"],
      "node -r dotenv a": ["read a"],
    },
  },
  {
    names: ["perl"],
    options: {
      flag: "-n, -p, -a, -l, -w, -W, -s, -c, -T, -0, -7, -v --version",
      "text?": "-i, -F, -M, -m, -C, -V, -x, -d",
      code: "-e -E",
      read: "-I",
    },
    stopsAt: 1,
    operands: ["text..."],
    writesWorkingFolder: true,
    uses: (line) => [
      ...lineLoopUses(line),
      ...line.values("-M -m").flatMap((module) => (/[;(]/.test(module.text) ? inlineCode(module) : [])),
    ],
    runsScriptUnless: "-e",
    inlineCode: perlSubstitutionUses,
    class: "execute",
    classExamples: {
      "perl -pi -e 's/(a)$/$1b/g; s|c|d|' a": "edit",
      "perl -0pi -e s/x/y/s a": "edit",
      "perl -pe s/x/y/ a": "inspect",
      "perl -pe s/x/y/ 'id|'": "execute",
      "perl -pi -e s/x/y/e a": "execute",
      "perl -pi -e 's/x/@{[unlink]}/' a": "execute",
      "perl -pi -e 's/x/$1[unlink]/' a": "execute",
      "perl -pi -e 's/(?{unlink})//' a": "execute",
      "perl -pi -e 's/x/y/; unlink' a": "execute",
    },
    examples: {
      "perl -0777 -pi -e s/x/y/ a": ["read a", "write a"],
      "perl -lne print a": ["code print", "read a"],
    },
  },
  {
    names: ["ruby"],
    options: {
      flag: "-n, -p, -a, -l, -w, -c, -v --version",
      "text?": "-i, -F, -W",
      code: "-e",
      target: "-r, -I",
      folder: "-C",
    },
    stopsAt: 1,
    operands: ["text..."],
    writesWorkingFolder: true,
    uses: (line) => [...lineLoopUses(line), ...toolScriptUses(line)],
    equivalents: scriptSpellings,
    runsScriptUnless: "-e -c",
    help: "-v",
    class: (line) => (line.has("-c") && line.hasOnly("-c -w") ? "build" : classOfScript(line)),
    examples: { "ruby -rjson -e 'p 1' a": ["code p 1", "guess a"], "ruby a": ["read a"] },
  },
  {
    names: ["php"],
    options: { flag: "-l, -i --info, -v --version", text: "-d, -S", code: "-r, -R, -B, -E", read: "-f, -c, -t" },
    ...SCRIPT_AND_ARGUMENTS,
    runsScriptUnless: "-r -f -l",
    operandsWith: { "-r -f": ["guess..."] },
    uses: (line) =>
      line.has("-i") ? showsEnvironment() : [...codeFromStdin("-r -f -S")(line), ...toolScriptUses(line)],
    help: "-v",
    class: (line) => (line.has("-l -S") && line.hasOnly("-l -S -t") ? "build" : classOfScript(line)),
    classExamples: { "php -l a": "build", "php composer.phar install": "install build" },
    examples: { "php -r 'echo 1;'": ["code echo 1;"], "php -l a": ["read a"], "php -i": ["show $…"] },
  },
  {
    names: ["lua", "luajit", "rscript", "julia", "elixir", "groovy", "tclsh"],
    options: { flag: "-v --version", text: "-l", code: "-e --eval" },
    ...SCRIPT_AND_ARGUMENTS,
    uses: codeFromStdin("-e"),
    class: "execute",
    examples: { "lua -e 'print(1)'": ["code print(1)"], "Rscript a": ["read a"] },
  },
  {
    names: ["expect"],
    options: { code: "-c", read: "-f" },
    ...SCRIPT_AND_ARGUMENTS,
    uses: (line) => [
      ...codeFromStdin("-c -f")(line),
      ...(line.has("-c") ? unresolved("spawns commands from Tcl") : []),
    ],
    class: "execute",
    examples: { "expect -c 'spawn ls'": ["code spawn ls", "unresolved"] },
  },
  {
    names: ["java"],
    syntax: "words",
    options: { text: "-cp -classpath --class-path, -p --module-path, -m --module", read: "-jar" },
    stopsAt: 1,
    lastOptions: "-jar",
    writesWorkingFolder: true,
    help: "-version -help",
    class: "execute",
    examples: { "java -Xmx1g -jar a b": ["read a", "guess b"] },
  },
  {
    names: ["vim", "vi", "nvim", "view", "ex", "vimdiff"],
    options: {
      flag: "-e, -E, -s, -R, -n, -N, --headless, --clean",
      text: "-c --cmd, -t, -T",
      read: "-u, -S, -i",
      write: "-w, -W",
    },
    operands: ["text..."],
    uses: vimUses,
    class: "edit",
    examples: {
      "vim -es -c '%s/x/y/g' -c wq a": ["read a", "write a"],
      "vim -c 'so b'": ["code so b", "unresolved"],
      "vim '+!date' +q": ["shell date"],
    },
  },
  {
    names: ["ed"],
    options: { flag: "-s --quiet", text: "-p --prompt" },
    operands: ["edit"],
    uses: edUses,
    class: "edit",
    examples: { "ed -s a": ["read a", "write a", "unresolved"] },
  },
  {
    names: ["emacs", "emacsclient"],
    syntax: "words",
    options: { opaque: "--eval -e, --execute", read: "-l --load, --script", text: "-f --funcall" },
    operands: ["edit..."],
    class: "execute",
    examples: { "emacs --batch --eval '(princ 1)'": ["unresolved"] },
  },
  {
    names: ["nano", "pico", "micro", "hx"],
    operands: ["edit..."],
    class: "edit",
    examples: { "nano a": ["read a", "write a"] },
  },
  {
    names: ["bc"],
    options: { text: "-e --expression" },
    operands: ["read..."],
    class: "inspect",
    examples: { "bc -l a": ["read a"] },
  },
  {
    names: ["dc"],
    options: { text: "-e --expression", read: "-f --file" },
    operands: ["read..."],
    uses: (line) =>
      [...line.values("-e"), line.context.stdin].flatMap((code) => runsScript(afterPrefix(code, /^[^!]*!(?![<>=])/))),
    class: "inspect",
    examples: { "dc -e '!date'": ["shell date"] },
  },
];
