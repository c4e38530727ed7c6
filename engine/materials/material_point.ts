// The stress at a point of any material, at small or finite strain. Tensors run xx, yy, zz, xy, yz, zx, with tensor shear,
// and moduli are for engineering shear.
//
// At finite strain F = Fₑ Fₚ. Each law is written as for small strain, between the logarithm of the elastic stretch and
// its stress, which is Kirchhoff's in an isotropic material (Simo, 1992; Eterovic and Bathe, 1990). The answer is the
// derivative of an energy of the increment, so the tangent is symmetric.
import type { Vec3 } from "../base/vec3.ts";
import { solveDense } from "../linalg/dense.ts";
import { diagonalise, logRatio } from "./hencky.ts";
import type { ElementHistory, PlasticFlow } from "./history.ts";
import type { Material, OrientedMaterial } from "./material.ts";
import { yieldStress } from "./plasticity.ts";
import { PointElasticity } from "./point_elasticity.ts";
import { COMPONENT, PrincipalFrame } from "./principal_frame.ts";
import { contract, RadialReturn } from "./radial_return.ts";
import { expRatio, fillRubberResponse } from "./rubber.ts";

/** The history of a plastic point. It starts with Fₚ⁻¹ − I, row-major; or at small strain with the plastic strain tensor. */
const POINT = { plasticStrain: 9, backStress: 10, relativeStress: 16, size: 22 } as const;

/** The components that a point in plane stress is free in. */
const OUT_OF_PLANE = [2, 4, 5];
const MAX_ITERATIONS = 60;

/**
 * What holds of a point's volume. In a `whole` point the law gives the pressure. An `isochoric` one leaves the pressure to
 * its element, and must be isotropic. A `thin` one carries no stress along z, and finds that strain itself.
 */
export type Confinement = "whole" | "isochoric" | "thin";

export interface PointRequest {
  readonly isFinite: boolean;
  readonly confinement: Confinement;
  readonly withModuli: boolean;
  /** Only a plastic material needs one. */
  readonly history?: ElementHistory;
}

/** How many numbers a point of a material remembers. */
export function pointHistorySize({ plastic }: Material): number {
  return plastic ? POINT.size : 0;
}

/** The Kirchhoff pressure, with tension positive, under a logarithmic change of volume; its slope; and its energy. */
export function fillVolumeResponse(
  out: Float64Array,
  bulkModulus: number,
  dilatation: number,
  isRubber: boolean,
): void {
  const growth = isRubber ? dilatation * expRatio(dilatation) : dilatation;
  out[0] = bulkModulus * growth * (isRubber ? 1 + growth : 1);
  out[1] = bulkModulus * (isRubber ? (1 + growth) * (1 + 2 * growth) : 1);
  out[2] = bulkModulus * growth * growth / 2;
}

/** One object serves point after point. */
export class MaterialPoint implements PlasticFlow {
  readonly stress = new Float64Array(6);
  readonly moduli = new Float64Array(36);
  /** The elastic energy per undeformed volume. */
  energy = 0;
  /** The equivalent plastic strain, with that of the increment. */
  plasticStrain = 0;
  work = 0;
  error = 0;
  flow = 0;
  /** The elastic change of volume, which is logarithmic at finite strain. */
  dilatation = 0;
  /** At finite strain, the logarithm of the volume ratio that the strain given has. */
  growth = 0;
  /** In a `thin` point, the whole strain along z, which is logarithmic at finite strain. */
  thinning = 0;

  readonly #elasticity = new PointElasticity();
  readonly #frame = new PrincipalFrame();
  readonly #return = new RadialReturn();
  readonly #unloading = new Float64Array(9);
  /** These are along the principal axes at finite strain. */
  readonly #elasticStrain = new Float64Array(6);
  readonly #localStress = new Float64Array(6);
  readonly #localModuli = new Float64Array(36);
  readonly #six = new Float64Array(6);
  readonly #matrices = [0, 1, 2].map(() => new Float64Array(9));
  #material!: Material;
  #isHeated = false;
  #earlierStrain = 0;

  /** `temperature` is NaN at a point that has none. */
  moveTo(oriented: OrientedMaterial, position: Vec3, temperature: number, reference: number): void {
    this.#elasticity.moveTo(oriented, position, temperature, reference);
    this.#material = oriented.material;
    this.#isHeated = !Number.isNaN(temperature);
  }

  get shearModulus(): number {
    return this.#elasticity.meanLame.mu;
  }

  get bulkModulus(): number {
    const { lambda, mu } = this.#elasticity.meanLame;
    return lambda + 2 * mu / 3;
  }

  /**
   * Finds the stress under a strain, which is Green's at finite strain. The stress is then Piola's and Kirchhoff's second;
   * or, given the row-major deformation gradient `F`, Kirchhoff's with the moduli of its Lie derivative. The point's history
   * lies at `at`. It returns false if no stress can be found.
   */
  respond(strain: Float64Array, request: PointRequest, at = 0, F?: Float64Array): boolean {
    const { isFinite, confinement, withModuli } = request;
    const history = this.#material.plastic && request.history;
    this.#findElasticStrain(strain, isFinite, history?.accepted, at);
    const elastic = this.#elasticStrain;
    const given = elastic[2];
    if (this.#material.moduli) this.#applyAnisotropy(isFinite, confinement === "thin");
    else if (confinement !== "thin") this.#applyIsotropy(isFinite, confinement === "whole");
    else if (!this.#applyThin(isFinite)) return false;
    this.thinning = elastic[2] - given + (isFinite ? strain[2] * logRatio(2 * strain[2]) : strain[2]);
    this.dilatation = elastic[0] + elastic[1] + elastic[2];
    this.work =
      this.error =
      this.flow =
      this.plasticStrain =
        0;
    if (isFinite) {
      this.#frame.fillResponse(
        this.stress,
        withModuli ? this.moduli : undefined,
        this.#localStress,
        this.#localModuli,
        this.#basis(F),
      );
    } else {
      this.stress.set(this.#localStress);
      this.moduli.set(this.#localModuli);
    }
    if (history) this.#remember(history, at, isFinite);
    return Number.isFinite(this.energy);
  }

  #findElasticStrain(strain: Float64Array, isFinite: boolean, accepted: Float64Array | undefined, at: number): void {
    const elastic = this.#elasticStrain;
    const { backStress } = this.#return;
    const free = this.#six;
    const frame = this.#frame;
    for (let c = 0; c < 6; c++) free[c] = this.#elasticity.freeStrain[c] / (c < 3 ? 1 : 2);
    for (let k = 0; k < 9; k++) this.#unloading[k] = accepted ? accepted[at + k] : 0;
    for (let c = 0; c < 6; c++) backStress[c] = accepted ? accepted[at + POINT.backStress + c] : 0;
    this.#earlierStrain = accepted ? accepted[at + POINT.plasticStrain] : 0;
    if (!isFinite) {
      for (let c = 0; c < 6; c++) elastic[c] = strain[c] - free[c] - this.#unloading[c];
      return;
    }
    frame.moveTo(strain, this.#unloading);
    this.growth = frame.strains[0] + frame.strains[1] + frame.strains[2];
    if (this.#isHeated) frame.fillLocal(elastic, free, 0);
    for (let c = 0; c < 6; c++) elastic[c] = (c < 3 ? frame.strains[c] : 0) - (this.#isHeated ? elastic[c] : 0);
    if (accepted && this.#material.plastic!.kinematic) frame.fillLocal(backStress, accepted, at + POINT.backStress);
  }

  #applyIsotropy(isFinite: boolean, withVolume: boolean): void {
    const { plastic, rubber } = this.#material;
    const { shearModulus: mu } = this;
    const strain = this.#elasticStrain;
    const stress = this.#localStress;
    const moduli = this.#localModuli;
    const dilatation = strain[0] + strain[1] + strain[2];
    if (rubber && isFinite) this.energy = fillRubberResponse(stress, moduli, rubber, strain);
    else {
      moduli.fill(0);
      for (let c = 0; c < 6; c++) {
        stress[c] = 2 * mu * (strain[c] - (c < 3 ? dilatation / 3 : 0));
        for (let d = 0; c < 3 && d < 3; d++) moduli[6 * c + d] = -2 * mu / 3;
        moduli[7 * c] += c < 3 ? 2 * mu : mu;
      }
      if (plastic) this.#return.apply(stress, moduli, plastic, this.#earlierStrain, mu);
      this.energy = contract(stress, stress) / (4 * mu);
    }
    if (!withVolume) return;
    const volume = this.#six;
    fillVolumeResponse(volume, this.bulkModulus, dilatation, isFinite && rubber !== undefined);
    for (let c = 0; c < 3; c++) {
      stress[c] += volume[0];
      for (let d = 0; d < 3; d++) moduli[6 * c + d] += volume[1];
    }
    this.energy += volume[2];
  }

  /** Newton's method finds the strain along z, within the bracket that its iterates give. */
  #applyThin(isFinite: boolean): boolean {
    const { lambda, mu } = this.#elasticity.meanLame;
    const strain = this.#elasticStrain;
    const stress = this.#localStress;
    const moduli = this.#localModuli;
    const size = Math.abs(strain[0]) + Math.abs(strain[1]) + Math.abs(strain[3]) +
      Math.abs(this.#return.backStress[2]) / mu;
    let low = -Infinity;
    let high = Infinity;
    strain[2] = -lambda / (lambda + 2 * mu) * (strain[0] + strain[1]);
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      this.#applyIsotropy(isFinite, true);
      const step = -stress[2] / moduli[14];
      if (Math.abs(step) <= 1e-11 * size) {
        strain[2] += step;
        this.#condense(2);
        return true;
      }
      if (stress[2] < 0) low = strain[2];
      else high = strain[2];
      strain[2] += step;
      if (!(strain[2] > low && strain[2] < high)) strain[2] = (low + high) / 2;
    }
    return false;
  }

  /** Lets one component of the strain go to where its stress is zero. */
  #condense(c: number): void {
    const stress = this.#localStress;
    const moduli = this.#localModuli;
    for (let r = 0; r < 6; r++) {
      if (r === c) continue;
      const share = moduli[6 * r + c] / moduli[7 * c];
      stress[r] -= share * stress[c];
      for (let d = 0; d < 6; d++) moduli[6 * r + d] -= share * moduli[6 * c + d];
    }
    stress[c] = 0;
    moduli.fill(0, 6 * c, 6 * c + 6);
  }

  #applyAnisotropy(isFinite: boolean, isThin: boolean): void {
    const strain = this.#elasticStrain;
    const stress = this.#localStress;
    const moduli = this.#localModuli;
    if (isFinite) this.#frame.fillLocalModuli(moduli, this.#elasticity.moduli);
    else moduli.set(this.#elasticity.moduli);
    for (let c = 0; c < 6; c++) {
      stress[c] = 0;
      for (let d = 0; d < 6; d++) stress[c] += moduli[6 * c + d] * strain[d] * (d < 3 ? 1 : 2);
    }
    if (isThin) {
      const release = Float64Array.from(OUT_OF_PLANE, (c) => stress[c]);
      solveDense(
        release,
        Float64Array.from(OUT_OF_PLANE.flatMap((c) => OUT_OF_PLANE.map((d) => moduli[6 * c + d]))),
        3,
        1,
      );
      strain[2] -= release[0];
      for (const c of OUT_OF_PLANE) this.#condense(c);
    }
    this.energy = contract(stress, strain) / 2;
  }

  /** The principal axes, taken back to the undeformed body by Fₚ⁻¹, and on to the deformed one by `F`. */
  #basis(F?: Float64Array): Float64Array {
    const [undeformed, deformed] = this.#matrices;
    const { axes } = this.#frame;
    multiplyRows(undeformed, axes, this.#unloading);
    for (let k = 0; k < 9; k++) undeformed[k] += axes[k];
    if (!F) return undeformed;
    multiplyRows(deformed, undeformed, F);
    return deformed;
  }

  #remember({ accepted, trial }: ElementHistory, at: number, isFinite: boolean): void {
    const { increment, size, direction: local } = this.#return;
    const law = this.#material.plastic!;
    const { kinematic = 0 } = law;
    const direction = this.#six;
    if (isFinite) this.#frame.fillGlobal(direction, 0, local);
    else direction.set(local);
    for (let k = 0; k < 9; k++) {
      trial[at + k] = this.#unloading[k] + (!isFinite && k < 6 ? 1.5 * increment * direction[k] : 0);
    }
    let along = 0;
    let before = 0;
    let back = 0;
    for (let c = 0; c < 6; c++) {
      const relative = accepted[at + POINT.relativeStress + c];
      const centre = accepted[at + POINT.backStress + c];
      const weight = c < 3 ? 1.5 : 3;
      along += weight * relative * direction[c];
      before += weight * relative * relative;
      back += weight * centre * direction[c];
      trial[at + POINT.backStress + c] = centre + kinematic * increment * direction[c];
      trial[at + POINT.relativeStress + c] = size * direction[c];
    }
    this.plasticStrain = trial[at + POINT.plasticStrain] = this.#earlierStrain + increment;
    if (increment === 0) return;
    const reach = 3 * this.shearModulus * increment / size;
    const middle = yieldStress(law, this.#earlierStrain + increment / 2);
    this.flow = increment;
    this.work = increment *
      ((yieldStress(law, this.#earlierStrain) + 4 * middle + size) / 6 + back + kinematic * increment / 2);
    // The method takes the last direction of flow for the whole increment, which errs by about half the angle turned.
    this.error = Math.sqrt(Math.max(0, before - along * along)) / size * reach / (1 + reach) / 2;
    if (isFinite) this.#unload(trial, at);
  }

  /** Fₚ⁻¹ is multiplied by Uₑ⁻¹ of the trial and by Uₑ of the answer, which keeps the elastic rotation. */
  #unload(trial: Float64Array, at: number): void {
    const [change, turn, work] = this.#matrices;
    const { axes, strains } = this.#frame;
    const { increment, direction } = this.#return;
    for (let k = 0; k < 9; k++) {
      work[k] = (k % 4 === 0 ? strains[k / 4] : 0) - 1.5 * increment * direction[COMPONENT[k]];
    }
    diagonalise(work, turn);
    change.fill(0);
    for (let i = 0; i < 3; i++) {
      for (let m = 0; m < 3; m++) {
        const gain = work[4 * m] - strains[i];
        const part = turn[3 * m + i] * gain * expRatio(gain);
        for (let j = 0; j < 3; j++) change[3 * i + j] += part * turn[3 * m + j];
      }
    }
    // Now Nᵀ change N, and then (I + a) times that.
    for (let k = 0; k < 9; k++) {
      work[k] = change[k - k % 3] * axes[k % 3] + change[k - k % 3 + 1] * axes[3 + k % 3] +
        change[k - k % 3 + 2] * axes[6 + k % 3];
    }
    for (let k = 0; k < 9; k++) {
      change[k] = axes[k / 3 | 0] * work[k % 3] + axes[3 + (k / 3 | 0)] * work[3 + k % 3] +
        axes[6 + (k / 3 | 0)] * work[6 + k % 3];
    }
    const a = this.#unloading;
    for (let k = 0; k < 9; k++) {
      trial[at + k] += change[k] + a[k - k % 3] * change[k % 3] + a[k - k % 3 + 1] * change[3 + k % 3] +
        a[k - k % 3 + 2] * change[6 + k % 3];
    }
  }
}

/** Each row of `out` is the matrix A times that row of `rows`. */
function multiplyRows(out: Float64Array, rows: Float64Array, A: Float64Array): void {
  for (let r = 0; r < 9; r += 3) {
    for (let i = 0; i < 3; i++) {
      out[r + i] = A[3 * i] * rows[r] + A[3 * i + 1] * rows[r + 1] + A[3 * i + 2] * rows[r + 2];
    }
  }
}
