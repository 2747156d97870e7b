import type { Use } from "../../model/use";
import { derived, UNKNOWN } from "../../model/value";
import { withPort } from "../../paths/address";
import type { CommandLine } from "../command-line";
import { rsyncClasses, rsyncUses, rsyncWalk } from "../grammars/rsync";
import {
  mayReachOtherHost,
  remoteOperandUses,
  remoteUrl,
  sshPort,
  sshSettingUses,
  sshUses,
  uploads,
} from "../grammars/ssh";
import { isRemote, transfers } from "../grammars/transfer";
import type { Classes, ProgramRow } from "../row";
import { contacts, edits, reads, usesFile } from "../uses";

const RUNS_REMOTELY: Classes = [{ class: "execute", says: "runs commands on another machine" }, "request"];
const WRITES_REMOTELY: Classes = [{ class: "change", says: "writes files on another machine" }, "request"];

function sshClasses(line: CommandLine): Classes {
  const [host, ...command] = line.operands;
  if (!host) return "inspect";
  // `ssh -T git@host` is how a key is tested against a forge, which offers no shell.
  const startsNoShell = line.has("-N -W -O") || (host.text.startsWith("git@") && !line.context.piped);
  return command.length === 0 && startsNoShell ? "request" : RUNS_REMOTELY;
}

function sftpUses(line: CommandLine): Use[] {
  const port = sshPort(line, "-P");
  const hosts = line.operands
    .slice(0, 1)
    .map((host) => remoteUrl(isRemote(host) ? host : derived(host, `${host.text}:`), port));
  return [...sshSettingUses(line), ...hosts.flatMap((host) => contacts(host, "write", mayReachOtherHost(line)))];
}

export const SSH_ROWS: readonly ProgramRow[] = [
  {
    names: ["ssh", "autossh"],
    class: sshClasses,
    classWith: { "-G": "inspect" },
    options: {
      flag: "-4, -6, -A, -a, -C, -f, -G, -g, -K, -k, -M, -N, -n, -q, -s, -T, -t, -V, -v, -X, -x, -Y, -y",
      text: "-o, -p, -l, -L, -R, -D, -J, -W, -b, -B, -c, -e, -m, -O, -P, -Q, -S, -w",
      use: "-i, -F",
      write: "-E",
      opaque: "-I",
    },
    // A file of settings can name commands, which even `-G` runs.
    alsoWith: { "-F": "execute" },
    stopsAt: 2,
    operands: ["text..."],
    uses: sshUses,
    classExamples: {
      "ssh a.invalid uptime": "execute request",
      "ssh -T git@a.invalid": "request",
      "ssh -V": "inspect",
    },
    examples: {
      "ssh -i a a.invalid -p 2 ls -l /srv": ["use a", "send to a.invalid:2", "remote shell ls -l /srv"],
      "ssh -o 'ProxyCommand=date' a.invalid": ["shell date", "send to a.invalid:22 (redirected)"],
      "ssh -J b.invalid a.invalid": ["send to b.invalid", "send to a.invalid:22 (redirected)"],
      "ssh -NL 1:b.invalid:2 a.invalid": ["send to a.invalid:22", "send to b.invalid:2"],
    },
  },
  {
    names: ["mosh"],
    class: RUNS_REMOTELY,
    options: { text: "-p --port, --server, --predict", script: "--ssh", program: "--client" },
    operands: ["writeHost", "remoteCommand"],
    examples: { "mosh a.invalid -- ls": ["send to a.invalid", "remote run ls"] },
  },
  {
    names: ["scp"],
    class: (line) => (uploads(line) ? WRITES_REMOTELY : line.operands.some(isRemote) ? ["request", "edit"] : "edit"),
    alsoWith: { "-F": "execute" },
    options: {
      flag: "-3, -4, -6, -A, -B, -C, -O, -p, -q, -R, -r, -s, -T, -v",
      text: "-o, -P, -J, -c, -l, -X",
      use: "-i, -F",
      program: "-S, -D",
    },
    operands: ["text..."],
    uses: (line) => [
      ...sshSettingUses(line),
      ...transfers(line, line.has("-r") ? { followsLinks: true } : undefined),
      ...remoteOperandUses(line, sshPort(line, "-P"), mayReachOtherHost(line)),
    ],
    classExamples: { "scp a a.invalid:": "change request", "scp a.invalid:a .": "request edit" },
    examples: {
      "scp -r src a.invalid:/srv": ["read src/**", "send to ssh://a.invalid:22/srv"],
      "scp -P 2 me@a.invalid:/srv/a b": ["copy a to b", "contact ssh://me@a.invalid:2/srv/a"],
      "scp localhost:a b": ["copy a to b", "contact ssh://localhost:22/~/a", "read /home/dev/a/**"],
    },
  },
  {
    names: ["sftp"],
    class: WRITES_REMOTELY,
    options: {
      flag: "-4, -6, -A, -a, -C, -f, -N, -p, -q, -r, -v",
      text: "-o, -P, -J, -B, -c, -l, -R, -s, -X",
      use: "-i, -F",
      settings: "-b",
      program: "-S, -D",
    },
    operands: ["text..."],
    writesWorkingFolder: true,
    uses: sftpUses,
    examples: { "sftp -b a a.invalid": ["read a", "unresolved read", "send to ssh://a.invalid:22/~/"] },
  },
  {
    names: ["rsync"],
    class: rsyncClasses,
    alsoWith: { "--rsync-path -M --daemon": "execute" },
    dryRun: "-n",
    syntax: "exact",
    options: {
      flag: `-a --archive, -r --recursive, -v --verbose, -z --compress, -L --copy-links, -n --dry-run, -P, -h --human-readable,
        -q --quiet, -u --update, -c --checksum, -R --relative, -b --backup, -d --dirs, -l --links, -k --copy-dirlinks,
        -K --keep-dirlinks, -H --hard-links, -p --perms, -E --executability, -A --acls, -X --xattrs, -o --owner, -g --group,
        -D, -t --times, -U --atimes, -N --crtimes, -O --omit-dir-times, -J --omit-link-times, -S --sparse, -W --whole-file,
        -x --one-file-system, -m --prune-empty-dirs, -I --ignore-times, -y --fuzzy, -C --cvs-exclude, -F, -0 --from0,
        -s --secluded-args --protect-args, -8 --8-bit-output, -i --itemize-changes, -4 --ipv4, -6 --ipv6, -V --version,
        --progress, --remove-source-files --remove-sent-files, --inc-recursive, --inplace, --append, --append-verify,
        --old-dirs, --old-d, --mkpath, --copy-unsafe-links, --safe-links, --munge-links, --devices, --copy-devices,
        --write-devices, --specials, --open-noatime, --super, --fake-super, --preallocate, --existing --ignore-non-existing,
        --ignore-existing, --ignore-missing-args, --ignore-errors, --force, --partial, --delay-updates, --numeric-ids,
        --size-only, --old-args, --trust-sender, --blocking-io, --stats, --list-only, --fsync, --daemon, --help,
        --delete --del --delete-before --delete-during --delete-after --delete-delay --delete-excluded --delete-missing-args`,
      text: `--exclude, --include, -f --filter, -B --block-size, -@ --modify-window, -M --remote-option, --chmod, --chown,
        --port, --bwlimit, --timeout, --contimeout, --rsync-path, --max-size, --min-size, --max-delete, --max-alloc, --info,
        --debug, --stderr, --suffix, --checksum-choice --cc, --usermap, --groupmap, --compress-choice --zc,
        --compress-level --zl, --skip-compress, --copy-as, --address, --sockopts, --outbuf, --out-format, --log-file-format,
        --stop-after, --stop-at, --protocol, --iconv, --checksum-seed`,
      read: `--files-from, --exclude-from, --include-from, --link-dest, --copy-dest, --compare-dest, --early-input,
        --read-batch, --config`,
      use: "--password-file",
      write: "--log-file, --backup-dir, --partial-dir, --write-batch, --only-write-batch, -T --temp-dir",
      script: "-e --rsh",
    },
    operands: ["text..."],
    walk: rsyncWalk,
    uses: rsyncUses,
    classExamples: {
      "rsync -a src out": "edit",
      "rsync -a --delete src/ out": "discard edit",
      "rsync -a a.invalid:src out": "request edit",
      "rsync -a src a.invalid:": "change request",
      "rsync -a --delete src a.invalid:": "destroy request",
      "rsync -an --delete src a.invalid:": "inspect",
    },
    examples: {
      "rsync -a --exclude b src out": ["read src/**", "copy src to out"],
      "rsync -e 'ssh -p 2' a a.invalid:": ["shell ssh -p 2", "read a", "send to ssh://a.invalid:2/~/"],
      "rsync -e 'ssh -J b' a a.invalid:/": ["shell ssh -J b", "read a", "send to ssh://a.invalid:22/ (redirected)"],
      "rsync a.invalid::pub/": ["contact rsync://a.invalid/pub/"],
      "rsync -r --delete src/ out": ["read src//**", "copy src/ to out", "write out/**"],
    },
  },
  {
    names: ["ssh-copy-id"],
    class: [{ class: "change", says: "lets a key log in to another machine" }, "request"],
    options: { flag: "-f, -n, -s, -x", text: "-o, -p, -t", use: "-i, -F" },
    operands: ["writeHost"],
    uses: sshSettingUses,
    examples: { "ssh-copy-id -i a a.invalid": ["use a", "send to a.invalid"] },
  },
  {
    names: ["ssh-keyscan"],
    class: "request",
    options: { flag: "-4, -6, -c, -D, -H, -q, -v", text: "-p, -T, -t, -O", read: "-f" },
    operands: ["text..."],
    uses: (line) =>
      [...line.operands, ...(line.has("-f") ? [UNKNOWN] : [])].flatMap((list) =>
        list.text.split(",").flatMap((host) => contacts(withPort(derived(list, host), sshPort(line, "-p")))),
      ),
    examples: { "ssh-keyscan -t rsa a.invalid": ["contact a.invalid:22"] },
  },
  {
    names: ["ssh-keygen"],
    // With no file named, it writes in `~/.ssh`.
    class: (line) =>
      line.has("-l -y -e -F -L -B") && !line.has("-R -p -c -s") ? "inspect" : line.has("-f") ? "edit" : "system",
    options: {
      flag: "-l, -y, -e, -L, -B, -q, -v, -p, -c, -H",
      text: "-t, -b, -C, -F, -R, -E, -m, -f, -a, -I, -n, -O, -V, -Y, -z",
      credential: "-N, -P",
      use: "-s",
      opaque: "-D, -w",
    },
    uses: (line) =>
      (line.has("-R -p -c -H") ? edits : line.has("-l -y -e -L -B") ? usesFile : line.has("-F") ? reads : edits)(
        line.last("-f"),
      ),
    classExamples: { "ssh-keygen -lf a": "inspect", "ssh-keygen -t ed25519": "system", "ssh-keygen -f a": "edit" },
    examples: { "ssh-keygen -lf a": ["use a"], "ssh-keygen -f a": ["read a", "write a"] },
  },
  {
    names: ["ssh-add"],
    class: (line) => (line.has("-l -L") && line.hasOnly("-l -L -E") ? "inspect" : "system"),
    options: { flag: "-l, -L", text: "-t, -E" },
    operands: ["use..."],
    classExamples: { "ssh-add -l": "inspect", "ssh-add -D": "system" },
    examples: { "ssh-add a": ["use a"] },
  },
];
