// The plot of load against deflection, with a dot for each stored frame. The viewer rings that of the present one.
import { formatNumber, quote } from "../../base/text.ts";
import type { Solution } from "../../procedures/solution.ts";
import { type LoadPath, loadPathOf, type PathPoint } from "../../results/load_path.ts";
import { type Markup, markup } from "../markup.ts";
import { type AxisLabel, pathLabels } from "../path_labels.ts";
import type { UnitLabels } from "../unit_labels.ts";
import { COLOURS, LEFT, RIGHT, roundLevels, tickText, TOP, WIDTH } from "./plot.ts";

const HEIGHT = 220;
const BOTTOM = HEIGHT - 30;
/** Red is kept for what is unstable or incomplete. */
const STEP_COLOURS = COLOURS.filter((_, k) => k !== 1);
/** With more frames than this, only the present one has a dot. */
const MOST_DOTS = 120;
const LABELLED_LIMITS = 4;

interface Axis {
  readonly levels: readonly number[];
  pixelOf(value: number): string;
  textOf(level: number): string;
}

interface Axes {
  readonly x: Axis;
  readonly y: Axis;
}

/** `solutions` are the steps of the page. A chain in which no node moves has no plot. */
export function pathFigure(
  chain: readonly Solution[],
  solutions: readonly Solution[],
  units: UnitLabels,
): Markup | undefined {
  const path = loadPathOf(chain);
  const { points, limits } = path;
  if (points.every(({ deflection }) => deflection === 0)) return undefined;
  const axes = {
    x: axisOf(points.map(({ deflection }) => deflection), LEFT, RIGHT),
    y: axisOf([...points, ...limits].flatMap(({ load }) => load ?? []), BOTTOM, TOP),
  };
  const [across, up] = pathLabels(path, units).map(titled);
  const colourOf = (k: number): string => STEP_COLOURS[k % STEP_COLOURS.length];
  const isDense = chain.reduce((sum, { frames }) => sum + frames.length, 0) > MOST_DOTS;
  const curves = chain.map((solution, k) => {
    const own = points.filter((point) => point.solution === solution);
    return markup`<g color="${colourOf(k)}">${lines(own, axes)}${dots(own, solutions.indexOf(solution), axes)}</g>`;
  });
  const key = [
    ...chain.map(({ step }, k) => markup`<span style="color:${colourOf(k)}">${step.name}</span> `),
    points.some(({ frame }) => frame.isUnstable) ? markup`<span class="alarm">○ unstable</span> ` : "",
    chain.at(-1)!.incomplete === undefined ? "" : markup`<span class="alarm">× stopped</span>`,
  ];
  return markup`<figure class="path${isDense ? " dense" : ""}"><figcaption>${up} ${key}</figcaption>
<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Load against deflection in step ${
    quote(chain.at(-1)!.step.name)
  }">
${grid(axes)}${limitLines(path, axes)}${curves}${stopMark(points.at(-1)!, axes)}
<text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 3}" text-anchor="middle">${across}</text></svg></figure>`;
}

function titled({ text, unit }: AxisLabel): string {
  return text[0].toUpperCase() + text.slice(1) + (unit && ` (${unit})`);
}

function axisOf(values: readonly number[], from: number, to: number): Axis {
  const levels = roundLevels(values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b)));
  const low = levels[0];
  const high = levels.at(-1)!;
  return {
    levels,
    pixelOf: (value) => (from + (to - from) * (value - low) / (high - low)).toFixed(1),
    textOf: (level) => tickText(level, Math.max(high, -low)),
  };
}

function grid({ x, y }: Axes): Markup[] {
  const rows = y.levels.map((level) =>
    markup`<path class="grid" d="M${LEFT} ${y.pixelOf(level)}H${RIGHT}"/>
<text x="${LEFT - 5}" y="${y.pixelOf(level)}" dy="3" text-anchor="end">${y.textOf(level)}</text>`
  );
  const columns = x.levels.map((level) =>
    markup`<path class="grid" d="M${x.pixelOf(level)} ${TOP}V${BOTTOM}"/>
<text x="${x.pixelOf(level)}" y="${BOTTOM + 13}" text-anchor="middle">${x.textOf(level)}</text>`
  );
  return [...rows, ...columns];
}

function placeOf({ deflection, load }: PathPoint, { x, y }: Axes): string {
  return `${x.pixelOf(deflection)},${y.pixelOf(load)}`;
}

/** The curve of one step. Dashes lie over it between unstable states. */
function lines(points: readonly PathPoint[], axes: Axes): Markup {
  const dashes = points.map((point, k) =>
    point.frame.isUnstable ? `${points[k - 1]?.frame.isUnstable ? "L" : "M"}${placeOf(point, axes)}` : ""
  ).join("");
  const curve = markup`<polyline class="curve" points="${points.map((point) => placeOf(point, axes)).join(" ")}"/>`;
  return dashes ? markup`${curve}<path class="gaps" d="${dashes}"/>` : curve;
}

function dots(points: readonly PathPoint[], step: number, { x, y }: Axes): Markup[] {
  const stored = new Set(points[0].solution.frames);
  return points.filter(({ frame }) => stored.has(frame)).map(({ frame, deflection, load }) =>
    markup`<circle class="state${frame.isUnstable ? " unstable" : ""}" data-step="${step}" data-time="${frame.at!}"
cx="${x.pixelOf(deflection)}" cy="${y.pixelOf(load)}" r="2"/>`
  );
}

function limitLines({ limits }: LoadPath, { y }: Axes): Markup[] {
  return limits.filter(({ load }) => load !== undefined).map(({ load }, k) => {
    const line = markup`<path class="limit" d="M${LEFT} ${y.pixelOf(load!)}H${RIGHT}"/>`;
    const dy = Number(y.pixelOf(load!)) < TOP + 12 ? 11 : -3;
    const label = markup`<text class="limit" x="${LEFT + 4}" y="${y.pixelOf(load!)}" dy="${dy}">limit ${
      formatNumber(load!, 4)
    }</text>`;
    return k < LABELLED_LIMITS ? markup`${line}${label}` : line;
  });
}

function stopMark(last: PathPoint, axes: Axes): Markup | string {
  if (last.solution.incomplete === undefined) return "";
  return markup`<path class="stop" d="M${placeOf(last, axes)}m-5 -5l10 10m0 -10l-10 10"/>`;
}
