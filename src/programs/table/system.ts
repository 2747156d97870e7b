import { DIGITS, type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { printsDigits } from "../output";
import { ALL_TEXT, each, type ProgramRow } from "../row";
import { lists, showsEnvironment, showsVariable } from "../uses";

function formattedDate(line: CommandLine): Value | undefined {
  const format = line.operands.find((word) => word.text[0] === "+");
  if (!format?.known || line.has("-f")) return undefined;
  const text = format.text
    .slice(1)
    .replaceAll("%F", "%Y-%m-%d")
    .replaceAll("%T", "%H:%M:%S")
    .replace(/(%-?\d*[CdGgHIjmMNsSuUVwWyY])+/g, DIGITS);
  return text.includes("%") ? undefined : value(`${text}\n`);
}

const FILE_TEST = /^-([a-hkprsuwxGLNOS]|nt|ot|ef)$/;

export const SYSTEM_ROWS: readonly ProgramRow[] = [
  {
    names: [
      "echo",
      "printf",
      "true",
      "false",
      "yes",
      "expr",
      "sleep",
      "pwd",
      "factor",
      "numfmt",
      "cal",
      "clear",
      "tput",
    ],
    syntax: "words",
    ...ALL_TEXT,
    class: "inspect",
    examples: { "echo a /etc/passwd $X": [], "sleep 0": [] },
  },
  {
    names: ["test", "["],
    syntax: "words",
    ...ALL_TEXT,
    uses: ({ argv }) =>
      argv.flatMap((word, at) => {
        const operator = argv[at - 1]?.text ?? "";
        const isCompared = /^-(nt|ot|ef)$/.test(argv[at + 1]?.text ?? "");
        return word.known && (isCompared || (FILE_TEST.test(operator) && operator !== "-a")) ? lists(word) : [];
      }),
    class: "inspect",
    examples: { "test -f a": ["list a"], "test a = b": [] },
  },
  {
    names: ["date"],
    options: {
      flag: "-u --utc, -j",
      text: "-d --date, -s --set, -v",
      stat: "-r --reference",
      "text?": "-I --iso-8601",
      read: "-f --file",
    },
    ...ALL_TEXT,
    prints: formattedDate,
    class: (line) =>
      line.has("-s") || (!line.has("-j") && line.operands.some(({ text }) => /^\d/.test(text))) ? "system" : "inspect",
    classExamples: { "date +%F": "inspect", "date -s now": "system", "date 01020304": "system" },
    examples: { "date -d now +%Y/%m": [], "date -f a": ["read a"] },
  },
  {
    names: ["seq"],
    options: { flag: "-w --equal-width", text: "-f --format, -s --separator" },
    ...ALL_TEXT,
    prints: (line) => (line.hasOnly("-w") ? printsDigits() : undefined),
    class: "inspect",
    examples: { "seq -s / 3": [] },
  },
  { names: ["nproc", "pidof"], ...ALL_TEXT, prints: printsDigits, class: "inspect", examples: { nproc: [] } },
  {
    names: ["id"],
    options: { flag: "-u --user, -g --group" },
    ...ALL_TEXT,
    prints: (line) => (line.has("-u -g") && line.hasOnly("-u -g") ? printsDigits() : undefined),
    class: "inspect",
    examples: { "id -u": [] },
  },
  {
    names: ["pgrep"],
    options: { flag: "-f --full, -x --exact, -n, -o, -c", text: "-u, -P", read: "-F --pidfile" },
    ...ALL_TEXT,
    prints: (line) => (line.hasOnly("-f -x -n -o -c -u -P") ? printsDigits() : undefined),
    class: "inspect",
    examples: { "pgrep -f src/a": [] },
  },
  {
    names: ["uuidgen"],
    ...ALL_TEXT,
    prints: () => value(`${Array(5).fill(DIGITS).join("-")}\n`),
    class: "inspect",
    examples: { uuidgen: [] },
  },
  {
    names: ["hostname"],
    options: { read: "-F --file" },
    ...ALL_TEXT,
    class: (line) => (line.operands.length > 0 || line.has("-F") ? "system" : "inspect"),
    examples: { "hostname -s": [] },
  },
  {
    names: ["envsubst"],
    ...ALL_TEXT,
    uses: ({ context: { stdin }, operands }) =>
      operands.length === 0 && !stdin.known
        ? showsEnvironment()
        : [...(operands[0] ?? stdin).text.matchAll(/\$\{?(\w+)/g)].flatMap(([, name = ""]) =>
            showsVariable(value(name)),
          ),
    class: "inspect",
    examples: { "envsubst '$A ${B}'": ["show $A", "show $B"], envsubst: ["show $…"] },
  },
  {
    names: ["which", "whereis", "where", "whatis", "apropos"],
    class: "inspect",
    ...ALL_TEXT,
    examples: { "which a": [] },
  },
  {
    // These are builtins of bash. Where a line is also read as zsh, they are commands that are not found.
    names: ["shopt", "mapfile", "readarray", "compgen", "complete", "caller"],
    class: "inspect",
    ...ALL_TEXT,
    examples: { "shopt -s nullglob": [] },
  },
  {
    names: ["pdp"],
    syntax: "exact",
    help: "-h --help",
    class: "system",
    commands: [
      ...each("check, explain", {
        ...ALL_TEXT,
        class: "inspect",
        options: { read: "--policy", text: "--cwd, --root, --agent, --shell" },
      }),
      ...each("lint, test, diff, sandbox", { class: "inspect" }),
    ],
    examples: { "pdp check 'cat a' --policy b": ["read b"] },
  },
  {
    names: ["man"],
    options: { flag: "-l --local-file", script: "-P --pager", "script?": "-H --html" },
    operands: ["target..."],
    operandsWith: { "-l": ["read..."] },
    class: "inspect",
    examples: { "man -P cat ls": ["shell cat"] },
  },
  {
    names: ["xclip", "xsel", "wl-copy", "wl-paste"],
    syntax: "words",
    options: { text: "-selection -sel, -t" },
    operands: ["read..."],
    class: "system",
    examples: { "xclip -sel clip a": ["read a"] },
  },
  {
    names: ["ps"],
    class: "inspect",
    options: { text: "-o --format, -O, -p --pid, -C, -U, -G, -t, --ppid, --sort, --user" },
    ...ALL_TEXT,
    uses: (line) =>
      line.has("-E") ||
      line.operands.slice(0, 1).some(({ text }) => /^[acefhjlmrSTuvwxX]*e[acefhjlmrSTuvwxX]*$/.test(text))
        ? showsEnvironment()
        : [],
    examples: { "ps -eo pid": [], "ps aux": [], "ps eww 1": ["show $…"], "ps -E": ["show $…"] },
  },
  {
    names: ["printenv"],
    class: "inspect",
    ...ALL_TEXT,
    uses: ({ operands }) => (operands.length > 0 ? operands.flatMap(showsVariable) : showsEnvironment()),
    examples: { "printenv A": ["show $A"], printenv: ["show $…"] },
  },
];
