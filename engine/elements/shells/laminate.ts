// Classical lamination theory, in a wall's own axes. Transverse shear follows from the equilibrium of the layers, after
// Rolfes and Rohwer (Int. J. Numer. Meth. Eng. 40, 1997). For one layer that is the parabola, and the factor 5/6.
import { weaklyMemoized } from "../../base/memo.ts";
import type { Vec3 } from "../../base/vec3.ts";
import { product, solveDense, transposed } from "../../linalg/dense.ts";
import { inverseOf } from "../../materials/anisotropy.ts";
import { hasTabulatedElasticity, type OrientedMaterial } from "../../materials/material.ts";
import { PlaneStress } from "../../materials/plane_stress.ts";
import { isDirectional } from "../../materials/property.ts";
import { lineRule } from "../quadrature.ts";
import { heightsOf, type Layup, levelsOf, orientedLayer } from "./layup.ts";

const ANYWHERE: Vec3 = [0, 0, 0];

/** A wall's temperature is `temperature` + `gradient` × height. It is NaN in a wall that has none. */
export interface WallHeating {
  readonly temperature: number;
  readonly gradient: number;
  readonly reference: number;
}

export const UNHEATED: WallHeating = { temperature: NaN, gradient: 0, reference: NaN };

/**
 * The law of a layup. Its six strains are the stretches 11, 22 and 12 and the curvatures in that order, with engineering
 * shear, and their forces are N and M. The strain at a height z is the stretch plus z times the curvature.
 */
export class Laminate {
  /** The row-major 6 × 6 matrix [A B; B D]. */
  readonly moduli = new Float64Array(36);
  /** The row-major 2 × 2 matrix that gives the shear forces from the shear strains 13 and 23. */
  readonly shearModuli = new Float64Array(4);
  /** Minus the N and M that hold the wall against its free strain, and the energy per area that it then has. */
  readonly freeForces = new Float64Array(6);
  freeEnergy = 0;
  /** The mean of the two bending stiffnesses about the neutral surface, and the stiffness in shear in the plane. */
  bendingStiffness = 0;
  shearStiffness = 0;
  /** Whether it matters how the wall's axes lie. */
  readonly isDirectional: boolean;
  readonly #oriented: OrientedMaterial[];
  readonly #laws: PlaneStress[];
  readonly #isTabulated: boolean;
  #heating?: WallHeating;
  /** The stretch at height 0 and the curvature under unit moments, as 3 × 3 matrices. */
  #underMoments: Float64Array[] = [];
  /** Per layer, the shear stresses per unit of the shear forces at its bottom, its middle and its top. */
  #shearShapes: Float64Array[][] = [];

  constructor(readonly layup: Layup) {
    const materials = layup.layers.map(({ material }) => material);
    this.#oriented = layup.layers.map(orientedLayer);
    this.#laws = layup.layers.map(() => new PlaneStress());
    this.#isTabulated = materials.some(hasTabulatedElasticity);
    this.isDirectional = materials.some(({ moduli, expansion }) => moduli !== undefined || isDirectional(expansion));
  }

  setHeating(heating: WallHeating): void {
    if (heating === this.#heating) return;
    const needsModuli = !this.#heating || this.#isTabulated;
    this.#heating = heating;
    this.freeForces.fill(0);
    this.freeEnergy = 0;
    if (needsModuli) this.moduli.fill(0);
    for (const { height, share, layer } of levelsOf(this.layup)) {
      this.#addLevel(this.#lawAt(layer, height), height, share * this.layup.thickness, needsModuli);
    }
    if (needsModuli) this.#findShear();
  }

  /** For a wall that is `scale` times as thick as the layup, and has the same temperatures on its faces. */
  setScaledHeating(heating: WallHeating, scale: number): void {
    this.setHeating(heating === UNHEATED ? heating : { ...heating, gradient: scale * heating.gradient });
  }

  /** Fills the state in a layer, a `share` of the way up it. `strains` holds the six, and then the two shears. */
  fillState(state: Float64Array, layer: number, share: number, strains: ArrayLike<number>): void {
    const z = heightsOf(this.layup)[layer] + this.layup.layers[layer].thickness * share;
    const H = this.shearModuli;
    const [bottom, middle, top] = this.#shearShapes[layer];
    // The shear stress is a parabola in each layer.
    const shapeAt = (k: number): number =>
      (1 - 2 * share) * ((1 - share) * bottom[k] - share * top[k]) + 4 * share * (1 - share) * middle[k];
    const first = H[0] * strains[6] + H[1] * strains[7];
    const second = H[2] * strains[6] + H[3] * strains[7];
    const strain = [0, 1, 2].map((c) => strains[c] + z * strains[c + 3]);
    this.#lawAt(layer, z).fillState(
      state,
      0,
      strain,
      shapeAt(0) * first + shapeAt(1) * second,
      shapeAt(2) * first + shapeAt(3) * second,
    );
  }

  #lawAt(layer: number, height: number): PlaneStress {
    const { temperature, gradient, reference } = this.#heating!;
    this.#laws[layer].moveTo(this.#oriented[layer], ANYWHERE, temperature + gradient * height, reference);
    return this.#laws[layer];
  }

  #addLevel({ moduli, freeStrain }: PlaneStress, z: number, weight: number, withModuli: boolean): void {
    for (let i = 0; i < 3; i++) {
      for (let j = 0; j < 3; j++) {
        const part = weight * moduli[3 * i + j];
        this.freeForces[i] += part * freeStrain[j];
        this.freeForces[i + 3] += part * freeStrain[j] * z;
        this.freeEnergy += part * freeStrain[i] * freeStrain[j] / 2;
        if (!withModuli) continue;
        this.moduli[6 * i + j] += part;
        this.moduli[6 * (i + 3) + j] = this.moduli[6 * i + j + 3] += part * z;
        this.moduli[6 * (i + 3) + j + 3] += part * z * z;
      }
    }
  }

  /** The shear moduli are those that store the energy of the shear stresses of cylindrical bending. */
  #findShear(): void {
    const compliance = inverseOf(this.moduli);
    const block = (first: number): Float64Array =>
      new Float64Array(9).map((_, at) => compliance[6 * (first + (at / 3 | 0)) + 3 + at % 3]);
    this.#underMoments = [block(0), block(3)];
    this.bendingStiffness = 2 / (compliance[21] + compliance[28] + compliance[22] + compliance[35] / 2);
    this.shearStiffness = 2 / (compliance[0] + compliance[7] - 2 * compliance[1] + compliance[14]);
    const flexibility = new Float64Array(4);
    let below: Float64Array = new Float64Array(4);
    this.#shearShapes = this.layup.layers.map(({ thickness }, layer) => {
      const bottom = heightsOf(this.layup)[layer];
      const law = this.#lawAt(layer, bottom + thickness / 2);
      const atBottom = below;
      const shapeAt = (share: number): Float64Array =>
        this.#shearGained(law, bottom, bottom + share * thickness).map((gain, k) => atBottom[k] + gain);
      const S = [35, 34, 29, 28].map((at) => law.compliance[at]);
      for (const { point: [r], weight } of lineRule(5)) {
        const shape = shapeAt((1 + r) / 2);
        product(transposed(shape, 2), product(S, shape, 2), 2)
          .forEach((part, k) => flexibility[k] += weight * thickness / 2 * part);
      }
      below = shapeAt(1);
      return [atBottom, shapeAt(0.5), below];
    });
    this.shearModuli.set([1, 0, 0, 1]);
    solveDense(this.shearModuli, flexibility, 2, 2);
  }

  /** How much the shear stresses 13 and 23 gain between two heights in a layer, per unit of the two shear forces. */
  #shearGained({ moduli }: PlaneStress, from: number, to: number): Float64Array {
    const [stretch, curvature] = this.#underMoments;
    const F = product(moduli, stretch.map((part, k) => (from - to) * (part + curvature[k] * (from + to) / 2)), 3);
    return Float64Array.of(F[0], F[7], F[6], F[4]);
  }
}

/** This thread's one law of a layup. It holds the temperature that it was last set to. */
export const laminateOf: (layup: Layup) => Laminate = weaklyMemoized((layup: Layup) => new Laminate(layup));

/** Fills the 3 × 3 matrix that takes strains 11, 22 and 12 into axes whose first has the components c and s. */
export function fillStrainTurning(R: Float64Array, c: number, s: number): void {
  R.set([c * c, s * s, c * s, s * s, c * c, -c * s, -2 * c * s, 2 * c * s, c * c - s * s]);
}
