import type { Effect } from "../../src/model/effect";
import { shown } from "../../src/model/value";
import { printable } from "../../src/util/printable";
import { describe } from "./compare";
import { commandOf } from "./shells";
import { MOST_DOUBT, type Samples, type Tally } from "./tally";
import type { Trial } from "./trial";

const LINES_SHOWN = 3;

const percent = (part: number, whole: number): string => `${(whole === 0 ? 0 : (100 * part) / whole).toFixed(1)}%`;
const listed = (label: string, texts: readonly string[]): string[] =>
  texts.map((text) => `  ${label.padEnd(9)} ${printable(shown(text))}`);

function describeEffect(effect: Effect): string {
  switch (effect.kind) {
    case "run":
      return `run ${effect.argv.map(({ text }) => text).join(" ")}`;
    case "file":
      return `${effect.access} ${effect.path.canonical ?? effect.path.literal}${effect.guess ? " (a guess)" : ""}`;
    case "tree":
      return `${effect.access} ${effect
        .files()
        .map((file) => file.canonical)
        .join(" ")} (a walk)`;
    case "tool":
      return `tool ${effect.surface}`;
    default:
      return `${effect.kind}: ${effect.actor} ${"why" in effect ? effect.why : effect.kind}`;
  }
}

export const trialReport = (trial: Trial): string[] => [
  `${commandOf(trial.launch)}: ${printable(trial.line)}`,
  ...listed("pdp says", trial.effects.map(describeEffect)),
  ...listed("predicted", trial.predicted.map(describe)),
  ...listed("covered", trial.covered.map(describe)),
  ...listed("MISSED", trial.missed.map(describe)),
  ...(trial.timedOut ? ["  it ran out of time"] : []),
];

export const failureReport = (trial: Trial, count: number): string[] => [
  `FAIL ${count}x  ${commandOf(trial.launch)}: ${printable(trial.line)}`,
  ...listed("missed", trial.missed.slice(0, LINES_SHOWN).map(describe)),
  ...(trial.missed.length === 0 ? ["  nothing was missed when it ran again: its processes may race"] : []),
];

const sampleReport = (samples: Samples): string[] =>
  samples.commonest().map(({ kind, count, line }) => `    ${count}x ${printable(shown(kind))}: ${printable(line)}`);

export function tallyReport(title: string, tally: Tally): string[] {
  const { effects, knowable, named } = tally;
  const report = [
    `${title}: ${tally.lines} run, ${tally.failed} with a miss, ${tally.timedOut.length} out of time`,
    ...listed("stopped", tally.timedOut.slice(0, LINES_SHOWN)),
    `  observed effects: ${effects.predicted} predicted, ${effects.covered} covered by a doubt, ${effects.missed} missed`,
    ...(tally.sawNothing ? ["FAIL  nothing at all was observed"] : []),
  ];
  if (knowable.lines === 0) return report;
  return [
    ...report,
    `  needless doubt: ${knowable.doubted} of ${knowable.lines} knowable lines (${percent(knowable.doubted, knowable.lines)})`,
    ...sampleReport(tally.doubts),
    ...(tally.doubtsTooMuch ? [`FAIL  needless doubt is over ${percent(MOST_DOUBT, 1)}`] : []),
    `  over-prediction: ${named.untouched} of ${named.files} files named on knowable lines were not touched (${percent(named.untouched, named.files)})`,
    ...sampleReport(tally.overPredictions),
  ];
}
