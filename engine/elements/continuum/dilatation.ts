// The energy of an element's change of volume, as a function of that at each of its points.
//
// Plastic flow and rubber keep their volume, and an element locks if it must do so at too many points. So only a smooth
// part of the volume ratio, its mean or its linear fit, meets the whole bulk modulus. The rest, the ripple, may meet less.
import { solveDense } from "../../linalg/dense.ts";
import { logRatio } from "../../materials/hencky.ts";
import type { ElementHistory } from "../../materials/history.ts";
import type { Material } from "../../materials/material.ts";
import { fillVolumeResponse, type MaterialPoint } from "../../materials/material_point.ts";
import { yieldStress } from "../../materials/plasticity.ts";
import { expRatio } from "../../materials/rubber.ts";

/** In rubber the ripple has this many times the shear modulus, as if Poisson's ratio were 0.475. */
export const RUBBER_RIPPLE = 20;
/** In a metal the ripple is elastic up to a pressure of this share of the yield stress, and then slips. Bending needs a third. */
const SLIP_SHARE = 0.5;

/** How an element smooths its change of volume. */
export interface Smoothing {
  /** Per point, the values of the functions that are fitted. */
  readonly basis: readonly (readonly number[])[];
  /** Whether the ripple is resisted. Then an elastic metal is as it would be without any smoothing. */
  readonly resistsRipple: boolean;
}

export class Dilatation {
  /** The elastic change of volume at each point, which the owner fills. At finite strain it is logarithmic. */
  readonly changes: Float64Array;
  /** The smooth part of each. */
  readonly smooth: Float64Array;
  /** The derivative of the energy by each change, and its second derivatives, row-major. */
  readonly slopes: Float64Array;
  readonly curvatures: Float64Array;
  energy = 0;
  /** The work of the ripple's slip in the increment. */
  slipWork = 0;
  /** The work that the ripple has taken by giving way more than the material would. */
  give = 0;
  /** The fit, as a matrix on the values at the points. It is unused without smoothing. */
  readonly #fit: Float64Array;
  readonly #growths: Float64Array;
  readonly #row: Float64Array;
  readonly #response = new Float64Array(3);
  #smoothing?: Smoothing;
  #weights!: Float64Array;
  #material!: Material;

  constructor(private readonly points: readonly MaterialPoint[]) {
    const n = points.length;
    [this.changes, this.smooth, this.slopes, this.#growths, this.#row] = [0, 1, 2, 3, 4].map(() => new Float64Array(n));
    this.curvatures = new Float64Array(n * n);
    this.#fit = new Float64Array(n * n);
  }

  /** Whether the points depend on one another. */
  get isSmoothed(): boolean {
    return this.#smoothing !== undefined;
  }

  moveTo(material: Material, weights: Float64Array, smoothing?: Smoothing): void {
    this.#material = material;
    this.#weights = weights;
    this.#smoothing = smoothing?.resistsRipple && !material.plastic && !material.rubber ? undefined : smoothing;
    if (this.#smoothing) this.#findFit(this.#smoothing.basis);
  }

  /** A plastic element keeps the slip of each point at `at`. It returns false if the fit of the volume is not positive. */
  respond(isFinite: boolean, withCurvatures: boolean, history?: ElementHistory, at = 0): boolean {
    const { changes, slopes, curvatures, points: { length: n } } = this;
    const response = this.#response;
    this.energy = this.slipWork = this.give = 0;
    slopes.fill(0);
    if (withCurvatures) curvatures.fill(0);
    for (let q = 0; q < n; q++) {
      this.#growths[q] = isFinite && this.#smoothing ? changes[q] * expRatio(changes[q]) : changes[q];
    }
    for (let q = 0; q < n; q++) {
      const weight = this.#weights[q];
      const smooth = this.smooth[q] = this.#smoothAt(q, isFinite);
      if (Number.isNaN(smooth)) return false;
      fillVolumeResponse(response, this.points[q].bulkModulus, smooth, isFinite && this.#material.rubber !== undefined);
      this.energy += weight * response[2];
      if (this.#smoothing) this.#addSmoothed(q, isFinite, withCurvatures, history, at);
      else {
        slopes[q] = weight * response[0];
        curvatures[q * n + q] = weight * response[1];
      }
    }
    return true;
  }

  /** Gives the smooth part at a point, and leaves its derivatives by the changes in `#row`. */
  #smoothAt(q: number, isFinite: boolean): number {
    if (!this.#smoothing) return this.changes[q];
    const n = this.points.length;
    const growths = this.#growths;
    let growth = 0;
    for (let r = 0; r < n; r++) growth += this.#fit[q * n + r] * growths[r];
    for (let r = 0; r < n; r++) this.#row[r] = this.#fit[q * n + r] * (isFinite ? (1 + growths[r]) / (1 + growth) : 1);
    return !isFinite ? growth : growth > -1 ? growth * logRatio(growth) : NaN;
  }

  #addSmoothed(
    q: number,
    isFinite: boolean,
    withCurvatures: boolean,
    history: ElementHistory | undefined,
    at: number,
  ): void {
    const { slopes, curvatures, points: { length: n } } = this;
    const row = this.#row;
    const weight = this.#weights[q];
    const pressure = this.#response[0];
    const bulkModulus = this.#response[1];
    this.#findRipple(q, history, at);
    const ripple = this.#response[0];
    const stiffness = weight * this.#response[1];
    const onSmooth = weight * (pressure - ripple);
    const bent = isFinite ? onSmooth : 0;
    slopes[q] += weight * ripple;
    for (let r = 0; r < n; r++) slopes[r] += onSmooth * row[r];
    if (!withCurvatures) return;
    curvatures[q * n + q] += stiffness;
    for (let r = 0; r < n; r++) {
      curvatures[r * n + r] += bent * row[r];
      curvatures[r * n + q] -= stiffness * row[r];
      curvatures[q * n + r] -= stiffness * row[r];
      for (let s = 0; s < n; s++) curvatures[r * n + s] += (weight * bulkModulus + stiffness - bent) * row[r] * row[s];
    }
  }

  /** Leaves the ripple's pressure and its slope in `#response`. */
  #findRipple(q: number, history: ElementHistory | undefined, at: number): void {
    const { plastic } = this.#material;
    const { bulkModulus, shearModulus } = this.points[q];
    const stiffness = !this.#smoothing!.resistsRipple
      ? 0
      : plastic
      ? bulkModulus
      : Math.min(bulkModulus, RUBBER_RIPPLE * shearModulus);
    const slip = history?.accepted[at + q] ?? 0;
    const trial = stiffness * (this.changes[q] - this.smooth[q] - slip);
    const limit = plastic ? SLIP_SHARE * yieldStress(plastic, 0) : Infinity;
    const slips = Math.abs(trial) > (1 + 1e-9) * limit;
    const pressure = this.#response[0] = slips ? Math.sign(trial) * limit : trial;
    this.#response[1] = slips ? 0 : stiffness;
    if (stiffness === 0) return;
    this.energy += this.#weights[q] * pressure * pressure / (2 * stiffness);
    this.slipWork += this.#weights[q] * pressure * (trial - pressure) / stiffness;
    const slipped = slip + (trial - pressure) / stiffness;
    this.give += this.#weights[q] *
      (plastic ? limit * Math.abs(slipped) : pressure * pressure * (1 / stiffness - 1 / bulkModulus) / 2);
    if (history) history.trial[at + q] = slipped;
  }

  #findFit(basis: Smoothing["basis"]): void {
    const n = basis.length;
    const m = basis[0].length;
    const gram = new Float64Array(m * m);
    const amplitudes = new Float64Array(m * n);
    for (let r = 0; r < n; r++) {
      for (let k = 0; k < m; k++) {
        amplitudes[k * n + r] = this.#weights[r] * basis[r][k];
        for (let l = 0; l < m; l++) gram[k * m + l] += amplitudes[k * n + r] * basis[r][l];
      }
    }
    solveDense(amplitudes, gram, m, n);
    this.#fit.fill(0);
    for (let q = 0; q < n; q++) {
      for (let k = 0; k < m; k++) {
        for (let r = 0; r < n; r++) this.#fit[q * n + r] += basis[q][k] * amplitudes[k * n + r];
      }
    }
  }
}
