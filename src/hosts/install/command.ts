import { parse, quote } from "shell-quote";

/** What `pdp install` passes on to the hook or the plugin. */
export interface HookOptions {
  readonly grant?: boolean;
  readonly observe?: boolean;
  readonly onAsk?: string;
  readonly policy?: readonly string[];
}

export const hookArguments = ({ grant, observe, onAsk, policy = [] }: HookOptions): string[] => [
  "hook",
  ...(grant ? ["--grant"] : []),
  ...(observe ? ["--observe"] : []),
  ...(onAsk ? ["--on-ask", onAsk] : []),
  ...policy.flatMap((file) => ["--policy", file]),
];

export const forShell = (argv: readonly string[]): string => quote(argv);

/** PowerShell takes typographic quotes for quotes too, and reports any failure as 1 unless told otherwise. */
export const forPowerShell = (argv: readonly string[]): string =>
  `& ${argv.map((word) => `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`).join(" ")}; exit $LASTEXITCODE`;

/** Turns a crash into the one exit code that blocks. */
export const OR_BLOCK = " || exit 2";

export interface HookCommand {
  /** The words before `hook`. */
  readonly program: readonly string[];
  readonly arguments: readonly string[];
}

const PDP = /(?:^|[/\\])pdp(?:\.js|\.cmd)?$/;
const RUNNER = /(?:^|[/\\])(?:node[\w.-]*|bun|npx)$/;
const POWERSHELL = /^& (.*); exit \$LASTEXITCODE$/s;

function wordsOf(command: string): unknown[] {
  const powerShell = POWERSHELL.exec(command)?.[1];
  if (powerShell === undefined) return parse(command.replace(/ \|\| exit 2$/, ""), (name) => `$${name}`);
  return [...powerShell.matchAll(/'((?:[^']|'')*)'/g)].map((word) => word[1]?.replaceAll("''", "'"));
}

/** Undefined unless the line runs `pdp hook` and nothing else: a longer line is the user's own. */
export function readHookCommand(command: string): HookCommand | undefined {
  let words: unknown[];
  try {
    words = wordsOf(command);
  } catch {
    return undefined;
  }
  if (!words.every((word) => typeof word === "string")) return undefined;
  const hook = words.indexOf("hook");
  const program = words.slice(0, Math.max(hook, 0));
  const [first = "", second = ""] = program;
  const isPdp = program.length === 2 ? RUNNER.test(first) && PDP.test(second) : program.length === 1 && PDP.test(first);
  return isPdp ? { program, arguments: words.slice(hook) } : undefined;
}
