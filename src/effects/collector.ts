import type { Provenance } from "../languages/bash/runtime";
import type { Effect, Origin, RunEffect } from "../model/effect";
import { LIMITS, LimitExceeded } from "../model/limits";
import type { Access } from "../model/path";
import type { Span, Value } from "../model/value";
import { sameRuns } from "./run";

/** Collects the effects of one call without duplicates, and counts the work done against the step limit. */
export class EffectCollector {
  readonly effects: Effect[] = [];
  needsDisk = false;
  provenance: Provenance = {
    via: [],
    span: undefined,
    pinned: undefined,
    remote: false,
    covered: false,
    outer: undefined,
    depth: 0,
  };
  private readonly byKey = new Map<string, Effect[]>();
  private steps = 0;

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > LIMITS.steps) throw new LimitExceeded("takes too many steps to follow");
  }

  restartSteps(): void {
    this.steps = 0;
  }

  /** `movedBy` is the `cd` that the effect depends on. */
  origin(actor: string, span?: Span, movedBy?: string): Origin {
    const { via } = this.provenance;
    return { actor, via: movedBy === undefined ? via : [...via, movedBy], span: span ?? this.provenance.span };
  }

  /** Adds an effect, unless one of the same kind and `key` is already there and `isSame` does not tell them apart. */
  add<Kind extends Effect>(key: string, effect: Kind, isSame?: (a: Kind, b: Kind) => boolean): void {
    const alike = this.byKey.get(key);
    if (alike) {
      this.spend(alike.length / 40);
      if (alike.some((other) => other.kind === effect.kind && (isSame?.(other as Kind, effect) ?? true))) return;
      alike.push(effect);
    } else this.byKey.set(key, [effect]);
    this.effects.push(effect);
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
    this.effects.push({ kind: "limit", ...this.origin("bash"), why });
  }
}
