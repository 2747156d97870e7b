import type { ScriptUse, Use } from "../../model/use";
import { ANY } from "../../model/value";
import type { CommandLine } from "../command-line";
import { ALL_TEXT, type Classes, type ProgramRow } from "../row";
import { classOfScriptFile } from "../script-files";
import { hasUnknownText, isStdin, reads, unresolved } from "../uses";

const LETTER_OPTIONS: Readonly<Record<string, string>> = {
  a: "allexport",
  e: "errexit",
  f: "noglob",
  k: "keyword",
  n: "noexec",
  u: "nounset",
  x: "xtrace",
  P: "physical",
};

interface Invocation {
  readonly letters: Set<string>;
  /** The dialect that reads the code, and the options that it starts with. */
  readonly start: Pick<ScriptUse, "shell" | "options">;
  /** It only checks the code's syntax. */
  readonly onlyChecks: boolean;
  readonly uses: Use[];
  /** Where the operands start in the argv. */
  readonly operandsAt: number;
}

/** Shells have `+o`, and take the value of `-o` from the next word even inside a bundle, so the scanner cannot serve. */
function bashInvocation({ argv, program }: CommandLine): Invocation {
  const letters = new Set<string>();
  const options = new Set<string>();
  const uses: Use[] = [];
  let at = 1;
  for (let word = argv[at]; word && /^[-+]/.test(word.text); word = argv[at]) {
    const { text } = word;
    at++;
    if (text === "-" || text === "--") break;
    if (hasUnknownText(word)) uses.push(...unresolved("is given computed options"));
    if (text === "--rcfile" || text === "--init-file") {
      const path = argv[at++];
      if (path) uses.push({ kind: "scriptFile", path, args: [] });
    }
    if (text === "--version" || text === "--help") letters.add("?");
    for (const letter of text.startsWith("--") ? "" : text.slice(1)) {
      const option = letter === "o" || letter === "O" ? argv[at++]?.text : LETTER_OPTIONS[letter];
      letters.add(letter);
      if (option && text[0] === "-") options.add(option);
      else if (option) options.delete(option);
    }
  }
  const start = { options: program.endsWith("bash") ? [...options] : [...options, "posix"] };
  // An interactive shell ignores -n.
  return { letters, start, onlyChecks: options.has("noexec") && !letters.has("i"), uses, operandsAt: at };
}

/** Zsh has its own letters, and many spellings of each name. The options are passed on as written to its dialect. */
function zshInvocation({ argv }: CommandLine): Invocation {
  const letters = new Set<string>();
  const written: string[] = [];
  const uses: Use[] = [];
  let at = 1;
  for (let word = argv[at]; word && /^[-+]/.test(word.text) && !letters.has("b"); word = argv[at]) {
    const { text } = word;
    at++;
    if (/^[-+]-?$/.test(text)) break;
    if (hasUnknownText(word)) uses.push(...unresolved("is given computed options"));
    if (text === "--version" || text === "--help") letters.add("?");
    if (text === "--emulate") at++;
    const [bundle = "", attached] = text[1] === "-" ? ["", text.slice(2)] : text.slice(1).split(/o(.*)/s);
    const name = attached === "" ? argv[at++]?.text : attached;
    for (const letter of bundle) letters.add(letter);
    for (const option of [...bundle.replace(/[bcs]/g, ""), ...(name ? [name] : [])])
      written.push(text.charAt(0) + option);
  }
  // An interactive zsh reads the code after `-c` like any other. On its input it has history expansion and no comments.
  const options = letters.has("c") ? written.filter((option) => option !== "-i") : written;
  return { letters, start: { shell: "zsh", options }, onlyChecks: written.join() === "-n", uses, operandsAt: at };
}

function shellUses(line: CommandLine): Use[] {
  const { letters, start, onlyChecks, uses, operandsAt } = (line.program === "zsh" ? zshInvocation : bashInvocation)(
    line,
  );
  const operands = line.argv.slice(operandsAt);
  const [first, ...rest] = operands;
  if (letters.has("?")) return uses;
  if (onlyChecks) return [...uses, ...(letters.has("c") ? [] : reads(first))];
  if (letters.has("c")) {
    return first ? [...uses, { kind: "script", code: first, args: rest, via: `${line.program} -c`, ...start }] : uses;
  }
  if (first && !letters.has("s") && !isStdin(first)) {
    const mayBeOption = first.text[0] === ANY ? unresolved("runs a computed script") : [];
    return [...uses, { kind: "scriptFile", path: first, args: rest, ...start }, ...mayBeOption];
  }
  const args = letters.has("s") ? [...line.argv.slice(0, 1), ...operands] : operands;
  const { stdin, stdinFile } = line.context;
  if (stdinFile) return [...uses, { kind: "scriptFile", path: stdinFile, args: args.slice(1), ...start }];
  return [...uses, { kind: "script", code: stdin, args, ...start }];
}

/** The class of a shell that is given files. One that is given code is a wrapper, and has none. */
function classOfShell(line: CommandLine): Classes {
  const files = shellUses(line).flatMap((use) =>
    use.kind === "scriptFile" ? classOfScriptFile(use.path, line.context) : [],
  );
  return files.length > 0 ? files : "inspect";
}

export const SHELL_ROWS: readonly ProgramRow[] = [
  {
    names: ["sh", "bash", "dash", "zsh", "ksh", "mksh", "ash", "rbash", "posh", "yash"],
    role: "wrapper",
    options: { text: "-o, -O, --rcfile --init-file" },
    stopsAt: 1,
    ...ALL_TEXT,
    writesWorkingFolder: true,
    uses: shellUses,
    class: classOfShell,
    classExamples: { "bash a": "execute", "bash -n a": "inspect" },
    examples: {
      "bash -lc 'ls src'": ["shell ls src"],
      "bash -euo pipefail -c ls name a": ["shell ls"],
      "bash -c -x ls": ["shell ls"],
      "sh +e a one": ["source a"],
      "sh -s one": ["shell …"],
      "bash -n a": ["read a"],
      "bash --version": [],
      "zsh -oshwordsplit --emulate sh -c ls": ["shell ls"],
      "zsh -n a": ["read a"],
    },
  },
  {
    names: ["fish", "csh", "tcsh", "nu", "xonsh", "elvish", "wsl"],
    options: { code: "-c --command" },
    writesWorkingFolder: true,
    uses: (line) => (line.argv.length === 2 && line.has("--version") ? [] : unresolved("runs another shell language")),
    examples: { "fish -c ls": ["code ls", "unresolved"], "fish --version": [] },
  },
];
