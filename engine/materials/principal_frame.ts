// The principal axes of an elastic stretch, in which a law between the logarithmic strain and its stress is that of small
// strain. Tensors run xx, yy, zz, xy, yz, zx, and 3 × 3 matrices are row-major.
import { diagonalise, logRatio } from "./hencky.ts";

/** The place of each entry of a symmetric 3 × 3 matrix among the six components. */
export const COMPONENT = Int8Array.of(0, 3, 5, 3, 1, 4, 5, 4, 2);

/** Squared stretches within this share of each other have the second difference of equal ones, to its square. */
const NEARLY_EQUAL = 1e-4;

export class PrincipalFrame {
  /** The directions, a row for each. */
  readonly axes = new Float64Array(9);
  /** The principal logarithmic strains. */
  readonly strains = new Float64Array(3);
  /** Cₑ − I, which ends up diagonal. */
  readonly #excess = new Float64Array(9);
  readonly #work = new Float64Array(9);
  /** Per component, the logarithmic strain per unit of Green's: the divided difference of ln. */
  readonly #ratios = new Float64Array(6);
  readonly #material = new Float64Array(36);
  readonly #dyads = new Float64Array(36);
  readonly #row = new Float64Array(6);

  /** Takes on Cₑ = Aᵀ C A, for Green's strain (C − I) / 2 with tensor shear, and for A = I + `unloading`. */
  moveTo(green: Float64Array, unloading: Float64Array): void {
    const product = this.#work;
    const excess = this.#excess;
    for (let i = 0; i < 3; i++) {
      for (let j = 0; j < 3; j++) {
        let sum = green[COMPONENT[3 * i + j]];
        for (let k = 0; k < 3; k++) sum += green[COMPONENT[3 * i + k]] * unloading[3 * k + j];
        product[3 * i + j] = 2 * sum + unloading[3 * i + j];
      }
    }
    for (let i = 0; i < 3; i++) {
      for (let j = 0; j <= i; j++) {
        let sum = product[3 * i + j] + unloading[3 * j + i];
        for (let k = 0; k < 3; k++) sum += unloading[3 * k + i] * product[3 * k + j];
        excess[3 * i + j] = excess[3 * j + i] = sum;
      }
    }
    diagonalise(excess, this.axes);
    for (let i = 0; i < 3; i++) this.strains[i] = excess[4 * i] * logRatio(excess[4 * i]) / 2;
  }

  /** The components along the axes of the tensor at `tensor[at]`. */
  fillLocal(out: Float64Array, tensor: Float64Array, at: number): void {
    const n = this.axes;
    out.fill(0);
    for (let i = 0; i < 3; i++) {
      const j = (i + 1) % 3;
      for (let k = 0; k < 9; k++) {
        const part = n[3 * i + (k / 3 | 0)] * tensor[at + COMPONENT[k]];
        out[i] += part * n[3 * i + k % 3];
        out[3 + i] += part * n[3 * j + k % 3];
      }
    }
  }

  /** Writes at `out[at]` the tensor that has some components along the axes. */
  fillGlobal(out: Float64Array, at: number, local: Float64Array): void {
    fillDyads(this.#dyads, this.axes);
    for (let c = 0; c < 6; c++) out[at + c] = rowTimes(this.#dyads, 6 * c, local);
  }

  /** Fills the 6 × 6 moduli along the axes. */
  fillLocalModuli(out: Float64Array, moduli: Float64Array): void {
    for (let k = 0; k < 9; k++) this.#work[k] = this.axes[3 * (k % 3) + (k / 3 | 0)];
    fillDyads(this.#dyads, this.#work);
    this.#fillTurned(out, moduli);
  }

  /**
   * Turns a law's stress T and its tangent D into the stress that does work on Green's strain, and its tangent. They are
   * given on the vectors `basis`, which are what the axes become in the configuration that is wanted.
   */
  fillResponse(
    stress: Float64Array,
    moduli: Float64Array | undefined,
    T: Float64Array,
    D: Float64Array,
    basis: Float64Array,
  ): void {
    const ratios = this.#ratios;
    const excess = this.#excess;
    for (let i = 0; i < 3; i++) {
      const j = (i + 1) % 3;
      ratios[i] = 1 / (1 + excess[4 * i]);
      ratios[3 + i] = ratios[i] * logRatio(ratios[i] * (excess[4 * j] - excess[4 * i]));
    }
    for (let c = 0; c < 6; c++) this.#row[c] = ratios[c] * T[c];
    fillDyads(this.#dyads, basis);
    for (let c = 0; c < 6; c++) stress[c] = rowTimes(this.#dyads, 6 * c, this.#row);
    if (!moduli) return;
    const material = this.#material;
    for (let c = 0; c < 6; c++) for (let d = 0; d < 6; d++) material[6 * c + d] = ratios[c] * D[6 * c + d] * ratios[d];
    // The second derivative of the logarithm, after Daleckii and Krein.
    for (let i = 0; i < 3; i++) {
      for (let j = 0; j < 3; j++) {
        const part = T[COMPONENT[3 * i + j]];
        for (let k = 0; part !== 0 && k < 3; k++) {
          material[6 * COMPONENT[3 * i + k] + COMPONENT[3 * k + j]] += (i === k ? 2 : 1) * (j === k ? 2 : 1) * part *
            this.#secondDifference(i, j, k);
        }
      }
    }
    this.#fillTurned(moduli, material);
  }

  /** The second divided difference of ln, at three of the squared stretches. */
  #secondDifference(i: number, j: number, k: number): number {
    const excess = this.#excess;
    const ratios = this.#ratios;
    const gapOfFirst = Math.abs(excess[4 * i] - excess[4 * j]);
    if (gapOfFirst < Math.abs(excess[4 * j] - excess[4 * k]) || gapOfFirst < Math.abs(excess[4 * k] - excess[4 * i])) {
      return this.#secondDifference(j, k, i);
    }
    const mean = 1 + (excess[4 * i] + excess[4 * j] + excess[4 * k]) / 3;
    if (!(gapOfFirst > NEARLY_EQUAL * mean)) return -1 / (2 * mean * mean);
    return (ratios[COMPONENT[3 * i + k]] - ratios[COMPONENT[3 * k + j]]) / (excess[4 * i] - excess[4 * j]);
  }

  /** out = Q M Qᵀ, for the dyads Q and a symmetric M. */
  #fillTurned(out: Float64Array, M: Float64Array): void {
    const Q = this.#dyads;
    const row = this.#row;
    for (let c = 0; c < 36; c += 6) {
      for (let k = 0; k < 6; k++) {
        row[k] = Q[c] * M[k] + Q[c + 1] * M[6 + k] + Q[c + 2] * M[12 + k] + Q[c + 3] * M[18 + k] +
          Q[c + 4] * M[24 + k] + Q[c + 5] * M[30 + k];
      }
      for (let d = c; d < 36; d += 6) out[c + d / 6] = out[d + c / 6] = rowTimes(Q, d, row);
    }
  }
}

function rowTimes(A: Float64Array, at: number, v: Float64Array): number {
  return A[at] * v[0] + A[at + 1] * v[1] + A[at + 2] * v[2] + A[at + 3] * v[3] + A[at + 4] * v[4] + A[at + 5] * v[5];
}

/** Column i is mᵢ ⊗ mᵢ, and column 3 + i is mᵢ ⊗ mⱼ + mⱼ ⊗ mᵢ with the next vector, for the rows m. */
function fillDyads(Q: Float64Array, m: Float64Array): void {
  for (let i = 0; i < 3; i++) {
    const a = 3 * i;
    const b = (a + 3) % 9;
    for (let c = 0; c < 3; c++) {
      const d = (c + 1) % 3;
      Q[6 * c + i] = m[a + c] * m[a + c];
      Q[18 + 6 * c + i] = m[a + c] * m[a + d];
      Q[6 * c + 3 + i] = 2 * m[a + c] * m[b + c];
      Q[18 + 6 * c + 3 + i] = m[a + c] * m[b + d] + m[b + c] * m[a + d];
    }
  }
}
