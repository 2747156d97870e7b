import type { CallOutcome, FormatName } from "../../hosts/shared/transcript/format";
import type { CommandClass } from "../../model/classes";
import type { Action, Rule } from "../../model/policy";
import type { Cause } from "../../model/verdict";
import type { Fix } from "./fixes";

export type Tally = Record<Action, number>;

export const emptyTally = (): Tally => ({ allow: 0, ask: 0, deny: 0 });
export const totalOf = ({ allow, ask, deny }: Tally): number => allow + ask + deny;

/** Why calls got a verdict. Calls that got it for the same reason share one such object. */
export interface VerdictBasis {
  readonly verdict: Action;
  /** Both null for a call that does nothing that rules speak of. */
  readonly cause: Cause | null;
  readonly surface: string | null;
  readonly rule: Rule | null;
}

/** A call that is listed by itself. Its texts are ready to show: masked, and of bounded length. */
export interface AuditFinding {
  readonly basis: VerdictBasis;
  readonly file: string;
  readonly line: number;
  readonly format: FormatName;
  readonly session: string | undefined;
  readonly time: number | undefined;
  readonly tool: string;
  readonly cwd: string;
  readonly project: string;
  /** The classes of its commands, the worst first. */
  readonly classes: readonly CommandClass[];
  /** The command line, or the tool and what it was used on. */
  readonly call: string;
  readonly message: string;
  readonly outcome: CallOutcome | undefined;
  readonly needsDisk: boolean;
}

export const byLocation = (a: AuditFinding, b: AuditFinding): number =>
  a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1;

export interface Group {
  readonly basis: VerdictBasis;
  calls: number;
  /** How many of the calls are known to have run. */
  ran: number;
  /** Fewer than `calls` when the listing is capped, and none for calls that are simply allowed. */
  readonly findings: AuditFinding[];
}

export type Direction = "loosened" | "tightened";

/** Calls that the baseline judged on one basis, and the policy on another with a different verdict. */
export interface Change extends Group {
  readonly direction: Direction;
  readonly before: VerdictBasis;
}

export interface Timeline {
  /** The length of each period, in milliseconds. */
  readonly period: number;
  /** In order. Periods with no calls are left out. */
  readonly periods: readonly { readonly start: number; readonly tally: Tally }[];
}

export interface AuditResult {
  readonly tally: Tally;
  readonly deniedButRan: number;
  /** Calls that are not denied, but might be judged more strictly with their files at hand. */
  readonly needsDisk: number;
  /** Calls whose transcript does not say which folder they were made in. */
  readonly withoutFolder: number;
  readonly formats: ReadonlyMap<FormatName, number>;
  /** Strictest first, then by number of calls. */
  readonly groups: readonly Group[];
  /** Loosenings first. Undefined without a baseline. */
  readonly changes: readonly Change[] | undefined;
  readonly commands: readonly { readonly name: string; readonly tally: Tally }[];
  readonly timeline: Timeline;
  readonly fixes: readonly Fix[];
  /** By their recorded folders, those with the most asks and denies first. */
  readonly projects: readonly { readonly folder: string; readonly tally: Tally }[];
}

export const FAIL_ON = ["deny", "ask", "loosened", "never"] as const;
export type FailOn = (typeof FAIL_ON)[number];

export const callsIn = (groups: readonly Group[]): number => groups.reduce((sum, { calls }) => sum + calls, 0);

export const changedCalls = ({ changes = [] }: AuditResult, direction: Direction): number =>
  callsIn(changes.filter((change) => change.direction === direction));

export function fails(result: AuditResult, failOn: FailOn): boolean {
  const { ask, deny } = result.tally;
  return { deny, ask: ask + deny, loosened: changedCalls(result, "loosened"), never: 0 }[failOn] > 0;
}
