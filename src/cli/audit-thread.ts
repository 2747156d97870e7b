import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { installationFolder } from "../system/locations";
import type { TranscriptCall } from "../transcripts/collector";
import { recordedMachines } from "../transcripts/recorded-worlds";
import type { AuditedCall } from "../workflows/audit";
import { type Judgement, judgesFor, type Policies } from "../workflows/audit/judge";
import { tuneForLongRun } from "./shared/long-run";

/** All that a thread needs to judge calls as the main one does. */
export interface Setting extends Policies {
  readonly home?: string;
  readonly root?: string;
}

type Question = Pick<TranscriptCall, "call" | "signature">[];
type Answer = Judgement[][];

/** A thread must first compile the engine for itself, which only a long audit repays. */
const CALLS_BEFORE_START = 8_000;
const BATCH = 100;
/** Batches that the thread may have in hand, and batches read ahead of the one being counted. */
const MOST_IN_HAND = 4;
const MOST_AHEAD = 12;

/** The second thread's side. It is this same program, started as `pdp audit`. */
export function serveMainThread(): void {
  const setting: Setting = workerData;
  const judges = judgesFor(setting);
  const machineOf = recordedMachines(setting);
  parentPort?.on("message", (question: Question) => {
    const answer: Answer = question.map(({ call, signature }) => {
      const { world, protectedPaths } = machineOf(call, signature);
      return judges.map((judge) => judge.judge({ call, signature, world, protectedPaths }));
    });
    parentPort?.postMessage(answer);
  });
}

/** The main thread's side. Whatever the second one fails to answer, the main one judges by itself. */
class SecondThread {
  private readonly worker: Worker;
  private readonly waiting: ((answer: Answer) => void)[] = [];
  private running = true;

  constructor(setting: Setting) {
    this.worker = new Worker(join(installationFolder(), "bin/pdp.js"), {
      argv: ["audit"],
      workerData: setting,
      resourceLimits: { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 256, stackSizeMb: 1 },
    });
    const giveUp = (): void => {
      this.running = false;
      for (const resolve of this.waiting.splice(0)) resolve([]);
    };
    this.worker.on("message", (answer: Answer) => this.waiting.shift()?.(answer));
    this.worker.on("error", giveUp).on("exit", giveUp);
  }

  /** Takes on the shell commands of a batch if it has room. Other calls cost less to judge than to send. */
  async offer(batch: AuditedCall[]): Promise<AuditedCall[]> {
    if (!this.running || this.waiting.length >= MOST_IN_HAND) return batch;
    const commands = batch.filter(({ call }) => call.tool === "bash");
    try {
      this.worker.postMessage(commands.map(({ call, signature }) => ({ call, signature })) satisfies Question);
    } catch {
      // An input can be nested too deeply to copy.
      return batch;
    }
    const answer = await new Promise<Answer>((resolve) => this.waiting.push(resolve));
    for (const [index, recorded] of commands.entries()) recorded.judgements = answer[index];
    return batch;
  }

  stop(): Promise<unknown> {
    return this.worker.terminate();
  }
}

/** The same calls in the same order. In a long audit, some come already judged by a second thread. */
export async function* withSecondThread(
  calls: AsyncIterable<AuditedCall>,
  setting: Setting,
  callsBeforeStart = availableParallelism() > 1 ? CALLS_BEFORE_START : Number.POSITIVE_INFINITY,
): AsyncIterable<AuditedCall> {
  const ahead: Promise<AuditedCall[]>[] = [];
  let batch: AuditedCall[] = [];
  let thread: SecondThread | undefined;
  let count = 0;
  try {
    for await (const recorded of calls) {
      tuneForLongRun(count);
      if (count++ < callsBeforeStart) yield recorded;
      else if (batch.push(recorded) === BATCH) {
        thread ??= new SecondThread(setting);
        // Files are read synchronously, so answers arrive only when the event loop is given a turn.
        await new Promise(setImmediate);
        ahead.push(thread.offer(batch));
        batch = [];
        if (ahead.length > MOST_AHEAD) yield* (await ahead.shift()) ?? [];
      }
    }
    for (const earlier of ahead) yield* await earlier;
    yield* batch;
  } finally {
    await thread?.stop();
  }
}
