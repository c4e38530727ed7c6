// The tangent of a continuum: K_ab = Σ w (Bₐᵀ c B_b + (gₐ · τ g_b) I) + Σ hₐ ⊗ g_b, over its points.
import { COMPONENT } from "../../materials/principal_frame.ts";

/** The gradients g of some functions at all the points. Function a has three numbers for each point, from 3 a (points) on. */
export class TangentRows {
  readonly gradients: Float64Array;
  /** Per point: w c, and w τ. */
  readonly moduli: Float64Array;
  readonly stresses: Float64Array;
  /** For one function and each entry of a block, the factors of the other function's gradients. */
  readonly #factors: Float64Array;

  constructor(readonly pointCount: number, readonly functionCount: number) {
    this.gradients = new Float64Array(3 * pointCount * functionCount);
    this.moduli = new Float64Array(36 * pointCount);
    this.stresses = new Float64Array(6 * pointCount);
    this.#factors = new Float64Array(27 * pointCount);
  }

  /** Fills the whole matrix. With `curvatures` between the points' changes of volume, hₐ = Σ curvatures gₐ. */
  fill(out: Float64Array, curvatures?: Float64Array): void {
    for (let a = 0; a < this.functionCount; a++) {
      for (let q = 0; q < this.pointCount; q++) this.#fillFactors(a, q);
      for (let q = 0; curvatures && q < this.pointCount; q++) this.#addVolume(a, q, curvatures);
      for (let b = a; b < this.functionCount; b++) this.#fillBlock(out, a, b);
    }
  }

  #fillFactors(a: number, q: number): void {
    const { gradients, moduli: c, stresses: s } = this;
    const factors = this.#factors;
    const x = gradients[3 * (a * this.pointCount + q)];
    const y = gradients[3 * (a * this.pointCount + q) + 1];
    const z = gradients[3 * (a * this.pointCount + q) + 2];
    for (let l = 0; l < 3; l++) {
      const to = 27 * q + 9 * l;
      for (let j = 0; j < 3; j++) {
        const at = 36 * q + COMPONENT[3 * j + l];
        factors[to + j] = x * c[at] + y * c[at + 18] + z * c[at + 30];
        factors[to + 3 + j] = y * c[at + 6] + x * c[at + 18] + z * c[at + 24];
        factors[to + 6 + j] = z * c[at + 12] + y * c[at + 24] + x * c[at + 30];
      }
      const pull = x * s[6 * q + COMPONENT[l]] + y * s[6 * q + COMPONENT[3 + l]] + z * s[6 * q + COMPONENT[6 + l]];
      factors[to] += pull;
      factors[to + 4] += pull;
      factors[to + 8] += pull;
    }
  }

  #addVolume(a: number, q: number, curvatures: Float64Array): void {
    const { gradients, pointCount: n } = this;
    for (let i = 0; i < 3; i++) {
      let h = 0;
      for (let r = 0; r < n; r++) h += curvatures[q * n + r] * gradients[3 * (a * n + r) + i];
      for (let j = 0; j < 3; j++) this.#factors[27 * q + 10 * j + 3 * i] += h;
    }
  }

  #fillBlock(out: Float64Array, a: number, b: number): void {
    const { gradients } = this;
    const factors = this.#factors;
    let xx = 0;
    let xy = 0;
    let xz = 0;
    let yx = 0;
    let yy = 0;
    let yz = 0;
    let zx = 0;
    let zy = 0;
    let zz = 0;
    for (let k = 0, at = 3 * b * this.pointCount; k < factors.length; k += 9, at++) {
      const g = gradients[at];
      xx += factors[k] * g;
      xy += factors[k + 1] * g;
      xz += factors[k + 2] * g;
      yx += factors[k + 3] * g;
      yy += factors[k + 4] * g;
      yz += factors[k + 5] * g;
      zx += factors[k + 6] * g;
      zy += factors[k + 7] * g;
      zz += factors[k + 8] * g;
    }
    const n = 3 * this.functionCount;
    const upper = 3 * (a * n + b);
    const lower = 3 * (b * n + a);
    out[upper] = out[lower] = xx;
    out[upper + n] = out[lower + 1] = yx;
    out[upper + 2 * n] = out[lower + 2] = zx;
    out[upper + 1] = out[lower + n] = xy;
    out[upper + n + 1] = out[lower + n + 1] = yy;
    out[upper + 2 * n + 1] = out[lower + n + 2] = zy;
    out[upper + 2] = out[lower + 2 * n] = xz;
    out[upper + n + 2] = out[lower + 2 * n + 1] = yz;
    out[upper + 2 * n + 2] = out[lower + 2 * n + 2] = zz;
  }
}
