import type { Outcome, State, Status } from "../state";
import { merge } from "./merge";

export type Outcomes = readonly Outcome[];

export const NEGATED: Readonly<Record<Status, Status>> = { success: "failure", failure: "success", either: "either" };

/** A subshell or a script can always be ended early by an error that pdp does not foresee. */
export const mayFail = (status: Status): Status => (status === "success" ? "either" : status);

/** The one outcome of a command that ends in `state`. */
export const ending = (state: State, status: Status = "either"): Outcomes => [{ state, status }];

/** The outcomes that may go on to what follows when they end with `status`. */
export function withStatus(outcomes: Outcomes, status: "success" | "failure"): Outcome[] {
  const found: Outcome[] = [];
  for (const outcome of outcomes)
    if (!outcome.jump && outcome.status !== NEGATED[status]) found.push({ state: outcome.state, status });
  return found;
}

/** The outcomes that leave the normal flow, as by `break`, `return` or `exit`. */
export const jumps = (outcomes: Outcomes): Outcome[] => outcomes.filter(({ jump }) => jump);

/** The outcomes of `next` for each item, merged. */
export function forEach<Item>(items: readonly Item[], next: (item: Item) => Outcomes): Outcomes {
  return merge(items.length === 1 ? next(items[0] as Item) : items.flatMap(next));
}

/** Runs `next` after each outcome that did not jump away. */
export function after(outcomes: Outcomes, next: (state: State) => Outcomes): Outcomes {
  const state = onlyState(outcomes);
  if (state) return merge(next(state));
  return forEach(merge(outcomes), (outcome) => (outcome.jump ? [outcome] : next(outcome.state)));
}

/** Most lines go on in exactly one state, which spares the work of keeping several apart. */
export const onlyState = (outcomes: Outcomes): State | undefined =>
  outcomes.length === 1 && !outcomes[0]?.jump ? outcomes[0]?.state : undefined;
