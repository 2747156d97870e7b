import type { Use } from "../../model/use";
import { derived, type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { excluding } from "../filters";
import { awkUses } from "../grammars/awk";
import { sedUses } from "../grammars/sed";
import { filtersLines, printsDigits, someLines } from "../output";
import { ALL_TEXT, type ProgramRow } from "../row";
import { baseName, edits, HERE, isStdin, reads, unresolved, writes } from "../uses";

/** The pieces of a program given by option, with a program file that is the standard input. */
function programOf(line: CommandLine, inline: string, files: string): Value | undefined {
  const fromStdin = line.values(files).some(isStdin) ? [line.surroundings.stdin] : [];
  const [first, ...rest] = [...line.values(inline), ...fromStdin];
  return first && derived(first, [first, ...rest].map((piece) => piece.text).join("\n"));
}

function sedLine(line: CommandLine): Use[] {
  let { operands } = line;
  const inPlace = line.given("-i").at(-1);
  let suffix = inPlace?.value?.text;
  const byOption = line.has("-e -f");
  // BSD takes the suffix as a word of its own, which no script looks like.
  const separate = operands[0]?.text ?? "-";
  if (inPlace && !suffix && (separate === "" || (!byOption && /^\.\w+$/.test(separate)))) {
    suffix = separate;
    operands = operands.slice(1);
  }
  const script = byOption ? programOf(line, "-e", "-f") : operands[0];
  const backupOf = (path: Value): string =>
    suffix?.includes("*") ? suffix.replaceAll("*", () => path.text) : path.text + suffix;
  const files = operands
    .slice(byOption ? 0 : 1)
    .flatMap((path) =>
      inPlace ? [...edits(path), ...(suffix ? writes(derived(path, backupOf(path))) : [])] : reads(path),
    );
  return [...(script && !line.has("--sandbox") ? sedUses(script) : []), ...files];
}

function awkLine(line: CommandLine): Use[] {
  const byOption = line.has("-e -f -E");
  const program = byOption ? programOf(line, "-e", "-f -E") : line.operands[0];
  const libraries = line.values("-i");
  const isInPlace = (library: Value): boolean => /^inplace(\.awk)?$/.test(library.text);
  const files = line.operands.slice(byOption ? 0 : 1).filter((word) => !/^[A-Za-z_]\w*=/.test(word.text));
  return [
    ...(program ? awkUses(program) : []),
    ...libraries.flatMap((library) => (isInPlace(library) ? [] : reads(library))),
    ...files.flatMap((path) => (libraries.some(isInPlace) ? edits(path) : reads(path))),
  ];
}

/** `jq` can load a data file by `import`, and `yq` by `load`. */
function filterFiles(line: CommandLine): Use[] {
  const filter = line.operands[0];
  if (!filter || line.has("-f")) return [];
  const loaded = [...filter.text.matchAll(/\bload(?:_\w+)?\(\s*(?:"([^"\\]*)"\s*\))?/g)].flatMap(([, path]) =>
    path === undefined ? unresolved("loads a computed file", "read") : reads(derived(filter, path)),
  );
  const imported = [...filter.text.matchAll(/(?:^|;)\s*import\s*"([^"]*)"\s*as\s*\$/g)].flatMap(([, path]) =>
    reads(derived(filter, `${path}.json`)),
  );
  return line.program === "yq" ? loaded : imported;
}

/** Words after `--args` are text, but those before it are still files. */
function jqFiles(line: CommandLine): Use[] {
  const end = line.given("--args")[0]?.position;
  const files = line.has("-f")
    ? line.operands.slice(0, end === undefined ? end : Math.max(end, 1))
    : line.operands.slice(1, end);
  return [...filterFiles(line), ...files.flatMap((path) => reads(path))];
}

/** The files that a unified diff changes, or else its whole folder. */
export function patchedFiles(patch: Value, strip: number | undefined): Use[] {
  if (!patch.known) return writes(HERE);
  const names = [
    ...patch.text.matchAll(/^(?:\+\+\+|---|\*\*\*|Index:) "?([^\t\n\r"]+)|^(?:rename|copy) (?:from|to) (.+)/gm),
  ]
    .filter(([, name]) => name !== "/dev/null" && !/^\d+(,\d+)? [-*]{4}/.test(name ?? ""))
    .map(
      ([, name = "", moved]) =>
        moved ?? (strip === undefined ? baseName(name) : name.split("/").slice(strip).join("/")),
    );
  return [...writes(HERE), ...[...new Set(names)].flatMap((name) => edits(derived(patch, name)))];
}

function patchLine(line: CommandLine): Use[] {
  if (line.operands.length > 0 || line.has("--dry-run")) return [];
  return line.has("-i") ? writes(HERE) : patchedFiles(line.surroundings.stdin, line.count("-p"));
}

function translated(line: CommandLine): Value | undefined {
  const [from, to = ""] = line.operands.map((word) => word.text);
  const end = { "\\0": "\0", "\\000": "\0", " ": " " }[to];
  const lines = line.hasOnly("") && (from === "\\n" || from === "\n") && end ? someLines(line) : undefined;
  if (lines) return value(lines.text.replaceAll("\n", end ?? ""));
  // Deleting characters from a count leaves a count: `wc -l | tr -d ' '`.
  return line.hasOnly("-d") && line.surroundings.stdin.text === printsDigits().text ? printsDigits() : undefined;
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
    prints: (line) => (line.operands.every(isStdin) && line.hasOnly("-u") ? line.surroundings.stdin : undefined),
    examples: { "cat -n a - b": ["read a", "read b"], 'cat "$X"': ["read …"] },
  },
  {
    names: ["head", "tail"],
    options: {
      flag: "-f, -F, --follow, -q --quiet --silent, -v --verbose, -z --zero-terminated, -r, --retry",
      text: "-n --lines, -c --bytes, -s --sleep-interval, --pid, --max-unchanged-stats",
    },
    operands: ["read..."],
    prints: filtersLines("-n -q -r"),
    examples: { "head -5 a": ["read a"], "tail -n +2 a": ["read a"], "head -n $X a": ["read a", "read …"] },
  },
  {
    names: ["tac"],
    options: { text: "-s --separator" },
    operands: ["read..."],
    prints: filtersLines(""),
    examples: { "tac -s , a": ["read a"] },
  },
  {
    names: ["rev", "sum", "tsort", "zcat", "gzcat", "bzcat", "xzcat", "zstdcat", "lz4cat", "zless", "zmore"],
    operands: ["read..."],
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
    examples: { "nl -ba -s / a": ["read a"] },
  },
  {
    names: ["wc"],
    options: { flag: "-l --lines, -w --words, -c --bytes, -m --chars, -L --max-line-length", list: "--files0-from" },
    operands: ["read..."],
    prints: (line) => (line.operands.length === 0 && line.hasOnly("-l -w -c -m -L") ? printsDigits() : undefined),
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
    examples: { "shuf -n 1 a": ["read a"], "shuf -e a b": [] },
  },
  {
    names: ["cut"],
    options: { text: "-b --bytes, -c --characters, -d --delimiter, -f --fields, --output-delimiter" },
    operands: ["read..."],
    examples: { "cut -d / -f1 a": ["read a"] },
  },
  {
    names: ["paste"],
    options: { flag: "-s --serial", text: "-d --delimiters" },
    operands: ["read..."],
    examples: { "paste -sd / a": ["read a"] },
  },
  {
    names: ["join"],
    options: { text: "-a, -e, -j, -o, -t, -v, -1, -2" },
    operands: ["read..."],
    examples: { "join -t / -1 1 a b": ["read a", "read b"] },
  },
  {
    names: ["comm"],
    options: { text: "--output-delimiter" },
    operands: ["read..."],
    examples: { "comm -12 a b": ["read a", "read b"] },
  },
  {
    names: ["tr"],
    options: { flag: "-d --delete" },
    ...ALL_TEXT,
    prints: translated,
    examples: { "tr / .": [] },
  },
  {
    names: ["tee", "sponge"],
    options: { flag: "-a --append, -i --ignore-interrupts, -p, --output-error" },
    operands: ["write..."],
    prints: (line) => (line.program === "sponge" ? undefined : line.surroundings.stdin),
    examples: { "tee -a a b": ["write a", "write b"] },
  },
  {
    names: ["fold", "fmt"],
    options: { text: "-w --width, -p --prefix, -g --goal" },
    operands: ["read..."],
    examples: { "fold -w 80 a": ["read a"] },
  },
  {
    names: ["expand", "unexpand"],
    options: { text: "-t --tabs" },
    operands: ["read..."],
    examples: { "expand -t 2 a": ["read a"] },
  },
  {
    names: ["column"],
    options: {
      flag: "-t --table",
      text: "-s --separator, -o --output-separator, -c --output-width, -N --table-columns",
    },
    operands: ["read..."],
    examples: { "column -ts / a": ["read a"] },
  },
  {
    names: ["pr"],
    options: { text: "-h --header, -l --length, -w --width, -o --indent, -D --date-format" },
    operands: ["read..."],
    examples: { "pr -h title a": ["read a"] },
  },
  { names: ["ptx"], operands: ["read", "guess..."], examples: { "ptx a": ["read a"] } },
  { names: ["look"], operands: ["text", "read..."], examples: { "look word a": ["read a"] } },
  {
    names: ["od"],
    options: { text: "-A --address-radix, -j --skip-bytes, -N --read-bytes, -t --format, -S" },
    operands: ["read..."],
    examples: { "od -An -t x1 a": ["read a"] },
  },
  {
    names: ["hexdump", "hd"],
    options: { text: "-e --format, -n --length, -s --skip", read: "-f --format-file" },
    operands: ["read..."],
    examples: { "hexdump -C -n 9 a": ["read a"] },
  },
  {
    names: ["xxd"],
    syntax: "words",
    options: { text: "-c -cols, -g -groupsize, -l -len, -s -seek, -o, -n -name, -R" },
    operands: ["read", "write"],
    examples: { "xxd -l 9 a b": ["read a", "write b"] },
  },
  {
    names: ["strings"],
    options: { text: "-n --bytes, -t --radix, -e --encoding" },
    operands: ["read..."],
    examples: { "strings -n 8 a": ["read a"] },
  },
  {
    names: ["base64", "base32", "basenc"],
    options: { flag: "-d -D --decode, -i", text: "-w --wrap, -b --break", read: "--input", write: "-o --output" },
    operands: ["read..."],
    examples: { "base64 -w0 a": ["read a"], "base64 -i a": ["read a"] },
  },
  {
    names: "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum b3sum shasum cksum md5".split(" "),
    options: { flag: "-c --check", text: "-a --algorithm, -l --length, -s" },
    operands: ["read..."],
    examples: { "sha256sum a": ["read a"], "shasum -a 256 a": ["read a"] },
  },
  {
    names: ["iconv"],
    options: { text: "-f --from-code, -t --to-code", write: "-o --output" },
    operands: ["read..."],
    examples: { "iconv -f utf8 -t utf16 -o b a": ["write b", "read a"] },
  },
  { names: ["dos2unix", "unix2dos"], operands: ["edit..."], examples: { "dos2unix a": ["read a", "write a"] } },
  {
    names: ["less"],
    options: {
      text: "-p --pattern, -P --prompt, -x --tabs, -t --tag, -b, -h, -j, -y, -z",
      write: "-o --log-file, -O --LOG-FILE",
      opaque: "-k --lesskey-file, --lesskey-src, --lesskey-content",
    },
    operands: ["text..."],
    uses: pagerOperands,
    examples: { "less +G a": ["read a"], "less '+!id' a": ["unresolved", "read a"] },
  },
  { names: ["more", "most"], operands: ["read..."], examples: { "more -p a": ["read a"] } },
  {
    names: ["bat", "batcat"],
    syntax: "exact",
    options: {
      text: "-l --language, -r --line-range, -H --highlight-line, --style, --theme, --paging",
      script: "--pager",
    },
    operands: ["read..."],
    examples: { "bat -r 1:9 a": ["read a"] },
  },
  {
    names: ["diff", "colordiff"],
    options: {
      flag: "-r --recursive, -q --brief, -u, --unified, -c, --context, -N --new-file, --color, --no-dereference",
      text: `-U, -C, -x --exclude, -I --ignore-matching-lines, -F --show-function-line, -L --label, -W --width,
        -D --ifdef, -S --starting-file, --tabsize, --line-format`,
      read: "-X --exclude-from",
      tree: "--from-file, --to-file",
    },
    operands: ["read..."],
    walk: (line) => ({
      maxDepth: line.has("-r") ? undefined : 1,
      prune: excluding(line.values("-x").filter((pattern) => !pattern.text.includes("/"))),
      followsLinks: !line.has("--no-dereference"),
      exclusion: "--exclude=%s",
    }),
    examples: { "diff -u a b": ["read a/**", "read b/**"], "diff -r -x a src out": ["read src/**", "read out/**"] },
  },
  {
    names: ["sdiff", "diff3", "zdiff", "zcmp"],
    options: { write: "-o --output", program: "--diff-program" },
    operands: ["read..."],
    examples: { "sdiff -o c a b": ["write c", "read a", "read b"] },
  },
  {
    names: ["cmp"],
    options: { text: "-i --ignore-initial, -n --bytes" },
    operands: ["read", "read", "text..."],
    examples: { "cmp -s a b": ["read a", "read b"] },
  },
  {
    names: ["patch"],
    options: {
      flag: "-R --reverse, -N --forward, -f --force, -s --silent --quiet, -b --backup, --dry-run",
      text: "-p --strip, -F --fuzz, -D --ifdef, -z --suffix, -V --version-control",
      read: "-i --input",
      write: "-o --output, -r --reject-file, -B --prefix",
      folder: "-d --directory",
    },
    operands: ["edit", "read"],
    uses: patchLine,
    examples: { "patch a fix": ["read a", "write a", "read fix"], "patch -d src -p1": ["cd src", "write ."] },
  },
  {
    names: ["apply_patch", "applypatch", "apply-patch"],
    ...ALL_TEXT,
    uses: (line) => [{ kind: "patch", patch: line.operands[0] ?? line.surroundings.stdin }],
    examples: { "apply_patch text": ["patch text"] },
  },
  {
    names: ["sed"],
    options: {
      flag: `-n --quiet --silent, -E -r --regexp-extended, -s --separate, -z --null-data, -u --unbuffered, -a, --posix,
        --debug, --sandbox, --follow-symlinks`,
      text: "-e --expression, -l --line-length",
      "text?": "-i -I --in-place",
      read: "-f --file",
    },
    operands: ["text..."],
    uses: sedLine,
    prints: (line) =>
      line.operands.length === 1 && line.hasOnly("-n") && /^\d+(,(\d+|\$))?[pdq]$/.test(line.operands[0]?.text ?? "")
        ? someLines(line)
        : undefined,
    examples: {
      "sed -n 1p a": ["read a"],
      "sed -ni 1p a": ["read a", "write a"],
      "sed -i.bak s/x/y/ a": ["read a", "write a", "write a.bak"],
      "sed -i '' s/x/y/ a": ["read a", "write a"],
      "sed -e '/w b/d' -e 's/[/]/w/gw c' a": ["write c", "read a"],
      "sed '1r b' a": ["read b", "read a"],
      "sed '1e date' a": ["shell date", "read a"],
      "sed s/x/y/e a": ["unresolved", "read a"],
      'sed "s/x/$X/" a': ["unresolved", "read a"],
    },
  },
  {
    names: ["awk", "gawk", "mawk", "nawk"],
    options: {
      flag: "-b --characters-as-bytes, -c --traditional, -P --posix, -M --bignum, -k --csv, -S --sandbox",
      text: "-F --field-separator, -v --assign, -e --source, -i --include",
      read: "-f --file, -E --exec",
      "write?": "-o --pretty-print, -p --profile, -d --dump-variables",
      opaque: "-l --load, -W",
    },
    stopsAt: 1,
    operands: ["text..."],
    uses: awkLine,
    examples: {
      "awk -F / '$1 > 2 || /a|b/ { print ($2 > 3) }' n=1 a": ["read a"],
      "awk '{ print > \"b\" }' a": ["write b", "read a"],
      'awk \'BEGIN { while ((getline l < "a") > 0) print l | "sort" }\'': ["read a", "shell sort"],
      'awk \'BEGIN { system("date"); "id" | getline }\'': ["shell date", "shell id"],
      "awk '{ system($1) }' a": ["unresolved", "read a"],
      "awk 'BEGIN { ARGV[1] = \"a\"; ARGC = 2 } 1'": ["unresolved read"],
      "gawk -i inplace 1 a": ["read a", "write a"],
    },
  },
  {
    names: ["jq", "gojq", "jaq"],
    syntax: "exact",
    options: {
      flag: `-r --raw-output, -j --join-output, -c --compact-output, -n --null-input, -s --slurp, -e --exit-status,
        -R --raw-input, -S --sort-keys, -a --ascii-output, -C --color-output, -M --monochrome-output, -f --from-file,
        --tab, --seq, --stream, --unbuffered, --raw-output0, --args --jsonargs`,
      text: "--indent",
      read: "-L --library-path",
      "text text": "--arg, --argjson",
      "text read": "--rawfile, --slurpfile, --argfile",
    },
    operands: ["text..."],
    uses: jqFiles,
    examples: {
      "jq -r .env.PORT a": ["read a"],
      "jq --arg k b --rawfile t a -n .": ["read a"],
      "jq -f b a": ["read b", "read a"],
      "jq -n . --args a": [],
    },
  },
  {
    names: ["yq", "xq", "tomlq"],
    syntax: "exact",
    options: {
      flag: "-i --inplace --in-place, -r, -y, -P --prettyPrint, -n --null-input, -e --exit-status, -N, -C, -M, -s --split-exp",
      text: "-o --output-format, -p --input-format, -I --indent, --expression",
      read: "--from-file",
      "text text": "--arg",
    },
    commands: [{ names: ["eval", "e", "eval-all", "ea"], operands: ["text..."] }],
    operands: ["text..."],
    uses: (line) => {
      // With one operand, yq takes it for a file if there is one of that name.
      const onlyFiles =
        line.has("--expression --from-file") || /^[^.].*\.(ya?ml|json)$/.test(line.operands[0]?.text ?? "");
      const files = line.operands.slice(onlyFiles ? 0 : 1);
      const parts = line.has("-s") ? writes(HERE) : [];
      return [...filterFiles(line), ...files.flatMap((path) => (line.has("-i") ? edits(path) : reads(path))), ...parts];
    },
    examples: { "yq -i .a=1 a": ["read a", "write a"], "yq e 'load(\"b\")' a": ["read b", "read a"] },
  },
  {
    names: ["sd"],
    syntax: "exact",
    options: { flag: "-p --preview, -F -s --fixed-strings", text: "-f --flags, -n --max-replacements" },
    operands: ["text", "text", "edit..."],
    examples: { "sd x y a": ["read a", "write a"] },
  },
  {
    names: ["xmllint"],
    syntax: "words",
    options: { text: "--xpath, --encode", read: "--schema, --dtdvalid, --relaxng", write: "-o --output" },
    operands: ["source..."],
    examples: { "xmllint --xpath //x a": ["read a"] },
  },
  {
    names: ["pandoc"],
    options: { text: "-f --from, -t --to, -M --metadata, -V --variable", write: "-o --output", program: "-F --filter" },
    operands: ["source..."],
    examples: { "pandoc -o b a": ["write b", "read a"] },
  },
  {
    names: ["pdftotext"],
    syntax: "words",
    options: { text: "-f, -l" },
    operands: ["read", "write"],
    examples: { "pdftotext a -": ["read a"] },
  },
];
