// A small line drawing of a model, as SVG. The same model gives the same text on every platform.
import { formatNumber, plural } from "../../base/text.ts";
import { add, AXES, dot, norm, subtract, type Vec3 } from "../../base/vec3.ts";
import type { Model } from "../../model/model.ts";
import { coilOf } from "../spring_places.ts";
import { Camera, type Spot, WIDTH } from "./camera.ts";
import { DepthMap } from "./depth_map.ts";
import { type Mark, type MarkKind, marksOf } from "./marks.ts";
import { linesOf, MOST_SEGMENTS } from "./outline.ts";
import { pathsOf, pathThrough, type Segment } from "./paths.ts";

/** The most characters for the lines of a mesh. One that needs more is left out, and only its outline is drawn. */
const MESH_BUDGET = 4500;
const HIDDEN_BUDGET = 1500;
/** Of an outline, or of beams, the first lines that fit are drawn. */
const OUTLINE_BUDGET = 20_000;

const MOST_MARKS_OF_A_KIND = 48;

/** Marks of one kind that fall in the same square of this size, and point the same way, are drawn once. */
const MARK_CELL = 14;

const LEGEND_ROW = 40;
const LEGEND_COLUMNS = 5;

/** Okabe and Ito's colours, which readers with any kind of colour vision can tell apart. */
const BLUE = "#0072b2";
const RED = "#d55e00";
const GREEN = "#009e73";
const PURPLE = "#cc79a7";
const ORANGE = "#e69f00";

const TRIANGLE = "l-9 16h18z";
const DIAMOND = "m0-9l9 9-9 9-9-9z";
const WAVES = "m-12-4q6-7 12 0t12 0m-24 8q6-7 12 0t12 0";

interface Style {
  attributes: string;
  draw(spots: Spot[]): string;
}

function symbol(attributes: string, shape: string): Style {
  return { attributes, draw: (spots) => pathThrough(spots.slice(-1)) + shape };
}

function arrow(colour: string, heads = 1): Style {
  return { attributes: `stroke="${colour}"`, draw: (spots) => arrowPath(spots, heads) };
}

function circle(radius: number): string {
  return `m-${radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0-${2 * radius} 0`;
}

/** In the order of drawing. */
const STYLES: Record<MarkKind, Style> = {
  "wall": {
    attributes: `stroke="#8c959f" fill="#8c959f" fill-opacity=".2"`,
    draw: (spots) => `${pathThrough(spots)}z`,
  },
  "coupling": {
    attributes: `stroke="${PURPLE}"`,
    draw: (spots) => pathThrough(spots.slice(0, 1)) + circle(5) + pathThrough(spots),
  },
  "spring": { attributes: `stroke="${GREEN}"`, draw: coilPath },
  "held along": { attributes: `stroke="${BLUE}"`, draw: (spots) => pathThrough(spots) + circle(3) },
  "symmetry": symbol(`stroke="${BLUE}" fill="#fff"`, "m-6-6h12v12h-12z"),
  "partly fixed": symbol(`stroke="${BLUE}" fill="#fff"`, TRIANGLE),
  "fixed": symbol(`stroke="${BLUE}" fill="${BLUE}"`, TRIANGLE),
  "contact": symbol(`stroke="${RED}" fill="#fff"`, "m-8-10h16l-16 20h16z"),
  "bolt": symbol(`stroke="${RED}" fill="#fff"`, "m-10 0l5-9h10l5 9-5 9h-10z"),
  "mass": symbol(`fill="#24292f"`, circle(13)),
  "temperature": symbol(`stroke="${RED}" fill="${RED}"`, DIAMOND),
  "convection": symbol(`stroke="${GREEN}" fill="none"`, WAVES),
  "heat": symbol(`stroke="${RED}" fill="${ORANGE}"`, circle(7)),
  "motion": arrow(BLUE),
  "velocity": arrow(GREEN),
  "body force": arrow(ORANGE),
  "force": arrow(RED),
  "moment": arrow(RED, 2),
  "measured": symbol(`stroke="#000" fill="#f0e442"`, circle(7)),
};

/** Marks that lie inside a body by their nature, and so are not faded when it hides them. */
const NEVER_FADED: readonly MarkKind[] = ["body force", "heat", "velocity", "measured", "coupling", "contact", "bolt"];

/** Draws the mesh, the conditions of all steps together, and the measured points. A model with no mesh has no sketch. */
export function sketchOf(model: Model, measured: readonly Vec3[]): string | undefined {
  const { mesh } = model;
  if (mesh.nodeCount === 0) return undefined;
  const camera = new Camera(mesh);
  const depths = new DepthMap(camera.height);
  const lines = linesOf(mesh, camera, depths);
  const marks = marksOf(model, camera, measured);
  const kinds = (Object.keys(STYLES) as MarkKind[]).filter((kind) => marks.some((mark) => mark.kind === kind));
  const height = camera.height + LEGEND_ROW * (1 + Math.ceil(kinds.length / LEGEND_COLUMNS));
  const meshPath = wholeWithin(lines.mesh, MESH_BUDGET);
  const caption = `Extent ${extentOf(camera)}; ${plural(mesh.elementCount, "element")}${
    meshPath === undefined ? ", not drawn" : ""
  }`;
  const triad = AXES.filter((axis) => dot(axis, camera.toViewer) < 1).map((axis): Spot[] => {
    const origin: Spot = [WIDTH - 76, 56, 0];
    return [origin, add(origin, camera.shiftOf(axis, 30)), add(origin, camera.shiftOf(axis, 44))];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH / 2}" height="${
      height / 2
    }" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>Sketch of the model</title><rect width="100%" height="100%" rx="12" fill="#fff"/>`,
    `<g fill="none" stroke-width="2.5" stroke-linejoin="round" stroke-linecap="round">`,
    path(wholeWithin(lines.hidden, HIDDEN_BUDGET), `stroke="#afb8c1" stroke-width="1.5" stroke-dasharray="5 7"`),
    path(meshPath, `stroke="#afb8c1" stroke-width="1.2"`),
    path(firstWithin(lines.outline), `stroke="#24292f"`),
    path(firstWithin(lines.beams), `stroke="#24292f" stroke-width="4.5"`),
    path(triad.map((spots) => pathThrough(spots.slice(0, 2))).join(""), `stroke="#57606a" stroke-width="2"`),
    ...kinds.flatMap((kind, i) => drawMarks(kind, marks, depths, legendSpot(i, camera))),
    `</g><g font-family="sans-serif" font-size="22" fill="#57606a">`,
    triad.map(([, , [x, y]], i) => text(x - (i === 2 ? 10 : 4), y + 5, "xyz"[i])).join(""),
    kinds.map((kind, i) => text(legendSpot(i, camera)[0] + 20, legendSpot(i, camera)[1] + 8, kind)).join(""),
    `${text(24, height - 16, caption)}</g></svg>\n`,
  ].filter((line) => line !== "").join("\n");
}

/** A length such as 1.125 is rounded up whatever its last digits are. */
function extentOf({ size }: Camera): string {
  return size.map((length) => formatNumber(length < 1e-9 * norm(size) ? 0 : length * (1 + 1e-6), 3)).join(" × ");
}

function legendSpot(index: number, { height }: Camera): Spot {
  const row = Math.floor(index / LEGEND_COLUMNS);
  return [56 + (index % LEGEND_COLUMNS) * (WIDTH - 40) / LEGEND_COLUMNS, height + 12 + LEGEND_ROW * row, 0];
}

function drawMarks(kind: MarkKind, marks: readonly Mark[], depths: DepthMap, legend: Spot): string[] {
  const { attributes, draw } = STYLES[kind];
  const cellOf = ({ spots }: Mark): string =>
    spots.map(([x, y]) => [x, y].map((at) => Math.round(at / MARK_CELL))).join();
  const distinct = [
    ...new Map(marks.filter((mark) => mark.kind === kind).map((mark) => [cellOf(mark), mark])).values(),
  ];
  const stride = Math.ceil(distinct.length / MOST_MARKS_OF_A_KIND);
  const drawn = distinct.filter((_, i) => i % stride === 0);
  const shows = ({ anchor }: Mark): boolean => NEVER_FADED.includes(kind) || depths.shows(anchor);
  const sample: Spot[] = kind === "wall"
    ? [[-30, 8], [-18, -8], [10, -8], [-2, 8]].map(([x, y]) => add(legend, [x, y, 0]))
    : [add(legend, [-30, 0, 0]), add(legend, [4, kind.endsWith("fixed") ? -8 : 0, 0])];
  return [
    path(drawn.filter((mark) => !shows(mark)).map(({ spots }) => draw(spots)).join(""), `${attributes} opacity=".4"`),
    path([...drawn.filter(shows).map(({ spots }) => spots), sample].map(draw).join(""), attributes),
  ];
}

function arrowPath([tail, tip]: Spot[], heads: number): string {
  const dx = tip[0] - tail[0];
  const dy = tip[1] - tail[1];
  const length = Math.sqrt(dx * dx + dy * dy) || 1;
  const behindTip = (back: number, aside: number): Spot => [
    tip[0] - (back * dx + aside * dy) / length,
    tip[1] - (back * dy - aside * dx) / length,
    0,
  ];
  const head = (back: number): string =>
    pathThrough([behindTip(back + 12, 6), behindTip(back, 0), behindTip(back + 12, -6)]);
  return pathThrough([tail, tip]) + head(0) + (heads > 1 ? head(10) : "");
}

function coilPath([start, end]: Spot[]): string {
  const [dx, dy] = subtract(end, start);
  const aside = 8 / (Math.sqrt(dx * dx + dy * dy) || 1);
  return pathThrough(
    coilOf(1, aside).map(([along, side]) =>
      add(start, [along * dx - side * aside * dy, along * dy + side * aside * dx, 0])
    ),
  );
}

function wholeWithin(segments: readonly Segment[], budget: number): string | undefined {
  if (segments.length > MOST_SEGMENTS) return undefined;
  const data = pathsOf(segments).join("");
  return data.length <= budget ? data : undefined;
}

function firstWithin(segments: readonly Segment[]): string {
  let data = "";
  for (const line of pathsOf(segments)) {
    if (data.length + line.length <= OUTLINE_BUDGET) data += line;
  }
  return data;
}

function path(data: string | undefined, attributes: string): string {
  return data ? `<path ${attributes} d="${data}"/>` : "";
}

function text(x: number, y: number, words: string): string {
  return `<text x="${Math.round(x)}" y="${Math.round(y)}">${words}</text>`;
}
