import { solveDense } from "../linalg/dense.ts";
import { mirrorUpper } from "./elasticity.ts";

export interface StrainLayout {
  readonly pointCount: number;
  /** The number of strains at a point. */
  readonly strainCount: number;
  /** The unknowns of each node, of which the first three are translations, and the number of nodes. */
  readonly stride: 3 | 6;
  readonly nodeCount: number;
  /** The unknowns inside the element. They follow those of the nodes, carry no load, and are condensed out. */
  readonly innerCount: number;
}

/**
 * A linear element, given by the matrix B that turns its unknowns into strains, and by the law s = D ε − s₀ at each
 * point. D and s₀ hold the point's share of the element's size. The owner fills all three.
 */
export class StrainMatrix {
  /** The number of the nodes' unknowns. */
  readonly size: number;
  /** The length of a row of B, which is padded to whole blocks of three. */
  readonly width: number;
  /** Strain c of point q is row c · pointCount + q.  */
  readonly B: Float64Array;
  /** D of each point, row-major. */
  readonly moduli: Float64Array[];
  /** s₀, in the order of the rows of B. */
  readonly freeStresses: Float64Array;
  /** What `respond` has found, in that order too. */
  readonly strains: Float64Array;
  readonly stresses: Float64Array;
  /** It is false for a ring, which a radial translation strains. */
  ignoresTranslation = true;
  /** Whether rotations take no part in the first three strains. */
  ignoresRotationInStretch = true;
  readonly #DB: Float64Array;
  readonly #whole: Float64Array;
  readonly #motion: Float64Array;
  readonly #inner: Float64Array;
  readonly #innerLoads: Float64Array;

  constructor(readonly layout: StrainLayout) {
    const { pointCount, strainCount, stride, nodeCount, innerCount } = layout;
    const rows = pointCount * strainCount;
    this.size = stride * nodeCount;
    this.width = this.size + 3 * Math.ceil(innerCount / 3);
    this.B = new Float64Array(rows * this.width);
    this.moduli = Array.from({ length: pointCount }, () => new Float64Array(strainCount * strainCount));
    this.freeStresses = new Float64Array(rows);
    this.strains = new Float64Array(rows);
    this.stresses = new Float64Array(rows);
    this.#DB = new Float64Array(rows * this.width);
    this.#whole = new Float64Array(this.width * this.width);
    this.#motion = new Float64Array(this.width);
    this.#inner = new Float64Array(innerCount * innerCount);
    this.#innerLoads = new Float64Array(innerCount);
  }

  /** Where the row of strain `c` at point `q` starts in B. */
  rowAt(c: number, q: number): number {
    return (c * this.layout.pointCount + q) * this.width;
  }

  fillStiffness(out: Float64Array): void {
    const { size, width } = this;
    const k = this.#fillWhole(0);
    for (let m = size + this.layout.innerCount - 1; m >= size; m--) {
      for (let i = 0; i < m; i++) {
        const factor = k[m * width + i] / k[m * width + m];
        for (let j = 0; j <= i; j++) k[i * width + j] -= factor * k[m * width + j];
      }
    }
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) out[i * size + j] = out[j * size + i] = k[i * width + j];
    }
  }

  /** Fills the nodal forces that would give the free strain's displacements: minus those that hold the nodes still. */
  fillFreeForces(forces: Float64Array): void {
    this.respond(forces.fill(0, 0, this.size));
    for (let i = 0; i < this.size; i++) forces[i] = -this.#forceOn(i);
  }

  /** Fills the nodal forces of the present `stresses`. */
  fillForces(forces: Float64Array): void {
    for (let i = 0; i < this.size; i++) forces[i] = this.#forceOn(i);
  }

  /** Takes the nodes' columns of another matrix's B, and finds the strains that they alone give. */
  takeStrains(other: StrainMatrix, values: Float64Array): void {
    const { B, size, width, strains } = this;
    const motion = this.#motionOf(values);
    for (let row = 0; row < strains.length; row++) {
      let sum = 0;
      for (let i = 0; i < size; i++) sum += (B[row * width + i] = other.B[row * other.width + i]) * motion[i];
      strains[row] = sum;
    }
  }

  /** Finds the strains and the stresses under the unknowns of the nodes. */
  respond(values: Float64Array): void {
    const { size, width, layout: { innerCount } } = this;
    const motion = this.#motionOf(values);
    this.#findStresses();
    if (innerCount === 0) return;
    const k = this.#fillWhole(size);
    for (let i = 0; i < innerCount; i++) {
      this.#innerLoads[i] = -this.#forceOn(size + i);
      for (let j = 0; j <= i; j++) this.#inner[j * innerCount + i] = k[(size + i) * width + size + j];
    }
    mirrorUpper(this.#inner, innerCount);
    solveDense(this.#innerLoads, this.#inner, innerCount, 1);
    motion.set(this.#innerLoads, size);
    this.#findStresses();
  }

  /** ½ εᵀ D ε − εᵀ s₀ of the last response. The energy of the free strain itself is the owner's to add. */
  get energy(): number {
    return this.strains.reduce((sum, strain, row) => sum + strain * (this.stresses[row] - this.freeStresses[row]), 0) /
      2;
  }

  #motionOf(values: Float64Array): Float64Array {
    const { size, layout: { stride } } = this;
    const motion = this.#motion.fill(0);
    // The translation of the first node strains nothing, and would only cost digits.
    for (let i = 0; i < size; i++) {
      motion[i] = values[i] - (i % stride < 3 && this.ignoresTranslation ? values[i % stride] : 0);
    }
    return motion;
  }

  #forceOn(unknown: number): number {
    const { B, stresses, width } = this;
    let sum = 0;
    for (let row = 0; row < stresses.length; row++) sum += B[row * width + unknown] * stresses[row];
    return sum;
  }

  #findStresses(): void {
    const { B, width, strains, stresses, layout: { pointCount, strainCount } } = this;
    const motion = this.#motion;
    for (let row = 0, at = 0; row < strains.length; row++) {
      let sum = 0;
      for (let i = 0; i < width; i++) sum += B[at++] * motion[i];
      strains[row] = sum;
    }
    for (let q = 0; q < pointCount; q++) {
      const D = this.moduli[q];
      for (let c = 0; c < strainCount; c++) {
        let sum = -this.freeStresses[c * pointCount + q];
        for (let d = 0; d < strainCount; d++) sum += D[c * strainCount + d] * strains[d * pointCount + q];
        stresses[c * pointCount + q] = sum;
      }
    }
  }

  /** Fills the lower triangle of Bᵀ D B, in its rows and columns from `first` on. */
  #fillWhole(first: number): Float64Array {
    const { B, width, size, layout: { pointCount, strainCount, stride } } = this;
    const DB = this.#DB;
    for (let q = 0; q < pointCount; q++) {
      for (let c = 0; c < strainCount; c++) {
        const to = this.rowAt(c, q);
        for (let i = first; i < width; i++) DB[to + i] = 0;
        for (let d = 0; d < strainCount; d++) {
          const modulus = this.moduli[q][c * strainCount + d];
          const from = this.rowAt(d, q);
          for (let i = first; modulus !== 0 && i < width; i++) DB[to + i] += modulus * B[from + i];
        }
      }
    }
    for (let i = first; i < width; i += 3) {
      const start = this.ignoresRotationInStretch && i < size && i % stride === 3 ? this.rowAt(3, 0) : 0;
      for (let j = first; j <= i; j += 3) fillBlock(this.#whole, B, DB, width, start, i, j);
    }
    return this.#whole;
  }
}

/** Fills the 3 × 3 block at (i, j) of Aᵀ C, from the rows that begin at `start`. All three have rows of `width`. */
function fillBlock(
  out: Float64Array,
  A: Float64Array,
  C: Float64Array,
  width: number,
  start: number,
  i: number,
  j: number,
): void {
  let xx = 0;
  let xy = 0;
  let xz = 0;
  let yx = 0;
  let yy = 0;
  let yz = 0;
  let zx = 0;
  let zy = 0;
  let zz = 0;
  for (let a = start + i, c = start + j; a < A.length; a += width, c += width) {
    const ax = A[a];
    const ay = A[a + 1];
    const az = A[a + 2];
    const cx = C[c];
    const cy = C[c + 1];
    const cz = C[c + 2];
    xx += ax * cx;
    xy += ax * cy;
    xz += ax * cz;
    yx += ay * cx;
    yy += ay * cy;
    yz += ay * cz;
    zx += az * cx;
    zy += az * cy;
    zz += az * cz;
  }
  const x = i * width + j;
  const y = x + width;
  const z = y + width;
  out[x] = xx;
  out[x + 1] = xy;
  out[x + 2] = xz;
  out[y] = yx;
  out[y + 1] = yy;
  out[y + 2] = yz;
  out[z] = zx;
  out[z + 1] = zy;
  out[z + 2] = zz;
}
