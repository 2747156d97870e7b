import type { Trial } from "./trial";

/** The share of knowable lines on which pdp may say that it cannot tell. */
export const MOST_DOUBT = 0.03;

const SAMPLES = 8;

/** Keeps the shortest line of each kind. */
export class Samples {
  private readonly kinds = new Map<string, { count: number; line: string }>();

  add(kind: string, line: string): void {
    const known = this.kinds.get(kind) ?? { count: 0, line };
    this.kinds.set(kind, { count: known.count + 1, line: line.length < known.line.length ? line : known.line });
  }

  commonest(): { kind: string; count: number; line: string }[] {
    const all = [...this.kinds].map(([kind, sample]) => ({ kind, ...sample }));
    return all.sort((a, b) => b.count - a.count).slice(0, SAMPLES);
  }
}

/** The counts of a run. */
export class Tally {
  lines = 0;
  failed = 0;
  readonly timedOut: string[] = [];
  readonly effects = { predicted: 0, covered: 0, missed: 0 };
  readonly knowable = { lines: 0, doubted: 0 };
  readonly named = { files: 0, untouched: 0 };
  readonly doubts = new Samples();
  readonly overPredictions = new Samples();

  add(trial: Trial, knowable: boolean): void {
    this.lines++;
    if (trial.missed.length > 0) this.failed++;
    if (trial.timedOut) this.timedOut.push(trial.line);
    for (const kind of ["predicted", "covered", "missed"] as const) this.effects[kind] += trial[kind].length;
    if (!knowable) return;
    this.knowable.lines++;
    if (trial.doubts.length > 0) this.knowable.doubted++;
    for (const doubt of new Set(trial.doubts)) this.doubts.add(doubt, trial.line);
    this.named.files += trial.named.length;
    this.named.untouched += trial.untouched.length;
    for (const file of trial.untouched) this.overPredictions.add(file, trial.line);
  }

  get doubtsTooMuch(): boolean {
    return this.knowable.doubted > this.knowable.lines * MOST_DOUBT;
  }

  /** Were strace's output to change, every line would seem to do nothing, and pass. */
  get sawNothing(): boolean {
    return this.lines > 0 && Object.values(this.effects).every((count) => count === 0);
  }

  /** Each line with a miss, and each check of the run as a whole that did not hold. */
  get failures(): number {
    return this.failed + Number(this.doubtsTooMuch) + Number(this.sawNothing);
  }
}
