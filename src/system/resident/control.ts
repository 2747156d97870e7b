// Looking at the user's server from outside, and ending it.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { residentFolder } from "../locations";
import { isStarting, readRecord, type ServerRecord } from "./record";

export const LOOPBACK = "127.0.0.1";

/** The line that asks a server for its `ServerStatistics`. */
export const STATUS_QUESTION = "status";

export interface ServerStatistics {
  /** The calls that it has answered. */
  readonly calls: number;
  readonly memoryBytes: number;
}

/** A server that is running, but frozen or busy, gives no statistics. */
export type ServerStatus = ServerRecord & Partial<ServerStatistics>;

const ANSWER_MILLISECONDS = 2000;
const POLL_MILLISECONDS = 10;

/** What `ps` shows for a server. It tells one from a process that was later given the same pid. */
export const processTitle = (port: number): string => `pdp serve :${port}`;

function commandLineOf(pid: number): string {
  try {
    return existsSync("/proc/self/cmdline")
      ? readFileSync(`/proc/${pid}/cmdline`, "utf8")
      : spawnSync("/bin/ps", ["-p", String(pid), "-o", "command="], { encoding: "utf8" }).stdout;
  } catch {
    return "";
  }
}

const isRunning = ({ pid, port }: ServerRecord): boolean =>
  commandLineOf(pid).replaceAll("\0", "").trim() === processTitle(port);

/** The server that is running, or that is about to. */
async function findServer(home: string): Promise<ServerRecord | undefined> {
  while (isStarting(home)) await pause(POLL_MILLISECONDS);
  const record = readRecord(home);
  return record && isRunning(record) ? record : undefined;
}

export async function serverStatus(home: string): Promise<ServerStatus | undefined> {
  const record = await findServer(home);
  if (!record) return undefined;
  const socket = connect({ host: LOOPBACK, port: record.port, signal: AbortSignal.timeout(ANSWER_MILLISECONDS) });
  socket.write(`${STATUS_QUESTION}\n`);
  const statistics = (await json(socket).catch(() => ({}))) as Partial<ServerStatistics>;
  return { ...record, ...statistics };
}

/** SIGKILL ends a frozen server too. It holds nothing to save, and its clients turn to the one-shot hook. */
export async function endServer(record: ServerRecord): Promise<void> {
  try {
    if (isRunning(record)) process.kill(record.pid, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
  for (const deadline = Date.now() + ANSWER_MILLISECONDS; isRunning(record) && Date.now() < deadline; )
    await pause(POLL_MILLISECONDS);
}

/** Ends the user's server and removes its files. Returns the server, if one was running. */
export async function stopServer(home: string): Promise<ServerRecord | undefined> {
  const record = await findServer(home);
  if (record) await endServer(record);
  rmSync(residentFolder(home), { recursive: true, force: true });
  return record;
}
