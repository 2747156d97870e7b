// Follows a command into the task or the script file that it starts, and marks the effects that are found there.
import type { Interpreter } from "../languages/bash/run/interpreter";
import { type Consequence, isWorseClass, RUNS_PROJECT_PROGRAM } from "../model/classes";
import { type Effect, type Enclosure, isInTask, type RunEffect } from "../model/effect";
import { LimitExceeded } from "../model/limits";
import type { TaskUse } from "../model/use";
import type { EffectCollector } from "./collector";

/** Whether the effect stands for code that could do anything. */
function isUnread(effect: Effect): boolean {
  if (effect.kind === "run") return effect.consequences.some((one) => one.says === RUNS_PROJECT_PROGRAM.says);
  return effect.kind === "limit" || (effect.kind === "unresolved" && !effect.access);
}

/** In a task, a program that pdp does not know is taken for a part of the project's build. */
export const classesInTask = (consequences: readonly Consequence[]): Consequence[] =>
  consequences.map((one) => (one.class === "execute" ? { ...RUNS_PROJECT_PROGRAM, uncertain: one.uncertain } : one));

/** Looking a task up costs about as much as reading this many characters. */
const TASK_COST = 5000;

/** A script or a task may call itself a few times, as one that dispatches on its arguments does. */
const DEEPEST_RECURSION = 6;

const timesWithin = (name: string, enclosure: Enclosure | undefined): number =>
  enclosure
    ? Number(enclosure.name === name && enclosure.by !== enclosure.outer?.by) + timesWithin(name, enclosure.outer)
    : 0;

export class Enclosures {
  /** For each task that was met under the outermost one, whether it runs unread code. A task that calls itself ends here. */
  private readonly followed = new Map<string, boolean>();
  private unreadRepeats = 0;

  constructor(
    private readonly collector: EffectCollector,
    private readonly shell: Interpreter,
  ) {}

  /** `work` applies the task's uses. If they run code that pdp cannot read, the task's name counts as a class of `by`. */
  inTask(task: TaskUse, by: RunEffect, cwd: string | undefined, work: () => void): void {
    const { collector, followed } = this;
    const isSameCommand = collector.enclosure?.by === by;
    if (!isInTask(collector.enclosure)) followed.clear();
    const key = JSON.stringify([cwd, by.assignments, task.name, task.uses], withMapsAsLists);
    const seen = followed.get(key);
    const [effectsBefore, repeatsBefore] = [collector.effects.length, this.unreadRepeats];
    if (seen === undefined) {
      followed.set(key, false);
      collector.chargeForReading(TASK_COST + key.length);
      this.within({ kind: "task", name: task.name, by }, isSameCommand ? work : () => this.shell.via(by.plain, work));
    } else if (seen) this.unreadRepeats++;

    const runsUnreadCode = this.unreadRepeats > repeatsBefore || collector.effects.slice(effectsBefore).some(isUnread);
    followed.set(key, runsUnreadCode);
    if (runsUnreadCode && isWorseClass(task.byName.class, "build"))
      collector.addRun({ ...by, consequences: [task.byName] });
  }

  /**
   * A script with Windows line ends is judged as it was meant. The shell takes each carriage return for a part of a
   * word, and that reading is judged too, but like a task, since it is full of programs that do not exist.
   */
  inScript<Result>(name: string, text: string, by: RunEffect, work: (code: string) => Result): Result | undefined {
    const meant = text.replaceAll("\r\n", "\n");
    if (meant !== text) this.within({ kind: "task", name, by }, () => work(text));
    return this.within({ kind: "script", name, by }, () => work(meant));
  }

  /** Undefined when a limit cut the work short, which is then an effect inside the enclosure. */
  private within<Result>(enclosure: Omit<Enclosure, "outer">, work: () => Result): Result | undefined {
    const isTooDeep = timesWithin(enclosure.name, this.collector.enclosure) >= DEEPEST_RECURSION;
    const refuse = (): never => {
      throw new LimitExceeded("runs a script or a task that keeps calling itself");
    };
    return this.collector.within(enclosure, () => this.attempt(isTooDeep ? refuse : work));
  }

  /** Inside an enclosure, a limit ends only `work`, so that what follows it is still judged. */
  attempt<Result>(work: () => Result): Result | undefined {
    if (!this.collector.enclosure) return work();
    const restore = this.shell.checkpoint();
    try {
      return work();
    } catch (error) {
      if (!(error instanceof LimitExceeded || error instanceof RangeError)) throw error;
      restore();
      this.collector.limit(error instanceof LimitExceeded ? error.message : "is too large or too deep to follow");
      return undefined;
    }
  }
}

const withMapsAsLists = (_key: string, given: unknown): unknown => (given instanceof Map ? [...given] : given);
