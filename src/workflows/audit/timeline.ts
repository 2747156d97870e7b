import type { Action } from "../../model/policy";
import { remember } from "../../util/remember";
import { emptyTally, type Tally, type Timeline } from "./result";

const MINUTE = 60_000;
/** Each period is this many of the one before: 5 and 15 minutes, 1 and 6 hours, a day, a week, 4 weeks. */
const STEPS = [5, 3, 4, 6, 4, 7, 4];
const MOST_PERIODS = 100;

/** Counts verdicts by time, in periods that grow to keep their number small. */
export class TimeTally {
  private period = MINUTE;
  private step = 0;
  private first = Number.POSITIVE_INFINITY;
  private last = Number.NEGATIVE_INFINITY;
  private tallies = new Map<number, Tally>();

  add(time: number, verdict: Action): void {
    this.first = Math.min(this.first, time);
    this.last = Math.max(this.last, time);
    while (this.last - this.first > this.period * MOST_PERIODS) this.widen();
    this.tallyAt(time)[verdict]++;
  }

  get timeline(): Timeline {
    const periods = [...this.tallies].map(([index, tally]) => ({ start: index * this.period, tally }));
    return { period: this.period, periods: periods.sort((a, b) => a.start - b.start) };
  }

  private tallyAt(time: number): Tally {
    return remember(this.tallies, Math.floor(time / this.period), emptyTally);
  }

  private widen(): void {
    const { periods } = this.timeline;
    this.period *= STEPS[this.step++] ?? 2;
    this.tallies = new Map();
    for (const { start, tally } of periods) {
      const merged = this.tallyAt(start);
      merged.allow += tally.allow;
      merged.ask += tally.ask;
      merged.deny += tally.deny;
    }
  }
}
