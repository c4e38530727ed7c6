// The range of a field on the faces of the parts that are shown.
import type { Vec3 } from "../../../base/vec3.ts";
import type { PageExtreme, PageRange } from "../page_data.ts";
import { FrameData, ids, positions } from "./data.ts";

export class ShownRanges {
  readonly #known = new Map<string, PageRange | undefined>();

  constructor(readonly shown: Uint8Array) {}

  /** It is undefined if no vertex that is shown has the field. */
  of(step: number, frame: number, field: number): PageRange | undefined {
    const key = [step, frame, field].join();
    if (!this.#known.has(key)) this.#known.set(key, this.#find(new FrameData(step, frame), field));
    return this.#known.get(key);
  }

  #find(data: FrameData, field: number): PageRange | undefined {
    let least = -1;
    let greatest = -1;
    for (let vertex = 0; vertex < ids.length; vertex++) {
      const value = this.shown[vertex] ? data.value(field, vertex) : NaN;
      if (Number.isNaN(value)) continue;
      if (least < 0 || value < data.value(field, least)) least = vertex;
      if (greatest < 0 || value > data.value(field, greatest)) greatest = vertex;
    }
    if (least < 0) return undefined;
    const motions = new Float32Array(positions.length);
    data.fillMotion(motions);
    const [min, max] = [least, greatest].map((vertex): PageExtreme => ({
      value: data.value(field, vertex),
      place: ids[vertex] > 0 ? `node ${ids[vertex]}` : `element ${-ids[vertex]}`,
      onBeam: ids[vertex] < 0,
      position: [...positions.subarray(3 * vertex, 3 * vertex + 3)] as Vec3,
      motion: [...motions.subarray(3 * vertex, 3 * vertex + 3)] as Vec3,
    }));
    return { min, max };
  }
}
