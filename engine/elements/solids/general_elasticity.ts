import { solveDense } from "../../linalg/dense.ts";
import type { Lame } from "../../materials/elasticity.ts";
import { type OrientedMaterial, STATE } from "../../materials/material.ts";
import { PointElasticity } from "../../materials/point_elasticity.ts";
import { mirrorUpper } from "../elasticity.ts";
import type { Heating } from "../formulation.ts";
import { positionFor, temperatureAt } from "../point_places.ts";
import type { Solid } from "./displacement.ts";

/**
 * A solid at small strain whose law is not two constants: it depends on the direction or the temperature, or has a free
 * strain. It works with the matrix B that gives each point's strain. The unknowns of a solid's inner modes, if it has any,
 * follow those of its nodes, and are condensed out.
 */
export class GeneralElasticity {
  readonly #points: PointElasticity[];
  readonly #values: Float64Array[];
  readonly #centreValues: Float64Array;
  /** The count of the nodal and inner unknowns together. */
  readonly #all: number;
  /** Per point, B as 6 rows of `#all`. */
  readonly #strainMatrices: Float64Array[];
  readonly #stressMatrix: Float64Array;
  readonly #k: Float64Array;
  readonly #vector: Float64Array;
  readonly #strain = new Float64Array(6);
  readonly #stress = new Float64Array(6);

  constructor(private readonly solid: Solid) {
    const { shape } = solid.type;
    this.#all = solid.stateSamples.gradients[0].length;
    this.#points = solid.stateRule.map(() => new PointElasticity());
    this.#values = solid.stateRule.map(({ point }) => shape.values(point));
    this.#centreValues = shape.values(shape.centre);
    this.#strainMatrices = solid.stateRule.map(() => new Float64Array(6 * this.#all));
    this.#stressMatrix = new Float64Array(6 * this.#all);
    this.#k = new Float64Array(this.#all * this.#all);
    this.#vector = new Float64Array(this.#all);
  }

  /**
   * The solid must have been moved already. One whose strain cannot vary in every direction takes the temperature of its
   * centre. Otherwise the rest of a linear thermal strain would show as a ripple in its stress.
   */
  moveTo(coordinates: Float64Array, section: OrientedMaterial, heating?: Heating): void {
    const { solid } = this;
    this.#points.forEach((point, q) => {
      const N = solid.hasLinearStrain ? this.#values[q] : this.#centreValues;
      const temperature = heating ? temperatureAt(N, heating.temperatures) : NaN;
      const reference = heating ? temperatureAt(N, heating.references) : NaN;
      point.moveTo(section, positionFor(section, this.#values[q], coordinates), temperature, reference);
      solid.fillStrainMatrix(this.#strainMatrices[q], q);
    });
  }

  /** The constants of a stabilisation. */
  get meanLame(): Lame {
    const mean = { lambda: 0, mu: 0 };
    for (const { meanLame: { lambda, mu } } of this.#points) {
      mean.lambda += lambda / this.#points.length;
      mean.mu += mu / this.#points.length;
    }
    return mean;
  }

  fillStiffness(ke: Float64Array): void {
    const { size } = this.solid;
    const all = this.#all;
    const k = this.#wholeStiffness(0);
    const response = new Float64Array((all - size) * size).map((_, at) =>
      k[(size + (at / size | 0)) * all + at % size]
    );
    this.#solveInner(response, size);
    for (let i = 0; i < size; i++) {
      for (let j = i; j < size; j++) {
        let sum = k[i * all + j];
        for (let m = size; m < all; m++) sum -= k[m * all + i] * response[(m - size) * size + j];
        ke[i * size + j] = sum;
      }
    }
    this.solid.addUpperStabilisation(ke, this.meanLame);
    mirrorUpper(ke, size);
  }

  /** Fills the nodal forces that would give the free strain's displacements: minus those that hold the nodes still. */
  fillThermalForces(forces: Float64Array): void {
    const held = this.#internalForces(this.#withInnerModes(new Float64Array(this.solid.size)));
    for (let i = 0; i < this.solid.size; i++) forces[i] = -held[i];
  }

  /** Fills the state of each point if `states` is given, and returns the elastic energy. */
  respond(u: Float64Array, states?: Float64Array): number {
    const motion = this.#withInnerModes(u);
    const weights = this.solid.stateWeights;
    let energy = 0;
    for (let q = 0; q < weights.length; q++) {
      energy += weights[q] * this.#fillPoint(q, motion);
      for (let c = 0; states && c < 6; c++) {
        states[q * STATE.size + STATE.stress + c] = this.#stress[c];
        states[q * STATE.size + STATE.strain + c] = this.#strain[c] / (c < 3 ? 1 : 2);
      }
      if (states) states[q * STATE.size + STATE.plasticStrain] = 0;
    }
    return energy;
  }

  /** Fills `#strain` and `#stress` at a point, and returns its energy per volume. */
  #fillPoint(q: number, motion: Float64Array): number {
    const B = this.#strainMatrices[q];
    for (let c = 0, at = 0; c < 6; c++) {
      let sum = 0;
      for (let i = 0; i < motion.length; i++) sum += B[at++] * motion[i];
      this.#strain[c] = sum;
    }
    return this.#points[q].fillStress(this.#stress, this.#strain);
  }

  /** Σ w Bᵀ σ on all the unknowns. */
  #internalForces(motion: Float64Array): Float64Array {
    const forces = new Float64Array(this.#all);
    this.solid.stateWeights.forEach((weight, q) => {
      const B = this.#strainMatrices[q];
      this.#fillPoint(q, motion);
      for (let c = 0, at = 0; c < 6; c++) {
        const stress = weight * this.#stress[c];
        for (let i = 0; i < forces.length; i++) forces[i] += B[at++] * stress;
      }
    });
    return forces;
  }

  /** The nodal displacements, and then the amplitudes at which the inner modes carry no force. */
  #withInnerModes(u: Float64Array): Float64Array {
    const { size } = this.solid;
    const motion = this.#vector.fill(0);
    motion.set(u.subarray(0, size));
    if (this.#all === size) return motion;
    const amplitudes = this.#internalForces(motion).subarray(size).map((force) => -force);
    this.#wholeStiffness(size);
    this.#solveInner(amplitudes, 1);
    motion.set(amplitudes, size);
    return motion;
  }

  /** Fills `#k` with Σ w Bᵀ C B, in its rows and columns from `first` on. */
  #wholeStiffness(first: number): Float64Array {
    const n = this.#all;
    const k = this.#k.fill(0);
    const S = this.#stressMatrix;
    this.solid.stateWeights.forEach((weight, q) => {
      const B = this.#strainMatrices[q];
      const { moduli } = this.#points[q];
      S.fill(0);
      for (let c = 0; c < 6; c++) {
        for (let i = first; i < n; i++) {
          const entry = weight * B[c * n + i];
          if (entry !== 0) { for (let r = 0; r < 6; r++) S[r * n + i] += moduli[6 * r + c] * entry; }
        }
      }
      for (let c = 0; c < 6; c++) {
        for (let i = first; i < n; i++) {
          const entry = B[c * n + i];
          if (entry !== 0) { for (let j = i; j < n; j++) k[i * n + j] += entry * S[c * n + j]; }
        }
      }
    });
    mirrorUpper(k, n);
    return k;
  }

  /** Replaces loads on the inner modes, `columns` to a row, with their amplitudes. */
  #solveInner(loads: Float64Array, columns: number): void {
    const { size } = this.solid;
    const inner = this.#all - size;
    const block = new Float64Array(inner * inner)
      .map((_, at) => this.#k[(size + (at / inner | 0)) * this.#all + size + at % inner]);
    solveDense(loads, block, inner, columns);
  }
}
