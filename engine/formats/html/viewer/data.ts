import { type StepTraits, traitsOf } from "../../../model/step_kinds.ts";
import {
  DATA_IDS,
  NO_VALUE,
  type PageData,
  type PageFrame,
  type PageRange,
  type PageStep,
  TOP_CODE,
} from "../page_data.ts";
import { byId } from "./dom.ts";

export const page: PageData = JSON.parse(byId(DATA_IDS.page).textContent!);

/** What tells a step's frames apart. A page with no step shows the mesh alone. */
export function axisOf(step: PageStep | undefined): StepTraits["axis"] {
  return step ? traitsOf({ kind: step.kind, duration: step.frames.at(-1)?.time }).axis : "none";
}

export function bufferOf(id: string): ArrayBuffer {
  const text = atob(byId(id).textContent!);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  return bytes.buffer;
}

export const positions: Float32Array = new Float32Array(bufferOf(DATA_IDS.positions));
export const ids: Int32Array = new Int32Array(bufferOf(DATA_IDS.ids));
export const walls: Uint8Array = new Uint8Array(bufferOf(DATA_IDS.walls));

/** The arrays of one frame, decoded when it is first shown. */
export class FrameData {
  readonly frame: PageFrame;
  readonly #codes: Uint16Array;

  constructor(readonly stepIndex: number, readonly frameIndex: number) {
    this.frame = page.steps[stepIndex].frames[frameIndex];
    this.#codes = new Uint16Array(bufferOf(DATA_IDS.frame(stepIndex, frameIndex)));
  }

  fillMotion(out: Float32Array): void {
    const { low, high } = this.frame.motion;
    for (let k = 0; k < out.length; k++) out[k] = decoded(this.#codes[k], low[k % 3], high[k % 3]);
  }

  /** NaN where the vertex has no such field. */
  value(field: number, vertex: number): number {
    const { min, max }: PageRange = this.frame.ranges[field];
    const code = this.#codes[(3 + field) * ids.length + vertex];
    return code === NO_VALUE ? NaN : decoded(code, min.value, max.value);
  }
}

function decoded(code: number, low: number, high: number): number {
  return low + (high - low) * code / TOP_CODE;
}
