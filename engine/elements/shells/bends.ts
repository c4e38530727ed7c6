// How far a quadrilateral has bent, at any rotation. `PureBending` takes out of the stretch what these amplitudes put in.
import type { Shape } from "../shapes.ts";
import { pairAt } from "./pairs.ts";
import { dotAt, FRAME, slopeAlong, TangentFrames } from "./tangent_frames.ts";

/** The columns that follow the pairs of nodes: three amplitudes, and then the six pairs of those. */
export const BEND_COLUMNS = 9;

/** An amplitude is the change of n · Σ wₐ xₐ, for the present normal n at the centre and the weights w of a curvature. */
export class Bends {
  readonly #centre: TangentFrames;
  readonly #nodeCount: number;
  readonly #weights: Float64Array;
  readonly #atRest = new Float64Array(3);
  readonly #heights = new Float64Array(3);
  readonly #amplitudes = new Float64Array(3);
  /** Per amplitude and node, its derivative by a motion along the normal. No other motion changes it. */
  readonly #slopes: Float64Array;
  /** Per node, the gradient of its shape function at the centre. */
  readonly #gradients: Float64Array;
  readonly #combined: Float64Array;
  readonly #sum = new Float64Array(3);

  constructor(shape: Shape) {
    const n = this.#nodeCount = shape.nodeCount;
    this.#centre = new TangentFrames(shape, [shape.centre]);
    this.#weights = new Float64Array(3 * n);
    this.#slopes = new Float64Array(3 * n);
    this.#gradients = new Float64Array(3 * n);
    this.#combined = new Float64Array(n);
  }

  /** `weights` starts with a row over the nodes for each amplitude. */
  moveTo(rest: Float64Array, weights: Float64Array): void {
    this.#weights.set(weights.subarray(0, this.#weights.length));
    this.#measure(rest);
    this.#atRest.set(this.#heights);
  }

  /** Writes the values of the columns from `columns[at]` on. */
  deform(columns: Float64Array, at: number, x: Float64Array): void {
    const amplitudes = this.#amplitudes;
    this.#measure(x);
    for (let m = 0; m < 3; m++) {
      columns[at + m] = amplitudes[m] = this.#heights[m] - this.#atRest[m];
      for (let k = 0; k <= m; k++) columns[at + 3 + pairAt(m, k)] = amplitudes[m] * amplitudes[k] / (k === m ? 2 : 1);
    }
  }

  /** Adds to a row of B the derivative of the columns, each times its factor from `factors[at]` on. */
  addSlopes(B: Float64Array, row: number, stride: number, factors: Float64Array, at: number): void {
    const [frame] = this.#centre.frames;
    this.#combine(factors, at);
    for (let a = 0; a < this.#nodeCount; a++) {
      for (let i = 0; i < 3; i++) B[row + a * stride + i] += this.#combined[a] * frame[FRAME.normal + i];
    }
  }

  /** Adds their second derivative to a matrix. */
  addGeometric(out: Float64Array, stride: number, factors: Float64Array, at: number): void {
    const n = this.#nodeCount;
    const [frame] = this.#centre.frames;
    const gradients = this.#gradients;
    const slopes = this.#combined;
    const height = this.#combine(factors, at);
    for (let a = 0; a < n; a++) {
      for (let b = 0; b < n; b++) {
        let across = -height * dotAt(gradients, 3 * a, gradients, 3 * b);
        for (let m = 0; m < 3; m++) {
          for (let k = 0; k < 3; k++) {
            across += factors[at + 3 + pairAt(m, k)] * this.#slopes[m * n + a] * this.#slopes[k * n + b];
          }
        }
        for (let i = 0; i < 3; i++) {
          const ni = frame[FRAME.normal + i];
          for (let j = 0; j < 3; j++) {
            const nj = frame[FRAME.normal + j];
            out[((a * stride + i) * n + b) * stride + j] += across * ni * nj - slopes[b] * ni * gradients[3 * a + j] -
              slopes[a] * nj * gradients[3 * b + i];
          }
        }
      }
    }
  }

  /** Sums the slopes of the amplitudes, each times the derivative of the columns by it. It returns that sum of the heights. */
  #combine(factors: Float64Array, at: number): number {
    const n = this.#nodeCount;
    let height = 0;
    for (let m = 0; m < 3; m++) {
      let factor = factors[at + m];
      for (let k = 0; k < 3; k++) factor += factors[at + 3 + pairAt(m, k)] * this.#amplitudes[k];
      for (let a = 0; a < n; a++) {
        this.#combined[a] = (m > 0 ? this.#combined[a] : 0) + factor * this.#slopes[m * n + a];
      }
      height += factor * this.#heights[m];
    }
    return height;
  }

  #measure(x: Float64Array): void {
    const n = this.#nodeCount;
    const { frames: [frame], gradients: [dN] } = this.#centre;
    const sum = this.#sum;
    this.#centre.moveTo(x);
    for (let a = 0; a < 3 * n; a += 3) {
      const along1 = slopeAlong(frame, 0, dN[a], dN[a + 1]);
      const along2 = slopeAlong(frame, 1, dN[a], dN[a + 1]);
      for (let i = 0; i < 3; i++) {
        this.#gradients[a + i] = along1 * frame[FRAME.first + i] + along2 * frame[FRAME.second + i];
      }
    }
    for (let m = 0; m < 3; m++) {
      sum.fill(0);
      for (let a = 0; a < n; a++) for (let i = 0; i < 3; i++) sum[i] += this.#weights[m * n + a] * x[3 * a + i];
      this.#heights[m] = dotAt(sum, 0, frame, FRAME.normal);
      for (let a = 0; a < n; a++) {
        this.#slopes[m * n + a] = this.#weights[m * n + a] - dotAt(sum, 0, this.#gradients, 3 * a);
      }
    }
  }
}
