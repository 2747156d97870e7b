import { parse, quote } from "shell-quote";

/** What `pdp install` passes on to the hook or the plugin. */
export interface HookOptions {
  readonly grant?: boolean;
  readonly observe?: boolean;
  readonly onAsk?: string;
  readonly policy?: readonly string[];
  readonly shell?: readonly string[];
}

export const hookArguments = ({ grant, observe, onAsk, policy = [], shell = [] }: HookOptions): string[] => [
  "hook",
  ...(grant ? ["--grant"] : []),
  ...(observe ? ["--observe"] : []),
  ...(onAsk ? ["--on-ask", onAsk] : []),
  ...policy.flatMap((file) => ["--policy", file]),
  ...shell.flatMap((name) => ["--shell", name]),
];

export const forShell = (argv: readonly string[]): string => quote(argv);

/** PowerShell takes typographic quotes for quotes too. */
const powerShellString = (word: string): string => `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;

/** PowerShell reports any failure as 1 unless it is told to pass the program's own exit code on. */
const PASS_EXIT_CODE = "; exit $LASTEXITCODE";

export const forPowerShell = (argv: readonly string[]): string =>
  `& ${argv.map(powerShellString).join(" ")}${PASS_EXIT_CODE}`;

/**
 * A PowerShell line that runs whether or not the host puts the call operator `&` before it. A quoted program needs
 * that operator, so this one is written bare, with a backtick before each special character.
 */
export const forPowerShellWithoutOperator = ([program = "", ...words]: readonly string[]): string =>
  [program.replace(/[^\w./:-]/gu, "`$&"), ...words.map(powerShellString)].join(" ") + PASS_EXIT_CODE;

export const isPowerShellLine = (line: string): boolean => line.endsWith(PASS_EXIT_CODE);

/** Turns a crash into the one exit code that blocks. */
export const OR_BLOCK = " || exit 2";

/** The program in a shared entry, which each machine finds on its own PATH. */
export const ON_PATH = "pdp";

export const NOT_INSTALLED =
  "This project guards agents with pdp, which is not on the PATH, so every call is blocked. Ask the user to install pdp.";

// It is a line for `sh -c`, because some hosts run hooks in the user's own shell, which may be fish.
const OR_REPORT = ` || sh -c 'command -v pdp >/dev/null || echo "${NOT_INSTALLED}" >&2; exit 2'`;
const OR_PASS = " || echo '{}'";
// PowerShell goes on after a program that it cannot find, and would exit with 0.
const POWERSHELL_REPORT = `; if ($null -eq $LASTEXITCODE) { [Console]::Error.WriteLine('${NOT_INSTALLED}'); exit 2 }`;

/** A line that runs the `pdp` on PATH, completed so that a missing pdp blocks with a clear message, or else passes. */
export function withPathCheck(line: string, blocks: boolean): string {
  if (!isPowerShellLine(line)) return line.replace(OR_BLOCK, "") + (blocks ? OR_REPORT : OR_PASS);
  return blocks ? line.slice(0, -PASS_EXIT_CODE.length) + POWERSHELL_REPORT + PASS_EXIT_CODE : line;
}

export const withoutPathCheck = (line: string): string =>
  [OR_REPORT, OR_PASS, POWERSHELL_REPORT].reduce((rest, check) => rest.replace(check, ""), line);

export interface HookCommand {
  /** The words before `hook`. */
  readonly program: readonly string[];
  readonly arguments: readonly string[];
}

/** The resident hook is `bash -p pdp-client.sh NODE hook`. */
export const CLIENT_FLAG = "-p";
export const CLIENT_SCRIPT = "pdp-client.sh";

export const isResident = ({ program }: Pick<HookCommand, "program">): boolean =>
  program.length === 4 && program[1] === CLIENT_FLAG && program[2]?.endsWith(`/${CLIENT_SCRIPT}`) === true;

const PDP = /(?:^|[/\\])pdp(?:\.js|\.cmd)?$/;
const RUNNER = /(?:^|[/\\])(?:node[\w.-]*|bun|npx)$/;
const POWERSHELL_COMMAND = /^(?:& |((?:[\w./:-]|`.)+) )('(?:[^']|'')*'(?: '(?:[^']|'')*')*)$/su;

function powerShellWords(line: string): string[] {
  const [, bare, quoted = ""] = POWERSHELL_COMMAND.exec(line.slice(0, -PASS_EXIT_CODE.length)) ?? [];
  const words = [...quoted.matchAll(/'((?:[^']|'')*)'/g)].map(([, word = ""]) =>
    word.replace(/(['\u2018-\u201b])\1/g, "$1"),
  );
  return bare === undefined ? words : [bare.replace(/`(.)/gsu, "$1"), ...words];
}

const wordsOf = (line: string): unknown[] =>
  isPowerShellLine(line) ? powerShellWords(line) : parse(line.replace(/ \|\| exit 2$/, ""), (name) => `$${name}`);

/** Undefined unless the words run `pdp hook`. */
export function readHookWords(words: readonly unknown[]): HookCommand | undefined {
  if (!words.every((word) => typeof word === "string")) return undefined;
  const hook = words.indexOf("hook");
  const program = words.slice(0, Math.max(hook, 0));
  const [first = "", second = ""] = program;
  const isPdp = program.length === 2 ? RUNNER.test(first) && PDP.test(second) : program.length === 1 && PDP.test(first);
  return isPdp || isResident({ program }) ? { program, arguments: words.slice(hook) } : undefined;
}

/** Undefined unless the line runs `pdp hook` and nothing else: a longer line is the user's own. */
export function readHookCommand(line: string): HookCommand | undefined {
  try {
    return readHookWords(wordsOf(withoutPathCheck(line)));
  } catch {
    return undefined;
  }
}
