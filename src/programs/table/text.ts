import type { Use } from "../../model/use";
import { DIGITS, derived, type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { filtersLines, printsDigits, someLines } from "../output";
import { listedIn } from "../roles";
import { ALL_TEXT, type ProgramRow } from "../row";
import { isStdin, reads, unresolved, writes } from "../uses";

/** A line of a checksum list is `SUM  name` or `KIND (name) = SUM`. */
const checkedFiles = (line: CommandLine): Use[] =>
  (line.operands.length > 0 ? line.operands : [value("-")])
    .flatMap((list) => listedIn(list, line))
    .flatMap((entry) => reads(derived(entry, entry.text.replace(/^\w+ \((.*)\) = \S+$|^\S+ [ *]?/, "$1"))));

function translated(line: CommandLine): Value | undefined {
  const [from, to = ""] = line.operands.map((word) => word.text);
  const end = { "\\0": "\0", "\\000": "\0", " ": " " }[to];
  const lines = line.hasOnly("") && (from === "\\n" || from === "\n") && end ? someLines(line) : undefined;
  if (lines) return value(lines.text.replaceAll("\n", end ?? ""));
  // Deleting characters from a count leaves a count: `wc -l | tr -d ' '`.
  return line.hasOnly("-d") && line.context.stdin.text === printsDigits().text ? printsDigits() : undefined;
}

/** `less +cmd` can run a shell command, and any other `+` word is a position. */
const pagerOperands = (line: CommandLine): Use[] =>
  line.operands.flatMap((word) => {
    if (word.text[0] !== "+") return reads(word);
    return /^\+\+?([\dGFg]*|[/?][^\n\r]*)$/.test(word.text) ? [] : unresolved("runs a pager command");
  });

export const TEXT_ROWS: readonly ProgramRow[] = [
  {
    names: ["cat"],
    options: { flag: "-n --number, -b --number-nonblank, -A --show-all, -s --squeeze-blank, -v, -e, -t, -u" },
    operands: ["read..."],
    prints: (line) => (line.operands.every(isStdin) && line.hasOnly("-u") ? line.context.stdin : undefined),
    class: "inspect",
    examples: { "cat -n a - b": ["read a", "read b"], 'cat "$X"': ["read …"] },
  },
  {
    names: ["head", "tail"],
    options: {
      flag: "-f, -F, --follow, -q --quiet --silent, -v --verbose, -z --zero-terminated, -r, --retry",
      text: "-n --lines, -c --bytes, -s --sleep-interval, --pid, --max-unchanged-stats",
    },
    operands: ["read..."],
    readsBytes: (line) => line.has("-c") || line.scan.openOptions,
    prints: filtersLines("-n -q -r"),
    class: "inspect",
    examples: { "head -5 a": ["read a"], "tail -n +2 a": ["read a"], "head -n $X a": ["read a", "read …"] },
  },
  {
    names: ["tac"],
    options: { text: "-s --separator" },
    operands: ["read..."],
    prints: filtersLines(""),
    class: "inspect",
    examples: { "tac -s , a": ["read a"] },
  },
  {
    names: ["rev", "sum", "tsort", "zcat", "gzcat", "bzcat", "xzcat", "zstdcat", "lz4cat", "zless", "zmore"],
    operands: ["read..."],
    class: "inspect",
    examples: { "rev a": ["read a"] },
  },
  {
    names: ["nl"],
    options: {
      text: `-b --body-numbering, -d --section-delimiter, -f --footer-numbering, -h --header-numbering,
        -i --line-increment, -l --join-blank-lines, -n --number-format, -s --number-separator,
        -v --starting-line-number, -w --number-width`,
    },
    operands: ["read..."],
    class: "inspect",
    examples: { "nl -ba -s / a": ["read a"] },
  },
  {
    names: ["wc"],
    options: { flag: "-l --lines, -w --words, -c --bytes, -m --chars, -L --max-line-length", list: "--files0-from" },
    operands: ["read..."],
    prints: (line) => (line.operands.length === 0 && line.hasOnly("-l -w -c -m -L") ? printsDigits() : undefined),
    class: "inspect",
    examples: { "wc -l a b": ["read a", "read b"] },
  },
  {
    names: ["sort"],
    options: {
      flag: `-r --reverse, -u --unique, -n --numeric-sort, -h --human-numeric-sort, -V --version-sort, -f --ignore-case,
        -s --stable, -z --zero-terminated, -c --check, -R --random-sort, -m --merge`,
      text: "-k --key, -t --field-separator, -S --buffer-size, --parallel, --batch-size, --sort",
      read: "--random-source",
      write: "-o --output, -T --temporary-directory",
      list: "--files0-from",
      program: "--compress-program",
    },
    operands: ["read..."],
    prints: filtersLines("-r -u -n -h -V -f -s -R -k -t"),
    class: "inspect",
    examples: {
      "sort -t / -k2 -ob a": ["write b", "read a"],
      "sort --out b a": ["write b", "read a"],
      "sort --compress-program=gzip a": ["run gzip …", "read a"],
    },
  },
  {
    names: ["uniq"],
    options: {
      flag: "-c --count, -d --repeated, -u --unique, -i --ignore-case",
      text: "-f --skip-fields, -s --skip-chars, -w --check-chars",
    },
    operands: ["read", "write"],
    prints: filtersLines("-d -u -i"),
    class: "inspect",
    examples: { "uniq -c a b": ["read a", "write b"] },
  },
  {
    names: ["shuf"],
    options: {
      flag: "-e --echo, -r --repeat",
      text: "-n --head-count, -i --input-range",
      write: "-o --output",
      read: "--random-source",
    },
    operands: ["read"],
    operandsWith: { "-e": ["text..."] },
    prints: (line) => (line.has("-i") ? printsDigits() : filtersLines("-n")(line)),
    class: "inspect",
    examples: { "shuf -n 1 a": ["read a"], "shuf -e a b": [] },
  },
  {
    names: ["cut"],
    options: { text: "-b --bytes, -c --characters, -d --delimiter, -f --fields, --output-delimiter" },
    operands: ["read..."],
    class: "inspect",
    examples: { "cut -d / -f1 a": ["read a"] },
  },
  {
    names: ["paste"],
    options: { flag: "-s --serial", text: "-d --delimiters" },
    operands: ["read..."],
    class: "inspect",
    examples: { "paste -sd / a": ["read a"] },
  },
  {
    names: ["join"],
    options: { text: "-a, -e, -j, -o, -t, -v, -1, -2" },
    operands: ["read..."],
    class: "inspect",
    examples: { "join -t / -1 1 a b": ["read a", "read b"] },
  },
  {
    names: ["comm"],
    options: { text: "--output-delimiter" },
    operands: ["read..."],
    class: "inspect",
    examples: { "comm -12 a b": ["read a", "read b"] },
  },
  {
    names: ["tr"],
    options: { flag: "-d --delete" },
    ...ALL_TEXT,
    prints: translated,
    class: "inspect",
    examples: { "tr / .": [] },
  },
  {
    names: ["tee", "sponge"],
    options: { flag: "-a --append, -i --ignore-interrupts, -p, --output-error" },
    operands: ["text..."],
    uses: ({ operands, context }) =>
      operands.flatMap((path) => writes(path)).map((use) => ({ ...use, content: context.stdin })),
    prints: (line) => (line.program === "sponge" ? undefined : line.context.stdin),
    class: "edit",
    examples: { "tee -a a b": ["write a", "write b"] },
  },
  {
    names: ["fold", "fmt"],
    options: { text: "-w --width, -p --prefix, -g --goal" },
    operands: ["read..."],
    class: "inspect",
    examples: { "fold -w 80 a": ["read a"] },
  },
  {
    names: ["expand", "unexpand"],
    options: { text: "-t --tabs" },
    operands: ["read..."],
    class: "inspect",
    examples: { "expand -t 2 a": ["read a"] },
  },
  {
    names: ["column"],
    options: {
      flag: "-t --table",
      text: "-s --separator, -o --output-separator, -c --output-width, -N --table-columns",
    },
    operands: ["read..."],
    class: "inspect",
    examples: { "column -ts / a": ["read a"] },
  },
  {
    names: ["pr"],
    options: { text: "-h --header, -l --length, -w --width, -o --indent, -D --date-format" },
    operands: ["read..."],
    class: "inspect",
    examples: { "pr -h title a": ["read a"] },
  },
  { names: ["ptx"], operands: ["read", "guess..."], class: "inspect", examples: { "ptx a": ["read a"] } },
  { names: ["look"], operands: ["text", "read..."], class: "inspect", examples: { "look word a": ["read a"] } },
  {
    names: ["od"],
    options: { text: "-A --address-radix, -j --skip-bytes, -N --read-bytes, -t --format, -S" },
    operands: ["read..."],
    class: "inspect",
    examples: { "od -An -t x1 a": ["read a"] },
  },
  {
    names: ["hexdump", "hd"],
    options: { text: "-e --format, -n --length, -s --skip", read: "-f --format-file" },
    operands: ["read..."],
    class: "inspect",
    examples: { "hexdump -C -n 9 a": ["read a"] },
  },
  {
    names: ["xxd"],
    syntax: "words",
    options: { text: "-c -cols, -g -groupsize, -l -len, -s -seek, -o, -n -name, -R" },
    operands: ["read", "write"],
    class: "inspect",
    examples: { "xxd -l 9 a b": ["read a", "write b"] },
  },
  {
    names: ["strings"],
    options: { text: "-n --bytes, -t --radix, -e --encoding" },
    operands: ["read..."],
    class: "inspect",
    examples: { "strings -n 8 a": ["read a"] },
  },
  {
    names: ["base64", "base32", "basenc"],
    options: { flag: "-d -D --decode, -i", text: "-w --wrap, -b --break", read: "--input", write: "-o --output" },
    operands: ["read..."],
    class: "inspect",
    examples: { "base64 -w0 a": ["read a"], "base64 -i a": ["read a"] },
  },
  {
    names: "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum b3sum shasum cksum md5".split(" "),
    options: { flag: "-c --check", text: "-a --algorithm, -l --length, -s" },
    operands: ["read..."],
    uses: (line) => (line.has("-c") ? checkedFiles(line) : []),
    prints: (line) =>
      line.operands.length === 0 && line.hasOnly("-a") && /^(?:sha|md5sum|b\d)/.test(line.program)
        ? value(`${DIGITS}  -\n`)
        : undefined,
    class: "inspect",
    examples: { "md5sum -c a": ["read a", "read …"], "sha256sum a": ["read a"], "shasum -a 256 a": ["read a"] },
  },
  {
    names: ["iconv"],
    options: { text: "-f --from-code, -t --to-code", write: "-o --output" },
    operands: ["read..."],
    class: "inspect",
    examples: { "iconv -f utf8 -t utf16 -o b a": ["write b", "read a"] },
  },
  {
    names: ["dos2unix", "unix2dos"],
    operands: ["edit..."],
    class: "edit",
    examples: { "dos2unix a": ["read a", "write a"] },
  },
  {
    names: ["less"],
    options: {
      text: "-p --pattern, -P --prompt, -x --tabs, -t --tag, -b, -h, -j, -y, -z",
      write: "-o --log-file, -O --LOG-FILE",
      opaque: "-k --lesskey-file, --lesskey-src, --lesskey-content",
    },
    operands: ["text..."],
    uses: pagerOperands,
    class: "inspect",
    examples: { "less +G a": ["read a"], "less '+!id' a": ["unresolved", "read a"] },
  },
  { names: ["more", "most"], operands: ["read..."], class: "inspect", examples: { "more -p a": ["read a"] } },
  {
    names: ["bat", "batcat"],
    syntax: "exact",
    options: {
      text: "-l --language, -r --line-range, -H --highlight-line, --style, --theme, --paging",
      script: "--pager",
    },
    operands: ["read..."],
    class: "inspect",
    examples: { "bat -r 1:9 a": ["read a"] },
  },
];
