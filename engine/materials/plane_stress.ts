import type { Vec3 } from "../base/vec3.ts";
import { solveDense } from "../linalg/dense.ts";
import { inverseOf } from "./anisotropy.ts";
import { hasTabulatedElasticity, type OrientedMaterial, STATE } from "./material.ts";
import { isCylindrical } from "./orientation.ts";
import { PointElasticity } from "./point_elasticity.ts";

/** The places of xx, yy and xy among the six components. */
const IN_PLANE = [0, 1, 3];

/** Hooke's law at a point that carries no stress along z. Strains are xx, yy and the engineering shear xy. */
export class PlaneStress {
  /** The row-major 3 × 3 moduli. */
  readonly moduli = new Float64Array(9);
  readonly freeStrain = new Float64Array(3);
  /** The 6 × 6 compliance of the solid. */
  compliance: Float64Array = new Float64Array(36);
  readonly #solid = new PointElasticity();
  readonly #stress = new Float64Array(6);
  #oriented?: OrientedMaterial;

  /** The arguments are those of `PointElasticity`. */
  moveTo(oriented: OrientedMaterial, position: Vec3, temperature: number, reference: number): void {
    const { material, orientation } = oriented;
    this.#solid.moveTo(oriented, position, temperature, reference);
    for (let c = 0; c < 3; c++) this.freeStrain[c] = this.#solid.freeStrain[IN_PLANE[c]];
    const varies = hasTabulatedElasticity(material) || material.moduli && isCylindrical(orientation);
    if (oriented === this.#oriented && !varies) return;
    this.#oriented = oriented;
    this.compliance = inverseOf(this.#solid.moduli);
    const inPlane = Float64Array.from(IN_PLANE.flatMap((i) => IN_PLANE.map((j) => this.compliance[6 * i + j])));
    this.moduli.set([1, 0, 0, 0, 1, 0, 0, 0, 1]);
    solveDense(this.moduli, inPlane, 3, 3);
  }

  /** Fills the state at `states[at]` from the three strains, and from the shear stresses zx and yz. */
  fillState(states: Float64Array, at: number, strain: ArrayLike<number>, zx = 0, yz = 0): void {
    const stress = this.#stress.fill(0);
    for (let c = 0; c < 3; c++) {
      for (let d = 0; d < 3; d++) stress[IN_PLANE[c]] += this.moduli[3 * c + d] * (strain[d] - this.freeStrain[d]);
    }
    stress[4] = yz;
    stress[5] = zx;
    for (let c = 0; c < 6; c++) {
      let sum = this.#solid.freeStrain[c];
      for (let d = 0; d < 6; d++) sum += this.compliance[6 * c + d] * stress[d];
      states[at + STATE.stress + c] = stress[c];
      states[at + STATE.strain + c] = c < 3 ? sum : sum / 2;
    }
    states[at + STATE.plasticStrain] = 0;
  }
}
