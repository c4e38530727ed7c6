// The pictures of the result page, as numbers: the size of what the viewer draws, and the curves of its plots.
import { type Element, elementsOf } from "./markup.ts";

/** The area of some triangles by Heron's formula, and its centroid. */
export function measureTriangles(corners: number[][]): { area: number; centre: number[] } {
  let area = 0;
  let moment = [0, 0, 0];
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = corners.slice(at, at + 3);
    const sides = [lengthOf(a, b), lengthOf(b, c), lengthOf(c, a)];
    const half = (sides[0] + sides[1] + sides[2]) / 2;
    const own = Math.sqrt(Math.max(0, sides.reduce((product, side) => product * (half - side), half)));
    area += own;
    moment = moment.map((sum, i) => sum + own * (a[i] + b[i] + c[i]) / 3);
  }
  return { area, centre: moment.map((sum) => sum / area) };
}

/** The length of some lines, each given by its two ends. */
export function lengthOfLines(ends: number[][]): number {
  return ends.reduce((sum, end, k) => k % 2 === 1 ? sum + lengthOf(ends[k - 1], end) : sum, 0);
}

function lengthOf(from: number[], to: number[]): number {
  return Math.sqrt(from.reduce((sum, x, i) => sum + (to[i] - x) * (to[i] - x), 0));
}

/**
 * Each curve is a list of [time, value], read against the labels of the axes, as a person would read it. `cursor` is
 * the time at which the viewer puts its cursor on the last label.
 */
export function readPlot(figure: string): { times: number[]; levels: number[]; curves: number[][][]; cursor: number } {
  const [times, levels] = labelsOfAxes(figure);
  const curves = curvesOf(figure);
  const [, pixelsPerTime, start] = /data-pixels-per-time="(.*?)" d="M(\S+)/.exec(figure)!.map(Number);
  const cursor = (Number(times.at(-1)!.attributes.x) - start) / pixelsPerTime;
  return { times: times.map(numberOf), levels: levels.map(numberOf), curves, cursor };
}

/** A plot of load against deflection. Its curves and its dots are lists of [deflection, load]. */
export function readPath(figure: string): { curves: number[][][]; dots: number[][]; limits: number[] } {
  const [across, up] = labelsOfAxes(figure);
  const dots = elementsOf(figure, "circle").map(({ attributes: { cx, cy } }) => [
    valueOnAxis(across, "x", Number(cx)),
    valueOnAxis(up, "y", Number(cy)),
  ]);
  const limits = [...figure.matchAll(/<path class="limit" d="M\S+ ([\d.]+)H/g)].map(([, y]) =>
    valueOnAxis(up, "y", Number(y))
  );
  return { curves: curvesOf(figure), dots, limits };
}

/** The numbers along the horizontal axis, and along the vertical one. */
function labelsOfAxes(figure: string): Element[][] {
  const labels = elementsOf(figure, "text").filter(({ content }) => Number.isFinite(Number(content)));
  return ["middle", "end"].map((anchor) => labels.filter(({ attributes }) => attributes["text-anchor"] === anchor));
}

function curvesOf(figure: string): number[][][] {
  const [across, up] = labelsOfAxes(figure);
  return elementsOf(figure, "polyline").map(({ attributes }) =>
    attributes.points.split(" ").map((point) => {
      const [x, y] = point.split(",").map(Number);
      return [valueOnAxis(across, "x", x), valueOnAxis(up, "y", y)];
    })
  );
}

function numberOf({ content }: Element): number {
  return Number(content);
}

function valueOnAxis(labels: Element[], coordinate: "x" | "y", pixel: number): number {
  const ends = [labels[0], labels.at(-1)!];
  const [low, high] = ends.map(numberOf);
  const [from, to] = ends.map(({ attributes }) => Number(attributes[coordinate]));
  return low + (high - low) * (pixel - from) / (to - from);
}
