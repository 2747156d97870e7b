import { basename } from "node:path";
import type { Access } from "../../src/model/path";
import { CWD, type Disk, HOME, isIgnoredByGit, isWithin } from "./disk";
import type { Syscall } from "./strace";
import { Tree } from "./tree";

export interface FileObservation {
  readonly kind: "file";
  readonly access: Access;
  /** Its real location. When `how` acts on a link itself, that is the link's. */
  readonly path: string;
  readonly how: "opened" | "created" | "changed" | "renamed" | "removed" | "linked";
  readonly entry: "file" | "folder" | "link";
  readonly program: string;
  readonly pid: number;
}

export interface RunObservation {
  readonly kind: "run";
  readonly program: string;
  readonly args: readonly string[];
}

export type Observation = FileObservation | RunObservation;

interface Process {
  program: string;
  executable: string;
  cwd: string;
  /** It is a script file or a program's helper, so what it starts is that program's own business. */
  inside: boolean;
  /** It is git at work on the files that it tracks or may track, which pdp leaves to git's own rule. */
  managesWorkTree?: boolean;
}

export interface Observed {
  /** What the line did inside the home folder, and the programs it started, in order. */
  readonly observations: readonly Observation[];
  /** Every path in the home that it may have changed, including those that count as no access. */
  readonly changed: readonly string[];
}

const FORKS = ["clone", "clone3", "fork", "vfork"];
const OPENS = ["open", "openat", "openat2", "creat"];
const CHANGES = [
  ...["chmod", "fchmod", "fchmodat", "chown", "lchown", "fchown", "fchownat"],
  ...["truncate", "utime", "utimes", "futimesat", "utimensat"],
];
const CREATIONS = ["mkdir", "mkdirat", "mknod", "mknodat", "symlink", "symlinkat"];
const REMOVALS = ["unlink", "unlinkat", "rmdir"];
const RENAMES = ["rename", "renameat", "renameat2"];
const HARD_LINKS = ["link", "linkat"];
const WRITES = [...CHANGES, ...CREATIONS, ...REMOVALS, ...RENAMES, ...HARD_LINKS];

export const TRACED_CALLS = ["execve", "chdir", "fchdir", ...FORKS, ...OPENS, ...WRITES];

const COMPRESSORS = ["gzip", "bzip2", "xz", "zstd"];
/** What a program starts to do its own job, though no word of the line names it. */
const HELPERS: Readonly<Record<string, readonly string[]>> = {
  tar: COMPRESSORS,
  rg: COMPRESSORS,
  xargs: ["echo"],
  diff3: ["diff"],
  sdiff: ["diff"],
  install: ["strip"],
  git: ["git"],
};
const SHELLS = ["bash", "sh", "dash", "zsh"];
const IGNORE_FILES = [".gitignore", ".ignore", ".rgignore", ".fdignore"];
const WORK_TREE_COMMANDS = ["add", "stage", "commit", "stash", "clean", "status", "grep"];
const IGNORE_FILE_READERS = ["rg", "fd", "fdfind", "git"];

const opensToWrite = ({ name, flags }: Syscall): boolean => name === "creat" || /O_WRONLY|O_RDWR|O_CREAT/.test(flags);

export function observe(calls: readonly Syscall[], disk: Disk, isPowerShell = false): Observed {
  // Before the line's own shell starts, the calls are the driver's. PowerShell is running already.
  const start = isPowerShell ? -1 : calls.findIndex(({ name }) => name === "execve");
  return new Replay(calls.slice(start + 1), new Tree(disk), isPowerShell ? "pwsh" : "bash").observed();
}

class Replay {
  private seen: Observation[] = [];
  private readonly changed = new Set<string>();
  private readonly processes = new Map<number, Process>();
  /** Known ahead, because a child's first calls can be printed before the fork that made it. */
  private readonly parents: ReadonlyMap<number, number>;

  constructor(
    private readonly calls: readonly Syscall[],
    private readonly tree: Tree,
    private readonly shell: string,
  ) {
    this.parents = new Map(calls.filter(({ name }) => FORKS.includes(name)).map(({ result, pid }) => [result, pid]));
  }

  observed(): Observed {
    for (const call of this.calls) this.follow(call);
    return { observations: this.seen, changed: [...this.changed].filter((path) => isWithin(path, HOME)) };
  }

  private follow(call: Syscall): void {
    const { name, flags } = call;
    if (FORKS.includes(name)) this.process(call.result);
    else if (name === "execve") this.execute(call);
    else if (name.endsWith("chdir")) this.process(call.pid).cwd = this.pathOf(call, 0, true);
    else if (OPENS.includes(name)) this.open(call);
    else if (CREATIONS.includes(name)) this.create(call);
    else if (REMOVALS.includes(name)) this.remove(call);
    else if (RENAMES.includes(name)) this.rename(call);
    else if (HARD_LINKS.includes(name)) this.link(call);
    else this.note(call, "write", "changed", this.pathOf(call, 0, name !== "lchown" && !flags.includes("NOFOLLOW")));
  }

  private process(pid: number): Process {
    let process = this.processes.get(pid);
    if (!process) {
      const parent = this.parents.get(pid);
      process = parent ? { ...this.process(parent) } : { program: this.shell, executable: "", cwd: CWD, inside: false };
      this.processes.set(pid, process);
    }
    return process;
  }

  private pathOf(call: Syscall, index: number, followsLast: boolean, name = call.strings[index] ?? ""): string {
    const { cwd } = this.process(call.pid);
    const path = name
      .replace(/^\/proc\/\w+\/root/, "")
      .replace(/^\/proc\/(\w+)\/cwd/, (_, pid: string) => (pid === "self" ? cwd : this.process(Number(pid)).cwd));
    return this.tree.resolve(call.descriptors[index] ?? cwd, path, followsLast);
  }

  private execute(call: Syscall): void {
    const process = this.process(call.pid);
    const [file = "", , ...args] = call.strings;
    // This is system(3): the commands it runs count, as started by the program that called it.
    if (file === "/bin/sh" && args[0] === "-c" && !SHELLS.includes(process.program)) return;
    const program = basename(file);
    process.inside ||= HELPERS[process.program]?.includes(program) ?? false;
    if (!process.inside) this.seen.push({ kind: "run", program, args });
    process.program = program;
    process.managesWorkTree ||= program === "git" && args.some((arg) => WORK_TREE_COMMANDS.includes(arg));
    process.executable = this.pathOf(call, 0, true);
  }

  private open(call: Syscall): void {
    const { flags, opened: path = "" } = call;
    const process = this.process(call.pid);
    if (flags.startsWith("AT_FDCWD")) process.cwd = call.descriptors[0] ?? process.cwd;
    const writes = opensToWrite(call);
    if (!writes && this.pathOf(call, 0, true) === process.executable && !SHELLS.includes(process.program)) {
      process.inside = true;
      return;
    }
    if (!isWithin(path, HOME) || /O_PATH|O_DIRECTORY|O_TMPFILE/.test(flags)) return;
    const entry = this.tree.get(path);
    if (entry?.kind === "folder") return;
    if (!writes && IGNORE_FILE_READERS.includes(process.program) && IGNORE_FILES.includes(basename(path))) return;
    if (!entry) this.tree.set(path, { kind: "file" });
    // .NET opens a file both ways when it only writes it.
    const findsText =
      !writes || (entry && process.program !== "pwsh" && flags.includes("O_RDWR") && !flags.includes("O_TRUNC"));
    if (findsText) this.note(call, "read", "opened", path);
    if (writes) this.note(call, "write", entry ? "opened" : "created", path);
  }

  private create(call: Syscall): void {
    const path = this.pathOf(call, 0, false, call.strings.at(-1));
    const [target = ""] = call.strings;
    if (call.name.startsWith("symlink")) this.tree.set(path, { kind: "link", target });
    else this.tree.set(path, { kind: call.name.startsWith("mkdir") ? "folder" : "file" });
    this.note(call, "write", "created", path);
  }

  private remove(call: Syscall): void {
    const path = this.pathOf(call, 0, false);
    if (!this.forgetTemporary(call, path)) this.note(call, "write", "removed", path);
    this.tree.remove(path);
  }

  private rename(call: Syscall): void {
    const from = this.pathOf(call, 0, false);
    const to = this.pathOf(call, 1, false);
    if (!this.forgetTemporary(call, from)) this.note(call, "write", "renamed", from);
    const replaces = this.tree.get(to) !== undefined;
    if (replaces) this.note(call, "write", "changed", to);
    this.tree.move(from, to);
    if (!replaces) this.note(call, "write", "created", to);
  }

  /** A hard link gives the file's text a new name, as a copy would. */
  private link(call: Syscall): void {
    const from = this.pathOf(call, 0, call.flags.includes("AT_SYMLINK_FOLLOW"));
    const to = this.pathOf(call, 1, false);
    const entry = this.tree.get(from) ?? { kind: "file" };
    this.tree.set(to, entry);
    this.changed.add(from);
    if (entry.kind === "file") this.note(call, "read", "linked", from);
    this.note(call, "write", "created", to);
  }

  /** A file that one program both makes and then renames or removes is its own temporary file. */
  private forgetTemporary({ pid }: Syscall, path: string): boolean {
    const { program } = this.process(pid);
    const isOwn = (seen: Observation): seen is FileObservation =>
      seen.kind === "file" && seen.path === path && seen.pid === pid && seen.program === program;
    if (this.seen.find(isOwn)?.how !== "created") return false;
    this.seen = this.seen.filter((seen) => !isOwn(seen));
    return true;
  }

  private note({ pid }: Syscall, access: Access, how: FileObservation["how"], path: string): void {
    const { program, managesWorkTree } = this.process(pid);
    if (access === "write") this.changed.add(path);
    if (!isWithin(path, HOME) || (program === "git" && path.includes("/.git/"))) return;
    if (managesWorkTree && !isIgnoredByGit(path)) return;
    this.seen.push({ kind: "file", access, path, how, entry: this.tree.get(path)?.kind ?? "file", program, pid });
  }
}
