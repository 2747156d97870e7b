import type { ScriptUse, Use } from "../../model/use";
import { ANY } from "../../model/value";
import type { CommandLine } from "../command-line";
import { ALL_TEXT, type ProgramRow } from "../row";
import { isOpen, isStdin, reads, unresolved } from "../uses";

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
  readonly options: Set<string>;
  /** Each option as written, with its `-` or `+`. Zsh has other letters and spellings, which its dialect reads. */
  readonly written: string[];
  readonly uses: Use[];
  /** Where the operands start in the argv. */
  readonly operandsAt: number;
}

/** Shells have `+o`, and take the value of `-o` from the next word even inside a bundle, so the scanner cannot serve. */
function invocationOf({ argv }: CommandLine): Invocation {
  const letters = new Set<string>();
  const options = new Set<string>();
  const written: string[] = [];
  const uses: Use[] = [];
  let at = 1;
  for (let word = argv[at]; word && /^[-+]/.test(word.text); word = argv[at]) {
    const { text } = word;
    at++;
    if (text === "-" || text === "--") break;
    if (isOpen(word)) uses.push(...unresolved("is given computed options"));
    if (text === "--rcfile" || text === "--init-file") {
      const path = argv[at++];
      if (path) uses.push({ kind: "scriptFile", path, args: [] });
    }
    if (text === "--version" || text === "--help") letters.add("?");
    if (text.startsWith("--")) written.push(text.slice(1));
    for (const letter of text.startsWith("--") ? "" : text.slice(1)) {
      const name = letter === "o" || letter === "O" ? argv[at++]?.text : undefined;
      const option = name ?? LETTER_OPTIONS[letter];
      letters.add(letter);
      if (!"cs".includes(letter)) written.push(text.charAt(0) + (name ?? letter));
      if (option && text[0] === "-") options.add(option);
      else if (option) options.delete(option);
    }
  }
  return { letters, options, written, uses, operandsAt: at };
}

/** Which dialect reads the code, and the options that it starts with. */
function startOf(program: string, { letters, options, written }: Invocation): Pick<ScriptUse, "shell" | "options"> {
  if (program !== "zsh") return { options: program.endsWith("bash") ? [...options] : [...options, "posix"] };
  // An interactive zsh reads the code after `-c` like any other. On its input it has history expansion and no comments.
  return { shell: "zsh", options: letters.has("c") ? written.filter((option) => option !== "-i") : written };
}

function shellUses(line: CommandLine): Use[] {
  const invocation = invocationOf(line);
  const { letters, options, uses, operandsAt } = invocation;
  const operands = line.argv.slice(operandsAt);
  const [first, ...rest] = operands;
  const how = startOf(line.program, invocation);
  if (letters.has("?")) return uses;
  // An interactive shell ignores -n, and zsh has many ways to spell the option that undoes it.
  const onlyChecks = how.shell === "zsh" ? invocation.written.join() === "-n" : !letters.has("i");
  if (options.has("noexec") && onlyChecks) return [...uses, ...(letters.has("c") ? [] : reads(first))];
  if (letters.has("c")) {
    return first ? [...uses, { kind: "script", code: first, args: rest, via: `${line.program} -c`, ...how }] : uses;
  }
  if (first && !letters.has("s") && !isStdin(first)) {
    const mayBeOption = first.text[0] === ANY ? unresolved("runs a computed script") : [];
    return [...uses, { kind: "scriptFile", path: first, args: rest, ...how }, ...mayBeOption];
  }
  const args = letters.has("s") ? [...line.argv.slice(0, 1), ...operands] : operands;
  return [...uses, { kind: "script", code: line.context.stdin, args, ...how }];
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
    examples: {
      "bash -lc 'ls src'": ["shell ls src"],
      "bash -euo pipefail -c ls name a": ["shell ls"],
      "bash -c -x ls": ["shell ls"],
      "sh +e a one": ["source a"],
      "sh -s one": ["shell …"],
      "bash -n a": ["read a"],
      "bash --version": [],
    },
  },
  {
    names: ["fish", "csh", "tcsh", "nu", "xonsh", "elvish", "pwsh", "powershell", "cmd", "wsl"],
    options: { code: "-c --command -Command" },
    writesWorkingFolder: true,
    uses: (line) => (line.argv.length === 2 && line.has("--version") ? [] : unresolved("runs another shell language")),
    examples: { "fish -c ls": ["code ls", "unresolved"], "pwsh --version": [] },
  },
];
