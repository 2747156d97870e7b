import type { Use } from "../../model/use";
import type { CommandLine } from "../command-line";
import { excluding } from "../filters";
import { patchedFiles } from "../grammars/patch";
import { ALL_TEXT, type ProgramRow } from "../row";
import { HERE, writes } from "../uses";

function patchLine(line: CommandLine): Use[] {
  if (line.operands.length > 0 || line.has("--dry-run")) return [];
  return line.has("-i") ? writes(HERE) : patchedFiles(line.context.stdin, line.count("-p"));
}

export const DIFF_ROWS: readonly ProgramRow[] = [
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
    class: "inspect",
    examples: { "diff -u a b": ["read a/**", "read b/**"], "diff -r -x a src out": ["read src/**", "read out/**"] },
  },
  {
    names: ["sdiff", "diff3", "zdiff", "zcmp"],
    options: { write: "-o --output", program: "--diff-program" },
    operands: ["read..."],
    class: "inspect",
    examples: { "sdiff -o c a b": ["write c", "read a", "read b"] },
  },
  {
    names: ["cmp"],
    options: { text: "-i --ignore-initial, -n --bytes" },
    operands: ["read", "read", "text..."],
    class: "inspect",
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
    class: "edit",
    dryRun: "--dry-run",
    classExamples: { "patch -p1 --dry-run": "inspect" },
    examples: { "patch a fix": ["read a", "write a", "read fix"], "patch -d src -p1": ["cd src", "write ."] },
  },
  {
    names: ["apply_patch", "applypatch", "apply-patch"],
    ...ALL_TEXT,
    uses: (line) => [{ kind: "patch", patch: line.operands[0] ?? line.context.stdin }],
    class: "edit",
    examples: { "apply_patch text": ["patch text"] },
  },
];
