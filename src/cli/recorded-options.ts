import { resolve } from "node:path";
import type { Command } from "commander";
import { absoluteFolder } from "../hosts/transcripts/folders";

/** These name folders on the recorded machine, which may be of another platform. */
const recordedFolder = (folder: string): string => absoluteFolder(folder) ?? resolve(folder);

/** The flags that say where recorded calls were made. */
export const withRecordedOptions = (command: Command): Command =>
  command
    .option("--root <dir>", "a checkout that stands for the recorded project; otherwise no disk is looked at")
    .option("--home <dir>", "the recorded home folder, instead of the one each call's folder implies", recordedFolder)
    .option("--cwd <dir>", "the working folder of calls that record none", recordedFolder);
