import { resolve } from "node:path";
import type { Command } from "commander";
import { absoluteFolder } from "../../hosts/fields";
import { PdpError } from "../../model/errors";
import type { ReadSummary } from "../../report/audit/report";
import { problemLines } from "../../report/audit/text";
import { progressBar } from "../../report/progress";
import { type ReadOptions, type ReadProblem, type RecordedCall, readCalls } from "../../transcripts/files";
import { isFromProject } from "../../transcripts/projects";
import { STANDARD_INPUT } from "../../transcripts/search";
import { collect } from "./options";

const MOST_PROBLEMS = 1000;

export interface RecordedFlags extends Pick<ReadOptions, "root" | "home" | "cwd"> {
  readonly project?: readonly string[];
}

interface Options extends RecordedFlags, Pick<ReadOptions, "onTranscript"> {
  /** Keep every problem, not only the first of each kind. */
  readonly all?: boolean;
}

/** These name folders on the recorded machine, which may be of another platform. */
const recordedFolder = (folder: string): string => absoluteFolder(folder) ?? resolve(folder);

/** The flags that say where recorded calls were made. */
export const withRecordedOptions = (command: Command): Command =>
  command
    .option("--root <dir>", "a checkout that stands for the recorded project; otherwise no disk is looked at")
    .option("--home <dir>", "the recorded home folder, instead of the one each call's folder implies", recordedFolder)
    .option("--cwd <dir>", "the working folder of calls that record none", recordedFolder)
    .option("--project <dir>", "only the calls made in this project, by its path or its name (repeatable)", collect);

async function* callsFrom(
  calls: AsyncIterable<RecordedCall>,
  projects: readonly string[],
): AsyncIterable<RecordedCall> {
  const wanted = projects.map((folder) => (/^\.\.?(?:\/|$)/.test(folder) ? resolve(folder) : folder));
  let found = false;
  for await (const recorded of calls) {
    if (!wanted.some((folder) => isFromProject(recorded.call, folder))) continue;
    found = true;
    yield recorded;
  }
  if (!found) throw new PdpError(`found no tool calls made in ${wanted.join(", ")}`);
}

export function printProblems(coverage: ReadSummary, all = false): void {
  for (const line of problemLines(coverage, all)) process.stderr.write(`${line}\n`);
}

/** Gives `work` the calls in `paths`, or on standard input, behind a progress bar. Finding none is an error. */
export async function withCalls<Result>(
  paths: readonly string[],
  { root, home, cwd, project, all, onTranscript }: Options,
  work: (calls: AsyncIterable<RecordedCall>) => Promise<Result>,
): Promise<{ result: Result; coverage: ReadSummary }> {
  if (paths.length === 0 && process.stdin.isTTY)
    throw new PdpError("name a transcript or a folder of them (see --help for examples)");
  const problems: ReadProblem[] = [];
  const problemCounts = { line: 0, file: 0, gap: 0 };
  const bar = progressBar(process.stderr);
  let read = { calls: 0, transcripts: 0, repeats: 0 };
  const calls = readCalls(paths.length > 0 ? paths : [STANDARD_INPUT], {
    root,
    home,
    cwd,
    onTranscript,
    onProblem(problem) {
      if (++problemCounts[problem.kind] <= MOST_PROBLEMS || all) problems.push(problem);
    },
    onProgress({ bytes, totalBytes, ...counts }) {
      read = counts;
      bar.update(bytes, totalBytes);
    },
  });
  const result = await work(project ? callsFrom(calls, project) : calls).finally(bar.clear);
  const coverage = { transcripts: read.transcripts, repeats: read.repeats, problems, problemCounts };
  if (read.calls > 0) return { result, coverage };
  printProblems(coverage, all);
  throw new PdpError(`found no tool calls in ${paths.join(", ").replace(/^-?$/, "standard input")}`);
}
