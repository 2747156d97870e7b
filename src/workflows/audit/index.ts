import type { FormatName } from "../../hosts/shared/transcript/format";
import { classesOf } from "../../model/effect";
import { type Action, isStricter, STRICTNESS } from "../../model/policy";
import type { Verdict } from "../../model/verdict";
import type { TranscriptCall } from "../../transcripts/collector";
import { projectOf } from "../../transcripts/projects";
import { remember } from "../../util/remember";
import { FixTally } from "./fixes";
import { type CallOnMachine, type Judgement, judgesFor, type Policies } from "./judge";
import {
  type AuditFinding,
  type AuditResult,
  byLocation,
  type Change,
  type Direction,
  emptyTally,
  type Group,
  type Tally,
  totalOf,
  type VerdictBasis,
} from "./result";
import { TimeTally } from "./timeline";

export type AuditedCall = TranscriptCall & CallOnMachine;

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

const byVerdictAndCalls = (a: Group, b: Group): number =>
  STRICTNESS[b.basis.verdict] - STRICTNESS[a.basis.verdict] || b.calls - a.calls;

const shiftOf = ({ before, basis }: Change): number => STRICTNESS[basis.verdict] - STRICTNESS[before.verdict];

/** Loosenings first, and in each direction the changes that involve a deny before the others. */
function byImportance(a: Change, b: Change): number {
  const strictness = ({ before, basis }: Change): number =>
    Math.max(STRICTNESS[before.verdict], STRICTNESS[basis.verdict]);
  const distance = (change: Change): number => Math.abs(shiftOf(change));
  return (
    Math.sign(shiftOf(a)) - Math.sign(shiftOf(b)) ||
    strictness(b) - strictness(a) ||
    distance(b) - distance(a) ||
    b.calls - a.calls
  );
}

/** Judges every call, keeping only counts and a bounded number of findings. */
export async function audit(calls: AsyncIterable<AuditedCall>, options: AuditOptions): Promise<AuditResult> {
  const { baseline, mostListed, describe } = options;
  const [judge, baselineJudge] = judgesFor(options);

  const counts = { tally: emptyTally(), deniedButRan: 0, needsDisk: 0, withoutFolder: 0 };
  const listed: Record<Action | Direction, number> = { ...emptyTally(), loosened: 0, tightened: 0 };
  const formats = new Map<FormatName, number>();
  const groups = new Map<VerdictBasis, Group>();
  const changes = new Map<VerdictBasis, Map<VerdictBasis, Change>>();
  const commands = new Map<string, Tally>();
  const times = new TimeTally();
  const projects = new Map<string, Tally>();
  const fixes = new FixTally();

  function findingOf(recorded: AuditedCall, { basis, needsDisk }: Judgement): AuditFinding {
    const { file, line, format, session, time, outcome, call } = recorded;
    const verdict = judge.verdictOf(recorded);
    const details = { project: projectOf(call), classes: classesOf(verdict.effects), ...describe(recorded, verdict) };
    const tool = call.sent?.tool ?? call.tool;
    return { basis, file, line, format, session, time, tool, cwd: call.cwd, outcome, needsDisk, ...details };
  }

  function addTo(group: Group, kind: Action | Direction, recorded: AuditedCall, judgement: Judgement): void {
    group.calls++;
    if (recorded.outcome === "ran") group.ran++;
    if (kind === "allow" || (listed[kind] >= mostListed && group.findings.length >= EXAMPLES)) return;
    listed[kind]++;
    group.findings.push(findingOf(recorded, judgement));
  }

  function count(recorded: AuditedCall, { basis: { verdict }, command, needsDisk, ask }: Judgement): void {
    counts.tally[verdict]++;
    if (verdict === "deny" && recorded.outcome === "ran") counts.deniedButRan++;
    if (needsDisk) counts.needsDisk++;
    if (recorded.call.cwd === options.assumedFolder) counts.withoutFolder++;
    formats.set(recorded.format, (formats.get(recorded.format) ?? 0) + 1);
    if (commands.size < MOST_COMMAND_NAMES || commands.has(command)) remember(commands, command, emptyTally)[verdict]++;
    if (recorded.time !== undefined) times.add(recorded.time, verdict);
    const project = projectOf(recorded.call);
    remember(projects, project, emptyTally)[verdict]++;
    const example = (): string => describe(recorded, judge.verdictOf(recorded)).call;
    if (ask) fixes.add(ask, project, () => judge.decidedCall(recorded), example);
  }

  for await (const recorded of calls) {
    options.onProgress?.(totalOf(counts.tally));
    const judgement = judge.judge(recorded);
    const { basis } = judgement;
    count(recorded, judgement);
    const group = remember(groups, basis, () => ({ basis, calls: 0, ran: 0, findings: [] }));
    addTo(group, basis.verdict, recorded, judgement);

    const before = baselineJudge?.judge(recorded).basis;
    if (!before || before.verdict === basis.verdict) continue;
    const direction: Direction = isStricter(before.verdict, basis.verdict) ? "loosened" : "tightened";
    const formerly = remember(changes, basis, () => new Map());
    const change = remember(formerly, before, () => ({ direction, before, basis, calls: 0, ran: 0, findings: [] }));
    addTo(change, direction, recorded, judgement);
  }

  const changed = [...changes.values()].flatMap((formerly) => [...formerly.values()]);
  for (const { findings } of [...groups.values(), ...changed]) findings.sort(byLocation);
  return {
    ...counts,
    formats,
    groups: [...groups.values()].sort(byVerdictAndCalls),
    changes: baseline && changed.sort(byImportance),
    commands: [...commands]
      .map(([name, tally]) => ({ name, tally }))
      .sort((a, b) => totalOf(b.tally) - totalOf(a.tally))
      .slice(0, TOP_COMMANDS),
    timeline: times.timeline,
    fixes: fixes.fixes,
    projects: [...projects]
      .map(([folder, tally]) => ({ folder, tally }))
      .sort((a, b) => b.tally.ask + b.tally.deny - a.tally.ask - a.tally.deny),
  };
}
