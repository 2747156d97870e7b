import type { Action } from "../../model/policy";
import { number } from "../../util/counted";
import { type Tally, type Timeline, totalOf } from "../../workflows/audit/result";
import { type Markup, markup } from "./markup";
import { isoTime } from "./report";

/** Denies lie on the axis, where a thin stripe is easiest to see. */
const STACK: readonly Action[] = ["deny", "ask", "allow"];
const DAY = 86_400_000;
const PLOT = { left: 52, top: 10, width: 1040, height: 170, below: 28 } as const;
const WIDEST_BAR = 44;
const MOST_LABELS = 7;

const tallyText = (tally: Tally): string => STACK.map((verdict) => `${number(tally[verdict])} ${verdict}`).join(", ");

/** The next round number whose half is whole too. */
function axisTop(most: number): number {
  const unit = 10 ** Math.floor(Math.log10(most));
  return unit * ([1, 2, 4, 6, 8, 10].find((times) => times * unit >= Math.max(most, 2)) ?? 10);
}

export function periodName(period: number): string {
  const units = [
    ["week", 7 * DAY],
    ["day", DAY],
    ["hour", DAY / 24],
    ["minute", 60_000],
  ] as const;
  const [unit, length] = units.find(([, length]) => period >= length) ?? units[3];
  return period === length ? unit : `${period / length} ${unit}s`;
}

/** Stacked bars of verdicts by period. There must be at least one period. */
export function timelineChart({ period, periods }: Timeline): Markup {
  const first = periods[0]?.start ?? 0;
  const slots = ((periods.at(-1)?.start ?? 0) - first) / period + 1;
  const slot = PLOT.width / slots;
  const width = Math.min(slot * 0.78, WIDEST_BAR);
  const top = axisTop(Math.max(...periods.map(({ tally }) => totalOf(tally))));
  const floor = PLOT.top + PLOT.height;
  const middleOf = (index: number): number => PLOT.left + slot * (index + 0.5);
  const labelOf = (time: number): string =>
    isoTime(time)
      .slice(0, period >= DAY ? -14 : -8)
      .replace("T", " ");

  const bars = periods.map(({ start, tally }) => {
    const x = (middleOf((start - first) / period) - width / 2).toFixed(1);
    let y = floor;
    const parts = STACK.filter((verdict) => tally[verdict] > 0).map((verdict) => {
      const height = Math.max(2, (tally[verdict] / top) * PLOT.height);
      y -= height;
      return markup`<rect class="${verdict}" x="${x}" y="${y.toFixed(1)}" width="${width.toFixed(1)}" height="${height.toFixed(1)}"/>`;
    });
    return markup`<g><title>${labelOf(start)}: ${tallyText(tally)}</title>${parts}</g>`;
  });
  const grid = [0, top / 2, top].map((count) => {
    const y = floor - (count / top) * PLOT.height;
    return markup`<line x1="${PLOT.left}" x2="${PLOT.left + PLOT.width}" y1="${y}" y2="${y}"/><text x="${PLOT.left - 8}" y="${y + 4}" text-anchor="end">${number(count)}</text>`;
  });
  const stride = Math.ceil(slots / MOST_LABELS);
  const labels = Array.from({ length: Math.floor(slots / stride) }, (_, step) => {
    const index = step * stride + Math.floor(stride / 2);
    return markup`<text x="${middleOf(index).toFixed(1)}" y="${floor + 20}" text-anchor="middle">${labelOf(first + index * period)}</text>`;
  });
  const box = `0 0 ${PLOT.left + PLOT.width} ${floor + PLOT.below}`;
  return markup`<svg id="timeline" viewBox="${box}" role="img" aria-label="Verdicts over time">${grid}${bars}${labels}</svg>`;
}

/** One horizontal bar, whose full width stands for `most` calls. */
export function tallyBar(tally: Tally, most: number): Markup {
  let x = 0;
  const parts = STACK.filter((verdict) => tally[verdict] > 0).map((verdict) => {
    const [start, width] = [x, Math.max(1, (tally[verdict] / most) * 100)];
    x += width;
    return markup`<rect class="${verdict}" x="${start.toFixed(1)}" width="${width.toFixed(1)}" height="1"/>`;
  });
  return markup`<svg class="bar" viewBox="0 0 100 1" preserveAspectRatio="none" role="img"><title>${tallyText(tally)}</title>${parts}</svg>`;
}
