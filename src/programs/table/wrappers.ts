import type { Use } from "../../model/use";
import { derived, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { blankSeparated, parallelUses, xargsUses } from "../grammars/xargs";
import { orShell } from "../roles";
import { each, type ProgramRow } from "../row";
import {
  hasUnknownText,
  runs,
  runsScript,
  showsEnvironment,
  splitAssignments,
  unresolved,
  usesFile,
  writes,
} from "../uses";

function envUses(line: CommandLine): Use[] {
  const packed = line.last("-S");
  if (packed) {
    const words = blankSeparated(packed.text).map((text) => derived(packed, text));
    const expands = hasUnknownText(packed) || /[$\\]/.test(packed.text);
    return [
      ...runs([value("env"), ...words, ...line.operands], { dropsVariables: line.has("-i -u") }),
      ...(expands ? unresolved("splits a computed command") : []),
    ];
  }
  const startsEmpty = line.operands[0]?.text === "-";
  const { environment, argv } = splitAssignments(line.operands.slice(startsEmpty ? 1 : 0));
  if (argv.length === 0) return startsEmpty || line.has("-i --help --version") ? [] : showsEnvironment();
  return runs(argv, { environment, dropsVariables: startsEmpty || line.has("-i -u") });
}

export const WRAPPER_ROWS: readonly ProgramRow[] = [
  {
    names: ["env"],
    role: "wrapper",
    options: {
      flag: "-i --ignore-environment, -0 --null, -v --debug, --default-signal, --ignore-signal, --block-signal",
      text: "-u --unset, -S --split-string, -a --argv0",
      opaque: "-P",
      folder: "-C --chdir",
    },
    stopsAt: 1,
    lastOptions: "-S",
    operands: ["text..."],
    uses: envUses,
    class: "inspect",
    examples: {
      "env -i -u B A=1 cat -n a": ["run A=1 cat -n a"],
      "env -C src ls": ["cd src", "run ls"],
      "env -S 'cat -n' a": ["run env cat -n a"],
      env: ["show $…"],
    },
  },
  {
    names: ["cross-env"],
    role: "wrapper",
    stopsAt: 1,
    operands: ["assignmentsAndCommand"],
    class: "inspect",
    examples: { "cross-env A=1 ls": ["run A=1 ls"] },
  },
  {
    names: ["timeout"],
    role: "wrapper",
    options: { flag: "-f --foreground, -p --preserve-status, -v --verbose", text: "-k --kill-after, -s --signal" },
    stopsAt: 1,
    operands: ["text", "command"],
    class: "inspect",
    examples: { "timeout -s KILL 5 cat -n a": ["run cat -n a"], "timeout $X ls": ["run ls", "run … …"] },
  },
  {
    names: ["nice"],
    role: "wrapper",
    options: { text: "-n --adjustment" },
    stopsAt: 1,
    operands: ["command"],
    class: "inspect",
    examples: { "nice -n 5 ls": ["run ls"], "nice -5 ls": ["run ls"] },
  },
  {
    names: ["nohup", "setsid", "busybox", "toybox", "unbuffer", "chronic", "eatmydata", "ccache", "sccache", "shx"],
    role: "wrapper",
    stopsAt: 1,
    operands: ["command"],
    class: "inspect",
    examples: { "setsid -w ls -l": ["run ls -l"], "busybox cat a": ["run cat a"] },
  },
  {
    names: ["command"],
    role: "wrapper",
    options: { flag: "-v, -V, -p" },
    stopsAt: 1,
    operands: ["command"],
    operandsWith: { "-v -V": ["text..."] },
    class: "inspect",
    examples: { "command ls -v": ["run ls -v"], "command -v ls": [] },
  },
  {
    names: ["time"],
    role: "wrapper",
    options: { flag: "-p --portability, -v --verbose, -a --append, -l", text: "-f --format", write: "-o --output" },
    stopsAt: 1,
    operands: ["command"],
    class: "inspect",
    examples: { "/usr/bin/time -f %e -o b ls": ["write b", "run ls"] },
  },
  {
    names: ["stdbuf"],
    role: "wrapper",
    options: { text: "-i --input, -o --output, -e --error" },
    stopsAt: 1,
    operands: ["command"],
    class: "inspect",
    examples: { "stdbuf -oL -e 0 ls": ["run ls"] },
  },
  {
    names: ["ionice"],
    role: "wrapper",
    options: { text: "-c --class, -n --classdata, -p --pid, -P --pgid, -u --uid" },
    stopsAt: 1,
    operands: ["command"],
    operandsWith: { "-p -P -u": ["text..."] },
    class: "system",
    examples: { "ionice -c 3 ls": ["run ls"] },
  },
  {
    names: ["chrt", "taskset"],
    role: "wrapper",
    options: {
      flag: "-p --pid, -c --cpu-list, -a, -b --batch, -f --fifo, -i --idle, -o --other, -r --rr",
      text: "-T --sched-runtime, -P --sched-period, -D --sched-deadline",
    },
    stopsAt: 1,
    operands: ["text", "command"],
    operandsWith: { "-p": ["text..."] },
    class: "system",
    examples: { "taskset -c 0 ls": ["run ls"], "chrt -i 0 ls": ["run ls"] },
  },
  {
    names: ["prlimit", "numactl", "linux32", "linux64"],
    role: "wrapper",
    stopsAt: 1,
    otherOptionsAreText: true,
    operands: ["command"],
    class: "system",
    examples: { "prlimit --nofile=99 ls": ["run ls"] },
  },
  {
    names: ["setarch", "faketime"],
    role: "wrapper",
    options: { text: "-f" },
    stopsAt: 1,
    operands: ["text..."],
    otherOptionsAreText: true,
    uses: (line) => {
      // What comes first, an architecture or a time, is left out when an option does.
      const words = line.operands.slice(line.has("-f") || line.argv[1]?.text[0] === "-" ? 0 : 1);
      return runs(words.slice(words.findIndex((word) => word.text[0] !== "-")));
    },
    class: "inspect",
    examples: { "setarch x86_64 -R ls -l": ["run ls -l"], "setarch -R ls": ["run ls"] },
  },
  {
    names: ["caffeinate", "arch"],
    role: "wrapper",
    syntax: "words",
    options: { text: "-t, -w, -arch" },
    stopsAt: 1,
    operands: ["command"],
    class: "inspect",
    examples: { "caffeinate -i ls": ["run ls"] },
  },
  {
    names: ["xvfb-run"],
    role: "wrapper",
    options: { text: "-n --server-num, -s --server-args, -w --wait", write: "-e --error-file, -f --auth-file" },
    stopsAt: 1,
    operands: ["command"],
    class: "inspect",
    examples: { "xvfb-run -a ls": ["run ls"] },
  },
  {
    names: ["flock"],
    role: "wrapper",
    options: { text: "-w --wait --timeout, -E --conflict-exit-code, -c --command" },
    stopsAt: 2,
    operands: ["text", "command"],
    uses: (line) => {
      const [lock] = line.operands;
      return [
        ...(/^\d+$/.test(lock?.text ?? "") ? [] : writes(lock)),
        ...runsScript(line.last("-c"), { inUsersShell: true }),
      ];
    },
    class: "inspect",
    examples: { "flock -n b ls -l": ["run ls -l", "write b"], "flock b -c 'ls src'": ["write b", "shell ls src"] },
  },
  {
    names: ["watch"],
    role: "wrapper",
    options: { flag: "-x --exec", text: "-n --interval, -q --equexit", "text?": "-d --differences" },
    stopsAt: 1,
    operands: ["joinedScript"],
    operandsWith: { "-x": ["command"] },
    class: "inspect",
    examples: {
      "watch -n 1 ls -l '|' wc": ["shell ls -l | wc"],
      "watch sh -c 'ls a'": ["shell sh -c ls a", "run sh -c ls a"],
    },
  },
  {
    names: ["strace"],
    role: "wrapper",
    options: {
      text: "-e, -s --string-limit, -p --attach, -P --trace-path, -a, -b, -I, -O, -S, -X, -u --user, -E --env, -o --output",
    },
    stopsAt: 1,
    operands: ["text..."],
    otherOptionsAreText: true,
    uses: (line) => [
      ...line
        .values("-o")
        .flatMap((to) => (/^[|!]/.test(to.text) ? runsScript(derived(to, to.text.slice(1))) : writes(to))),
      ...runs(line.operands, { environment: splitAssignments(line.values("-E")).environment }),
    ],
    class: "system",
    examples: { "strace -f -e trace=file -o b ls": ["write b", "run ls"] },
  },
  {
    names: [
      "valgrind",
      "ltrace",
      "dtruss",
      "sshpass",
      "fakeroot",
      "proxychains",
      "proxychains4",
      "torsocks",
      "rlwrap",
      "dbus-run-session",
      "ssh-agent",
    ],
    stopsAt: 1,
    operands: ["command"],
    class: "execute",
    examples: { "valgrind --leak-check=full ls": ["run ls", "guess full"] },
  },
  {
    names: ["script"],
    role: "wrapper",
    options: {
      text: "-c --command, -E --echo, -m --logging-format",
      write: "-O --log-out, -I --log-in, -B --log-io, -T --log-timing",
    },
    stopsAt: 2,
    operands: ["write", "text..."],
    uses: (line) =>
      orShell(line, [...runsScript(line.last("-c"), { inUsersShell: true }), ...runs(line.operands.slice(1))]),
    examples: { "script -qc 'ls src' b": ["write b", "shell ls src"], "script -q b ls -l": ["write b", "run ls -l"] },
  },
  {
    names: ["xargs"],
    role: "wrapper",
    options: {
      flag: "-0 --null, -r --no-run-if-empty, -t --verbose, -p --interactive, -x --exit, -o --open-tty",
      text: "-I, -J, -L, -E, -R, -S, -n --max-args, -P --max-procs, -s --max-chars, -d --delimiter, --process-slot-var",
      "text?": "-i --replace, -l --max-lines, -e --eof",
      read: "-a --arg-file",
    },
    stopsAt: 1,
    operands: ["text..."],
    uses: xargsUses,
    class: "inspect",
    examples: { "xargs -r -P 2 wc -l": ["run wc -l …"], "xargs -a a -I % cp % out": ["read a", "run cp … out"] },
  },
  {
    names: ["parallel"],
    role: "wrapper",
    options: {
      flag: "-0 --null, -k --keep-order, -q --quote, -X, -m, --xargs, -u, --bar, --eta, --tag, --pipe, --will-cite",
      text: "-j --jobs -P, -I, -n --max-args, -N, -L, -d --delimiter, -S --sshlogin, --halt, --timeout, --delay, --retries",
      read: "-a --arg-file",
      write: "--joblog, --results",
      folder: "--workdir --wd",
      opaque: "--rpl, --ssh, --colsep -C, --arg-sep",
    },
    stopsAt: 1,
    operands: ["text..."],
    uses: parallelUses,
    examples: {
      "parallel -j2 wc -l ::: a b": ["shell wc -l 'a'", "shell wc -l 'b'"],
      "parallel cat {}": ["shell cat '…'"],
    },
  },
  {
    names: ["entr", "watchexec"],
    options: { flag: "-s", text: "-e --exts, -w --watch, -i --ignore" },
    stopsAt: 1,
    operands: ["joinedScript"],
    class: "build",
    examples: { "watchexec -e ts ls src": ["shell ls src"] },
  },
  {
    names: ["hyperfine", "concurrently"],
    syntax: "exact",
    options: {
      text: "-w --warmup, -r --runs, -m --min-runs, -M --max-runs, -n --command-name --names, --style",
      script: "-p --prepare, -s --setup, --cleanup, --conclude",
      program: "-S --shell",
      opaque: "-L --parameter-list, -P --parameter-scan",
      read: "--input",
      write: "--export-json, --export-csv, --export-markdown, --output",
    },
    operands: ["script..."],
    class: "build",
    examples: { "hyperfine -r 2 'ls src'": ["shell ls src"] },
  },
  {
    names: ["dotenv", "env-cmd", "dotenvx"],
    role: "wrapper",
    options: { text: "-e -f --file --env-file, -v, -c", flag: "-o --override, --silent" },
    stopsAt: 1,
    operands: ["text..."],
    commands: [
      { names: ["run"], role: "wrapper", options: { text: "-f --env-file" }, stopsAt: 1, operands: ["text..."] },
      ...each("list, get, keypair", { class: "reveal", says: "prints the settings in an env file" }),
    ],
    uses: (line) => [
      ...(line.has("-f") ? line.values("-f") : [value(".env")]).flatMap((file) => usesFile(file)),
      ...runs(line.operands, { environment: splitAssignments(line.values("-v")).environment }),
    ],
    class: "execute",
    examples: { "dotenv -e a -- ls": ["use a", "run ls"], "dotenvx run -- ls": ["use .env", "run ls"] },
  },
  {
    // Runs the command it is given, and shortens the output.
    names: ["rtk"],
    role: "wrapper",
    stopsAt: 1,
    commands: [
      ...each("proxy, err, test, summary", { role: "wrapper", stopsAt: 1, operands: ["joinedScript"] }),
      {
        names: ["read"],
        class: "inspect",
        options: { text: "-l --level, -m --max-lines, --tail-lines" },
        operands: ["read..."],
      },
      {
        names: ["grep"],
        role: "wrapper",
        stopsAt: 1,
        operands: ["text..."],
        otherOptionsAreText: true,
        uses: (line) =>
          runs([value("grep"), value("-r"), ...line.argv.slice(line.argv.findIndex((w) => w.text === "grep") + 1)]),
      },
    ],
    operands: ["command"],
    class: "execute",
    examples: {
      "rtk git status -s": ["run git status -s"],
      "rtk read a": ["read a"],
      "rtk grep x src": ["run grep -r x src"],
    },
  },
];
