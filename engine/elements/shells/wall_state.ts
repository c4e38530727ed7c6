// What a wall gives at its nodes, in a form that can be averaged with its neighbours' although their planes differ. The
// stress at any height, and the forces, follow from the average.
import { addScaled, cross, dot, normalize, scale, type Vec3, vec3At } from "../../base/vec3.ts";
import { STATE } from "../../materials/material.ts";
import { AXIS_PAIRS, fillTurning, multiplySix } from "../../materials/orientation.ts";
import { type Laminate, laminateOf, UNHEATED } from "./laminate.ts";
import { firstAxisOf, type WallSection } from "./layup.ts";

/** Tensors and vectors are in the global axes. Tensors are xx, yy, zz, xy, yz, zx, with tensor shear. */
export const WALL_STATE = {
  stretch: 0,
  curvature: 6,
  /** The tensor that projects on the wall. Its average shows how much an average over tilted planes has shrunk. */
  projector: 12,
  shear: 18,
  normal: 21,
  temperature: 24,
  gradient: 25,
  reference: 26,
  thickness: 27,
  size: 28,
} as const;

/** Writes at `out[at]` the tensor whose components along the first two of some axes are t11, t22 and t12. */
export function fillInPlaneTensor(
  out: Float64Array,
  at: number,
  a: Vec3,
  b: Vec3,
  t11: number,
  t22: number,
  t12: number,
): void {
  for (let c = 0; c < 6; c++) {
    const i = AXIS_PAIRS[c][0];
    const j = AXIS_PAIRS[c][1];
    out[at + c] = t11 * a[i] * a[j] + t22 * b[i] * b[j] + t12 * (a[i] * b[j] + b[i] * a[j]);
  }
}

/** a · T b, for the tensor at `raw[at]`. */
export function between(a: Vec3, raw: Float64Array, at: number, b: Vec3): number {
  return raw[at] * a[0] * b[0] + raw[at + 1] * a[1] * b[1] + raw[at + 2] * a[2] * b[2] +
    raw[at + 3] * (a[0] * b[1] + a[1] * b[0]) + raw[at + 4] * (a[1] * b[2] + a[2] * b[1]) +
    raw[at + 5] * (a[2] * b[0] + a[0] * b[2]);
}

/** Two axes of the wall times the inverse root of the averaged projector. Reading along them undoes the shrinking. */
export function unshrunkAxes(raw: Float64Array, projector: number, first: Vec3, second: Vec3): [Vec3, Vec3] {
  const p11 = between(first, raw, projector, first);
  const p22 = between(second, raw, projector, second);
  const p12 = between(first, raw, projector, second);
  const root = Math.sqrt(p11 * p22 - p12 * p12);
  const factor = 1 / (root * Math.sqrt(p11 + p22 + 2 * root));
  const a = addScaled(scale(first, factor * (p22 + root)), second, -factor * p12);
  const b = addScaled(scale(second, factor * (p11 + root)), first, -factor * p12);
  return [a, b];
}

/** Reads averaged wall states. One object serves point after point. */
export class WallPoint {
  #laminate!: Laminate;
  /** The thickness here over that of the layup. */
  #scale = 1;
  /** In the wall's axes, and as the layup of its own thickness would have them. */
  readonly #strains = new Float64Array(8);
  readonly #turning = new Float64Array(36);
  readonly #local = new Float64Array(STATE.size);
  readonly #localStrain = this.#local.subarray(STATE.strain);
  readonly #global = new Float64Array(6);

  moveTo(raw: Float64Array, { layup, orientation }: WallSection, position: Vec3): void {
    const { stretch, curvature, projector, shear, temperature, gradient, reference } = WALL_STATE;
    const normal = normalize(vec3At(raw, WALL_STATE.normal / 3));
    const first = firstAxisOf(orientation, position, normal);
    const second = cross(normal, first);
    fillTurning(this.#turning, [first, second, normal]);
    const [a, b] = unshrunkAxes(raw, projector, first, second);
    const strains = this.#strains;
    this.#scale = raw[WALL_STATE.thickness] / layup.thickness;
    for (let k = 0; k < 2; k++) {
      const [at, size] = k === 0 ? [stretch, 1] : [curvature, this.#scale];
      strains[3 * k] = size * between(a, raw, at, a);
      strains[3 * k + 1] = size * between(b, raw, at, b);
      strains[3 * k + 2] = 2 * size * between(a, raw, at, b);
      strains[6 + k] = dot(vec3At(raw, shear / 3), k === 0 ? a : b);
    }
    this.#laminate = laminateOf(layup);
    this.#laminate.setHeating(
      Number.isNaN(raw[temperature])
        ? UNHEATED
        : { temperature: raw[temperature], gradient: this.#scale * raw[gradient], reference: raw[reference] },
    );
  }

  /** Fills the state in a layer, at a share of the way from its bottom to its top. */
  fillState(state: Float64Array, layer: number, share: number): void {
    this.#laminate.fillState(this.#local, layer, share, this.#strains);
    multiplySix(state, this.#turning, this.#local);
    multiplySix(this.#global, this.#turning, this.#localStrain);
    state.set(this.#global, STATE.strain);
  }

  /** Fills ∫ σ dz through the thickness. */
  fillForce(tensor: Float64Array): void {
    const H = this.#laminate.shearModuli;
    const [first, second] = this.#strains.subarray(6);
    this.#local.set([
      this.#force(0),
      this.#force(1),
      0,
      this.#force(2),
      H[2] * first + H[3] * second,
      H[0] * first + H[1] * second,
    ]);
    this.#fillScaled(tensor, this.#scale);
  }

  /** Fills ∫ σ z dz of the stresses in the wall's plane, about the middle of the wall. */
  fillMoment(tensor: Float64Array): void {
    const { offset, thickness } = this.#laminate.layup;
    const [m11, m22, m12] = [0, 1, 2].map((c) => this.#force(3 + c) + offset * thickness * this.#force(c));
    this.#local.set([m11, m22, 0, m12, 0, 0]);
    this.#fillScaled(tensor, this.#scale * this.#scale);
  }

  #force(c: number): number {
    const { moduli, freeForces } = this.#laminate;
    let sum = -freeForces[c];
    for (let d = 0; d < 6; d++) sum += moduli[6 * c + d] * this.#strains[d];
    return sum;
  }

  #fillScaled(tensor: Float64Array, factor: number): void {
    multiplySix(tensor, this.#turning, this.#local);
    for (let c = 0; c < 6; c++) tensor[c] *= factor;
  }
}
