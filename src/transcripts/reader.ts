import type { CallSink, FormatName, RecordReader, TranscriptFile } from "../hosts/shared/transcript/format";
import { toCall } from "../hosts/tools";
import { messageOf } from "../model/errors";
import { isObject } from "../util/json";
import type { CallCollector } from "./collector";
import type { NamedFormat } from "./formats";
import type { RecordHandler } from "./records";

/**
 * Something that could not be audited.
 * - `line`: a line that is broken, or holds a call that is.
 * - `file`: a file that cannot be read or is no transcript.
 * - `gap`: calls that were made, but that the transcript does not hold in a form that pdp can read.
 */
export interface ReadProblem {
  readonly kind: "line" | "file" | "gap";
  readonly file: string;
  readonly line?: number;
  readonly message: string;
}

/** A file with this many lines and no known record among them is no transcript. */
const MOST_UNKNOWN_LINES = 10_000;

/** Reads the records of one file into the collector, in whichever formats they are. */
export class TranscriptReader implements RecordHandler {
  private readonly readers = new Map<NamedFormat, RecordReader>();
  private readonly finishers: (() => void)[] = [];
  private format: FormatName | undefined;
  /** Held back until a record shows that this is a transcript, so that other files are reported once. */
  private readonly heldProblems: {
    readonly line: number;
    readonly message: string;
    readonly onlyAmongCalls: boolean;
  }[] = [];
  private lineOf: (id?: string) => number = () => 1;

  constructor(
    private readonly file: string,
    private readonly source: TranscriptFile,
    private readonly formats: readonly NamedFormat[],
    private readonly collector: CallCollector,
    private readonly report: (problem: ReadProblem) => void,
  ) {}

  get recognised(): boolean {
    return this.format !== undefined;
  }

  get isSurelyNoTranscript(): boolean {
    return this.heldProblems.length >= MOST_UNKNOWN_LINES;
  }

  record(data: unknown, lineOf: (id?: string) => number): void {
    // Each record is recognised by itself, so a stream may hold several transcripts, or begin in the middle of one.
    const format = isObject(data) ? this.formats.find((each) => each.recognises(data)) : undefined;
    if (!isObject(data)) this.broken(lineOf(), "not a JSON object");
    else if (!format) this.broken(lineOf(), 'not a call: it has no "tool" or "command"', true);
    else {
      this.lineOf = lineOf;
      this.format = format.name;
      for (const held of this.heldProblems.splice(0)) this.broken(held.line, held.message, held.onlyAmongCalls);
      try {
        this.readerFor(format)(data);
      } catch (error) {
        this.broken(lineOf(), messageOf(error));
      }
    }
  }

  /** Hosts keep adding kinds of record, so one of no known kind is a fault only among plain calls. */
  broken(line: number, message: string, onlyAmongCalls = false): void {
    if (!this.format) this.heldProblems.push({ line, message, onlyAmongCalls });
    else if (!onlyAmongCalls || this.format === "calls" || this.format === "log") {
      this.report({ kind: "line", file: this.file, line, message });
    }
  }

  end(): void {
    for (const finish of this.finishers) finish();
  }

  private readerFor(format: NamedFormat): RecordReader {
    const reader = this.readers.get(format) ?? format.open(this.source, this.sinkFor(format));
    this.readers.set(format, reader);
    return reader;
  }

  private sinkFor({ name, host }: NamedFormat): CallSink {
    const { file, collector, source } = this;
    const sink: CallSink = {
      addCall: (callRecord) => {
        const { tool, input, cwd = source.assumedFolder, project, agent, mcp, shells } = callRecord;
        try {
          if (typeof tool !== "string" || tool === "") throw new Error("a call has no tool name");
          sink.addDecodedCall(toCall(tool, input, { cwd, project, agent, host, mcp, shells }), callRecord);
        } catch (error) {
          this.broken(this.lineOf(callRecord.id), messageOf(error));
        }
      },
      addDecodedCall: (call, facts) => collector.add(call, name, { file, line: this.lineOf(facts.id) }, facts),
      setOutcome: (session, id, outcome) => collector.end(session, id, outcome),
      atEnd: (finish) => this.finishers.push(finish),
      reportGap: (message) => this.report({ kind: "gap", file, line: this.lineOf(), message }),
    };
    return sink;
  }
}
