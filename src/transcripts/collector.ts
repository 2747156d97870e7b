import { FingerprintSet } from "../hosts/shared/transcript/fingerprints";
import type { CallMetadata, CallOutcome, FormatName } from "../hosts/shared/transcript/format";
import type { Call } from "../model/call";

export interface Position {
  readonly file: string;
  readonly line: number;
}

/** One call that an agent made, at the first place where it is stored. */
export interface TranscriptCall extends Position {
  readonly call: Call;
  /** The call's tool and input as one text, which is equal for calls that ask for the same thing. */
  readonly signature: string;
  readonly format: FormatName;
  readonly session: string | undefined;
  /** Milliseconds since 1970. */
  readonly time: number | undefined;
  outcome: CallOutcome | undefined;
}

/** Past this many calls that still lack a result, the oldest is given up on. */
const MOST_OPEN = 2000;

function millisecondsOf(time: unknown): number | undefined {
  if (typeof time !== "string" && typeof time !== "number") return undefined;
  const milliseconds = new Date(time).getTime();
  return Number.isNaN(milliseconds) ? undefined : milliseconds;
}

/**
 * Turns records of calls into each call once, with its outcome. A call that waits for its result waits across
 * files, since a later copy of a transcript may be the one that has it.
 */
export class CallCollector {
  /** Records of calls that were already counted. */
  repeats = 0;
  private closed: TranscriptCall[] = [];
  private readonly open = new Map<string, TranscriptCall>();
  private readonly seen = new FingerprintSet();

  add(call: Call, format: FormatName, { file, line }: Position, metadata: CallMetadata): void {
    const { session, turn, outcome, open, revises } = metadata;
    const id = metadata.id || undefined;
    const signature = `${call.tool}\0${JSON.stringify(call.input)}`;
    const key = `${session}\0${id}`;
    // Some providers use an id again for another call, so a record is a repeat only if its input is the same too.
    if (id !== undefined && !this.seen.add(`${key}\0${turn}\0${signature}`)) {
      this.repeats++;
      if (!open) this.close(key, outcome);
      return;
    }
    const entry = { call, signature, format, file, line, session, time: millisecondsOf(metadata.time), outcome };
    if (revises) this.open.delete(key);
    else if (id !== undefined) this.close(key, undefined);
    if (id === undefined || !open) this.closed.push(entry);
    else this.open.set(key, entry);
    if (this.open.size > MOST_OPEN) this.closeOldest(MOST_OPEN / 2);
  }

  end(session: string | undefined, id: unknown, outcome: CallOutcome | undefined): void {
    this.close(`${session}\0${id}`, outcome);
  }

  /** Gives up on every result that has not come. */
  finish(): void {
    this.closeOldest(this.open.size);
  }

  /** The calls that were completed since the last time. */
  take(): TranscriptCall[] {
    const { closed } = this;
    this.closed = [];
    return closed;
  }

  private close(key: string, outcome: CallOutcome | undefined): void {
    const entry = this.open.get(key);
    if (!entry) return;
    this.open.delete(key);
    entry.outcome = outcome;
    this.closed.push(entry);
  }

  private closeOldest(count: number): void {
    for (const key of [...this.open.keys()].slice(0, count)) this.close(key, undefined);
  }
}
