import type { FileStatus, Repository, Selection, StatusEntry } from "../../model/repository";
import { child, inside, nameOf, parentOf } from "../../paths/spelling";
import { counted } from "../../util/counted";
import { isOutputName } from "../files/expendable";
import type { FileRecorder } from "../files/recorder";

/** Each question starts a process or two. Past this many in one call, pdp cannot tell. */
const MOST_QUESTIONS = 40;
const MOST_NAMED = 3;

export const TRACKED_CHANGES: readonly FileStatus[] = ["unstaged", "staged", "conflicted"];

/** Each of these is the rest of a sentence that starts with the command. */
export const CANNOT_TELL = "may lose work, and pdp cannot tell whether a commit keeps it";

export function losesFiles(paths: readonly string[]): string | undefined {
  const distinct = [...new Set(paths)];
  if (distinct.length === 0) return undefined;
  const rest = distinct.length > MOST_NAMED ? ` and ${counted(distinct.length - MOST_NAMED, "other file")}` : "";
  return `loses work that no commit keeps, in ${distinct.slice(0, MOST_NAMED).join(", ")}${rest}`;
}

/** Puts one call's questions to the World's repositories. */
export class RepositoryQuestions {
  private readonly asked = new Set<string>();

  constructor(private readonly files: FileRecorder) {}

  /** The repository, to be asked about `subject`. Undefined when it is not at hand, or has been asked too much. */
  about(top: string, subject: unknown): Repository | undefined {
    const { world, collector } = this.files;
    collector.needsDisk ||= !world.repository;
    this.asked.add(JSON.stringify([top, subject]));
    return this.asked.size > MOST_QUESTIONS ? undefined : world.repository?.(top);
  }

  /** The files whose content only the disk or the index holds, without ignored build output. */
  unsaved(top: string, selection: Selection): StatusEntry[] | undefined {
    const entries = this.about(top, selection)?.status(selection);
    return entries?.flatMap(({ path, status }): StatusEntry[] => {
      if (status === "ignored" && this.isOutput(top, path)) return [];
      if (status === "repository" && this.files.world.list(child(top, path), 1).length === 0) return [];
      if (status === "deleted") return this.isInTheWay(top, path) ? [{ path, status: "unstaged" }] : [];
      return status === "unwatched" && !this.files.world.entry(child(top, path)) ? [] : [{ path, status }];
    });
  }

  /** Whether writing a file at this path would replace something: a file or folder there, or a file above it. */
  isInTheWay(top: string, path: string): boolean {
    const { world } = this.files;
    const whole = child(top, path);
    for (let above = parentOf(whole); above.length > top.length; above = parentOf(above)) {
      if ((world.entry(above)?.kind ?? "folder") !== "folder") return true;
    }
    return world.entry(whole) !== undefined;
  }

  /** A rule such as `dist/*` ignores the files one by one. A tracked folder of sources named `lib` is no output. */
  private isOutput(top: string, path: string): boolean {
    if (isOutputName(nameOf(path))) return true;
    const names = path.split("/");
    const depth = names.findLastIndex(isOutputName);
    if (depth < 0) return false;
    const folder = names.slice(0, depth + 1).join("/");
    const selection = { folder: top, pathspecs: [`:(literal)${folder}`] };
    const tracked = this.about(top, selection)?.tracked(selection);
    return tracked?.every((file) => inside(folder, file)?.startsWith(".")) ?? false;
  }
}
