// Hencky's elasticity: Hooke's law between the Kirchhoff stress τ = J σ and the logarithmic strain ε = ln V. It comes
// from an energy, and is the law of the explicit step too. Tensors run xx, yy, zz, xy, yz, zx.
import { log } from "../base/math.ts";
import type { Lame } from "./elasticity.ts";

/** Jacobi's method converges quadratically, so a 3 × 3 matrix never needs this many sweeps. */
const MAX_SWEEPS = 12;

/** ln(1 + x) / x, with all its digits for a small x. */
export function logRatio(x: number): number {
  const sum = 1 + x;
  return sum === 1 ? 1 : log(sum) / (sum - 1);
}

/** The principal stretches and directions of one point. One object serves point after point. */
export class Stretch {
  /** F Fᵀ − I, row-major. It is diagonal once `#axes` holds its eigenvectors, a row for each. */
  readonly #b = new Float64Array(9);
  readonly #axes = new Float64Array(9);
  readonly #strains = new Float64Array(3);
  readonly #stresses = new Float64Array(3);
  readonly #dyad = new Float64Array(6);

  /** Takes on the displacement gradient H = F − I, row-major. */
  moveTo(H: Float64Array): void {
    const b = this.#b;
    for (let i = 0; i < 3; i++) {
      for (let j = 0; j <= i; j++) {
        const product = H[3 * i] * H[3 * j] + H[3 * i + 1] * H[3 * j + 1] + H[3 * i + 2] * H[3 * j + 2];
        b[3 * i + j] = b[3 * j + i] = H[3 * i + j] + H[3 * j + i] + product;
      }
    }
    diagonalise(b, this.#axes);
    for (let i = 0; i < 3; i++) this.#strains[i] = b[4 * i] * logRatio(b[4 * i]) / 2;
  }

  /** Writes ε at `out[at]`, with tensor shear. */
  fillStrain(out: Float64Array, at: number): void {
    this.#fillTensor(out, at, this.#strains);
  }

  /**
   * Fills τ, and if asked the 6 × 6 tangent that gives its Lie derivative from the rate of deformation, for engineering
   * shear rates.
   */
  fillResponse(stress: Float64Array, tangent: Float64Array | undefined, { lambda, mu }: Lame): void {
    const strains = this.#strains;
    const stresses = this.#stresses;
    const b = this.#b;
    const pressure = lambda * (strains[0] + strains[1] + strains[2]);
    for (let i = 0; i < 3; i++) stresses[i] = pressure + 2 * mu * strains[i];
    this.#fillTensor(stress, 0, stresses);
    if (!tangent) return;
    tangent.fill(0);
    for (let i = 0; i < 3; i++) tangent.fill(lambda, 6 * i, 6 * i + 3);
    for (let i = 0; i < 3; i++) {
      const j = (i + 1) % 3;
      // This is (τᵢ λⱼ² − τⱼ λᵢ²) / (λᵢ² − λⱼ²) for the stretches λ, in a form that holds where two are equal.
      const shear = mu * logRatio((b[4 * i] - b[4 * j]) / (1 + b[4 * j])) - stresses[j];
      addSquare(tangent, this.#dyadOf(i, i), 2 * (mu - stresses[i]));
      addSquare(tangent, this.#dyadOf(i, j), 4 * shear);
    }
  }

  #fillTensor(out: Float64Array, at: number, principal: Float64Array): void {
    out.fill(0, at, at + 6);
    for (let i = 0; i < 3; i++) {
      const dyad = this.#dyadOf(i, i);
      for (let c = 0; c < 6; c++) out[at + c] += principal[i] * dyad[c];
    }
  }

  /** The symmetric part of nᵢ ⊗ nⱼ for two principal directions. It is valid until the next call. */
  #dyadOf(i: number, j: number): Float64Array {
    const n = this.#axes;
    const dyad = this.#dyad;
    for (let c = 0; c < 3; c++) {
      const next = (c + 1) % 3;
      dyad[c] = n[3 * i + c] * n[3 * j + c];
      dyad[3 + c] = (n[3 * i + c] * n[3 * j + next] + n[3 * i + next] * n[3 * j + c]) / 2;
    }
    return dyad;
  }
}

function addSquare(matrix: Float64Array, v: Float64Array, factor: number): void {
  for (let r = 0; r < 6; r++) for (let c = 0; c < 6; c++) matrix[6 * r + c] += factor * v[r] * v[c];
}

/** Jacobi's method on a symmetric 3 × 3 matrix, in place. It fills `axes` with the eigenvectors, a row for each. */
export function diagonalise(A: Float64Array, axes: Float64Array): void {
  axes.fill(0);
  axes[0] = axes[4] = axes[8] = 1;
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    const negligible = Number.EPSILON * (Math.abs(A[0]) + Math.abs(A[4]) + Math.abs(A[8])) / 4;
    if (Math.abs(A[1]) + Math.abs(A[2]) + Math.abs(A[5]) <= negligible) return;
    for (let p = 0; p < 3; p++) {
      const q = (p + 1) % 3;
      const r = (p + 2) % 3;
      const off = A[3 * p + q];
      if (off === 0) continue;
      const cotangent = (A[4 * q] - A[4 * p]) / (2 * off);
      const t = (cotangent < 0 ? -1 : 1) / (Math.abs(cotangent) + Math.sqrt(1 + cotangent * cotangent));
      const c = 1 / Math.sqrt(1 + t * t);
      const s = t * c;
      const rp = A[3 * r + p];
      const rq = A[3 * r + q];
      A[4 * p] -= t * off;
      A[4 * q] += t * off;
      A[3 * p + q] = A[3 * q + p] = 0;
      A[3 * r + p] = A[3 * p + r] = c * rp - s * rq;
      A[3 * r + q] = A[3 * q + r] = s * rp + c * rq;
      for (let k = 0; k < 3; k++) {
        const first = axes[3 * p + k];
        axes[3 * p + k] = c * first - s * axes[3 * q + k];
        axes[3 * q + k] = s * first + c * axes[3 * q + k];
      }
    }
  }
}
