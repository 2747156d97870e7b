import type { State } from "../../languages/bash/state";
import type { Consequence } from "../../model/classes";
import type { Use } from "../../model/use";
import { isBulkRemoval } from "../../programs/uses";
import { GitLosses } from "./git";
import type { LostWork } from "./index";
import { Removals } from "./removals";
import { RepositoryQuestions } from "./repository-questions";

/** Works out what a command would lose. It is loaded only for a command that can lose something. */
export class LossAssessor {
  private readonly removals: Removals;
  private readonly git: GitLosses;

  constructor(private readonly lostWork: LostWork) {
    const questions = new RepositoryQuestions(lostWork.files);
    this.removals = new Removals(lostWork, questions);
    this.git = new GitLosses(lostWork, questions, this.removals);
  }

  /** `abandonsHead` says that the command leaves a detached HEAD. */
  assess(uses: readonly Use[], state: State, abandonsHead: boolean): Consequence[] {
    const lost: Consequence[] = [];
    const add = (says: string | undefined, uncertain?: boolean): void => {
      if (says) lost.push({ class: "discard", says, uncertain: uncertain || undefined });
    };
    const removed = uses.filter((use) => use.kind === "file").filter((use) => isBulkRemoval(use, uses));
    if (removed.length > 0) {
      const { known, hasUnknown } = this.removals.targetsOf(removed, uses, state);
      add(this.removals.lossOf(known, state));
      if (hasUnknown) add("removes work that no commit keeps", true);
    }
    const location = this.lostWork.locationOf(uses, state);
    const losses = uses.filter((use) => use.kind === "loss");
    const refs = losses.flatMap(({ loss }) => (loss.of === "commits" && loss.ref ? loss.ref.text : []));
    for (const { loss, uncertain } of losses) add(this.git.lossOf(loss, location, state, refs), uncertain);
    if (abandonsHead) add(this.git.lossOf({ of: "commits" }, location, state));
    return lost;
  }
}
