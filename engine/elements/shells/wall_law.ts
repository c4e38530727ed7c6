// The forces and moments of a wall of any material, summed through its thickness. At finite strain Green's strain at the
// height z is E + z K + ½ z² K², where K is the curvature times the ratio by which the wall has thinned.
import { weaklyMemoized } from "../../base/memo.ts";
import type { Vec3 } from "../../base/vec3.ts";
import { addFlow } from "../../materials/history.ts";
import type { OrientedMaterial } from "../../materials/material.ts";
import { MaterialPoint, type PointRequest } from "../../materials/material_point.ts";
import { fillStrainTurning, type WallHeating } from "./laminate.ts";
import { type Layup, orientedLayer } from "./layup.ts";
import type { WallLevel } from "./levels.ts";
import { Thinning } from "./thinning.ts";

const ANYWHERE: Vec3 = [0, 0, 0];
/** The places of 11, 22 and 12 among six components. */
const IN_PLANE = [0, 1, 3];

/** What the law needs to know of an integration point. */
export interface WallPlace {
  area: number;
  /** The thickness there over that of the layup. */
  scale: number;
  heating: WallHeating;
  /** The components of the wall's axis 1 along the point's own axes, or 1 and 0 if that axis does not matter. */
  cosine: number;
  sine: number;
}

/** Strains and stresses are 11, 22 and 12 in the axes of the point, with engineering shear. */
export class WallLaw {
  /** N and M, the 6 × 6 moduli and the elastic energy, each times the area of the point. */
  readonly forces = new Float64Array(6);
  readonly moduli = new Float64Array(36);
  energy = 0;
  /** The strain and the stress at the last level. They are Green's and Piola's and Kirchhoff's at finite strain. */
  readonly strain = new Float64Array(3);
  readonly stress = new Float64Array(3);
  /** The present thickness over the first. */
  thicknessRatio = 1;
  readonly #oriented: OrientedMaterial[];
  readonly #points: MaterialPoint[];
  readonly #thinning: Thinning;
  readonly #strains = new Float64Array(6);
  readonly #curvature = new Float64Array(3);
  readonly #turning = new Float64Array(9);
  readonly #tensor = new Float64Array(6);
  /** The derivatives of a level's strain in the wall's axes by the six strains, and the level's moduli times those. */
  readonly #slopes = new Float64Array(18);
  readonly #stiffened = new Float64Array(18);
  #place!: WallPlace;
  #request!: PointRequest;
  #at = 0;

  constructor(private readonly layup: Layup) {
    this.#oriented = layup.layers.map(orientedLayer);
    this.#points = layup.layers.map(() => new MaterialPoint());
    this.#thinning = new Thinning(layup);
  }

  /** Takes on the stretch and the curvature at a place, whose history starts at `at`. */
  moveTo(strains: Float64Array, place: WallPlace, request: PointRequest, at: number): void {
    const { offset, thickness } = this.layup;
    for (let c = 0; c < 6; c++) this.#strains[c] = strains[c];
    this.#place = place;
    this.#request = request;
    this.#at = at;
    if (request.isFinite) this.#thinning.moveTo(strains, -offset * thickness * place.scale, place.heating);
    this.thicknessRatio = request.isFinite ? this.#thinning.ratio : 1;
    for (let c = 0; c < 3; c++) this.#curvature[c] = this.thicknessRatio * strains[3 + c];
    fillStrainTurning(this.#turning, place.cosine, place.sine);
  }

  /** Finds the forces, the moduli and the energy, and adds the plastic flow to the history. It returns false if it cannot. */
  integrate(levels: readonly WallLevel[]): boolean {
    const { history } = this.#request;
    const { area, scale } = this.#place;
    this.forces.fill(0);
    this.moduli.fill(0);
    this.energy = 0;
    for (const level of levels) {
      const point = this.respondAt(level);
      if (!point) return false;
      const volume = area * scale * level.weight;
      this.energy += volume * point.energy;
      if (history) addFlow(history, point, volume);
      this.#addLevel(point, scale * level.height, volume);
    }
    if (this.#request.isFinite) this.#thinning.pullBack(this.forces, this.moduli, this.#strains);
    return true;
  }

  /** Finds `strain` and `stress` at a level. It gives the material there, or undefined if that has no answer. */
  respondAt({ layer, height, at }: Omit<WallLevel, "weight">): MaterialPoint | undefined {
    const { strain, stress } = this;
    const { scale, heating: { temperature, gradient, reference } } = this.#place;
    const point = this.#points[layer];
    const K = this.#curvature;
    const R = this.#turning;
    const z = scale * height;
    const square = this.#request.isFinite ? z * z : 0;
    strain[0] = this.#strains[0] + z * K[0] + square * (K[0] * K[0] + K[2] * K[2] / 4) / 2;
    strain[1] = this.#strains[1] + z * K[1] + square * (K[1] * K[1] + K[2] * K[2] / 4) / 2;
    strain[2] = this.#strains[2] + z * K[2] + square * K[2] * (K[0] + K[1]) / 2;
    for (let c = 0; c < 3; c++) {
      this.#tensor[IN_PLANE[c]] = (R[3 * c] * strain[0] + R[3 * c + 1] * strain[1] + R[3 * c + 2] * strain[2]) /
        (c < 2 ? 1 : 2);
    }
    point.moveTo(this.#oriented[layer], ANYWHERE, temperature + gradient * z, reference);
    if (!point.respond(this.#tensor, this.#request, this.#at + at)) return undefined;
    for (let c = 0; c < 3; c++) {
      stress[c] = R[c] * point.stress[0] + R[3 + c] * point.stress[1] + R[6 + c] * point.stress[3];
    }
    return point;
  }

  #addLevel(point: MaterialPoint, z: number, volume: number): void {
    const { forces, moduli, stress } = this;
    const J = this.#slopes;
    const CJ = this.#stiffened;
    const K = this.#curvature;
    const R = this.#turning;
    const square = this.#request.isFinite ? z * z : 0;
    for (let c = 0; c < 3; c++) {
      const first = J[6 * c] = R[3 * c];
      const second = J[6 * c + 1] = R[3 * c + 1];
      const shear = J[6 * c + 2] = R[3 * c + 2];
      J[6 * c + 3] = z * first + square * (first * K[0] + shear * K[2] / 2);
      J[6 * c + 4] = z * second + square * (second * K[1] + shear * K[2] / 2);
      J[6 * c + 5] = z * shear + square * ((first + second) * K[2] / 4 + shear * (K[0] + K[1]) / 2);
      for (let k = 0; k < 6; k++) forces[k] += volume * J[6 * c + k] * point.stress[IN_PLANE[c]];
    }
    if (!this.#request.withModuli) return;
    for (let c = 0; c < 3; c++) {
      const row = 6 * IN_PLANE[c];
      for (let k = 0; k < 6; k++) {
        CJ[6 * c + k] = volume *
          (point.moduli[row] * J[k] + point.moduli[row + 1] * J[6 + k] + point.moduli[row + 3] * J[12 + k]);
      }
    }
    for (let c = 0; c < 6; c++) {
      for (let d = 0; d < 6; d++) moduli[6 * c + d] += J[c] * CJ[d] + J[6 + c] * CJ[6 + d] + J[12 + c] * CJ[12 + d];
    }
    // The second derivative of ½ z² K².
    const weight = volume * square;
    for (let c = 3; c < 5; c++) {
      moduli[7 * c] += weight * stress[c - 3];
      moduli[6 * c + 5] += weight * stress[2] / 2;
      moduli[30 + c] += weight * stress[2] / 2;
      moduli[35] += weight * stress[c - 3] / 4;
    }
  }
}

/** This thread's one law of a layup. */
export const wallLawOf: (layup: Layup) => WallLaw = weaklyMemoized((layup: Layup) => new WallLaw(layup));
