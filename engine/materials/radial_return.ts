// One increment of J2 plasticity, by the backward Euler method. Tensors run xx, yy, zz, xy, yz, zx, with tensor shear.
import { hardeningSlope, type Plasticity, yieldStress } from "./plasticity.ts";

/** A stress that passes the yield stress by under this share is elastic, so that a state at rest has the elastic tangent. */
const SKIN = 1e-9;
const MAX_ITERATIONS = 100;
/** A material that does not harden gets this share of its shear modulus as a slope in the tangent, which keeps that regular. */
const LEAST_SLOPE = 1e-9;

/**
 * The plastic strain that brings a trial stress back to the yield stress, where each unit of it lowers that stress by
 * `stiffness`. It is 0 for an elastic one. `strain` is the plastic strain so far.
 */
export function plasticIncrement(law: Plasticity, strain: number, trial: number, stiffness: number): number {
  let excess = trial - yieldStress(law, strain);
  if (!(excess > SKIN * trial)) return 0;
  let low = 0;
  let high = trial / stiffness;
  let increment = 0;
  for (let iteration = 0; iteration < MAX_ITERATIONS && Math.abs(excess) > 1e-14 * trial; iteration++) {
    if (excess > 0) low = increment;
    else high = increment;
    increment += excess / (stiffness + hardeningSlope(law, strain + increment));
    if (!(increment > low && increment < high)) increment = (low + high) / 2;
    excess = trial - stiffness * increment - yieldStress(law, strain + increment);
  }
  return increment;
}

/** a : b */
export function contract(a: Float64Array, b: Float64Array): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + 2 * (a[3] * b[3] + a[4] * b[4] + a[5] * b[5]);
}

/** One object serves point after point. */
export class RadialReturn {
  /** The centre of the yield surface before the increment, which the caller fills. */
  readonly backStress = new Float64Array(6);
  /** The trial stress less that centre, scaled to a von Mises stress of 1. The plastic strain is 1.5 times it times `increment`. */
  readonly direction = new Float64Array(6);
  increment = 0;
  /** The von Mises stress of the answer about the new centre. */
  size = 0;

  /** Takes a trial deviator to the yield surface, and adds to the elastic tangent what makes it the consistent one. */
  apply(stress: Float64Array, tangent: Float64Array, law: Plasticity, strain: number, mu: number): void {
    const { direction: n } = this;
    const { kinematic = 0 } = law;
    for (let c = 0; c < 6; c++) n[c] = stress[c] - this.backStress[c];
    const trial = Math.sqrt(1.5 * contract(n, n));
    const increment = this.increment = plasticIncrement(law, strain, trial, 3 * mu + kinematic);
    this.size = trial - (3 * mu + kinematic) * increment;
    for (let c = 0; trial > 0 && c < 6; c++) n[c] /= trial;
    if (increment === 0) return;
    const lost = 3 * mu * increment / trial;
    const slope = kinematic + hardeningSlope(law, strain + increment) || LEAST_SLOPE * mu;
    const along = 3 * mu * (3 * mu / (3 * mu + slope) - lost);
    for (let c = 0; c < 6; c++) {
      stress[c] -= 3 * mu * increment * n[c];
      for (let d = 0; d < 6; d++) tangent[6 * c + d] = (1 - lost) * tangent[6 * c + d] - along * n[c] * n[d];
    }
  }
}
