import { messageOf } from "../../model/errors";
import { isObject } from "../../util/json";
import { toCall } from "../tools";
import type { Format, FormatName, Place, Reader, Sink } from "./format";
import { formatOf } from "./formats";
import type { Ledger } from "./ledger";
import type { RecordHandler } from "./records";

/**
 * Something that could not be audited.
 * - `line`: a line that is broken, or holds a call that is.
 * - `file`: a file that cannot be read or is no transcript.
 * - `gap`: calls that the transcript admits to but does not hold.
 */
export interface Problem {
  readonly kind: "line" | "file" | "gap";
  readonly file: string;
  readonly line?: number;
  readonly message: string;
}

/** A file with this many lines and no known record among them is no transcript. */
const MOST_UNKNOWN_LINES = 10_000;

/** Reads the records of one file into the ledger, in whichever formats they are. */
export class Transcript implements RecordHandler {
  private readonly readers = new Map<Format, Reader>();
  private format: FormatName | undefined;
  /** Held back until a record shows that this is a transcript, so that other files are reported once. */
  private readonly early: { readonly line: number; readonly message: string; readonly onlyAmongCalls: boolean }[] = [];
  private lineOf: (id?: string) => number = () => 1;

  constructor(
    private readonly file: string,
    private readonly place: Place,
    private readonly ledger: Ledger,
    private readonly report: (problem: Problem) => void,
  ) {}

  get recognised(): boolean {
    return this.format !== undefined;
  }

  get hopeless(): boolean {
    return this.early.length >= MOST_UNKNOWN_LINES;
  }

  record(data: unknown, lineOf: (id?: string) => number): void {
    const format = isObject(data) ? formatOf(data) : undefined;
    if (!isObject(data)) this.broken(lineOf(), "not a JSON object");
    else if (!format) this.broken(lineOf(), 'not a call: it has no "tool" or "command"', true);
    else {
      this.lineOf = lineOf;
      this.format = format.name;
      if (this.early.length > 0) {
        for (const held of this.early.splice(0)) this.broken(held.line, held.message, held.onlyAmongCalls);
      }
      try {
        this.readerFor(format)(data);
      } catch (error) {
        this.broken(lineOf(), messageOf(error));
      }
    }
  }

  /** Hosts keep adding kinds of record, so one of no known kind is a fault only among plain calls. */
  broken(line: number, message: string, onlyAmongCalls = false): void {
    if (!this.format) this.early.push({ line, message, onlyAmongCalls });
    else if (!onlyAmongCalls || this.format === "calls" || this.format === "log") {
      this.report({ kind: "line", file: this.file, line, message });
    }
  }

  private readerFor(format: Format): Reader {
    const reader = this.readers.get(format) ?? format.open(this.place, this.sinkFor(format.name));
    this.readers.set(format, reader);
    return reader;
  }

  private sinkFor(name: FormatName): Sink {
    const { file, ledger, place } = this;
    const host = name === "calls" || name === "log" ? undefined : name;
    const sink: Sink = {
      sighted: (sighting) => {
        const { tool, input, cwd = place.assumedFolder, project, agent, mcp } = sighting;
        try {
          if (typeof tool !== "string" || tool === "") throw new Error("a call has no tool name");
          sink.decoded(toCall(tool, input, { cwd, project, agent, host, mcp }), sighting);
        } catch (error) {
          this.broken(this.lineOf(sighting.id), messageOf(error));
        }
      },
      decoded: (call, facts) => ledger.add(call, name, { file, line: this.lineOf(facts.id) }, facts),
      ended: (session, id, outcome) => ledger.end(session, id, outcome),
      missing: (message) => this.report({ kind: "gap", file, line: this.lineOf(), message }),
    };
    return sink;
  }
}
