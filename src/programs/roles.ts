import type { Use } from "../model/use";
import { derived, UNKNOWN, type Value } from "../model/value";
import type { Walk } from "../model/walk";
import type { CommandLine } from "./command-line";
import { runsTool } from "./grammars/launchers";
import {
  afterPrefix,
  contacts,
  credential,
  edits,
  guesses,
  hasUnknownText,
  inlineCode,
  isStdin,
  isUrl,
  joinWords,
  lists,
  localUrl,
  reads,
  removes,
  runs,
  runsScript,
  splitAssignments,
  unresolved,
  usesFile,
  writes,
} from "./uses";

/** `walk` is given for operands, and `via` names the option that has the value. */
type RoleReader = (word: Value, context: { line: CommandLine; walk?: Walk; via?: string }) => readonly Use[];

/** What one argument can be. */
export const ROLES = {
  text: () => [],
  read: (word, { walk }) => reads(word, walk),
  write: (word, { walk }) => writes(word, walk),
  edit: (word, { walk }) => edits(word, walk),
  remove: (word, { walk }) => removes(word, walk),
  /** Only its name, size and dates are shown. */
  stat: (word) => lists(word),
  /** A key or settings that the program uses without showing them. */
  use: (word) => usesFile(word),
  /** A password, a token or a header, which the program does not show. */
  credential: (word) => credential(word),
  /** A URL or a host that is read from. */
  host: (word) => contacts(word),
  /** A URL or a host that is sent data or changes. */
  writeHost: (word) => contacts(word, "write"),
  /** Read, with all that is below it. */
  tree: (word) => reads(word, {}),
  guess: (word) => guesses(word),
  /** A folder to change to. */
  folder: (word) => (word.text === "" ? [] : [{ kind: "folder", path: word }]),
  /** A file that lists the files to read. */
  list: (word, { line, walk }) => [...reads(word), ...listedIn(word, line).flatMap((name) => reads(name, walk))],
  /** A file of further options, which may name any file. */
  settings: (word) => [...reads(word), ...unresolved("takes options from a file", "read")],
  /** Text, or `@file`. */
  data: (word) => reads(afterPrefix(word, "@")),
  /** Text, or `name=@file`. */
  field: (word) => reads(afterPrefix(word, /^[^=]*=@/)),
  /** A URL, which is a file only with `file:`. */
  url: (word) => localUrl(word),
  /** A file to read, or a URL to fetch. A bucket's name is no host. */
  source(word, { walk }) {
    if (!isUrl(word)) return reads(word, walk);
    return /^(?:file|gs|s3):/i.test(word.text) ? localUrl(word) : contacts(word);
  },
  /** A package, pattern or target: a file only when written as a path. */
  target: (word) => (/^(\.\.?(\/|$)|\/(?!\/))/.test(word.text) ? reads(withoutEllipsis(word)) : localUrl(word)),
  /** Shell code. */
  script: (word, { via }) => runsScript(word, { via, stdin: UNKNOWN }),
  /** A program that is run with arguments of the caller's choosing. */
  program: (word, { via }) => (word.text === "" ? [] : runs([word, UNKNOWN], { via, stdin: UNKNOWN })),
  /** Code in another language. */
  code: (word) => inlineCode(word),
  /** Something that runs, in a form pdp does not read. */
  opaque: (_word, { via }) => unresolved(`runs code that pdp cannot read${via ? `, through ${via}` : ""}`),
} satisfies Record<string, RoleReader>;

/** What all remaining operands together can be. */
export const REST_ROLES = {
  command: (words) => runs(words),
  /** A command after `NAME=value` words. */
  assignmentsAndCommand: (words) => {
    const { argv, environment } = splitAssignments(words);
    return runs(argv, { environment });
  },
  /** A tool that the program finds or fetches, so that the rule for the program covers it. */
  tool: (words) => runsTool(words),
  remoteCommand: (words) => runs(words, { remote: true }),
  joinedScript: (words) => [...runsScript(joinWords(words)), ...(quotesShellCode(words) ? runs(words) : [])],
} satisfies Record<string, (words: readonly Value[]) => readonly Use[]>;

/** Joining the words of `sh -c 'a b'` loses the quotes, which its author seldom expects. So it is judged both ways. */
export const quotesShellCode = ([shell, option, code]: readonly Value[]): boolean =>
  /(?:^|\/)(?:ba|da|k|z)?sh$/.test(shell?.text ?? "") &&
  /^-\w*c$/.test(option?.text ?? "") &&
  /\s/.test(code?.text ?? "");

export type Role = keyof typeof ROLES;
export type RestRole = keyof typeof REST_ROLES;

/** The names in a list file, which are known only when it is the standard input. */
export function listedIn(list: Value, line: CommandLine): Value[] {
  const { stdin } = line.context;
  if (!isStdin(list) || hasUnknownText(stdin)) return [derived(list, UNKNOWN.text)];
  return stdin.text.split(/[\n\0]/).flatMap((name) => (name ? derived(list, name) : []));
}

/** Given no script, or the script `-`, an interpreter runs its standard input. */
export const readsCodeFromStdin = ({ operands: [script], context }: CommandLine): boolean =>
  script ? isStdin(script) : context.piped;

/** The code on an interpreter's standard input. `unless` lists the options that give it other work. */
export const codeFromStdin =
  (unless: string) =>
  (line: CommandLine): Use[] =>
    readsCodeFromStdin(line) && !line.has(`${unless} --version --help`) ? inlineCode(line.context.stdin) : [];

/** With no command, a shell starts and runs its standard input. */
export const orShell = (line: CommandLine, uses: Use[]): Use[] =>
  uses.length > 0 ? uses : runsScript(line.context.stdin);

/** Go's `./cmd/...` is the folder `./cmd`. */
const withoutEllipsis = (word: Value): Value =>
  word.text.endsWith("/...") ? derived(word, word.text.slice(0, -4)) : word;
