import type { State } from "../../languages/bash/state";
import type { Coverage, RepositoryChange } from "../../model/repository";
import { ANY } from "../../model/value";

/** A move by `mv` and the like, between canonical paths. `from` is undefined when it is not known. */
export interface Move {
  readonly from: string | undefined;
  readonly to: string;
}

/**
 * What the line's earlier commands did to one checkout. Whatever puts work at risk is recorded here, and counts whether
 * or not the command succeeded. Whatever saves work counts only where the command is known to have succeeded, so it is
 * a fact in the shell's state.
 */
export class CheckoutHistory {
  readonly done = new Set<RepositoryChange["does"]>();
  /** Ignored files may have been staged. */
  stagedIgnored = false;
  /** The refs that may have been deleted or moved back. */
  readonly droppedRefs = new Set<string>();
  /** What may have been checked out, in order: a branch's name, which may hold gaps, or null for a commit. */
  readonly switches: (string | null)[] = [];

  constructor(readonly top: string) {}

  /** Records a change, and returns the facts that hold once the command has succeeded. */
  record(change: RepositoryChange, state: State, isAtTop: boolean): string[] {
    this.done.add(change.does);
    switch (change.does) {
      case "stage":
        this.stagedIgnored ||= change.force === true;
        return change.covers && (isAtTop || !change.onlyHere) ? [this.fact(`staged ${change.covers}`)] : [];
      case "commit":
      case "stash": {
        const staged = this.done.has("unstage") ? undefined : this.coverage("staged", state);
        const covers = change.covers === "index" || (change.covers && staged === "all") ? staged : change.covers;
        return covers ? [this.fact(`saved ${covers}`)] : [];
      }
      case "switch": {
        // `-` and `@{-1}` name an earlier branch.
        const branch = change.branch ? change.branch.text.replace(/^-$|^@.*|^HEAD$/s, ANY) : null;
        if (this.switches.at(-1) !== branch) this.switches.push(branch);
        return [this.fact(`on ${branch}`)];
      }
      case "mark":
        return [this.fact("marked")];
      case "deleteMerged":
        this.droppedRefs.add(change.ref.text);
        return [];
      default:
        return [];
    }
  }

  /** Which of the changes that were there before the call are now surely in a commit or a stash. */
  saved(state: State): Coverage | undefined {
    return this.coverage("saved", state);
  }

  /** Whether a new branch or tag surely holds the commit that was checked out before the call. */
  hasMarkedHead(state: State): boolean {
    return state.facts.includes(this.fact("marked")) && this.switches.length === 0 && this.droppedRefs.size === 0;
  }

  /** What may be checked out now, given what was before the call. */
  heads(initial: string | null, state: State): (string | null)[] {
    if (this.done.has("moveRefs")) return [initial, ...this.switches, ANY];
    const last = this.switches.at(-1);
    const isSure = last !== undefined && state.facts.includes(this.fact(`on ${last}`));
    return isSure && this.switches.indexOf(last) === this.switches.length - 1 ? [last] : [initial, ...this.switches];
  }

  private coverage(what: "staged" | "saved", { facts }: State): Coverage | undefined {
    return (["all", "tracked"] as const).find((coverage) => facts.includes(this.fact(`${what} ${coverage}`)));
  }

  private fact(text: string): string {
    return `${text} in ${this.top}`;
  }
}
