// What is drawn over the canvas, or beside it, in ordinary elements.
import { type Camera, type Mesh, Raycaster, Vector3 } from "three";
import { byId, make, shortNumber } from "./dom.ts";
import { BANDS } from "./materials.ts";
import type { Stage } from "./stage.ts";

const TRIAD_ARM = 24;
/** In model radii: a point no deeper than this under the skin counts as on it. */
const SKIN_DEPTH = 0.005;

export function showLegend(label: string, unit: string, low: number, high: number, span: number): void {
  if (low > high) {
    return byId("legend").replaceChildren(make("strong", {}, label), make("small", {}, "no values on the parts shown"));
  }
  const resolution = 1e-5 * (high - low);
  const ticks = Array.from({ length: BANDS.length + 1 }, (_, k) => high - (high - low) * k / BANDS.length);
  const bands = BANDS.toReversed().map((colour) => {
    const band = make("i", {});
    band.style.background = colour;
    return band;
  });
  byId("legend").replaceChildren(
    make("strong", {}, label),
    make("small", {}, unit),
    make("div", { className: "bands" }, ...bands),
    make("div", { className: "ticks" }, ...ticks.map((tick) => make("span", {}, shortNumber(tick, resolution, span)))),
  );
}

/** A label that follows a point of the model. */
export class Marker {
  readonly #element: HTMLElement;
  #point?: () => Vector3;
  /** A beam's values stand on its axis, inside the bar that is drawn. */
  #isOnAxis = false;

  constructor(id: string) {
    this.#element = byId(id);
  }

  show(point: () => Vector3, text: string, detail: string, isOnAxis = false): void {
    this.#point = point;
    this.#isOnAxis = isOnAxis;
    this.#element.replaceChildren(make("div", {}, make("b", {}, text), make("small", {}, detail)));
  }

  /** Says so if the model stands between the point and the camera. */
  checkSight(surface: Mesh, camera: Camera): void {
    if (!this.#point) return;
    const ray = new Raycaster(this.#point(), camera.getWorldDirection(new Vector3()).negate(), SKIN_DEPTH);
    this.#element.classList.toggle("behind", !this.#isOnAxis && ray.intersectObject(surface).length > 0);
  }

  hide(): void {
    this.#point = undefined;
  }

  place(stage: Stage): void {
    this.#element.hidden = !this.#point;
    this.#element.classList.remove("behind");
    if (!this.#point) return;
    const [x, y] = stage.pixelOf(this.#point());
    this.#element.style.translate = `${x}px ${y}px`;
    this.#element.classList.toggle("leftward", x > stage.canvas.clientWidth - 200);
  }
}

export function turnTriad(camera: Camera): void {
  document.querySelectorAll("#triad g").forEach((arm, axis) => {
    const { x, y } = new Vector3().setComponent(axis, 1).transformDirection(camera.matrixWorldInverse);
    const [line, letter] = arm.children;
    line.setAttribute("d", `M0 0L${TRIAD_ARM * x} ${-TRIAD_ARM * y}`);
    letter.setAttribute("transform", `translate(${1.35 * TRIAD_ARM * x} ${-1.35 * TRIAD_ARM * y})`);
  });
}

/** Marks the step in the summary, and the time in its plots. */
export function markSummary(stepIndex: number, time: number | undefined): void {
  for (const { classList, dataset } of document.querySelectorAll<SVGElement>(".state")) {
    classList.toggle("present", Number(dataset.step) === stepIndex && Number(dataset.time) === time);
  }
  for (const section of document.querySelectorAll<HTMLElement>("section[data-step]")) {
    const isShown = Number(section.dataset.step) === stepIndex;
    section.classList.toggle("shown", isShown);
    for (const cursor of section.querySelectorAll<SVGElement>(".cursor")) {
      cursor.style.display = isShown && time !== undefined ? "inline" : "none";
      cursor.setAttribute("transform", `translate(${(time ?? 0) * Number(cursor.dataset.pixelsPerTime)})`);
    }
  }
}
