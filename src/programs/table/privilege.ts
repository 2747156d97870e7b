import { orShell } from "../roles";
import type { ProgramRow } from "../row";
import { joinWords, runs, runsScript, splitAssignments } from "../uses";

const AS_OTHER_USER = { dropsVariables: true } as const;

export const PRIVILEGE_ROWS: readonly ProgramRow[] = [
  {
    names: ["sudo", "doas", "pkexec", "run0", "gosu"],
    role: "privileged",
    options: {
      flag: "-s --shell, -i --login, -e --edit, -E --preserve-env, -n --non-interactive, -S --stdin, -l --list, -H, -k",
      text: "-u --user, -g --group, -p --prompt, -C --close-from, -h --host, -r --role, -t --type, -T, -U --other-user",
      folder: "-D --chdir, -R --chroot",
    },
    stopsAt: 1,
    operands: ["text..."],
    operandsWith: { "-e": ["edit..."] },
    uses: (line) => {
      if (line.has("-e -l")) return [];
      const { environment, argv } = splitAssignments(line.operands.slice(line.program === "gosu" ? 1 : 0));
      const uses = runs(argv, { environment, ...AS_OTHER_USER });
      return line.has("-s -i") ? orShell(line, uses) : uses;
    },
    class: "system",
    examples: {
      "sudo -u dev A=1 ls -l": ["run A=1 ls -l"],
      "sudo -e a": ["read a", "write a"],
      "sudo -i": ["shell …"],
    },
  },
  {
    names: ["sudoedit"],
    role: "privileged",
    operands: ["edit..."],
    class: "system",
    examples: { "sudoedit a": ["read a", "write a"] },
  },
  {
    names: ["su", "runuser"],
    role: "privileged",
    options: { text: "-c --command --session-command, -u --user, -g --group, -G --supp-group, -s --shell" },
    operands: ["text..."],
    uses: (line) =>
      orShell(line, line.has("-u") ? runs(line.operands, AS_OTHER_USER) : runsScript(line.last("-c"), AS_OTHER_USER)),
    class: "system",
    examples: { "su - dev -c 'ls src'": ["shell ls src"], "runuser -u dev -- ls -l": ["run ls -l"] },
  },
  {
    names: ["sg", "newgrp"],
    role: "privileged",
    options: { text: "-c" },
    operands: ["text..."],
    uses: (line) => orShell(line, runsScript(line.last("-c") ?? joinWords(line.operands.slice(1)))),
    class: "system",
    examples: { "sg staff -c 'ls src'": ["shell ls src"] },
  },
  {
    names: ["chroot"],
    role: "privileged",
    stopsAt: 1,
    operands: ["folder", "command"],
    class: "system",
    examples: { "chroot src ls": ["cd src", "run ls"] },
  },
  {
    names: ["unshare", "nsenter", "setpriv", "systemd-run", "firejail", "sandbox-exec"],
    options: { text: "-t --target, -S --setuid, -G --setgid, --reuid, --regid, --unit, --property", folder: "--wd" },
    stopsAt: 1,
    operands: ["command"],
    class: "system",
    examples: { "unshare -rn ls": ["run ls"] },
  },
];
