// Decides whether a command has the class `discard`, by checking what it takes away against the repository.
import type { State } from "../../languages/bash/state";
import { type Consequence, distinctConsequences } from "../../model/classes";
import type { CommandAnalysis, Use } from "../../model/use";
import { ANY, type Value, value } from "../../model/value";
import { branchOf, checkoutOf } from "../../paths/checkouts";
import { formsOf } from "../../paths/forms";
import { child, nameOf } from "../../paths/spelling";
import { remember } from "../../util/remember";
import type { FileRecorder } from "../files/recorder";
import type { LossAssessor } from "./assessor";
import { CheckoutHistory, type Move } from "./history";

/** They point git at other files than those of the checkout that it runs in. */
const REDIRECTING_VARIABLES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_ICASE_PATHSPECS"];

/** Where a git command works. */
export interface GitLocation {
  /** Its canonical working folder, if that is known. */
  readonly folder: string | undefined;
  /** Undefined when there is no checkout, or pdp cannot tell which. */
  readonly history: CheckoutHistory | undefined;
}

const leavesHead = (use: Use): boolean =>
  use.kind === "repository" && use.change.does === "switch" && !use.change.keepsHead;

/**
 * Follows what one line does to git's checkouts, so that each command is judged on what it would lose at that point.
 */
export class LostWork {
  readonly moves: Move[] = [];
  /** A git command changed a checkout that pdp could not identify, so it may have been any. */
  hasLostTrack = false;
  private readonly histories = new Map<string, CheckoutHistory>();
  private assessor: LossAssessor | undefined;

  constructor(readonly files: FileRecorder) {}

  /** Replaces a `discard` that depends on the repository with what would be lost, or drops it if nothing would. */
  classify(analysis: CommandAnalysis, state: State): CommandAnalysis {
    const { consequences, uses } = analysis;
    const mayLose = consequences.some(({ unlessSaved }) => unlessSaved);
    const abandonsHead = uses.some(leavesHead) && this.isDetached(this.locationOf(uses, state), state);
    if (!mayLose && !abandonsHead) return analysis;
    if (!this.assessor) {
      const { LossAssessor }: typeof import("./assessor") = require("./assessor");
      this.assessor = new LossAssessor(this);
    }
    const lost: Consequence[] = this.assessor.assess(uses, state, abandonsHead);
    const others = consequences.filter(({ unlessSaved }) => !unlessSaved);
    return { ...analysis, consequences: distinctConsequences([...lost, ...others]) };
  }

  /** Notes what a command changes for those after it, and returns the facts that hold if it succeeds. */
  follow({ uses, consequences }: CommandAnalysis, state: State): string[] {
    if (this.files.collector.provenance.remote) return [];
    if (uses.some((use) => use.kind === "copy")) this.noteMoves(uses, state);
    if (!uses.some((use) => use.kind === "repository" || use.kind === "loss")) return [];
    const { folder, history } = this.locationOf(uses, state);
    this.hasLostTrack ||= folder === undefined;
    if (!history) return [];
    const facts = uses.flatMap((use) => {
      if (use.kind === "loss" && use.loss.of === "commits") {
        const refs = use.loss.ref ? [use.loss.ref.text] : this.checkedOutRefs(history, state);
        for (const ref of refs) history.droppedRefs.add(ref);
      }
      return use.kind === "repository" ? history.record(use.change, state, folder === history.top) : [];
    });
    // A dry run saves nothing, and another program named `git` need not.
    return consequences.every(({ class: name }) => /^(edit|bypass|discard)$/.test(name)) ? facts : [];
  }

  /** The branches that may be checked out in a folder. None if pdp cannot tell. */
  branchesIn(folder: Value | undefined, state: State): Value[] {
    const { history } = this.locationOf(folder ? [{ kind: "folder", path: folder }] : [], state);
    const heads = history ? this.headsOf(history, state) : [ANY];
    return heads.map((head) => value(head ?? ANY));
  }

  locationOf(uses: readonly Use[], state: State): GitLocation {
    const isRedirected = REDIRECTING_VARIABLES.some((name) => state.variables.get(name)?.elements.length);
    const folder = isRedirected ? undefined : this.folderOf(uses, state);
    const top = folder === undefined ? undefined : checkoutOf(folder, this.files.world);
    return { folder, history: top === undefined ? undefined : this.historyOf(top) };
  }

  /** The canonical folder that a command works in, after any that it changes to. */
  folderOf(uses: readonly Use[], state: State): string | undefined {
    if (this.files.collector.provenance.remote) return undefined;
    let folder = this.locate(value("."), state.cwd);
    for (const use of uses) if (use.kind === "folder") folder = this.locate(use.path, folder);
    return folder;
  }

  historyOf(top: string): CheckoutHistory {
    return remember(this.histories, top, () => new CheckoutHistory(top));
  }

  /** The refs that a command moves when it moves what is checked out. */
  checkedOutRefs(history: CheckoutHistory, state: State): string[] {
    return this.headsOf(history, state).map((head) => (head === null ? "HEAD" : `refs/heads/${head}`));
  }

  /** A World with no repositories may show a checkout as it is today, which says nothing of a recorded call. */
  initialHead({ top }: CheckoutHistory): string | null {
    const { world } = this.files;
    const branch = world.repository ? branchOf(top, world) : undefined;
    return branch === undefined ? ANY : branch;
  }

  private headsOf(history: CheckoutHistory, state: State): (string | null)[] {
    return history.heads(this.initialHead(history), state);
  }

  private isDetached({ history }: GitLocation, state: State): boolean {
    return history !== undefined && this.headsOf(history, state).includes(null);
  }

  private noteMoves(uses: readonly Use[], state: State): void {
    const { files } = this;
    const cwd = this.folderOf(uses, state);
    for (const use of uses) {
      if (
        use.kind !== "copy" ||
        !uses.some((other) => other.kind === "file" && other.removes && other.path === use.source)
      )
        continue;
      const destination = this.locate(use.destination, cwd) ?? "/";
      const isFolder = use.into !== "never" && files.world.entry(destination)?.kind === "folder";
      for (const source of files.names.expansionsOf(use.source.text)) {
        const from = this.locate(value(source), cwd);
        const name = isFolder && from !== undefined ? nameOf(source) : ".";
        this.moves.push({ from, to: name === "." ? destination : child(destination, name) });
      }
    }
  }

  private locate({ text, known }: Value, cwd: string | undefined): string | undefined {
    return known ? formsOf(text, this.files.pathContext({ cwd })).canonical : undefined;
  }
}
