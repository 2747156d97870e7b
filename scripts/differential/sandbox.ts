import { type ChildProcessByStdio, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import type { Shell } from "../../src/model/call";
import { PdpError } from "../../src/model/errors";
import { CWD, type Disk, empty, HOME, restore } from "./disk";
import { type Observation, observe, TRACED_CALLS } from "./observe";
import { powerShellDriver } from "./powershell";
import { commandOf, type Launch } from "./shells";
import { parseTrace } from "./strace";

/** A program that does nothing and that pdp does not know, so that its words can be compared. */
export const PROBE = "probe";

const START_MILLISECONDS = 120_000;
const TICK_MILLISECONDS = 100;

/** Opened by the driver whenever it is ready for a line. */
const READY = "/opt/ready";
const READY_CALL = new RegExp(`^.*"${READY}".*\\n`, "m");

// The substitution ends when the last process that holds descriptor 99 does, so background jobs are waited for.
// Output goes to /dev/zero because tar and grep skip work when they see /dev/null.
const DRIVER = `
exec 2>/dev/null
ulimit -f 4096 -c 0
while : <${READY} && read -r shell && IFS= read -r -d '' line; do
  : "$(cd ${CWD} && unset OLDPWD && exec $shell -c -- "$line" 99>&1 >/dev/zero </dev/null)"
done`;

const words = (text: string): string[] => text.trim().split(/\s+/);

// Only /usr and the loader's files come from the machine: none of its homes, sockets or settings.
const ISOLATION = words(`
  --unshare-all --unshare-user --uid 1000 --gid 1000 --cap-drop ALL --die-with-parent --new-session
  --ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64
  --ro-bind-try /etc/alternatives /etc/alternatives --ro-bind-try /etc/ld.so.cache /etc/ld.so.cache
  --proc /proc --dev /dev --ro-bind /usr/bin/true ${READY} --symlink /usr/bin/true /opt/bin/${PROBE}
  --clearenv --setenv HOME ${HOME} --setenv PATH /usr/bin:/opt/bin --setenv LC_CTYPE C.UTF-8 --setenv SHELL /bin/sh
  --setenv READNULLCMD more --setenv EMAIL dev@example.com --setenv GIT_AUTHOR_NAME dev --setenv GIT_COMMITTER_NAME dev`);

const STRACE = words(`
  strace --follow-forks --seccomp-bpf --successful-only --decode-fds=path --quiet=all --signal=none
  --string-limit=4096 --trace=${TRACED_CALLS.map((name) => `?${name}`).join(",")}`);

/** The processors this process may use, from a list such as `0-3,8`. */
function processors(): number[] {
  const list = /^Cpus_allowed_list:\s*(.*)/m.exec(readFileSync("/proc/self/status", "utf8"))?.[1] ?? "0";
  return list.split(",").flatMap((range) => {
    const [first = 0, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

export function requireTools(shell: string): void {
  const missing = ["bwrap", "strace", shell].filter((tool) => spawnSync(tool, ["--version"]).error);
  if (missing.length > 0) {
    throw new PdpError(`cannot find ${missing.join(" or ")}; on Debian, run: apt-get install bubblewrap strace zsh`);
  }
}

export interface Trace {
  readonly observations: readonly Observation[];
  /** The line was stopped; `observations` is what it had done by then. */
  readonly timedOut: boolean;
}

/** One bubblewrap and one strace, which run many lines, each in a new shell and an unchanged home. */
export class Sandbox {
  private readonly folder = mkdtempSync("/dev/shm/pdp-differential-");
  private readonly home = join(this.folder, "home");
  private readonly temp = join(this.folder, "tmp");
  private driver?: ChildProcessByStdio<Writable, null, Readable>;
  /** What the home holds. Undefined after a line that was stopped, whose trace may lack its last changes. */
  private laidOut?: Disk;

  constructor(
    private readonly shell: Shell,
    private readonly secondsPerLine: number,
    private readonly job = 0,
  ) {
    mkdirSync(this.home);
    mkdirSync(this.temp);
  }

  async run(line: string, launch: Launch, disk: Disk): Promise<Trace> {
    if (this.laidOut !== disk) restore(disk, this.home, [HOME]);
    empty(this.temp);
    const driver = this.driver ?? (await this.start());
    driver.stdin.write(`${commandOf(launch)}\n${line}\0`);
    const { text, ready } = await traceUntilReady(driver.stderr, this.secondsPerLine * 1000);
    if (!ready) await this.stop();
    const calls = parseTrace(text.slice(0, text.lastIndexOf("\n") + 1));
    const { observations, changed } = observe(calls, disk, this.shell === "powershell");
    restore(disk, this.home, changed);
    this.laidOut = ready ? disk : undefined;
    return { observations, timedOut: !ready };
  }

  async close(): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true, maxRetries: 3 });
  }

  private async start(): Promise<NonNullable<Sandbox["driver"]>> {
    const mounts = ["--bind", this.home, HOME, "--bind", this.temp, "/tmp", "--remount-ro", "/", "--chdir", "/"];
    const node = ["--ro-bind", process.execPath, "/opt/bin/node"];
    const driver =
      this.shell === "powershell"
        ? powerShellDriver(READY)
        : { isolation: [], command: ["bash", "--norc", "-c", DRIVER] };
    const command = ["bwrap", ...ISOLATION, ...node, ...driver.isolation, ...mounts, ...STRACE, ...driver.command];
    // strace and what it traces take turns, which is far quicker when neither has to wake another processor.
    const allowed = processors();
    const processor = String(allowed[this.job % allowed.length]);
    this.driver = spawn("taskset", ["--cpu-list", processor, ...command], { stdio: ["pipe", "ignore", "pipe"] });
    const { text, ready } = await traceUntilReady(this.driver.stderr, START_MILLISECONDS);
    if (!ready) throw new PdpError(`the sandbox did not start: ${text.trim()}`);
    return this.driver;
  }

  /** Ending bubblewrap ends its process namespace, and so everything a line left running. */
  private async stop(): Promise<void> {
    const { driver } = this;
    this.driver = undefined;
    if (driver?.kill("SIGKILL")) await once(driver, "close");
  }
}

function traceUntilReady(stream: Readable, milliseconds: number): Promise<{ text: string; ready: boolean }> {
  return new Promise((resolve) => {
    let text = "";
    const finish = (ready: boolean): void => {
      clearInterval(timer);
      stream.off("data", gather).off("end", giveUp);
      resolve({ text, ready });
    };
    const giveUp = (): void => finish(false);
    const gather = (chunk: Buffer): void => {
      const lineStart = text.lastIndexOf("\n") + 1;
      text += chunk.toString("latin1");
      if (READY_CALL.test(text.slice(lineStart))) finish(true);
    };
    // Time is counted in ticks, so that a slow prediction for another sandbox costs this line only one.
    let ticks = milliseconds / TICK_MILLISECONDS;
    const timer = setInterval(() => --ticks > 0 || giveUp(), TICK_MILLISECONDS);
    stream.on("data", gather).on("end", giveUp);
  });
}
