import { createHash } from "node:crypto";
import { dirname, resolve, sep } from "node:path";
import type { Place } from "../hosts/transcripts/format";
import { type Entry, Ledger } from "../hosts/transcripts/ledger";
import { Records } from "../hosts/transcripts/records";
import { type Problem, Transcript } from "../hosts/transcripts/transcript";
import { causeOf } from "../system/files";
import { realWorld } from "../system/world";
import { chunksOf, Lines } from "./lines";
import { ASSUMED_FOLDER, type Machine, recordedMachines } from "./recorded-worlds";
import { findCandidates, STANDARD_INPUT } from "./search";

export type { Problem };

/** Judge it in its `world`, under the `recordedPolicy` for its `protectedPaths`. */
export type RecordedCall = Entry & Machine;

export interface Progress {
  readonly bytes: number;
  /** Unknown when reading a pipe. */
  readonly totalBytes: number | undefined;
  readonly calls: number;
  /** Files that were found to be transcripts. */
  readonly transcripts: number;
  /** Further copies of calls, which were passed over. */
  readonly repeats: number;
}

export interface ReadOptions {
  /** The folder of calls that record none. */
  readonly cwd?: string;
  /** Replaces the home that each call's folder implies. */
  readonly home?: string;
  /** A checkout that stands for the recorded project. Without it, no World has a disk. */
  readonly root?: string;
  /** Told of each file that turned out to be a transcript. */
  readonly onTranscript?: (file: string) => void;
  readonly onProblem?: (problem: Problem) => void;
  readonly onProgress?: (progress: Progress) => void;
}

const STANDARD_INPUT_NAME = "<stdin>";

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/\.(?:zst|gz|xz|bz2|zip)$/, "compressed: unpack it, or pipe it to standard input"],
  [/opencode\.db$/, "a database: audit what `opencode export SESSION` prints instead"],
];

function whyUnknown(file: string, binary: boolean): string {
  const advice = ADVICE.find(([name]) => name.test(file))?.[1];
  return advice ?? (binary ? "not UTF-8 text" : "not a transcript in any known format");
}

/** A crash can leave NULs in the middle of a transcript, so only the very start of a file counts. */
const isBinary = (opening: Buffer): boolean => opening.subarray(0, 32).includes(0);

/**
 * Every call in the transcripts at or below `paths`, once; `-` is standard input. A call is given when its result has
 * been read, so not quite in the order of the file. Only a path that is named and cannot be read is an error.
 */
export async function* readCalls(paths: readonly string[], options: ReadOptions = {}): AsyncIterable<RecordedCall> {
  const { onProblem = () => {}, onProgress = () => {} } = options;
  const machineOf = recordedMachines(options);
  const candidates = findCandidates(paths, onProblem);
  const sized = candidates.every(({ bytes }) => bytes !== undefined);
  const totalBytes = sized ? candidates.reduce((sum, { bytes = 0 }) => sum + bytes, 0) : undefined;
  const ledger = new Ledger();
  const projects = new Map<string, string>();
  const disk = realWorld();
  let bytes = 0;
  let calls = 0;
  let transcripts = 0;

  const placeOf = (path: string): Place => ({
    names: path === STANDARD_INPUT ? [] : resolve(path).split(sep),
    assumedFolder: options.cwd ?? ASSUMED_FOLDER,
    projects,
    beside: (name) => (path === STANDARD_INPUT ? undefined : disk.read(resolve(dirname(path), name))),
    sha256: (text) => createHash("sha256").update(text).digest("hex"),
  });
  const progress = (): void => onProgress({ bytes, totalBytes, calls, transcripts, repeats: ledger.repeats });
  function located(entry: Entry): RecordedCall {
    calls++;
    return Object.assign(entry, machineOf(entry.call, entry.signature));
  }

  for (const { path, bytes: size = 0 } of candidates) {
    const file = path === STANDARD_INPUT ? STANDARD_INPUT_NAME : path;
    const transcript = new Transcript(file, placeOf(path), ledger, onProblem);
    const records = new Records(transcript);
    const lines = new Lines(records);
    const before = bytes;
    let binary = false;
    try {
      for await (const chunk of path === STANDARD_INPUT ? process.stdin : chunksOf(path)) {
        binary = bytes === before && isBinary(chunk);
        if (binary || transcript.hopeless) break;
        bytes += chunk.length;
        lines.push(chunk);
        for (const entry of ledger.take()) yield located(entry);
        progress();
      }
      lines.end();
      records.end();
      if (!transcript.recognised) {
        onProblem({ kind: "file", file, message: bytes === before && !binary ? "empty" : whyUnknown(file, binary) });
      }
    } catch (error) {
      onProblem({ kind: "file", file, message: `cannot be read: ${causeOf(error)}` });
    }
    if (transcript.recognised) {
      transcripts++;
      options.onTranscript?.(file);
    }
    bytes = Math.max(bytes, before + size);
  }
  ledger.finish();
  for (const entry of ledger.take()) yield located(entry);
  progress();
}
