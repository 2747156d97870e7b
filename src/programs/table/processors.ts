import type { Use } from "../../model/use";
import { derived, type Value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { awkUses } from "../grammars/awk";
import { variablesInFilter } from "../grammars/jq";
import { sedUses } from "../grammars/sed";
import { someLines } from "../output";
import type { ProgramRow } from "../row";
import { edits, HERE, isStdin, reads, unresolved, writes } from "../uses";

/** The pieces of a program given by option, with a program file that is the standard input. */
function programOf(line: CommandLine, inline: string, files: string): Value | undefined {
  const fromStdin = line.values(files).some(isStdin) ? [line.context.stdin] : [];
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

const isInPlace = (library: Value): boolean => /^inplace(\.awk)?$/.test(library.text);

function awkLine(line: CommandLine): Use[] {
  const byOption = line.has("-e -f -E");
  const program = byOption ? programOf(line, "-e", "-f -E") : line.operands[0];
  const libraries = line.values("-i");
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
  return [...(line.program === "yq" ? loaded : imported), ...variablesInFilter(filter)];
}

/** Words after `--args` are text, but those before it are still files. */
function jqFiles(line: CommandLine): Use[] {
  const end = line.given("--args")[0]?.position;
  const files = line.has("-f")
    ? line.operands.slice(0, end === undefined ? end : Math.max(end, 1))
    : line.operands.slice(1, end);
  return [...filterFiles(line), ...files.flatMap((path) => reads(path))];
}

/** A program in a file can do anything, and pdp does not read it. */
const runsProgramFile = (line: CommandLine, options: string): boolean => !line.values(options).every(isStdin);

export const PROCESSOR_ROWS: readonly ProgramRow[] = [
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
    class: (line) => (runsProgramFile(line, "-f") ? "execute" : line.has("-i") ? "edit" : "inspect"),
    classExamples: { "sed -n 1p a": "inspect", "sed -i 1d a": "edit", "sed -f b a": "execute" },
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
    class: (line) =>
      runsProgramFile(line, "-f -E") || !line.values("-i").every(isInPlace)
        ? "execute"
        : line.has("-i")
          ? "edit"
          : "inspect",
    classExamples: { "awk 1 a": "inspect", "awk -f b a": "execute", "gawk -i inplace 1 a": "edit" },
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
    class: "inspect",
    examples: {
      "jq -r .env.PORT a": ["read a"],
      "jq --arg k b --rawfile t a -n .": ["read a"],
      "jq -n env": ["show $…"],
      'jq -n \'$ENV.A + env["B"] + "env"\'': ["show $A", "show $B"],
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
      // yq takes its first operand for a file if there is one of that name.
      const first = line.operands[0]?.text ?? ".";
      const isFile = /^[^.].*\.(ya?ml|json)$/.test(first) || (first !== "." && line.context.exists(first));
      const onlyFiles = line.has("--expression --from-file") || isFile;
      const files = line.operands.slice(onlyFiles ? 0 : 1);
      const parts = line.has("-s") ? writes(HERE) : [];
      return [...filterFiles(line), ...files.flatMap((path) => (line.has("-i") ? edits(path) : reads(path))), ...parts];
    },
    class: "inspect",
    classWith: { "-i -s": "edit" },
    examples: { "yq -i .a=1 a": ["read a", "write a"], "yq e 'load(\"b\")' a": ["read b", "read a"] },
  },
  {
    names: ["sd"],
    syntax: "exact",
    options: { flag: "-p --preview, -F -s --fixed-strings", text: "-f --flags, -n --max-replacements" },
    operands: ["text", "text", "edit..."],
    class: "edit",
    examples: { "sd x y a": ["read a", "write a"] },
  },
  {
    names: ["xmllint"],
    syntax: "words",
    options: {
      flag: "--shell",
      text: "--xpath, --encode",
      read: "--schema, --dtdvalid, --relaxng",
      write: "-o --output",
    },
    operands: ["source..."],
    class: "inspect",
    // Its shell loads and saves any file.
    classWith: { "--shell -shell": "execute" },
    examples: {
      "xmllint --xpath //x a": ["read a"],
      "xmllint http://example.invalid/a": ["contact http://example.invalid/a"],
    },
  },
  {
    names: ["pandoc"],
    options: { text: "-f --from, -t --to, -M --metadata, -V --variable", write: "-o --output", program: "-F --filter" },
    operands: ["source..."],
    class: "build",
    examples: { "pandoc -o b a": ["write b", "read a"] },
  },
  {
    names: ["pdftotext"],
    syntax: "words",
    options: { text: "-f, -l" },
    operands: ["read", "write"],
    uses: ({ operands: [pdf, output] }) =>
      pdf && !output && !isStdin(pdf) ? writes(derived(pdf, `${pdf.text.replace(/\.pdf$/i, "")}.txt`)) : [],
    class: "inspect",
    examples: { "pdftotext a -": ["read a"], "pdftotext a": ["read a", "write a.txt"] },
  },
];
