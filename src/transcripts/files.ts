import { createHash } from "node:crypto";
import { dirname, resolve, sep } from "node:path";
import type { TranscriptFile } from "../hosts/shared/transcript/format";
import { causeOf } from "../system/files";
import { realWorld } from "../system/this-process";
import { CallCollector, type TranscriptCall } from "./collector";
import { loadFormats, type NamedFormat } from "./formats";
import { chunksOf, LineSplitter } from "./lines";
import { type ReadProblem, TranscriptReader } from "./reader";
import { ASSUMED_FOLDER, type RecordedMachine, recordedMachines } from "./recorded-worlds";
import { RecordSplitter } from "./records";
import { findFiles, STANDARD_INPUT } from "./search";

export type { ReadProblem };

/** Judge it in its `world`, under the `recordedPolicy` for its `protectedPaths`. */
export type RecordedCall = TranscriptCall & RecordedMachine;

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
  readonly onProblem?: (problem: ReadProblem) => void;
  readonly onProgress?: (progress: Progress) => void;
}

const STANDARD_INPUT_NAME = "<stdin>";

function whyUnknown(file: string, binary: boolean, formats: readonly NamedFormat[]): string {
  if (/\.(?:zst|gz|xz|bz2|zip)$/.test(file)) return "compressed: unpack it, or pipe it to standard input";
  const advice = formats.find(({ unreadableStore }) => unreadableStore?.name.test(file))?.unreadableStore?.advice;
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
  const formats = await loadFormats();
  const isCompanion = (name: string): boolean => formats.some(({ companionFiles }) => companionFiles?.test(name));
  const candidates = findFiles(paths, isCompanion, onProblem);
  const sized = candidates.every(({ bytes }) => bytes !== undefined);
  const totalBytes = sized ? candidates.reduce((sum, { bytes = 0 }) => sum + bytes, 0) : undefined;
  const collector = new CallCollector();
  const projects = new Map<string, string>();
  const disk = realWorld();
  let bytes = 0;
  let calls = 0;
  let transcripts = 0;

  const sourceOf = (path: string): TranscriptFile => ({
    names: path === STANDARD_INPUT ? [] : resolve(path).split(sep),
    assumedFolder: options.cwd ?? ASSUMED_FOLDER,
    projects,
    readNearby: (name) => (path === STANDARD_INPUT ? undefined : disk.read(resolve(dirname(path), name))),
    sha256: (text) => createHash("sha256").update(text).digest("hex"),
  });
  const progress = (): void => onProgress({ bytes, totalBytes, calls, transcripts, repeats: collector.repeats });
  function located(entry: TranscriptCall): RecordedCall {
    calls++;
    return Object.assign(entry, machineOf(entry.call, entry.signature));
  }

  for (const { path, bytes: size = 0 } of candidates) {
    const file = path === STANDARD_INPUT ? STANDARD_INPUT_NAME : path;
    const transcript = new TranscriptReader(file, sourceOf(path), formats, collector, onProblem);
    const records = new RecordSplitter(transcript);
    const lines = new LineSplitter(records);
    const before = bytes;
    let binary = false;
    try {
      for await (const chunk of path === STANDARD_INPUT ? process.stdin : chunksOf(path)) {
        binary = bytes === before && isBinary(chunk);
        if (binary || transcript.isSurelyNoTranscript) break;
        bytes += chunk.length;
        lines.push(chunk);
        for (const entry of collector.take()) yield located(entry);
        progress();
      }
      lines.end();
      records.end();
      transcript.end();
      if (!transcript.recognised) {
        onProblem({
          kind: "file",
          file,
          message: bytes === before && !binary ? "empty" : whyUnknown(file, binary, formats),
        });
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
  collector.finish();
  for (const entry of collector.take()) yield located(entry);
  progress();
}
