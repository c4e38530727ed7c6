// A wall that is stretched gets thinner, and then a curvature strains its faces less. The ratio h of the thicknesses is a
// function of the area at the middle of the wall, so the law stays the derivative of an energy.
import { exp, log } from "../../base/math.ts";
import { meanLameOf } from "../../materials/material.ts";
import { thermalStrain } from "../../materials/point_elasticity.ts";
import { componentsOf, isDirectional } from "../../materials/property.ts";
import type { WallHeating } from "./laminate.ts";
import type { Layup } from "./layup.ts";

/** The second derivative of det(I + 2 E) by the strains 11, 22 and twice 12. */
const OF_DETERMINANT = [0, 4, 0, 4, 0, 0, 0, 0, -2];

export class Thinning {
  ratio = 1;
  /** The logarithmic thinning per unit of the logarithmic growth in area. Plastic flow keeps the volume. */
  readonly #power: number;
  /** The derivatives of the ratio by the six strains. */
  readonly #slopes = new Float64Array(6);
  readonly #ofLogarithm = new Float64Array(3);
  #determinant = 1;
  #middle = 0;

  constructor(private readonly layup: Layup) {
    this.#power = layup.layers.reduce((sum, { material, thickness }) => {
      const { lambda, mu } = meanLameOf(material);
      return sum + thickness / layup.thickness * (material.plastic ? 1 : lambda / (lambda + 2 * mu));
    }, 0);
  }

  /** `middle` is the height of the middle of the wall. */
  moveTo(strains: Float64Array, middle: number, heating: WallHeating): void {
    const first = 1 + 2 * (strains[0] + middle * strains[3]);
    const second = 1 + 2 * (strains[1] + middle * strains[4]);
    const shear = strains[2] + middle * strains[5];
    const determinant = this.#determinant = first * second - shear * shear;
    const v = this.#ofLogarithm;
    this.#middle = middle;
    this.ratio = exp(this.#thermalGrowth(heating) - this.#power * log(determinant) / 2);
    v[0] = 2 * second / determinant;
    v[1] = 2 * first / determinant;
    v[2] = -2 * shear / determinant;
    for (let c = 0; c < 6; c++) this.#slopes[c] = -this.#power / 2 * this.ratio * v[c % 3] * (c < 3 ? 1 : middle);
  }

  /** Turns the forces and the moduli of the stretch and h times the curvature into those of the `strains` themselves. */
  pullBack(forces: Float64Array, moduli: Float64Array, strains: Float64Array): void {
    const slopes = this.#slopes;
    const v = this.#ofLogarithm;
    const half = this.#power / 2;
    const work = forces[3] * strains[3] + forces[4] * strains[4] + forces[5] * strains[5];
    for (let k = 0; k < 6; k++) this.#pull(moduli, k, 6, strains);
    for (let k = 0; k < 6; k++) this.#pull(moduli, 6 * k, 1, strains);
    for (let c = 0; c < 6; c++) {
      for (let d = 0; d < 6; d++) {
        const second = (1 + half) * v[c % 3] * v[d % 3] - OF_DETERMINANT[3 * (c % 3) + d % 3] / this.#determinant;
        moduli[6 * c + d] +=
          work * half * this.ratio * second * (c < 3 ? 1 : this.#middle) * (d < 3 ? 1 : this.#middle) +
          (c < 3 ? 0 : forces[c] * slopes[d]) + (d < 3 ? 0 : forces[d] * slopes[c]);
      }
    }
    this.#pull(forces, 0, 1, strains);
  }

  /** Does that for six forces, which lie `step` apart from `at` on. */
  #pull(forces: Float64Array, at: number, step: number, strains: Float64Array): void {
    let work = 0;
    for (let c = 3; c < 6; c++) {
      work += forces[at + c * step] * strains[c];
      forces[at + c * step] *= this.ratio;
    }
    for (let c = 0; c < 6; c++) forces[at + c * step] += work * this.#slopes[c];
  }

  /** Free expansion thickens a wall, and the growth in area that goes with it does not thin it. */
  #thermalGrowth({ temperature, reference }: WallHeating): number {
    if (Number.isNaN(temperature)) return 0;
    return this.layup.layers.reduce((sum, { material, material: { expansion }, thickness }) => {
      if (expansion === undefined) return sum;
      const [first, second, normal] = (isDirectional(expansion) ? componentsOf(expansion) : Array(3).fill(expansion))
        .map((part) => thermalStrain(material, part, temperature, reference));
      return sum + thickness / this.layup.thickness * (normal + this.#power * (first + second));
    }, 0);
  }
}
