import type { Call, Shell } from "../../../model/call";
import { isObject, type JsonObject } from "../../../util/json";
import type { CallContext } from "../../host";

/** The name of a host, or `log` for pdp's own decision log, or `calls` for plain calls. */
export type FormatName = string;

export type CallOutcome = "ran" | "blocked";

/** What a record says about a call, besides the call itself. */
export interface CallMetadata {
  readonly session?: string;
  /** Tells the call from the others of its session. Without one, every record is another call. */
  readonly id?: string;
  /** The host's own id for the record that holds it, since some providers number their calls anew in each turn. */
  readonly turn?: unknown;
  /** An ISO date, or milliseconds since 1970. */
  readonly time?: unknown;
  readonly outcome?: CallOutcome;
  /** A later record with the same id may tell how it ended. */
  readonly open?: boolean;
  /** It replaces an open call with the same id, whose input may have been changed before it ran. */
  readonly revises?: boolean;
}

/** A call in its host's own words. */
export interface CallRecord extends CallMetadata {
  readonly tool: unknown;
  readonly input: unknown;
  readonly cwd?: string;
  readonly project?: string;
  readonly agent?: string;
  readonly mcp?: CallContext["mcp"];
  /** Set when the transcript records the session's shell. */
  readonly shells?: readonly Shell[];
}

export const mcpOf = (server: unknown, tool: unknown): CallRecord["mcp"] =>
  typeof server === "string" && typeof tool === "string" ? { server, tool } : undefined;

/** Where a reader puts what it finds in a record. */
export interface CallSink {
  addCall(callRecord: CallRecord): void;
  addDecodedCall(call: Call, metadata: CallMetadata): void;
  setOutcome(session: string | undefined, id: unknown, outcome: CallOutcome | undefined): void;
  /** The transcript shows that there were calls, but not what they were. */
  reportGap(message: string): void;
  /** Has `finish` called after the file's last record. */
  atEnd(finish: () => void): void;
}

/** The file being read. Some hosts keep part of what they know in its name, or in a file beside it. */
export interface TranscriptFile {
  /** The names in its absolute path, its own last. Empty for standard input. */
  readonly names: readonly string[];
  /** The folder of calls that record none. */
  readonly assumedFolder: string;
  /** The project of each session met so far, in any file. */
  readonly projects: Map<string, string>;
  /** The text of a small file, named from this one's folder. */
  readNearby(path: string): string | undefined;
  sha256(text: string): string;
}

/** Takes the records of one file in order. It throws a PdpError for one that it cannot make sense of. */
export type RecordReader = (record: JsonObject) => void;

export interface TranscriptFormat {
  /** Where the host keeps transcripts, in the user's folder of its settings. */
  readonly sessionsFolder?: string;
  /** Holds for every record that the reader needs, and for none of another format's. */
  recognises(record: JsonObject): boolean;
  open(source: TranscriptFile, sink: CallSink): RecordReader;
  /** The names of files that the host keeps beside its transcripts, which are skipped without a warning. */
  readonly companionFiles?: RegExp;
  /** What to tell a user who names a file in which the host keeps its sessions in a form that pdp does not read. */
  readonly unreadableStore?: { readonly name: RegExp; readonly advice: string };
}

export const objectsIn = (data: unknown): JsonObject[] => (Array.isArray(data) ? data.filter(isObject) : []);

const OPENING_LENGTH = 400;

/** The start of a tool's output, given as text or as a list of text parts. Hosts put their refusals there. */
export function openingOf(output: unknown): string {
  if (typeof output === "string") return output.slice(0, OPENING_LENGTH);
  return objectsIn(output)
    .slice(0, 2)
    .map((part) => openingOf(part.text))
    .join("\n");
}

/** The message that pdp's own plugins refuse a call with, on hosts that store a refusal like any other error. */
export const PDP_REFUSAL = /^(?:Error: )?pdp\b/;
