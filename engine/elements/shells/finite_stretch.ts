import type { StrainMatrix } from "../strain_matrix.ts";
import { Bends } from "./bends.ts";
import type { WallKinematics } from "./kinematics.ts";
import { addPairChanges, pairCountOf } from "./pairs.ts";
import { TiedStretch } from "./stretch.ts";

/** The strains that follow from the positions of the nodes alone: Green's tied stretch, and the part −b E of the curvature. */
export class FiniteStretch {
  readonly #stretch: TiedStretch;
  readonly #bends?: Bends;
  readonly #pairCount: number;
  /** For each of those strains, its factor on each column of the stretch. */
  readonly #rows: Float64Array;
  readonly #rowCount: number;
  readonly #columns: Float64Array;
  readonly #halfway: Float64Array;

  /** It writes to the `strains` and to B of `matrix`. */
  constructor(private readonly linear: WallKinematics, private readonly matrix: StrainMatrix) {
    const { shape, rule, bends } = linear;
    this.#stretch = new TiedStretch(shape, rule, true);
    this.#bends = this.#stretch.bending && new Bends(shape);
    this.#pairCount = pairCountOf(shape.nodeCount);
    this.#rowCount = (bends ? 6 : 3) * rule.length;
    this.#rows = new Float64Array(this.#rowCount * this.#stretch.width);
    this.#columns = new Float64Array(this.#stretch.width - 3);
    this.#halfway = new Float64Array(3 * shape.nodeCount);
  }

  /** The linear strains must have been filled. */
  moveTo(rest: Float64Array): void {
    const { centre, points, shares, curvatures, bends } = this.linear;
    const { tied, plain, width, bending } = this.#stretch;
    const rows = this.#rows;
    const step = shares.length * width;
    this.#stretch.moveTo(rest, centre.frames[0], points, shares);
    this.#bends?.moveTo(rest, bending!.terms);
    rows.set(tied);
    for (let q = 0; bends && q < shares.length; q++) {
      const b11 = curvatures[3 * q];
      const b22 = curvatures[3 * q + 1];
      const b12 = curvatures[3 * q + 2];
      for (let at = q * width, end = at + this.#pairCount; at < end; at++) {
        const e11 = plain[at];
        const e22 = plain[at + step];
        const e12 = plain[at + 2 * step] / 2;
        rows[at + 3 * step] = -b11 * e11 - b12 * e12;
        rows[at + 4 * step] = -b22 * e22 - b12 * e12;
        rows[at + 5 * step] = -(b11 + b22) * e12 - b12 * (e11 + e22);
      }
    }
  }

  /** Adds the strains and their derivatives, for nodes that have moved by `u` to `x`. */
  deform(x: Float64Array, u: Float64Array): void {
    const { B, strains, width: size, layout: { stride, nodeCount, pointCount } } = this.matrix;
    const { width } = this.#stretch;
    const rows = this.#rows;
    const columns = this.#columns.fill(0);
    for (let k = 0; k < u.length; k++) this.#halfway[k] = x[k] - u[k] / 2;
    addPairChanges(columns, 0, this.#halfway, u);
    this.#bends?.deform(columns, this.#pairCount, x);
    for (let row = 0; row < this.#rowCount; row++) {
      let sum = 0;
      for (let k = 0; k < columns.length; k++) sum += rows[row * width + k] * columns[k];
      strains[row] += sum;
      for (let a = 0, to = row * size; a < nodeCount; a++, to += stride) {
        let alongX = 0;
        let alongY = 0;
        let alongZ = 0;
        for (let b = 0, at = row * width + pairCountOf(a); b < nodeCount; at += b < a ? 1 : b + 1, b++) {
          alongX += rows[at] * x[3 * b];
          alongY += rows[at] * x[3 * b + 1];
          alongZ += rows[at] * x[3 * b + 2];
        }
        B[to] += alongX;
        B[to + 1] += alongY;
        B[to + 2] += alongZ;
      }
      if (row < 3 * pointCount) this.#bends?.addSlopes(B, row * size, stride, rows, row * width + this.#pairCount);
    }
  }

  /** Adds the second derivatives of the strains, each times its stress. */
  addGeometric(out: Float64Array, stresses: Float64Array): void {
    const { size, layout: { stride, nodeCount } } = this.matrix;
    const { width } = this.#stretch;
    const rows = this.#rows;
    const factors = this.#columns.fill(0);
    for (let row = 0; row < this.#rowCount; row++) {
      for (let k = 0; k < factors.length; k++) factors[k] += stresses[row] * rows[row * width + k];
    }
    for (let a = 0, pair = 0; a < nodeCount; a++) {
      for (let b = 0; b <= a; b++, pair++) {
        for (let i = 0; i < 3; i++) {
          out[(a * stride + i) * size + b * stride + i] += factors[pair];
          if (b < a) out[(b * stride + i) * size + a * stride + i] += factors[pair];
        }
      }
    }
    this.#bends?.addGeometric(out, stride, factors, this.#pairCount);
  }
}
