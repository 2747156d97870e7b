import type { FormatName } from "../../hosts/shared/transcript/format";
import { type Action, isStricter, STRICTNESS } from "../../model/policy";
import type { Verdict } from "../../model/verdict";
import type { TranscriptCall } from "../../transcripts/collector";
import { remember } from "../../util/remember";
import { type Judgement, judgesFor, type PlacedCall, type Policies } from "./judge";
import {
  type AuditFinding,
  type AuditResult,
  byPlace,
  type Change,
  type Direction,
  emptyTally,
  type Ground,
  type Group,
  type Tally,
  totalOf,
} from "./result";
import { TimeTally } from "./timeline";

export type AuditedCall = TranscriptCall & PlacedCall;

export interface AuditOptions extends Policies {
  /** How many calls are listed for each verdict and each direction of change. Counts are never capped. */
  readonly mostListed: number;
  /** The stand-in for a folder that was not recorded. */
  readonly assumedFolder?: string;
  readonly describe: (recorded: AuditedCall, verdict: Verdict) => Pick<AuditFinding, "call" | "message">;
  /** Called before each call is judged, with the number of those before it. */
  readonly onProgress?: (calls: number) => void;
}

/** Past the cap, every group still gets this many examples. */
const EXAMPLES = 5;
const MOST_COMMAND_NAMES = 10_000;
const TOP_COMMANDS = 20;

const byWeight = (a: Group, b: Group): number =>
  STRICTNESS[b.ground.verdict] - STRICTNESS[a.ground.verdict] || b.calls - a.calls;

const shiftOf = ({ before, ground }: Change): number => STRICTNESS[ground.verdict] - STRICTNESS[before.verdict];

/** Loosenings first, and in each direction the changes that involve a deny before the others. */
function byConcern(a: Change, b: Change): number {
  const height = ({ before, ground }: Change): number =>
    Math.max(STRICTNESS[before.verdict], STRICTNESS[ground.verdict]);
  const reach = (change: Change): number => Math.abs(shiftOf(change));
  return (
    Math.sign(shiftOf(a)) - Math.sign(shiftOf(b)) || height(b) - height(a) || reach(b) - reach(a) || b.calls - a.calls
  );
}

/** Judges every call, keeping only counts and a bounded number of findings. */
export async function audit(calls: AsyncIterable<AuditedCall>, options: AuditOptions): Promise<AuditResult> {
  const { baseline, mostListed, describe } = options;
  const [judge, formerJudge] = judgesFor(options);

  const counts = { tally: emptyTally(), deniedButRan: 0, needsDisk: 0, withoutFolder: 0 };
  const listed: Record<Action | Direction, number> = { ...emptyTally(), loosened: 0, tightened: 0 };
  const formats = new Map<FormatName, number>();
  const groups = new Map<Ground, Group>();
  const changes = new Map<Ground, Map<Ground, Change>>();
  const commands = new Map<string, Tally>();
  const times = new TimeTally();

  function findingOf(recorded: AuditedCall, { ground, needsDisk }: Judgement): AuditFinding {
    const { file, line, format, session, time, outcome, call } = recorded;
    const texts = describe(recorded, judge.verdictOf(recorded));
    const tool = call.sent?.tool ?? call.tool;
    return { ground, file, line, format, session, time, tool, cwd: call.cwd, outcome, needsDisk, ...texts };
  }

  function addTo(group: Group, kind: Action | Direction, recorded: AuditedCall, judgement: Judgement): void {
    group.calls++;
    if (recorded.outcome === "ran") group.ran++;
    if (kind === "allow" || (listed[kind] >= mostListed && group.findings.length >= EXAMPLES)) return;
    listed[kind]++;
    group.findings.push(findingOf(recorded, judgement));
  }

  function count(recorded: AuditedCall, { ground: { verdict }, command, needsDisk }: Judgement): void {
    counts.tally[verdict]++;
    if (verdict === "deny" && recorded.outcome === "ran") counts.deniedButRan++;
    if (needsDisk) counts.needsDisk++;
    if (recorded.call.cwd === options.assumedFolder) counts.withoutFolder++;
    formats.set(recorded.format, (formats.get(recorded.format) ?? 0) + 1);
    if (commands.size < MOST_COMMAND_NAMES || commands.has(command)) remember(commands, command, emptyTally)[verdict]++;
    if (recorded.time !== undefined) times.add(recorded.time, verdict);
  }

  for await (const recorded of calls) {
    options.onProgress?.(totalOf(counts.tally));
    const judgement = judge.judge(recorded);
    const { ground } = judgement;
    count(recorded, judgement);
    const group = remember(groups, ground, () => ({ ground, calls: 0, ran: 0, findings: [] }));
    addTo(group, ground.verdict, recorded, judgement);

    const before = formerJudge?.judge(recorded).ground;
    if (!before || before.verdict === ground.verdict) continue;
    const direction: Direction = isStricter(before.verdict, ground.verdict) ? "loosened" : "tightened";
    const formerly = remember(changes, ground, () => new Map());
    const change = remember(formerly, before, () => ({ direction, before, ground, calls: 0, ran: 0, findings: [] }));
    addTo(change, direction, recorded, judgement);
  }

  const changed = [...changes.values()].flatMap((formerly) => [...formerly.values()]);
  for (const { findings } of [...groups.values(), ...changed]) findings.sort(byPlace);
  return {
    ...counts,
    formats,
    groups: [...groups.values()].sort(byWeight),
    changes: baseline && changed.sort(byConcern),
    commands: [...commands]
      .map(([name, tally]) => ({ name, tally }))
      .sort((a, b) => totalOf(b.tally) - totalOf(a.tally))
      .slice(0, TOP_COMMANDS),
    timeline: times.timeline,
  };
}
