import type { PageStep } from "../page_data.ts";
import { axisOf, page } from "./data.ts";
import { byId, make } from "./dom.ts";
import { listParts } from "./parts.ts";
import { VIEWS } from "./stage.ts";
import { type Choice, SIDE_LABELS, type Viewer, visibleScale } from "./viewer.ts";

const SWING_MS = 1600;
/** A step in time plays in this time, unless that would show a frame for longer than `FRAME_MS`. */
const PLAY_MS = 4000;
const FRAME_MS = 250;
/** A pointer that moved further than this between press and release has dragged, not clicked. */
const CLICK_PIXELS = 4;

/** The style sheet has one layout of the controls for each axis, under these names. */
const LAYOUTS = { none: "static", mode: "modal", time: "explicit" };

/** The pickers and buttons. They hold the state; the viewer draws it. */
export class Controls {
  readonly #step = byId<HTMLSelectElement>("step");
  readonly #mode = byId<HTMLSelectElement>("mode");
  readonly #time = byId<HTMLInputElement>("time");
  readonly #field = byId<HTMLSelectElement>("field");
  readonly #side = byId<HTMLSelectElement>("side");
  readonly #scale = byId<HTMLInputElement>("scale");
  readonly #hiddenParts: () => number[];
  #animation?: number;
  /** The side that the user picked last. It is kept while fields that lack it are shown. */
  #wantedSide = "worst";

  constructor(readonly viewer: Viewer) {
    this.#step.append(...page.steps.map(({ name }) => new Option(name)));
    this.#step.onchange = (): void => this.#openStep();
    this.#mode.onchange = byId("auto-scale").onclick = (): void => this.#setScale();
    byId("true-scale").onclick = (): void => this.#setScale(1);
    byId("play").onclick = (): void => this.#play(this.#animation === undefined);
    this.#time.oninput = (): void => this.#play(false);
    this.#side.oninput = (): void => {
      this.#wantedSide = this.#side.value;
      this.#update();
    };
    this.#field.oninput = (): void => this.#listSides();
    for (const input of document.querySelectorAll("#field, #scale, [type=checkbox]")) {
      input.addEventListener("input", () => this.#update());
    }
    for (const button of document.querySelectorAll<HTMLElement>("[data-view]")) {
      button.onclick = (): void => viewer.fit(VIEWS[button.dataset.view!]);
    }
    this.#hiddenParts = listParts(() => this.#update());
    this.#listenForProbes();
    if (page.steps.length > 0) this.#openStep();
    else this.#update();
    viewer.fit(page.isPlane ? VIEWS.z : undefined);
  }

  get #shownStep(): PageStep | undefined {
    return page.steps[this.#step.selectedIndex];
  }

  get #frame(): number {
    return axisOf(this.#shownStep) === "time" ? this.#time.valueAsNumber : this.#mode.selectedIndex;
  }

  #openStep(): void {
    const step = this.#shownStep!;
    document.body.dataset.kind = LAYOUTS[axisOf(step)];
    this.#mode.replaceChildren(...step.frames.map(({ label }) => new Option(label)));
    this.#time.max = String(step.frames.length - 1);
    this.#time.value = this.#time.max;
    // The slider must keep its length while it is dragged, whatever its label says.
    byId("time-label").style.width = `${0.9 * Math.max(...step.frames.map(({ label }) => label.length))}ch`;
    this.#listFields(step);
    this.#offerDeformation(step);
    this.#setScale();
    this.viewer.fit();
    this.#play(axisOf(step) === "mode" && !matchMedia("(prefers-reduced-motion)").matches);
  }

  /** A step that has no displacement, such as a heat step, is drawn undeformed. */
  #offerDeformation({ fields }: PageStep): void {
    const hasMotion = fields.some(({ name }) => name === "displacement");
    this.#scale.closest("span")!.hidden = !hasMotion;
    byId("undeformed").closest("label")!.hidden = !hasMotion;
  }

  /** Keeps the field that was shown, where the step has it. */
  #listFields({ fields }: PageStep): void {
    const shown = this.#field.value;
    const groups = [...new Set(fields.map(({ group }) => group))].map((label) => {
      const labels = new Map(fields.filter(({ group }) => group === label).map(({ label, name }) => [name, label]));
      const options = [...labels].map(([name, label]) => new Option(label, name));
      return make("optgroup", { label }, ...options);
    });
    this.#field.replaceChildren(...groups);
    if (fields.some(({ name }) => name === shown)) this.#field.value = shown;
    this.#listSides();
  }

  /** The place of the shown field among the step's, for one side of the walls; −1 if it has no such side. */
  #fieldOn(wanted?: string): number {
    return this.#shownStep?.fields.findIndex(({ name, side }) => name === this.#field.value && side === wanted) ?? -1;
  }

  #listSides(): void {
    const sides = Object.entries(SIDE_LABELS).filter(([side]) => this.#fieldOn(side === "both" ? "top" : side) >= 0);
    this.#side.replaceChildren(
      ...sides.map(([side, label]) => new Option(label, side, false, side === this.#wantedSide)),
    );
    this.#side.closest("label")!.hidden = sides.length === 0;
  }

  #setScale(scale: number = visibleScale(this.#shownStep!, this.#frame)): void {
    this.#scale.value = String(scale);
    this.#update();
  }

  #update(): void {
    const ticked = (id: string): boolean => byId<HTMLInputElement>(id).checked;
    const side = this.#side.value || undefined;
    const choice: Choice = {
      step: this.#step.selectedIndex,
      frame: this.#frame,
      faces: side === "both"
        ? [this.#fieldOn("top"), this.#fieldOn("bottom")]
        : [this.#fieldOn(side), this.#fieldOn(side)],
      scale: this.#scale.valueAsNumber || 0,
      edges: ticked("edges"),
      undeformed: ticked("undeformed"),
      extremes: ticked("extremes"),
      fixedLegend: ticked("fixed-legend"),
      hidden: this.#hiddenParts(),
    };
    byId("time-label").textContent = this.#shownStep?.frames[choice.frame].label ?? "";
    this.viewer.show(choice);
  }

  #play(playing: boolean): void {
    if (this.#animation !== undefined) cancelAnimationFrame(this.#animation);
    this.#animation = undefined;
    byId("play").textContent = playing ? "Pause" : "Play";
    if (!playing) return this.#update();
    const start = performance.now();
    const first = this.#frame;
    const tick = (): void => {
      this.#advance(performance.now() - start, first);
      this.#animation = requestAnimationFrame(tick);
    };
    tick();
  }

  #advance(ms: number, firstFrame: number): void {
    const { length } = this.#shownStep!.frames;
    if (axisOf(this.#shownStep) !== "time") return this.viewer.swing(Math.cos(2 * Math.PI * ms / SWING_MS));
    const frame = (firstFrame + Math.floor(ms / Math.min(PLAY_MS / length, FRAME_MS))) % length;
    if (frame === this.#frame) return;
    this.#time.valueAsNumber = frame;
    this.#update();
  }

  #listenForProbes(): void {
    const canvas = byId("canvas");
    let pressed: PointerEvent | undefined;
    canvas.addEventListener("pointerdown", (event) => pressed = event);
    canvas.addEventListener("click", (event) => {
      if (pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) < CLICK_PIXELS) this.viewer.probe(event);
    });
  }
}
