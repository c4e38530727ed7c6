import type { Vec3 } from "../../base/vec3.ts";
import { fillJacobian } from "../cell_values.ts";
import type { Shape } from "../shapes.ts";

/** Where each part of a point's frame lies among its numbers. Vectors take three. */
export const FRAME = {
  /** The tangents ∂x/∂r and ∂x/∂s. */
  alongR: 0,
  alongS: 3,
  /** Two axes in the surface, and the normal. */
  first: 6,
  second: 9,
  normal: 12,
  /** The components of the tangents along those two axes: r1, r2, s1, s2. */
  tangents: 15,
  /** The derivatives of r along the two axes, and then those of s. */
  slopes: 19,
  /** The area per unit of natural area. */
  area: 23,
  size: 24,
} as const;

/** A tangent plane whose area is under this share of that at the centre has no normal of its own, as at a collapsed corner. */
export const VANISHING = 1e-6;

/**
 * The tangent planes of an element at some points. The axes at each are those of the element's centre, carried there by
 * the least rotation. A strain with the same components in all of them counts as uniform.
 */
export class TangentFrames {
  readonly values: Float64Array[];
  /** Per point, ∂N/∂r, ∂N/∂s and 0 per node. */
  readonly gradients: Float64Array[];
  /** Per point, its numbers as `FRAME` lays them out. */
  readonly frames: Float64Array[];
  readonly #J = new Float64Array(9);

  constructor(shape: Shape, readonly points: readonly Vec3[]) {
    this.values = points.map((point) => shape.values(point));
    this.gradients = points.map((point) => shape.gradients(point));
    this.frames = points.map(() => new Float64Array(FRAME.size));
  }

  /** Without the frame of the `centre`, each first axis runs along r. */
  moveTo(x: Float64Array, centre?: Float64Array): void {
    const J = this.#J;
    for (let p = 0; p < this.frames.length; p++) {
      const frame = this.frames[p];
      fillJacobian(J, x, this.gradients[p]);
      for (let i = 0; i < 3; i++) {
        frame[FRAME.alongR + i] = J[3 * i];
        frame[FRAME.alongS + i] = J[3 * i + 1];
      }
      fillCross(frame, FRAME.normal, frame, FRAME.alongR, frame, FRAME.alongS);
      const area = frame[FRAME.area] = Math.sqrt(dotAt(frame, FRAME.normal, frame, FRAME.normal));
      const isSound = !centre || dotAt(frame, FRAME.normal, centre, FRAME.normal) > VANISHING * centre[FRAME.area];
      for (let i = FRAME.normal; i < FRAME.normal + 3; i++) frame[i] = isSound ? frame[i] / area : centre[i];
      fillAxes(frame, centre);
    }
  }
}

function fillAxes(frame: Float64Array, centre?: Float64Array): void {
  const { alongR, alongS, first, second, normal, tangents, slopes } = FRAME;
  if (centre) {
    const tilt = dotAt(frame, normal, centre, first) / (1 + dotAt(frame, normal, centre, normal));
    for (let i = 0; i < 3; i++) frame[first + i] = centre[first + i] - tilt * (frame[normal + i] + centre[normal + i]);
  } else {
    const length = Math.sqrt(dotAt(frame, alongR, frame, alongR));
    for (let i = 0; i < 3; i++) frame[first + i] = frame[alongR + i] / length;
  }
  fillCross(frame, second, frame, normal, frame, first);
  const area = frame[FRAME.area];
  frame[tangents] = dotAt(frame, alongR, frame, first);
  frame[tangents + 1] = dotAt(frame, alongR, frame, second);
  frame[tangents + 2] = dotAt(frame, alongS, frame, first);
  frame[tangents + 3] = dotAt(frame, alongS, frame, second);
  frame[slopes] = frame[tangents + 3] / area;
  frame[slopes + 1] = -frame[tangents + 2] / area;
  frame[slopes + 2] = -frame[tangents + 1] / area;
  frame[slopes + 3] = frame[tangents] / area;
}

/** The product of the vectors that start at `a[i]` and `b[j]`. */
export function dotAt(a: Float64Array, i: number, b: Float64Array, j: number): number {
  return a[i] * b[j] + a[i + 1] * b[j + 1] + a[i + 2] * b[j + 2];
}

/** Writes their cross product at `out[at]`. */
export function fillCross(out: Float64Array, at: number, a: Float64Array, i: number, b: Float64Array, j: number): void {
  out[at] = a[i + 1] * b[j + 2] - a[i + 2] * b[j + 1];
  out[at + 1] = a[i + 2] * b[j] - a[i] * b[j + 2];
  out[at + 2] = a[i] * b[j + 1] - a[i + 1] * b[j];
}

/** The derivative along axis 0 or 1 of a frame, of a function whose natural derivatives are `byR` and `byS`. */
export function slopeAlong(frame: Float64Array, axis: number, byR: number, byS: number): number {
  return byR * frame[FRAME.slopes + axis] + byS * frame[FRAME.slopes + 2 + axis];
}
