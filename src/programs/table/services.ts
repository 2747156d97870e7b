// Services, scheduled jobs and their logs. What installs something to run later also writes to where that is kept.
import type { Use } from "../../model/use";
import { type Value, value } from "../../model/value";
import type { CommandLine } from "../command-line";
import { INSPECTS } from "../grammars/packages";
import { destroys } from "../grammars/verbs";
import { ALL_TEXT, each, type ProgramRow } from "../row";
import { contacts, runsScript, showsEnvironment, unresolved, writes } from "../uses";

const CRONTABS = value("/var/spool/cron/crontabs");

const unitFolder = (line: CommandLine): Use[] =>
  writes(value(line.has("--user") ? `${line.context.home}/.config/systemd/user` : "/etc/systemd/system"));

function crontabUses(line: CommandLine): Use[] {
  const { stdin } = line.context;
  if (line.has("-l") && line.hasOnly("-l -u")) return [];
  const isFed = !line.has("-r -e") && line.operands.every((word) => word.text === "-");
  const jobs = stdin.known
    ? runsScript(value(stdin.text.replace(/^[ \t]*(@\w+|[\d*]\S*([ \t]+\S+){4})[ \t]+/gm, "")))
    : unresolved("schedules computed commands");
  return [...writes(CRONTABS), ...(isFed ? jobs : [])];
}

const POWER_COMMANDS: Readonly<Record<string, string>> = { 0: "poweroff", 6: "reboot" };

/** `systemctl reboot` is `reboot`. */
const asPowerCommand = ({ scan }: CommandLine): Value[][] => [[...scan.subcommands.slice(0, 1)]];

export const SERVICE_ROWS: readonly ProgramRow[] = [
  {
    names: ["systemctl"],
    options: {
      flag: "--user, --system, -a --all, -l --full, -q --quiet, --failed, --now, -h --help, -f --force",
      text: "-t --type, --state, -p --property, -P, -n --lines, -o --output, -s --signal, -M --machine",
      host: "-H --host",
    },
    ...ALL_TEXT,
    help: "-h",
    class: "system",
    classAlone: "inspect",
    alsoWith: { "-M": "system" },
    commands: [
      ...each(
        `status, show, cat, help, is-active, is-enabled, is-failed, is-system-running, get-default, list-units, list-unit-files, list-timers, list-sockets, list-jobs, list-dependencies, list-machines, list-automounts, list-paths`,
        INSPECTS,
      ),
      { names: ["show-environment"], ...INSPECTS, uses: showsEnvironment },
      ...each("enable, reenable, link, edit, mask, preset, add-wants, add-requires, set-default", {
        operands: ["target..."],
        uses: unitFolder,
      }),
      ...each("reboot soft-reboot kexec, poweroff, halt", { equivalents: asPowerCommand }),
    ],
    examples: { "systemctl status web": [], "systemctl --user enable a": ["write /home/dev/.config/systemd/user"] },
    classExamples: { "systemctl is-active web": "inspect", "systemctl restart status": "system", systemctl: "inspect" },
  },
  {
    names: ["service", "rc-service", "invoke-rc.d"],
    ...ALL_TEXT,
    class: (line) => (line.has("--status-all") || line.operands[1]?.text === "status" ? "inspect" : "system"),
    examples: {},
    classExamples: { "service web status": "inspect", "service status stop": "system" },
  },
  {
    names: ["journalctl"],
    options: {
      flag: `--rotate, --flush, --sync, --relinquish-var, --smart-relinquish-var, --setup-keys, --update-catalog,
        --verify, --user, --system`,
      text: "--vacuum-size, --vacuum-time, --vacuum-files, -u --unit, -S --since, -U --until, -g --grep, -o, -p, -n, -t",
      read: "--file, -D --directory",
      write: "--cursor-file",
    },
    ...ALL_TEXT,
    class: "inspect",
    classWith: {
      "--vacuum-size --vacuum-time --vacuum-files": destroys("deletes the system's logs"),
      "--rotate --flush --sync --relinquish-var --smart-relinquish-var --setup-keys --update-catalog": "system",
    },
    examples: {},
    classExamples: {
      "journalctl -u web -f": "inspect",
      "journalctl --rot": "system",
      "journalctl --vacuum-time=1d": "destroy",
    },
  },
  {
    names:
      "loginctl timedatectl hostnamectl localectl resolvectl networkctl machinectl busctl coredumpctl systemd-analyze bootctl".split(
        " ",
      ),
    ...ALL_TEXT,
    class: "system",
    classAlone: "inspect",
    commands: each(
      `status, show, list, info, tree, query, statistics, time, blame, critical-chain, verify, security, calendar, timesync-status, list-sessions, list-users, list-timezones, list-locales, show-session, show-user, session-status, user-status`,
      INSPECTS,
    ),
    examples: {},
    classExamples: { timedatectl: "inspect", "timedatectl set-time 12:00": "system" },
  },
  {
    names: ["launchctl"],
    ...ALL_TEXT,
    class: "system",
    commands: [
      ...each(
        "list, print, print-disabled, print-cache, blame, procinfo, hostinfo, managername, version, help, error",
        INSPECTS,
      ),
      ...each("load, bootstrap, enable", {
        operands: ["target..."],
        uses: ({ context }) => writes(value(`${context.home}/Library/LaunchAgents`)),
      }),
      { names: ["submit"], options: { text: "-l, -p", write: "-o, -e" }, operands: ["command"] },
      ...each("asuser, bsexec", { stopsAt: 1, operands: ["text", "command"] }),
      { names: ["reboot"], equivalents: asPowerCommand },
    ],
    examples: { "launchctl submit -l a -- ls": ["run ls"] },
    classExamples: { "launchctl list": "inspect", "launchctl unload a": "system" },
  },
  {
    names: ["crontab"],
    options: { flag: "-l, -r, -e, -i", text: "-u" },
    operands: ["read"],
    uses: crontabUses,
    class: "system",
    classWith: { "-r": destroys("deletes every scheduled job"), "-e": "system", "-l": "inspect" },
    examples: {
      "crontab -l": [],
      "crontab a": ["read a", "write /var/spool/cron/crontabs"],
      "crontab -": ["write /var/spool/cron/crontabs", "unresolved"],
    },
    classExamples: { "crontab -l": "inspect", "crontab -r": "destroy" },
  },
  {
    names: ["at", "batch"],
    options: { flag: "-l, -c, -r -d", read: "-f" },
    operands: ["text..."],
    uses: (line) => {
      if (line.has("-l -c -r")) return [];
      return [...writes(value("/var/spool/at")), ...(line.has("-f") ? [] : runsScript(line.context.stdin))];
    },
    class: "system",
    classWith: { "-r": "system", "-l": "inspect" },
    examples: { "at now": ["write /var/spool/at", "shell …"] },
  },
  {
    names: ["pm2", "supervisorctl"],
    class: "system",
    commands: each("list ls l, status, show describe info, logs log, tail, ping, pid, avail, version", INSPECTS),
    examples: {},
    classExamples: { "pm2 logs": "inspect", "pm2 delete all": "system" },
  },
  {
    names: ["nginx", "apachectl", "httpd", "sshd"],
    options: { flag: "-t, -v, -V", read: "-c, -f" },
    ...ALL_TEXT,
    class: (line) =>
      line.has("-t -v -V") && line.hasOnly("-t -v -V -c -f") && line.operands.length === 0 ? "inspect" : "system",
    examples: {},
    classExamples: { "nginx -t": "inspect", "nginx -s reload": "system" },
  },
  {
    names: ["shutdown", "reboot", "poweroff", "halt", "init", "telinit"],
    ...ALL_TEXT,
    class: "system",
    says: "stops or restarts this machine",
    equivalents: ({ program, operands }) => {
      const name = program.endsWith("init") ? POWER_COMMANDS[operands[0]?.text.slice(0, 1) ?? ""] : undefined;
      return name ? [[value(name)]] : [];
    },
    examples: { "shutdown -h now": [] },
  },
  {
    names: ["logger"],
    options: { read: "-f --file", text: "-n --server, -t --tag, -p --priority" },
    ...ALL_TEXT,
    uses: (line) => contacts(line.last("-n"), "write"),
    class: "system",
    examples: { "logger -f a": ["read a"] },
  },
];
