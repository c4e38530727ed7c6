// The forces of a solid or a plane element of any material, from the gradients of its functions at its points. The
// integrals run over the undeformed volume.
import { exp, log } from "../../base/math.ts";
import { logRatio, Stretch } from "../../materials/hencky.ts";
import { addFlow, HISTORY, startHistory } from "../../materials/history.ts";
import { type Material, STATE } from "../../materials/material.ts";
import { type Confinement, MaterialPoint, pointHistorySize } from "../../materials/material_point.ts";
import { COMPONENT } from "../../materials/principal_frame.ts";
import { invert3 } from "../cell_values.ts";
import type { Samples } from "../elasticity.ts";
import type { ElementState } from "../formulation.ts";
import { Dilatation, type Smoothing } from "./dilatation.ts";
import { fillGradient } from "./gradient.ts";
import { TangentRows } from "./tangent_rows.ts";

export class Continuum {
  /** The owner moves each to its place before `moveTo`. */
  readonly points: MaterialPoint[];
  /** Three for each function. */
  readonly size: number;
  readonly #dilatation: Dilatation;
  readonly #rows: TangentRows;
  /** Per point, its displacement gradient H, row-major. */
  readonly #gradients: Float64Array[];
  readonly #F = new Float64Array(9);
  readonly #work = new Float64Array(9);
  readonly #changeGradient = new Float64Array(9);
  readonly #spatialGradient = new Float64Array(9);
  /** Per point, the strain in the present body, with engineering shear, and the change of volume that `#foresee` has taken off. */
  readonly #unforeseenStrains: Float64Array;
  readonly #unforeseenVolumes: Float64Array;
  readonly #strain = new Float64Array(6);
  readonly #stretch = new Stretch();
  #samples!: Samples;
  #confinement!: Confinement;
  #smoothing?: Smoothing;
  #stride = 0;

  constructor(pointCount: number, functionCount: number) {
    this.points = Array.from({ length: pointCount }, () => new MaterialPoint());
    this.size = 3 * functionCount;
    this.#unforeseenStrains = new Float64Array(6 * pointCount);
    this.#unforeseenVolumes = new Float64Array(pointCount);
    this.#dilatation = new Dilatation(this.points);
    this.#rows = new TangentRows(pointCount, functionCount);
    this.#gradients = this.points.map(() => new Float64Array(9));
  }

  /** How many numbers it remembers, from the start of the element's history: its points', and then their slips. */
  historySize(material: Material): number {
    return material.plastic ? HISTORY.own + this.points.length * (pointHistorySize(material) + 1) : 0;
  }

  /** A thin element carries no stress along z. */
  moveTo(samples: Samples, material: Material, isThin: boolean, smoothing?: Smoothing): void {
    this.#samples = samples;
    this.#confinement = isThin ? "thin" : material.moduli ? "whole" : "isochoric";
    this.#smoothing = this.#confinement === "isochoric" ? smoothing : undefined;
    this.#stride = pointHistorySize(material);
    this.#dilatation.moveTo(material, samples.weights, this.#smoothing);
  }

  /** Fills the force, and the tangent if that is given. It returns false if the state is impossible. */
  respond(force: Float64Array, tangent: Float64Array | undefined, state: ElementState): boolean {
    const { isFinite, history } = state;
    const change = isFinite ? state.change : undefined;
    const withModuli = tangent !== undefined || change !== undefined;
    const dilatation = this.#confinement === "isochoric" ? this.#dilatation : undefined;
    if (history) startHistory(history);
    for (let q = 0; q < this.points.length; q++) if (!this.#respondAt(q, state, withModuli, change)) return false;
    if (dilatation?.respond(isFinite, withModuli, history, HISTORY.own + this.points.length * this.#stride) === false) {
      return false;
    }
    if (history && dilatation) history.trial[HISTORY.work] += dilatation.slipWork;
    if (tangent) this.#fillTangent(tangent, isFinite, dilatation);
    if (change) this.#addUnforeseen(dilatation);
    this.#fillForce(force, dilatation);
    return true;
  }

  /** The elastic energy of the last response. */
  get energy(): number {
    const ofVolume = this.#confinement === "isochoric" ? this.#dilatation.energy : 0;
    return this.points.reduce((sum, { energy }, q) => sum + this.#samples.weights[q] * energy, ofVolume);
  }

  /** As in `Dilatation`. */
  get give(): number {
    return this.#smoothing ? this.#dilatation.give : 0;
  }

  /** Fills the true stress and the logarithmic strain of the last response, or the small ones. */
  fillStates(states: Float64Array, isFinite: boolean): void {
    const { changes, smooth } = this.#dilatation;
    this.points.forEach((point, q) => {
      const at = q * STATE.size;
      const strain = at + STATE.strain;
      const H = this.#gradients[q];
      if (isFinite) {
        this.#stretch.moveTo(H);
        this.#stretch.fillStrain(states, strain);
      } else states.set(this.#strainOf(H, false), strain);
      if (this.#confinement === "thin") states[strain + 2] = point.thinning;
      const volumeRatio = isFinite ? exp(states[strain] + states[strain + 1] + states[strain + 2]) : 1;
      for (let c = 0; c < 6; c++) states[at + STATE.stress + c] = point.stress[c] / volumeRatio;
      for (let c = 0; c < 3 && this.#smoothing?.resistsRipple === false; c++) {
        states[strain + c] += (smooth[q] - changes[q]) / 3;
      }
      states[at + STATE.plasticStrain] = point.plasticStrain;
    });
  }

  #respondAt(
    q: number,
    { values, isFinite, history }: ElementState,
    withModuli: boolean,
    change?: Float64Array,
  ): boolean {
    const dN = this.#samples.gradients[q];
    const H = fillGradient(this.#gradients[q], dN, values);
    const point = this.points[q];
    const F = this.#F;
    const inverse = this.#work;
    for (let k = 0; k < 9; k++) inverse[k] = F[k] = (isFinite ? H[k] : 0) + (k % 4 === 0 ? 1 : 0);
    const volumeRatio = invert3(inverse);
    if (!(volumeRatio > 0)) return false;
    const g = this.#rows.gradients;
    for (let a = 0, at = 3 * q; a < dN.length; a += 3, at += 3 * this.points.length) {
      for (let i = 0; i < 3; i++) {
        g[at + i] = dN[a] * inverse[i] + dN[a + 1] * inverse[3 + i] + dN[a + 2] * inverse[6 + i];
      }
    }
    const request = { isFinite, confinement: this.#confinement, withModuli, history };
    const strain = this.#strainOf(H, isFinite);
    if (change) this.#foresee(q, change, history && strain);
    if (!point.respond(strain, request, HISTORY.own + q * this.#stride, F)) return false;
    if (history) addFlow(history, point, this.#samples.weights[q]);
    this.#dilatation.changes[q] = point.dilatation;
    if (change) {
      this.#dilatation.changes[q] += (history ? log(volumeRatio) - point.growth : 0) - this.#unforeseenVolumes[q];
    }
    return true;
  }

  /** Green's strain, or the small one. It is valid until the next call. */
  #strainOf(H: Float64Array, isFinite: boolean): Float64Array {
    for (let i = 0; i < 3; i++) {
      for (let j = i; j < 3; j++) {
        const squared = isFinite ? H[i] * H[j] + H[3 + i] * H[3 + j] + H[6 + i] * H[6 + j] : 0;
        this.#strain[COMPONENT[3 * i + j]] = (H[3 * i + j] + H[3 * j + i] + squared) / 2;
      }
    }
    return this.#strain;
  }

  /**
   * Finds what a point's volume has gained beyond the part that is linear in a change Δu. With l = ∇Δu in the present body,
   * that part is J (1 − I₂(l) + 2 det l). Given Green's `strain`, it takes ½ ∇Δuᵀ ∇Δu off that too, since a turn of a few
   * degrees would otherwise make a metal yield.
   */
  #foresee(q: number, change: Float64Array, strain?: Float64Array): void {
    const D = fillGradient(this.#changeGradient, this.#samples.gradients[q], change);
    const inverse = this.#work;
    const l = this.#spatialGradient;
    for (let k = 0; k < 9; k++) {
      l[k] = D[k - k % 3] * inverse[k % 3] + D[k - k % 3 + 1] * inverse[3 + k % 3] +
        D[k - k % 3 + 2] * inverse[6 + k % 3];
    }
    for (let i = 0; i < 3; i++) {
      for (let j = i; j < 3; j++) {
        const c = COMPONENT[3 * i + j];
        if (strain) strain[c] -= (D[i] * D[j] + D[3 + i] * D[3 + j] + D[6 + i] * D[6 + j]) / 2;
        this.#unforeseenStrains[6 * q + c] = strain
          ? (l[i] * l[j] + l[3 + i] * l[3 + j] + l[6 + i] * l[6 + j]) / (i === j ? 2 : 1)
          : 0;
      }
    }
    const second = l[0] * l[4] + l[4] * l[8] + l[8] * l[0] - l[1] * l[3] - l[5] * l[7] - l[2] * l[6];
    const growth = Math.max(-0.9, 2 * invert3(l) - second);
    this.#unforeseenVolumes[q] = -growth * logRatio(growth);
  }

  /** The stresses follow their tangents over the strain that was not foreseen. */
  #addUnforeseen(dilatation?: Dilatation): void {
    const n = this.points.length;
    for (let q = 0; q < n; q++) {
      const { stress, moduli } = this.points[q];
      for (let c = 0; c < 6; c++) {
        for (let d = 0; d < 6; d++) stress[c] += moduli[6 * c + d] * this.#unforeseenStrains[6 * q + d];
      }
      for (let r = 0; dilatation && r < n; r++) {
        dilatation.slopes[q] += dilatation.curvatures[q * n + r] * this.#unforeseenVolumes[r];
      }
    }
  }

  #fillTangent(tangent: Float64Array, isFinite: boolean, dilatation?: Dilatation): void {
    const { moduli, stresses, pointCount: n } = this.#rows;
    for (let q = 0; q < n; q++) {
      const point = this.points[q];
      const weight = this.#samples.weights[q];
      const pressure = isFinite && dilatation ? dilatation.slopes[q] : 0;
      const bulk = dilatation && !dilatation.isSmoothed ? dilatation.curvatures[q * n + q] : 0;
      for (let c = 0; c < 6; c++) {
        for (let d = 0; d < 6; d++) {
          moduli[36 * q + 6 * c + d] = weight * point.moduli[6 * c + d] + (c < 3 && d < 3 ? bulk : 0);
        }
        moduli[36 * q + 7 * c] -= c < 3 ? 2 * pressure : pressure;
        stresses[6 * q + c] = isFinite ? weight * point.stress[c] + (c < 3 ? pressure : 0) : 0;
      }
    }
    this.#rows.fill(tangent, dilatation?.isSmoothed ? dilatation.curvatures : undefined);
  }

  /** It adds its pressure to the stress of each point. */
  #fillForce(force: Float64Array, dilatation?: Dilatation): void {
    const { gradients: g, pointCount: n } = this.#rows;
    force.fill(0, 0, this.size);
    for (let q = 0; q < n; q++) {
      const s = this.points[q].stress;
      const w = this.#samples.weights[q];
      for (let c = 0; dilatation && c < 3; c++) s[c] += dilatation.slopes[q] / w;
      for (let a = 0, at = 3 * q; a < this.size; a += 3, at += 3 * n) {
        force[a] += w * (s[0] * g[at] + s[3] * g[at + 1] + s[5] * g[at + 2]);
        force[a + 1] += w * (s[3] * g[at] + s[1] * g[at + 1] + s[4] * g[at + 2]);
        force[a + 2] += w * (s[5] * g[at] + s[4] * g[at + 1] + s[2] * g[at + 2]);
      }
    }
  }
}
