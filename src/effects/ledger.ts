import type { Effect, Origin, RunEffect } from "../model/effect";
import { LIMITS, LimitExceeded } from "../model/limits";
import type { Access } from "../model/path";
import { remember } from "../model/remember";
import type { Span } from "../model/value";
import type { Trail } from "../shell/machine";
import { sameRuns } from "./run";

/** The effects of one call, each once, and the work spent on finding them. */
export class Ledger {
  readonly effects: Effect[] = [];
  needsDisk = false;
  trail: Trail = {
    via: [],
    span: undefined,
    pinned: undefined,
    remote: false,
    covered: false,
    outer: undefined,
    depth: 0,
  };
  private readonly seen = new Set<string>();
  private readonly runs = new Map<string, RunEffect[]>();
  private steps = 0;

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > LIMITS.steps) throw new LimitExceeded("takes too many steps to follow");
  }

  /** `movedBy` is the `cd` that the effect depends on. */
  origin(actor: string, span?: Span, movedBy?: string): Origin {
    const { via } = this.trail;
    return { actor, via: movedBy === undefined ? via : [...via, movedBy], span: span ?? this.trail.span };
  }

  /** Effects with the same `key` are one. */
  add(key: string, effect: Effect): void {
    if (this.seen.has(key)) return;
    this.seen.add(key);
    this.effects.push(effect);
    this.spend(2);
  }

  addRun(run: RunEffect): void {
    const alike = remember(this.runs, run.plain, () => []);
    this.spend(alike.length / 10);
    if (alike.some((other) => sameRuns(other, run))) return;
    alike.push(run);
    this.effects.push(run);
    this.spend(2);
  }

  unresolved(origin: Origin, why: string, subject = "", access?: Access): void {
    this.add(`unresolved ${access} ${why} ${subject}`, { kind: "unresolved", ...origin, why, subject, access });
  }

  limit(why: string): void {
    this.effects.push({ kind: "limit", ...this.origin("bash"), why });
  }
}
