import { Vector3 } from "three";
import { traitsOf } from "../../../model/step_kinds.ts";
import type { PageExtreme, PageRange, PageStep } from "../page_data.ts";
import { DrawnModel } from "./body.ts";
import { axisOf, FrameData, ids, page, positions, walls } from "./data.ts";
import { byId, shortNumber } from "./dom.ts";
import { exaggeration } from "./materials.ts";
import { Marker, markSummary, showLegend, turnTriad } from "./overlays.ts";
import { verticesShown } from "./parts.ts";
import { ShownRanges } from "./shown_ranges.ts";
import { Stage } from "./stage.ts";

/** The length, in model radii, to which a small motion is magnified. */
const VISIBLE_MOTION = 0.16;
/** Rays are cast only once the view has rested for this long. */
const SETTLE_MS = 200;
/** Values that differ by less than this share are equal, and get one colour. */
const ROUNDING = 1e-8;

/** The value of a vertex is sure to this share of its range. */
const CODED = 1e-4;

/** The choices for the side of walls, in the order of their list. */
export const SIDE_LABELS = {
  worst: "Worst side",
  both: "Each face as seen",
  top: "Top",
  middle: "Middle",
  bottom: "Bottom",
};

/** What the user has picked. */
export interface Choice {
  step: number;
  frame: number;
  /** The fields on the front and on the back of the skin. They differ only where a wall shows each of its faces. */
  faces: [number, number];
  /** The factor on the displacements. */
  scale: number;
  edges: boolean;
  undeformed: boolean;
  extremes: boolean;
  /** The legend of a step in time spans all of its times. */
  fixedLegend: boolean;
  /** The places of the parts that are not drawn. */
  hidden: number[];
}

/** The factor that makes a frame's motion easy to see. A step in time has one factor for all its times. */
export function visibleScale(step: PageStep, frame: number): number {
  const { frames } = step;
  const axis = axisOf(step);
  const largest = Math.max(...(axis === "time" ? frames : [frames[frame]]).map(({ motion }) => motion.largest));
  if (largest === 0) return 1;
  const scale = Number((VISIBLE_MOTION / largest).toPrecision(1));
  return axis === "mode" || scale > 3 ? scale : 1;
}

/** The 3D view and what lies over it. */
export class Viewer {
  readonly #body = new DrawnModel();
  readonly #stage = new Stage(byId("canvas"), this.#body, () => this.#afterDraw());
  readonly #markers = { min: new Marker("min"), max: new Marker("max"), probe: new Marker("probe") };
  #choice!: Choice;
  #data?: FrameData;
  /** It exists while any part is hidden. */
  #shown?: ShownRanges;
  #probed?: { vertex: number; face: number };
  /** The range of the legend, or 0 where the field is uniform. */
  #span = 0;
  #settling?: ReturnType<typeof setTimeout>;

  show(choice: Choice): void {
    if (choice.hidden.join() !== (this.#choice?.hidden.join() ?? "")) this.#hide(choice.hidden);
    this.#choice = choice;
    this.#body.edges.visible = choice.edges;
    this.#body.undeformed.visible = choice.undeformed;
    if (page.steps.length > 0) this.#showResults(choice);
    this.#showProbe();
    this.swing(1);
  }

  #hide(parts: number[]): void {
    this.#body.hide(parts);
    this.#shown = parts.length > 0 ? new ShownRanges(verticesShown(parts)) : undefined;
    if (this.#probed && this.#shown?.shown[this.#probed.vertex] === 0) this.#probed = undefined;
  }

  /** Draws the motion at a fraction of its full size. */
  swing(fraction: number): void {
    exaggeration.value = fraction * this.#choice.scale;
    this.#stage.redraw();
  }

  fit(from?: Vector3): void {
    const { scale, step } = this.#choice;
    const factors = axisOf(page.steps[step]) === "mode" ? [scale, -scale] : [scale, 0];
    const shown = this.#shown?.shown.includes(1) ? this.#shown.shown : undefined;
    const isShown = (_: number, at: number): boolean => shown?.[Math.floor(at / 3)] !== 0;
    this.#stage.fit(factors.map((factor) => this.#body.drawnPositions(factor).filter(isShown)), from);
  }

  probe(click: MouseEvent): void {
    this.#probed = this.#body.pick(this.#stage.rayAt(click));
    this.#showProbe();
    this.#stage.redraw();
  }

  #showResults({ step, frame, faces, extremes, fixedLegend }: Choice): void {
    const [field, behind] = faces;
    if (this.#data?.stepIndex !== step || this.#data.frameIndex !== frame) this.#data = new FrameData(step, frame);
    const { frames, fields } = page.steps[step];
    const axis = axisOf(page.steps[step]);
    const rangesAt = (at: number): PageRange[] =>
      faces.flatMap((shown) => (this.#shown ? this.#shown.of(step, at, shown) : frames[at].ranges[shown]) ?? []);
    const ranges = (axis === "time" && fixedLegend ? [...frames.keys()] : [frame]).flatMap(rangesAt);
    const peak = fixedLegend && !this.#shown ? fields[field].peak : undefined;
    const low = Math.min(...ranges.map(({ min }) => min.value));
    const high = Math.max(...ranges.map(({ max }) => max.value), peak?.value ?? -Infinity);
    const isUniform = !(high - low > ROUNDING * Math.max(high, -low));
    this.#span = isUniform ? 0 : high - low;
    this.#body.show(this.#data, faces, low, isUniform ? low : high);
    const size = traitsOf(page.steps[step]).hasLoadFactors ? "for a largest motion of 1" : "for unit modal mass";
    const note = axis === "mode" ? size : fields[field].unit;
    const isCovered = fields[field].group === "Contact" && page.parts.length > 1;
    const scope = this.#shown ? "on the parts shown" : isCovered && "hide a part to see it";
    const side = field === behind ? fields[field].side : "both";
    showLegend(
      fields[field].label,
      [note, side && SIDE_LABELS[side].toLowerCase(), peak && `peak at ${peak.when}`, scope].filter(Boolean).join(", "),
      low,
      high,
      this.#span,
    );
    markSummary(step, frames[frame].time);
    for (const marker of [this.#markers.min, this.#markers.max]) marker.hide();
    const [front, back = front] = rangesAt(frame);
    if (!front) return;
    const min = back.min.value < front.min.value ? back.min : front.min;
    const max = back.max.value > front.max.value ? back.max : front.max;
    // The values of vertices are rounded to a share of the whole model's range.
    const whole = frames[frame].ranges[field];
    const noise = this.#shown ? CODED * (whole.max.value - whole.min.value) : ROUNDING * (max.value - min.value);
    if (extremes && !isUniform && min.value < max.value) {
      this.#mark(this.#markers.min, "min", min, noise);
      this.#mark(this.#markers.max, "max", max, noise);
    }
  }

  #mark(marker: Marker, word: string, { value, place, onBeam, position, motion }: PageExtreme, noise: number): void {
    marker.show(
      () => new Vector3(...position).addScaledVector(new Vector3(...motion), exaggeration.value),
      `${word} ${this.#withUnit(shortNumber(value, noise, this.#span))}`,
      place,
      onBeam,
    );
  }

  #showProbe(): void {
    if (!this.#probed) return this.#markers.probe.hide();
    const { vertex, face } = this.#probed;
    const seen = walls[vertex] ? `, seen from its ${face === 0 ? "top" : "bottom"}` : "";
    const place = page.centre.map((x, axis) => x + page.radius * positions[3 * vertex + axis]);
    const at = `(${place.map((x) => shortNumber(x, 1e-5 * page.radius)).join(", ")}) ${page.lengthUnit}`;
    this.#markers.probe.show(
      () => this.#body.drawnPosition(vertex),
      this.#valueAt(vertex, this.#choice.faces[face]),
      ids[vertex] > 0 ? `node ${ids[vertex]} at ${at}${seen}` : `element ${-ids[vertex]} near ${at}`,
    );
  }

  #valueAt(vertex: number, field: number): string {
    const value = this.#data?.value(field, vertex) ?? NaN;
    if (Number.isNaN(value)) return "no value";
    const { min, max } = this.#data!.frame.ranges[field];
    return this.#withUnit(shortNumber(value, CODED * (max.value - min.value), this.#span));
  }

  #withUnit(number: string): string {
    const { step, faces: [field] } = this.#choice;
    return `${number} ${page.steps[step].fields[field].unit}`.trim();
  }

  #checkSight(): void {
    const surface = this.#body.drawnSurface();
    for (const marker of Object.values(this.#markers)) marker.checkSight(surface, this.#stage.camera);
  }

  #afterDraw(): void {
    for (const marker of Object.values(this.#markers)) marker.place(this.#stage);
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#checkSight(), SETTLE_MS);
    turnTriad(this.#stage.camera);
    document.body.dataset.drawn = "";
  }
}
