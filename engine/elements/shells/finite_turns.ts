// The strains of a shell that depend on how its nodes have turned. Each is a sum of products x_b · Rₐ v, for the rotation Rₐ of
// a node and a fixed vector v. With the director d = Σ Nₐ Rₐ nₐ, the curvature is sym(∇x · ∇d) and the shear is ∇x · d, each
// less its value at rest. The drilling strain is the skew part of Rᵀ ∇x in the wall's plane.
import { compose, quaternionOf } from "../../base/rotation.ts";
import { scale, vec3At } from "../../base/vec3.ts";
import type { StrainMatrix } from "../strain_matrix.ts";
import { STRAIN, type WallKinematics } from "./kinematics.ts";
import { dotAt, fillCross, FRAME, slopeAlong } from "./tangent_frames.ts";
import { applyTying } from "./tying.ts";

export class FiniteTurns {
  readonly directors: Float64Array;
  /** For each curvature and shear, its factor on each product of a director a and a position b. */
  readonly #rows: Float64Array;
  readonly #covariantShear: Float64Array;
  /** The change of each such product, or else its factor. */
  readonly #products: Float64Array;
  /** Per point and node, the derivatives of the shape function along the two axes. */
  readonly #slopes: Float64Array;
  /** Per node, a quaternion: its vector and then its scalar. */
  readonly #turns: Float64Array;
  /** Per point and node, the point's two axes as that node has turned them. */
  readonly #axes: Float64Array;
  readonly #work = new Float64Array(12);

  /** It writes to the `strains` and to B of `matrix`. */
  constructor(private readonly linear: WallKinematics, private readonly matrix: StrainMatrix) {
    const { shape: { nodeCount: n }, rule: { length: count }, shear, shearPoints: { values, gradients } } = linear;
    this.directors = new Float64Array(3 * n);
    this.#rows = new Float64Array(5 * count * n * n);
    this.#covariantShear = new Float64Array(2 * count * n * n);
    this.#products = new Float64Array(n * n);
    this.#slopes = new Float64Array(2 * count * n);
    this.#turns = new Float64Array(4 * n);
    this.#axes = new Float64Array(6 * count * n);
    const readings = [0, 1].flatMap((c) =>
      values.flatMap((N, p) => [...N].flatMap((value) => [...N].map((_, b) => value * gradients[p][3 * b + c])))
    );
    applyTying(this.#covariantShear, shear.weights, Float64Array.from(readings), n * n);
  }

  /** Takes on the element that the linear kinematics has been moved to. */
  moveTo(): void {
    const { points: { frames, gradients }, shape: { nodeCount: n } } = this.linear;
    const rows = this.#rows;
    const slopes = this.#slopes;
    const shear = this.#covariantShear;
    const step = frames.length * n * n;
    for (let q = 0, at = 0; q < frames.length; q++) {
      const first = 2 * q * n;
      for (let k = 0; k < 2 * n; k++) {
        slopes[first + k] = slopeAlong(frames[q], k & 1, gradients[q][3 * (k >> 1)], gradients[q][3 * (k >> 1) + 1]);
      }
      for (let a = first; a < first + 2 * n; a += 2) {
        for (let b = first; b < first + 2 * n; b += 2, at++) {
          rows[at] = slopes[a] * slopes[b];
          rows[at + step] = slopes[a + 1] * slopes[b + 1];
          rows[at + 2 * step] = slopes[a] * slopes[b + 1] + slopes[a + 1] * slopes[b];
          rows[at + 3 * step] = slopeAlong(frames[q], 0, shear[at], shear[at + step]);
          rows[at + 4 * step] = slopeAlong(frames[q], 1, shear[at], shear[at + step]);
        }
      }
    }
  }

  /** Adds the strains and their derivatives, for nodes that have moved by `u` to `x`. Spins in `undone` are taken back. */
  deform(x: Float64Array, u: Float64Array, values: Float64Array, undone?: Float64Array): void {
    const { nodes, shape: { nodeCount: n }, rule: { length: count } } = this.linear;
    const shift = this.#work;
    for (let a = 0; a < n; a++) {
      const now = quaternionOf(vec3At(values, 2 * a + 1));
      const { vector, scalar } = undone ? compose(quaternionOf(scale(vec3At(undone, 2 * a + 1), -1)), now) : now;
      this.#turns.set(vector, 4 * a);
      this.#turns[4 * a + 3] = scalar;
      this.#findShift(a, nodes.frames[a], FRAME.normal);
      for (let i = 0; i < 3; i++) this.directors[3 * a + i] = nodes.frames[a][FRAME.normal + i] + shift[i];
      for (let b = 0; b < n; b++) {
        this.#products[a * n + b] = dotAt(shift, 0, x, 3 * b) + dotAt(nodes.frames[a], FRAME.normal, u, 3 * b);
      }
    }
    for (let row = 0; row < 5 * count; row++) this.#addRow(row, x);
    for (let q = 0; q < count; q++) this.#addDrilling(q, x, u);
  }

  /** Adds the second derivatives of the strains, each times its stress. */
  addGeometric(out: Float64Array, stresses: Float64Array, x: Float64Array): void {
    const { points: { values }, shape: { nodeCount: n }, rule: { length: count } } = this.linear;
    const { size } = this.matrix;
    const factors = this.#products.fill(0);
    const rows = this.#rows;
    const w = this.#work;
    for (let row = 0, at = 0; row < 5 * count; row++) {
      const stress = stresses[STRAIN.curvature * count + row];
      for (let k = 0; k < n * n; k++) factors[k] += stress * rows[at++];
    }
    for (let a = 0; a < n; a++) {
      const spin = 6 * a + 3;
      for (let b = 0; b < n; b++) {
        // The energy holds w · x_b, where w turns with node a.
        for (let i = 0; i < 3; i++) w[i] = factors[a * n + b] * this.directors[3 * a + i];
        for (let q = 0; q < count; q++) {
          const half = stresses[STRAIN.drilling * count + q] * values[q][a] / 2;
          const first = half * this.#slopes[2 * (q * n + b) + 1];
          const second = half * this.#slopes[2 * (q * n + b)];
          const at = 6 * (q * n + a);
          for (let i = 0; i < 3; i++) w[i] += first * this.#axes[at + i] - second * this.#axes[at + 3 + i];
        }
        const along = dotAt(w, 0, x, 3 * b);
        for (let i = 0; i < 3; i++) {
          const j = (i + 1) % 3;
          const part = w[(i + 2) % 3];
          out[(spin + i) * size + 6 * b + j] -= part;
          out[(6 * b + j) * size + spin + i] -= part;
          out[(spin + j) * size + 6 * b + i] += part;
          out[(6 * b + i) * size + spin + j] += part;
          for (let k = 0; k < 3; k++) {
            out[(spin + i) * size + spin + k] += (w[i] * x[3 * b + k] + w[k] * x[3 * b + i]) / 2 -
              (i === k ? along : 0);
          }
        }
      }
    }
  }

  /** Leaves R v − v at the start of `#work`, with all its digits under a small rotation. */
  #findShift(node: number, frame: Float64Array, vector: number): void {
    const work = this.#work;
    fillCross(work, 3, this.#turns, 4 * node, frame, vector);
    fillCross(work, 0, this.#turns, 4 * node, work, 3);
    for (let i = 0; i < 3; i++) work[i] = 2 * (work[i] + this.#turns[4 * node + 3] * work[3 + i]);
  }

  #addRow(own: number, x: Float64Array): void {
    const { B, strains, width, layout: { nodeCount: n, pointCount } } = this.matrix;
    const rows = this.#rows;
    const products = this.#products;
    const d = this.directors;
    const row = STRAIN.curvature * pointCount + own;
    const first = own * n * n;
    let strain = 0;
    for (let a = 0, to = row * width; a < n; a++, to += 6) {
      let leverX = 0;
      let leverY = 0;
      let leverZ = 0;
      let alongX = 0;
      let alongY = 0;
      let alongZ = 0;
      for (let b = 0; b < n; b++) {
        const asDirector = rows[first + a * n + b];
        const asPosition = rows[first + b * n + a];
        strain += asDirector * products[a * n + b];
        leverX += asDirector * x[3 * b];
        leverY += asDirector * x[3 * b + 1];
        leverZ += asDirector * x[3 * b + 2];
        alongX += asPosition * d[3 * b];
        alongY += asPosition * d[3 * b + 1];
        alongZ += asPosition * d[3 * b + 2];
      }
      B[to] += alongX;
      B[to + 1] += alongY;
      B[to + 2] += alongZ;
      B[to + 3] = d[3 * a + 1] * leverZ - d[3 * a + 2] * leverY;
      B[to + 4] = d[3 * a + 2] * leverX - d[3 * a] * leverZ;
      B[to + 5] = d[3 * a] * leverY - d[3 * a + 1] * leverX;
    }
    strains[row] += strain;
  }

  #addDrilling(q: number, x: Float64Array, u: Float64Array): void {
    const { frames: { [q]: frame }, values: { [q]: N } } = this.linear.points;
    const { B, strains, width, layout: { nodeCount: n, pointCount } } = this.matrix;
    const slopes = this.#slopes;
    const axes = this.#axes;
    const row = STRAIN.drilling * pointCount + q;
    // The strain has two halves: the first axis along the slope 2, less the second along the slope 1.
    const work = this.#work;
    const tangent = 6;
    const meanAxis = 9;
    for (let k = 0; k < 2; k++) {
      const half = k === 0 ? 0.5 : -0.5;
      const axis = FRAME.first + 3 * k;
      work.fill(0, tangent);
      for (let b = 0; b < n; b++) {
        const slope = half * slopes[2 * (q * n + b) + 1 - k];
        for (let i = 0; i < 3; i++) work[tangent + i] += slope * x[3 * b + i];
        strains[row] += slope * dotAt(u, 3 * b, frame, axis);
      }
      for (let a = 0; a < n; a++) {
        const at = 6 * (q * n + a) + 3 * k;
        this.#findShift(a, frame, axis);
        strains[row] += N[a] * dotAt(work, 0, work, tangent);
        for (let i = 0; i < 3; i++) work[meanAxis + i] += N[a] * (axes[at + i] = frame[axis + i] + work[i]);
        fillCross(work, 0, axes, at, work, tangent);
        for (let i = 0; i < 3; i++) B[row * width + 6 * a + 3 + i] += N[a] * work[i];
      }
      for (let b = 0; b < n; b++) {
        const slope = half * slopes[2 * (q * n + b) + 1 - k];
        for (let i = 0; i < 3; i++) B[row * width + 6 * b + i] += slope * work[meanAxis + i];
      }
    }
  }
}
