// Processes, users, the kernel, network interfaces and firewalls.
import type { CommandLine } from "../command-line";
import { INSPECTS } from "../grammars/packages";
import { destroys, reveals } from "../grammars/verbs";
import { ALL_TEXT, type Classes, each, type ProgramRow } from "../row";
import { contacts, runs } from "../uses";

/** It only looks when it is given nothing but these options and at most this many operands. */
const looksWithOnly =
  (options: string, mostOperands: number) =>
  (line: CommandLine): Classes =>
    line.hasOnly(options) && line.operands.length <= mostOperands ? "inspect" : "system";

const STOPS_PROCESSES = { class: "system", says: "stops processes" } as const;

/** `ip OBJECT` and `ip OBJECT show …` only look. Here `s` is not short for `show`, since `ip link s` is `set`. */
const classOfIp = (line: CommandLine): Classes =>
  !line.has("-b -batch") &&
  !line.scan.openOptions &&
  /^(sh(ow?)?|l|ls|li(st?)?|get)$/.test(line.operands[1]?.text ?? "show")
    ? "inspect"
    : "system";

export const ADMINISTRATION_ROWS: readonly ProgramRow[] = [
  {
    names:
      `top htop btop free uptime uname whoami groups logname users who w last lastlog tty locale getconf lscpu lsmem lsusb
      lspci lsmod lsns lshw lsof lsb_release modinfo netstat vmstat iostat mpstat pidstat pstree pmap pwdx ipcs sync
      atq sensors getenforce sestatus getcap infocmp fc-list fc-match`.split(/\s+/),
    ...INSPECTS,
    examples: { "lsof -i :3000": [] },
  },
  {
    names: ["kill"],
    syntax: "words",
    options: { text: "-s --signal" },
    ...ALL_TEXT,
    class: ({ argv }) =>
      /^-[0lL]$/.test(argv[1]?.text ?? "") && !argv.slice(2).some(({ text }) => text[0] === "-") ? "inspect" : "system",
    examples: { "kill -l": [] },
    classExamples: { "kill -0 1": "inspect", "kill -9 1": "system" },
  },
  {
    names: ["pkill", "killall", "killall5", "skill", "xkill", "kill-port"],
    ...ALL_TEXT,
    ...STOPS_PROCESSES,
    examples: { "pkill a": [] },
  },
  {
    names: ["fuser"],
    options: { flag: "-k --kill" },
    ...INSPECTS,
    classWith: { "-k": STOPS_PROCESSES },
    examples: {},
    classExamples: { "fuser -k 80/tcp": "system" },
  },
  {
    names: ["ss"],
    options: { flag: "-K --kill", write: "-D --diag", read: "-F --filter" },
    ...INSPECTS,
    classWith: { "-K": "system" },
    examples: { "ss -ltnp": [] },
  },
  {
    names: ["dmesg"],
    options: {
      flag: "-C --clear, -c --read-clear, -D --console-off, -E --console-on",
      text: "-n --console-level",
      read: "-F --file",
    },
    ...INSPECTS,
    classWith: { "-C -c -D -E -n": "system" },
    examples: { "dmesg -T": [] },
  },
  {
    names: ["sysctl"],
    ...ALL_TEXT,
    class: (line) =>
      line.hasOnly("-a -A -n -N -e -h -b -d --all") &&
      line.operands.every(({ text, known }) => known && !text.includes("="))
        ? "inspect"
        : "system",
    examples: {},
    classExamples: { "sysctl -n hw.ncpu": "inspect", "sysctl a.b=1": "system" },
  },
  {
    names: ["getent"],
    ...INSPECTS,
    class: ({ operands: [database] }) =>
      !database || (database.known && !database.text.endsWith("shadow"))
        ? "inspect"
        : reveals("prints password hashes"),
    uses: ({ operands: [database, ...keys] }) =>
      /^a?hosts/.test(database?.text ?? "") ? keys.flatMap((name) => contacts(name)) : [],
    examples: { "getent hosts example.invalid": ["contact example.invalid"] },
    classExamples: { "getent passwd dev": "inspect", "getent shadow": "reveal" },
  },
  {
    names:
      `useradd adduser usermod groupadd addgroup groupmod groupdel passwd chpasswd gpasswd chsh chfn chage visudo vipw
      renice modprobe insmod rmmod setenforce setcap update-grub grub-install efibootmgr update-ca-certificates
      update-rc.d chkconfig`.split(/\s+/),
    ...ALL_TEXT,
    class: "system",
    examples: { "usermod -aG docker dev": [] },
  },
  {
    names: ["userdel", "deluser"],
    options: { flag: "-r --remove --remove-home --remove-all-files" },
    ...ALL_TEXT,
    class: "system",
    alsoWith: { "-r": destroys("deletes a user's files") },
    examples: {},
    classExamples: { "userdel -r dev": "destroy system" },
  },
  {
    names: ["ldconfig"],
    ...ALL_TEXT,
    class: "system",
    classWith: { "-p --print-cache": "inspect" },
    examples: { "ldconfig -p": [] },
  },
  {
    names: ["stty"],
    ...ALL_TEXT,
    class: (line) => (line.operands.every(({ text }) => text === "size") ? "inspect" : "system"),
    examples: { "stty size": [] },
  },
  {
    names: ["nvidia-smi"],
    syntax: "words",
    ...ALL_TEXT,
    options: { text: "-i --id, -d --display, --query-gpu, --query-compute-apps, --format, -l --loop", flag: "-L, -q" },
    class: looksWithOnly("-i -d --query-gpu --query-compute-apps --format -l -L -q", 0),
    examples: {},
    classExamples: { "nvidia-smi -L": "inspect", "nvidia-smi -pm 1": "system" },
  },
  {
    names: ["ifconfig", "iwconfig", "ethtool", "arp"],
    ...ALL_TEXT,
    class: looksWithOnly("-a -l -n -v -u -i", 1),
    examples: {},
    classExamples: { "ifconfig en0": "inspect", "ifconfig en0 down": "system", "arp -d a": "system" },
  },
  {
    names: ["route"],
    ...ALL_TEXT,
    class: ({ operands }) => (/^(get|print)$/.test(operands[0]?.text ?? "get") ? "inspect" : "system"),
    examples: {},
    classExamples: { "route -n": "inspect", "route del default": "system" },
  },
  {
    names: ["ip"],
    syntax: "words",
    options: {
      flag: "-4, -6, -s -stats, -d -details, -o -oneline, -j -json, -p -pretty, -br -brief, -c -color",
      text: "-n -netns, -f -family",
      read: "-b -batch",
    },
    stopsAt: 1,
    ...ALL_TEXT,
    class: classOfIp,
    uses: ({ operands }) => (operands[1]?.text === "exec" ? runs(operands.slice(3)) : []),
    examples: { "ip netns exec a ls": ["run ls"] },
    classExamples: { "ip -br a": "inspect", "ip route get 192.0.2.1": "inspect", "ip link s eth0 down": "system" },
  },
  {
    names: ["iptables", "ip6tables"],
    options: { flag: "-L --list, -S --list-rules, -n --numeric, -v --verbose, -x, --line-numbers", text: "-t --table" },
    ...ALL_TEXT,
    class: (line) => (line.has("-L -S") ? looksWithOnly("-L -S -n -v -x --line-numbers -t", 2)(line) : "system"),
    examples: {},
    classExamples: { "iptables -nL INPUT": "inspect", "iptables -F": "system" },
  },
  {
    names: ["ufw", "nft"],
    ...ALL_TEXT,
    class: "system",
    // nft joins its words, and a `;` starts another command.
    commands: each("status, show, list, version", {
      ...INSPECTS,
      class: ({ operands }) =>
        operands.every(({ text, known }) => known && !/[;\n]/.test(text)) ? "inspect" : "system",
    }),
    examples: {},
    classExamples: { "ufw status": "inspect", "ufw disable": "system", "nft list 'tables;' flush ruleset": "system" },
  },
  {
    names: ["firewall-cmd"],
    ...ALL_TEXT,
    class: ({ argv }) =>
      argv.slice(1).every(({ text }) => /^--(state|permanent|zone=.*|(list|get|query|info)-.*)$/.test(text))
        ? "inspect"
        : "system",
    examples: {},
    classExamples: { "firewall-cmd --list-all": "inspect", "firewall-cmd --add-port=80/tcp": "system" },
  },
  {
    names: ["nmcli"],
    ...ALL_TEXT,
    options: { flag: "-s --show-secrets, -t --terse", text: "-f --fields, -g --get-values" },
    class: ({ operands }) => (/^(show|status)$/.test(operands[1]?.text ?? "show") ? "inspect" : "system"),
    alsoWith: { "-s": reveals("prints network passwords") },
    examples: {},
    classExamples: { "nmcli device status": "inspect", "nmcli -s connection show a": "reveal inspect" },
  },
  {
    names: ["secret-tool", "keyring"],
    ...ALL_TEXT,
    class: "system",
    commands: each("lookup, search, get", { ...ALL_TEXT, class: reveals("prints a stored password") }),
    examples: {},
    classExamples: { "secret-tool lookup a b": "reveal" },
  },
];
