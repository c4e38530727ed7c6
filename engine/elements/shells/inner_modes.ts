import { solveDense } from "../../linalg/dense.ts";
import type { StrainMatrix } from "../strain_matrix.ts";

/**
 * The inner unknowns of a wall in a nonlinear step. They add to the strains what they would add in the linear element, under
 * its elastic law. That is a fixed projection of the strains, so it needs no iteration and no memory, and it cannot fail where
 * the material has lost its stiffness.
 */
export class InnerModes {
  readonly #count: number;
  /** A row for each mode: its amplitude per unit of each strain, and last its amplitude under the free strain. */
  readonly #amplitudes: Float64Array;
  readonly #stiffness: Float64Array;
  readonly #slopes: Float64Array;
  readonly #values: Float64Array;

  constructor(private readonly linear: StrainMatrix) {
    const count = this.#count = linear.layout.innerCount;
    this.#amplitudes = new Float64Array(count * (linear.strains.length + 1));
    this.#stiffness = new Float64Array(count * count);
    this.#slopes = new Float64Array(count * linear.size);
    this.#values = new Float64Array(count);
  }

  /** Takes on the present B and law of the linear element. */
  moveTo(): void {
    const { B, width, size, moduli, freeStresses, strains: { length: rows }, layout } = this.linear;
    const { pointCount, strainCount } = layout;
    const count = this.#count;
    const amplitudes = this.#amplitudes.fill(0);
    const stiffness = this.#stiffness.fill(0);
    for (let m = 0, at = 0; m < count; m++, at += rows + 1) {
      for (let row = 0; row < rows; row++) {
        const strain = B[row * width + size + m];
        const q = row % pointCount;
        const c = row / pointCount | 0;
        for (let d = 0; strain !== 0 && d < strainCount; d++) {
          amplitudes[at + d * pointCount + q] -= strain * moduli[q][c * strainCount + d];
        }
        amplitudes[at + rows] += strain * freeStresses[row];
      }
      for (let row = 0; row < rows; row++) {
        for (let k = 0; k < count; k++) stiffness[m * count + k] -= amplitudes[at + row] * B[row * width + size + k];
      }
    }
    solveDense(amplitudes, stiffness, count, rows + 1);
  }

  /** Adds the modes to the `strains` and to B of a matrix that has no inner unknowns. */
  addTo({ B, strains, size }: StrainMatrix): void {
    const rows = strains.length;
    const slopes = this.#slopes.fill(0);
    for (let m = 0, at = 0; m < this.#count; m++, at += rows + 1) {
      this.#values[m] = this.#amplitudes[at + rows];
      for (let row = 0; row < rows; row++) {
        const factor = this.#amplitudes[at + row];
        this.#values[m] += factor * strains[row];
        for (let i = 0; factor !== 0 && i < size; i++) slopes[m * size + i] += factor * B[row * size + i];
      }
    }
    for (let m = 0; m < this.#count; m++) {
      for (let row = 0; row < rows; row++) {
        const factor = this.linear.B[row * this.linear.width + size + m];
        strains[row] += factor * this.#values[m];
        for (let i = 0; factor !== 0 && i < size; i++) B[row * size + i] += factor * slopes[m * size + i];
      }
    }
  }

  /** Turns stresses into those that do the same work on the strains without the modes. */
  pullBack(stresses: Float64Array): void {
    const { B, width, size } = this.linear;
    const rows = stresses.length;
    const forces = this.#values.fill(0);
    for (let m = 0; m < this.#count; m++) {
      for (let row = 0; row < rows; row++) forces[m] += B[row * width + size + m] * stresses[row];
    }
    for (let m = 0; m < this.#count; m++) {
      for (let row = 0; row < rows; row++) stresses[row] += forces[m] * this.#amplitudes[m * (rows + 1) + row];
    }
  }
}
