import type { State } from "../../languages/bash/state";
import type { FileUse, Use } from "../../model/use";
import { ANY, hasGap, isNameGap, shown, type Value } from "../../model/value";
import { checkoutOf, repositoryLinkedTo } from "../../paths/checkouts";
import { formsOf, isInProject } from "../../paths/forms";
import { absolute } from "../../paths/root";
import { child, inside, overlap, withTilde } from "../../paths/spelling";
import { remember } from "../../util/remember";
import { isOutputName, isOutputPath, isTemporary } from "../files/expendable";
import { withSplitWords } from "../files/name-gaps";
import type { LostWork } from "./index";
import { CANNOT_TELL, losesFiles, type RepositoryQuestions, TRACKED_CHANGES } from "./repository-questions";

/** With more paths than this, git is asked about the whole checkout. */
const MOST_PATHSPECS = 100;

function selfAndAbove(path: string): string[] {
  const names = path.split("/");
  return [".", ...names.map((_, index) => names.slice(0, index + 1).join("/"))];
}

/** The shell leaves `~name` as it is if there is no such user, but pdp does not know every user. */
const isUnknownHome = (text: string, { written = "" }: Value): boolean => text[0] === "~" && /^~\w/.test(written);

/** What removing trees, or the names from a walk or a glob, would lose. */
export class Removals {
  constructor(
    private readonly lostWork: LostWork,
    private readonly questions: RepositoryQuestions,
  ) {}

  /** The canonical paths that go away with all that is below them. */
  targetsOf(removed: readonly FileUse[], uses: readonly Use[], state: State): { known: string[]; hasUnknown: boolean } {
    const { files } = this.lostWork;
    const cwd = this.lostWork.folderOf(uses, state);
    const known = new Set<string>();
    let hasUnknown = false;
    for (const { path: word, walk } of removed) {
      const isNamed = word.glob === undefined && ![...word.text].some(isNameGap);
      for (const start of this.startsElsewhere(word, cwd)) known.add(start);
      const names = files.names.expansionsOf(word.text, true);
      for (const text of word.splits ? withSplitWords(names) : names) {
        if (text === "") continue;
        for (const disk of files.disks.distinct) {
          const { canonical, kind, outside } = formsOf(text, files.pathContext({ cwd }, disk), false);
          if (canonical === undefined || text.includes(ANY) || isUnknownHome(text, word)) hasUnknown = true;
          else if (kind === "folder" ? walk || (outside && !isNamed) : !isNamed || kind === "missing")
            known.add(canonical);
        }
      }
    }
    return { known: [...known], hasUnknown };
  }

  /** A walk outside the project counts whatever it finds there now, except in a temp folder. */
  private startsElsewhere({ text }: Value, cwd: string | undefined): string[] {
    const { files } = this.lostWork;
    const starts = text.length === 1 ? (files.names.of(text)?.folders ?? []) : [];
    return starts.flatMap((start) => {
      const { canonical, outside } = formsOf(start, files.pathContext({ cwd }));
      return canonical && outside && !isTemporary(child(canonical, "any"), files.world) ? canonical : [];
    });
  }

  /** What would be lost, as the rest of a sentence that starts with the command. */
  lossOf(targets: readonly string[], state: State): string | undefined {
    const { files } = this.lostWork;
    if (files.collector.provenance.remote)
      return targets.every((path) => isTemporary(path, files.world)) ? undefined : CANNOT_TELL;
    const origins = this.originsOf(targets);
    return origins ? this.lossAt([...targets, ...origins], state) : CANNOT_TELL;
  }

  /** What would be lost of all that the line has moved into a folder. */
  lossOfMovedInto(folder: string, state: State): string | undefined {
    const origins = this.originsOf([folder]);
    return origins ? this.lossAt(origins, state) : CANNOT_TELL;
  }

  /** Where the files that the line moved to these paths were before the call. */
  private originsOf(targets: readonly string[]): string[] | undefined {
    const origins: string[] = [];
    for (const { from, to } of this.lostWork.moves.toReversed()) {
      this.lostWork.files.collector.spend((targets.length + origins.length) / 100);
      if (!targets.some((path) => overlap(path, to)) && !origins.some((path) => overlap(path, to))) continue;
      if (from === undefined) return undefined;
      origins.push(from);
    }
    return origins;
  }

  private lossAt(paths: readonly string[], state: State): string | undefined {
    const { world, root, disks, collector } = this.lostWork.files;
    const byCheckout = new Map<string, string[]>();
    for (const path of paths) {
      const isNew = world.hasDisk && !world.entry(path) && !hasGap(path);
      const holdsProject = (inside(path, root.canonical) ?? ".") !== ".";
      if (holdsProject || !isInProject(path, root, world.platform)) {
        if ((isNew && disks.lastSeen(path)) || (!holdsProject && isTemporary(path, world))) continue;
        return `removes ${this.name(path)}, which ${holdsProject ? "holds" : "is outside"} the project`;
      }
      collector.needsDisk ||= !world.repository;
      if (isNew || (world.entry(path)?.kind === "folder" && world.list(path, 1).length === 0)) continue;
      const top = checkoutOf(path, world);
      const below = inside(top ?? root.canonical, path) ?? path;
      if (/(^|\/)\.git(\/|$)/.test(below) || (path === top && !repositoryLinkedTo(top, world)))
        return `removes ${path === top ? "a repository" : this.name(path)}, and with it the history`;
      if (top === undefined && world.hasDisk) return `removes ${this.name(path)}, which no repository keeps`;
      // Where the repository is not at hand, as in an audit, the name has to do.
      if (top !== undefined && world.repository) remember(byCheckout, top, () => []).push(below);
      else if (!isOutputPath(below)) return CANNOT_TELL;
    }
    for (const [top, below] of byCheckout) {
      const loss = this.lossIn(top, below, state);
      if (loss) return loss;
    }
    return undefined;
  }

  /** `paths` are from the top of the checkout, and may hold unknown digits. */
  private lossIn(top: string, paths: readonly string[], state: State): string | undefined {
    const history = this.lostWork.historyOf(top);
    if (this.lostWork.hasLostTrack) return CANNOT_TELL;
    if (history.done.has("uncommit") && !paths.every((path) => path.split("/").some(isOutputName))) return CANNOT_TELL;
    const targets = new Set(paths.flatMap((path) => this.spellingsOnDisk(top, path)));
    if (targets.size === 0) return undefined;
    const isFew = targets.size <= MOST_PATHSPECS;
    const pathspecs = isFew ? [...targets].map((path) => `:(literal,icase)${path}`) : [];
    const entries = this.questions.unsaved(top, { folder: top, pathspecs: targets.has(".") ? [] : pathspecs });
    if (!entries) return CANNOT_TELL;
    const fold = (path: string): string => (this.lostWork.files.world.platform === "linux" ? path : path.toLowerCase());
    const removed = new Set([...targets].map(fold));
    const holdingTargets = new Set([...removed].flatMap(selfAndAbove));
    const saved = history.saved(state);
    const lost = entries.filter(({ path, status }) => {
      if (saved && (TRACKED_CHANGES.includes(status) || (saved === "all" && status === "untracked"))) return false;
      if (selfAndAbove(fold(path)).some((above) => removed.has(above))) return true;
      // Git lists an ignored folder as a whole, and only a part of it may be removed.
      const isPartlyRemoved = holdingTargets.has(fold(path));
      const parts = isPartlyRemoved ? [...removed].flatMap((target) => inside(fold(path), target) ?? []) : [];
      return !parts.every((part) => part.split("/").some(isOutputName));
    });
    return losesFiles(lost.map(({ path }) => path));
  }

  /** A name with unknown digits, such as `out.$$`, may be any existing one that fits it. */
  private spellingsOnDisk(top: string, path: string): string[] {
    return hasGap(path) ? this.lostWork.files.numberedNames(path, top) : [path];
  }

  private name(path: string): string {
    const { root, world } = this.lostWork.files;
    return shown(inside(root.canonical, path) ?? withTilde(path, absolute(world.home, world)));
  }
}
