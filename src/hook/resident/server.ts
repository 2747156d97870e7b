import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { residentFolder } from "../../system/locations";
import {
  endServer,
  LOOPBACK,
  processTitle,
  type ServerStatistics,
  STATUS_QUESTION,
} from "../../system/resident/control";
import {
  prepareFolder,
  readRecord,
  type ServerRecord,
  serverRecordFile,
  startMarker,
  writeRecord,
} from "../../system/resident/record";
import { timed } from "../../system/world";
import { type HookResponse, respond } from "../respond";
import { answerCallFile, type ClientCall, isCallName } from "./call-file";
import { ownBuildTest } from "./own-build";

/** Calls are answered one at a time, so a longer one is left to the one-shot hook. Clients wait 3 seconds. */
const CALL_MILLISECONDS = 2000;
const MOST_MEMORY_BYTES = 115_000_000;
const CONNECTION_MILLISECONDS = 5000;
const LONGEST_LINE = 100;
/** A client cannot limit the time that connecting takes, so the system is to accept many before the server does. */
const BACKLOG = 4096;
const CHECK_MILLISECONDS = 1000;

export interface ServerOptions {
  readonly home: string;
  readonly idleSeconds: number;
}

/**
 * Answers the resident hook's clients. It recovers from nothing: on any doubt it exits, its clients run the one-shot
 * hook, and that starts a fresh server.
 */
export class ResidentServer {
  private readonly isOwnBuild = ownBuildTest();
  private calls = 0;
  private lastCall = performance.now();

  constructor(private readonly options: ServerOptions) {}

  /** Starts to listen, and takes the place of any other server of this user. */
  async start(): Promise<ServerRecord> {
    const { home } = this.options;
    prepareFolder(home);
    const listener = createServer((socket) => this.accept(socket));
    await once(listener.listen({ host: LOOPBACK, port: 0, backlog: BACKLOG }), "listening");
    const record = { pid: process.pid, port: (listener.address() as AddressInfo).port };
    process.title = processTitle(record.port);
    const earlier = readRecord(home);
    if (earlier) await endServer(earlier);
    this.removeAbandonedCalls();
    writeRecord(record, home);
    rmSync(startMarker(home), { force: true });
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => this.exit());
    setInterval(() => this.exitIfUnneeded(), CHECK_MILLISECONDS);
    return record;
  }

  /** Anyone on this machine can connect, so a connection says only which file to look at. */
  private accept(socket: Socket): void {
    let received = "";
    socket.setTimeout(CONNECTION_MILLISECONDS, () => socket.destroy());
    socket.on("error", () => {});
    socket.on("data", (bytes) => {
      received += bytes.toString("latin1");
      if (received.length > LONGEST_LINE || socket.writableEnded) socket.destroy();
      else if (received.endsWith("\n")) socket.end(`${this.replyTo(received.trimEnd())}\n`);
    });
  }

  private replyTo(line: string): string {
    if (line === STATUS_QUESTION)
      return JSON.stringify({ calls: this.calls, memoryBytes: process.memoryUsage.rss() } satisfies ServerStatistics);
    try {
      if (isCallName(line)) answerCallFile(residentFolder(this.options.home), line, (call) => this.answer(call));
    } catch {
      // The client has given up and removed its file, or the disk is full. It finds no answer in either case.
    }
    return "";
  }

  private answer(call: ClientCall): HookResponse {
    if (!this.isOwnBuild(call.program)) this.exit();
    try {
      const response = timed(CALL_MILLISECONDS, () => respond(call));
      this.calls++;
      this.lastCall = performance.now();
      return response;
    } catch {
      // Code that is interrupted runs no `finally`, and may leave any state behind.
      return this.exit();
    }
  }

  private exitIfUnneeded(): void {
    const isIdle = performance.now() - this.lastCall > this.options.idleSeconds * 1000;
    if (isIdle || !this.isRecorded() || process.memoryUsage.rss() > MOST_MEMORY_BYTES) this.exit();
  }

  private isRecorded(): boolean {
    return readRecord(this.options.home)?.pid === process.pid;
  }

  /** Removes the call files of clients that were killed. A client that is still waiting turns to the one-shot hook. */
  private removeAbandonedCalls(): void {
    const folder = residentFolder(this.options.home);
    for (const name of readdirSync(folder).filter(isCallName)) rmSync(join(folder, name), { force: true });
  }

  private exit(): never {
    try {
      if (this.isRecorded()) {
        rmSync(serverRecordFile(this.options.home));
        this.removeAbandonedCalls();
      }
    } finally {
      process.exit(0);
    }
  }
}
