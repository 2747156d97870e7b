import type { Provenance } from "../languages/bash/runtime";
import type { Effect, Enclosure, Origin, RunEffect } from "../model/effect";
import { LIMITS, LimitExceeded } from "../model/limits";
import type { Access } from "../model/path";
import type { Span, Value } from "../model/value";
import { sameRuns } from "./run";

const sameEnclosures = (a: Enclosure | undefined, b: Enclosure | undefined): boolean =>
  a === b ||
  (a?.kind === b?.kind && a?.name === b?.name && a?.by.plain === b?.by.plain && sameEnclosures(a?.outer, b?.outer));

/** Collects the effects of one call without duplicates, and counts the work done against the step limit. */
export class EffectCollector {
  readonly effects: Effect[] = [];
  needsDisk = false;
  provenance: Provenance = {
    via: [],
    span: undefined,
    originSpan: undefined,
    remote: false,
    covered: false,
    outer: undefined,
    depth: 0,
  };
  private readonly byKey = new Map<string, Effect[]>();
  private steps = 0;
  private enclosedSteps = 0;
  /** The task or the script file that is being followed. */
  enclosure: Enclosure | undefined;

  /**
   * Counts work against the limit. One step is about the cost of visiting one command, so cheaper work is a fraction.
   */
  spend(steps: number): void {
    if (this.enclosure) this.enclosedSteps += steps;
    else this.steps += steps;
    const isOver = this.enclosure ? this.enclosedSteps > LIMITS.enclosedSteps : this.steps > LIMITS.steps;
    if (isOver) throw new LimitExceeded("takes too many steps to follow");
  }

  get hasEnclosedSteps(): boolean {
    return this.enclosedSteps <= LIMITS.enclosedSteps;
  }

  /**
   * Files that pdp reads for itself count against the steps for tasks and scripts, so that reading them never stops the
   * analysis of the line itself.
   */
  chargeForReading(length: number): void {
    this.enclosedSteps += 5 + length / 100;
  }

  restartSteps(): void {
    this.steps = this.enclosedSteps = 0;
  }

  /** Marks the effects that `work` adds as found in a task or a script file. */
  within<Result>(enclosure: Omit<Enclosure, "outer">, work: () => Result): Result {
    const outer = this.enclosure;
    this.enclosure = { ...enclosure, outer };
    try {
      return work();
    } finally {
      this.enclosure = outer;
    }
  }

  /** `movedBy` is the `cd` that the effect depends on. */
  origin(actor: string, span?: Span, movedBy?: string): Origin {
    const { via } = this.provenance;
    return { actor, via: movedBy === undefined ? via : [...via, movedBy], span: span ?? this.provenance.span };
  }

  /** Adds an effect, unless one of the same kind and `key` is already there and `isSame` does not tell them apart. */
  add<Kind extends Effect>(key: string, effect: Kind, isSame?: (a: Kind, b: Kind) => boolean): void {
    const { enclosure } = this;
    const scopedKey = enclosure ? `${enclosure.name} ${enclosure.by.plain} ${key}` : key;
    const alike = this.byKey.get(scopedKey);
    if (alike) {
      this.spend(alike.length / 40);
      const isRepeat = (other: Effect): boolean =>
        other.kind === effect.kind &&
        sameEnclosures(other.enclosure, enclosure) &&
        (isSame?.(other as Kind, effect) ?? true);
      if (alike.some(isRepeat)) return;
      alike.push(effect);
    } else this.byKey.set(scopedKey, [effect]);
    // The effect stays the same object, since others point at it.
    this.effects.push(enclosure ? Object.assign(effect, { enclosure }) : effect);
    this.spend(2);
  }

  addRun(run: RunEffect): void {
    this.add(run.plain, run, sameRuns);
  }

  /** Records that the value of an inherited variable would be shown, stored or sent. */
  addVariable({ text: name, span }: Value, actor: string, by?: RunEffect): void {
    this.add(`variable ${name} ${by?.plain}`, { kind: "variable", ...this.origin(actor, span), name, by });
  }

  unresolved(origin: Origin, why: string, subject = "", access?: Access): void {
    this.add(`unresolved ${access} ${why} ${subject}`, { kind: "unresolved", ...origin, why, subject, access });
  }

  /** Records that the call is too malformed to judge, which denies it. */
  refuse(why: string): void {
    this.effects.push({ kind: "limit", ...this.origin("bash"), why, denies: true });
  }

  limit(why: string): void {
    this.effects.push({ kind: "limit", ...this.origin("bash"), why, enclosure: this.enclosure });
  }
}
