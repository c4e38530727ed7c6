// The result page: the text of its tables, and the numbers that its viewer is given, in the model's coordinates.
import type { PageData, PageExtreme, PageFrame, PageStep } from "../../engine/cli/process.ts";
import { decoded, type Element, elementsOf, unescaped } from "./markup.ts";
import { lengthOfLines, measureTriangles, readPath, readPlot } from "./page_pictures.ts";

/** A value is a 16-bit code between its frame's least and greatest. The one code above this means that there is none. */
const TOP_CODE = 65534;

type PageRecord = Record<string, unknown>;

export function readPage(text: string): PageRecord {
  const scripts = new Map(elementsOf(text, "script").map(({ attributes, content }) => [attributes.id, content]));
  const data: PageData = JSON.parse(scripts.get("data")!);
  const ids = [...new Int32Array(decoded(scripts.get("data-ids")!))];
  const positions = new Float32Array(decoded(scripts.get("data-positions")!));
  const placed = (view: ArrayLike<number>): number[] => data.centre.map((x, i) => x + data.radius * view[i]);
  /** The vertices of a beam share its negated id. They are listed under "element N", those on its axis first. */
  const byNode = (valueAt: (vertex: number) => unknown): PageRecord =>
    Object.fromEntries(
      [...Map.groupBy(ids.keys(), (vertex) => ids[vertex])].map(([id, vertices]) =>
        id > 0 ? [id, valueAt(vertices.at(-1)!)] : [`element ${-id}`, vertices.map(valueAt)]
      ),
    );
  const extreme = ({ value, place, onBeam, position, motion }: PageExtreme): PageRecord => ({
    value,
    place,
    onBeam,
    position: placed(position),
    motion: motion.map((x) => data.radius * x),
  });

  const drawn = (part: string): number[][] =>
    [...new Uint32Array(decoded(scripts.get(`data-${part}`)!))]
      .map((vertex) => placed(positions.subarray(3 * vertex)));

  function readStep({ name, kind, fields, frames }: PageStep, step: number): PageRecord {
    const codes = frames.map((_, frame) => new Uint16Array(decoded(scripts.get(`data-frame-${step}-${frame}`)!)));
    const motionIn = ({ motion: { low, high } }: PageFrame, frame: number): PageRecord =>
      byNode((vertex) => low.map((_, i) => data.radius * valueOf(codes[frame][3 * vertex + i], low[i], high[i])));
    const fieldIn = (field: number) => ({ ranges }: PageFrame, frame: number): PageRecord => {
      const { min, max } = ranges[field];
      const nodes = byNode((vertex) => valueOf(codes[frame][(3 + field) * ids.length + vertex], min.value, max.value));
      return { min: extreme(min), max: extreme(max), nodes };
    };
    const read = fields.map(({ name, side, label, unit, peak }, field) => ({
      name,
      side,
      entry: { label, unit, peak, frames: frames.map(fieldIn(field)) },
    }));
    /** A field of a model with walls has an entry for each side. */
    const fieldOf = (entries: typeof read): PageRecord =>
      entries[0].side
        ? { sides: Object.fromEntries(entries.map(({ side, entry }) => [side, entry])) }
        : entries[0].entry;
    return {
      name,
      kind,
      opensWith: fields[0]?.name,
      labels: frames.map(({ label }) => label),
      times: frames.map(({ time }) => time),
      motion: frames.map(motionIn),
      largestMotion: frames.map(({ motion }) => data.radius * motion.largest),
      fields: Object.fromEntries(
        [...Map.groupBy(read, ({ name }) => name)].map(([name, entries]) => [name, fieldOf(entries)]),
      ),
    };
  }

  const figures = elementsOf(text, "figure");
  const isPath = ({ attributes }: Element): boolean => attributes.class?.startsWith("path") === true;
  return {
    title: unescaped(elementsOf(text, "h1")[0].content),
    warnings: elementsOf(text, "li").length,
    centre: data.centre,
    radius: data.radius,
    positions: byNode((vertex) => placed(positions.subarray(3 * vertex))),
    drawing: {
      ...measureTriangles(drawn("triangles")),
      edges: lengthOfLines(drawn("edges")),
      outline: lengthOfLines(drawn("outline")),
      ...drawn("coils").length > 0 && { coils: lengthOfLines(drawn("coils")) },
    },
    plots: figures.filter((figure) => !isPath(figure)).map(({ content }) => readPlot(content)),
    ...figures.some(isPath) && { paths: figures.filter(isPath).map(({ content }) => readPath(content)) },
    steps: data.steps.map(readStep),
    tables: elementsOf(text, "dl").map(({ content }) => readTable(content)),
  };
}

function valueOf(code: number, low: number, high: number): number {
  return code > TOP_CODE ? NaN : low + (high - low) * code / TOP_CODE;
}

/** The text of each row by its label, with the small print after a semicolon. */
function readTable(list: string): PageRecord {
  const texts = elementsOf(list, "dd").map(({ content }) => content.replace("<small>", "; ").replace("</small>", ""));
  return Object.fromEntries(elementsOf(list, "dt").map(({ content }, k) => [unescaped(content), unescaped(texts[k])]));
}
