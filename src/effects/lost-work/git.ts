import type { State } from "../../languages/bash/state";
import type { FileLoss, FileStatus, Loss, Selection, StatusEntry } from "../../model/repository";
import { hasGap, type Value } from "../../model/value";
import { isInProject } from "../../paths/forms";
import { child, inside, nameOf, overlap, parentOf } from "../../paths/spelling";
import { counted } from "../../util/counted";
import { isTemporary } from "../files/expendable";
import type { CheckoutHistory } from "./history";
import type { GitLocation, LostWork } from "./index";
import type { Removals } from "./removals";
import { CANNOT_TELL, losesFiles, type RepositoryQuestions, TRACKED_CHANGES } from "./repository-questions";

const DROPS_STASH = "drops stashed work that no commit keeps";

/** What git's own commands would lose. Each answer is the rest of a sentence that starts with the command. */
export class GitLosses {
  constructor(
    private readonly lostWork: LostWork,
    private readonly questions: RepositoryQuestions,
    private readonly removals: Removals,
  ) {}

  /** `commandRefs` are all the refs that the command drops. None of them keeps another's commits. */
  lossOf(
    loss: Loss,
    { folder, history }: GitLocation,
    state: State,
    commandRefs: readonly string[] = [],
  ): string | undefined {
    const { world, root, collector } = this.lostWork.files;
    // Everyday commands can cause these two, and seldom do. So they alone are no loss where git cannot be asked.
    if (loss.of === "unwatched" || loss.of === "ignored") {
      if (!folder || !history || !world.repository) return undefined;
      return loss.of === "ignored"
        ? this.ignored(loss.source, history)
        : this.unwatched(loss.pathspecs, folder, history);
    }
    collector.needsDisk ||= !world.repository;
    if (folder === undefined || loss.of === "unknown" || this.lostWork.hasLostTrack) return CANNOT_TELL;
    const top = history?.top ?? folder;
    const isScratch =
      !isInProject(top, root, world.platform) && !inside(top, root.canonical) && isTemporary(top, world);
    // A checkout that the line itself makes, as by cloning, holds no earlier work.
    const isNew = !history && world.hasDisk && !world.entry(folder);
    if (isScratch || isNew) return this.removals.lossOfMovedInto(top, state);
    if (!history) return world.hasDisk ? "may lose work, and pdp finds no repository to check" : CANNOT_TELL;
    if (loss.of === "files")
      return this.files(loss, folder, history, state) ?? this.removals.lossOfMovedInto(top, state);
    // An earlier command may leave a stash that is not there yet, as `pull --autostash` does on a conflict.
    if (loss.of === "stashes") return loss.namesOne ? DROPS_STASH : this.stashes(history);
    return this.commits(loss, history, state, commandRefs);
  }

  /** The whole checkout, unless git can be given these pathspecs in this folder. */
  private selectionOf(pathspecs: readonly Value[], folder: string): Selection {
    const isKnown = pathspecs.every(({ known }) => known) && this.lostWork.files.world.entry(folder) !== undefined;
    return { folder, pathspecs: isKnown ? pathspecs.map(({ text }) => text) : [] };
  }

  private files(loss: FileLoss, folder: string, history: CheckoutHistory, state: State): string | undefined {
    const { top } = history;
    if (history.done.has("uncommit")) return CANNOT_TELL;
    const selection = this.selectionOf(loss.pathspecs ?? [], folder);
    const entries = this.questions.unsaved(top, selection);
    const inTheWay = entries && this.inTheWay(loss, entries, selection, history);
    if (!entries || !inTheWay) return CANNOT_TELL;
    const statuses = this.statusesAtRisk(loss, history, state);
    const taken = entries.filter(({ status }) => statuses.has(status)).map(({ path }) => path);
    const skipsFolders = loss.skipsUntrackedFolders && !history.done.has("stage") && history.switches.length === 0;
    return losesFiles([...(skipsFolders ? this.inTrackedFolders(taken, selection, top) : taken), ...inTheWay]);
  }

  private ignored(source: Value, { top }: CheckoutHistory): string | undefined {
    const whole = { folder: top, pathspecs: [] };
    const written = this.questions.about(top, source.text)?.onlyIn(source.text, whole) ?? [];
    const replaced = written.filter((path) => this.questions.isInTheWay(top, path));
    const entries = (replaced.length > 0 && this.questions.unsaved(top, whole)) || [];
    const ignored = entries.filter(({ status }) => status === "ignored").map(({ path }) => path);
    return losesFiles(replaced.filter((path) => ignored.some((other) => overlap(other, path))));
  }

  private unwatched(pathspecs: readonly Value[], folder: string, { top }: CheckoutHistory): string | undefined {
    const entries = this.questions.unsaved(top, this.selectionOf(pathspecs, folder)) ?? [];
    return losesFiles(entries.filter(({ status }) => status === "unwatched").map(({ path }) => path));
  }

  /** The files that are directly in the working folder, or in a folder with a tracked file below it. */
  private inTrackedFolders(paths: string[], selection: Selection, top: string): string[] {
    const tracked = paths.length > 0 ? this.questions.about(top, selection)?.tracked(selection) : undefined;
    if (!tracked) return paths;
    const folders = new Set([selection.folder]);
    for (const file of tracked)
      for (let above = parentOf(child(top, file)); !folders.has(above); above = parentOf(above)) folders.add(above);
    return paths.filter((path) => folders.has(parentOf(child(top, path))));
  }

  /** The statuses, as they were before the call, of the files that the command now takes. */
  private statusesAtRisk(loss: FileLoss, history: CheckoutHistory, state: State): Set<FileStatus> {
    const { done } = history;
    const statuses = new Set(loss.statuses);
    const add = (more: readonly FileStatus[]): void => {
      for (const status of more) statuses.add(status);
    };
    const takesChanges = loss.statuses.some((status) => TRACKED_CHANGES.includes(status));
    if (takesChanges) statuses.add("unwatched");
    if (done.has("unstage")) add(takesChanges ? ["staged"] : [...TRACKED_CHANGES, "unwatched"]);
    // What is staged stays in the index, unless the command takes that too.
    if (done.has("stage") && statuses.has("staged")) add([...TRACKED_CHANGES, "untracked"]);
    if (history.stagedIgnored && (takesChanges || done.has("unstage"))) statuses.add("ignored");
    const ignoresMayDiffer = (statuses.has("untracked") || statuses.has("ignored")) && this.ignoresMayDiffer(history);
    if (ignoresMayDiffer) add(["untracked", "ignored"]);
    const saved = history.saved(state);
    for (const status of saved ? TRACKED_CHANGES : []) statuses.delete(status);
    if (saved === "all" && !ignoresMayDiffer) statuses.delete("untracked");
    return statuses;
  }

  /** Whether the line may have changed which files are ignored: by a write, or by stashing a changed `.gitignore`. */
  private ignoresMayDiffer({ top, done }: CheckoutHistory): boolean {
    if (!this.lostWork.files.trustsIgnoreFiles) return true;
    if (!done.has("stash")) return false;
    const entries = this.questions.unsaved(top, { folder: top, pathspecs: [] });
    return entries?.some(({ path }) => nameOf(path) === ".gitignore") ?? true;
  }

  /** The untracked and ignored files that the files of a revision would replace. */
  private inTheWay(
    { source }: FileLoss,
    entries: readonly StatusEntry[],
    selection: Selection,
    history: CheckoutHistory,
  ): string[] | undefined {
    const loose = entries
      .filter(({ status }) => status === "untracked" || status === "ignored")
      .map(({ path }) => path);
    if (!source || loose.length === 0) return [];
    const { top, switches } = history;
    const revisions = [source.text, ...(/^(HEAD|@)/.test(source.text) ? switches.flatMap((name) => name ?? []) : [])];
    if (revisions.some(hasGap)) return undefined;
    const written = revisions.map((revision) => this.questions.about(top, revision)?.onlyIn(revision, selection));
    // Only the first must exist already: the line may have made the other branches.
    if (!written[0]) return undefined;
    const replaced = written.flatMap((paths) => paths ?? []).filter((path) => this.questions.isInTheWay(top, path));
    return replaced.filter((path) => loose.some((other) => overlap(other, path)));
  }

  private stashes({ top, done }: CheckoutHistory): string | undefined {
    const count = this.questions.about(top, "stashes")?.stashCount();
    if (count === undefined) return CANNOT_TELL;
    return count > 0 || done.has("stash") ? DROPS_STASH : undefined;
  }

  private commits(
    loss: Extract<Loss, { of: "commits" }>,
    history: CheckoutHistory,
    state: State,
    commandRefs: readonly string[],
  ): string | undefined {
    const { top, done, droppedRefs, switches } = history;
    const initial = this.lostWork.initialHead(history);
    const refs = loss.ref ? [loss.ref.text] : this.lostWork.checkedOutRefs(history, state);
    // The commits of a detached HEAD may be held by nothing but a branch that the line has made from it.
    const dropped = [
      ...new Set([
        ...refs,
        ...commandRefs,
        ...droppedRefs,
        ...(initial === null && switches.length > 0 ? ["HEAD"] : []),
      ]),
    ];
    if (done.has("moveRefs") || dropped.some(hasGap)) return CANNOT_TELL;
    if (done.has("commit")) {
      const entries = this.questions.unsaved(top, { folder: top, pathspecs: [] });
      const heads = [initial, ...switches].map((head) => (head === null ? "HEAD" : `refs/heads/${head}`));
      const mayHoldWork = entries?.some(({ status }) => status !== "ignored" || history.stagedIgnored) ?? true;
      const dropsNewCommit = refs.some((ref) => heads.includes(ref)) || done.has("mark");
      if (dropsNewCommit && (mayHoldWork || done.has("uncommit"))) return "drops the commit that this line makes";
    }
    const { target } = loss;
    const hasMoved = droppedRefs.size > 0 || (/HEAD|@/.test(target?.text ?? "") && switches.length > 0);
    const kept = [
      ...(target?.known && !hasMoved ? [target.text] : []),
      ...(history.hasMarkedHead(state) ? ["HEAD"] : []),
    ];
    const count = this.questions.about(top, [dropped, kept])?.commitsOnlyOn(dropped, kept);
    if (count === undefined) return CANNOT_TELL;
    return count > 0 ? `drops ${counted(count, "commit")} that no other branch, tag or remote keeps` : undefined;
  }
}
