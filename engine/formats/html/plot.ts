import { log10, pow } from "../../base/math.ts";
import { formatNumber } from "../../base/text.ts";
import { type Markup, markup } from "../markup.ts";

export interface Plot {
  readonly title: string;
  readonly time: ArrayLike<number>;
  readonly timeLabel: string;
  readonly curves: { readonly label: string; readonly values: ArrayLike<number> }[];
}

export const WIDTH = 360;
const HEIGHT = 160;
export const LEFT = 52;
export const RIGHT = WIDTH - 18;
export const TOP = 8;
const BOTTOM = HEIGHT - 30;
export const COLOURS = [
  "#2a5bd7",
  "#e4532e",
  "#1a9a6c",
  "#8a4fd0",
  "#c28a00",
  "#17202e",
  "#d24f9b",
  "#2aa5bd",
  "#7d8794",
];
/** A longer curve is cut into this many pieces, of which each keeps its least and its greatest value. */
const PIECES = 600;

/** Curves against time, with a cursor for the viewer to move. */
export function plotFigure({ title, time, timeLabel, curves }: Plot): Markup {
  const kept = curves.map(({ values }) => outlineOf(values));
  const drawn = kept.flatMap((indices, c) => indices.map((k) => curves[c].values[k]));
  const levels = roundLevels(Math.min(...drawn), Math.max(...drawn));
  const low = levels[0];
  const high = levels[levels.length - 1];
  const end = time[time.length - 1];
  const pixelsPerTime = (RIGHT - LEFT) / end;
  const x = (t: number): string => (LEFT + t * pixelsPerTime).toFixed(1);
  const y = (value: number): string => (BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low)).toFixed(1);
  const colour = (c: number): string => COLOURS[c % COLOURS.length];
  const key = curves.map(({ label }, c) => markup` <span style="color:${colour(c)}">${label}</span>`);
  const rows = levels.map((level) =>
    markup`<path class="grid" d="M${LEFT} ${y(level)}H${RIGHT}"/>
<text x="${LEFT - 5}" y="${y(level)}" dy="3" text-anchor="end">${tickText(level, Math.max(high, -low))}</text>`
  );
  const columns = roundLevels(0, end).filter((t) => t <= end * (1 + 1e-9)).map((t) =>
    markup`<path class="grid" d="M${x(t)} ${TOP}V${BOTTOM}"/>
<text x="${x(t)}" y="${BOTTOM + 13}" text-anchor="middle">${formatNumber(t)}</text>`
  );
  const lines = curves.map(({ values }, c) => {
    const points = kept[c].map((k) => `${x(time[k])},${y(values[k])}`).join(" ");
    return markup`<polyline class="curve" stroke="${colour(c)}" points="${points}"/>`;
  });
  return markup`<figure><figcaption>${title}${curves.length > 1 ? key : ""}</figcaption>
<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">${rows}${columns}${lines}
<text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 3}" text-anchor="middle">${timeLabel}</text>
<path class="cursor" data-pixels-per-time="${pixelsPerTime}" d="M${LEFT} ${TOP}V${BOTTOM}"/></svg></figure>`;
}

export function tickText(value: number, largest: number): string {
  return largest >= 1e5 && value !== 0
    ? Number(value.toPrecision(6)).toExponential().replace("+", "")
    : formatNumber(value);
}

/** The indices of the values to draw, ascending. No peak is lost. */
export function outlineOf(values: ArrayLike<number>): number[] {
  const kept = new Set([0]);
  const size = Math.ceil(values.length / PIECES);
  for (let first = 0; first < values.length; first += size) {
    let least = first;
    let greatest = first;
    for (let k = first; k < Math.min(first + size, values.length); k++) {
      if (values[k] < values[least]) least = k;
      if (values[k] > values[greatest]) greatest = k;
    }
    kept.add(Math.min(least, greatest)).add(Math.max(least, greatest));
  }
  return [...kept.add(values.length - 1)];
}

/** About five multiples of 1, 2 or 5 times a power of ten, which enclose the range. */
export function roundLevels(low: number, high: number): number[] {
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (high - low <= 1e-4 * size) return roundLevels(low - (size / 10 || 1), high + (size / 10 || 1));
  const rough = (high - low) / 5;
  const decade = pow(10, Math.floor(log10(rough)));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= rough) ?? 10);
  const first = Math.floor(low / step + 1e-9);
  const last = Math.ceil(high / step - 1e-9);
  return Array.from({ length: last - first + 1 }, (_, k) => (first + k) * step);
}
