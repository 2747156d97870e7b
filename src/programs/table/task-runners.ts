import type { Use } from "../../model/use";
import type { CommandLine } from "../command-line";
import { changesCode } from "../environment";
import { ALL_TEXT, type ProgramRow } from "../row";
import { classesOfTasks } from "../tasks/names";
import { isStdin, runsScript, splitAssignments, unresolved } from "../uses";

/** A variable on make's command line can replace the shell or a compiler, or run a command as it is expanded. */
function makeUses(line: CommandLine): Use[] {
  const overrides = line.operands.flatMap((word) => {
    const [name, given] = [...splitAssignments([word]).environment][0] ?? [];
    if (name === undefined || given === undefined) return [];
    if (name.endsWith("!")) return runsScript(given, { via: "make" });
    const runsCode = /\$[({]|[;`|&]/.test(given.text) || /^\.SHELLFLAGS|^MAKE$/.test(name);
    return runsCode || changesCode(name.replace(/[:+?]+$/, ""), given) ? unresolved(`is given code in ${name}`) : [];
  });
  return [...overrides, ...(line.values("-f").some(isStdin) ? unresolved("runs a makefile that it is fed") : [])];
}

export const TASK_RUNNER_ROWS: readonly ProgramRow[] = [
  {
    names: ["make"],
    options: {
      flag: "-s --silent --quiet, -k --keep-going, -n --dry-run, -B --always-make, --no-print-directory",
      "text?": "-j --jobs, -l --load-average, -O --output-sync",
      text: "-o --old-file, -W --what-if",
      read: "-f --file --makefile, -I --include-dir",
      folder: "-C --directory",
      opaque: "-E --eval",
    },
    harmless: "-C -s --no-print-directory",
    ...ALL_TEXT,
    writesWorkingFolder: true,
    uses: makeUses,
    class: (line) => classesOfTasks(line.operands.filter(({ text }) => !/^[\w.]+[:+?!]*=/.test(text))),
    classExamples: {
      "make -j4 V=deploy": "build",
      "make build deploy": "publish build",
      "make install": "install build",
    },
    examples: {
      "make -j4 -C src test V=1": ["cd src"],
      "make -f a": ["read a"],
      "make --eval 'x:;date' x": ["unresolved"],
      "make SHELL=./a": ["unresolved"],
    },
  },
  {
    names: ["just", "task"],
    syntax: "exact",
    options: {
      read: "-f --justfile, -t --taskfile",
      folder: "-d --working-directory --dir",
      program: "--shell",
      opaque: "-c --command",
    },
    stopsAt: 1,
    operands: ["text", "guess..."],
    writesWorkingFolder: true,
    class: (line) => classesOfTasks(line.operands),
    examples: { "just -f a test b": ["read a", "guess b"] },
  },
];
